#include "gpu/driver.h"

#include "explain/explain.h"
#include "model/wording.h"
#include "platform/format.h"
#include "platform/shared_library.h"

#include <algorithm>

namespace kp::gpu {

namespace {

constexpr int oldestVersion = 12000;
constexpr Status stubLibrary = 34;
constexpr Status noDevice = 100;
constexpr Status driverMismatch = 803;

void bindAll(const SharedLibrary& library, Driver& api) {
    library.bind(api.deviceGetCount, "cuDeviceGetCount");
    library.bind(api.deviceGet, "cuDeviceGet");
    library.bind(api.deviceGetName, "cuDeviceGetName");
    library.bind(api.deviceTotalMem, "cuDeviceTotalMem_v2");
    library.bind(api.deviceGetAttribute, "cuDeviceGetAttribute");
    library.bind(api.primaryCtxRetain, "cuDevicePrimaryCtxRetain");
    library.bind(api.primaryCtxRelease, "cuDevicePrimaryCtxRelease_v2");
    library.bind(api.ctxSetCurrent, "cuCtxSetCurrent");
    library.bind(api.ctxSetLimit, "cuCtxSetLimit");
    library.bind(api.ctxGetLimit, "cuCtxGetLimit");
    library.bind(api.ctxSynchronize, "cuCtxSynchronize");
    library.bind(api.moduleLoadData, "cuModuleLoadData");
    library.bind(api.moduleUnload, "cuModuleUnload");
    library.bind(api.moduleGetFunction, "cuModuleGetFunction");
    library.bind(api.moduleGetGlobal, "cuModuleGetGlobal_v2");
    library.bind(api.funcSetAttribute, "cuFuncSetAttribute");
    library.bind(api.occupancyMaxActiveBlocks, "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    library.bind(api.launchKernel, "cuLaunchKernelEx");
    library.bind(api.memGetInfo, "cuMemGetInfo_v2");
    library.bind(api.memAlloc, "cuMemAlloc_v2");
    library.bind(api.memFree, "cuMemFree_v2");
    library.bind(api.memcpyHtoD, "cuMemcpyHtoD_v2");
    library.bind(api.memHostAlloc, "cuMemHostAlloc");
    library.bind(api.memFreeHost, "cuMemFreeHost");
    library.bind(api.memcpyHtoDAsync, "cuMemcpyHtoDAsync_v2");
    library.bind(api.memcpyDtoH, "cuMemcpyDtoH_v2");
    library.bind(api.memcpyDtoDAsync, "cuMemcpyDtoDAsync_v2");
    library.bind(api.memcpy3dAsync, "cuMemcpy3DAsync_v2");
    library.bind(api.memsetD8Async, "cuMemsetD8Async");
    library.bind(api.memsetD32Async, "cuMemsetD32Async");
    library.bind(api.arrayCreate, "cuArray3DCreate_v2");
    library.bind(api.arrayDestroy, "cuArrayDestroy");
    library.bind(api.texObjectCreate, "cuTexObjectCreate");
    library.bind(api.texObjectDestroy, "cuTexObjectDestroy");
    library.bind(api.surfObjectCreate, "cuSurfObjectCreate");
    library.bind(api.surfObjectDestroy, "cuSurfObjectDestroy");
    library.bind(api.streamCreate, "cuStreamCreate");
    library.bind(api.streamDestroy, "cuStreamDestroy_v2");
    library.bind(api.streamBeginCapture, "cuStreamBeginCapture_v2");
    library.bind(api.streamEndCapture, "cuStreamEndCapture");
    library.bind(api.graphInstantiate, "cuGraphInstantiateWithFlags");
    library.bind(api.graphUpload, "cuGraphUpload");
    library.bind(api.graphLaunch, "cuGraphLaunch");
    library.bind(api.graphDestroy, "cuGraphDestroy");
    library.bind(api.graphExecDestroy, "cuGraphExecDestroy");
    library.bind(api.eventCreate, "cuEventCreate");
    library.bind(api.eventDestroy, "cuEventDestroy_v2");
    library.bind(api.eventRecord, "cuEventRecord");
    library.bind(api.eventQuery, "cuEventQuery");
    library.bind(api.eventElapsedTime, "cuEventElapsedTime");
}

Driver start(const SharedLibrary& library) {
    Driver api{};
    Status (*getVersion)(int*) = nullptr;
    Status (*init)(unsigned) = nullptr;
    library.bind(getVersion, "cuDriverGetVersion");
    library.bind(init, "cuInit");
    library.bind(api.getErrorName, "cuGetErrorName");
    const Status status = init(0);
    if (status == noDevice)
        throw Unavailable("NVIDIA's driver is installed, but sees no GPU. Check that nvidia-smi lists one, and that "
                          "CUDA_VISIBLE_DEVICES does not hide it.");
    if (status == stubLibrary)
        throw Unavailable(formatted("{} is the toolkit's stub, not a driver. Take its folder out of LD_LIBRARY_PATH.",
                                    library.path()));
    if (status != success) {
        throw Unavailable(formatted("NVIDIA's driver does not start: {} ({}). {}", api.nameOf(status), status,
                                    status == driverMismatch
                                        ? "It was updated while running: restart the computer."
                                        : "Check that nvidia-smi works; restarting the computer often helps."));
    }
    getVersion(&api.version);
    if (api.version < oldestVersion)
        throw Unavailable(formatted(
            "NVIDIA's driver is too old: it runs CUDA {}.{}, and Kernelpad needs 12.0. Install driver 525 or newer.",
            api.version / 1000, api.version % 1000 / 10));
    bindAll(library, api);
    return api;
}

Driver open() {
    const std::string chosen = environmentVariable("KERNELPAD_CUDA_DRIVER");
    const std::string name = chosen.empty() ? "libcuda.so.1" : chosen;
    std::optional<SharedLibrary> library;
    try {
        library.emplace(name);
        return start(*library);
    } catch (const LibraryError& error) {
        if (library)
            throw Unavailable(
                formatted("NVIDIA's driver cannot be used: {}. Install driver 525 or newer.", error.what()));
        throw Unavailable(formatted("No NVIDIA driver was found ({} is missing). If this computer has an NVIDIA GPU, "
                                    "install its driver; the simulator needs none.",
                                    name));
    }
}

} // namespace

const Driver& Driver::instance() {
    static const Driver api = open();
    return api;
}

std::string Driver::nameOf(Status status) const {
    const char* name = nullptr;
    return getErrorName(status, &name) == success && name ? name : formatted("CUDA error {}", status);
}

void check(Status status, std::string_view doing) {
    if (status != success)
        throw FindingError(explainDriverError(driver().nameOf(status), status, doing));
}

Memory allocateMemory(std::size_t bytes) {
    Address address = 0;
    const Status status = driver().memAlloc(&address, bytes);
    std::size_t free = 0;
    std::size_t total = 0;
    if (status == outOfMemory && driver().memGetInfo(&free, &total) == success) {
        throw FindingError(
            {.kind = FindingKind::DeviceError,
             .message = formatted("the GPU is out of memory: {} are needed, and {} of its {} are free",
                                  formatBytes(bytes), formatBytes(free), formatBytes(total)),
             .hint = "use smaller buffers, or end other programs that use the GPU (nvidia-smi lists them)",
             .cudaError = driver().nameOf(status)});
    }
    check(status, "allocating memory");
    return Memory(address);
}

Status launch(FunctionTag* function, const Dim3& grid, const Dim3& block, std::int64_t sharedBytes,
              std::span<const std::byte> arguments, StreamTag* stream, bool isCooperative) {
    std::size_t size = arguments.size();
    // CU_LAUNCH_PARAM_BUFFER_POINTER, CU_LAUNCH_PARAM_BUFFER_SIZE and CU_LAUNCH_PARAM_END.
    std::uintptr_t extra[] = {1, reinterpret_cast<std::uintptr_t>(arguments.data()), 2,
                              reinterpret_cast<std::uintptr_t>(&size), 0};
    const LaunchAttribute cooperative{LaunchAttribute::Cooperative, {1}};
    LaunchConfiguration configuration{.sharedBytes = static_cast<unsigned>(sharedBytes),
                                      .stream = stream,
                                      .attributes = &cooperative,
                                      .attributeCount = isCooperative};
    std::ranges::copy(grid, configuration.grid);
    std::ranges::copy(block, configuration.block);
    return driver().launchKernel(&configuration, function, nullptr, size ? reinterpret_cast<void**>(extra) : nullptr);
}

} // namespace kp::gpu
