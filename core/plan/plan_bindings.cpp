// Symbols and textures: the ways in which a buffer reaches a kernel without being an argument.
#include "model/wording.h"
#include "plan/planner.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

namespace {

// The limits of every card since compute capability 6.0.
constexpr std::int64_t maxTexels = 1 << 27;
constexpr std::int64_t maxTextureColumns = 1 << 17;
constexpr std::int64_t maxTextureRows = 65000;

void planSymbol(Planner& planner, const NamedExpr& spec) {
    const int buffer = planner.bufferNamed(spec.value);
    const BufferLayout& layout = planner.layoutOf(buffer);
    if (!planner.program)
        return;
    const Variable* variable = findNamed(planner.program->variables, spec.name);
    if (!variable) {
        throw FindingError(
            setupError("symbols." + spec.name,
                       formatted("the source has no __constant__ or __device__ variable named {}", spec.name),
                       alternativesTo(spec.name, namesOf(planner.program->variables), "variables")));
    }
    const Type& element = variable->type.element();
    const bool bothPlain = element.kind <= Type::Kind::Vector && layout.type.kind <= Type::Kind::Vector;
    const bool numbersDiffer = isFloating(element.scalar) != isFloating(layout.type.scalar) ||
                               sizeOf(element.scalar) != sizeOf(layout.type.scalar);
    if (element.kind == Type::Kind::Pointer || (bothPlain && element.kind != Type::Kind::Opaque && numbersDiffer))
        throw InputError(
            formatted("{} holds {}, but {} is made of {}", layout.name, layout.type.name, spec.name, element.name));
    if (layout.denseBytes() > variable->type.size)
        throw InputError(formatted("{} has {}, but {} has room for {}", layout.name,
                                   counted(layout.denseBytes(), "byte"), spec.name, withCommas(variable->type.size)));
    planner.plan.symbols.push_back({variable->symbol, buffer});
}

int choiceOf(const std::string& given, const std::vector<std::string>& choices, const std::string& field) {
    const auto found = std::ranges::find(choices, given);
    if (found == choices.end())
        throw FindingError(setupError(field, formatted("it must be {}", listOf(choices, "or"))));
    return static_cast<int>(found - choices.begin());
}

/// Whether the code calls tex1D(), and never tex1Dfetch().
bool onlySamplesLines(std::string_view ptx) {
    constexpr std::string_view start = "tex.1d.v4.";
    bool samples = false;
    for (std::size_t at = ptx.find(start); at != std::string_view::npos; at = ptx.find(start, at + 1)) {
        if (ptx.substr(at + start.size(), 7).ends_with(".s32"))
            return false;
        samples = true;
    }
    return samples;
}

void requireFits(const BufferLayout& layout, const TextureSettings& settings) {
    const Type& type = layout.type;
    const bool isPlain = type.kind == Type::Kind::Scalar || type.kind == Type::Kind::Vector;
    if (!isPlain || sizeOf(type.scalar) == 8 || type.scalar == Scalar::BF16 || type.count == 3)
        throw InputError(
            formatted("a texture cannot hold {}: its texels are 1, 2 or 4 numbers of at most 32 bits", type.name));
    if (settings.dimensions == 2 && layout.shape.size() != 2)
        throw InputError(
            formatted("a 2-D texture needs a 2-D buffer, but {} is {}-D", layout.name, layout.shape.size()));
    if (settings.dimensions == 1 ? layout.storedBytes() / type.size > maxTexels
                                 : layout.columns() > maxTextureColumns || layout.rows() > maxTextureRows) {
        throw InputError(formatted("{} is too large: a texture has at most {} texels in 1-D, or {} rows of {}",
                                   layout.name, withCommas(maxTexels), withCommas(maxTextureRows),
                                   withCommas(maxTextureColumns)));
    }
    if (settings.dimensions == 1 && !settings.isFetchOnly() && layout.storedBytes() / type.size > maxTextureColumns) {
        throw InputError(
            formatted("{} is too large: tex1D() and filtering need a CUDA array, which has at most {} texels "
                      "in 1-D. tex1Dfetch() reads longer buffers",
                      layout.name, withCommas(maxTextureColumns)));
    }
    if (settings.linearFilter && !isFloating(type.scalar) && !settings.readsAsUnitFloat)
        throw InputError(formatted("only floats can be filtered, and {} holds {}", layout.name, type.name));
}

void planTexture(Planner& planner, const TextureSpec& spec, TexturePlan& texture) {
    const std::string field = "textures." + spec.name;
    TextureSettings& settings = texture.settings;
    settings.dimensions =
        1 + choiceOf(std::to_string(Names(planner).integer(spec.dims, field + ".dims")), {"1", "2"}, field + ".dims");
    settings.addressing.fill(static_cast<TextureSettings::Addressing>(
        choiceOf(spec.address, {"clamp", "border", "wrap", "mirror"}, field + ".address")));
    settings.linearFilter = choiceOf(spec.filter, {"point", "linear"}, field + ".filter") == 1;
    settings.normalizedCoordinates = spec.normalized;
    // tex1D() reads nothing from plain memory. Wrapping without normalised coordinates clamps, but is not plain.
    if (settings.isFetchOnly() && planner.program && onlySamplesLines(planner.program->optimisedPtx))
        settings.addressing.fill(TextureSettings::Addressing::Wrap);
    if (!planner.attempt(field + ".buffer", [&] { texture.buffer = planner.bufferNamed(spec.buffer); }))
        return;
    const BufferLayout& layout = planner.layoutOf(texture.buffer);
    settings.scalar = layout.type.scalar;
    settings.channels = static_cast<int>(layout.type.count);

    const Variable* reference = planner.program ? findNamed(planner.program->variables, spec.name) : nullptr;
    if (reference && reference->type.size == sizeof(std::uint64_t)) {
        texture.referenceSymbol = reference->symbol;
        // The last argument of texture<T, dimensions, mode>.
        std::string typeName = reference->type.name;
        std::erase(typeName, ' ');
        settings.readsAsUnitFloat =
            (typeName.ends_with(",1>") || typeName.ends_with(")1>") || typeName.ends_with("Float>")) &&
            !isFloating(settings.scalar) && sizeOf(settings.scalar) < 4;
    }
    requireFits(layout, settings);
}

} // namespace

void planBindings(Planner& planner) {
    for (const NamedExpr& symbol : planner.setup.symbols)
        planner.attempt("symbols." + symbol.name, [&] { planSymbol(planner, symbol); });
    for (const TextureSpec& spec : planner.setup.textures)
        planner.attempt("textures." + spec.name,
                        [&] { planTexture(planner, spec, planner.plan.textures.emplace_back()); });
}

} // namespace kp
