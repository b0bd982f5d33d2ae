#include "infer/kernel/stencil.h"

#include <algorithm>

namespace kp::infer {

namespace {

/// Whether the array is read on both sides of some cell. That cell is `centre` where both are flat.
bool readsAround(const KernelFacts& facts, const Array& array, const Access& centre) {
    std::vector<const Access*> reads;
    for (const Access& access : facts.accesses) {
        if (access.array == array.name && !access.isWrite)
            reads.push_back(&access);
    }
    return std::ranges::any_of(reads, [&](const Access* left) {
        return std::ranges::any_of(reads, [&](const Access* right) {
            const Polynomial& place = left->subscripts.back();
            const bool isCentred =
                left->subscripts.size() != centre.subscripts.size() || place + 1 == centre.subscripts.back();
            return place.varies() && right->subscripts.back() - place == 2 && isCentred;
        });
    });
}

} // namespace

std::optional<Stencil> stencilIn(const KernelFacts& facts) {
    for (const Access& access : facts.accesses) {
        const Array& output = *findNamed(facts.arrays, access.array);
        if (!access.isWrite || output.space != Array::Space::Buffer || !isFloating(output.element.scalar))
            continue;
        for (const Array& input : facts.arrays) {
            if (input.isPassed() && readsAround(facts, input, access))
                return Stencil{input.name, output.name};
        }
    }
    return std::nullopt;
}

} // namespace kp::infer
