#include "plan/finding_cell.h"

#include <algorithm>

namespace kp {
namespace {

/// Whether the finding's launch takes its buffer as a `T**`.
bool isPassedAsRows(const Finding& finding, const Setup& setup, const Program& program) {
    const std::vector<const LaunchSpec*> launches = kernelLaunches(setup);
    if (!finding.launch || *finding.launch >= std::ssize(launches))
        return false;
    const LaunchSpec& launch = *launches[*finding.launch];
    const Kernel* kernel = findKernel(program, launch.kernel, launch.args.size());
    for (std::size_t at = 0; kernel && at < std::min(launch.args.size(), kernel->parameters.size()); ++at) {
        const Type& type = kernel->parameters[at].type;
        if (launch.args[at].expression == finding.buffer && type.kind == Type::Kind::Pointer &&
            type.target().kind == Type::Kind::Pointer)
            return true;
    }
    return false;
}

} // namespace

std::optional<std::int64_t> nearestCellOf(const Finding& finding, std::span<const BufferResult> buffers,
                                          const Setup& setup, const Program& program) {
    const auto buffer =
        std::ranges::find_if(buffers, [&](const BufferResult& each) { return each.layout.name == finding.buffer; });
    if (!finding.index || buffer == buffers.end())
        return std::nullopt;
    const BufferLayout& layout = buffer->layout;
    const std::int64_t rows = layout.rows() * layout.layers();
    const auto cellAt = [&](std::int64_t row, std::int64_t column) {
        return std::clamp<std::int64_t>(row, 0, rows - 1) * layout.columns() +
               std::clamp<std::int64_t>(column, 0, layout.columns() - 1);
    };
    if (finding.row)
        return cellAt(*finding.row, *finding.index);
    // A thread's index counts the padding; that of a look at the finished buffer does not.
    const bool isDense = finding.kind == FindingKind::Mismatch || finding.kind == FindingKind::UnwrittenOutput;
    // An index into the table of rows itself.
    if (!isDense && isPassedAsRows(finding, setup, program))
        return cellAt(*finding.index, 0);
    const std::int64_t rowLength = isDense ? layout.columns() : layout.pitch;
    const std::int64_t index = std::clamp<std::int64_t>(*finding.index, 0, rows * rowLength - 1);
    return cellAt(index / rowLength, index % rowLength);
}

} // namespace kp
