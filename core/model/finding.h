#pragma once

#include "model/complaint.h"
#include "model/geometry.h"
#include "model/named.h"
#include "model/source_file.h"

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace kp {

enum class FindingKind {
    Compile,
    Setup,
    LaunchConfig,
    OutOfBounds,
    InvalidPointer,
    Misaligned,
    UninitializedRead,
    Race,
    BarrierDivergence,
    WarpSync,
    Assert,
    PrintfFormat,
    DivisionByZero,
    Timeout,
    Watchdog,
    ApiError,
    UnwrittenOutput,
    NotConverged,
    Mismatch,
    DeviceError,
    Unsupported,
};

enum class Severity { Error, Warning };

/// A change to one launch, to the sources or to the set-up's sizes, that clears a finding. Empty members stay as they
/// are.
struct Fix {
    std::string label; ///< "Use 32 × 32 with a 32 × 32 grid"
    std::vector<Expr> grid;
    std::vector<Expr> block;
    std::vector<SourceEdit> edits; ///< In the order in which they are made.
    std::vector<NamedExpr> values;
    Expr loopCount;
};

/// Which threads a finding concerns: a coarse picture of the grid, seen along z.
struct GridMap {
    static constexpr int side = 32;

    std::int64_t threadsAcross = 0; ///< 0 where there is no map.
    std::int64_t threadsDown = 0;
    std::vector<std::uint32_t> rows; ///< A bit for each cell, which holds its share of the threads.
    bool isPartial = false;          ///< Only the beginning of the launch was looked at.

    int columns() const { return static_cast<int>(std::min<std::int64_t>(threadsAcross, side)); }
    void mark(const Dim3& grid, const Dim3& blockSize, const Dim3& block, const Dim3& thread);
    void merge(const GridMap& other);
};

/// One thing that is wrong with a playground or its run. All text is plain, never markup.
struct Finding {
    FindingKind kind = FindingKind::Setup;
    Severity severity = Severity::Error;
    std::string message;
    std::string hint;

    int line = 0;   ///< In the source, from 1; 0 where none applies.
    int column = 0; ///< In characters, from 1; 0 where unknown.
    int otherLine = 0;
    /// The place in the set-up: its TOML keys and list positions joined by dots, such as "values.n",
    /// "buffers.u.shape.1", "launch.0.block" (all extents), "launch.0.block.2" or "launch.1.launch.0.args.3".
    std::string field;

    std::string kernel;
    std::optional<int> launch; ///< Counts kernelLaunches().
    std::optional<std::int64_t> iteration;
    std::optional<Dim3> block;
    std::optional<Dim3> thread;
    std::string buffer;
    std::optional<std::int64_t> index;
    std::optional<std::int64_t> row;
    std::optional<std::int64_t> count;
    std::string cudaError;
    std::optional<Fix> fix; ///< Applies to `launch`.
    GridMap affected;

    /// Where `line` or `otherLine` counts in another file than the main source, after nameFiles().
    std::string file;
    std::string otherFile;
    std::optional<double> projectedSeconds; ///< Of a run that was ended because it could not finish in time.
    Complaint complaint;                    ///< Of a compiler's diagnostic.
};

/// The name in the JSON, such as "out-of-bounds".
std::string_view nameOf(FindingKind kind);
std::string_view nameOf(Severity severity);

/// Splits the lines of findings in other files than the main source (see source_file.h) into a file and a plain line.
void nameFiles(std::span<Finding> findings, std::span<const SourceFile> files);

bool hasErrors(std::span<const Finding> findings);
/// The first error other than a wrong result, which is only seen after a run has got to its end. Null for none.
const Finding* firstFault(std::span<const Finding> findings);

/// Carries a finding from deep inside a stage to the stage's edge, where it becomes data again.
class FindingError : public std::runtime_error {
public:
    explicit FindingError(Finding finding) : std::runtime_error(finding.message), m_finding(std::move(finding)) {}
    const Finding& finding() const { return m_finding; }

private:
    Finding m_finding;
};

/// Input that cannot be used. The text names the cause; the catcher knows the place.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// NVRTC or the device is missing or unsuitable. The text says what to do.
struct Unavailable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The GPU's driver cannot run code from this NVRTC, and could from an older one.
struct DriverTooOld : Unavailable {
    using Unavailable::Unavailable;
};

} // namespace kp
