#pragma once

#include "run/buffer_set.h"

// When a cell misses its `expect`, and how that is put.
namespace kp {

struct Mismatch {
    std::int64_t index = INT64_MAX;
    const Leaf* leaf = nullptr;
    Number actual;
    Number expected;
};

/// The tolerance is relative for numbers above 1, and absolute below.
bool isCloseEnough(Number actual, Number expected, double tolerance);

Finding describeMismatch(const BufferLayout& layout, const Mismatch& first, const BufferResult& result);

} // namespace kp
