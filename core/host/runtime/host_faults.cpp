#include "host/runtime/host_faults.h"

#include "model/wording.h"
#include "platform/format.h"
#include "ptx/module.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::host {

namespace {

using kpad::Fault;

constexpr Address nullPageBytes = 1 << 16;
/// malloc's own data lies just before a block, so free() faults there.
constexpr std::int64_t nearBytes = 4096;

constexpr const char* subscriptHint =
    "check the index, and that rows and columns are not swapped. The real program would use other data without a word";

struct Access {
    Address address = 0;
    bool isWrite = false;
    std::int64_t bytes = 0;
    bool isRange = false; ///< A function such as memcpy is given `bytes` from `address` on.

    const char* verb() const { return isWrite ? "writes" : "reads"; }
};

std::string nameOf(Context& context, const HostArray& array) {
    return array.storage == kpad::Storage::Heap ? context.source.assignedVariable(array.line) : array.name;
}

class FaultReporter {
public:
    FaultReporter(Context& context, Allocations& allocations) : m_context(context), m_allocations(allocations) {}

    [[noreturn]] void report(Fault fault, const std::string& text, const Access& access, Address registers) const {
        switch (fault) {
        case Fault::BadAddress: reportBadAddress(access, registers);
        case Fault::BadAccess: reportBadAccess(text, access);
        case Fault::StackOverflow:
            m_context.end(
                FindingKind::OutOfBounds,
                formatted("the host's stack of {} overflows", formatBytes(ProgramProcess::stackBytes)),
                "get large arrays from malloc or std::vector, and check that a recursion ends. The real program "
                "ends with a segmentation fault");
        case Fault::Division:
            m_context.end(FindingKind::DivisionByZero, "the host divides an integer by zero",
                          "the real program ends with a floating point exception");
        case Fault::Assertion: m_context.end(FindingKind::Assert, formatted("the host fails assert({})", text), "");
        case Fault::Exception:
            m_context.end(FindingKind::Assert, formatted("nothing catches this exception: {}", text), "");
        case Fault::Abort: m_context.end(FindingKind::Assert, "the program calls abort()", "");
        default:
            m_context.end(FindingKind::Assert, "the host reaches code that cannot be run",
                          "a function that should return a value may end without one");
        }
    }

    /// `forbidden` is the first byte that may not be used.
    [[noreturn]] void reportOutside(const Access& access, Address forbidden) const {
        const bool isInArena = forbidden - kpad::arenaStart < kpad::arenaBytes;
        if (const Block* block = m_allocations.nearest(forbidden, isInArena ? kpad::arenaBytes : nearBytes);
            block && block->kind != Block::Kind::Registered) {
            if (!block->onHost)
                reportDevicePointer(*block, access);
            if (block->isFreed)
                reportFreed(access, block->variable);
            reportOverrun(access, {.start = block->onHost, .bytes = block->bytes, .name = block->variable});
        }
        HostArray array = m_context.host.arrayAt(access.isRange ? access.address : forbidden);
        array.name = nameOf(m_context, array);
        // Arrays in different branches can share their place on the stack, which then has the name of only one.
        const std::string written = access.isRange ? "" : m_context.source.subscriptedName(m_context.call.line);
        const bool isOnStack = array.storage == kpad::Storage::Stack;
        if (array.name.empty() || (isOnStack && m_context.source.declaresArray(written, m_context.call.line)))
            array.name = written;
        if (array.isFreed)
            reportFreed(access, array.name);
        // An index far past an array on the stack lands near another one, or near none.
        if (const Finding* subscript = justReportedSubscript();
            subscript && (array.bytes == 0 || (subscript->index >= 0 && access.address < array.start)))
            throw ProgramEnded();
        if (array.bytes > 0)
            reportOverrun(access, array);
        m_context.end(FindingKind::OutOfBounds, formatted("the host {} outside its arrays", access.verb()),
                      "check the index, and that the pointer was set");
    }

private:
    /// What reportSubscript() has said of the access that now faults.
    const Finding* justReportedSubscript() const {
        const std::vector<Finding>& findings = m_context.report.findings;
        const bool isOfThisAccess =
            !findings.empty() && findings.back().hint == subscriptHint && findings.back().line == m_context.call.line;
        return isOfThisAccess ? &findings.back() : nullptr;
    }

    bool isFreeing() const {
        return m_context.source.mentions(m_context.call.line, "free") ||
               m_context.source.mentions(m_context.call.line, "delete");
    }

    [[noreturn]] void end(FindingKind kind, std::string message, std::string hint, std::string buffer,
                          std::optional<std::int64_t> index = {}) const {
        m_context.add({.kind = kind,
                       .message = std::move(message),
                       .hint = std::move(hint),
                       .line = m_context.call.line,
                       .buffer = std::move(buffer),
                       .index = index});
        throw ProgramEnded();
    }

    [[noreturn]] void reportOverrun(const Access& access, const HostArray& array) const {
        if (justReportedSubscript())
            m_context.report.findings.pop_back(); // This says more.
        const std::string name = !array.name.empty()                    ? array.name
                                 : array.storage == kpad::Storage::Heap ? "a block from malloc or new"
                                                                        : "a variable";
        const auto offset = static_cast<std::int64_t>(access.address - array.start);
        constexpr const char* effect = ". The real program would mostly damage other data without a word";
        // A negative size that has become a size_t is as large as a size can be.
        const std::int64_t reach = offset + std::clamp<std::int64_t>(access.bytes, 0, INT64_MAX - std::max(offset, {}));
        if (access.isRange)
            end(FindingKind::OutOfBounds,
                formatted("this call {} up to byte {} of {}, which has {}", access.verb(), withCommas(reach), name,
                          counted(array.bytes, "byte")),
                formatted("{}{}",
                          m_context.call.function.starts_with("cudaMemcpy2D")
                              ? "each side has its own pitch: that of a host array is the bytes of its row"
                              : "compare the size with that of the host's array",
                          effect),
                array.name);
        const std::optional<Type> declared = m_context.source.elementOf(array.name, m_context.call.line);
        // The access may be to one member of a struct, whose size is not known here.
        if (!declared && m_context.source.mentions(m_context.call.line, "."))
            end(FindingKind::OutOfBounds,
                formatted("the host {} byte {} of {}, which has {}", access.verb(), withCommas(offset), name,
                          counted(array.bytes, "byte")),
                formatted("check the index, and the size of the array{}", effect), array.name);
        const std::int64_t size = std::max<std::int64_t>(
            declared && !array.name.empty() ? static_cast<std::int64_t>(declared->size) : access.bytes, 1);
        const std::int64_t index = offset / size - (offset % size < 0);
        end(FindingKind::OutOfBounds,
            formatted("the host {} element {} of {}, which has {}", access.verb(), index, name,
                      counted(array.bytes / size, "element")),
            formatted("check the loop's bounds, for <= where < is meant, and that malloc's size has its sizeof{}",
                      effect),
            array.name, index);
    }

    [[noreturn]] void reportFreed(const Access& access, const std::string& name) const {
        end(FindingKind::InvalidPointer,
            formatted("the host {} {} after it was freed", access.verb(), name.empty() ? "memory" : name),
            "free it only after its last use", name);
    }

    [[noreturn]] void reportDevicePointer(const Block& block, const Access& access) const {
        if (isFreeing())
            end(FindingKind::InvalidPointer,
                formatted("the host frees {}, which is the device's memory", block.variable),
                "memory from cudaMalloc goes back through cudaFree", block.layout.name);
        end(FindingKind::InvalidPointer,
            formatted("the host {} through {}, which points to the device's memory", access.verb(), block.variable),
            "only kernels can use it: copy with cudaMemcpy, or allocate with cudaMallocManaged. The real program ends "
            "with a segmentation fault",
            block.layout.name);
    }

    /// The processor does not name an address that is beyond its range, as the simulator's are, and the sanitizer's
    /// look at its own table may be what faults. The pointer is then still in a register.
    const Block* deviceBlockBehind(Address address, Address registers) const {
        constexpr Address sanitizerTable = 0x7FFF'8000;
        std::vector<Address> candidates{address, (address - sanitizerTable) << 3};
        if (registers) {
            const auto values = m_context.host.read<std::array<Address, kpad::registerCount>>(registers);
            candidates.insert(candidates.end(), values.begin(), values.end());
        }
        for (const Address candidate : candidates) {
            if (const Block* block = m_allocations.nearest(candidate, nearBytes); block && !block->onHost)
                return block;
        }
        return nullptr;
    }

    [[noreturn]] void reportBadAddress(const Access& access, Address registers) const {
        if (const Block* block = deviceBlockBehind(access.address, registers))
            reportDevicePointer(*block, access);
        const bool isNull = access.address < nullPageBytes && registers == 0;
        if (isNull && m_context.source.mentions(m_context.call.line, "argv"))
            m_context.end(FindingKind::InvalidPointer, "the host uses an argument that the program was not given",
                          "give its arguments after -- on the command line, or in the launch panel, and have it check "
                          "argc. The real program ends with a segmentation fault");
        m_context.end(FindingKind::InvalidPointer,
                      formatted("the host {} through {}", access.verb(),
                                isNull ? "a null pointer" : "a pointer that leads to no memory, or to a constant"),
                      "the pointer was never set, or its allocation or fopen failed. The real program ends with a "
                      "segmentation fault");
    }

    [[noreturn]] void reportBadAccess(std::string_view mistake, Access access) const {
        if (mistake == "double-free")
            m_context.end(FindingKind::InvalidPointer, "the host frees memory that was freed already",
                          "free each block once; another pointer may be meant");
        if (mistake == "bad-free")
            m_context.end(FindingKind::InvalidPointer, "the host frees a pointer that malloc or new did not give",
                          "managed memory goes back through cudaFree, and pinned memory through cudaFreeHost");
        if (mistake == "stack-use-after-scope")
            m_context.end(FindingKind::InvalidPointer,
                          formatted("the host {} a variable whose block has ended", access.verb()),
                          "declare it outside the braces");
        if (access.address == 0)
            m_context.end(FindingKind::InvalidPointer, formatted("the host misuses memory: {}", mistake),
                          mistake.ends_with("overlap") ? "use memmove where source and destination overlap" : "");
        // The sanitizer gives the first forbidden byte of a range, which is taken to start with its array.
        const Address forbidden = access.address;
        const bool isOneNumber = access.bytes <= 16 && std::has_single_bit(static_cast<std::uint64_t>(access.bytes));
        if (const HostArray array = m_context.host.arrayAt(forbidden);
            !isOneNumber && array.bytes > 0 && access.bytes > array.bytes)
            access = {array.start, access.isWrite, access.bytes, true};
        reportOutside(access, forbidden);
    }

    Context& m_context;
    Allocations& m_allocations;
};

void warn(Context& context, std::string message, std::string hint) {
    context.add({.kind = FindingKind::Unsupported,
                 .severity = Severity::Warning,
                 .message = std::move(message),
                 .hint = std::move(hint),
                 .line = context.call.line});
}

/// `type` is that of the array or the row, in quotes: 'float [4][8]'. A length known only at run time is `*`.
void reportSubscript(Context& context, std::string_view type, std::int64_t index) {
    // Going on from the first row through all the others is a usual way to flatten an array.
    if (context.source.subscriptsFirstRow(context.call.line))
        return;
    const std::string name = context.source.subscriptedName(context.call.line);
    const std::string where = type.find("[*]") == std::string_view::npos
                                  ? formatted("outside the extent of its {}", type)
                              : index < 0 ? "before its start"
                                          : "past its end";
    context.add(
        {.kind = FindingKind::OutOfBounds,
         .message = formatted("the host uses index {} in {}, {}", index, name.empty() ? "an array" : name, where),
         .hint = subscriptHint,
         .line = context.call.line,
         .buffer = name,
         .index = index});
}

} // namespace

void addHostFaults(Calls& calls, Context& context, Allocations& allocations) {
    calls.add("fault",
              [&](Fault fault, Address text, Address address, bool isWrite, std::int64_t bytes, Address registers) {
                  if (fault != Fault::Interrupted)
                      FaultReporter(context, allocations)
                          .report(fault, context.host.textAt(text), {address, isWrite, bytes}, registers);
              });
    calls.add("unsupported", [&](Address what) {
        context.end(FindingKind::Unsupported, formatted("Kernelpad does not have {}", context.host.textAt(what)),
                    "the program has run up to here");
    });
    calls.add("passesExtent", [&](Address file, Address type, std::int64_t index) {
        if (ptx::numberOfUserFile(context.host.textAt(file)))
            reportSubscript(context, context.host.textAt(type), index);
    });
    calls.add("usesUnset", [&](Address name) {
        context.add({.kind = FindingKind::UninitializedRead,
                     .message = formatted("the host uses {}, which was never set", context.host.textAt(name)),
                     .hint = "give it a value where it is declared; in the real program it holds whatever was there",
                     .line = context.call.line,
                     .buffer = context.host.textAt(name)});
    });
    calls.add("refusedFile", [&](Address path) {
        warn(context, formatted("the program may not open {}", context.host.textAt(path)),
             "it can read the files in its source's folder, and write files with relative names");
    });
    calls.add("command", [&](Address given) {
        // These only hold or clear a console's window.
        const std::string command = context.host.textAt(given);
        constexpr std::array<std::string_view, 5> forConsoles{"pause", "PAUSE", "Pause", "cls", "clear"};
        if (std::ranges::count(forConsoles, trimmed(command)) > 0)
            return 0;
        warn(context, formatted("the command \"{}\" is not run", command), "a program cannot start others");
        return -1;
    });
}

void requireHostRange(Context& context, Allocations& allocations, Address address, std::size_t bytes,
                      AccessKind access) {
    if (const std::optional<Address> forbidden = context.host.firstForbidden(address, bytes))
        FaultReporter(context, allocations)
            .reportOutside({address, access != AccessKind::Read, static_cast<std::int64_t>(bytes), true}, *forbidden);
}

HostArray namedHostArray(Context& context, Address address) {
    HostArray array = context.host.arrayAt(address);
    array.name = nameOf(context, array);
    return array;
}

std::optional<Finding> explainEnd(const ProgramProcess& process, const ConfinedProcess::End& end) {
    using Limit = ProgramProcess::Limit;
    const auto passed = [](const std::string& limit, const char* hint) {
        return Finding{.kind = FindingKind::Unsupported,
                       .message = formatted("the program was ended when it passed its limit of {}", limit),
                       .hint = hint};
    };
    switch (process.passedLimit()) {
    case Limit::Memory:
        return passed(formatBytes(process.mostMemoryBytes()) + " of memory",
                      "use smaller arrays, and free those that a loop allocates");
    case Limit::Threads: return passed(counted(ProgramProcess::mostThreads, "thread"), "start fewer at once");
    case Limit::WrittenBytes: return passed(formatBytes(ProgramProcess::mostWrittenBytes) + " in files", "write less");
    case Limit::Files: return passed(counted(ProgramProcess::mostFiles, "file"), "write fewer");
    case Limit::None: break;
    }
    if (end.signal == 0)
        return std::nullopt;
    return Finding{.kind = FindingKind::Assert, .message = formatted("the program was ended by signal {}", end.signal)};
}

Finding hostTimedOut(double limitSeconds, int line) {
    return {.kind = FindingKind::Timeout,
            .message = formatted("the program passed its time limit of {} s, in the host's code{}", limitSeconds,
                                 line ? " at this line" : ""),
            .hint =
                "check that its loops end and that it waits for no input; else use a smaller size, or raise the limit",
            .line = line};
}

} // namespace kp::host
