#include "suggest/defaults.h"

#include "suggest/fit_grid.h"
#include "suggest/names.h"
#include "syntax/text.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <utility>

namespace kp {
namespace {

/// What an integer parameter measures, judged by its name.
enum class Measure { Nothing, Count, Width, Height, Depth, Stride };

std::string lowerCase(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

bool endsInOneOf(std::string_view name, Words words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return name.ends_with(word); });
}

Measure measureOf(const std::string& parameterName, const Type& type) {
    if (type.kind != Type::Kind::Scalar || isFloating(type.scalar) || sizeOf(type.scalar) == 1)
        return Measure::Nothing;
    const std::string name = lowerCase(parameterName);
    if (isOneOf(name, {"w", "nx"}) || endsInOneOf(name, {"width", "cols", "columns"}))
        return Measure::Width;
    if (isOneOf(name, {"h", "ny"}) || endsInOneOf(name, {"height", "rows"}))
        return Measure::Height;
    if (isOneOf(name, {"nz", "depth", "layers"}))
        return Measure::Depth;
    if (isOneOf(name, {"ld", "lda", "ldb", "ldc", "pitch"}))
        return Measure::Stride;
    if (isOneOf(name, {"n", "m", "k", "dim", "inner", "total"}) || name.starts_with("num") ||
        endsInOneOf(name, {"size", "count", "len", "length", "elements"}))
        return Measure::Count;
    return Measure::Nothing;
}

/// From the special registers in the kernel's PTX, which sees through macros and comments.
std::size_t rankOf(const Program& program, const Kernel& kernel) {
    std::size_t rank = 1;
    // The optimised code has the kernel's callees inlined; the other keeps indices that are not used yet.
    for (const std::string_view ptx : {std::string_view(program.debugPtx), std::string_view(program.optimisedPtx)}) {
        const std::size_t start = ptx.find(".entry " + kernel.symbol + "(");
        if (start == std::string_view::npos)
            continue;
        const std::string_view body = ptx.substr(start, ptx.find("\n}", start) - start);
        const auto reads = [&](const std::string& axis) {
            return body.find("%tid." + axis) != std::string_view::npos ||
                   body.find("%ctaid." + axis) != std::string_view::npos;
        };
        rank = std::max<std::size_t>(rank, reads("z") ? 3 : reads("y") ? 2 : 1);
    }
    return rank;
}

bool isPointer(const Type& type) { return type.kind == Type::Kind::Pointer; }

const Type& elementOf(const Type& pointer) {
    const Type& target = pointer.target();
    return isPointer(target) || target.kind == Type::Kind::Array ? elementOf(target) : target;
}

bool looksLikeOutput(const std::string& parameterName, const Kernel& kernel) {
    const std::string name = lowerCase(parameterName);
    const bool marksItsInputs = std::ranges::any_of(kernel.parameters, [](const Parameter& parameter) {
        return isPointer(parameter.type) && elementOf(parameter.type).isConst;
    });
    return marksItsInputs || name.starts_with("out") || endsInOneOf(name, {"out", "result", "dst", "dest", "sum"});
}

/// random() differs between buffers and has no symmetry, so that swapped indices or arguments give another result.
/// Whole numbers are small and never negative, so that they fit every type and can serve as indices.
Expr variedFill(const Type& type, std::size_t rank) {
    if (isFloating(type.scalar))
        return "random()";
    return type.scalar == Scalar::Bool ? "random() < 0.5"
           : rank == 1                 ? "(int)(random() * 100)"
                                       : "(int)(random() * 60)";
}

/// A struct is filled field by field; its pointers and arrays stay zero.
ValueSpec fillOf(const Type& type, const std::function<Expr(const Type& number)>& fill) {
    if (type.kind != Type::Kind::Struct)
        return {.expression = fill(type)};
    ValueSpec table{.isTable = true};
    for (const Field& field : type.fields) {
        if (isPointer(field.type) || field.type.kind == Type::Kind::Array)
            continue;
        table.fields.push_back(fillOf(field.type, fill));
        table.fields.back().name = field.name;
    }
    return table;
}

/// The names of a kernel's parameters that are sizes.
struct Sizes {
    std::vector<std::string> all;
    std::array<std::string, 3> axes; ///< x first.

    /// How many of x, y and z have a size that is named for them.
    std::size_t namedAxes() const { return axes[0].empty() || axes[1].empty() ? 0 : axes[2].empty() ? 2 : 3; }
    bool areAllPlaced() const { return all.size() <= 1 || all.size() == namedAxes(); }
};

Sizes sizesOf(const Kernel& kernel) {
    Sizes sizes;
    for (const Parameter& parameter : kernel.parameters) {
        const Measure measure = measureOf(parameter.name, parameter.type);
        if (measure == Measure::Nothing || measure == Measure::Stride)
            continue;
        sizes.all.push_back(parameter.name);
        if (measure != Measure::Count)
            sizes.axes.at(measure == Measure::Width ? 0 : measure == Measure::Height ? 1 : 2) = parameter.name;
    }
    return sizes;
}

} // namespace

bool hasUnplacedSizes(const Kernel& kernel) { return !sizesOf(kernel).areAllPlaced(); }

ArgumentSuggester::ArgumentSuggester(Setup& setup, const Program& program, const Kernel& kernel)
    : m_setup(setup), m_kernel(kernel), m_rank(rankOf(program, kernel)) {
    chooseExtents();
    adoptShape();
}

void ArgumentSuggester::chooseExtents() {
    const Sizes found = sizesOf(m_kernel);
    const auto& [sizes, axes] = found;
    const std::size_t named = found.namedAxes();
    if (sizes.empty()) {
        // With no size to compare against, the kernel cannot guard itself, so the blocks must fit exactly.
        const std::array<std::vector<NamedExpr>, 3> exact{
            {{{"n", "1024"}}, {{"rows", "64"}, {"cols", "96"}}, {{"layers", "8"}, {"rows", "16"}, {"cols", "32"}}}};
        m_extents = exact.at(m_rank - 1);
    } else if (named == 3) {
        m_extents = {{axes[2], "10"}, {axes[1], "20"}, {axes[0], "30"}};
    } else if (named == 2 && sizes.size() == 2) {
        m_extents = {{axes[1], "60"}, {axes[0], "100"}};
    } else {
        // Nothing tells which size belongs to which buffer. The first is the largest, so its buffers suit them all.
        const std::size_t rank = std::max(m_rank, named);
        const std::array<std::array<Expr, 3>, 3> numbers{
            {{"1000", "600", "800"}, {"100", "60", "80"}, {"30", "10", "20"}}};
        m_shape.assign(rank, sizes.front());
        // Of more than three, some must mostly be equal, as the columns of A and the rows of B.
        const std::size_t unequal = sizes.size() <= 3 ? sizes.size() : 1;
        for (std::size_t place = 0; place < unequal; ++place)
            m_extents.push_back({sizes[place], numbers.at(rank - 1).at(place)});
        return;
    }
    for (const NamedExpr& extent : m_extents)
        m_shape.push_back(extent.name);
}

/// A further buffer of a kernel is most likely the size of those that it already has.
void ArgumentSuggester::adoptShape() {
    for (const LaunchSpec* launch : kernelLaunches(std::as_const(m_setup))) {
        for (const ValueSpec& argument : launch->args) {
            const BufferSpec* buffer = bufferOfArgument(m_setup, argument);
            if (launch->kernel == m_kernel.name && buffer && !buffer->shape.empty()) {
                m_shape = buffer->shape;
                m_extents.clear();
                return;
            }
        }
    }
}

void ArgumentSuggester::defineExtents() {
    for (const NamedExpr& extent : m_extents) {
        if (!findNamed(m_setup.values, extent.name))
            m_setup.values.push_back(extent);
    }
}

BufferSpec ArgumentSuggester::bufferFor(const std::string& name, const Type& pointer) const {
    BufferSpec buffer{.name = name, .type = elementTypeName(pointer), .shape = m_shape};
    const Type& target = pointer.target();
    if (target.kind == Type::Kind::Array)
        buffer.shape = {m_shape.front(), std::to_string(target.count)};
    else if (isPointer(target) && m_shape.size() != 2)
        buffer.shape = {m_shape.back(), m_shape.back()};
    const Type& element = elementOf(pointer);
    const bool isOutput = !element.isConst && looksLikeOutput(name, m_kernel);
    buffer.init =
        fillOf(element, [&](const Type& number) { return isOutput ? "0" : variedFill(number, buffer.shape.size()); });
    return buffer;
}

std::string ArgumentSuggester::addBuffer(const std::string& name, const Type& pointer) {
    if (findNamed(m_setup.buffers, name))
        return name;
    defineExtents();
    m_setup.buffers.push_back(bufferFor(unusedName(m_setup, name), pointer));
    return m_setup.buffers.back().name;
}

std::string ArgumentSuggester::addTexture(const std::string& name) {
    if (findNamed(m_setup.textures, name))
        return name;
    Type texel = *builtinType("float");
    texel.isConst = true;
    const std::string buffer = addBuffer(name + "Data", {.kind = Type::Kind::Pointer, .inner = {texel}});
    m_setup.textures.push_back({.name = unusedName(m_setup, name), .buffer = buffer, .dims = m_rank > 1 ? "2" : "1"});
    return m_setup.textures.back().name;
}

Expr ArgumentSuggester::scalarFor(const std::string& name, const Type& type) {
    const Measure measure = measureOf(name, type);
    if (measure != Measure::Nothing)
        defineExtents();
    if (findNamed(m_setup.values, name))
        return name;
    switch (measure) {
    case Measure::Nothing: return isFloating(type.scalar) ? "2.0" : "1";
    case Measure::Height: return m_shape[m_shape.size() > 1 ? m_shape.size() - 2 : 0];
    case Measure::Depth: return m_shape.front();
    default: return m_shape.back();
    }
}

ValueSpec ArgumentSuggester::valueFor(const std::string& name, const Type& type) {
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

ValueSpec ArgumentSuggester::argumentFor(const Parameter& parameter) {
    return valueFor(parameter.name, parameter.type);
}

LaunchSpec ArgumentSuggester::launch() {
    const std::array<std::vector<Expr>, 3> blocks{{{"256"}, {"16", "16"}, {"8", "8", "4"}}};
    LaunchSpec launch{.kernel = m_kernel.name, .block = blocks.at(m_rank - 1)};
    if (m_kernel.launchBound > 0 && m_kernel.launchBound < 256) {
        launch.block.assign(m_rank, "1");
        launch.block.front() = std::to_string(m_kernel.launchBound);
    }
    for (const Parameter& parameter : m_kernel.parameters)
        launch.args.push_back(argumentFor(parameter));
    if (m_kernel.parameters.empty()) {
        // Such a kernel can only print, and a few lines are easier to read than a thousand.
        launch.grid = {"2"};
        launch.block.assign(m_rank, "4");
        return launch;
    }
    defineExtents();
    launch.grid = gridCovering(m_shape, launch);
    return launch;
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
         .init = fillOf(*element, [&](const Type& number) { return count == 1 ? "1" : variedFill(number, 1); })});
    return setup.buffers.back().name;
}

LaunchSpec placeholderLaunch(std::string kernel) {
    return {.kernel = std::move(kernel), .grid = {"1"}, .block = {"1"}};
}

Setup suggestSetup(const Program& program) {
    Setup setup;
    if (!program.kernels.empty())
        setup.launches.push_back(ArgumentSuggester(setup, program, program.kernels.front()).launch());
    else if (!program.kernelTemplates.empty())
        setup.launches.push_back(placeholderLaunch(program.kernelTemplates.front()));
    return setup;
}

} // namespace kp
