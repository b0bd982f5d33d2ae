#pragma once

#include "experiments/versions/version.h"

#include <span>

namespace kp {

/// How fast versions work, against how much work they do for each byte of the card's memory that they move.
struct Roofline {
    struct Point {
        std::size_t version = 0;
        double operationsPerByte = 0;
        double operationsPerSecond = 0;
    };

    /// Operations on floats, unless a version has none. Then they are the instructions of all threads.
    bool countsFloats = true;
    double peakOperationsPerSecond = 0;
    double memoryBytesPerSecond = 0;
    double l2BytesPerSecond = 0; ///< The roof for buffers that stay in the L2 cache.
    std::vector<Point> points;
};

/// For the card of the last version that has figures. Versions that move no memory, or are of another card, have no
/// point.
Roofline rooflineOf(std::span<const Version> versions);

} // namespace kp
