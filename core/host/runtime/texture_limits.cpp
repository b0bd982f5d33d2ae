#include "host/runtime/texture_limits.h"

#include "host/runtime/texels.h"
#include "model/wording.h"
#include "platform/format.h"

#include <utility>

namespace kp::host {

namespace {

/// The most texels in a row, rows and layers, as on every card since Pascal.
constexpr Dim3 mostOf1D{131'072, 0, 0};
constexpr Dim3 mostOf2D{131'072, 65'536, 0};
constexpr Dim3 mostOf3D{16'384, 16'384, 16'384};
constexpr Dim3 mostOfDeep3D{8192, 8192, 32'768};
constexpr Dim3 mostOfLayered{32'768, 32'768, 2048};
constexpr Dim3 mostOfCubemap{32'768, 32'768, 12'276};
constexpr Dim3 mostOfPitched{131'072, 65'000, 0};
constexpr std::int64_t textureAlignment = 512;

void requireAtMost(Context& context, kpad::Word extent, std::int64_t most, std::string_view what) {
    if (std::cmp_greater(extent, most))
        context.fail(InvalidValue, formatted("it has {} {}, and the device allows {}", extent, what, withCommas(most)),
                     "a width counts elements, not bytes; more of them fit into two dimensions, or into plain memory");
}

void requireAtMost(Context& context, const kpad::Texels& texels, const Dim3& most) {
    requireAtMost(context, texels.bytesInRow / typeOf(texels).size, most[0], "texels in a row");
    requireAtMost(context, texels.rows, most[1], "rows");
    requireAtMost(context, texels.depth, most[2], "layers");
}

} // namespace

std::int64_t mostLinearTexels(const DeviceInfo& device) { return device.computeCapability >= 90 ? 1 << 30 : 1 << 28; }

void requireArrayFits(Context& context, const kpad::Texels& texels) {
    const bool isSquare = texels.bytesInRow / typeOf(texels).size == texels.rows;
    const bool hasSixFaces = texels.isLayered ? texels.depth > 0 && texels.depth % 6 == 0 : texels.depth == 6;
    if (texels.isCubemap && !(isSquare && hasSixFaces))
        context.fail(InvalidValue, "a cubemap has six square faces");
    const bool isDeep = std::cmp_greater(texels.depth, mostOf3D[2]);
    requireAtMost(context, texels,
                  texels.isCubemap   ? mostOfCubemap
                  : texels.isLayered ? mostOfLayered
                  : isDeep           ? mostOfDeep3D
                  : texels.depth > 0 ? mostOf3D
                  : texels.rows > 0  ? mostOf2D
                                     : mostOf1D);
}

void requireTextureFits(Context& context, const kpad::Texels& texels, std::int64_t offset) {
    // The references of old CUDA could begin anywhere.
    if (offset % textureAlignment != 0 && context.call.function == "cudaCreateTextureObject")
        context.fail(InvalidValue, formatted("its memory does not begin at a multiple of {} bytes", textureAlignment),
                     "make the texture over the whole allocation, and add the offset to the index");
    if (texels.rows == 0) {
        if (texels.bytesInRow != kpad::Texels::allBytes)
            requireAtMost(context, texels.bytesInRow / typeOf(texels).size, mostLinearTexels(context.info), "texels");
        return;
    }
    if (const std::int64_t alignment = context.info.texturePitchAlignment; texels.pitch % alignment != 0)
        context.fail(InvalidValue, formatted("its pitch of {} is no multiple of {} bytes", texels.pitch, alignment),
                     "allocate with cudaMallocPitch, and pass the pitch that it gives");
    requireAtMost(context, texels, mostOfPitched);
}

} // namespace kp::host
