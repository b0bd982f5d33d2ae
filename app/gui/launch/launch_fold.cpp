#include "launch/launch_fold.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "model/wording.h"
#include "platform/format.h"

namespace kp::gui {
namespace {

/// "32 × 8" where the numbers are known, and else the expressions.
std::string extentsOf(const std::vector<Expr>& written, const Dim3& numbers, bool isEvaluated) {
    std::vector<std::string> parts = written;
    for (std::size_t axis = 0; isEvaluated && axis < std::min(parts.size(), numbers.size()); ++axis)
        parts[axis] = std::to_string(numbers[axis]);
    return parts.empty() ? "1" : joined(parts, "×");
}

/// Much as the source would launch it: "relax<<<4×12, 32×8>>>(n, colour, u)".
std::string summaryOf(const LaunchSpec& launch, const LaunchSummary& evaluated) {
    std::vector<std::string> arguments;
    arguments.reserve(launch.args.size());
    for (const ValueSpec& argument : launch.args)
        arguments.push_back(argument.isTable ? "{…}" : argument.expression);
    std::string start = launch.phase == Phase::Before ? "before: " : launch.phase == Phase::After ? "after: " : "";
    for (const NamedExpr& index : launch.repeat)
        start += formatted("for {}: ", index.name);
    return formatted("{}{}<<<{}, {}>>>({})", start, launch.kernel,
                     extentsOf(launch.grid, evaluated.grid, evaluated.evaluated),
                     extentsOf(launch.block, evaluated.block, evaluated.evaluated), joined(arguments, ", "));
}

} // namespace

LaunchFold::LaunchFold(QWidget& card, const QString& field, std::function<void(bool)> onChoice)
    : m_card(card), m_fold(iconButton("up", "Fold this launch to one line")), m_onChoice(std::move(onChoice)) {
    setObjectName("unfold:" + field);
    m_fold->setObjectName("fold:" + field);
    setProperty("role", "foldedCard");
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setIconSize({12, 12});
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(this, &QToolButton::clicked, this, [this] { choose(false); });
    connect(m_fold, &QToolButton::clicked, this, [this] { choose(true); });
}

void LaunchFold::display(const LaunchSpec& launch, const LaunchSummary& evaluated, bool hasError) {
    if (std::exchange(m_showsError, hasError) != hasError)
        setIcon(hasError ? themedIcon("error", &Colours::error) : themedIcon("right", &Colours::dim));
    if (const QString summary = qt(summaryOf(launch, evaluated)); std::exchange(m_summary, summary) != summary) {
        setAccessibleName(summary);
        setPlainToolTip(this, summary);
        fitText();
    }
}

/// What is shown comes first, and takes the focus. Else Qt would pass that to some far control, and scroll there.
void LaunchFold::setFolded(bool isFolded) {
    QWidget& shown = isFolded ? *this : m_card;
    QWidget& hidden = isFolded ? m_card : *this;
    shown.show();
    if (hidden.isAncestorOf(window()->focusWidget()))
        (isFolded ? this : m_fold)->setFocus();
    hidden.hide();
}

void LaunchFold::unfoldTo(const QWidget& control) {
    if (m_card.isAncestorOf(&control))
        choose(false);
}

void LaunchFold::choose(bool isFolded) {
    m_onChoice(isFolded);
    setFolded(isFolded);
}

void LaunchFold::resizeEvent(QResizeEvent* event) {
    QToolButton::resizeEvent(event);
    fitText();
}

void LaunchFold::fitText() {
    setText(withoutMnemonics(fontMetrics().elidedText(m_summary, Qt::ElideRight, width() - 40)));
}

} // namespace kp::gui
