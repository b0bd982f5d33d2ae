#include "sim/tuning.h"

#include "platform/system.h"

namespace kp {

Compiling usualCompiling() {
    const std::string wish = environmentVariable("KERNELPAD_MACHINE_CODE");
    return wish == "never" ? Compiling::Never : wish == "always" ? Compiling::AtOnce : Compiling::WhenHot;
}

} // namespace kp
