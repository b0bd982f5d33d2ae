#include "gpu/checked_code.h"

#include "explain/incident_log.h"
#include "gpu/touch_sample.h"
#include "platform/format.h"

#include <algorithm>
#include <cstring>
#include <random>

namespace kp::gpu {

namespace {

constexpr std::uint32_t stopOrder = ~0U;
constexpr unsigned mappedToDevice = 2; // CU_MEMHOSTALLOC_DEVICEMAP

// As resources/gpu/checks.ptx has them.
struct StateHeader {
    std::uint32_t failedLaunch = 0;
    std::uint32_t tableRows = 0;
    Address table = 0;
    Address launchNumber = 0;
    std::uint64_t freedMark = 0;
};
static_assert(sizeof(StateHeader) == stateHeaderBytes);

struct SiteRecord {
    /// Each has a thread's number, inverted, above 24 bits of its facts. So three atomic maxima agree on the first
    /// thread. The facts are the low and the high half of a signed offset of 48 bits, and the array.
    std::array<std::uint64_t, 3> first;
    std::int64_t furthestOffset;
    std::int64_t count;
    std::array<std::uint32_t, GridMap::side> map; ///< As GridMap::rows.

    /// The block's index times 1,024, plus the thread's number in it.
    std::int64_t thread() const { return static_cast<std::int64_t>(~first[0] >> 24); }
    std::int64_t offset() const {
        return static_cast<std::int64_t>(first[1] << 40 | (first[0] & 0xFFFFFF) << 16) >> 16;
    }
    std::size_t array() const { return first[2] & 0xFFFFFF; }
};
static_assert(sizeof(SiteRecord) == siteRecordBytes);

/// A driver refuses PTX of a later version than its own, though it knows nearly all that is in it.
void lowerVersion(std::string& ptx, int driverVersion) {
    // CUDA 11.x has PTX 7.x, and so on. CUDA 12.6 brought no new version, so the later ones of 12 are one behind.
    const int minor = driverVersion % 1000 / 10;
    const std::string known =
        formatted("{}.{}", driverVersion / 1000 - 4, driverVersion / 1000 == 12 && minor > 5 ? minor - 1 : minor);
    const std::size_t at = ptx.find(".version ") + std::strlen(".version ");
    if (driverVersion < 14000 && ptx.compare(at, known.size(), known) > 0)
        ptx.replace(at, known.size(), known);
}

/// The heap outlives a run, and with it the marks of that run.
std::uint64_t newFreedMark() { return std::uint64_t{0x7FF5'F4EE} << 32 | std::random_device()(); }

std::uint64_t sizeOf(const Bounds& array) { return array.bytes & ~Bounds::freedBit; }

Incident::Cause causeOf(const Site& site, const Incident& incident) {
    using Cause = Incident::Cause;
    switch (site.kind) {
    case Site::Kind::Assert: return Cause::AssertFailed;
    case Site::Kind::Trap: return Cause::Trap;
    case Site::Kind::GridSync: return Cause::GridSyncInOrdinaryLaunch;
    case Site::Kind::Loop: return Cause::Timeout;
    case Site::Kind::Access: break;
    }
    // Without an array, the offset is the address. A small one is null plus an index.
    if (incident.array.space == ArrayFacts::Space::None)
        return std::abs(incident.offset) < std::int64_t{1} << 36 ? Cause::NullPointer : Cause::WildPointer;
    return incident.offset < 0 || incident.offset + site.bytes > incident.array.bytes ? Cause::OutsideArray
                                                                                      : Cause::Misaligned;
}

} // namespace

CheckedCode::CheckedCode(const Program& program, const DeviceInfo& device)
    : m_code(instrument(program, device)),
      m_freedMark(program.optimisedPtx.find(" malloc") != std::string::npos ? newFreedMark() : 0) {
    lowerVersion(m_code.ptx, driver().version);
    m_module = create<Module>("loading the checked code", driver().moduleLoadData, m_code.ptx.c_str());
    std::size_t bytes = 0;
    check(driver().moduleGetGlobal(&m_state, &bytes, module(), "kp_state"), "loading the checked code");
    if (m_code.samplesTouches)
        check(driver().moduleGetGlobal(&m_touchSample, &bytes, module(), touchSampleSymbol),
              "loading the checked code");
    m_sideStream = create<Stream>("making a stream", driver().streamCreate, nonBlockingStream);
    void* shared = nullptr;
    check(driver().memHostAlloc(&shared, sizeof(Shared), mappedToDevice), "sharing memory with the GPU");
    if (!shared)
        throw InputError("the driver shares no memory with the host");
    m_shared.reset(new (shared) Shared{0, stopOrder});

    m_table[0] = {};
    for (std::size_t array = 0; array < m_code.arraySymbols.size(); ++array) {
        if (Address start = 0;
            driver().moduleGetGlobal(&start, &bytes, module(), m_code.arraySymbols[array].c_str()) == success)
            m_table[start] = {start, bytes, array};
    }
}

void CheckedCode::emptyArray(Address start) {
    m_table[start].bytes |= Bounds::freedBit;
    m_wholeArrays.at(start).bytes |= Bounds::freedBit;
    m_freedArrays.insert(m_wholeArrays.at(start).array);
    m_isTableSent = false;
}

void CheckedCode::setElementBytes(Address start, std::int64_t elementBytes) {
    m_code.arrays[m_wholeArrays.at(start).array].elementBytes = elementBytes;
}

void CheckedCode::addArray(Address start, ArrayFacts facts) {
    if (!facts.row) {
        // Freed arrays that lay there are forgotten now.
        const Address end = start + facts.bytes;
        m_table.erase(m_table.lower_bound(start), m_table.upper_bound(end));
        m_wholeArrays.erase(m_wholeArrays.lower_bound(start), m_wholeArrays.upper_bound(end));
    }
    m_table[start] = {start, static_cast<std::uint64_t>(facts.bytes), m_code.arrays.size()};
    if (!facts.row)
        m_wholeArrays[start] = m_table[start];
    m_code.arrays.push_back(std::move(facts));
    m_isTableSent = false;
}

void CheckedCode::prepare() {
    m_shared->launch = 0;
    if (std::exchange(m_isTableSent, true) && !m_hasRecords)
        return;
    m_hasRecords = false;
    check(driver().ctxSynchronize(), "preparing the checks"); // An order to stop may still be on its way.
    std::vector<Bounds> rows(m_table.size());
    std::ranges::transform(m_table, rows.begin(), [](const auto& entry) { return entry.second; });
    m_tableOnGpu = allocateMemory(rows.size() * sizeof(Bounds));
    std::vector<std::byte> state(stateHeaderBytes + siteRecordBytes * m_code.sites.size());
    const StateHeader header{0, static_cast<std::uint32_t>(rows.size()), m_tableOnGpu.get(),
                             reinterpret_cast<Address>(&m_shared->launch), m_freedMark};
    std::memcpy(state.data(), &header, sizeof header);
    check(driver().memcpyHtoD(m_tableOnGpu.get(), rows.data(), rows.size() * sizeof(Bounds)), "preparing the checks");
    check(driver().memcpyHtoD(m_state, state.data(), state.size()), "preparing the checks");
    check(driver().ctxSynchronize(), "preparing the checks");
}

Bounds CheckedCode::boundsOfArgument(Address pointer) const {
    // A module's own variable is in the table only.
    const Bounds& holder = rowBefore(pointer);
    if (holder.array < m_code.arraySymbols.size() && pointer - holder.start <= holder.bytes)
        return holder;
    if (m_wholeArrays.empty() || pointer == 0)
        return {};
    // "a - 1" lies outside its buffer, so the nearest is meant. A pointer of the host has none.
    const auto distanceTo = [pointer](const Bounds& array) {
        return pointer < array.start ? array.start - pointer
                                     : std::max(pointer - array.start, sizeOf(array)) - sizeOf(array);
    };
    const auto above = m_wholeArrays.upper_bound(pointer);
    const Bounds& before = (above == m_wholeArrays.begin() ? above : std::prev(above))->second;
    const Bounds& nearest =
        above != m_wholeArrays.end() && distanceTo(above->second) < distanceTo(before) ? above->second : before;
    if (const bool isFarFromAll = distanceTo(nearest) >> 40 != 0; isFarFromAll)
        return {};
    return {nearest.start, nearest.bytes & Bounds::freedBit ? 0 : nearest.bytes, nearest.array};
}

std::vector<std::byte> CheckedCode::argumentsFor(const Launch& launch, std::size_t step) const {
    std::vector<std::byte> bytes = launch.arguments;
    bytes.resize(roundUp<std::size_t>(bytes.size(), 8));
    const auto append = [&bytes](const auto& value) {
        std::ranges::copy(std::as_bytes(std::span(&value, 1)), std::back_inserter(bytes));
    };
    append(static_cast<std::uint32_t>(step + 1));
    append(std::uint32_t{launch.isCooperative});
    for (const std::size_t offset : m_code.pointerArguments.at(launch.kernel->symbol)) {
        Address pointer = 0;
        std::memcpy(&pointer, &launch.arguments[offset], sizeof pointer);
        append(boundsOfArgument(pointer));
    }
    return bytes;
}

void CheckedCode::interrupt() const {
    m_hasRecords = true;
    driver().memcpyHtoDAsync(m_state, &m_shared->stopOrder, sizeof stopOrder, m_sideStream.get());
}

std::optional<std::size_t> CheckedCode::failedStep() const {
    std::uint32_t launch = 0;
    check(driver().memcpyDtoH(&launch, m_state, sizeof launch), "reading what the checks found");
    m_hasRecords |= launch != 0;
    return launch == 0 ? std::nullopt : std::optional<std::size_t>(lastStep());
}

std::string CheckedCode::textAt(Address address) const {
    const Bounds& array = rowBefore(address);
    std::string text(address - array.start < array.bytes ? array.start + array.bytes - address : 0, '\0');
    if (!text.empty())
        driver().memcpyDtoH(text.data(), address, text.size());
    return text.substr(0, text.find('\0'));
}

std::vector<Incident> CheckedCode::incidents(const Launch& launch) const {
    std::vector<SiteRecord> records(m_code.sites.size());
    if (!records.empty())
        check(driver().memcpyDtoH(records.data(), m_state + stateHeaderBytes, records.size() * siteRecordBytes),
              "reading what the checks found");
    IncidentLog log;
    for (std::size_t number = 0; number < records.size(); ++number) {
        const SiteRecord& record = records[number];
        const Site& site = m_code.sites[number];
        if (record.count == 0)
            continue;
        // An assertion has the address of its text for an offset, which must lose the copies of its sign bit.
        Incident incident{
            .who = ThreadAt{placeOf(record.thread() / 1024, launch.grid), placeOf(record.thread() % 1024, launch.block),
                            site.line, site.access},
            .count = record.count,
            .array = record.array() < m_code.arrays.size() ? m_code.arrays[record.array()] : ArrayFacts{},
            .offset = record.offset(),
            .furthestOffset = record.furthestOffset,
            .accessBytes = site.bytes,
            .detail = site.kind == Site::Kind::Assert ? textAt(static_cast<Address>(record.offset()) << 16 >> 16) : ""};
        if (incident.array.space == ArrayFacts::Space::DynamicShared)
            incident.array.bytes = launch.sharedBytes;
        const bool isFreed = record.array() == Bounds::freedOnHeap || m_freedArrays.contains(record.array());
        incident.cause = isFreed ? Incident::Cause::FreedPointer : causeOf(site, incident);
        incident.affected.mark(launch.grid, launch.block, incident.who->block, incident.who->thread);
        std::copy_n(record.map.begin(), incident.affected.rows.size(), incident.affected.rows.begin());
        log.add(std::move(incident));
    }
    return log.take();
}

bool CheckedCode::startSampling(StreamTag* stream) const {
    if (!m_touchSample)
        return false;
    check(driver().memsetD8Async(m_touchSample, 0, touchSampleBytes(), stream), "preparing the checks");
    // The first word switches the sampling on.
    check(driver().memsetD8Async(m_touchSample, 1, 1, stream), "preparing the checks");
    return true;
}

std::shared_ptr<const Touches> CheckedCode::endSampling(StreamTag* stream) const {
    std::vector<std::uint64_t> sample(touchSampleBytes() / sizeof(std::uint64_t));
    check(driver().memcpyDtoH(sample.data(), m_touchSample, touchSampleBytes()), "reading what the checks found");
    check(driver().memsetD8Async(m_touchSample, 0, 1, stream), "reading what the checks found");
    std::map<Address, ByTouch<std::vector<ByteRange>>> ranges;
    for (const auto& [address, bytes, touch] : readTouchSample(sample)) {
        const Bounds& array = rowBefore(address);
        if (array.start != 0 && address - array.start + bytes <= sizeOf(array))
            ranges[array.start][touch].push_back({static_cast<std::int64_t>(address - array.start), bytes});
    }
    auto touches = std::make_shared<Touches>();
    for (auto& [start, byTouch] : ranges) {
        Touches::OfArray& noted = touches->arrays.emplace_back(start, m_code.arrays[m_table.at(start).array]);
        noted.effect = WriteEffect::Unknown;
        for (const Touch touch : allTouches)
            noted.bytes[touch] = ByteSet(std::move(byTouch[touch]));
    }
    return touches;
}

} // namespace kp::gpu
