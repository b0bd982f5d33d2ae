#include "host/runtime/unwritten_output.h"

#include "model/cell_name.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::host {

namespace {

constexpr const char* gridHint =
    "the grid may be too small: n / threads rounds down, and (n + threads - 1) / threads up";
constexpr const char* pitchHint = "rows from cudaMallocPitch lie a pitch apart, not a width: row y starts at (char*)p "
                                  "+ y * pitch. Else the grid may be too small";

struct Unwritten {
    std::int64_t count = 0;
    std::int64_t first = 0;
};

Unwritten findUnwritten(Context& context, const Block& block, std::size_t rows, std::size_t width,
                        const std::function<Address(std::size_t)>& startOfRow) {
    const BufferLayout& layout = block.layout;
    const auto size = static_cast<std::int64_t>(layout.type.size);
    if (hasErrors(context.report.findings) || !block.isTyped || (startOfRow(0) - block.onDevice) % size != 0 ||
        !context.device.readWritten(startOfRow(0), size, {}))
        return {};
    std::vector<std::uint8_t> written(width / size);
    Unwritten found;
    for (std::size_t row = rows; row-- > 0;) {
        const Address address = startOfRow(row);
        context.device.readWritten(address, size, written);
        if (std::ranges::find(written, 0) == written.end())
            continue;
        const std::int64_t start = static_cast<std::int64_t>(address - block.onDevice) / size;
        for (std::int64_t at = std::ssize(written); at-- > 0;) {
            if (!written[at] && (start + at) % layout.pitch < layout.columns()) {
                found.first = (start + at) / layout.pitch * layout.columns() + (start + at) % layout.pitch;
                ++found.count;
            }
        }
    }
    return found;
}

Finding warningOf(const Block& block, const Unwritten& unwritten) {
    return {.kind = FindingKind::UnwrittenOutput,
            .severity = Severity::Warning,
            .buffer = block.layout.name,
            .index = unwritten.first,
            .count = unwritten.count};
}

/// Whether one of the numbers is this size, or two of them are its rows and columns.
bool spellsSize(std::span<const std::int64_t> numbers, std::int64_t size) {
    return std::ranges::any_of(numbers, [&](const std::int64_t& first) {
        return first == size || (first > 0 && size % first == 0 && std::ranges::count(numbers, size / first) > 0);
    });
}

} // namespace

void warnOfCopiedCells(Context& context, Block& block, std::size_t rows, std::size_t width,
                       const std::function<Address(std::size_t)>& startOfRow) {
    block.mostBytesTaken = std::max(block.mostBytesTaken, static_cast<std::int64_t>(rows * width));
    const Unwritten unwritten = findUnwritten(context, block, rows, width, startOfRow);
    if (unwritten.count == 0)
        return;
    block.mostBytesTaken = block.bytes;
    const bool isTail = unwritten.first > 0 && unwritten.first + unwritten.count == block.layout.elements();
    Finding finding = warningOf(block, unwritten);
    finding.message = formatted("this copies {} of {} that nothing has written, the first being {}",
                                counted(unwritten.count, "element"), block.variable,
                                cellName(block.variable, block.layout.shape, unwritten.first));
    finding.hint = block.layout.pitch > block.layout.columns() ? pitchHint
                   : isTail                                    ? gridHint
                            : "on a GPU they hold whatever was there before; if the kernels are meant to skip them, "
                              "cudaMemset the buffer first";
    finding.line = context.call.line;
    context.add(std::move(finding));
}

void warnOfCellsBeyondGrid(Context& context, const Block& block) {
    const Block::Launched& launch = block.launched;
    const std::int64_t elements = block.layout.elements();
    if (launch.threads == 0 || block.isFreed || block.kind == Block::Kind::Variable)
        return;
    const Unwritten unwritten =
        findUnwritten(context, block, 1, block.bytes, [&](std::size_t) { return block.onDevice; });
    const std::int64_t written = elements - unwritten.count;
    const bool tookAllThatIsWritten =
        block.mostBytesTaken >= written * static_cast<std::int64_t>(block.layout.type.size);
    if (unwritten.count == 0 || tookAllThatIsWritten || spellsSize(launch.numbers, written))
        return;
    // A reduction, or a stencil without its border, writes fewer cells than it has threads for.
    const bool wasToldSize = spellsSize(launch.numbers, elements);
    // Of managed memory the host may have set any part, so there only a tail counts.
    const bool usedEachThread =
        written > 0 && written % launch.threads == 0 && (!block.onHost || unwritten.first == written);
    const bool isShortOfThreads = launch.threads < elements && 2 * written > launch.threads;
    if (wasToldSize ? !isShortOfThreads : !usedEachThread || unwritten.count >= written)
        return;
    Finding finding = warningOf(block, unwritten);
    finding.message = formatted("this launch of {} leaves {} of {} unwritten, the first being {}",
                                counted(launch.threads, "thread"), counted(unwritten.count, "element"), block.variable,
                                cellName(block.variable, block.layout.shape, unwritten.first));
    finding.hint = gridHint;
    finding.line = launch.line;
    context.add(std::move(finding));
}

} // namespace kp::host
