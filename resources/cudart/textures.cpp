// CUDA arrays, textures and surfaces.
#include "runtime.h"

namespace kpad {

namespace {

Texels texelsIn(const void* memory, const cudaChannelFormatDesc& format, Word bytesInRow, Word rows, Word pitch) {
    return {(Word)memory, bytesInRow, rows, 0, pitch, {format.x, format.y, format.z, format.w}, format.f};
}

cudaError_t allocateArray(const char* function, cudaArray_t* array, const cudaChannelFormatDesc& format,
                          cudaExtent extent, unsigned flags) {
    const Word bytesInRow = extent.width * bytesOfTexel(format);
    Texels texels = texelsIn(nullptr, format, bytesInRow, extent.height, bytesInRow);
    texels.depth = extent.depth;
    texels.isArray = true;
    texels.isLayered = (flags & cudaArrayLayered) != 0;
    texels.isCubemap = (flags & cudaArrayCubemap) != 0;
    TRY(fetch(function, &texels.memory, "allocateArray", array, &texels));
    // It is never deleted, so that a later use is told that its memory was freed.
    return give(function, array, new cudaArray{texels, format, extent, flags});
}

cudaError_t describe(const char* function, const cudaResourceDesc& resource, Texels& texels) {
    const auto& line = resource.res.linear;
    const auto& plane = resource.res.pitch2D;
    if (resource.resType == cudaResourceTypeMipmappedArray)
        endAsUnsupported("mipmapped textures");
    if (resource.resType == cudaResourceTypeLinear)
        texels = texelsIn(line.devPtr, line.desc, line.sizeInBytes, 0, 0);
    else if (resource.resType == cudaResourceTypePitch2D)
        texels = texelsIn(plane.devPtr, plane.desc, plane.width * bytesOfTexel(plane.desc), plane.height,
                          plane.pitchInBytes);
    else if (resource.resType == cudaResourceTypeArray && resource.res.array.array)
        texels = resource.res.array.array->texels;
    else
        return refuse(function, cudaErrorInvalidValue, "its resource names no memory",
                      "set resType, and its part of res");
    return cudaSuccess;
}

} // namespace

} // namespace kpad

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
    return kpad::allocateArray(__func__, array, *format, {width, height, 0}, flags);
}
cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    return kpad::allocateArray(__func__, array, *format, extent, flags);
}
cudaError_t cudaFreeArray(cudaArray_t array) {
    return FORWARD("free", array ? array->texels.memory : 0, kpad::Space::Device, kpad::blocking);
}
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return GIVE(format, array->format);
}
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
    if (format)
        *format = array->format;
    if (extent)
        *extent = array->extent;
    if (flags)
        *flags = array->flags;
    return cudaSuccess;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* how, const cudaResourceViewDesc* view) {
    if (view || how->sRGB)
        kpad::endAsUnsupported("textures with a resource view or sRGB");
    kpad::Texels texels;
    TRY(kpad::describe(__func__, *resource, texels));
    kpad::Sampling sampling{0,
                            how->normalizedCoords,
                            how->filterMode,
                            {how->addressMode[0], how->addressMode[1], how->addressMode[2]},
                            how->readMode};
    std::memcpy(sampling.borderColor, how->borderColor, sizeof sampling.borderColor);
    return FETCH(texture, "makeTexture", &texels, &sampling);
}
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels, const cudaChannelFormatDesc*, int device) {
    REQUIRE_DEVICE(device);
    return FETCH(texels, "mostLinearTexels");
}
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
    if (resource->resType != cudaResourceTypeArray)
        return REFUSE(cudaErrorInvalidValue, "a surface needs a CUDA array");
    kpad::Texels texels;
    TRY(kpad::describe(__func__, *resource, texels));
    return FETCH(surface, "makeTexture", &texels, nullptr);
}
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) { return FORWARD("destroyTexture", texture); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return FORWARD("destroyTexture", surface); }

// For the references of resources/stand_ins/kernelpad_texture_references.h.
extern "C" {

cudaError_t kernelpadBindMemory(const void* reference, const void* memory, cudaChannelFormatDesc format,
                                size_t bytesInRow, size_t rows, size_t pitch) {
    const kpad::Texels texels = kpad::texelsIn(memory, format, bytesInRow, rows, pitch);
    return kpad::noted(kpad::call("cudaBindTexture", "bindTexture", reference, &texels, false).error);
}
cudaError_t kernelpadBindArray(const void* reference, cudaArray_const_t array, bool isSurface) {
    const kpad::Texels* texels = array ? &array->texels : nullptr;
    return kpad::noted(kpad::call("cudaBindTextureToArray", "bindTexture", reference, texels, isSurface).error);
}
}
