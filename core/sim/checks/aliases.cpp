#include "sim/checks/aliases.h"

#include <algorithm>
#include <cstring>

namespace kp::sim {

namespace {

/// Null unless it is a pointer into memory that kernels can write.
const Array* arrayOf(const Parameter& parameter, const Launch& launch, const Memory& memory) {
    Address address = 0;
    if (parameter.type.kind != Type::Kind::Pointer || parameter.offset + sizeof address > launch.arguments.size())
        return nullptr;
    std::memcpy(&address, &launch.arguments[parameter.offset], sizeof address);
    const Array* array = address >> regionShift > maxSharedArrays ? memory.regionOf(address).array : nullptr;
    return array && array->wholeArray().shadow ? &array->wholeArray() : nullptr;
}

} // namespace

Aliases::Aliases(const Launch& launch, const Memory& memory, const RestrictedParameters& restricted) {
    const std::vector<Parameter>& parameters = launch.kernel->parameters;
    std::vector<const Array*> arrays(parameters.size());
    std::ranges::transform(parameters, arrays.begin(),
                           [&](const Parameter& parameter) { return arrayOf(parameter, launch, memory); });
    std::vector<std::size_t> sharing;
    for (std::size_t place = 0; place < arrays.size(); ++place) {
        if (arrays[place] && std::ranges::count(arrays, arrays[place]) > 1)
            sharing.push_back(place);
    }
    const std::vector<bool> isRestricted = sharing.empty() ? std::vector<bool>() : restricted.ofKernel(*launch.kernel);
    if (std::ranges::none_of(sharing, [&](std::size_t place) -> bool { return isRestricted[place]; }))
        return;
    m_pointers = std::vector<Pointer>(sharing.size());
    for (Pointer* pointer = m_pointers.data(); const std::size_t place : sharing) {
        pointer->parameter = &parameters[place];
        pointer->array = arrays[place];
        pointer++->isRestricted = isRestricted[place];
    }
}

void Aliases::Range::include(std::int64_t from, std::int64_t to) {
    for (std::int64_t known = first; from < known && !first.compare_exchange_weak(known, from);) {
    }
    for (std::int64_t known = end; to > known && !end.compare_exchange_weak(known, to);) {
    }
}

std::size_t Aliases::placeOf(int argument) const {
    const auto offsetOf = [](const Pointer& pointer) { return static_cast<int>(pointer.parameter->offset); };
    return std::ranges::find(m_pointers, argument, offsetOf) - m_pointers.begin();
}

void Aliases::note(const WarpAccess& access) {
    const std::size_t place = placeOf(access.op->detail->argument);
    if (place == m_pointers.size() || m_pointers[place].array != &access.array->wholeArray())
        return;
    std::int64_t first = INT64_MAX;
    std::int64_t end = 0;
    for (const int lane : Lanes(access.lanes)) {
        first = std::min(first, access.offsetInWhole(lane));
        end = std::max(end, access.offsetInWhole(lane) + access.bytes());
    }
    m_pointers[place].touched.include(first, end);
    if (access.op->detail->access != AccessKind::Read)
        m_pointers[place].changed.include(first, end);
}

void Aliases::forOverlaps(const std::function<void(const Array&, std::int64_t, std::int64_t)>& visit) const {
    for (const Pointer& writer : m_pointers) {
        for (const Pointer& other : m_pointers) {
            const std::int64_t first = std::max<std::int64_t>(writer.changed.first, other.touched.first);
            const std::int64_t end = std::min<std::int64_t>(writer.changed.end, other.touched.end);
            if (writer.excludes(other) && first < end)
                visit(*writer.array, first, end);
        }
    }
}

std::string Aliases::namesOfPair(int first, int second) const {
    const std::size_t left = placeOf(std::min(first, second));
    const std::size_t right = placeOf(std::max(first, second));
    if (std::max(left, right) == m_pointers.size() || !m_pointers[left].excludes(m_pointers[right]))
        return {};
    return m_pointers[left].parameter->name + " and " + m_pointers[right].parameter->name;
}

} // namespace kp::sim
