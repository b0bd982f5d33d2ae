#pragma once

#include "inspect/buffer_reader.h"
#include "platform/pages.h"

#include <memory>

namespace kp {

/// A copy of a buffer's contents in this process's memory. Copies of the object share it.
class StoredBuffer {
public:
    explicit StoredBuffer(const BufferReader& source);

    const BufferLayout& layout() const { return m_contents->layout; }
    std::size_t bytes() const { return m_contents->layout.denseBytes() + m_contents->known.size(); }
    BufferReader reader() const;

    /// The largest absolute difference between the numbers that both have a value for. Their layouts are equal.
    double distanceTo(const StoredBuffer& other) const;

private:
    struct Contents {
        BufferLayout layout;
        Pages elements;
        std::vector<std::uint8_t> known; ///< Empty where all are.
    };

    std::shared_ptr<Contents> m_contents;
};

} // namespace kp
