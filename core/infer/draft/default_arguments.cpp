#include "infer/draft/default_arguments.h"

#include "infer/draft/setup_names.h"
#include "infer/formulas.h"
#include "infer/name_meanings.h"

#include <algorithm>
#include <functional>

namespace kp {

namespace {

infer::Measure measureOf(const std::string& name, const Type& type) {
    const bool isInteger = type.kind == Type::Kind::Scalar && !isFloating(type.scalar) && sizeOf(type.scalar) > 1;
    return isInteger ? infer::measureNamedBy(name) : infer::Measure::Nothing;
}

const Type& elementOf(const Type& pointer) {
    const Type& target = pointer.target();
    return target.kind == Type::Kind::Pointer || target.kind == Type::Kind::Array ? elementOf(target) : target;
}

/// Where a kernel marks its inputs as const, the other pointers are outputs.
bool marksItsInputs(const Kernel& kernel) {
    return std::ranges::any_of(kernel.parameters, [](const Parameter& parameter) {
        return parameter.type.kind == Type::Kind::Pointer && elementOf(parameter.type).isConst;
    });
}

Expr variedFill(const Type& type) {
    return isFloating(type.scalar) ? variedReal : type.scalar == Scalar::Bool ? variedTruth : variedWhole;
}

/// A struct is filled field by field; its pointers and arrays stay zero.
ValueSpec fillByField(const Type& type, const std::function<Expr(const Type& number)>& fill) {
    if (type.kind != Type::Kind::Struct)
        return {.expression = fill(type)};
    ValueSpec table{.isTable = true};
    for (const Field& field : type.fields) {
        if (field.type.kind == Type::Kind::Pointer || field.type.kind == Type::Kind::Array)
            continue;
        table.fields.push_back(fillByField(field.type, fill));
        table.fields.back().name = field.name;
    }
    return table;
}

} // namespace

DefaultArguments::DefaultArguments(Setup& setup, const LaunchSpec& launch, const Kernel& kernel)
    : m_setup(setup), m_kernel(kernel) {
    for (const ValueSpec& argument : launch.args) {
        m_passed.push_back(argument.expression);
        if (const BufferSpec* buffer = bufferOfArgument(setup, argument); buffer && m_shape.empty())
            m_shape = buffer->shape;
    }
    if (m_shape.empty())
        chooseShape(launch);
}

/// For a launch without buffers. Each of its axes gets the size that is named for it, else the kernel's first size, and
/// else a cell for each thread.
void DefaultArguments::chooseShape(const LaunchSpec& launch) {
    const auto sizeWhere = [&](const std::function<bool(infer::Measure)>& isWanted) {
        const auto found = std::ranges::find_if(m_kernel.parameters, [&](const Parameter& parameter) {
            return isWanted(measureOf(parameter.name, parameter.type));
        });
        return found == m_kernel.parameters.end() ? "" : found->name;
    };
    const std::size_t rank = std::clamp<std::size_t>(std::max(launch.grid.size(), launch.block.size()), 1, 3);
    constexpr const char* usual[3][3] = {{"1000"}, {"100", "60"}, {"28", "20", "12"}};
    for (std::size_t axis = 0; axis < rank; ++axis) {
        std::string size =
            sizeWhere([&](infer::Measure measure) { return measure == static_cast<infer::Measure>(axis); });
        size = size.empty() ? sizeWhere([](infer::Measure measure) { return measure <= infer::Measure::Count; }) : size;
        const auto along = [&](const std::vector<Expr>& extents) {
            return axis < extents.size() ? extents[axis] : "1";
        };
        m_shape.insert(m_shape.begin(),
                       size.empty() ? infer::productOf({along(launch.grid), along(launch.block)}) : size);
        if (!size.empty())
            m_extents.push_back({size, usual[rank - 1][axis]});
    }
}

void DefaultArguments::defineExtents() {
    for (const NamedExpr& extent : m_extents) {
        if (!findNamed(m_setup.values, extent.name))
            m_setup.values.push_back(extent);
    }
}

BufferSpec DefaultArguments::bufferFor(const std::string& name, const Type& pointer, bool isOutput) const {
    BufferSpec buffer{.name = name, .type = elementTypeName(pointer), .shape = m_shape};
    const Type& target = pointer.target();
    if (target.kind == Type::Kind::Array)
        buffer.shape = {m_shape.front(), std::to_string(target.count)};
    else if (target.kind == Type::Kind::Pointer && m_shape.size() != 2)
        buffer.shape = {m_shape.back(), m_shape.back()};
    buffer.init =
        fillByField(elementOf(pointer), [&](const Type& number) { return isOutput ? "0" : variedFill(number); });
    return buffer;
}

bool DefaultArguments::isUntouched(const BufferSpec& buffer, const Type& pointer) const {
    return buffer == bufferFor(buffer.name, pointer, true) || buffer == bufferFor(buffer.name, pointer, false);
}

std::string DefaultArguments::addBuffer(const std::string& name, const Type& pointer) {
    if (findNamed(m_setup.buffers, name))
        return name;
    defineExtents();
    const bool isOutput = !elementOf(pointer).isConst && (marksItsInputs(m_kernel) || infer::namesOutput(name));
    m_setup.buffers.push_back(bufferFor(unusedName(m_setup, name), pointer, isOutput));
    return m_setup.buffers.back().name;
}

std::string DefaultArguments::addTexture(const std::string& name) {
    if (findNamed(m_setup.textures, name))
        return name;
    Type texel = *builtinType("float");
    texel.isConst = true;
    const std::string buffer = addBuffer(name + "Data", {.kind = Type::Kind::Pointer, .inner = {texel}});
    m_setup.textures.push_back(
        {.name = unusedName(m_setup, name), .buffer = buffer, .dims = m_shape.size() > 1 ? "2" : "1"});
    return m_setup.textures.back().name;
}

Expr DefaultArguments::scalarFor(const std::string& name, const Type& type) {
    using infer::Measure;
    const Measure measure = measureOf(name, type);
    if (measure != Measure::Nothing)
        defineExtents();
    if (findNamed(m_setup.values, name))
        return m_passed.emplace_back(name);
    if (measure == Measure::Nothing)
        return isFloating(type.scalar) ? "2.0" : "1";
    const std::size_t axis = measure <= Measure::Depth ? static_cast<std::size_t>(measure) : 0;
    Expr extent = m_shape[m_shape.size() - 1 - std::min(axis, m_shape.size() - 1)];
    if (measure == Measure::Pitch || std::ranges::count(m_passed, extent) == 0)
        return m_passed.emplace_back(std::move(extent));
    // Another parameter has that size, and equal sizes would hide that one stands for the other.
    std::int64_t size = infer::evaluateWhole(extent, m_setup.values).value_or(1) * 4 / 5;
    while (size > 1 && std::ranges::count(m_setup.values, std::to_string(size), &NamedExpr::value) > 0)
        size -= 1;
    m_setup.values.push_back({unusedName(m_setup, name), std::to_string(std::max<std::int64_t>(size, 1))});
    return m_setup.values.back().name;
}

ValueSpec DefaultArguments::valueFor(const std::string& name, const Type& type) {
    switch (type.kind) {
    case Type::Kind::Pointer: return {.expression = addBuffer(name.empty() ? "data" : name, type)};
    case Type::Kind::Texture: return {.expression = addTexture(name.empty() ? "image" : name)};
    case Type::Kind::Struct:
    case Type::Kind::Vector: {
        ValueSpec table{.isTable = true};
        for (const Field& field : type.fields) {
            if (field.type.kind == Type::Kind::Array)
                continue;
            table.fields.push_back(valueFor(field.name, field.type));
            table.fields.back().name = field.name;
        }
        return table;
    }
    default: return {.expression = scalarFor(name, type)};
    }
}

std::string elementTypeName(const Type& pointer) {
    const Type& element = elementOf(pointer);
    return element.name == "void" ? "float" : element.name;
}

std::string addBufferFor(Setup& setup, const Variable& variable) {
    const Type* element = &variable.type;
    std::size_t count = 1;
    for (; element->kind == Type::Kind::Array; element = &element->target())
        count *= element->count;
    setup.buffers.push_back(
        {.name = unusedName(setup, variable.name + "Data"),
         .type = element->name,
         .shape = {std::to_string(count)},
         .init = fillByField(*element, [&](const Type& number) { return count == 1 ? "1" : variedFill(number); })});
    return setup.buffers.back().name;
}

LaunchSpec placeholderLaunch(std::string kernel) {
    return {.kernel = std::move(kernel), .grid = {"1"}, .block = {"1"}};
}

} // namespace kp
