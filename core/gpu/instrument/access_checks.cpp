// The checks before loads, stores and atomics.
#include "gpu/instrument/function_instrumenter.h"
#include "gpu/instrument/straight_loops.h"
#include "gpu/touch_sample.h"
#include "platform/format.h"

namespace kp::gpu {

namespace {

/// Its address counts from the start of shared or constant memory, so no table of global addresses can tell its array.
bool usesOffset(const ptx::Statement& access) {
    return access.has("shared") || access.has("shared::cta") || access.has("const");
}

/// Clears the predicate `fine` unless so many bytes from %kpAt on lie in the array. The comparisons are signed, so that
/// nothing fits an empty array at address 0. Their other sides are the same for all threads and all turns of a loop.
std::string boundsTest(std::string_view fine, std::string_view of, std::int64_t bytes) {
    return formatted("add.s64 %kpWide, %kpStart{1}, %kpBytes{1}; sub.s64 %kpWide, %kpWide, {2}; "
                     "setp.ge.and.s64 {0}, %kpAt, %kpStart{1}, {0}; setp.le.and.s64 {0}, %kpAt, %kpWide, {0};\n",
                     fine, of, bytes);
}

/// Sets it if %kpAt is aligned, and if accesses of `bytes` there and `span` bytes further on both lie in the array.
std::string rangeTest(std::string_view fine, std::string_view of, int bytes, std::int64_t span, bool isNarrow = false) {
    const std::string alignment = formatted(
        "cvt.u32.u64 %kpWord, %kpAt; and.b32 %kpWord, %kpWord, {}; setp.eq.u32 {}, %kpWord, 0;\n", bytes - 1, fine);
    if (!isNarrow)
        return alignment + boundsTest(fine, of, span + bytes);
    // The offset, and the number of offsets that leave enough room. As an unsigned one, a negative offset fails too.
    return alignment +
           formatted(
               "sub.s64 %kpWide, %kpAt, %kpStart{1}; cvt.u32.u64 %kpWord, %kpWide; cvt.u32.u64 %kpRoom, %kpBytes{1}; "
               "sub.s32 %kpRoom, %kpRoom, {2}; max.s32 %kpRoom, %kpRoom, 0; setp.lt.and.u32 {0}, %kpWord, %kpRoom, "
               "{0};\n",
               fine, of, span + bytes - 1);
}

} // namespace

/// The compiler may keep a shared address in 32 bits.
bool FunctionInstrumenter::isNarrowRegister(const Operand& operand) const {
    return operand.kind == Operand::Kind::Register && ptx::sizeOfType(m_function.registers[operand.index].type) < 8;
}

/// grid.sync() counts in memory of the driver, which is none of the arrays.
bool FunctionInstrumenter::countsInGridBarrier(const Statement& statement, const Operand& address) const {
    const Operand& base = address.parts[0];
    const std::string mnemonic = statement.mnemonic();
    const bool isAsInGridSync = mnemonic == "atom.add.release.gpu.u32" || mnemonic == "ld.acquire.gpu.u32";
    const bool mayBeOfNoArray = base.kind == Operand::Kind::Register && !m_provenance.isAlwaysKnown(base.index);
    return isAsInGridSync && mayBeOfNoArray && m_program.optimisedPtx.find("%envreg2") != std::string::npos;
}

std::string FunctionInstrumenter::checkAt(const Statement& statement, const std::string& of, bool isAlwaysKnown) {
    const int bytes = accessBytesOf(statement);
    const std::size_t site = addSite({.line = statement.line, .access = accessKindOf(statement), .bytes = bytes});
    const bool isNarrow = usesOffset(statement) && isNarrowRegister(checkedAddressOf(statement)->parts[0]);
    const std::string fine = newLabel();
    std::string text = rangeTest("%kpFine", of, bytes, 0, isNarrow) + formatted("@%kpFine bra {};\n", fine);
    if (!isAlwaysKnown) {
        // The test also fails where the array is unknown. Then kp_judge looks the address up, and returns if it is
        // good.
        const std::string lookUp =
            usesOffset(statement) ? "" : callOf("kp_judge", site, "%kpAt", std::to_string(bytes));
        text += formatted("setp.ne.s64 %kpFine, %kpArray{0}, -1; @%kpFine bra {1};\n{2}bra {3};\n{1}:\n", of,
                          newLabel(), lookUp, fine);
    }
    return text + formatted("sub.s64 %kpOffset, %kpAt, %kpStart{};\n{}{}:\n", of,
                            failure(site, "%kpOffset", "%kpArray" + of), fine);
}

std::string FunctionInstrumenter::accessCheck(const Statement& statement, const Operand& address) {
    const Operand& base = address.parts[0];
    const bool isRegister = base.kind == Operand::Kind::Register;
    const std::string of = isRegister ? std::to_string(base.index) : "A";
    std::string text = isRegister ? "" : boundsOfSymbol(of, base);
    text += isNarrowRegister(base)
                ? formatted("add.s32 %kpWord, {}, {}; cvt.s64.s32 %kpAt, %kpWord;\n", textOf(base), address.value)
                : formatted("mov.u64 %kpAt, {}; add.s64 %kpAt, %kpAt, {};\n", textOf(base), address.value);
    return text + checkAt(statement, of, isRegister && m_provenance.isAlwaysKnown(base.index));
}

std::vector<Edit> FunctionInstrumenter::checksBeforeLoops(std::set<const Statement*>& checked) {
    std::vector<Edit> edits;
    for (const Statement& statement : m_function.body) {
        const Operand* address = checkedAddressOf(statement);
        const bool isKnown = address && address->parts[0].kind == Operand::Kind::Register &&
                             m_provenance.isAlwaysKnown(address->parts[0].index);
        const Statement* before = isKnown ? placeForOneCheck(m_function, statement) : nullptr;
        if (before) {
            edits.push_back({before->end, '\n' + accessCheck(statement, *address)});
            checked.insert(&statement);
        }
    }
    return edits;
}

/// For before a load that may be skipped. Its registers would otherwise have to keep their values from the loop's last
/// turn, which takes so many that others spill.
std::string FunctionInstrumenter::clearResults(const Statement& load) const {
    std::string text;
    for (const int reg : ptx::resultsOf(load)) {
        const ptx::Register& result = m_function.registers[reg];
        const std::size_t bytes = ptx::sizeOfType(result.type);
        if (reg != checkedAddressOf(load)->parts[0].index && bytes >= 2 && bytes <= 8)
            text += formatted("mov.b{} {}, 0; ", 8 * bytes, result.name);
    }
    return text;
}

/// A group whose address is ready is tested before the run. Any other is tested before its first load, its loads are
/// skipped if that fails, and the outcome is looked at after the run. Either way the run itself gets no branch.
void FunctionInstrumenter::checkGroups(const LoadRun& run, bool areReadyAtStart) {
    std::string testsAtStart;
    std::string allAreFine = "setp.eq.u32 %kpFine, 0, 0;\n";
    // Once a test has failed, the loads are checked one by one in the order of the code, to name the first.
    std::map<const Statement*, std::string> singleChecks;
    for (const LoadGroup& group : run.groups) {
        if (group.isReadyAtStart != areReadyAtStart)
            continue;
        // The run may overwrite the register, so the group keeps its own copy of it and of its bounds.
        const std::string of = formatted("G{}", m_groups++);
        const auto addressAt = [&](std::int64_t offset, int steps) {
            const std::string start = formatted("add.s64 %kpAt, %kpBase{}, {};\n", of, offset);
            return steps == 0 ? start
                              : start + formatted("mad.lo.s64 %kpAt, {}, {}, %kpAt;\n",
                                                  m_function.registers[group.stride].name, steps);
        };
        std::string test = formatted("mov.u64 %kpBase{}, {};\n", of, m_function.registers[group.base].name) +
                           copyBounds(of, {.kind = Operand::Kind::Register, .index = group.base}) +
                           addressAt(group.lowest, 0) +
                           rangeTest("%kpFine" + of, of, group.bytes, group.highest - group.lowest);
        if (group.mostSteps > 0)
            test += addressAt(group.lowest, group.mostSteps) + boundsTest("%kpFine" + of, of, group.bytes);
        allAreFine += formatted("and.pred %kpFine, %kpFine, %kpFine{};\n", of);
        testsAtStart += areReadyAtStart ? test : "";
        for (const auto& [load, steps] : group.loads) {
            singleChecks[load] = addressAt(checkedAddressOf(*load)->value, steps) + checkAt(*load, of, true);
            if (!areReadyAtStart)
                m_edits.push_back(
                    {load->begin, formatted("{}{}@%kpFine{} ", load == group.loads.front().statement ? test : "",
                                            clearResults(*load), of)});
        }
    }
    if (singleChecks.empty())
        return;
    const std::string fine = newLabel();
    std::string text = formatted("\n{}{}@%kpFine bra {};\n", testsAtStart, allAreFine, fine);
    for (const auto& [load, check] : singleChecks)
        text += check;
    m_edits.push_back({areReadyAtStart ? run.first->begin : run.last->end, formatted("{}exit;\n{}:\n", text, fine)});
}

void FunctionInstrumenter::sampleTouches() {
    TouchSampler sampler;
    for (const Statement& statement : m_function.body) {
        const Operand* address = checkedAddressOf(statement);
        const bool mayBeGlobal = address && !usesOffset(statement) && !isNarrowRegister(address->parts[0]);
        if (mayBeGlobal)
            m_edits.push_back({statement.begin, sampler.noteOf(statement, textOf(address->parts[0]), address->value,
                                                               guardOf(statement))});
    }
}

} // namespace kp::gpu
