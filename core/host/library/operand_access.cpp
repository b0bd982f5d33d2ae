#include "host/library/operand_access.h"

#include "host/library/operand_findings.h"
#include "host/runtime/host_faults.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::host {

namespace {

constexpr std::int64_t longestRun = 1 << 16;

/// Elements that follow each other both in memory and among a Matrix's cells.
struct Run {
    std::int64_t offset;
    std::int64_t cell;
    std::int64_t count;
};

void forEachRun(const Layout& layout, const Checkpoint& checkpoint, auto use) {
    constexpr int runsBetweenCheckpoints = 1024;
    int runs = 0;
    const auto split = [&](const Run& run, std::int64_t step) {
        const std::int64_t most = step == 1 ? longestRun : 1;
        for (std::int64_t done = 0; done < run.count; done += most) {
            if (++runs % runsBetweenCheckpoints == 0 || std::min(most, run.count) == longestRun)
                checkpoint(0);
            use(Run{run.offset + done * step, run.cell + done, std::min(most, run.count - done)});
        }
    };
    if (layout.isDense())
        return split({0, 0, layout.rows * layout.columns}, 1);
    for (std::int64_t column = 0; column < layout.storedColumns(); ++column) {
        const Layout::Stretch stretch = layout.stretchOf(column);
        split({stretch.offset, column * layout.rows + stretch.firstRow, stretch.count}, layout.rowStep);
    }
}

/// Fills in what a square matrix does not store.
template <class Number> void complete(Matrix<Number>& matrix, const Operand& operand) {
    const bool conjugates = operand.rest == Operand::Rest::ConjugateMirror;
    const bool isStoredAbove = operand.layout.below <= 0;
    for (std::int64_t j = 0; j < matrix.columns; ++j) {
        if (operand.rest == Operand::Rest::UnitDiagonal) {
            matrix(j, j) = 1;
            continue;
        }
        if (conjugates)
            matrix(j, j) = std::real(matrix(j, j));
        for (std::int64_t i = 0; i < j; ++i) {
            const Number stored = isStoredAbove ? matrix(i, j) : matrix(j, i);
            (isStoredAbove ? matrix(j, i) : matrix(i, j)) = conjugates ? conjugate(stored) : stored;
        }
    }
}

/// Counts the elements that nothing has written, where the device can tell.
struct UnwrittenTally {
    std::int64_t count = 0;
    Address first = ~Address{0};

    void add(Device& device, Address address, std::int64_t elementBytes, std::int64_t elements) {
        std::vector<std::uint8_t> written(elements);
        if (!device.readWritten(address, elementBytes, written))
            return;
        if (const auto unwritten = std::ranges::find(written, 0); unwritten != written.end()) {
            first = std::min(first, address + (unwritten - written.begin()) * elementBytes);
            count += std::ranges::count(written, 0);
        }
    }
};

} // namespace

OperandAccess::OperandAccess(const LibraryCall& call)
    : m_call(call), m_context(call.runtime().context), m_allocations(call.runtime().allocations),
      m_startSeconds(m_context.supervision.clock.seconds()), m_deadline(m_context.supervision.deadline()) {}

void OperandAccess::select(std::int64_t member, std::int64_t batchCount) {
    m_member = member;
    m_batchCount = batchCount;
    checkpoint()(0);
}

Checkpoint OperandAccess::checkpoint() const {
    return [this](double shareOfMember) {
        constexpr double secondsBeforeProjecting = 2;
        const Supervision& supervision = m_context.supervision;
        if (supervision.stop.stop_requested())
            throw ProgramEnded();
        const double now = supervision.clock.seconds();
        const double spent = now - m_startSeconds;
        const double share = (static_cast<double>(m_member) + shareOfMember) / static_cast<double>(m_batchCount);
        const double end = share > 0 && spent > secondsBeforeProjecting ? m_startSeconds + spent / share : now;
        // A projection is rough, so it must miss the limit by far.
        if (now <= m_deadline && end - now <= 2 * (m_deadline - now))
            return;
        m_call.end({.kind = FindingKind::Timeout,
                    .message = formatted("{} does not end within the limit of {} s", m_call.function(),
                                         supervision.limitSeconds),
                    .hint = formatted("Kernelpad computes {}'s results on the processor: use smaller sizes, fewer "
                                      "repeats or a longer time limit",
                                      m_call.library()),
                    .projectedSeconds = end > now ? std::optional(end) : std::nullopt});
    };
}

Address OperandAccess::addressOf(const Operand& operand) {
    if (!operand.isTable)
        return operand.address + static_cast<Address>(m_member) * operand.batchStride * bytesOf(operand.type);
    const Operand table{
        .name = operand.name, .type = DataType::UInt64, .layout = Layout::ofVector(m_batchCount, 1), .isTable = true};
    const Location location = locateOnDevice(table, operand.address, Use::Read);
    Address address = 0;
    m_context.device.read(location.address + m_member * sizeof address, std::as_writable_bytes(std::span(&address, 1)));
    return address;
}

OperandAccess::Location OperandAccess::locate(const Operand& operand, Use use) {
    if (operand.layout.extent() == 0)
        return {};
    const Address address = addressOf(operand);
    Operand member = operand;
    member.isTable = false;
    return operand.isOnHost() ? locateOnHost(member, address, use) : locateOnDevice(member, address, use);
}

OperandAccess::Location OperandAccess::locateOnHost(const Operand& operand, Address address, Use use) const {
    if (const Block* block = m_allocations.find(address); block && !block->onHost)
        m_call.end(notOnHost(m_call, operand, *block));
    requireHostRange(m_context, m_allocations, address, operand.layout.extent() * bytesOf(operand.type),
                     use == Use::Read ? AccessKind::Read : AccessKind::Write);
    return {address};
}

OperandAccess::Location OperandAccess::locateOnDevice(const Operand& operand, Address address, Use use) const {
    Block* block = m_allocations.find(address);
    if (!block)
        m_call.end(notOnDevice(m_call, operand, address));
    if (block->isFreed)
        m_call.end(usedAfterFree(m_call, operand, *block));
    const Address onDevice = m_allocations.forDevice(address);
    const auto offset = static_cast<std::int64_t>(onDevice - block->onDevice);
    const std::int64_t size = bytesOf(operand.type);
    if (block->kind != Block::Kind::Registered && offset % size != 0)
        m_call.end(misaligned(m_call, operand, *block, offset));
    if (operand.layout.extent() > (block->bytes - offset) / size)
        m_call.end(overrun(m_call, operand, use, *block, offset));

    if (const std::optional<Type> type = builtinType(nameOf(operand.type)); type && !operand.isTable) {
        m_allocations.learnType(*block, *type);
        block->learnShape(std::array{operand.layout.columnStep, operand.layout.columns});
    }
    if (block->onHost)
        m_allocations.twins().handToDevice();
    return {onDevice, block};
}

void OperandAccess::requireRoom(const Layout& layout, std::size_t numberBytes) const {
    // Asking the system takes a while, and a formula holds a few such matrices at once.
    constexpr double surelyFree = 16 << 20;
    constexpr double matricesAtOnce = 4;
    const double bytes = static_cast<double>(layout.rows * layout.columns) * static_cast<double>(numberBytes);
    if (bytes > surelyFree && matricesAtOnce * bytes > static_cast<double>(availableMemoryBytes()))
        m_call.endAsUnsupported(formatted("the memory for {} × {} numbers, which it holds in double precision",
                                          withCommas(layout.rows), withCommas(layout.columns)));
}

template <class Number> Matrix<Number> OperandAccess::load(const Operand& operand) {
    const Location location = locate(operand, Use::Read);
    requireRoom(operand.layout, sizeof(Number));
    const std::int64_t size = bytesOf(operand.type);
    Matrix<Number> matrix(operand.layout.rows, operand.layout.columns);
    UnwrittenTally unwritten;
    std::vector<std::byte> bytes;
    forEachRun(operand.layout, checkpoint(), [&](const Run& run) {
        const Address address = location.address + run.offset * size;
        bytes.resize(run.count * size);
        if (location.block) {
            m_context.device.read(address, bytes);
            note(location, Touch::Read, {run.offset * size, run.count * size});
            unwritten.add(m_context.device, address, size, run.count);
        } else {
            m_context.host.read(address, bytes);
        }
        decode(operand.type, bytes.data(), std::span(matrix.cells).subspan(run.cell, run.count));
    });
    if (location.block && unwritten.count > 0) {
        const auto first = static_cast<std::int64_t>(unwritten.first - location.block->onDevice) / size;
        m_call.report(unwrittenInput(m_call, operand, *location.block, first, unwritten.count));
    }

    if (operand.rest != Operand::Rest::Zero)
        complete(matrix, operand);
    if (operand.isConjugated)
        std::ranges::transform(matrix.cells, matrix.cells.begin(), [](Number cell) { return conjugate(cell); });
    return operand.isTransposed ? transposed(std::move(matrix)) : matrix;
}

void OperandAccess::note(const Location& location, Touch touch, ByteRange range) const {
    range.offset += static_cast<std::int64_t>(location.address - location.block->onDevice);
    m_call.runtime().order.note(location.block, touch, range);
}

void OperandAccess::write(const Location& location, std::int64_t offset, std::span<const std::byte> bytes) const {
    if (location.block) {
        m_context.device.write(location.address + offset, bytes);
        note(location, Touch::Write, {offset, std::ssize(bytes)});
    } else {
        // A routine that gives the host a result returns when it has it.
        m_context.host.write(location.address + offset, bytes);
        m_call.runtime().order.blockHost();
    }
}

void OperandAccess::finishWriting(const Location& location) const {
    if (location.block && location.block->kind == Block::Kind::Registered)
        m_allocations.twins().returnRegistered();
}

template <class Number> void OperandAccess::store(const Operand& operand, Matrix<Number> matrix) {
    const Location location = locate(operand, Use::Write);
    if (operand.rest == Operand::Rest::ConjugateMirror)
        complete(matrix, operand); // Its diagonal is real, whatever rounding has left there.
    const std::int64_t size = bytesOf(operand.type);
    std::vector<std::byte> bytes;
    forEachRun(operand.layout, checkpoint(), [&](const Run& run) {
        bytes.resize(run.count * size);
        encode<Number>(operand.type, std::span(matrix.cells).subspan(run.cell, run.count), bytes.data());
        write(location, run.offset * size, bytes);
    });
    finishWriting(location);
}

void OperandAccess::storeNumber(const Operand& operand, double number) {
    Matrix<double> matrix(1, 1);
    matrix(0, 0) = number;
    store(operand, std::move(matrix));
}

void OperandAccess::storeBytes(const Operand& vector,
                               const std::function<void(std::int64_t, std::span<std::byte>)>& make) {
    const Location location = locate(vector, Use::Write);
    const std::int64_t size = bytesOf(vector.type);
    std::vector<std::byte> bytes;
    for (std::int64_t first = 0; first < vector.layout.rows; first += longestRun) {
        checkpoint()(static_cast<double>(first) / static_cast<double>(vector.layout.rows));
        bytes.resize(std::min(longestRun, vector.layout.rows - first) * size);
        make(first, bytes);
        write(location, first * size, bytes);
    }
    finishWriting(location);
}

template Matrix<double> OperandAccess::load(const Operand&);
template Matrix<Complex> OperandAccess::load(const Operand&);
template void OperandAccess::store(const Operand&, Matrix<double>);
template void OperandAccess::store(const Operand&, Matrix<Complex>);

} // namespace kp::host
