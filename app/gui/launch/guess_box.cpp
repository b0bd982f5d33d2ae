#include "launch/guess_box.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "infer/infer.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace kp::gui {
GuessBox::GuessBox(Tab& tab)
    : m_tab(tab), m_note(wrappingLabel("Dotted fields are guesses. Point at one to see why.", "dim")),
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
    connect(&tab.liveCheck, &LiveCheck::checked, this, &GuessBox::refresh);
    connect(m_offer, &QPushButton::clicked, this, [this] {
        if (const std::optional<Setup> looped = m_looped)
            m_tab.document.editSetup("new loop", [&](Setup& next) { next = *looped; });
    });
}

void GuessBox::refresh() {
    const Document& document = m_tab.document;
    const bool isSound = document.setupParses() && m_tab.liveCheck.isCurrent() && !m_tab.liveCheck.hasErrors();
    m_looped.reset();
    const int serial = ++m_serial;
    WorkerThread& reader = m_tab.services.reader;
    reader.dropWaiting(this);
    if (!isSound || document.setup().program) {
        display();
        return;
    }
    // Studying a long source takes too long for the window's thread.
    reader.ask(
        this,
        [source = document.source(), setup = document.setup(), program = m_tab.liveCheck.program()](WorkerClient&) {
            return withStencilLoop(source, setup, program);
        },
        [this, serial](std::optional<Setup> looped) {
            if (serial != m_serial)
                return;
            m_looped = std::move(looped);
            display();
        },
        [this](const WorkerFailure&) { display(); });
}

void GuessBox::display() {
    const Document& document = m_tab.document;
    const bool addsColours = m_looped && m_looped->launches != document.setup().launches;
    const bool hasGuesses = !document.setup().guesses.empty();
    m_offer->setText(addsColours ? "Loop over both colours until it converges" : "Loop until it converges");
    m_offer->setVisible(m_looped.has_value());
    m_note->setVisible(hasGuesses);
    setVisible(m_looped || hasGuesses);
}

} // namespace kp::gui
