#include "model/finding.h"

#include <algorithm>

namespace kp {

std::string_view nameOf(FindingKind kind) {
    switch (kind) {
    case FindingKind::Compile: return "compile";
    case FindingKind::Setup: return "setup";
    case FindingKind::LaunchConfig: return "launch-config";
    case FindingKind::OutOfBounds: return "out-of-bounds";
    case FindingKind::InvalidPointer: return "invalid-pointer";
    case FindingKind::Misaligned: return "misaligned";
    case FindingKind::UninitializedRead: return "uninitialized-read";
    case FindingKind::Race: return "race";
    case FindingKind::BarrierDivergence: return "barrier-divergence";
    case FindingKind::WarpSync: return "warp-sync";
    case FindingKind::Assert: return "assert";
    case FindingKind::PrintfFormat: return "printf-format";
    case FindingKind::DivisionByZero: return "division-by-zero";
    case FindingKind::Timeout: return "timeout";
    case FindingKind::Watchdog: return "watchdog";
    case FindingKind::ApiError: return "api-error";
    case FindingKind::UnwrittenOutput: return "unwritten-output";
    case FindingKind::NotConverged: return "not-converged";
    case FindingKind::Mismatch: return "mismatch";
    case FindingKind::DeviceError: return "device-error";
    case FindingKind::Unsupported: break;
    }
    return "unsupported";
}

std::string_view nameOf(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

void GridMap::mark(const Dim3& grid, const Dim3& blockSize, const Dim3& block, const Dim3& thread) {
    threadsAcross = grid[0] * blockSize[0];
    threadsDown = grid[1] * blockSize[1];
    rows.resize(std::min<std::int64_t>(threadsDown, side));
    rows[(block[1] * blockSize[1] + thread[1]) * std::ssize(rows) / threadsDown] |=
        1U << (block[0] * blockSize[0] + thread[0]) * columns() / threadsAcross;
}

void GridMap::merge(const GridMap& other) {
    if (rows.empty())
        *this = other;
    for (std::size_t row = 0;
         row < rows.size() && threadsAcross == other.threadsAcross && threadsDown == other.threadsDown; ++row)
        rows[row] |= other.rows[row];
}

void nameFiles(std::span<Finding> findings, std::span<const SourceFile> files) {
    const auto split = [files](int& line, std::string& file) {
        if (fileNumberOf(line) > 0)
            file = fileNameOf(line, files);
        line = ownLineOf(line);
    };
    for (Finding& finding : findings) {
        split(finding.line, finding.file);
        split(finding.otherLine, finding.otherFile);
    }
}

const Finding* firstFault(std::span<const Finding> findings) {
    const auto found = std::ranges::find_if(findings, [](const Finding& finding) {
        return finding.severity == Severity::Error && finding.kind != FindingKind::Mismatch;
    });
    return found == findings.end() ? nullptr : &*found;
}

bool hasErrors(std::span<const Finding> findings) {
    return std::ranges::any_of(findings, [](const Finding& finding) { return finding.severity == Severity::Error; });
}

} // namespace kp
