#pragma once

#include "inspect/axis.h"
#include "inspect/surface.h"
#include "model/report.h"

namespace kp {

/// What a plot's curves run along.
struct Abscissa {
    enum class Kind { Iterations, Work, Time };

    Kind kind = Kind::Iterations;
    bool isLog = false;

    /// How far one iteration takes a run. Nothing where that is not known, and the run then cannot be plotted.
    std::optional<double> stepOf(const Curves& curves) const;
    std::string_view title() const;
};

// What a legend calls a run's two curves.
std::string measureLabelOf(const Curves& curves);
constexpr std::string_view errorLabel = "error against expect";

/// The convergence plot: the curves of some runs, with labelled axes. The window and saved pictures both draw it, and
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

    /// Where the curves go. The axes' numbers and titles lie to the left of it and below it.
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
    Plot(std::vector<Run> runs, Frame frame, Abscissa abscissa = {}, bool isGrowing = false);

    void draw(Surface& surface, const Colours& colours) const;

    // Of a run for which the abscissa has a step.
    double xOf(const Curves& curves, std::int64_t iterations) const;
    std::int64_t iterationsAt(const Curves& curves, double x) const;

private:
    using Line = std::vector<Surface::Point>;

    double yOf(double value) const;
    void drawAxes(Surface& surface, const Colours& colours) const;
    void drawTitles(Surface& surface, std::uint32_t colour) const;
    std::string labelOf(const Axis::Tick& tick) const;
    Line lineOf(const Curves& curves, std::span<const CurvePoint> curve) const;
    void drawUntil(Surface& surface, double until, std::span<const Line> lines, std::uint32_t colour) const;

    std::vector<Run> m_runs;
    Frame m_frame;
    Abscissa m_abscissa;
    Axis m_across;
    Axis m_up;
};

/// After Okabe and Ito, whose colours stay apart for the colour-blind.
std::uint32_t colourOfRun(std::size_t number, bool isOnDark = false);

} // namespace kp
