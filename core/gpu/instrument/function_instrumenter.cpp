#include "gpu/instrument/function_instrumenter.h"

#include "device/launch_limits.h"
#include "gpu/touch_sample.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::gpu {

namespace {

constexpr int mostRegistersOfThread = 255;
/// A GPU gives registers out in these steps.
constexpr int registerStep = 8;

const Kernel* kernelOf(const Program& program, const ptx::Function& function) {
    const auto found = std::ranges::find(program.kernels, function.name, &Kernel::symbol);
    return found == program.kernels.end() ? nullptr : &*found;
}

/// The checks take registers too, but every launch that fits the kernel without them must still fit.
std::int64_t registerLimitOf(const Kernel& kernel, const DeviceInfo& device, bool mayBeCooperative) {
    // A cooperative grid is sized to fill the GPU, so there a multiprocessor must hold as many blocks as before.
    if (mayBeCooperative)
        return std::clamp(roundUp(kernel.registers, registerStep), 32, mostRegistersOfThread);
    const std::int64_t largestBlock =
        std::min(threadsThatRegistersAllow(kernel.registers, device), device.maxThreadsPerBlock);
    return std::min<std::int64_t>(device.registersPerBlock / largestBlock / registerStep * registerStep,
                                  mostRegistersOfThread);
}

} // namespace

FunctionInstrumenter::FunctionInstrumenter(const Program& program, const ptx::Module& module,
                                           const ptx::Function& function, Instrumented& result,
                                           std::vector<Edit>& edits)
    : m_program(program), m_module(module), m_function(function), m_kernel(kernelOf(program, function)),
      m_provenance(function, m_kernel), m_result(result), m_edits(edits) {}

void FunctionInstrumenter::instrument(const DeviceInfo& device) {
    // Only the registers that lead to an address get bounds.
    for (const Statement& statement : m_function.body) {
        if (const Operand* address = checkedAddressOf(statement);
            address && address->parts[0].kind == Operand::Kind::Register)
            m_provenance.need(address->parts[0].index);
    }
    const std::size_t sitesBefore = m_result.sites.size();
    // The prologue must come first, but what it declares is known only at the end.
    const std::size_t opening = m_edits.size();
    m_edits.push_back({m_function.bodyBegin + 1});
    if (m_result.samplesTouches)
        sampleTouches();

    std::set<const Statement*> checked;
    const std::vector<Edit> beforeLoops = checksBeforeLoops(checked);
    for (const LoadRun& run : findLoadRuns(m_function, m_provenance, checked)) {
        checkGroups(run, true);
        checkGroups(run, false);
        for (const LoadGroup& group : run.groups)
            std::ranges::transform(group.loads, std::inserter(checked, checked.end()), &LoadGroup::Load::statement);
    }
    for (const Statement& statement : m_function.body) {
        if (const Operand* address = checkedAddressOf(statement); !address)
            checkControl(statement);
        else if (!checked.contains(&statement) && !countsInGridBarrier(statement, *address))
            insertBefore(statement, accessCheck(statement, *address));
        for (const int reg : ptx::resultsOf(statement)) {
            if (m_provenance.needed().contains(reg))
                m_edits.push_back({statement.end, guarded(statement, boundsUpdate(statement, reg))});
        }
    }

    // Last, since the statement before a loop may have bounds to pass on.
    m_edits.insert(m_edits.end(), beforeLoops.begin(), beforeLoops.end());
    m_edits[opening].text = (m_result.samplesTouches ? TouchSampler::prologue() : "") + prologue();
    m_result.hasSitesInFunctions |= !m_kernel && m_result.sites.size() > sitesBefore;
    if (m_kernel)
        extendSignature(device);
}

std::string FunctionInstrumenter::textOf(const Operand& operand) const {
    return operand.kind == Operand::Kind::Register   ? m_function.registers[operand.index].name
           : operand.kind == Operand::Kind::Variable ? m_function.variables[operand.index].name
                                                     : operand.name;
}

std::string FunctionInstrumenter::guardOf(const Statement& statement) const {
    return statement.guard ? (statement.guard->negated ? "!" : "") + textOf(*statement.guard) : "";
}

std::string FunctionInstrumenter::newLabel() { return formatted("$L__kp{}", m_labels++); }

std::string FunctionInstrumenter::guarded(const Statement& statement, const std::string& text) {
    if (!statement.guard)
        return "\n" + text;
    return formatted("\n@{0}{1} bra {2};\n{3}{2}:\n", statement.guard->negated ? "" : "!", textOf(*statement.guard),
                     newLabel(), text);
}

void FunctionInstrumenter::insertBefore(const Statement& statement, const std::string& text) {
    m_edits.push_back({statement.begin, guarded(statement, text)});
}

std::size_t FunctionInstrumenter::addSite(const Site& site) {
    m_result.sites.push_back(site);
    return m_result.sites.size() - 1;
}

std::string FunctionInstrumenter::callOf(std::string_view function, std::size_t site, std::string_view third,
                                         std::string_view fourth) {
    return formatted("{{ .param .b32 kp0; .param .b32 kp1; .param .b64 kp2; .param .b64 kp3; "
                     "st.param.b32 [kp0], {}; st.param.b32 [kp1], %kpLaunch; "
                     "st.param.b64 [kp2], {}; st.param.b64 [kp3], {}; call {}, (kp0, kp1, kp2, kp3); }}\n",
                     site, third, fourth, function);
}

std::string FunctionInstrumenter::failure(std::size_t site, std::string_view offset, std::string_view array) {
    return callOf("kp_fail", site, offset, array) + "exit;\n";
}

std::string FunctionInstrumenter::prologue() const {
    std::string text =
        "\n.reg .pred %kpFine; .reg .b32 %kpWord, %kpRoom, %kpTurns, %kpLaunch; .reg .b64 %kpWide, %kpAt, %kpOffset;\n"
        ".reg .b64 %kpStartA, %kpBytesA, %kpArrayA, %kpStartB, %kpBytesB, %kpArrayB;\n";
    for (const int reg : m_provenance.needed())
        text += formatted(".reg .b64 %kpStart{0}, %kpBytes{0}, %kpArray{0};\n", reg);
    for (int group = 0; group < m_groups; ++group)
        text += formatted(".reg .b64 %kpBaseG{0}, %kpStartG{0}, %kpBytesG{0}, %kpArrayG{0}; .reg .pred %kpFineG{0};\n",
                          group);
    if (!m_kernel)
        return text + "mov.u32 %kpTurns, 0; mov.u32 %kpLaunch, 1;\n";
    return text +
           "mov.u32 %kpTurns, 0; ld.param.u32 %kpLaunch, [kp_extra]; "
           // After a fault in another launch, or an order to stop, this one does nothing.
           "ld.global.u32 %kpWord, [kp_state];\n"
           "setp.ne.u32 %kpFine, %kpWord, 0; setp.ne.and.u32 %kpFine, %kpWord, %kpLaunch, %kpFine; @%kpFine exit;\n"
           // Block (0,0,0) tells the host which launch has begun.
           "{ .reg .b32 x, y, z; mov.u32 x, %ctaid.x; mov.u32 y, %ctaid.y; mov.u32 z, %ctaid.z; "
           "or.b32 x, x, y; or.b32 x, x, z; setp.ne.u32 %kpFine, x, 0; }\n"
           "@%kpFine bra $L__kpStarted; ld.global.u64 %kpWide, [kp_state+16]; "
           "st.volatile.global.u32 [%kpWide], %kpLaunch;\n$L__kpStarted:\n";
}

/// Adds the parameter kp_extra, which Instrumented::pointerArguments describes, and a limit on registers.
void FunctionInstrumenter::extendSignature(const DeviceInfo& device) {
    const std::size_t closing = m_program.optimisedPtx.rfind(')', m_function.bodyBegin);
    const std::size_t extraBytes =
        extraHeaderBytes + sizeof(Bounds) * m_result.pointerArguments[m_function.name].size();
    const bool mayBeCooperative = std::ranges::any_of(m_function.body, readsAddressOfGridBarrier);
    const std::string_view directives =
        std::string_view(m_program.optimisedPtx).substr(closing, m_function.bodyBegin - closing);
    // With __launch_bounds__, the assembler keeps to the registers that such a block can have.
    const bool hasOwnLimit =
        (m_function.maxThreads != 0 && !mayBeCooperative) || directives.find(".maxnreg") != std::string::npos;
    const std::string limit =
        hasOwnLimit ? "" : formatted(" .maxnreg {}", registerLimitOf(*m_kernel, device, mayBeCooperative));
    m_edits.push_back({.at = closing,
                       .text = formatted("{}.param .align 8 .b8 kp_extra[{}]){}",
                                         m_function.parameters.empty() ? "" : ", ", extraBytes, limit),
                       .removed = 1});
}

} // namespace kp::gpu
