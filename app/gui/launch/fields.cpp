#include "launch/fields.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"

#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QTimer>
#include <QVBoxLayout>
#include <algorithm>

namespace kp::gui {
namespace {

constexpr int arrowWidth = 22;
/// Laying out a longer text, such as a list of data, would stall the window.
constexpr qsizetype mostCharacters = 10'000;

bool readAlike(const Finding& a, const Finding& b) {
    const auto fixLabel = [](const Finding& finding) { return finding.fix ? finding.fix->label : ""; };
    return a.message == b.message && a.hint == b.hint && a.severity == b.severity && fixLabel(a) == fixLabel(b);
}

} // namespace

ExpressionEdit::ExpressionEdit() : m_value(plainLabel({}, "dim")) {
    setMaxLength(INT_MAX); // Else a long paste would be cut without a word.
    setMinimumWidth(40);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setAcceptDrops(false);
    m_value->setParent(this);
    m_value->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
}

void ExpressionEdit::setValue(const QString& value) {
    const bool repeatsText = text().trimmed().isEmpty() || QString(value).remove(',') == text().trimmed();
    if (const QString shown = repeatsText ? QString() : value; shown != this->value()) {
        setAccessibleDescription(shown);
        placeValue();
    }
}

QString ExpressionEdit::value() const { return accessibleDescription(); }

void ExpressionEdit::offer(std::function<QStringList()> choices) {
    QAction* arrow = addAction(themedIcon("down", &Colours::dim), TrailingPosition);
    arrow->setShortcut(QKeySequence("Alt+Down"));
    arrow->setShortcutContext(Qt::WidgetShortcut);
    connect(arrow, &QAction::triggered, this, [this, choices = std::move(choices)] {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->setMinimumWidth(width());
        for (const QString& choice : choices()) {
            menu->addAction(withoutMnemonics(choice), this, [this, choice] {
                selectAll();
                insert(choice);
                Q_EMIT editingFinished();
            });
        }
        if (menu->isEmpty())
            menu->addAction("Nothing to choose from yet")->setEnabled(false);
        menu->popup(mapToGlobal(rect().bottomLeft()));
    });
}

void ExpressionEdit::showText(const QString& text) {
    setReadOnly(text.size() > mostCharacters);
    setText(isReadOnly() ? "Too long to edit here: see the Set-up tab" : text);
    if (!hasFocus())
        setCursorPosition(0);
    placeValue();
}

bool ExpressionEdit::event(QEvent* event) {
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        placeValue();
    if (event->type() != QEvent::ShortcutOverride)
        return QLineEdit::event(event);
    const auto* key = static_cast<QKeyEvent*>(event);
    // Undo and redo are the document's.
    if (!key->matches(QKeySequence::Undo) && !key->matches(QKeySequence::Redo))
        QLineEdit::event(event);
    const bool isFunctionKey = key->key() >= Qt::Key_F1 && key->key() <= Qt::Key_F12;
    const bool isChord =
        key->modifiers().testFlag(Qt::ControlModifier) && key->key() != Qt::Key_Control && key->key() != Qt::Key_Shift;
    if (m_finish && !event->isAccepted() && (isFunctionKey || isChord))
        m_finish();
    return event->isAccepted();
}

void ExpressionEdit::resizeEvent(QResizeEvent* event) {
    QLineEdit::resizeEvent(event);
    placeValue();
}

void ExpressionEdit::placeValue() {
    QString shown = value().isEmpty() ? "" : fontMetrics().elidedText("= " + value(), Qt::ElideRight, width() / 2);
    // A text that is cut off at the value would read as a shorter one.
    constexpr int frameAndGap = 16;
    const bool isCut =
        !shown.isEmpty() && !hasFocus() && fontMetrics().horizontalAdvance(text() + shown) + frameAndGap > width();
    if (isCut)
        shown.prepend("… ");
    const int room = shown.isEmpty() ? 0 : fontMetrics().horizontalAdvance(shown) + (isCut ? 2 : 7);
    m_value->setText(shown);
    m_value->setGeometry(width() - room - (actions().isEmpty() ? 5 : arrowWidth + 5), 0, room, height());
    setTextMargins(0, 0, room, 0);
}

Picker::Picker() {
    setFocusPolicy(Qt::StrongFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(4);
}

void Picker::wheelEvent(QWheelEvent* event) { event->ignore(); }

Notices::Notices(std::function<void(const Finding&)> onFix)
    : m_onFix(std::move(onFix)), m_layout(new QVBoxLayout(this)) {
    m_layout->setContentsMargins({});
    m_layout->setSpacing(3);
    hide();
}

void Notices::setFindings(const std::vector<Finding>& findings) {
    const bool isSame = std::ranges::equal(findings, m_findings, readAlike);
    m_findings = findings;
    if (isSame)
        return;
    while (const std::unique_ptr<QLayoutItem> item{m_layout->takeAt(0)})
        discard(item->widget());
    for (std::size_t index = 0; index < m_findings.size(); ++index) {
        QWidget* notice = makeNotice(index);
        m_layout->addWidget(notice);
        notice->show();
    }
    setVisible(!m_findings.empty());
}

QWidget* Notices::makeNotice(std::size_t index) {
    const Finding& finding = m_findings[index];
    auto* notice = new QFrame;
    notice->setProperty("role", "notice");
    notice->setProperty("severity", qt(nameOf(finding.severity)));
    auto* layout = new QVBoxLayout(notice);
    layout->setContentsMargins(7, 5, 7, 5);
    layout->setSpacing(4);
    layout->addWidget(wrappingLabel(qt(finding.message)));
    if (!finding.hint.empty() && !(finding.fix && finding.fix->label == finding.hint))
        layout->addWidget(wrappingLabel(qt(finding.hint), "dim"));
    if (finding.fix && m_onFix) {
        auto* button = new QPushButton(withoutMnemonics(qt(finding.fix->label)));
        button->setObjectName("fix");
        button->setMinimumWidth(1);
        // A copy, because the fix replaces the findings.
        connect(button, &QPushButton::clicked, this, [this, index] { m_onFix(Finding(m_findings.at(index))); });
        layout->addWidget(button, 0, Qt::AlignLeft);
    }
    return notice;
}

void focusAndScrollTo(QWidget* control) {
    control->setFocus(Qt::TabFocusReason);
    // Rows that were just made or unfolded have their place only once the nested layouts have settled.
    QTimer::singleShot(std::chrono::milliseconds(30), control, [control] {
        for (QWidget* parent = control->parentWidget(); parent; parent = parent->parentWidget()) {
            if (auto* panel = qobject_cast<QScrollArea*>(parent))
                panel->ensureWidgetVisible(control, 0, 120);
        }
    });
}

void discard(QWidget* widget) {
    for (QWidget* child : widget->findChildren<QWidget*>())
        child->blockSignals(true);
    widget->hide();
    widget->deleteLater();
}

} // namespace kp::gui
