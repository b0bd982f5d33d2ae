#pragma once

#include "device/touches.h"
#include "gpu/driver.h"
#include "gpu/instrument.h"

#include <set>

namespace kp::gpu {

/// The host's side of a program with checks: it tells kernels where the arrays are, and reads what they found.
class CheckedCode {
public:
    /// Throws FindingError or InputError where the driver does not take the code.
    CheckedCode(const Program& program, const DeviceInfo& device);

    ModuleTag* module() const { return m_module.get(); }
    /// Whether a fault can be told to its launch when several run in a row.
    bool knowsLaunches() const { return !m_code.hasSitesInFunctions; }

    /// A row is looked up before its buffer, but a kernel's argument means the buffer.
    void addArray(Address start, ArrayFacts facts);
    /// For memory that is freed. Accesses are still blamed on it, until its place is used again.
    void emptyArray(Address start);
    void setElementBytes(Address start, std::int64_t elementBytes);
    /// Before launches: sends the arrays to the GPU, and clears what earlier launches left.
    void prepare();
    /// With what the checks need behind them. `step` is the launch's place among those that are run in a row.
    std::vector<std::byte> argumentsFor(const Launch& launch, std::size_t step) const;

    /// Safe while kernels run: their loops end, and so do the launches that have not begun.
    void interrupt() const;
    /// The last that began. It can be read even after the GPU is lost.
    std::size_t lastStep() const { return std::max<std::size_t>(m_shared->launch, 1) - 1; }
    /// Of a word that is 0 until a thread fails or is interrupted.
    Address failureWord() const { return m_state; }
    /// The step in which a thread failed, or that was interrupted.
    std::optional<std::size_t> failedStep() const;
    std::vector<Incident> incidents(const Launch& launch) const;

    /// The launches from now on note some of their accesses. False where the code cannot.
    bool startSampling(StreamTag* stream) const;
    /// Once they have ended.
    std::shared_ptr<const Touches> endSampling(StreamTag* stream) const;

private:
    /// Memory of the host that the GPU can reach.
    struct Shared {
        volatile std::uint32_t launch; ///< The number of the last launch that began, which that launch writes.
        std::uint32_t stopOrder;       ///< A constant. An asynchronous copy needs its source in such memory.
    };

    /// Unknown for a pointer that is near no array.
    Bounds boundsOfArgument(Address pointer) const;
    /// The last row of m_table that starts at or before the address. It may end before it.
    const Bounds& rowBefore(Address address) const { return std::prev(m_table.upper_bound(address))->second; }
    /// A string in the GPU's memory.
    std::string textAt(Address address) const;

    Instrumented m_code;
    Module m_module;
    Address m_state = 0;                     ///< Of kp_state.
    Address m_touchSample = 0;               ///< 0 where the code takes no samples.
    std::uint64_t m_freedMark;               ///< What free() fills a block with; 0 where kernels do not use malloc.
    std::set<std::size_t> m_freedArrays;     ///< By their numbers.
    std::map<Address, Bounds> m_wholeArrays; ///< The buffers, by their starts.
    /// What kp_find searches: the module's variables, and each buffer or else its rows. An empty row at address 0 lies
    /// before all others.
    std::map<Address, Bounds> m_table;
    Memory m_tableOnGpu;
    bool m_isTableSent = false;        ///< The GPU has m_table as it is now.
    mutable bool m_hasRecords = false; ///< kp_state has a failure or an order to stop, and must be cleared.
    std::unique_ptr<Shared, Release<&Driver::memFreeHost>> m_shared;
    Stream m_sideStream; ///< The order to stop must not wait behind the kernels.
};

} // namespace kp::gpu
