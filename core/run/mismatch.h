#pragma once

#include "inspect/tolerance.h"
#include "plan/plan.h"

// When a cell misses its `expect`, and how that is put.
namespace kp {

/// The type whose rounding an expected leaf is allowed: its own, or the coarsest float that its formula reads.
Scalar precisionOf(const Plan& plan, const Assignment& expected);

/// The set-up's tolerance for a leaf of a buffer, or else the default for expected values of this size.
Tolerance toleranceOf(const Plan& plan, const BufferPlan& buffer, const Assignment& expected, const TypicalSize& size);

/// NaN equals NaN.
bool isCloseEnough(Number actual, Number expected, double allowed);

struct Mismatch {
    std::int64_t index = INT64_MAX;
    const Leaf* leaf = nullptr;
    Number actual;
    Number expected;
    double allowed = 0;
    bool isUnwritten = false;
};

/// For the watched buffer of a loop that has ended through `until`.
constexpr const char* hintAfterUntil =
    "the loop ended since an iteration changed little, but a slow solver is then still far from the answer. Lower "
    "`until`; if the difference stays, it comes from the kernel or from rounding";

Finding describeMismatch(const BufferLayout& layout, const Mismatch& first, const BufferResult& result);
/// Of a buffer that had to stay as it was. What is `expected` is what it held.
Finding describeChangedInput(const BufferLayout& layout, const Mismatch& first, std::int64_t changedCells);

} // namespace kp
