#include "explain/explain.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

namespace {

struct KnownError {
    int number;
    std::string_view meaning;
    std::string_view causes;
    bool simulatorHelps;
};

constexpr KnownError knownErrors[] = {
    {1, "a value was out of range", "a size or a texture's shape may be beyond what this GPU allows", false},
    {2, "the GPU is out of memory", "use smaller buffers or local arrays, or end other programs that use the GPU",
     false},
    {46, "the GPU is busy or unavailable", "another program may hold it exclusively; nvidia-smi lists them", false},
    {200, "the driver does not accept the compiled code", "the driver may be older than NVRTC; update it", false},
    {209, "the compiled code is for another GPU", "compile again for this device", false},
    {214, "the GPU's memory is faulty", "this is a hardware error; tell whoever runs the machine", false},
    {222, "the driver is older than the compiler", "update the driver, or fetch an older NVRTC", false},
    {700, "a thread read or wrote outside all memory",
     "usually an index runs far past a buffer, or a pointer is null or was never set", true},
    {701, "the launch needs more registers or memory than the GPU has", "use smaller blocks", false},
    {702, "the display's watchdog ended a launch that took too long",
     "split the work into shorter launches, or use a GPU that drives no display", false},
    {710, "an assert failed", "", true},
    {714, "a thread's stack overflowed", "usually recursion goes too deep", true},
    {715, "a thread met an illegal instruction",
     "usually a *_sync mask leaves out the calling lane, or a function pointer is wrong", true},
    {716, "a thread used a misaligned address", "usually a pointer was cast to a larger type, such as float4", true},
    {717, "a thread used an address in the wrong kind of memory",
     "usually an atomic on a local variable, or an index far past a shared array", true},
    {718, "a thread jumped to an invalid address",
     "usually a function pointer or an object with virtual functions is wrong", true},
    {719, "a kernel failed", "usually a trap, a null pointer, or an index past a shared or local array", true},
    {999, "the driver gives no reason",
     "usually an earlier kernel wrote outside its memory; after the computer has slept, the driver may need a restart",
     true},
};

} // namespace

Finding explainDriverError(const std::string& name, int number, std::string_view doing) {
    const auto* known = std::ranges::find(knownErrors, number, &KnownError::number);
    const KnownError error =
        known != std::end(knownErrors) ? *known : KnownError{number, "the driver refused", "", true};
    std::string hint(error.causes);
    if (error.simulatorHelps)
        hint += hint.empty() ? "Run on the simulator to find the line" : ". Run on the simulator to find the line";
    return {.kind = FindingKind::DeviceError,
            .message = formatted("{} ({}) while {}: {}", name, number, doing, error.meaning),
            .hint = hint,
            .cudaError = name};
}

} // namespace kp
