#pragma once

#include "model/exercise.h"
#include "model/named.h"
#include "model/source_file.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A playground's set-up as the user wrote it: nothing here is evaluated or checked. docs/format.md explains each key.
namespace kp {

/// Keys that this version does not know, with their TOML text, kept so that saving loses nothing.
using UnknownKeys = std::vector<NamedExpr>;

/// An argument, a fill or an expectation: one expression or, for a struct or vector, a table by field.
struct ValueSpec {
    Expr expression;
    bool isTable = false;
    std::vector<ValueSpec> fields;
    std::string name; ///< Set only inside `fields`.

    bool empty() const { return !isTable && expression.empty(); }
    bool operator==(const ValueSpec&) const = default;
};

struct BufferSpec {
    std::string name;
    std::string type;
    std::vector<Expr> shape; ///< Slowest first.
    Expr pitch;
    ValueSpec init;
    std::optional<std::vector<Expr>> data;
    std::string file;
    ValueSpec expect;
    Expr expectWhere;
    Expr tolerance;
    UnknownKeys unknown;
    bool operator==(const BufferSpec&) const = default;
};

struct TextureSpec {
    std::string name;
    std::string buffer;
    Expr dims = "1";
    std::string address = "clamp";
    std::string filter = "point";
    bool normalized = false;
    UnknownKeys unknown;
    bool operator==(const TextureSpec&) const = default;
};

enum class Phase { Before, Loop, After };

struct LaunchSpec {
    std::string kernel;
    std::string function;   ///< A host function, in place of a kernel with its grid and block.
    std::vector<Expr> grid; ///< x first; missing extents are 1.
    std::vector<Expr> block;
    Expr shared;
    std::vector<ValueSpec> args;
    std::vector<NamedExpr> repeat;  ///< The key `for`: index names and counts, outermost first.
    std::vector<LaunchSpec> nested; ///< In place of a kernel.
    Phase phase = Phase::Loop;
    UnknownKeys unknown;

    const std::string& callee() const { return function.empty() ? kernel : function; }
    bool operator==(const LaunchSpec&) const = default;
};

struct SwapSpec {
    std::string first;
    std::string second;
    bool operator==(const SwapSpec&) const = default;
};

struct LoopSpec {
    Expr count;
    std::vector<SwapSpec> swaps;
    std::string watch;
    Expr measure;
    Expr until;
    UnknownKeys unknown;
    bool operator==(const LoopSpec&) const = default;
};

/// The range of a value's slider.
struct SliderSpec {
    std::string name;
    std::vector<Expr> range; ///< Lowest and highest.
    bool operator==(const SliderSpec&) const = default;
};

struct Setup {
    std::string title;
    std::string device;
    Expr timeout;
    bool program = false;
    std::vector<std::string> arguments; ///< A program's argv, from 1.
    std::string input;                  ///< Its standard input.
    std::vector<std::string> sources;   ///< Its further files; empty for those beside it that define what it lacks.
    std::vector<SourceEdit> edits;      ///< Made to headers and further files as they are read, and never on disk.
    std::vector<NamedExpr> values;
    std::vector<SliderSpec> sliders;
    std::vector<NamedExpr> defines;
    std::vector<std::string> options;
    std::vector<BufferSpec> buffers;
    std::vector<NamedExpr> symbols; ///< A variable of the source, and the buffer that is copied into it.
    std::vector<TextureSpec> textures;
    std::vector<LaunchSpec> launches;
    LoopSpec loop;
    std::optional<LaunchSpec> reference; ///< It runs once on copies of the buffers, and what it writes is expected.
    std::int64_t seed = 0;               ///< Each gives random() other numbers.
    std::optional<ExerciseSpec> exercise;
    std::vector<NamedExpr> guesses;    ///< What a paste left open: a Finding::field, and why it was chosen so.
    std::vector<std::string> comments; ///< Whole comments, with their '#'.
    UnknownKeys unknown;
    bool operator==(const Setup&) const = default;
};

/// The entries that launch a kernel themselves, in file order. A finding's `launch` counts these.
std::vector<const LaunchSpec*> kernelLaunches(const Setup& setup);
std::vector<LaunchSpec*> kernelLaunches(Setup& setup);
/// The entries that call a host function, in file order.
std::vector<const LaunchSpec*> functionLaunches(const Setup& setup);
/// All that has arguments: both of the above, and then the reference.
std::vector<const LaunchSpec*> allCalls(const Setup& setup);
std::vector<LaunchSpec*> allCalls(Setup& setup);

/// As a handout has.
bool hasRecordedAnswers(const Setup& setup);
/// The case of the set-up's exercise that has answers for its present values, or null.
const CaseSpec* answeredCase(const Setup& setup);
/// Removes all that says what the buffers should hold after a run.
void dropExpectations(Setup& setup);

} // namespace kp
