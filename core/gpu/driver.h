#pragma once

#include "device/device.h"

#include <memory>
#include <utility>

// The part of the CUDA driver API that Kernelpad uses. It is declared here so that building needs no toolkit;
// NVIDIA keeps these functions and layouts stable.
namespace kp::gpu {

using Status = int;
constexpr Status success = 0;
constexpr Status outOfMemory = 2;
constexpr Status notReady = 600;

/// CU_STREAM_NON_BLOCKING
constexpr unsigned nonBlockingStream = 1;

struct ContextTag;
struct ModuleTag;
struct FunctionTag;
struct StreamTag;
struct EventTag;
struct GraphTag;
struct GraphExecTag;
struct ArrayTag;

/// CUDA_RESOURCE_DESC. An array uses `memory` alone, and linear memory has its size in bytes as `width`.
struct ResourceDescription {
    enum Kind : int { Array = 0, Linear = 2, Pitched = 3 } kind;
    std::uint64_t memory;
    int format;
    unsigned channels;
    std::size_t width;
    std::size_t height;
    std::size_t pitchBytes;
    int reserved[22];
    unsigned flags;
};
static_assert(sizeof(ResourceDescription) == 144);

/// CUDA_TEXTURE_DESC
struct TextureDescription {
    int addressModes[3];
    int filterMode;
    unsigned flags;
    int unused[5];
    std::array<float, 4> borderColour;
    int reserved[12];
};
static_assert(sizeof(TextureDescription) == 104);

/// CUDA_ARRAY3D_DESCRIPTOR. An extent is 0 where there is no such dimension.
struct ArrayDescription {
    enum Flags : unsigned { Layered = 1, ForSurfaces = 2, Cubemap = 4 };

    std::size_t width;
    std::size_t height;
    std::size_t depth;
    int format;
    unsigned channels;
    unsigned flags;
};

/// CUDA_MEMCPY3D
struct Copy3d {
    struct Side {
        std::size_t start[4];
        enum Kind : int { Unset = 0, Device = 2, Array = 3 } kind;
        void* host;
        Address device;
        ArrayTag* array;
        void* reserved;
        std::size_t pitchBytes;
        std::size_t rows;
    } from, to;
    std::size_t widthBytes;
    std::size_t height;
    std::size_t depth;
};
static_assert(sizeof(Copy3d) == 200);

/// CUlaunchAttribute
struct LaunchAttribute {
    enum Kind : int { Cooperative = 2 } kind;
    std::uint64_t value[8];
};
static_assert(sizeof(LaunchAttribute) == 72);

/// CUlaunchConfig
struct LaunchConfiguration {
    unsigned grid[3];
    unsigned block[3];
    unsigned sharedBytes;
    StreamTag* stream;
    const LaunchAttribute* attributes;
    unsigned attributeCount;
};

struct Driver {
    /// Opens and starts the driver at the first call. Throws Unavailable, saying what to do.
    static const Driver& instance();

    /// "CUDA_ERROR_ILLEGAL_ADDRESS"
    std::string nameOf(Status status) const;

    int version = 0; ///< The newest CUDA that it runs: 13000 for 13.0.

    Status (*getErrorName)(Status, const char**);
    Status (*deviceGetCount)(int*);
    Status (*deviceGet)(int*, int);
    Status (*deviceGetName)(char*, int, int);
    Status (*deviceTotalMem)(std::size_t*, int);
    Status (*deviceGetAttribute)(int*, int, int);
    Status (*primaryCtxRetain)(ContextTag**, int);
    Status (*primaryCtxRelease)(int);
    Status (*ctxSetCurrent)(ContextTag*);
    Status (*ctxSetLimit)(int, std::size_t);
    Status (*ctxGetLimit)(std::size_t*, int);
    Status (*ctxSynchronize)();

    Status (*moduleLoadData)(ModuleTag**, const void*);
    Status (*moduleUnload)(ModuleTag*);
    Status (*moduleGetFunction)(FunctionTag**, ModuleTag*, const char*);
    Status (*moduleGetGlobal)(Address*, std::size_t*, ModuleTag*, const char*);
    Status (*funcSetAttribute)(FunctionTag*, int, int);
    Status (*occupancyMaxActiveBlocks)(int*, FunctionTag*, int, std::size_t); ///< What occupancyOf() is held against.
    Status (*launchKernel)(const LaunchConfiguration*, FunctionTag*, void**, void**);

    Status (*memGetInfo)(std::size_t*, std::size_t*);
    Status (*memAlloc)(Address*, std::size_t);
    Status (*memFree)(Address);
    Status (*memcpyHtoD)(Address, const void*, std::size_t);
    Status (*memHostAlloc)(void**, std::size_t, unsigned);
    Status (*memFreeHost)(void*);
    Status (*memcpyHtoDAsync)(Address, const void*, std::size_t, StreamTag*);
    Status (*memcpyDtoH)(void*, Address, std::size_t);
    Status (*memcpyDtoDAsync)(Address, Address, std::size_t, StreamTag*);
    Status (*memcpy3dAsync)(const Copy3d*, StreamTag*);
    Status (*memsetD8Async)(Address, unsigned char, std::size_t, StreamTag*);
    Status (*memsetD32Async)(Address, unsigned, std::size_t, StreamTag*);

    Status (*arrayCreate)(ArrayTag**, const ArrayDescription*);
    Status (*arrayDestroy)(ArrayTag*);
    Status (*texObjectCreate)(std::uint64_t*, const ResourceDescription*, const TextureDescription*, const void*);
    Status (*texObjectDestroy)(std::uint64_t);
    Status (*surfObjectCreate)(std::uint64_t*, const ResourceDescription*);
    Status (*surfObjectDestroy)(std::uint64_t);

    Status (*streamCreate)(StreamTag**, unsigned);
    Status (*streamDestroy)(StreamTag*);
    Status (*streamBeginCapture)(StreamTag*, int);
    Status (*streamEndCapture)(StreamTag*, GraphTag**);
    Status (*graphInstantiate)(GraphExecTag**, GraphTag*, unsigned long long);
    Status (*graphUpload)(GraphExecTag*, StreamTag*);
    Status (*graphLaunch)(GraphExecTag*, StreamTag*);
    Status (*graphDestroy)(GraphTag*);
    Status (*graphExecDestroy)(GraphExecTag*);
    Status (*eventCreate)(EventTag**, unsigned);
    Status (*eventDestroy)(EventTag*);
    Status (*eventRecord)(EventTag*, StreamTag*);
    Status (*eventQuery)(EventTag*);
    Status (*eventElapsedTime)(float*, EventTag*, EventTag*);
};

inline const Driver& driver() { return Driver::instance(); }

/// Throws FindingError, of the kind DeviceError, for anything but success. `doing` is "loading the compiled code".
void check(Status status, std::string_view doing);

/// The status is dropped: after a kernel's fault every call fails, and that fault is already reported.
// NOLINTBEGIN(bugprone-exception-escape): where there is a handle the driver is open, and driver() cannot throw.
template <auto Destroy> struct Release {
    template <class Tag> void operator()(Tag* handle) const noexcept { (driver().*Destroy)(handle); }
};

using Module = std::unique_ptr<ModuleTag, Release<&Driver::moduleUnload>>;
using Stream = std::unique_ptr<StreamTag, Release<&Driver::streamDestroy>>;
using Event = std::unique_ptr<EventTag, Release<&Driver::eventDestroy>>;
using Graph = std::unique_ptr<GraphTag, Release<&Driver::graphDestroy>>;
using GraphExec = std::unique_ptr<GraphExecTag, Release<&Driver::graphExecDestroy>>;
using Array = std::unique_ptr<ArrayTag, Release<&Driver::arrayDestroy>>;

/// The same for what the driver names by a number.
template <auto Destroy> class Numbered {
public:
    explicit Numbered(std::uint64_t number = 0) : m_number(number) {}
    Numbered(Numbered&& other) noexcept : m_number(std::exchange(other.m_number, 0)) {}
    Numbered& operator=(Numbered other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Numbered() {
        if (m_number)
            (driver().*Destroy)(m_number);
    }

    std::uint64_t get() const { return m_number; }

private:
    std::uint64_t m_number;
};
// NOLINTEND(bugprone-exception-escape)

using Memory = Numbered<&Driver::memFree>;
using TextureObject = Numbered<&Driver::texObjectDestroy>;
using SurfaceObject = Numbered<&Driver::surfObjectDestroy>;

/// Calls a function whose first parameter receives a new handle.
template <class Owner, class Raw, class... Parameters, class... Arguments>
Owner create(std::string_view doing, Status (*function)(Raw*, Parameters...), Arguments... arguments) {
    Raw handle{};
    check(function(&handle, arguments...), doing);
    return Owner(handle);
}

Memory allocateMemory(std::size_t bytes);

/// `arguments` are the kernel's parameters as they lie in memory.
Status launch(FunctionTag* function, const Dim3& grid, const Dim3& block, std::int64_t sharedBytes,
              std::span<const std::byte> arguments, StreamTag* stream, bool isCooperative = false);

} // namespace kp::gpu
