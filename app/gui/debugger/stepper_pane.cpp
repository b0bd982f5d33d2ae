#include "debugger/stepper_pane.h"

#include "appearance/widgets.h"
#include "debugger/warp_view.h"
#include "model/kernel_name.h"
#include "model/wording.h"
#include "platform/format.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

namespace kp::gui {

StepperPane::StepperPane(const QList<QAction*>& steps, const std::function<void(StepCommand)>& command)
    : m_controls(new QWidget(this)), m_block(new QLineEdit), m_warp(new QSpinBox), m_place(wrappingLabel()),
      m_view(new WarpView) {
    auto* row = new QHBoxLayout(m_controls);
    row->setContentsMargins(4, 0, 0, 0);
    row->setSpacing(2);
    for (QAction* step : steps) {
        auto* button = new QToolButton;
        button->setDefaultAction(step);
        button->setIconSize({16, 16});
        row->addWidget(button);
    }
    m_block->setObjectName("stepperBlock");
    m_block->setAccessibleName("Block");
    m_block->setMaximumWidth(fontMetrics().horizontalAdvance("000, 000, 00"));
    m_warp->setObjectName("stepperWarp");
    m_warp->setAccessibleName("Warp");
    m_warp->setKeyboardTracking(false);
    row->addStretch(1);
    for (QWidget* part : QList<QWidget*>{plainLabel("Block "), m_block, plainLabel("  Warp "), m_warp})
        row->addWidget(part);

    m_place->setObjectName("stepperPlace");
    m_place->setContentsMargins(8, 3, 8, 3);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_place);
    column->addWidget(m_view, 1);

    connect(m_warp, &QSpinBox::valueChanged, this,
            [command](int warp) { command({.kind = StepCommand::Kind::ShowWarp, .warp = warp}); });
    connect(m_block, &QLineEdit::returnPressed, this, [this, command] {
        if (const std::optional<Dim3> block = typedBlock())
            command({.kind = StepCommand::Kind::ToBlock, .block = *block});
        else
            m_place->setText(qt(
                formatted("There is no such block: the grid is {}, and blocks count from 0.", formatExtents(m_grid))));
    });
}

std::optional<Dim3> StepperPane::typedBlock() const {
    const QStringList parts = m_block->text().split(',');
    Dim3 block{};
    bool isSound = parts.size() <= 3;
    for (int axis = 0; isSound && axis < parts.size(); ++axis) {
        block[axis] = parts[axis].trimmed().toLongLong(&isSound);
        isSound = isSound && block[axis] >= 0 && block[axis] < m_grid[axis];
    }
    return isSound ? std::optional(block) : std::nullopt;
}

void StepperPane::showNothing() {
    m_place->setText("Press F10 to step through the kernel, or set a breakpoint and press F5.");
    m_view->showNothing();
    m_block->setEnabled(false);
    m_warp->setEnabled(false);
}

void StepperPane::display(const StepperStop& stop, std::span<const SourceFile> files) {
    m_grid = stop.grid;
    m_block->setEnabled(true);
    m_warp->setEnabled(true);
    QStringList place;
    for (int axis = 0; axis < (m_grid[2] > 1 ? 3 : m_grid[1] > 1 ? 2 : 1); ++axis)
        place += QString::number(stop.block[axis]);
    m_block->setText(place.join(", "));
    const QSignalBlocker blocker(m_warp);
    m_warp->setMaximum(static_cast<int>((volume(stop.blockSize) - 1) / warpSize));
    m_warp->setValue(stop.warp);
    m_place->setText(qt(formatted("{}{}{} · {}   {}", shortKernelName(stop.kernel),
                                  stop.function.empty() ? "" : ", in " + stop.function,
                                  stop.launch.iteration > 0 ? formatted(" · iteration {}", *stop.launch.iteration) : "",
                                  stop.line ? formatted("{} · {} active", describeLine(stop.line, files),
                                                        counted(std::popcount(stop.activeLanes), "lane"))
                                            : "this warp has ended",
                                  stop.reason)));
    m_view->display(stop, files);
}

} // namespace kp::gui
