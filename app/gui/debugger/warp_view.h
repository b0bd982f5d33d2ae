#pragma once

#include "model/source_file.h"
#include "model/stepping.h"

#include <QTableWidget>

namespace kp::gui {

/// A warp's lanes as rows, which shrink until all 32 are in view. The first column has their thread indices, and the
/// others the variables in scope. Lanes that are elsewhere are grey.
class WarpView : public QTableWidget {
public:
    WarpView();

    void display(const StepperStop& stop, std::span<const SourceFile> files);
    /// Between two runs.
    void showNothing();
    /// The selected one, else the first that is active.
    int lane() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void labelLanes(const StepperStop& stop, std::span<const SourceFile> files);
    void fillColumn(int column, const VariableRow& variable, const VariableRow* before, std::uint32_t activeLanes);
    void fit();

    std::optional<StepperStop> m_last;
};

} // namespace kp::gui
