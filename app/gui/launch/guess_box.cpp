#include "launch/guess_box.h"

#include "appearance/widgets.h"
#include "engine/workbench.h"
#include "infer/infer.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace kp::gui {
namespace {

/// The source is studied at each edit of the set-up, which must not stall the window.
constexpr std::size_t mostSourceBytes = 16 << 10;

} // namespace

GuessBox::GuessBox(Workbench& bench)
    : m_bench(bench), m_note(wrappingLabel("Dotted fields are guesses. Point at one to see why.", "dim")),
      m_offer(new QPushButton) {
    setObjectName("guessBox");
    setProperty("role", "card");
    m_note->setObjectName("guessNote");
    m_offer->setObjectName("stencilLoop");
    m_offer->setToolTip("The kernel works each cell out from its neighbours, as a solver does");
    m_offer->setMinimumWidth(1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(7, 5, 7, 5);
    layout->setSpacing(4);
    layout->addWidget(m_note);
    layout->addWidget(m_offer, 0, Qt::AlignLeft);
    hide();
    connect(&bench.liveCheck, &LiveCheck::checked, this, &GuessBox::refresh);
    connect(m_offer, &QPushButton::clicked, this, [this] {
        if (const std::optional<Setup> looped = m_looped)
            m_bench.document.editSetup("new loop", [&](Setup& next) { next = *looped; });
    });
}

void GuessBox::refresh() {
    const Document& document = m_bench.document;
    const bool isSound = document.setupParses() && m_bench.liveCheck.isCurrent() && !m_bench.liveCheck.hasErrors();
    m_looped = isSound && document.source().size() <= mostSourceBytes
                   ? withStencilLoop(document.source(), document.setup(), m_bench.liveCheck.program())
                   : std::nullopt;
    const bool addsColours = m_looped && m_looped->launches != document.setup().launches;
    const bool hasGuesses = !document.setup().guesses.empty();
    m_offer->setText(addsColours ? "Loop over both colours until it converges" : "Loop until it converges");
    m_offer->setVisible(m_looped.has_value());
    m_note->setVisible(hasGuesses);
    setVisible(m_looped || hasGuesses);
}

} // namespace kp::gui
