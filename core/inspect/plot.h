#pragma once

#include "inspect/axis.h"
#include "inspect/surface.h"
#include "model/report.h"

namespace kp {

/// The convergence plot: the curves of some runs over their iterations. The window and saved pictures both draw it, and
/// each adds its own legend.
class Plot {
public:
    struct Run {
        const Curves* curves;
        std::uint32_t colour;
        double width = 2;

        Surface::Pen measurePen() const { return {colour, width}; }
        Surface::Pen errorPen() const { return {.colour = colour, .width = 1.5, .dash = 4}; }
    };

    /// Where the curves go. The axes' numbers lie to the left of it and below it.
    struct Frame {
        double left = 0;
        double top = 0;
        double right = 1;
        double bottom = 1;
    };

    struct Colours {
        std::uint32_t text;
        std::uint32_t grid;
        std::uint32_t frame;
    };

    /// With `isGrowing` there is room for iterations to come, so that the axis rests most of the time.
    Plot(std::vector<Run> runs, Frame frame, bool isGrowing = false);

    void draw(Surface& surface, const Colours& colours) const;

    double xOf(double iterations) const;
    std::int64_t iterationsAt(double x) const;

private:
    double yOf(double value) const;
    void drawAxes(Surface& surface, const Colours& colours) const;
    void drawCurve(Surface& surface, std::span<const CurvePoint> curve, const Surface::Pen& pen) const;

    std::vector<Run> m_runs;
    Frame m_frame;
    Axis m_across;
    Axis m_up;
};

/// After Okabe and Ito, whose colours stay apart for the colour-blind.
std::uint32_t colourOfRun(std::size_t number, bool isOnDark = false);

} // namespace kp
