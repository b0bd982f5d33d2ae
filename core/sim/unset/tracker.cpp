// The tracker's registers and reports. Its accesses to memory are in tracker_accesses.cpp.
#include "sim/unset/tracker.h"

#include "explain/field_path.h"
#include "sim/block.h"

#include <algorithm>

namespace kp::sim {

namespace {

/// A variable's unset value is reported where it is first used.
UnsetValue usedAt(UnsetValue value, const Warp& warp, const Op* op, int lane) {
    if (!value.origin.array && value.origin.line == 0)
        value.origin.line = warp.lineOf(op, lane);
    return value;
}

UnsetValue whollyUnset(UnsetValue cause) { return {~std::uint64_t{0}, cause.origin, false}; }

} // namespace

void UnsetTracker::startLaunch(Block& block) {
    m_block = &block;
    m_memory.startLaunch(block.grid());
    m_library.emplace(*block.grid().launch.kernel);
    m_reports.clear();
    const Code& code = block.grid().code;
    if (std::exchange(m_code, &code) != &code)
        m_warps.clear();
    while (m_warps.size() < block.warps().size())
        m_warps.emplace_back().registers.reset(code.registerBytes);
}

void UnsetTracker::startBlock() {
    m_memory.startBlock(m_block->warps().size());
    for (Warp& warp : m_block->warps()) {
        OfWarp& own = m_warps[warp.index];
        warp.holdsUnset = false;
        if (!std::exchange(own.hasHeldUnset, false))
            continue;
        own.registers.reset(m_block->grid().code.registerBytes);
        own.tainted = 0;
        own.saved.clear();
    }
}

void UnsetTracker::put(Warp& warp, Slot slot, int lane, const UnsetValue& value) {
    OfWarp& own = m_warps[warp.index];
    own.registers.put(slot, lane, value.bits == 0 && own.tainted & laneBit(lane) ? own.taints[lane] : value);
    if (value.bits != 0)
        warp.holdsUnset = own.hasHeldUnset = true;
}

Mask UnsetTracker::unsetLanes(const Warp& warp, std::span<const Slot> slots) const {
    Mask lanes = 0;
    for (const Slot slot : slots)
        lanes |= m_warps[warp.index].registers.lanesOf(slot);
    return lanes;
}

void UnsetTracker::setResults(Warp& warp, const Op* op, Mask lanes) {
    OfWarp& own = m_warps[warp.index];
    for (const Slot slot : op->detail->results) {
        own.registers.clear(slot, lanes);
        for (const int lane : Lanes(lanes & own.tainted))
            own.registers.put(slot, lane, own.taints[lane]);
    }
}

void UnsetTracker::declare(Warp& warp, const Op* op) {
    if (isExplained(op))
        return setResults(warp, op, warp.mask);
    for (const int lane : Lanes(warp.mask))
        put(warp, op->detail->results[0], lane,
            {~std::uint64_t{0}, {.op = op, .thread = static_cast<std::int16_t>(warp.index * warpSize + lane)}});
}

void UnsetTracker::compute(Warp& warp, const Op* op, BitRule rule) {
    const Detail& detail = *op->detail;
    const UnsetRegisters& registers = m_warps[warp.index].registers;
    const Mask unset = unsetLanes(warp, detail.operands) & warp.mask;
    setResults(warp, op, warp.mask & ~unset);
    for (const int lane : Lanes(unset)) {
        std::array<OperandBits, 4> operands;
        for (std::size_t place = 0; place < detail.operands.size(); ++place)
            operands[place] = {readLane(warp.registers, detail.operands[place], lane),
                               registers.at(detail.operands[place], lane).bits};
        const ResultBits result =
            applyBitRule(rule, *detail.operation, std::span(operands).first(detail.operands.size()));
        UnsetValue value = result.unset ? registers.at(detail.operands[result.source], lane) : UnsetValue{};
        value.bits = result.unset;
        value.isCopy &= result.isMoved;
        put(warp, detail.results[0], lane, result.isMoved || !result.unset ? value : usedAt(value, warp, op, lane));
    }
}

void UnsetTracker::require(Warp& warp, const Op* op, std::span<const Slot> operands, Outcome outcome) {
    UnsetRegisters& registers = m_warps[warp.index].registers;
    for (const Slot slot : operands) {
        for (const int lane : Lanes(registers.lanesOf(slot) & warp.mask))
            report(warp, op, lane, registers.at(slot, lane), outcome);
        registers.clear(slot, warp.mask); // Once is enough.
    }
    flushReport();
}

void UnsetTracker::taintByBranch(Warp& warp, const Op* op, std::span<const Slot> operands) {
    OfWarp& own = m_warps[warp.index];
    for (const Slot slot : operands) {
        for (const int lane : Lanes(own.registers.lanesOf(slot) & warp.mask & ~own.tainted)) {
            own.taints[lane] = whollyUnset(usedAt(own.registers.at(slot, lane), warp, op, lane));
            own.tainted |= laneBit(lane);
        }
    }
}

void UnsetTracker::shuffle(Warp& warp, Mask lanes, std::span<const Op* const> ops, std::span<const int> sources) {
    std::array<UnsetValue, warpSize> received;
    for (const int lane : Lanes(lanes))
        received[lane] = m_warps[warp.index].registers.at(ops[sources[lane]]->detail->operands[1], sources[lane]);
    for (const int lane : Lanes(lanes)) {
        setResults(warp, ops[lane], laneBit(lane));
        put(warp, ops[lane]->detail->results[0], lane, received[lane]);
    }
}

void UnsetTracker::moveSaved(Warp& warp, std::span<const Slot> kept, bool isSaving) {
    OfWarp& own = m_warps[warp.index];
    own.saved.resize(std::max<std::size_t>(own.saved.size(), warp.depth + 1));
    std::vector<UnsetValue>& saved = own.saved[warp.depth];
    saved.resize(std::max(saved.size(), kept.size() * warpSize));
    for (std::size_t place = 0; place < kept.size(); ++place) {
        for (const int lane : Lanes(warp.mask)) {
            if (isSaving)
                saved[place * warpSize + lane] = own.registers.at(kept[place], lane);
            else
                own.registers.put(kept[place], lane, std::exchange(saved[place * warpSize + lane], {}));
        }
    }
}

bool UnsetTracker::isExplained(const Op* origin) const {
    const auto found = m_reports.find(origin);
    return found != m_reports.end() && found->second >= mostReports;
}

Incident UnsetTracker::incidentOf(const UnsetOrigin& origin) const {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only unset lanes are reported, and each has an origin.
    const Detail& source = *origin.op->detail;
    Incident incident{.cause = origin.array ? Incident::Cause::UninitializedRead : Incident::Cause::UnsetVariable,
                      .who = ThreadAt{m_block->place(), placeOf(origin.thread, m_block->grid().launch.block),
                                      origin.line, source.access},
                      .count = 0,
                      .array = origin.array ? origin.array->facts : ArrayFacts{.name = source.text},
                      .offset = origin.offset,
                      .accessBytes = source.accessBytes()};
    if (origin.array && origin.array->type)
        incident.detail = incident.array.name + pathTo(*origin.array->type, origin.offset).text;
    return incident;
}

void UnsetTracker::report(const Warp& warp, const Op* op, int lane, const UnsetValue& value, Outcome outcome,
                          bool isOnlyCopied) {
    const UnsetOrigin origin = usedAt(value, warp, op, lane).origin;
    if (const std::tuple kind(origin.op, origin.array, origin.line, isOnlyCopied);
        !m_pending || m_pendingKind != kind) {
        flushReport();
        m_pendingKind = kind;
        m_pending = incidentOf(origin);
        m_pending->cause = isOnlyCopied ? Incident::Cause::UnsetFieldCopied : m_pending->cause;
        m_pending->outcome = outcome;
        if (outcome != Outcome::Unknown)
            m_pending->other = warp.threadAt(op, lane);
    }
    const Launch& launch = m_block->grid().launch;
    ++m_pending->count;
    m_pending->furthestOffset = std::max(m_pending->furthestOffset, origin.offset);
    m_pending->affected.mark(launch.grid, launch.block, m_block->place(), placeOf(origin.thread, launch.block));
}

void UnsetTracker::flushReport() {
    if (!m_pending)
        return;
    m_pending->isCountPartial = (m_reports[std::get<0>(m_pendingKind)] += m_pending->count) >= mostReports;
    m_block->report(*std::exchange(m_pending, std::nullopt));
}

} // namespace kp::sim
