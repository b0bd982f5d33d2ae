#include "paste/paste_bar.h"

#include "appearance/widgets.h"
#include "engine/live_check.h"
#include "model/wording.h"
#include "paste/paster.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>
#include <algorithm>

namespace kp::gui {
namespace {

/// A function's name keeps its case.
QString sentence(const std::string& words) {
    const QString text = qt(words);
    return text.section(' ', 0, 0).endsWith("()") ? text : text.left(1).toUpper() + text.mid(1);
}

/// The one that closes the gap in a kernel comes before those for host code.
const Repair* openOffer(const Paste& paste) {
    const int gap = paste.findings.empty() ? 0 : paste.findings.front().line;
    const auto found = std::ranges::find_if(paste.repairs, [gap](const Repair& repair) {
        return repair.kind == Repair::Kind::Offered && !repair.isApplied && repair.lastLine >= gap;
    });
    return found == paste.repairs.end() ? nullptr : &*found;
}

QString summaryOf(const Paste& paste, bool mayRun) {
    // With no kernel, there is no entry under Problems to say what to do.
    if (!paste.findings.empty() && paste.setupText.empty() && paste.findings.front().line == 0 &&
        !paste.findings.front().hint.empty())
        return sentence(paste.findings.front().message) + ". " + sentence(paste.findings.front().hint) + '.';
    if (!paste.findings.empty())
        return sentence(paste.findings.front().message) + '.';
    const std::int64_t made = std::ranges::count_if(paste.repairs, &Repair::isApplied);
    const QString repairs = made == 0 ? "Nothing needed repair" : "Made " + qt(counted(made, "repair"));
    return repairs + (!paste.compiles ? ", but the code does not compile."
                      : mayRun        ? ". F5 runs it."
                                      : ". Problems says why it cannot run.");
}

} // namespace

PasteBar::PasteBar(Paster& paster, const LiveCheck& liveCheck, const std::function<void()>& showRepairs)
    : m_paster(paster), m_liveCheck(liveCheck), m_summary(wrappingLabel()), m_offer(linkButton({})),
      m_showRepairs(linkButton("Show repairs")), m_choices(new QComboBox) {
    setObjectName("pasteBar");
    setProperty("role", "titleBar");
    m_summary->setObjectName("pasteSummary");
    m_offer->setObjectName("pasteOffer");
    m_showRepairs->setObjectName("showRepairs");
    m_choices->setObjectName("pasteChoice");
    m_choices->setAccessibleName("Which of the post's programs or kernels");
    m_choices->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_choices->setMinimumContentsLength(30);
    QToolButton* close = iconButton("close", "Close this bar. The Repairs tab stays");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 3, 4, 3);
    row->addWidget(m_summary, 1);
    for (QWidget* control : std::initializer_list<QWidget*>{m_offer, m_choices, m_showRepairs, close})
        row->addWidget(control);
    hide();

    connect(&paster, &Paster::changed, this, &PasteBar::refresh);
    connect(&liveCheck, &LiveCheck::checked, this, &PasteBar::showSummary);
    connect(m_showRepairs, &QToolButton::clicked, this, showRepairs);
    connect(m_offer, &QToolButton::clicked, this, [this] { m_paster.reverse(*openOffer(*m_paster.paste())); });
    connect(m_choices, &QComboBox::activated, &paster, &Paster::choose);
    connect(close, &QToolButton::clicked, this, [this] {
        m_isDismissed = true;
        hide();
    });
}

void PasteBar::showSummary() {
    const Paste* paste = m_paster.paste();
    const bool isBusy = m_paster.isBusy();
    const bool hasFailed = !m_paster.failure().empty();
    m_summary->setText(isBusy      ? "Reading the paste…"
                       : hasFailed ? "The paste could not be read: " + qt(m_paster.failure())
                       : paste     ? summaryOf(*paste, !m_liveCheck.isCurrent() || !m_liveCheck.hasErrors())
                                   : "");
    setStyleProperty(m_summary, "role", !isBusy && (hasFailed || (paste && hasErrors(paste->findings))) ? "error" : "");
}

void PasteBar::refresh() {
    const Paste* paste = m_paster.paste();
    const bool isBusy = m_paster.isBusy();
    const bool hasFailed = !m_paster.failure().empty();
    m_isDismissed &= !isBusy;
    const bool hasNews = paste && !m_paster.isEdited() && (!paste->repairs.empty() || !paste->findings.empty());
    setVisible(!m_isDismissed && (isBusy || hasFailed || hasNews));
    showSummary();

    const Repair* offer = paste ? openOffer(*paste) : nullptr;
    m_offer->setVisible(offer && !isBusy);
    m_offer->setText(offer ? withoutMnemonics(sentence(offer->message)) : "");
    m_showRepairs->setVisible(paste && !paste->repairs.empty());
    m_choices->setVisible(paste && !paste->choices.empty());
    if (!paste || isBusy)
        return;
    m_choices->clear();
    for (const PasteChoice& choice : paste->choices) {
        m_choices->addItem(QString("%1 of %2: %3, line %4")
                               .arg(m_choices->count() + 1)
                               .arg(paste->choices.size())
                               .arg(qt(choice.title), QString::number(choice.line)));
    }
    m_choices->setCurrentIndex(m_paster.choice());
}

} // namespace kp::gui
