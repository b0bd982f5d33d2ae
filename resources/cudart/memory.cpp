// Allocating and freeing, and questions about pointers.
#include "runtime.h"
#include "watch.h"

#include <cstdlib>

using kpad::Space;

namespace kpad {

namespace {

cudaError_t allocate(const char* function, void** pointer, Space space, size_t width, size_t rows = 1,
                     size_t* pitch = nullptr, cudaStream_t stream = nullptr) {
    const cudaError_t error = fetch(function, pointer, "allocate", pointer, space, width, rows, pitch, stream);
    if (error && pointer)
        *pointer = nullptr;
    if (!error && space != Space::Device)
        markFresh((Word)*pointer, width);
    return error;
}

struct PointerFacts {
    Word type; ///< A cudaMemoryType.
    Word onHost;
};

PointerFacts factsOf(const void* pointer) {
    const Word type = callFrom({}, "", "memoryType", pointer).value;
    return {type, type == cudaMemoryTypeDevice ? 0 : (Word)pointer};
}

cudaError_t requireManaged(const char* function, const void* memory, size_t bytes) {
    return noted(call(function, "requireManaged", memory, bytes).error);
}

} // namespace

} // namespace kpad

/// Freed memory goes straight back to the device, so a pool only holds its settings.
struct CUmemPoolHandle_st {
    std::uint64_t attributes[cudaMemPoolAttrReleaseThreshold + 1] = {0, 1, 1, 1, 0};
};

cudaError_t cudaMalloc(void** pointer, size_t bytes) { return kpad::allocate(__func__, pointer, Space::Device, bytes); }
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned) {
    return kpad::allocate(__func__, pointer, Space::Managed, bytes);
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return kpad::allocate(__func__, pointer, Space::Pinned, bytes);
}
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned) {
    return kpad::allocate(__func__, pointer, Space::Pinned, bytes);
}
cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t rows) {
    TRY(GIVE(pitch, 0));
    return kpad::allocate(__func__, pointer, Space::Device, width, rows, pitch);
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
    TRY(GIVE(memory, (cudaPitchedPtr{nullptr, 0, extent.width, extent.height})));
    return kpad::allocate(__func__, &memory->ptr, Space::Device, extent.width, extent.height * extent.depth,
                          &memory->pitch);
}
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
    return kpad::allocate(__func__, pointer, Space::Device, bytes, 1, nullptr, stream);
}
cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t, cudaStream_t stream) {
    return kpad::allocate(__func__, pointer, Space::Device, bytes, 1, nullptr, stream);
}

cudaError_t cudaFree(void* memory) { return FORWARD("free", memory, Space::Device, kpad::blocking); }
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) { return FORWARD("free", memory, Space::Device, stream); }
cudaError_t cudaFreeHost(void* memory) { return FORWARD("free", memory, Space::Pinned, kpad::blocking); }

cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned) { return FORWARD("register", memory, bytes); }
cudaError_t cudaHostUnregister(void* memory) { return FORWARD("unregister", memory); }

cudaError_t cudaHostGetDevicePointer(void** pointer, void* memory, unsigned) {
    const kpad::Word type = kpad::factsOf(memory).type;
    if (type != cudaMemoryTypeHost && type != cudaMemoryTypeManaged)
        return REFUSE(cudaErrorInvalidValue, "the memory is not pinned", "get it from cudaHostAlloc, not from malloc");
    return GIVE(pointer, memory);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    const kpad::PointerFacts facts = kpad::factsOf(pointer);
    const bool isKnown = facts.type != cudaMemoryTypeUnregistered;
    return GIVE(attributes, (cudaPointerAttributes{(cudaMemoryType)facts.type, isKnown ? 0 : cudaInvalidDeviceId,
                                                   isKnown ? (void*)pointer : nullptr, (void*)facts.onHost}));
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    size_t unwanted;
    TRY(FETCH(free ? free : &unwanted, "freeBytes"));
    return FETCH(total ? total : &unwanted, "describeDevice", nullptr, 0);
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) { return FETCH(address, "symbolAddress", symbol); }
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) { return FETCH(bytes, "symbolBytes", symbol); }

// Managed memory moves when it is used. Advice changes no result, so it is only checked.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, cudaMemLocation to, unsigned, cudaStream_t stream) {
    REQUIRE_DEVICE(to.type == cudaMemLocationTypeDevice ? to.id : 0);
    TRY(kpad::requireManaged(__func__, memory, bytes));
    return FORWARD("takeTurn", stream);
}
cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise, cudaMemLocation) {
    return kpad::requireManaged(__func__, memory, bytes);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device, cudaStream_t stream) {
    REQUIRE_DEVICE(device == cudaCpuDeviceId ? 0 : device);
    TRY(kpad::requireManaged(__func__, memory, bytes));
    return FORWARD("takeTurn", stream);
}
cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise, int) {
    return kpad::requireManaged(__func__, memory, bytes);
}
#endif
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* memory, size_t bytes, unsigned) {
    return kpad::requireManaged(__func__, memory, bytes);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    static CUmemPoolHandle_st defaultPool;
    REQUIRE_DEVICE(device);
    return GIVE(pool, &defaultPool);
}
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return cudaDeviceGetDefaultMemPool(pool, device); }
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps*) {
    return GIVE(pool, new CUmemPoolHandle_st);
}
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    delete pool;
    return cudaSuccess;
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; } // It holds nothing back.
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    if (attribute > cudaMemPoolAttrReleaseThreshold)
        kpad::endAsUnsupported("the statistics of a memory pool");
    pool->attributes[attribute] = attribute == cudaMemPoolAttrReleaseThreshold ? *(std::uint64_t*)value : *(int*)value;
    return cudaSuccess;
}
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    if (attribute > cudaMemPoolAttrReleaseThreshold)
        kpad::endAsUnsupported("the statistics of a memory pool");
    return attribute == cudaMemPoolAttrReleaseThreshold ? GIVE((std::uint64_t*)value, pool->attributes[attribute])
                                                        : GIVE((int*)value, pool->attributes[attribute]);
}
