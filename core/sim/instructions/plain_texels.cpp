#include "sim/instructions/plain_texels.h"

#include "sim/block.h"

#include <cstring>

namespace kp::sim {

namespace {

using TexelOffsets = std::array<std::uint32_t, warpSize>;

bool isPlainTexture(const Texture& texture, TexelRequest::Kind kind) {
    const TextureSettings& settings = texture.settings;
    const bool isFlat = settings.dimensions <= 2 && settings.depth == 1 && !settings.isCubemap && !settings.isSurface;
    const bool takesNearest = !settings.linearFilter && !settings.normalizedCoordinates && !settings.isFetchOnly();
    return isFlat && !texture.array->isFreed && texture.array->facts.bytes <= largestFastArray &&
           sizeOf(settings.scalar) == sizeof(std::uint32_t) &&
           (kind == TexelRequest::Kind::ByIndex || (kind == TexelRequest::Kind::AtPoint && takesNearest));
}

/// Written so that compilers make vector code of it: most fetches have three channels to clear.
void clearLanes(std::uint32_t* words, Mask lanes) {
    static constexpr auto bits = [] {
        std::array<Mask, warpSize> all{};
        for (int lane = 0; lane < warpSize; ++lane)
            all[lane] = laneBit(lane);
        return all;
    }();
    for (int lane = 0; lane < warpSize; ++lane)
        words[lane] &= (lanes & bits[lane]) == 0 ? allLanes : 0;
}

/// False unless each running lane names this texture, and a texel inside it.
template <class Coordinate>
bool locateTexels(const Op* op, const Warp& warp, const Texture& texture, TexelOffsets& offsets) {
    const std::vector<Slot>& operands = op->detail->operands;
    const auto* handles = lanesAt<std::uint64_t>(warp.registers, op->a);
    const auto* across = lanesAt<std::uint32_t>(warp.registers, operands[2].offset);
    const auto* down = lanesAt<std::uint32_t>(warp.registers, operands[3].offset);
    const std::uint64_t handle = handles[std::countr_zero(warp.mask)];
    const bool hasRows = texture.settings.dimensions == 2;
    const Dim3 extents = texture.extents();
    const std::int64_t start = texture.start;
    const std::int64_t texelBytes = texture.slice.elementBytes;
    const std::int64_t pitch = texture.slice.pitch;
    // As floats the extents may be rounded, but a coordinate below the rounded one is below the true one too. A NaN
    // fails.
    const auto columns = static_cast<Coordinate>(extents[0]);
    const auto rows = static_cast<Coordinate>(extents[1]);
    const auto isBelow = [](Coordinate number, Coordinate end) { return number >= 0 && number < end; };
    for (const int lane : Lanes(warp.mask)) {
        const auto x = std::bit_cast<Coordinate>(across[lane]);
        const auto y = hasRows ? std::bit_cast<Coordinate>(down[lane]) : Coordinate{};
        if (handles[lane] != handle || !isBelow(x, columns) || !isBelow(y, rows))
            return false;
        const auto column = static_cast<std::int64_t>(x);
        const auto row = static_cast<std::int64_t>(y);
        offsets[lane] = static_cast<std::uint32_t>(start + (row * pitch + column) * texelBytes);
    }
    return true;
}

} // namespace

std::uint8_t alignedTexelBytes(const Texture& texture) {
    const std::uint64_t texel = sizeOf(texture.settings.scalar) * texture.settings.channels;
    return 1 << std::countr_zero(texel | texture.slice.elementBytes | texture.start);
}

bool fetchPlainTexels(const Op* op, Registers registers, Warp& warp) {
    const TexelRequest::Kind kind = std::bit_cast<TexelRequest>(op->form).kind;
    Grid& grid = warp.block->grid();
    const Mask lanes = warp.mask;
    const Texture* texture = grid.memory.texture(lanesAt<std::uint64_t>(registers, op->a)[std::countr_zero(lanes)]);
    if (!texture || !isPlainTexture(*texture, kind))
        return false;
    TexelOffsets& offsets = warp.offsets;
    if (!(kind == TexelRequest::Kind::ByIndex ? locateTexels<std::int32_t>(op, warp, *texture, offsets)
                                              : locateTexels<float>(op, warp, *texture, offsets)))
        return false;

    grid.footprint.note(*texture->array, AccessKind::Read);
    const std::byte* channel = texture->array->host;
    int channelsLeft = texture->settings.channels;
    for (const Slot& slot : op->detail->results) {
        auto* result = lanesAt<std::uint32_t>(registers, slot.offset);
        if (channelsLeft-- > 0) {
            for (const int lane : Lanes(lanes))
                std::memcpy(&result[lane], channel + offsets[lane], sizeof(std::uint32_t));
        } else {
            clearLanes(result, lanes);
        }
        channel += sizeof(std::uint32_t);
    }
    if (areFetchesHeard(warp))
        warp.observer->fetch(warp, {.op = op,
                                    .array = texture->array,
                                    .lanes = lanes,
                                    .texelBytes = alignedTexelBytes(*texture),
                                    .offsets = offsets.data()});
    return true;
}

} // namespace kp::sim
