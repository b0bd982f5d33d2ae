// PTX ISA, "Texture Instructions" and "Surface Instructions".
#include "sim/instructions/texture.h"

#include "model/wording.h"
#include "platform/format.h"
#include "sim/block.h"
#include "sim/instructions/arithmetic.h"
#include "sim/instructions/plain_texels.h"
#include "sim/instructions/sampler.h"

#include <utility>

namespace kp::sim {

namespace {

/// One lane's operands.
class Coordinates {
public:
    Coordinates(const Op* op, Registers registers, int lane) {
        for (std::size_t place = 0; place < m_words.size(); ++place)
            m_words[place] = lanesAt<U32>(registers, op->detail->operands[place + 1].offset)[lane];
    }

    U32 layer() const { return m_words[0]; }
    Dim3 index() const {
        return {fromStored<S32>(m_words[1]), fromStored<S32>(m_words[2]), fromStored<S32>(m_words[3])};
    }
    Sampler::Point point() const {
        return {fromStored<float>(m_words[1]), fromStored<float>(m_words[2]), fromStored<float>(m_words[3])};
    }

private:
    std::array<U32, 4> m_words{};
};

/// Null where the lane has faulted instead.
const Texture* textureOf(const Op* op, Warp& warp, int lane, bool isSurface) {
    const Texture* texture = warp.block->grid().memory.texture(lanesAt<U64>(warp.registers, op->a)[lane]);
    if (texture && !texture->array->isFreed && texture->settings.isSurface == isSurface)
        return texture;
    warp.fault(op, laneBit(lane), {.cause = Incident::Cause::BadTexture, .detail = isSurface ? "surface" : "texture"});
    return nullptr;
}

void checkFetch(const Op* op, Warp& warp, int lane, const Texture& texture, S64 index) {
    if ((index >= 0 && index < texture.extents()[0]) || !texture.settings.isFetchOnly() || !warp.isChecked())
        return;
    Incident incident{.cause = Incident::Cause::OutsideTexture,
                      .array = texture.array->facts,
                      .offset = index * texture.slice.elementBytes};
    incident.array.bytes = texture.slice.bytes();
    incident.array.elementBytes = texture.slice.elementBytes;
    warp.report(op, laneBit(lane), std::move(incident));
}

/// Gathers the texels that the lanes read into accesses of the warp: one for each corner of a filtered sample.
class TexelReads {
public:
    TexelReads(const Op* op, Warp& warp) : m_op(op), m_warp(warp) {}

    void add(const Texture& texture, int lane, std::span<const std::int64_t> offsets) {
        for (std::size_t corner = 0; corner < offsets.size(); ++corner) {
            const std::int64_t origin = offsets[corner] & -largestFastArray;
            if (&texture != m_texture || origin != m_origin)
                announce();
            m_texture = &texture;
            m_origin = origin;
            m_lanes[corner] |= laneBit(lane);
            m_offsets[corner][lane] = static_cast<U32>(offsets[corner] - origin);
        }
    }

    void announce() {
        for (std::size_t corner = 0; corner < m_lanes.size(); ++corner) {
            if (m_lanes[corner] != 0)
                m_warp.observer->fetch(m_warp, {.op = m_op,
                                                .array = m_texture->array,
                                                .lanes = std::exchange(m_lanes[corner], 0),
                                                .texelBytes = alignedTexelBytes(*m_texture),
                                                .origin = m_origin,
                                                .offsets = m_offsets[corner].data()});
        }
    }

private:
    const Op* m_op;
    Warp& m_warp;
    const Texture* m_texture = nullptr;
    std::int64_t m_origin = 0;
    std::array<Mask, Sampler::mostReads> m_lanes{};
    std::array<std::array<U32, warpSize>, Sampler::mostReads> m_offsets{};
};

/// "x = 64 bytes, y = 3, but it has 8 rows of 64 bytes"
std::string describeOverrun(const Texture& surface, const Dim3& place, const Dim3& extents) {
    const TextureSettings& settings = surface.settings;
    const bool hasRows = settings.dimensions > 1 || place[1] != 0;
    const bool hasSlices = settings.depth > 1 || place[2] != 0;
    const bool isVolume = settings.dimensions == 3 && !settings.isCubemap;
    return formatted("x = {}{}{}, but it has {}{}{}", counted(place[0], "byte"),
                     hasRows ? formatted(", y = {}", place[1]) : "",
                     hasSlices ? formatted(", {} {}", isVolume ? "z =" : "layer", place[2]) : "",
                     hasSlices ? counted(extents[2], isVolume ? "slice" : "layer") + " of " : "",
                     hasRows ? counted(extents[1], "row") + " of " : "", counted(extents[0], "byte"));
}

} // namespace

const Op* fetchTexel(const Op* op, Registers registers, Warp& warp) {
    if (fetchPlainTexels(op, registers, warp))
        return warp.proceed(op);
    using Kind = TexelRequest::Kind;
    const auto request = std::bit_cast<TexelRequest>(op->form);
    TexelReads reads(op, warp);
    for (const int lane : Lanes(warp.mask)) {
        const Texture* texture = textureOf(op, warp, lane, false);
        if (!texture)
            continue;
        warp.block->grid().footprint.note(*texture->array, AccessKind::Read);
        const Coordinates coordinates(op, registers, lane);
        Sampler sampler(*texture, coordinates.layer());
        Sampler::Texel texel{};
        switch (request.kind) {
        case Kind::ByIndex:
            checkFetch(op, warp, lane, *texture, coordinates.index()[0]);
            texel = sampler.at(coordinates.index());
            break;
        case Kind::AtPoint: texel = sampler.sample(coordinates.point()); break;
        case Kind::TowardsCube: texel = sampler.sampleTowards(coordinates.point()); break;
        case Kind::Gather: texel = sampler.gather(coordinates.point(), request.gatheredChannel); break;
        }
        for (std::size_t channel = 0; channel < texel.size(); ++channel)
            lanesAt<U32>(registers, op->detail->results[channel].offset)[lane] = texel[channel];
        if (areFetchesHeard(warp))
            reads.add(*texture, lane, sampler.offsetsRead());
    }
    reads.announce();
    return warp.proceed(op);
}

const Op* locateInSurface(const Op* op, Registers registers, Warp& warp) {
    const auto boundary = static_cast<SurfaceBoundary>(op->form);
    const int bytes = op->detail->accessBytes();
    for (const int lane : Lanes(warp.mask)) {
        const Texture* surface = textureOf(op, warp, lane, true);
        if (!surface)
            continue;
        const Coordinates coordinates(op, registers, lane);
        Dim3 place = coordinates.index();
        place[2] += static_cast<S32>(coordinates.layer()); // An instruction has only one of the two.
        Dim3 extents = surface->extents();
        extents[0] *= surface->slice.elementBytes;
        const Dim3 last{(extents[0] / bytes - 1) * bytes, extents[1] - 1, extents[2] - 1};
        Dim3 nearest{};
        for (int axis = 0; axis < 3; ++axis)
            nearest[axis] = std::max<S64>(std::min(place[axis], last[axis]), 0);

        const bool isInside = nearest == place && last[0] >= 0;
        if (!isInside && boundary == SurfaceBoundary::Trap) {
            warp.fault(op, laneBit(lane),
                       {.cause = Incident::Cause::OutsideSurface,
                        .array = surface->array->facts,
                        .detail = describeOverrun(*surface, place, extents)});
            continue;
        }
        const Address address = surface->array->base() + surface->offsetOf({0, nearest[1], nearest[2]}) + nearest[0];
        lanesAt<Address>(registers, op->result)[lane] = isInside || boundary == SurfaceBoundary::Clamp ? address : 0;
    }
    return warp.proceed(op);
}

} // namespace kp::sim
