// A libcuda that runs nothing, for the messages that no machine at hand can cause. MOCK_DRIVER says how it behaves.
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

bool behaves(std::string_view how) {
    const char* chosen = std::getenv("MOCK_DRIVER");
    return chosen && how == chosen;
}

} // namespace

extern "C" {

int cuInit(unsigned) { return behaves("no-gpu") ? 100 : 0; }

int cuDriverGetVersion(int* version) {
    *version = behaves("ancient") ? 11040 : behaves("driver-535") ? 12020 : 13000;
    return 0;
}

int cuGetErrorName(int status, const char** name) {
    *name = status == 2 ? "CUDA_ERROR_OUT_OF_MEMORY" : nullptr;
    return 0;
}

int cuDeviceGetCount(int* count) {
    *count = 1;
    return 0;
}

int cuDeviceGetName(char* name, int room, int) {
    std::strncpy(name, "Mock GPU", room);
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int) {
    constexpr int major = 75;
    constexpr int minor = 76;
    constexpr int multiprocessors = 16;
    constexpr int watchdog = 17;
    *value = attribute == major             ? (behaves("kepler")   ? 3
                                               : behaves("pascal") ? 6
                                                                   : 9)
             : attribute == minor           ? 0
             : attribute == watchdog        ? behaves("display")
             : attribute == multiprocessors ? 2
                                            : 65536;
    return 0;
}

// NOLINTBEGIN(readability-identifier-naming)
int cuDeviceTotalMem_v2(std::size_t* bytes, int) {
    *bytes = std::size_t{8} << 30;
    return 0;
}

int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
    *free = 1024;
    return cuDeviceTotalMem_v2(total, 0);
}

int cuMemAlloc_v2(void*, std::size_t) { return 2; }
// NOLINTEND(readability-identifier-naming)

/// The build makes every other function of the API another name for this one.
int mockSucceeds() { return 0; }
}
