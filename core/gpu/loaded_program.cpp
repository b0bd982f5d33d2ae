#include "gpu/loaded_program.h"

#include "compile/nvrtc_reach.h"
#include "platform/format.h"
#include "ptx/module.h"
#include "syntax/text.h"

namespace kp::gpu {

namespace {

constexpr int stackLimit = 0;
constexpr int printfBufferLimit = 1;
constexpr int dynamicSharedAttribute = 8;

/// The major version of the NVRTC that wrote the PTX, from "// Cuda compilation tools, release 13.0, …".
int compilerGeneration(std::string_view ptx) {
    const std::size_t release = ptx.find(", release ");
    return release == std::string_view::npos ? 0
                                             : static_cast<int>(parseInteger(ptx.substr(release + 10, 2)).value_or(0));
}

std::unique_ptr<CheckedCode> loadWithChecks(const Program& program, const DeviceInfo& device) {
    try {
        return std::make_unique<CheckedCode>(program, device);
    } catch (const FindingError&) {
        return nullptr;
    } catch (const InputError&) {
        return nullptr;
    }
}

} // namespace

LoadedProgram::LoadedProgram(const Program& program, const DeviceInfo& device, bool checks)
    : m_program(program), m_prints(program.optimisedPtx.find("vprintf") != std::string::npos) {
    if (const int generation = compilerGeneration(program.optimisedPtx); generation > driver().version / 1000) {
        throw DriverTooOld(formatted("NVIDIA's driver is too old for NVRTC {0}: it runs CUDA {1}.{2}. Install a driver "
                                     "for CUDA {0} (580 or newer for 13), or fetch NVRTC 12.9 on the computer that "
                                     "compiles. The window offers that, and so does kpad doctor --fetch 12.9.",
                                     generation, driver().version / 1000, driver().version % 1000 / 10));
    }
    // This fails, and need not succeed, once a kernel of this process has printed.
    if (m_prints)
        driver().ctxSetLimit(printfBufferLimit, 8 * maxOutputBytes);
    // The context outlives a run, and an earlier one may have raised this.
    driver().ctxSetLimit(stackLimit, defaultStackBytes);
    m_checks = checks ? loadWithChecks(program, device) : nullptr;
    if (!m_checks)
        m_plainModule = create<Module>("loading the compiled code", driver().moduleLoadData, program.cubin.data());
    m_module = m_checks ? m_checks->module() : m_plainModule.get();
    for (const Kernel& kernel : program.kernels) {
        FunctionTag*& function = m_functions[kernel.symbol];
        check(driver().moduleGetFunction(&function, m_module, kernel.symbol.c_str()), "loading " + kernel.name);
        // Only some cards allow it, and checkLaunch() has refused what this one does not.
        driver().funcSetAttribute(function, dynamicSharedAttribute,
                                  static_cast<int>(device.sharedBytesPerBlockOptIn - kernel.staticSharedBytes));
    }
}

Range LoadedProgram::variable(const std::string& symbol) const {
    Range range;
    return driver().moduleGetGlobal(&range.address, &range.bytes, m_module, symbol.c_str()) == success ? range
                                                                                                       : Range{};
}

std::vector<Range> LoadedProgram::writableVariables() const {
    std::vector<Range> ranges;
    for (const ptx::Variable& declared : ptx::parse(m_program.optimisedPtx).variables) {
        if (const Range range = declared.space == ptx::Space::Global ? variable(declared.name) : Range{};
            range.bytes > 0)
            ranges.push_back(range);
    }
    return ranges;
}

} // namespace kp::gpu
