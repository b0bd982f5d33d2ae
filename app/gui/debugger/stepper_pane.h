#pragma once

#include "model/source_file.h"
#include "model/stepping.h"

#include <QWidget>
#include <functional>

class QAction;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace kp::gui {

class WarpView;

/// The warp view, with the stepper's buttons and the choice of a block and a warp.
class StepperPane : public QWidget {
public:
    StepperPane(const QList<QAction*>& steps, const std::function<void(StepCommand)>& command);

    /// For the title bar, which must adopt them.
    QWidget* controls() const { return m_controls; }
    WarpView& view() const { return *m_view; }
    void display(const StepperStop& stop, std::span<const SourceFile> files);
    /// Between two runs.
    void showNothing();

private:
    std::optional<Dim3> typedBlock() const;

    QWidget* m_controls;
    QLineEdit* m_block;
    QSpinBox* m_warp;
    QLabel* m_place;
    WarpView* m_view;
    Dim3 m_grid{};
};

} // namespace kp::gui
