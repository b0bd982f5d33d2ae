#include "model/wording.h"
#include "plan/planner.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

namespace {

constexpr std::size_t maxElementBytes = 1 << 16;

/// "60 × 100 × 4 bytes"
std::string sizeArithmetic(const BufferLayout& layout) {
    std::string text;
    for (std::size_t axis = 0; axis < layout.shape.size(); ++axis)
        text += withCommas(axis + 1 == layout.shape.size() ? layout.pitch : layout.shape[axis]) + " × ";
    return text + counted(layout.type.size, "byte");
}

std::int64_t saturatedBytes(const BufferLayout& layout) {
    return volume(
        {volume({layout.pitch, layout.rows(), layout.layers()}), static_cast<std::int64_t>(layout.type.size), 1});
}

void planShape(Names& names, const BufferSpec& spec, const std::string& field, BufferLayout& layout) {
    if (spec.shape.empty() || spec.shape.size() > 3)
        throw InputError("a shape has one to three extents, the slowest first");
    for (std::size_t axis = 0; axis < spec.shape.size(); ++axis) {
        const std::string extentField = formatted("{}.shape.{}", field, axis);
        layout.shape.push_back(names.integer(spec.shape[axis], extentField));
        if (layout.shape.back() < 1)
            throw FindingError(setupError(
                extentField, formatted("the extent is {}; it must be at least 1", withCommas(layout.shape.back()))));
    }
    layout.pitch = spec.pitch.empty() ? layout.columns() : names.integer(spec.pitch, field + ".pitch");
    if (layout.pitch < layout.columns()) {
        throw FindingError(
            setupError(field + ".pitch", formatted("a pitch of {} is less than a row of {}", withCommas(layout.pitch),
                                                   counted(layout.columns(), "element"))));
    }
}

void checkMemory(Planner& planner, const DeviceInfo& device) {
    std::int64_t total = 0;
    for (BufferPlan& buffer : planner.plan.buffers) {
        if (!buffer.isValid)
            continue;
        const std::int64_t bytes = saturatedBytes(buffer.layout);
        if (bytes <= device.memoryBytes - total) {
            total += bytes;
            planner.plan.check.buffers.push_back(buffer.layout);
            continue;
        }
        buffer.isValid = false;
        planner.plan.check.findings.push_back(
            setupError(formatted("buffers.{}.shape", buffer.layout.name),
                       formatted("{} = {}{}{}; this device has {}", sizeArithmetic(buffer.layout),
                                 bytes == INT64_MAX ? "over " : "", formatBytes(bytes),
                                 total > device.memoryBytes / 100
                                     ? formatted(", on top of {} in other buffers", formatBytes(total))
                                     : "",
                                 formatBytes(device.memoryBytes)),
                       "use a smaller size; cudaMalloc would fail with \"out of memory\""));
    }
}

Names cellNames(Planner& planner, const BufferLayout& layout) {
    const bool hasComponents = layout.type.kind != Type::Kind::Scalar;
    return Names(planner, {.variables = {"i", "x", layout.shape.size() > 1 ? "y" : "",
                                         layout.shape.size() > 2 ? "z" : "", hasComponents ? "c" : ""},
                           .readsBuffers = true,
                           .isCell = true});
}

void planData(Planner& planner, const BufferSpec& spec, BufferPlan& buffer) {
    const std::int64_t wanted = buffer.layout.elements() * std::ssize(leavesOf(buffer.layout.type));
    if (std::ssize(*spec.data) != wanted)
        throw InputError(formatted("the list has {}, but the buffer holds {}", counted(spec.data->size(), "number"),
                                   withCommas(wanted)));
    Names names(planner);
    const std::string field = formatted("buffers.{}.data", spec.name);
    for (const Expr& number : *spec.data)
        buffer.data.push_back(names.constant(number, field));
    planner.plan.check.values.erase(field);
}

void planContents(Planner& planner, const BufferSpec& spec, BufferPlan& buffer) {
    const std::string field = "buffers." + spec.name;
    Names names = cellNames(planner, buffer.layout);
    planner.attempt(field, [&] {
        if (!spec.init.empty() + spec.data.has_value() + !spec.file.empty() > 1)
            throw InputError("only one of init, data and file can be given");
        buffer.file = spec.file;
        if (!spec.init.empty())
            buffer.init = planValue(planner, names, spec.init, buffer.layout.type, 0, field + ".init");
    });
    if (spec.data)
        planner.attempt(field + ".data", [&] { planData(planner, spec, buffer); });
    planner.attempt(field + ".expect", [&] {
        if (!spec.expect.empty())
            buffer.expect = planValue(planner, names, spec.expect, buffer.layout.type, 0, field + ".expect");
        std::erase_if(buffer.expect, [](const Assignment& leaf) { return leaf.leaf.isPointer; });
        if (!spec.expectWhere.empty())
            buffer.expectWhere = names.formula(spec.expectWhere, field + ".expect_where");
    });
    planner.attempt(field + ".tolerance", [&] {
        if (!spec.tolerance.empty())
            buffer.tolerance = Names(planner).constant(spec.tolerance, field + ".tolerance").real();
        if (buffer.tolerance && !(*buffer.tolerance >= 0))
            throw InputError("a tolerance cannot be negative");
    });
}

std::vector<int> buffersReadBy(const std::vector<Assignment>& assignments) {
    std::vector<int> read;
    for (const Assignment& assignment : assignments)
        std::ranges::copy(assignment.value.expression.buffersRead(), std::back_inserter(read));
    return read;
}

/// Appends `buffer` to the order of fills, after those that its fill reads.
void orderFill(Plan& plan, int buffer, std::vector<int>& path) {
    if (std::ranges::count(plan.fillOrder, buffer) > 0)
        return;
    if (const auto start = std::ranges::find(path, buffer); start != path.end()) {
        std::string cycle;
        for (auto member = start; member != path.end(); ++member)
            cycle += plan.buffers[*member].layout.name + " → ";
        plan.fillOrder.insert(plan.fillOrder.end(), start, path.end());
        throw InputError(formatted("it depends on itself: {}{}", cycle, plan.buffers[buffer].layout.name));
    }
    path.push_back(buffer);
    for (const int read : buffersReadBy(plan.buffers[buffer].init.value_or(std::vector<Assignment>{}))) {
        plan.buffers[read].isReadByOthers = true;
        orderFill(plan, read, path);
    }
    path.pop_back();
    plan.fillOrder.push_back(buffer);
}

} // namespace

void planBufferLayouts(Planner& planner, const DeviceInfo& device) {
    Names names(planner);
    for (const BufferSpec& spec : planner.setup.buffers) {
        const std::string field = "buffers." + spec.name;
        BufferPlan buffer{.layout = {.name = spec.name}};
        const bool named = planner.attempt(field, [&] { requireName(spec.name); });
        const bool typed = planner.attempt(field + ".type", [&] {
            buffer.layout.type = planner.type(spec.type);
            if (buffer.layout.type.size == 0 || buffer.layout.type.size > maxElementBytes)
                throw InputError(formatted("{} has {}; an element may have 1 to {}", spec.type,
                                           counted(buffer.layout.type.size, "byte"), withCommas(maxElementBytes)));
        });
        buffer.isValid =
            planner.attempt(field + ".shape", [&] { planShape(names, spec, field, buffer.layout); }) && typed && named;
        planner.plan.buffers.push_back(std::move(buffer));
    }
    checkMemory(planner, device);
}

void planBufferContents(Planner& planner) {
    Plan& plan = planner.plan;
    for (std::size_t number = 0; number < plan.buffers.size(); ++number) {
        if (plan.buffers[number].isValid)
            planContents(planner, planner.setup.buffers[number], plan.buffers[number]);
    }
    for (int number = 0; number < std::ssize(plan.buffers); ++number) {
        const BufferPlan& buffer = plan.buffers[number];
        std::vector<int> path;
        planner.attempt(formatted("buffers.{}.init", buffer.layout.name), [&] { orderFill(plan, number, path); });
        std::vector<int> read = buffersReadBy(buffer.expect);
        if (buffer.expectWhere)
            std::ranges::copy(buffer.expectWhere->expression.buffersRead(), std::back_inserter(read));
        for (const int other : read)
            plan.buffers[other].isReadByOthers = true;
    }
}

} // namespace kp
