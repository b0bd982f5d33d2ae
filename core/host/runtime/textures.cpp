#include "host/runtime/textures.h"

#include "host/runtime/texels.h"
#include "host/runtime/texture_limits.h"
#include "model/wording.h"
#include "platform/format.h"

namespace kp::host {

namespace {

template <class T> std::string bytesOf(const T& value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }

TextureSettings settingsFor(const kpad::Texels& texels, const kpad::Sampling& sampling, const Allocation& shape) {
    const bool hasSlices = texels.depth > 0 && !texels.isLayered && !texels.isCubemap;
    const bool isFetched = texels.rows == 0 && !texels.isArray;
    TextureSettings settings{.dimensions = hasSlices         ? 3
                                           : texels.rows > 0 ? 2
                                                             : 1,
                             .linearFilter = !isFetched && sampling.filterMode != 0,
                             .normalizedCoordinates = !isFetched && sampling.normalized != 0,
                             .readsAsUnitFloat = sampling.readMode != 0 && !isFloating(typeOf(texels).scalar),
                             .scalar = typeOf(texels).scalar,
                             .channels = channelsOf(texels),
                             .isArray = !isFetched,
                             .shape = shape,
                             .depth = std::max<std::int64_t>(static_cast<std::int64_t>(texels.depth), 1),
                             .isLayered = texels.isLayered != 0,
                             .isCubemap = texels.isCubemap != 0};
    using enum TextureSettings::Addressing;
    for (int axis = 0; axis < 3 && !isFetched; ++axis)
        settings.addressing[axis] = std::array{Wrap, Clamp, Mirror, Border}[sampling.addressMode[axis] & 3];
    std::ranges::copy(sampling.borderColor, settings.borderColour.begin());
    return settings;
}

} // namespace

std::uint64_t Textures::handleFor(kpad::Texels texels, const std::optional<kpad::Sampling>& sampling) {
    texels.memory = m_allocations.forDevice(texels.memory);
    const Block* block = m_allocations.find(texels.memory);
    if (!block || block->isFreed)
        m_context.fail(InvalidValue, "its pointer leads to no memory of the device",
                       "pass a pointer from cudaMalloc that has not been freed");
    std::uint64_t& handle = m_handles[bytesOf(block->tag) + bytesOf(texels) + (sampling ? bytesOf(*sampling) : "")];
    if (handle)
        return handle;

    const Type type = typeOf(texels);
    const auto size = static_cast<std::int64_t>(type.size);
    if (size == 0)
        m_context.fail(InvalidChannelDescriptor, "no texture can have this format", formatAdvice);
    if (!texels.isArray)
        requireTextureFits(m_context, texels, static_cast<std::int64_t>(texels.memory - block->onDevice));
    const auto bounded = [](kpad::Word number) {
        return static_cast<std::int64_t>(std::min<kpad::Word>(number, 1LL << 40));
    };
    const std::int64_t room = block->bytes - static_cast<std::int64_t>(texels.memory - block->onDevice);
    const std::int64_t bytesInRow = texels.bytesInRow == kpad::Texels::allBytes ? room : bounded(texels.bytesInRow);
    const std::int64_t rows = std::max<std::int64_t>(bounded(texels.rows), 1);
    const std::int64_t allRows = volume({rows, std::max<std::int64_t>(bounded(texels.depth), 1), 1});
    const std::int64_t pitch = texels.rows > 0 ? bounded(texels.pitch) : bytesInRow;
    if (bytesInRow < size || pitch < bytesInRow || volume({pitch, allRows - 1, 1}) > room - bytesInRow)
        m_context.end(FindingKind::OutOfBounds,
                      formatted("a texture of {} with {} each does not fit {}, which has {}", counted(allRows, "row"),
                                counted(bytesInRow, "byte"), block->variable, counted(room, "byte")),
                      "the size of a 1-D texture and a pitch count bytes, but the width of a 2-D one counts elements");

    TextureSettings settings =
        settingsFor(texels, sampling.value_or(kpad::Sampling{.addressMode = {1, 1, 1}}),
                    {.elementBytes = size, .columns = bytesInRow / size, .pitch = pitch / size, .rows = rows});
    settings.isSurface = !sampling;
    if (settings.readsAsUnitFloat && sizeOf(type.scalar) > 2)
        m_context.fail(InvalidNormSetting, "only integers of 8 or 16 bits can be read as normalised floats",
                       "use cudaReadModeElementType");
    if (settings.linearFilter && !isFloating(type.scalar) && !settings.readsAsUnitFloat)
        m_context.fail(InvalidFilterSetting, "integers cannot be filtered",
                       "use cudaFilterModePoint, or cudaReadModeNormalizedFloat");
    handle = m_context.device.makeTexture(texels.memory, settings);
    m_made[handle] = {block, settings};
    return handle;
}

void Textures::setReference(const Block& variable, std::uint64_t handle) {
    if (std::exchange(m_references[variable.variable], handle) != handle)
        m_context.device.write(variable.onDevice, std::as_bytes(std::span(&handle, 1)));
}

void Textures::bind(Address reference, Address texels, bool isSurface) {
    const Block* variable = m_variables.at(reference);
    // The compiler drops a reference that no kernel reads.
    if (!variable || std::cmp_less(variable->bytes, sizeof(kpad::Sampling)))
        return;
    m_bindings.erase(reference);
    setReference(*variable, 0);
    if (texels == 0)
        return;
    const Binding binding{variable, m_context.host.read<kpad::Texels>(texels), isSurface};
    // For its errors, which belong to this call.
    handleFor(binding.texels, kpad::Sampling{});
    m_bindings[reference] = binding;
}

void Textures::refreshReferences() {
    for (const auto& [reference, binding] : m_bindings) {
        const auto sampling = m_context.host.read<kpad::Sampling>(reference);
        // Memory is often freed without unbinding its texture first.
        const Block* block = m_allocations.find(binding.texels.memory);
        setReference(*binding.variable,
                     !block || block->isFreed
                         ? 0
                         : handleFor(binding.texels, binding.isSurface ? std::nullopt : std::optional(sampling)));
    }
}

const Textures::Made* Textures::find(std::uint64_t handle) const {
    const auto found = m_made.find(handle);
    return found == m_made.end() ? nullptr : &found->second;
}

void Textures::addCalls(Calls& calls) {
    calls.add("makeTexture", [this](Address texels, Address sampling) {
        return handleFor(m_context.host.read<kpad::Texels>(texels),
                         sampling ? std::optional(m_context.host.read<kpad::Sampling>(sampling)) : std::nullopt);
    });
    calls.add("mostLinearTexels", [this] { return mostLinearTexels(m_context.info); });
    // Equal textures share a handle, so each lives as long as its memory.
    calls.add("destroyTexture", [this](std::uint64_t handle) {
        if (handle != 0 && !find(handle))
            m_context.fail(InvalidValue, "no texture or surface was created with this handle");
    });
    calls.add("bindTexture",
              [this](Address reference, Address texels, bool isSurface) { bind(reference, texels, isSurface); });
}

} // namespace kp::host
