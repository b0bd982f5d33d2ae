#include "sim/debug/variables.h"

#include "platform/format.h"
#include "sim/access.h"
#include "sim/block.h"
#include "syntax/lexer.h"

#include <cstring>

namespace kp::sim {

namespace {

using Where = Probe::Shown::Place;

constexpr std::size_t mostLeaves = 32;
constexpr std::array<std::string_view, 4> builtIns{"threadIdx", "blockIdx", "blockDim", "gridDim"};

/// Empty where they cannot be read.
std::vector<std::byte> bytesOf(const Probe::Shown& shown, const Op* op, Warp& warp, int lane) {
    const std::size_t size = shown.variable->type.size;
    std::vector<std::byte> bytes;
    const auto append = [&bytes](std::uint64_t bits, std::size_t count) {
        std::ranges::copy(std::as_bytes(std::span(&bits, 1)).first(count), std::back_inserter(bytes));
    };
    if (shown.place == Where::Constant) {
        append(shown.variable->constant.value_or(0), 8);
    } else if (shown.place == Where::Arguments) {
        const std::vector<std::byte>& arguments = warp.block->grid().launch.arguments;
        bytes.assign(arguments.begin() + shown.offset, arguments.end());
    } else if (shown.place == Where::Operands) {
        for (const Slot slot : std::span(op->detail->operands).subspan(shown.firstOperand, shown.operands))
            append(readLane(warp.registers, slot, lane), slot.width == Width::Wide ? 8 : 4);
    } else if (const Address address = readLane(warp.registers, op->detail->operands[shown.firstOperand], lane);
               !refusalOfRange(warp, address, size)) {
        bytes.resize(size);
        startOfRange(warp, address, lane).readRange(bytes);
    }
    bytes.resize(bytes.size() < size ? 0 : size);
    return bytes;
}

std::string nameOf(const ptx::SourceVariable& variable, const Leaf& leaf) {
    return variable.name + (leaf.path.empty() || leaf.path.starts_with('[') ? "" : ".") + leaf.path;
}

std::string describePointer(Address address, const Warp& warp, const Image& image, const Watcher& watcher) {
    const Region& region = warp.block->grid().memory.regionOf(address);
    if (address == 0 || !region.array || region.array->isInFrame)
        return address == 0 ? "nullptr" : formatted("{:#x}", address);
    const NamedCell cell = nameCell(*region.array, static_cast<std::int64_t>(address - region.base), image, watcher);
    return address == region.base && !region.array->facts.row ? cell.layout.name : "&" + cell.text();
}

} // namespace

std::vector<VariableRow> describeVariables(Warp& warp, const Op* shown, const LaneProbes& probes,
                                           const LaneProbes& passed, const Image& image, const Watcher& watcher) {
    std::vector<VariableRow> rows;
    for (const Probe::Shown& wanted : image.probes[shown->immediate].variables) {
        const ptx::SourceVariable& variable = *wanted.variable;
        std::vector<Leaf> leaves = leavesOf(variable.type);
        leaves.resize(std::min(leaves.size(), mostLeaves));
        const std::size_t first = rows.size();
        for (const Leaf& leaf : leaves)
            rows.push_back({nameOf(variable, leaf), variable.type.name, std::vector<std::string>(warpSize)});
        for (const int lane : Lanes(warp.live)) {
            if (passed[lane] && passed[lane] != probes[lane] && !variable.isParameter &&
                passed[lane]->detail->line < variable.line && variable.line < probes[lane]->detail->line)
                continue;
            const std::span known = probes[lane] ? std::span(image.probes[probes[lane]->immediate].variables)
                                                 : std::span<const Probe::Shown>();
            const auto own = std::ranges::find(known, &variable, &Probe::Shown::variable);
            const std::vector<std::byte> bytes =
                own == known.end() ? std::vector<std::byte>() : bytesOf(*own, probes[lane], warp, lane);
            for (std::size_t number = 0; number < leaves.size() && !bytes.empty(); ++number) {
                const Leaf& leaf = leaves[number];
                const Number value = loadLeaf(leaf, bytes.data());
                rows[first + number].values[lane] = leaf.isPointer ? describePointer(value.bits, warp, image, watcher)
                                                    : leaf.scalar == Scalar::Bool ? (value.bits ? "true" : "false")
                                                                                  : formatNumber(value, leaf.scalar);
            }
        }
    }
    return rows;
}

Condition::Condition(const std::string& text, const Op* op, const Probe& probe)
    : m_op(op), m_variables{.elements = this} {
    // Expressions take numbers of any type from buffers, so each variable becomes a buffer of one element.
    const std::vector<Token> tokens = lex(text);
    std::string rewritten;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        std::string name(tokens[at].text);
        for (; tokens[at].kind == Token::Kind::Name && at + 2 < tokens.size() && tokens[at + 1].text == "."; at += 2)
            name.append(".").append(tokens[at + 2].text);
        rewritten += addOperand(name, probe) ? formatted("v{}[0] ", m_operands.size() - 1) : name + ' ';
    }
    const auto operand = [this](std::string_view name, std::string_view) {
        for (int number = 0; number < std::ssize(m_operands); ++number) {
            if (name == formatted("v{}", number))
                return Expression::Subscripted{number, 1, {m_operands[number].leaf}};
        }
        throw InputError(formatted("a condition cannot read {}[…]; put that into a variable", name));
    };
    m_expression = Expression::parse(rewritten, {.buffer = operand, .adviseOnUnknown = [](std::string_view) {
                                                     return "no such number is in scope there";
                                                 }});
}

bool Condition::addOperand(const std::string& name, const Probe& probe) {
    for (const Probe::Shown& shown : probe.variables) {
        for (const Leaf& leaf :
             name.starts_with(shown.variable->name) ? leavesOf(shown.variable->type) : std::vector<Leaf>()) {
            if (!leaf.isPointer && nameOf(*shown.variable, leaf) == name) {
                m_operands.push_back({.shown = &shown, .leaf = leaf});
                return true;
            }
        }
    }
    for (int number = 0; number < 3 * std::ssize(builtIns); ++number) {
        if (name == formatted("{}.{}", builtIns[number / 3], "xyz"[number % 3])) {
            m_operands.push_back({.builtIn = number});
            return true;
        }
    }
    return false;
}

const std::byte* Condition::element(int number, std::int64_t) {
    const Operand& operand = m_operands[number];
    if (operand.shown) {
        m_bytes = bytesOf(*operand.shown, m_op, *m_warp, m_lane);
        m_bytes.resize(operand.shown->variable->type.size);
    } else {
        const Launch& launch = m_warp->block->grid().launch;
        const std::array<Dim3, 4> values{placeOf(m_warp->index * warpSize + m_lane, launch.block),
                                         m_warp->block->place(), launch.block, launch.grid};
        m_bytes.resize(sizeof(std::int64_t));
        std::memcpy(m_bytes.data(), &values[operand.builtIn / 3][operand.builtIn % 3], m_bytes.size());
    }
    return m_bytes.data();
}

Mask Condition::lanesIn(Warp& warp) {
    m_warp = &warp;
    Mask lanes = 0;
    for (const int lane : Lanes(warp.mask)) {
        m_lane = lane;
        lanes |= m_expression.evaluate(m_variables).real() != 0 ? laneBit(lane) : 0;
    }
    return lanes;
}

} // namespace kp::sim
