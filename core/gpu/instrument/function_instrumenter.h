#pragma once

#include "gpu/instrument.h"
#include "gpu/instrument/load_runs.h"

namespace kp::gpu {

/// A change to the text of the original PTX. Those at one place are made in the order in which they were asked for.
struct Edit {
    std::size_t at = 0;
    std::string text;
    std::size_t removed = 0; ///< How many characters it replaces.
};

/// A variable's number among Instrumented::arrays, which it is added to if it is new.
std::size_t numberOfArray(const ptx::Variable& variable, const Program& program, Instrumented& result);

/// Writes the checks of one function, as edits. Its methods are spread over the files of this folder.
///
/// The code that it writes has these registers of its own:
///
///   %kpStartN, %kpBytesN, %kpArrayN   The Bounds of register number N. A parameter `of` is such an N, or else "A" or
///                                     "B" for two spare sets, or "G0", "G1" … for those of a LoadGroup.
///   %kpAt, %kpOffset                  The address that is being checked, and how far it lies in its array.
///   %kpFine                           The outcome of the last test.
///   %kpLaunch                         The number of the launch.
///   %kpTurns                          Counts the turns of loops.
///   %kpWord, %kpRoom, %kpWide         For any use.
class FunctionInstrumenter {
public:
    using Operand = ptx::Operand;
    using Statement = ptx::Statement;

    FunctionInstrumenter(const Program& program, const ptx::Module& module, const ptx::Function& function,
                         Instrumented& result, std::vector<Edit>& edits);

    void instrument(const DeviceInfo& device);

private:
    // function_instrumenter.cpp
    std::string textOf(const Operand& operand) const;
    /// "p" or "!p"; empty where the statement has no predicate.
    std::string guardOf(const Statement& statement) const;
    std::string newLabel();
    /// The text, skipped by the threads that skip the statement.
    std::string guarded(const Statement& statement, const std::string& text);
    void insertBefore(const Statement& statement, const std::string& text);
    std::size_t addSite(const Site& site);
    /// Of a function of resources/gpu/checks.ptx, whose first two arguments are the site and the launch.
    static std::string callOf(std::string_view function, std::size_t site, std::string_view third,
                              std::string_view fourth);
    /// Notes the thread in the site's record, and ends it.
    static std::string failure(std::size_t site, std::string_view offset = "0", std::string_view array = "-1");
    std::string prologue() const;
    void extendSignature(const DeviceInfo& device);

    // bounds_registers.cpp
    std::string copyBounds(const std::string& of, const Operand& from) const;
    std::string boundsOfSymbol(const std::string& of, const Operand& symbol);
    std::string boundsOfArgument(const std::string& of, std::size_t offset);
    /// For after a statement that writes the register.
    std::string boundsUpdate(const Statement& statement, int reg);

    // access_checks.cpp
    bool isNarrowRegister(const Operand& operand) const;
    bool countsInGridBarrier(const Statement& statement, const Operand& address) const;
    /// Of the access at %kpAt, against the bounds `of`.
    std::string checkAt(const Statement& statement, const std::string& of, bool isAlwaysKnown);
    std::string accessCheck(const Statement& statement, const Operand& address);
    /// For the accesses whose address is the same in all turns of a loop, which it adds to `checked`.
    std::vector<Edit> checksBeforeLoops(std::set<const Statement*>& checked);
    std::string clearResults(const Statement& load) const;
    /// Checks those groups of the run whose address is, or is not, ready at its start.
    void checkGroups(const LoadRun& run, bool areReadyAtStart);
    void sampleTouches();

    // control_checks.cpp
    static bool readsAddressOfGridBarrier(const Statement& statement);
    /// For any statement that is no checked access.
    void checkControl(const Statement& statement);
    void replaceAssertion(const Statement& call);
    void redirectHeapCall(const Statement& call);
    void letLoopBeStopped(const Statement& jump);

    const Program& m_program;
    const ptx::Module& m_module;
    const ptx::Function& m_function;
    const Kernel* m_kernel; ///< Null in a device function.
    ptx::Provenance m_provenance;
    Instrumented& m_result;
    std::vector<Edit>& m_edits;
    int m_labels = 0; ///< These two count the names that have been given out.
    int m_groups = 0;
};

} // namespace kp::gpu
