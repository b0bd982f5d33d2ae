#include "sim/jit/machine_code.h"

#include "sim/instructions/arithmetic.h"
#include "sim/instructions/control.h"
#include "sim/jit/callbacks.h"

#include <algorithm>

namespace kp::sim::jit {

namespace {

template <class T> T& parkedAs(Warp& warp, std::uint32_t offset) {
    return *reinterpret_cast<T*>(warp.parked.bytes() + offset);
}

Mask lanesNeeding(const ParkedRegister& reg, const Site& site, Warp& warp) {
    Mask lanes = 0;
    for (const std::size_t group : reg.neededBy)
        lanes |= parkedAs<Mask>(warp, site.groups[group].offset);
    return lanes;
}

using RowStarts = std::array<std::uint64_t, 2>;

/// Nothing unless these lanes of a register in the file have its form.
std::optional<RowStarts> rowStartsOf(const ParkedRegister& reg, Mask lanes, const Warp& warp) {
    const std::uint64_t ownBits = reg.slot.width == Width::Wide ? UINT64_MAX : UINT32_MAX;
    std::array<std::optional<std::uint64_t>, 2> starts;
    for (const int lane : Lanes(lanes)) {
        const std::uint64_t start =
            (readLane(warp.registers, reg.slot, lane) - lane % reg.form.lanesOfRow() * reg.form.step) & ownBits;
        if (std::exchange(starts[lane / reg.form.lanesOfRow()], start).value_or(start) != start)
            return std::nullopt;
    }
    // A row without lanes takes after the other, so that its addresses are in range.
    return RowStarts{starts[0].value_or(starts[1].value_or(0)), starts[1].value_or(starts[0].value_or(0))};
}

} // namespace

MachineCode::MachineCode(const Code& code, const Analysis& analysis, const Llvm& llvm, InstructionSet limit)
    : m_code(code), m_translation(translate(code, analysis, llvm.attributesFor(limit))), m_siteAt(code.ops.size(), -1),
      m_function(llvm.compile(std::exchange(m_translation.text, {}))) {
    for (int number = 0; number < std::ssize(m_translation.sites); ++number) {
        const Site& site = m_translation.sites[number];
        const Op* at = site.groups[0].at;
        if (site.kind != Site::Kind::Handover)
            m_siteAt[at - code.ops.data()] = number;
        m_isAtSyncThreads.push_back(site.kind == Site::Kind::Barrier &&
                                    at[-1].form == static_cast<int>(BarrierVariant::Plain));
    }
}

const Op* MachineCode::takeTurn(Warp& warp) const {
    const int start = warp.parked.site >= 0 ? std::exchange(warp.parked.site, -1) : takeOver(warp);
    return start < 0 ? warp.runNext() : endTurn(warp, runFrom(warp, start));
}

bool MachineCode::canStart(Warp& warp) const {
    const Site& start = m_translation.sites[startSite];
    return start.groups.size() == 1 && start.registers.empty() && suits(warp);
}

void MachineCode::makeReady(Warp& warp, int site) const {
    if (site == startSite)
        return; // It is as Warp::start() has left it.
    warp.add({m_translation.sites[site].groups[0].at, warp.existing});
    warp.parked.site = site;
}

const Op* MachineCode::endTurn(Warp& warp, int end) const {
    if (warp.live == 0) {
        rethrowFromCallback();
        return nullptr;
    }

    const Site& site = m_translation.sites[end];
    const Op* at = site.groups[0].at;
    const Mask lanes = parkedAs<Mask>(warp, site.groups[0].offset);
    if (site.kind == Site::Kind::LoopHead && lanes != 0) {
        warp.add({at, lanes});
    } else if (site.kind == Site::Kind::Barrier && lanes == warp.live) {
        warp.suspend(at - 1, lanes, Warp::Wait::Barrier);
    } else {
        handOver(site, site.kind == Site::Kind::Barrier ? at - 1 : at, warp);
        return warp.runNext();
    }
    warp.parked.site = end;
    return nullptr;
}

bool MachineCode::suits(Warp& warp) const {
    if (!warp.parked.suitsCode) {
        warp.parked.makeRoom(m_translation.parkedBytes);
        warp.parked.suitsCode = std::ranges::all_of(m_translation.assumptions, [&](const ParkedRegister& reg) {
            return rowStartsOf(reg, warp.existing, warp).has_value();
        });
    }
    return *warp.parked.suitsCode;
}

/// Parks a warp that the interpreter has, or that has just started. Returns the site; -1 where the warp stands at none,
/// or is not as the code expects it there.
int MachineCode::takeOver(Warp& warp) const {
    const int number = m_siteAt[warp.ready[warp.readyCount - 1].at - m_code.ops.data()];
    if (number < 0 || warp.suspendedCount > 0 || !suits(warp))
        return -1;

    // Both lists are in the order of the code, the one forwards and the other backwards.
    const Site& site = m_translation.sites[number];
    int unplaced = warp.readyCount;
    for (const ParkedGroup& group : site.groups) {
        const bool isHere = unplaced > 0 && warp.ready[unplaced - 1].at == group.at;
        parkedAs<Mask>(warp, group.offset) = isHere ? warp.ready[--unplaced].lanes : 0;
    }
    if (unplaced > 0)
        return -1;

    for (const ParkedRegister& reg : site.registers) {
        std::byte* place = warp.parked.bytes() + reg.offset;
        if (reg.form.isVector())
            std::memcpy(place, warp.registers + reg.slot.offset, bytesOf(reg.slot.width));
        else if (const std::optional<RowStarts> starts = rowStartsOf(reg, lanesNeeding(reg, site, warp), warp))
            std::memcpy(place, starts->data(), reg.form.rows * sizeof(std::uint64_t));
        else
            return -1;
    }
    return number;
}

/// Gives a parked warp to the interpreter. Registers may share a slot there, so each is written only in its own lanes.
void MachineCode::handOver(const Site& site, const Op* running, Warp& warp) {
    for (const ParkedRegister& reg : site.registers) {
        for (const int lane : Lanes(lanesNeeding(reg, site, warp))) {
            std::uint64_t bits = reg.form.isVector()
                                     ? readLane(warp.parked.bytes(), {reg.offset, reg.slot.width}, lane)
                                     : parkedAs<RowStarts>(warp, reg.offset)[lane / reg.form.lanesOfRow()] +
                                           lane % reg.form.lanesOfRow() * reg.form.step;
            if (reg.hasRawNans)
                bits = toStored(canonical(fromStored<float>(static_cast<std::uint32_t>(bits))));
            writeLane(warp.registers, reg.slot, lane, bits);
        }
    }
    for (const ParkedGroup& group : site.groups) {
        if (const Mask lanes = parkedAs<Mask>(warp, group.offset))
            warp.add({&group == site.groups.data() ? running : group.at, lanes});
    }
}

} // namespace kp::sim::jit
