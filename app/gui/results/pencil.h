#pragma once

#include "inspect/stroke.h"

namespace kp::gui {

/// What a drag on a heat map draws, where it does not pan.
struct Pencil {
    enum class Shape { Brush, Line, Box };

    Shape shape = Shape::Line;
    int width = 1; ///< In cells.
    /// A brush calls it for each move, and the others once, when the button is let go.
    std::function<void(Spot from, Spot to)> draw;
    /// Called before the first draw() of a drag, and after the last. May be empty.
    std::function<void(bool isDown)> setDown;
};

} // namespace kp::gui
