#include "perf/assembler.h"

#include "perf/shared_layout.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>
#include <utility>

namespace kp {

namespace {

using ptx::Operand;
using ptx::Statement;
using Kind = Operand::Kind;

constexpr int widestBytes = 16;

bool isAny(const std::string& word, auto... others) { return ((word == others) || ...); }

int alignmentOfNumber(std::int64_t number) { return 1 << std::countr_zero<std::uint64_t>(number | widestBytes); }

/// The registers that a statement sets.
std::span<const Operand> targetsOf(const Statement& statement) {
    if (statement.operands.empty() || statement.opcode == "brx")
        return {};
    const Operand& first = statement.operands[0];
    return first.kind == Kind::List ? std::span(first.parts) : std::span(&first, first.kind == Kind::Register);
}

/// What is sure of a value's low bits: it leaves `rest` when it is divided by `modulus`, a power of two up to the
/// widest access.
struct LowBits {
    int modulus = 1;
    int rest = 0;

    static LowBits of(std::int64_t rest, int modulus = widestBytes) {
        return {modulus, static_cast<int>(rest & (modulus - 1))};
    }
    int alignment() const { return std::min(modulus, alignmentOfNumber(rest)); }
    /// Of a value that is this or the other.
    LowBits either(LowBits other) const {
        return of(rest, std::min({modulus, other.modulus, alignmentOfNumber(rest - other.rest)}));
    }
    LowBits plus(LowBits other) const { return of(rest + other.rest, std::min(modulus, other.modulus)); }
    LowBits times(LowBits other) const {
        return of(std::int64_t{rest} * other.rest,
                  std::min({modulus * other.alignment(), other.modulus * alignment(), widestBytes}));
    }
    bool operator==(const LowBits&) const = default;
};

class Alignments {
public:
    Alignments(const ptx::Module& module, const ptx::Function& function)
        : m_function(function), m_registers(function.registers.size()) {
        // A function that is really called does not know where its kernel has put things.
        for (const auto& [variable, start] : layOutShared(module, function))
            m_shared[variable->name] =
                function.isKernel ? LowBits::of(start)
                                  : LowBits::of(0, alignmentOfNumber(static_cast<std::int64_t>(variable->alignment)));
        // Loops carry values back, so this goes on until no more is lost.
        for (bool hasFallen = true; std::exchange(hasFallen, false);) {
            for (const Statement& statement : function.body) {
                for (const Operand& target : targetsOf(statement)) {
                    if (target.kind != Kind::Register)
                        continue;
                    std::optional<LowBits>& known = m_registers[target.index];
                    const LowBits result = ofResult(statement);
                    const LowBits now = known ? known->either(result) : result;
                    hasFallen |= std::exchange(known, now) != now;
                }
            }
        }
    }

    LowBits of(const Operand& operand) const {
        // One that is read before it is written, in the order of the text, is taken at its best for now.
        if (operand.kind == Kind::Register)
            return m_registers[operand.index].value_or(LowBits::of(0));
        if (operand.kind == Kind::Integer)
            return LowBits::of(operand.value);
        const auto shared =
            m_shared.find(operand.kind == Kind::Variable ? m_function.variables[operand.index].name : operand.name);
        return shared == m_shared.end() ? LowBits() : shared->second.plus(LowBits::of(operand.value));
    }

private:
    LowBits ofResult(const Statement& statement) const {
        const auto is = [&](auto... opcodes) { return isAny(statement.opcode, opcodes...); };
        const auto at = [&](std::size_t place) {
            return place < statement.operands.size() ? of(statement.operands[place]) : LowBits();
        };
        if (statement.operands[0].kind == Kind::List || statement.has("hi") || statement.has("f32") ||
            statement.has("f64"))
            return {};
        if (is("mov", "cvt", "cvta"))
            return at(1);
        if (is("neg"))
            return at(1).times(LowBits::of(-1));
        if (is("add", "sub"))
            return at(1).plus(at(2).times(LowBits::of(is("add") ? 1 : -1)));
        if (is("selp", "min", "max"))
            return at(1).either(at(2));
        if (is("or", "xor"))
            return LowBits::of(0, std::min(at(1).alignment(), at(2).alignment()));
        if (is("and"))
            return LowBits::of(0, std::max(at(1).alignment(), at(2).alignment()));
        if (is("mul", "mad"))
            return at(1).times(at(2)).plus(is("mad") ? at(3) : LowBits::of(0));
        if (is("shl")) {
            const Operand& by = statement.operands.back();
            return by.kind == Kind::Integer ? at(1).times(LowBits::of(1 << std::clamp<std::int64_t>(by.value, 0, 4)))
                                            : LowBits::of(0, at(1).alignment());
        }
        return {};
    }

    const ptx::Function& m_function;
    std::vector<std::optional<LowBits>> m_registers;
    std::map<std::string, LowBits> m_shared;
};

/// Plain loads, or plain stores, of shared memory from one base, with nothing between them that forbids joining them.
class Neighbours {
public:
    Neighbours(const Alignments& alignments, std::vector<Assembled>& fates)
        : m_alignments(alignments), m_fates(fates) {}

    void meet(const Statement& statement, int place) {
        const bool isAccess = statement.opcode == "ld" || statement.opcode == "st";
        const bool isElsewhere =
            statement.has("global") || statement.has("local") || statement.has("param") || statement.has("const");
        const bool isStore = statement.opcode == "st";
        if (isAccess && !isElsewhere && isStore != m_areStores)
            join();
        if (isAccess && !isElsewhere) {
            m_areStores = isStore;
            add(statement, place);
        } else if (statement.opcode.starts_with("bar") || statement.opcode == "membar" || statement.opcode == "fence" ||
                   (!isElsewhere && (statement.opcode == "atom" || statement.opcode == "red"))) {
            join();
        }
        for (const Operand& target : targetsOf(statement))
            ++m_writes[target.index];
    }

    void join() {
        for (const auto& [base, members] : m_groups) {
            for (const int width : {16, 8}) {
                std::map<std::int64_t, std::vector<Member>> windows;
                for (const Member& member : members) {
                    if (member.alignment >= width && member.bytes < width &&
                        m_fates[member.place] == Assembled::AsWritten)
                        windows[member.offset & -width].push_back(member);
                }
                for (const auto& [start, window] : windows)
                    joinWindow(window, width);
            }
        }
        m_groups.clear();
    }

private:
    struct Member {
        int place;
        std::int64_t offset; ///< From a multiple of `alignment`.
        int bytes;
        int alignment;
    };
    /// An operand's kind, index and name, and how often it has been set.
    using Base = std::tuple<Kind, int, std::string, int>;

    void add(const Statement& statement, int place) {
        const Operand& address = statement.operands.at(m_areStores ? 0 : 1);
        const auto size = static_cast<int>(ptx::sizeOfType(statement.modifiers.back()));
        const int components = statement.has("v2") ? 2 : statement.has("v4") ? 4 : 1;
        const bool isPlain = statement.has("shared") && std::ssize(statement.modifiers) == 2 + (components > 1);
        if (!isPlain || statement.guard || size < 4 || address.parts.size() != 1)
            return;
        const Operand& base = address.parts[0];
        const Base key{base.kind, base.index, base.name, base.kind == Kind::Register ? m_writes[base.index] : 0};
        const LowBits known = m_alignments.of(base);
        m_groups[key].push_back({place, address.value + known.rest, size * components, known.modulus});
    }

    void joinWindow(const std::vector<Member>& window, int width) {
        unsigned covered = 0;
        for (const Member& member : window)
            covered |= ((1U << member.bytes) - 1) << (member.offset & (width - 1));
        // A load may fetch one word in four that nobody wants.
        if (std::popcount(covered) < (m_areStores || width == 8 ? width : 12))
            return;
        for (const Member& member : window)
            m_fates[member.place] = Assembled::Absorbed;
        m_fates[(m_areStores ? window.back() : window.front()).place] =
            width == 8 ? Assembled::Widened8 : Assembled::Widened16;
    }

    const Alignments& m_alignments;
    std::vector<Assembled>& m_fates;
    std::map<Base, std::vector<Member>> m_groups;
    std::map<int, int> m_writes;
    bool m_areStores = false;
};

void markUses(std::span<const Operand> operands, std::vector<bool>& isUsed) {
    for (const Operand& operand : operands) {
        if (operand.kind == Kind::Register)
            isUsed[operand.index] = true;
        markUses(operand.parts, isUsed);
    }
}

/// What is plainly the same in all lanes: constants, arguments, a block's place and size, and arithmetic on those.
class Uniforms {
public:
    explicit Uniforms(const ptx::Function& function) : m_function(function), m_isUniform(function.registers.size()) {
        std::vector<int> writes(function.registers.size());
        for (const Statement& statement : function.body) {
            for (const Operand& target : targetsOf(statement))
                writes[target.index] += target.kind == Kind::Register;
        }
        for (const Statement& statement : function.body) {
            const bool computes = isAny(statement.opcode, "mov", "cvt", "cvta", "add", "sub", "mul", "mad", "shl") ||
                                  (statement.opcode == "ld" && statement.has("param") && function.isKernel);
            if (!computes || statement.guard || statement.operands[0].kind != Kind::Register)
                continue;
            const int target = statement.operands[0].index;
            m_isUniform[target] = writes[target] == 1 && holdsFor(std::span(statement.operands).subspan(1));
        }
    }

    bool holdsFor(std::span<const Operand> operands) const {
        return std::ranges::all_of(operands, [this](const Operand& operand) {
            if (operand.kind == Kind::Register)
                return bool{m_isUniform[operand.index]};
            if (operand.kind == Kind::Variable)
                return m_function.variables[operand.index].space != ptx::Space::Local;
            return !operand.name.starts_with("%tid") && !operand.name.starts_with("%lane") && holdsFor(operand.parts);
        });
    }

private:
    const ptx::Function& m_function;
    std::vector<bool> m_isUniform;
};

void foreseeAtomics(const ptx::Function& function, std::vector<Assembled>& fates) {
    const Uniforms uniforms(function);
    std::vector<bool> isUsed(function.registers.size());
    for (const Statement& statement : function.body)
        markUses(std::span(statement.operands).subspan(!targetsOf(statement).empty()), isUsed);
    for (std::size_t place = 0; place < function.body.size(); ++place) {
        const Statement& statement = function.body[place];
        const std::span<const Operand> operands = statement.operands;
        if (!isAny(statement.opcode, "atom", "red") || operands.size() < 2 || statement.has("cas") ||
            statement.has("exch") || statement.has("inc") || statement.has("dec"))
            continue;
        const bool isWord = isAny(statement.modifiers.back(), "u32", "s32", "b32");
        const bool canCombine = isWord || (statement.has("u64") && uniforms.holdsFor(operands.last(1)));
        const bool addsOne =
            statement.has("add") && operands.back().kind == Kind::Integer && operands.back().value == 1;
        if (canCombine && uniforms.holdsFor(operands.last(2).first(1)))
            fates[place] = Assembled::ByOneLane;
        else if (isWord && addsOne && statement.has("shared") &&
                 (statement.opcode == "red" || !isUsed[operands[0].index]))
            fates[place] = Assembled::CountsLanes;
    }
}

} // namespace

std::vector<bool> startsOfStretches(const ptx::Function& function) {
    std::vector<bool> starts(function.body.size() + 1);
    starts.back() = true;
    for (const ptx::Label& label : function.labels) {
        for (const int target : label.targets)
            starts.at(function.labels[target].statement) = true;
    }
    for (std::size_t place = 0; place < function.body.size(); ++place) {
        const Statement& statement = function.body[place];
        const std::string& opcode = statement.opcode;
        if (opcode == "bra" || opcode == "brx" || opcode == "ret" || opcode == "exit" || opcode == "call")
            starts[place + 1] = true;
        if (opcode == "bra" && !statement.operands.empty() && statement.operands[0].kind == Kind::Label)
            starts.at(function.labels[statement.operands[0].index].statement) = true;
    }
    return starts;
}

std::vector<Assembled> foreseeAssembly(const ptx::Module& module, const ptx::Function& function) {
    std::vector<Assembled> fates(function.body.size());
    const std::vector<bool> starts = startsOfStretches(function);
    const Alignments alignments(module, function);
    Neighbours neighbours(alignments, fates);
    for (int place = 0; place < std::ssize(function.body); ++place) {
        neighbours.meet(function.body[place], place);
        if (starts[place + 1])
            neighbours.join();
    }
    foreseeAtomics(function, fates);
    return fates;
}

} // namespace kp
