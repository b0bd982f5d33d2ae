#include "host/runtime/transfers.h"

#include "host/runtime/host_faults.h"
#include "host/runtime/unwritten_output.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::host {

namespace {

/// cudaMemcpyKind
enum Direction : std::uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Inferred };
constexpr std::array<std::string_view, 4> directionNames{"HostToHost", "HostToDevice", "DeviceToHost",
                                                         "DeviceToDevice"};

struct Extent {
    std::size_t width; ///< In bytes.
    std::size_t rows;
    std::size_t layers;

    double bytes() const {
        return static_cast<double>(width) * static_cast<double>(rows) * static_cast<double>(layers);
    }
    bool isEmpty() const { return width == 0 || rows == 0 || layers == 0; }
};

/// One end of a copy.
struct Side : kpad::Rows {
    std::string_view role;
    Block* block;

    /// Managed and pinned memory are reached as the host's.
    bool isOnDevice() const { return block && !block->onHost; }
    bool isManaged() const {
        return block && block->onHost && (block->kind == Block::Kind::Managed || block->kind == Block::Kind::Variable);
    }
    std::int64_t offset() const { return static_cast<std::int64_t>(address - block->start()); }
};

class Transfer {
public:
    Transfer(Context& context, Allocations& allocations, Order& order, const Extent& extent, bool isAsync)
        : m_context(context), m_allocations(allocations), m_order(order), m_extent(extent), m_isAsync(isAsync) {}

    void copy(const kpad::Rows& destination, const kpad::Rows& source, int direction) const {
        if (direction < 0 || direction > Inferred)
            m_context.fail(InvalidMemcpyDirection, "its last argument is no direction",
                           "the size comes third, and the direction last");
        if (m_extent.isEmpty())
            return;
        const Side to = checked(destination, "destination");
        const Side from = checked(source, "source");
        const bool wantsDeviceTarget = direction == HostToDevice || direction == DeviceToDevice;
        const bool wantsDeviceSource = direction == DeviceToHost || direction == DeviceToDevice;
        if ((wantsDeviceTarget && !to.block) || (wantsDeviceSource && !from.block))
            refuseDirection(to, from, direction);
        for (const auto& [side, access] : {std::pair{to, AccessKind::Write}, {from, AccessKind::Read}}) {
            if (!side.isOnDevice())
                requireHostRange(m_context, m_allocations, side.address, spanOf(side), access);
        }
        if (to.isOnDevice() && !from.isOnDevice() && to.offset() == 0) {
            to.block->copyLine = m_context.call.line;
            to.block->copiedBytes = static_cast<std::int64_t>(spanOf(to));
            to.block->unsetSource.clear();
        }
        if (from.isOnDevice() && !to.isOnDevice()) {
            warnOfCopiedCells(m_context, *from.block, m_extent.rows * m_extent.layers, m_extent.width,
                              [&](std::size_t row) { return startOf(from, row); });
            m_allocations.unset().noteCopyToHost(to.address, static_cast<std::int64_t>(spanOf(to)), *from.block);
        }
        m_order.label(to.block ? to.block->variable : "the host");
        note(from, Touch::Read);
        note(to, Touch::Write);
        schedule(to, from);
        if (blocksHost(to, from))
            m_order.blockHost();
        if (isDense(to) && isDense(from))
            return copyBytes(to, to.address, from, from.address, spanOf(to));
        for (std::size_t row = 0; row < m_extent.rows * m_extent.layers; ++row) {
            m_context.process.noteStep();
            copyBytes(to, startOf(to, row), from, startOf(from, row), m_extent.width);
        }
    }

    void fill(const kpad::Rows& destination, std::uint32_t value, std::size_t valueBytes) const {
        if (m_extent.isEmpty())
            return;
        const Side to = checked(destination, "destination");
        if (!to.block)
            m_context.fail(InvalidValue, nameOf(to) + " is the host's memory",
                           "use memset() for that, or pass the device's pointer without &");
        if (valueBytes != 1 && valueBytes != 2 && valueBytes != 4)
            m_context.fail(InvalidValue, "an element has 1, 2 or 4 bytes");
        m_order.label(to.block->variable);
        note(to, Touch::Write);
        if (CardSchedule* card = m_context.schedule())
            card->addFill(m_extent.bytes(), m_order.position());
        if (!m_isAsync && !to.isOnDevice())
            m_order.blockHost();
        for (std::size_t row = 0; row < m_extent.rows * m_extent.layers; ++row) {
            m_context.process.noteStep();
            if (to.isOnDevice() && (valueBytes == 1 || value == 0))
                m_context.device.fill(startOf(to, row), static_cast<std::byte>(value), m_extent.width);
            else
                fillInPieces(to, startOf(to, row), value, valueBytes);
        }
    }

private:
    /// As "API synchronization behavior" in the runtime's manual has it.
    bool blocksHost(const Side& to, const Side& from) const {
        if (!m_isAsync)
            return !to.isOnDevice() || !from.isOnDevice();
        const auto isHosts = [](const Side& side) { return !side.isOnDevice() && !side.isManaged(); };
        return !to.block || (isHosts(to) && isHosts(from));
    }

    void schedule(const Side& to, const Side& from) const {
        using enum CardSchedule::Route;
        const bool endsOnCard = to.isOnDevice() || to.isManaged();
        const bool startsOnCard = from.isOnDevice() || from.isManaged();
        if (CardSchedule* card = m_context.schedule(); card && (endsOnCard || startsOnCard))
            card->addCopy(m_extent.bytes(),
                          !startsOnCard ? ToDevice
                          : endsOnCard  ? OnDevice
                                        : ToHost,
                          to.block && from.block, m_order.position());
    }

    void note(const Side& side, Touch touch) const {
        const bool isOnePiece = isDense(side);
        for (std::size_t row = 0; row < (isOnePiece ? 1 : m_extent.rows * m_extent.layers); ++row) {
            m_context.process.noteStep();
            const ByteRange range{
                static_cast<std::int64_t>(startOf(side, row) - (side.block ? side.block->start() : 0)),
                static_cast<std::int64_t>(isOnePiece ? spanOf(side) : m_extent.width)};
            m_order.note(side.block, touch, range);
            if (touch == Touch::Write && side.isOnDevice())
                m_allocations.unset().noteOverwritten(*side.block, range);
        }
    }

    /// `row` counts through all layers.
    Address startOf(const Side& side, std::size_t row) const {
        return side.address + row / m_extent.rows * side.layerPitch + row % m_extent.rows * side.pitch;
    }

    /// From the first byte to the last.
    std::size_t spanOf(const Side& side) const {
        const auto product = [](std::size_t a, std::size_t b) {
            return static_cast<double>(a) * static_cast<double>(b);
        };
        if (product(m_extent.layers - 1, side.layerPitch) + product(m_extent.rows, side.pitch) > 1e18)
            return INT64_MAX;
        return (m_extent.layers - 1) * side.layerPitch + (m_extent.rows - 1) * side.pitch + m_extent.width;
    }

    bool isDense(const Side& side) const { return spanOf(side) == m_extent.width * m_extent.rows * m_extent.layers; }

    std::string nameOf(const Side& side) const {
        std::string name = side.block ? side.block->variable : namedHostArray(m_context, side.address).name;
        return name.empty() ? formatted("the {}", side.role) : formatted("the {}, {},", side.role, name);
    }

    Side checked(const kpad::Rows& rows, std::string_view role) const {
        Side side{rows, role, m_allocations.find(rows.address)};
        // What lies just behind registered memory is the host's own.
        if (side.block && side.block->kind == Block::Kind::Registered && side.offset() == side.block->bytes)
            side.block = nullptr;
        const auto fail = [&](const std::string& why, const char* hint) {
            m_context.fail(InvalidValue, nameOf(side) + ' ' + why, hint);
        };
        if (side.pitch < m_extent.width)
            m_context.fail(InvalidPitchValue,
                           formatted("{} has rows {} bytes apart, fewer than the width of {}", nameOf(side), side.pitch,
                                     m_extent.width),
                           "pitches and the width all count bytes");
        if (m_extent.layers > 1 && side.layerPitch / side.pitch < m_extent.rows)
            fail("has fewer rows in a layer than are to be copied", "ysize of a cudaPitchedPtr is its number of rows");
        if (side.address == 0)
            fail("is a null pointer",
                 "allocate it first; a function that is to set a pointer needs that pointer's address");
        if (!side.block) {
            if (!m_context.host.isMapped(side.address))
                fail("leads to no memory", "the pointer was never set, or lies beyond its block");
            return side;
        }
        if (side.block->isFreed)
            fail(formatted("was freed in {}", m_context.describe(side.block->freedLine)),
                 "free it only after its last use");
        if (std::cmp_greater(spanOf(side), side.block->bytes - side.offset()))
            fail(formatted("has {}{}, and the call needs {}", counted(side.block->bytes - side.offset(), "byte"),
                           side.offset() ? " from there on" : "", withCommas(static_cast<std::int64_t>(spanOf(side)))),
                 "compare this size with that of the allocation: both count bytes");
        return side;
    }

    [[noreturn]] void refuseDirection(const Side& to, const Side& from, int direction) const {
        const Side& wrong = !to.block && direction != DeviceToHost ? to : from;
        const std::string hint =
            to.block || from.block ? formatted("the destination comes first, so these pointers need cudaMemcpy{}",
                                               directionNames[to.block ? HostToDevice : DeviceToHost])
                                   : "neither pointer leads to the device: pass the pointer from cudaMalloc, without &";
        m_context.fail(
            InvalidValue,
            formatted("it says cudaMemcpy{}, but {} is the host's memory", directionNames.at(direction), nameOf(wrong)),
            hint);
    }

    void markUnset(const Side& to, Address target, const Side& from, std::int64_t bytes,
                   std::span<const ByteRange> unset) const {
        m_allocations.unset().markOnDevice(*to.block, target, bytes, unset);
        if (!to.block->unsetSource.empty())
            return;
        const std::string name = from.block ? from.block->variable : namedHostArray(m_context, from.address).name;
        to.block->unsetSource = name.empty() ? "the host's memory" : name;
        to.block->copyLine = m_context.call.line;
    }

    void copyBytes(const Side& to, Address target, const Side& from, Address source, std::size_t bytes) const {
        if (to.isOnDevice() && from.isOnDevice())
            return m_context.device.copy(target, source, bytes);
        const Side& onDevice = to.isOnDevice() ? to : from;
        const bool translates = onDevice.isOnDevice() && m_allocations.mayHoldSharedPointers(*onDevice.block);
        for (std::size_t done = 0; done < bytes; done += kpad::dataBytes) {
            const std::span piece = m_context.host.staging(std::min(kpad::dataBytes, bytes - done));
            std::vector<ByteRange> unset;
            if (from.isOnDevice())
                m_context.device.read(source + done, piece);
            else
                unset = m_allocations.unset().find(source + done, m_context.host.fetch(source + done, piece.size()));
            // On the host they keep their mark.
            if (to.isOnDevice())
                UnsetMemory::clear(piece, unset);
            if (translates)
                m_allocations.translate(piece, to.isOnDevice());
            store(to, target + done, piece);
            if (to.isOnDevice() && !unset.empty())
                markUnset(to, target + done, from, std::ssize(piece), unset);
            else if (!unset.empty())
                m_context.process.ask(kpad::Message::KeepUnset, {target + done, piece.size()});
        }
    }

    void fillInPieces(const Side& to, Address target, std::uint32_t value, std::size_t valueBytes) const {
        const std::span pattern = m_context.host.staging(std::min(kpad::dataBytes, m_extent.width));
        for (std::size_t at = 0; at < pattern.size(); ++at)
            pattern[at] = static_cast<std::byte>(value >> 8 * (at & (valueBytes - 1)));
        for (std::size_t done = 0; done < m_extent.width; done += pattern.size())
            store(to, target + done, pattern.first(std::min(pattern.size(), m_extent.width - done)));
    }

    void store(const Side& to, Address target, std::span<const std::byte> staged) const {
        if (to.isOnDevice())
            m_context.device.write(target, staged);
        else
            m_context.host.storeStaged(target, staged.size());
    }

    Context& m_context;
    Allocations& m_allocations;
    Order& m_order;
    Extent m_extent;
    bool m_isAsync;
};

} // namespace

void addTransfers(Calls& calls, Context& context, Allocations& allocations, Streams& streams) {
    using kpad::Word;
    calls.add("copy", [&](Address to, Word toPitch, Word toLayer, Address from, Word fromPitch, Word fromLayer,
                          Word width, Word rows, Word layers, int direction, Handle stream) {
        const Transfer transfer(context, allocations, streams.order(), {width, rows, layers},
                                stream != Streams::blocking);
        streams.submit(stream, NodeType::Copy,
                       [=] { transfer.copy({to, toPitch, toLayer}, {from, fromPitch, fromLayer}, direction); });
    });
    calls.add("fill", [&](Address to, Word pitch, Word layer, std::uint32_t value, Word valueBytes, Word width,
                          Word rows, Word layers, Handle stream) {
        const Transfer transfer(context, allocations, streams.order(), {width, rows, layers},
                                stream != Streams::blocking);
        streams.submit(stream, NodeType::Fill, [=] { transfer.fill({to, pitch, layer}, value, valueBytes); });
    });
}

} // namespace kp::host
