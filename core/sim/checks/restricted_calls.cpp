#include "sim/checks/restricted_calls.h"

#include "sim/block.h"

namespace kp::sim {

void RestrictedCalls::startBlock() {
    m_barriers = 0;
    if (m_callCounts.empty())
        return;
    m_callCounts.clear();
    m_pages.clear();
    m_lastKey = {};
}

void RestrictedCalls::enter(Warp& warp, const Op* op) {
    const std::vector<Slot>& operands = op->detail->operands;
    const std::span pointers = std::span(warp.block->grid().code.callPointers).subspan(op->form, operands.size());
    Mask mayMeet = 0;
    for (std::size_t second = 1; second < operands.size(); ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            if (!pointers[first].isRestricted && !pointers[second].isRestricted)
                continue;
            const Address* a = lanesAt<Address>(warp.registers, operands[first].offset);
            const Address* b = lanesAt<Address>(warp.registers, operands[second].offset);
            for (int lane = 0; lane < warpSize; ++lane)
                mayMeet |= Mask{a[lane] >> regionShift == b[lane] >> regionShift} << lane;
        }
    }
    auto* tickets = lanesAt<std::uint64_t>(warp.registers, op->result);
    for (const int lane : Lanes(warp.mask & ~mayMeet))
        tickets[lane] = 0;
    if (!(warp.mask & mayMeet))
        return;
    std::vector<std::uint32_t>& counts = m_callCounts[op->form];
    counts.resize(warp.block->warps().size() * warpSize);
    for (const int lane : Lanes(warp.mask & mayMeet))
        tickets[lane] = std::bit_cast<std::uint64_t>(Ticket{++counts[warp.index * warpSize + lane], m_barriers});
}

RestrictedCalls::Cell& RestrictedCalls::cellAt(int call, int owner, Address number) {
    if (const PageKey key{call, owner, number / pageCells}; key != m_lastKey) {
        m_lastKey = key;
        m_lastPage = m_pages[key].data();
    }
    return m_lastPage[number % pageCells];
}

const RestrictedCalls::Use* RestrictedCalls::rivalIn(const Cell& cell, const Use& use, Ticket ticket,
                                                     std::span<const CallPointer> pointers) {
    const auto isRival = [&](const Use& earlier) {
        if (!earlier.op || earlier.callNumber != use.callNumber || earlier.op->form == use.op->form)
            return false;
        // Threads that meet at a barrier inside the function are in one call. Without one, two threads either race,
        // which is reported as such, or take turns under a lock.
        const bool isAcrossOwnBarrier = ticket.barriers <= earlier.barriers && earlier.barriers < use.barriers;
        return (earlier.thread == use.thread || isAcrossOwnBarrier) &&
               (pointers[earlier.op->form].isRestricted || pointers[use.op->form].isRestricted);
    };
    if (isRival(cell.write))
        return &cell.write;
    if (use.op->detail->access == AccessKind::Read)
        return nullptr;
    const auto* read = std::ranges::find_if(cell.reads, isRival);
    return read == cell.reads.end() ? nullptr : read;
}

void RestrictedCalls::note(Warp& warp, const Op* op, Mask lanes) {
    const Grid& grid = warp.block->grid();
    const CallPointer& pointer = grid.code.callPointers[op->form];
    const auto addressOf = [&](int lane) { return lanesAt<Address>(warp.registers, op->b)[lane] + op->immediate; };
    // The lanes that make the mistake share one incident, which names the first.
    Mask faulty = 0;
    Use firstUse;
    Use firstRival;
    for (const int lane : Lanes(lanes)) {
        const Array* array = grid.memory.regionOf(addressOf(lane)).array;
        if (!array)
            continue; // The access itself is about to be refused.
        const auto ticket = std::bit_cast<Ticket>(lanesAt<std::uint64_t>(warp.registers, op->a)[lane]);
        const Use use{op, ticket.number, m_barriers, warp.index * warpSize + lane};
        for (int index = 0; index < op->detail->accessBytes() >> pointer.cellShift; ++index) {
            Cell& cell =
                cellAt(pointer.call, array->isLocal() ? use.thread : 0, (addressOf(lane) >> pointer.cellShift) + index);
            if (const Use* rival = rivalIn(cell, use, ticket, grid.code.callPointers)) {
                if (faulty == 0)
                    std::tie(firstUse, firstRival) = std::tie(use, *rival);
                faulty |= laneBit(lane);
            }
            if (op->detail->access != AccessKind::Read)
                cell.write = use;
            else if (cell.reads[0].op && cell.reads[0].op->form != op->form)
                cell.reads = {use, cell.reads[0]};
            else
                cell.reads[0] = use;
        }
    }
    if (faulty)
        report(warp, faulty, addressOf(std::countr_zero(faulty)), firstUse, firstRival);
}

void RestrictedCalls::report(Warp& warp, Mask lanes, Address address, const Use& use, const Use& rival) {
    const Grid& grid = warp.block->grid();
    const Region& region = grid.memory.regionOf(address);
    const Detail& earlier = *rival.op->detail;
    const auto [first, second] = std::minmax(use.op->form, rival.op->form);
    // The high bits of a local address count the depth of its call.
    const Address offset = (address - region.base) & (region.array->isInFrame ? (1 << frameShift) - 1 : ~Address{0});
    // As for a kernel's parameters, `b[i] = 2 * a[i]` is only a warning: the read cannot be put after the write.
    warp.report(
        use.op, lanes,
        {.cause = earlier.access == AccessKind::Read ? Incident::Cause::MildRace : Incident::Cause::Race,
         .other = ThreadAt{warp.block->place(), placeOf(rival.thread, grid.launch.block), earlier.line, earlier.access},
         .array = region.array->facts,
         .offset = static_cast<std::int64_t>(offset),
         .accessBytes = use.op->detail->accessBytes(),
         .detail = grid.code.callPointers[first].name + " and " + grid.code.callPointers[second].name,
         .hazard = Incident::Hazard::Aliased});
}

const Op* enterRestrictedCall(const Op* op, Registers, Warp& warp) {
    warp.block->restrictedCalls().enter(warp, op);
    return op + 1;
}

const Op* noteRestrictedAccess(const Op* op, Registers registers, Warp& warp) {
    const std::uint64_t* tickets = lanesAt<std::uint64_t>(registers, op->a);
    std::uint64_t anyTicket = 0;
    for (int lane = 0; lane < warpSize; ++lane)
        anyTicket |= tickets[lane];
    Mask lanes = 0;
    for (const int lane : Lanes(anyTicket ? warp.mask : 0))
        lanes |= Mask{tickets[lane] != 0} << lane;
    if (lanes)
        warp.block->restrictedCalls().note(warp, op, lanes);
    return op + 1;
}

} // namespace kp::sim
