#pragma once

#include "sim/debug/watcher.h"
#include "sim/decode/image.h"

namespace kp::sim {

/// A place in memory, as the user knows it.
struct NamedCell {
    BufferLayout layout; ///< Its type is opaque where the debug data has none.
    bool isBuffer = false;
    std::int64_t index = 0; ///< Flat, without padding.
    std::size_t offsetInElement = 0;

    /// "u[5][7]"
    std::string text() const;
};

/// Of a buffer or one of its rows, a shared array or a variable.
NamedCell nameCell(const Array& array, std::int64_t offset, const Image& image, const Watcher& watcher);

} // namespace kp::sim
