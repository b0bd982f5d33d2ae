// Who wrote a cell, or every cell of a buffer. Swaps move memory from name to name, so records go by memory.
#include "inspect/cell_block.h"
#include "model/number.h"
#include "platform/format.h"
#include "sim/checks/shadow.h"
#include "sim/debug/cell_names.h"
#include "sim/debug/replay.h"

#include <cstring>

namespace kp {

namespace sim {

namespace {

constexpr std::size_t mostWrites = 200;
constexpr std::size_t mostReads = 32;

struct LaneRead {
    const Array* array;
    std::int64_t offset;
    int bytes;
    int line;
    std::array<std::byte, 16> value;
};

/// The last reads of a thread.
struct ReadLog {
    std::array<LaneRead, mostReads> ring;
    std::size_t count = 0;
};

/// A write whose words wait for the end of its launch, since most are dropped before that.
struct RawWrite {
    CellWrite write;
    const std::byte* element;
    std::vector<std::byte> before;
    std::vector<std::byte> after;
    ReadLog reads;
};

struct Traced {
    BufferLayout layout;
    std::int64_t cell = 0;
    std::deque<RawWrite> raw;
    std::deque<CellWrite> writes;
    std::int64_t writeCount = 0;
    std::vector<std::int32_t> blocks; ///< By cell; -1 where no kernel has written it.
    std::vector<std::int32_t> threads;
    std::vector<std::int32_t> reads;
};

std::string describeValue(const NamedCell& cell, std::span<const std::byte> value) {
    std::vector<Leaf> leaves = leavesOf(cell.layout.type);
    std::vector<Leaf> read;
    // A wide access covers several elements, and a narrow one a field.
    for (std::size_t start = 0; start < cell.offsetInElement + value.size(); start += cell.layout.type.size) {
        for (Leaf leaf : leaves) {
            leaf.offset += start - cell.offsetInElement;
            if (leaf.offset < value.size() && leaf.offset + sizeOf(leaf.scalar) <= value.size())
                read.push_back(leaf);
        }
    }
    return read.empty() ? "" : formatElement(read, value.data());
}

class Tracer final : public Watcher {
public:
    Tracer(TraceRequest request, std::vector<std::string> names)
        : m_request(std::move(request)), m_names(std::move(names)) {}

    bool look(Replay& replay) override {
        if (m_request.iterations && place.iteration >= m_request.iterations)
            return false;
        m_replay = &replay;
        m_ofArray.clear();
        m_timesWritten.clear();
        std::deque<BlockObserver> observers;
        const bool goesOn = replay.run(false, [&] { return &observers.emplace_back(*this); });
        for (auto& [tag, traced] : m_traced)
            putIntoWords(traced);
        ++m_launches;
        return goesOn;
    }

    void finish(const BufferReader& buffer, int tag, Report& report) override {
        Traced& traced = tracedWith(tag, buffer.layout);
        traced.layout = buffer.layout;
        if (m_request.cell.empty()) {
            m_mapped = &traced;
            return;
        }
        std::vector<std::byte> element(buffer.layout.type.size);
        buffer.read(traced.cell, element);
        std::uint8_t isKnown = 1;
        if (buffer.readKnown)
            buffer.readKnown(traced.cell, {&isKnown, 1});
        const NamedCell cell{.layout = buffer.layout, .index = traced.cell};
        report.product = CellHistory{cell.text(),
                                     isKnown ? describeValue(cell, element) : "",
                                     {traced.writes.begin(), traced.writes.end()},
                                     traced.writeCount - std::ssize(traced.writes)};
    }

    std::vector<BufferReader> buffers() const override {
        if (!m_mapped)
            return {};
        return {mapOf("block", m_mapped->blocks, 1), mapOf("warp", m_mapped->threads, warpSize),
                mapOf("thread", m_mapped->threads, 1), mapOf("reads", m_mapped->reads, 1)};
    }

private:
    class BlockObserver final : public Observer {
    public:
        explicit BlockObserver(Tracer& tracer) : m_tracer(tracer) {}

        void blockStarts(Block& block) override {
            m_logs.resize(m_tracer.m_request.cell.empty() ? 0 : block.warps().size() * warpSize);
            for (ReadLog& log : m_logs)
                log.count = 0;
        }
        void blockEnds(Block&) override { m_tracer.settleWrites(); }

        void access(Warp& warp, const WarpAccess& access) override {
            m_tracer.settleWrites();
            if (Traced* traced = m_tracer.tracedIn(*access.array))
                m_tracer.follow(*traced, warp, access, m_logs);
            if (m_logs.empty() || access.op->detail->access != AccessKind::Read || access.array->isLocal() ||
                access.array->facts.space == ArrayFacts::Space::RowTable)
                return;
            const std::byte* memory = warp.hostOf(warp.regions[access.array->region]);
            const int bytes = std::min(access.op->detail->accessBytes(), 16);
            for (const int lane : Lanes(access.lanes)) {
                ReadLog& log = m_logs[warp.index * warpSize + lane];
                LaneRead& read = log.ring[log.count++ % mostReads] = {access.array, access.offsetOf(lane), bytes,
                                                                      warp.lineOf(access.op, lane)};
                std::memcpy(read.value.data(), memory + read.offset, bytes);
            }
        }

    private:
        Tracer& m_tracer;
        std::vector<ReadLog> m_logs; ///< By thread.
    };

    Traced& tracedWith(int tag, const BufferLayout& layout) {
        const auto [entry, isNew] = m_traced.try_emplace(tag, Traced{.layout = layout});
        Traced& traced = entry->second;
        if (isNew && m_request.cell.empty()) {
            traced.blocks.assign(layout.elements(), -1);
            traced.threads = traced.blocks;
            traced.reads.assign(layout.elements(), 0);
        } else if (isNew) {
            try {
                traced.cell = parseIndex(m_request.cell, layout, 0);
            } catch (const InputError& error) {
                throw FindingError({.message = formatted("there is no cell {}[{}]: {}", m_request.buffer,
                                                         m_request.cell, error.what())});
            }
        }
        return traced;
    }

    Traced* tracedIn(const Array& array) {
        if (array.facts.space != ArrayFacts::Space::Buffer)
            return nullptr;
        const auto [known, isNew] = m_ofArray.try_emplace(array.facts.tag);
        if (isNew && std::ranges::count(m_names, layoutOf(array.facts.tag).name) > 0)
            known->second = &tracedWith(array.facts.tag, layoutOf(array.facts.tag));
        return known->second;
    }

    void follow(Traced& traced, const Warp& warp, const WarpAccess& access, const std::vector<ReadLog>& logs) {
        const BufferLayout& layout = traced.layout;
        const auto size = static_cast<std::int64_t>(layout.type.size);
        const AccessKind kind = access.op->detail->access;
        if (kind == AccessKind::Read && !logs.empty())
            return;
        for (const int lane : Lanes(access.lanes)) {
            const std::int64_t offset = access.offsetOf(lane) + (access.array->facts.row ? access.array->offset : 0);
            for (std::int64_t stored = offset / size; stored * size < offset + access.op->detail->accessBytes();
                 ++stored) {
                const std::int64_t cell = stored / layout.pitch * layout.columns() + stored % layout.pitch;
                if (stored % layout.pitch >= layout.columns() || cell >= layout.elements())
                    continue;
                if (!logs.empty()) {
                    if (cell == traced.cell)
                        noteWrite(traced, warp, access, lane, stored * size, logs[warp.index * warpSize + lane]);
                    continue;
                }
                traced.reads[cell] += kind != AccessKind::Write;
                if (kind != AccessKind::Read) {
                    traced.blocks[cell] = static_cast<std::int32_t>(warp.block->index());
                    traced.threads[cell] = warp.index * warpSize + lane;
                }
            }
        }
    }

    void noteWrite(Traced& traced, const Warp& warp, const WarpAccess& access, int lane, std::int64_t offset,
                   const ReadLog& reads) {
        const Array& whole = access.array->facts.row ? *access.array->whole : *access.array;
        const ThreadAt who = warp.threadAt(access.op, lane);
        const std::int64_t inArray = offset - (access.array->facts.row ? access.array->offset : 0);
        const std::byte* element = whole.host + offset;
        const auto size = static_cast<std::int64_t>(traced.layout.type.size);
        const bool wasSet = traced.writeCount++ > 0 || !whole.shadow || whole.shadow->anySet(offset, size);
        if (traced.raw.size() == mostWrites)
            traced.raw.pop_front();
        traced.raw.push_back({.write = {.deed = {.kind = Deed::Kind::Writes,
                                                 .launch = place,
                                                 .launchesBefore = m_launches,
                                                 .block = who.block,
                                                 .thread = who.thread,
                                                 .line = who.line,
                                                 .index = inArray / access.array->facts.elementBytes,
                                                 .timesBefore = m_timesWritten[{who.block, who.thread, who.line}]++},
                                        .isAtomic = who.access == AccessKind::Atomic},
                              .element = element,
                              .before = {element, element + (wasSet ? size : 0)},
                              .reads = reads});
        m_unsettled = &traced;
    }

    /// An observer hears of a write before it is made, so what was written is read at the next event.
    void settleWrites() {
        if (!m_unsettled)
            return;
        Traced& traced = *std::exchange(m_unsettled, nullptr);
        for (auto write = traced.raw.rbegin(); write != traced.raw.rend() && write->after.empty(); ++write)
            write->after.assign(write->element, write->element + traced.layout.type.size);
    }

    void putIntoWords(Traced& traced) {
        const auto tag = std::ranges::find(m_ofArray, &traced, &std::pair<const int, Traced*>::second);
        for (RawWrite& raw : std::exchange(traced.raw, {})) {
            const NamedCell cell{.layout = layoutOf(tag->first), .index = traced.cell};
            CellWrite& write = traced.writes.emplace_back(std::move(raw.write));
            write.kernel = m_replay->launch.kernel->name;
            write.cell = cell.text();
            write.before = describeValue(cell, raw.before);
            write.after = describeValue(cell, raw.after);
            write.earlierReads = static_cast<std::int64_t>(raw.reads.count - std::min(raw.reads.count, mostReads));
            for (auto number = static_cast<std::size_t>(write.earlierReads); number < raw.reads.count; ++number) {
                const LaneRead& read = raw.reads.ring[number % mostReads];
                const NamedCell source = nameCell(*read.array, read.offset, m_replay->image, *this);
                write.reads.push_back({source.text(), describeValue(source, std::span(read.value).first(read.bytes)),
                                       read.line, source.isBuffer ? source.layout.name : "", source.index});
            }
            if (traced.writes.size() > mostWrites)
                traced.writes.pop_front();
        }
    }

    BufferReader mapOf(std::string_view what, const std::vector<std::int32_t>& numbers, int divisor) const {
        const BufferLayout& layout = m_mapped->layout;
        return {.layout = {formatted("{}: {}", layout.name, what), builtinType("int").value_or(Type()), layout.shape,
                           layout.columns()},
                .read =
                    [&numbers, divisor](std::int64_t first, std::span<std::byte> out) {
                        for (std::size_t at = 0; at < out.size() / 4; ++at) {
                            const std::int32_t number = numbers[first + at] / divisor;
                            std::memcpy(&out[4 * at], &number, 4);
                        }
                    },
                .readKnown =
                    [&numbers](std::int64_t first, std::span<std::uint8_t> out) {
                        std::transform(&numbers[first], &numbers[first] + out.size(), out.begin(),
                                       [](std::int32_t number) { return number >= 0; });
                    }};
    }

    TraceRequest m_request;
    std::vector<std::string> m_names;
    Replay* m_replay = nullptr;
    std::int64_t m_launches = 0;
    std::map<int, Traced> m_traced;   ///< By tag.
    std::map<int, Traced*> m_ofArray; ///< The same for this launch, with null for the others.
    std::map<std::tuple<Dim3, Dim3, int>, std::int64_t> m_timesWritten;
    Traced* m_unsettled = nullptr;
    const Traced* m_mapped = nullptr;
};

} // namespace

} // namespace sim

std::unique_ptr<Watcher> makeTracer(const TraceRequest& request, std::vector<std::string> names) {
    return std::make_unique<sim::Tracer>(request, std::move(names));
}

} // namespace kp
