#include "perf/estimate/sketch.h"

#include "perf/estimate/instruction_kinds.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

namespace kp::perf {

namespace {

/// The assembler predicates the body of an `if` that has up to so many instructions, and needs no branch for it.
constexpr float longestPredicated = 8;
/// It unrolls a loop whose turns it can count, and whose body has up to so many.
constexpr float longestUnrolled = 40;

/// Adds one function to a sketch. Places count the statements of its body.
class FunctionSketcher {
public:
    FunctionSketcher(const ptx::Module& module, const ptx::Function& function, std::string_view text,
                     int computeCapability)
        : m_function(function), m_body(function.body), m_text(text), m_starts(startsOfStretches(function)),
          m_writers(function.registers.size()), m_uses(function.registers.size()) {
        const std::vector<Assembled> fates = foreseeAssembly(module, function);
        for (int place = 0; place < std::ssize(m_body); ++place) {
            Instruction& instruction = m_code.emplace_back(translate(m_body[place], computeCapability));
            instruction.fate = fates[place];
            for (const int reg : instruction.results)
                m_writers[reg].push_back(place);
            for (const int reg : instruction.operands)
                ++m_uses[reg];
            if (instruction.kind == Kind::Barrier)
                m_starts[place + 1] = true;
        }
    }

    void addTo(Sketch& sketch) {
        foldPairs();
        findLoops();
        for (const Loop& loop : m_loops)
            keepReciprocals(loop);
        const int offset = static_cast<int>(sketch.instructions.size());
        for (int first = 0, last = 0; last < std::ssize(m_body); ++last) {
            if (!m_starts[last + 1])
                continue;
            const Stretch stretch = scheduled(std::exchange(first, last + 1), last);
            sketch.stretches.push_back(
                {offset + stretch.first, offset + stretch.end, stretch.ending, offset + stretch.predicatedEnd});
        }
        for (const Loop& loop : m_loops)
            sketch.loops.push_back({offset + loop.first, offset + loop.branch, loop.comparison});
        sketch.functions.push_back({offset, followsData()});
        sketch.mostRegisters = std::max(sketch.mostRegisters, m_writers.size());
        std::ranges::move(m_code, std::back_inserter(sketch.instructions));
    }

private:
    /// Where a bra leads; -1 for any other statement.
    int targetOf(int place) const {
        const ptx::Statement& statement = m_body[place];
        const bool jumps = statement.opcode == "bra" && statement.operands[0].kind == ptx::Operand::Kind::Label;
        return jumps ? m_function.labels[statement.operands[0].index].statement : -1;
    }

    /// The statement that alone writes the register; -1 where several do.
    int writerOf(int reg) const { return m_writers[reg].size() == 1 ? m_writers[reg].front() : -1; }

    bool isWrittenIn(int reg, const Loop& loop) const {
        return std::ranges::any_of(m_writers[reg],
                                   [&](int place) { return place >= loop.first && place <= loop.branch; });
    }

    float sizeOf(int first, int end) const {
        float size = 0;
        for (const Instruction& instruction : std::span(m_code).subspan(first, end - first))
            size += instruction.kind == Kind::Free || instruction.fate == Assembled::Absorbed ? 0 : instruction.count;
        return size;
    }

    /// Whether one instruction of the card does the work of both: a multiply-add, or a sum or logic of three operands.
    static bool canFold(const ptx::Statement& producer, const ptx::Statement& user) {
        const auto isLogic = [](const ptx::Statement& statement) {
            return statement.opcode == "and" || statement.opcode == "or" || statement.opcode == "xor" ||
                   statement.opcode == "not";
        };
        if (user.opcode != "add" && user.opcode != "sub")
            return isLogic(producer) && isLogic(user);
        // A rounding mode that is spelt out forbids fusing.
        if (user.has("f32") || user.has("f64"))
            return producer.opcode == "mul" && !producer.has("rn") && !user.has("rn");
        return producer.opcode == "mul" || producer.opcode == "shl" || producer.opcode == "add";
    }

    void foldPairs() {
        std::vector<bool> hasFolded(m_body.size());
        for (int place = 0; place < std::ssize(m_body); ++place) {
            for (const int reg : m_code[place].operands) {
                const int writer = writerOf(reg);
                // The offset of an index is folded into each address that uses it.
                const bool isOffset = writer >= 0 && m_body[writer].has("wide");
                if (writer < 0 || hasFolded[place] || hasFolded[writer] || (m_uses[reg] > 1 && !isOffset) ||
                    !canFold(m_body[writer], m_body[place]))
                    continue;
                hasFolded[place] = true;
                m_code[writer].kind = Kind::Free;
                if (isOffset)
                    m_code[place].count = 1;
            }
        }
    }

    /// The comparison of whole numbers on which a loop's last branch depends, if no other branch leaves the loop.
    int comparisonOf(const Loop& loop) const {
        const std::optional<ptx::Operand>& guard = m_body[loop.branch].guard;
        const int writer = guard ? writerOf(guard->index) : -1;
        if (writer < loop.first || m_body[writer].opcode != "setp" || m_body[writer].operands.size() != 3 ||
            m_body[writer].modifiers.back().starts_with('f'))
            return -1;
        for (int place = loop.first; place < loop.branch; ++place) {
            const int target = targetOf(place);
            if (target > loop.branch || (target >= 0 && target < loop.first) || m_body[place].opcode == "ret")
                return -1;
        }
        return writer;
    }

    void findLoops() {
        for (int place = 0; place < std::ssize(m_body); ++place) {
            if (const int target = targetOf(place); target >= 0 && target <= place)
                m_loops.push_back({target, place, comparisonOf({target, place})});
        }
    }

    void keepReciprocals(const Loop& loop) {
        std::set<int> inner;
        for (const Loop& other : m_loops) {
            if (&other != &loop && other.first >= loop.first && other.branch <= loop.branch) {
                for (int place = other.first; place <= other.branch; ++place)
                    inner.insert(place);
            }
        }
        for (int place = loop.first; place < loop.branch; ++place) {
            if (m_code[place].kind != Kind::IntegerDivision || inner.contains(place))
                continue;
            const ptx::Operand& divisor = m_body[place].operands.back();
            if (divisor.kind != ptx::Operand::Kind::Register || !isWrittenIn(divisor.index, loop))
                m_code[place].kind = Kind::RepeatedDivision;
        }
    }

    /// As in `i += 4`.
    bool addsConstant(int place) const {
        const ptx::Statement& statement = m_body[place];
        return statement.opcode == "add" && statement.operands.back().kind == ptx::Operand::Kind::Integer &&
               m_code[place].results == m_code[place].operands;
    }

    bool isUnrolled(const Loop& loop) const {
        if (loop.comparison < 0 || sizeOf(loop.first, loop.branch) > longestUnrolled)
            return false;
        const auto isCounter = [&](int reg) {
            return std::ranges::any_of(m_writers[reg],
                                       [&](int place) { return place >= loop.first && addsConstant(place); });
        };
        const std::size_t before = loop.first > 0 ? m_body[loop.first - 1].end : m_function.bodyBegin;
        const bool isForbidden =
            m_text.substr(before, m_body[loop.first].begin - before).find("nounroll") != std::string_view::npos;
        return !isForbidden && std::ranges::any_of(m_code[loop.comparison].operands, isCounter);
    }

    /// Nothing in it may branch, wait or be a routine.
    bool isPredicated(int first, int end) const {
        for (int place = first; place < end; ++place) {
            const Kind kind = m_code[place].kind;
            if (kind == Kind::Branch || kind == Kind::Barrier || kind >= Kind::FloatDivision ||
                (place > first && m_starts[place]))
                return false;
        }
        return sizeOf(first, end) <= longestPredicated;
    }

    /// Says how the stretch ends, and lowers the cost of the instructions that the assembler drops for it.
    Stretch scheduled(int first, int last) {
        Stretch stretch{.first = first, .end = last + 1, .predicatedEnd = last + 1};
        const int target = targetOf(last);
        const auto loop = std::ranges::find(m_loops, last, &Loop::branch);
        if (m_code[last].kind == Kind::Barrier) {
            stretch.ending = Stretch::Ending::Barrier;
        } else if (target > last && isPredicated(last + 1, target)) {
            stretch.predicatedEnd = target;
            m_code[last].kind = Kind::Free;
        } else if (target == first && isUnrolled(*loop)) {
            stretch.ending = Stretch::Ending::UnrolledTurn;
            for (int place = first; place <= last; ++place) {
                if (place == last || place == loop->comparison || addsConstant(place))
                    m_code[place].count /= unrolling;
            }
        } else if (m_code[last].kind == Kind::Branch) {
            stretch.ending = Stretch::Ending::Branch;
        }
        return stretch;
    }

    /// Whether a value from memory can reach a branch or an address.
    bool followsData() const {
        std::vector<bool> isLoaded(m_writers.size());
        const auto anyIsLoaded = [&](std::span<const int> registers) {
            return std::ranges::any_of(registers, [&](int reg) -> bool { return isLoaded[reg]; });
        };
        for (bool hasSpread = true; std::exchange(hasSpread, false);) {
            for (const Instruction& instruction : m_code) {
                if (instruction.kind != Kind::Access && !anyIsLoaded(instruction.operands))
                    continue;
                for (const int reg : instruction.results) {
                    hasSpread |= !isLoaded[reg];
                    isLoaded[reg] = true;
                }
            }
        }
        const auto isLoadedAddress = [&](const ptx::Operand& operand) {
            return operand.kind == ptx::Operand::Kind::Address && !operand.parts.empty() &&
                   operand.parts[0].kind == ptx::Operand::Kind::Register && isLoaded[operand.parts[0].index];
        };
        for (int place = 0; place < std::ssize(m_body); ++place) {
            const bool decides = m_code[place].kind == Kind::Branch && anyIsLoaded(m_code[place].operands);
            if (decides || m_body[place].opcode == "call" ||
                std::ranges::any_of(m_body[place].operands, isLoadedAddress))
                return true;
        }
        return false;
    }

    const ptx::Function& m_function;
    const std::vector<ptx::Statement>& m_body;
    std::string_view m_text;
    std::vector<bool> m_starts;
    std::vector<std::vector<int>> m_writers; ///< By register, as `m_uses`.
    std::vector<int> m_uses;
    std::vector<Instruction> m_code;
    std::vector<Loop> m_loops;
};

} // namespace

Sketch::Sketch(const ptx::Module& module, std::string_view text, int computeCapability) {
    for (const ptx::Function& function : module.functions)
        FunctionSketcher(module, function, text, computeCapability).addTo(*this);
}

} // namespace kp::perf
