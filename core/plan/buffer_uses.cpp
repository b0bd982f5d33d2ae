#include "plan/buffer_uses.h"

#include <algorithm>
#include <set>

namespace kp {

namespace {

bool isSwapped(const Plan& plan, int buffer) {
    return std::ranges::any_of(plan.loop.swaps,
                               [&](auto swap) { return swap.first == buffer || swap.second == buffer; });
}

bool leadsToBuffer(const Assignment& assignment) {
    return assignment.kind == Assignment::Kind::Pointer || assignment.kind == Assignment::Kind::RowTable;
}

/// Whether the pointer at this offset within the type, or the rows that it leads to, cannot be written through.
bool pointsToConst(const Type& type, std::size_t offset) {
    if (type.kind == Type::Kind::Pointer) {
        const Type& target = type.target();
        return target.kind == Type::Kind::Pointer ? pointsToConst(target, 0) : target.element().isConst;
    }
    if (type.kind == Type::Kind::Array)
        return type.target().size > 0 && pointsToConst(type.target(), offset % type.target().size);
    return std::ranges::any_of(type.fields, [&](const Field& field) {
        return offset >= field.offset && offset - field.offset < field.type.size &&
               pointsToConst(field.type, offset - field.offset);
    });
}

void noteArguments(const LaunchPlan& launch, std::set<int>& readable, std::set<int>& writable) {
    for (const LaunchPlan& inner : launch.nested)
        noteArguments(inner, readable, writable);
    for (const Assignment& argument : launch.arguments) {
        if (!leadsToBuffer(argument) || !launch.kernel)
            continue;
        const std::size_t offset = argument.leaf.offset;
        const bool isConst = std::ranges::any_of(launch.kernel->parameters, [&](const Parameter& parameter) {
            return offset >= parameter.offset && offset - parameter.offset < parameter.type.size &&
                   pointsToConst(parameter.type, offset - parameter.offset);
        });
        (isConst ? readable : writable).insert(argument.target);
    }
}

} // namespace

bool isFilled(const BufferPlan& buffer) { return buffer.init || !buffer.data.empty() || !buffer.file.empty(); }

std::set<int> writableBuffersOf(const LaunchPlan& launch) {
    std::set<int> readable;
    std::set<int> writable;
    noteArguments(launch, readable, writable);
    return writable;
}

bool isUnsetOutput(const Plan& plan, int buffer) {
    const auto hasExpect = [&](int number) { return !plan.buffers[number].expect.empty(); };
    const bool isCompared =
        hasExpect(buffer) || std::ranges::any_of(plan.loop.swaps, [&](auto swap) {
            return (swap.first == buffer && hasExpect(swap.second)) || (swap.second == buffer && hasExpect(swap.first));
        });
    return isCompared && !isFilled(plan.buffers[buffer]);
}

std::vector<std::string> readOnlyBuffersOf(const Plan& plan) {
    std::set<int> readable;
    std::set<int> writable;
    for (const LaunchPlan& launch : plan.launches)
        noteArguments(launch, readable, writable);
    for (const BufferPlan& buffer : plan.buffers) {
        for (const Assignment& field : buffer.init.value_or(std::vector<Assignment>{})) {
            if (leadsToBuffer(field))
                writable.insert(field.target);
        }
    }
    std::vector<std::string> names;
    for (const int buffer : readable) {
        if (!writable.contains(buffer) && !isSwapped(plan, buffer) && isFilled(plan.buffers[buffer]))
            names.push_back(plan.buffers[buffer].layout.name);
    }
    return names;
}

} // namespace kp
