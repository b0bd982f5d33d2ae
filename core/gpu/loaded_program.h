#pragma once

#include "gpu/checked_code.h"

#include <map>

namespace kp::gpu {

struct Range {
    Address address = 0;
    std::size_t bytes = 0;
};

/// A program's code and variables on the GPU.
class LoadedProgram {
public:
    LoadedProgram(const Program& program, const DeviceInfo& device, bool checks);

    /// Null without checks, and for the rare code that the driver takes only without them.
    CheckedCode* checks() const { return m_checks.get(); }

    FunctionTag* function(const Kernel& kernel) const { return m_functions.at(kernel.symbol); }
    /// Empty where the compiler dropped it.
    Range variable(const std::string& symbol) const;
    /// All that kernels can write, those inside functions too.
    std::vector<Range> writableVariables() const;

    bool prints() const { return m_prints; }
    bool usesHeap() const { return m_program.optimisedPtx.find(" malloc") != std::string::npos; }
    /// Whether restoring memory undoes its launches: they neither print nor allocate.
    bool canBeUndone() const { return !m_prints && !usesHeap(); }

private:
    const Program& m_program;
    std::unique_ptr<CheckedCode> m_checks;
    Module m_plainModule;
    ModuleTag* m_module = nullptr;
    std::map<std::string, FunctionTag*> m_functions;
    bool m_prints;
};

} // namespace kp::gpu
