#pragma once

#include "inspect/overlays.h"
#include "inspect/stroke.h"

// A picture as a field of heights: its gradient, its profile along a line, and its surface.
namespace kp {

/// Arrows that point uphill, about `spacing` cells apart, each from its tail to its tip. An arrow's length grows with
/// the root of the slope, and the steepest tenth all have the full length.
std::vector<Segment> gradientArrowsOf(const Picture& picture, const Region& region, double spacing);

struct ProfilePoint {
    double share = 0; ///< Of the way along the line.
    Spot spot;
    double value = 0; ///< NaN where the cell has none.
};

/// The values on the line between two spots. The picture is of the rectangle that has them as its corners.
std::vector<ProfilePoint> profileOf(const Picture& picture, Spot from, Spot to);

/// Looks at a box whose floor is a slice, from far away.
struct Camera {
    /// Places on the screen, with y downwards. The box stays within 1 of the origin, and mostly well within.
    struct Point {
        double x = 0;
        double y = 0;
        double depth = 0; ///< Greater is nearer.
    };

    double turn = -0.6; ///< About the upright axis, in radians.
    double tilt = 0.5;  ///< 0 is from the side, and pi / 2 from above.

    /// Each of the three runs from 0 to 1.
    Point project(double across, double down, double height) const;
};

struct Facet {
    std::array<Camera::Point, 4> corners;
    double height = 0; ///< From 0 to 1, along the picture's axis.
    double light = 1;  ///< From 0 to 1.
};

/// A facet between each four pixels that have values, the furthest first.
std::vector<Facet> facetsOf(const Picture& picture, const Camera& camera);

} // namespace kp
