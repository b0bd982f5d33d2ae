#include "paint/paint_bar.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "model/cell_name.h"
#include "paint/keep_painting.h"
#include "results/buffer_panel.h"
#include "results/prompt_bar.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

namespace kp::gui {
namespace {

/// The spare room goes where there is a null.
QWidget* rowOf(const QWidgetList& widgets) {
    auto* part = new QWidget;
    auto* row = new QHBoxLayout(part);
    row->setContentsMargins({});
    row->setSpacing(3);
    for (QWidget* widget : widgets) {
        if (widget)
            row->addWidget(widget);
        else
            row->addStretch();
    }
    return part;
}

} // namespace

PaintBar::PaintBar(Tab& tab, BufferPanel& panel)
    : m_tab(tab), m_panel(panel), m_toggle(iconButton("brush", "Paint into the buffers of the loop")),
      m_shapes(new QButtonGroup(this)), m_width(new QSpinBox), m_value(new QLineEdit), m_target(new QComboBox),
      m_undo(iconButton("undo", "Go back to before the last stroke (Ctrl+Z)")),
      m_redo(iconButton("redo", "Paint it again (Ctrl+Shift+Z)")), m_keep(linkButton("Keep as start")),
      m_halves(new QBoxLayout(QBoxLayout::LeftToRight, this)) {
    setProperty("role", "titleBar");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_toggle->setObjectName("paint");
    m_toggle->setCheckable(true);
    m_halves->setContentsMargins(6, 2, 4, 2);
    m_halves->setSpacing(2);
    m_halves->addWidget(makeInk());
    m_halves->addWidget(makeButtons(), 1);
    hide();

    connect(m_toggle, &QToolButton::toggled, this, [this](bool isOn) {
        setVisible(isOn);
        Q_EMIT changed();
    });
    for (const auto signal : {&Runner::stateChanged, &Runner::buffersChanged, &Runner::paintingChanged})
        connect(&tab.runner, signal, this, &PaintBar::showState);
    connect(&tab.liveCheck, &LiveCheck::checked, this, &PaintBar::showState);
}

QWidget* PaintBar::makeInk() {
    m_width->setObjectName("paintWidth");
    m_width->setAccessibleName("Width of the brush");
    m_width->setToolTip("The width of the brush and of lines, in cells");
    m_width->setRange(1, 999);
    m_width->setValue(5);
    m_width->setPrefix("⌀ ");
    m_value->setObjectName("paintValue");
    m_value->setAccessibleName("Value to paint");
    m_value->setMaxLength(200);
    m_value->setFixedWidth(7 * fontMetrics().averageCharWidth());
    m_target->setObjectName("paintTarget");
    m_target->setAccessibleName("Buffer to paint into");
    m_target->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    connect(m_shapes, &QButtonGroup::idClicked, this, [this](int shape) {
        m_width->setEnabled(shape != static_cast<int>(Pencil::Shape::Box));
        Q_EMIT changed();
    });
    connect(m_width, &QSpinBox::valueChanged, this, &PaintBar::changed);
    connect(m_value, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_values[m_target->currentText()] = text;
        checkValue();
    });
    connect(m_target, &QComboBox::activated, this, [this] {
        m_chosenTarget = m_target->currentText();
        followTarget();
        Q_EMIT changed();
    });
    QLabel* lead = plainLabel("Paint", "dim");
    lead->setIndent(4);
    return rowOf({lead, m_value, plainLabel("into", "dim"), m_target, m_width, nullptr});
}

QWidget* PaintBar::makeButtons() {
    QWidgetList parts;
    for (const auto& [shape, icon, description, name] :
         {std::tuple{Pencil::Shape::Brush, "brush", "Brush", "paintBrush"},
          {Pencil::Shape::Line, "line", "Straight line", "paintLine"},
          {Pencil::Shape::Box, "box", "Filled box", "paintBox"}}) {
        QToolButton* button = iconButton(icon, description);
        button->setIcon(themedIcon(icon));
        button->setObjectName(name);
        button->setCheckable(true);
        button->setChecked(shape == Pencil::Shape::Brush);
        m_shapes->addButton(button, static_cast<int>(shape));
        parts += button;
    }
    m_undo->setObjectName("undoPaint");
    m_redo->setObjectName("redoPaint");
    m_undo->setIcon(themedIcon("undo"));
    m_redo->setIcon(themedIcon("redo"));
    m_keep->setObjectName("keepPaint");
    m_keep->setToolTip("Have the painted buffers start with what you have painted, in every run");
    connect(m_undo, &QToolButton::clicked, &m_tab.runner, &Runner::undoPainting);
    connect(m_redo, &QToolButton::clicked, &m_tab.runner, &Runner::redoPainting);
    connect(m_keep, &QToolButton::clicked, this,
            [this] { keepPainting(m_tab, *this, [this](const QString& text) { Q_EMIT m_panel.told(text); }); });
    return rowOf(parts << nullptr << m_undo << m_redo << m_keep);
}

void PaintBar::resizeEvent(QResizeEvent* event) {
    const int inOneRow = m_halves->itemAt(0)->sizeHint().width() + m_halves->itemAt(1)->sizeHint().width() + 12;
    m_halves->setDirection(width() < inOneRow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    QFrame::resizeEvent(event);
}

bool PaintBar::isOpen() const { return m_toggle->isChecked(); }

void PaintBar::offer(const std::vector<BufferResult>& buffers, const BufferLayout& shown) {
    QStringList names;
    m_targets.clear();
    for (const BufferResult& buffer : buffers) {
        if (buffer.layout.shape == shown.shape) {
            m_targets.push_back(buffer.layout);
            names += qt(buffer.layout.name);
        }
    }
    // The list may be open, and the value half typed, while frames arrive.
    const bool isOtherBuffer = std::exchange(m_shown, shown.name) != shown.name;
    if (isOtherBuffer || m_target->property("names") != names) {
        m_target->setProperty("names", names);
        m_target->clear();
        m_target->addItems(names);
        m_chosenTarget = isOtherBuffer ? QString() : m_chosenTarget;
        m_target->setCurrentText(names.contains(m_chosenTarget) ? m_chosenTarget : qt(shown.name));
        followTarget();
    }
    showState();
}

void PaintBar::forgetChoices() {
    m_toggle->setChecked(false);
    m_values.clear();
    m_shown.clear();
}

const BufferLayout* PaintBar::target() const { return findNamed(m_targets, m_target->currentText().toStdString()); }

std::string PaintBar::maskName() const {
    const BufferLayout* painted = isOpen() ? target() : nullptr;
    const bool isMask = painted && painted->name != m_shown && painted->type.kind == Type::Kind::Scalar &&
                        !isFloating(painted->type.scalar);
    return isMask ? painted->name : "";
}

Ink PaintBar::inkFor(const BufferLayout& layout, const QString& text) const {
    const ViewState& state = m_panel.state();
    const bool showsOneLeaf = layout.name == m_shown && m_panel.pictureView() && !state.asColours;
    return parseInk(text.toStdString(), layout.type, showsOneLeaf ? std::optional(state.leaf) : std::nullopt);
}

void PaintBar::followTarget() {
    m_value->setText(m_values.try_emplace(m_target->currentText(), "1").first->second);
    checkValue();
}

void PaintBar::checkValue() {
    QString refusal;
    try {
        if (target())
            inkFor(*target(), m_value->text());
    } catch (const InputError& error) {
        refusal = qt(error.what());
    }
    setStyleProperty(m_value, "severity", refusal.isEmpty() ? "" : "error");
    setPlainToolTip(m_value, refusal.isEmpty() ? "The value that painted cells get" : refusal);
}

std::optional<Pencil> PaintBar::pencil() {
    if (!isOpen())
        return std::nullopt;
    return Pencil{.shape = static_cast<Pencil::Shape>(m_shapes->checkedId()),
                  .width = m_width->value(),
                  .draw = [this](Spot from, Spot to) { draw(from, to); },
                  .setDown = [this](bool isDown) { m_tab.runner.setDrawing(isDown); }};
}

void PaintBar::draw(Spot from, Spot to) {
    const BufferSlice& slice = m_panel.shownSlice();
    try {
        if (const QString why = m_tab.runner.whyNotPaintable(); !why.isEmpty() || !target())
            throw InputError(why.toStdString());
        const std::vector<Region> regions = m_shapes->checkedId() == static_cast<int>(Pencil::Shape::Box)
                                                ? std::vector{slice.regionBetween(from, to)}
                                                : regionsAlong(slice.region, from, to, m_width->value());
        m_tab.runner.paint({*target(), runsOf(*target(), regions), inkFor(*target(), m_value->text())});
    } catch (const InputError& error) {
        Q_EMIT m_panel.told("Not painted: " + qt(error.what()));
    }
}

void PaintBar::askForValue(const QString& typed) {
    const ViewState& state = m_panel.state();
    if (const QString why = m_tab.runner.whyNotPaintable();
        !why.isEmpty() || !state.hasBuffer() || state.selection.isEmpty()) {
        Q_EMIT m_panel.told(why.isEmpty() ? "Select a cell first" : why);
        return;
    }
    const BufferLayout layout = state.layout;
    const std::vector<CellRun> cells = runsOf(layout, m_panel.shownSlice().regionsOf(state.selection));
    const QString question = state.selection.anchor == state.selection.cursor
                                 ? qt(cellName(layout.name, layout.shape, state.selection.cursor)) + " ="
                                 : "Set the selected cells to";
    m_panel.prompt().ask(question, {}, "a number", [this, layout, cells](const QString& text) {
        if (const QString why = m_tab.runner.whyNotPaintable(); !why.isEmpty())
            throw InputError(why.toStdString());
        m_tab.runner.paint({layout, cells, inkFor(layout, text)});
    });
    m_panel.prompt().append(typed);
}

void PaintBar::showState() {
    const Runner& runner = m_tab.runner;
    const bool isOffered = runner.hasLoop() || runner.isInLoop() || isOpen();
    if (m_toggle->parentWidget())
        m_toggle->setVisible(isOffered);
    m_undo->setEnabled(runner.canUndoPainting());
    m_redo->setEnabled(runner.canRedoPainting());
    m_keep->setEnabled(runner.outcome() && !runner.painting().isEmpty());
}

} // namespace kp::gui
