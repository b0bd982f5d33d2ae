#pragma once

#include "sim/checks/restrict.h"
#include "sim/events.h"

#include <atomic>

namespace kp::sim {

/// The pointers of one launch that lead into the same array although one of them is __restrict__. That is a mistake
/// only if a cell is changed through one and touched through the other, so it keeps the range that each has reached.
class Aliases {
public:
    Aliases(const Launch& launch, const Memory& memory, const RestrictedParameters& restricted);

    bool isEmpty() const { return m_pointers.empty(); }
    /// Safe from any thread.
    void note(const WarpAccess& access);
    /// Calls `visit(array, first, end)` for the bytes that one of a pair may have changed and the other touched.
    void forOverlaps(const std::function<void(const Array&, std::int64_t, std::int64_t)>& visit) const;
    /// "a and b", if these values of Traits::argument are such a pair; else empty.
    std::string namesOfPair(int first, int second) const;

private:
    /// The bytes of an array from the first that was reached to the last.
    struct Range {
        std::atomic<std::int64_t> first = INT64_MAX;
        std::atomic<std::int64_t> end = 0;

        void include(std::int64_t from, std::int64_t to);
    };
    struct Pointer {
        const Parameter* parameter = nullptr;
        const Array* array = nullptr;
        bool isRestricted = false;
        Range touched;
        Range changed;

        /// Whether __restrict__ forbids the two to meet.
        bool excludes(const Pointer& other) const {
            return this != &other && array == other.array && (isRestricted || other.isRestricted);
        }
    };

    /// Its place in m_pointers, or their number.
    std::size_t placeOf(int argument) const;

    std::vector<Pointer> m_pointers; ///< The parameters that share an array. Empty unless one of them is __restrict__.
};

} // namespace kp::sim
