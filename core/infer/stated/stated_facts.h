#pragma once

#include "infer/stated/clues.h"
#include "infer/stated/python/layout.h"
#include "model/finding.h"

#include <map>
#include <numeric>

// What a paste states about its launches, in C++, Java, Python or prose. A name that it uses and never gives a value
// stands in these expressions with a '$' before it: `k<<<n / 256, 256>>>` alone gives the grid "$n / 256".
namespace kp::infer {

/// How a NumPy array sees its memory.
struct ArrayView {
    std::vector<Expr> shape;      ///< Empty where unknown, and for a single element.
    std::optional<Layout> layout; ///< Only where it is not all of the memory, row after row.
    std::string made;             ///< What it is, where it is not contiguous: "a slice".
};

/// ArrayView::made where the script asks for Fortran's order.
constexpr std::string_view inColumnOrder = "an array in Fortran's order";

/// An allocation or an array, as it is when the first launch gets it.
struct StatedMemory {
    enum class Fill {
        None,    ///< The code is seen never to fill it, so it stays unset and a read of it is reported.
        Unknown, ///< Something may fill it, so its contents are guessed.
        Known,   ///< By `init`, an expression of the index i, or by the list `data`.
    };

    std::string name;
    bool isOnDevice = false;
    Expr bytes;              ///< Where it was allocated by size…
    std::vector<Expr> shape; ///< …or by elements, slowest first.
    std::string type;        ///< Empty where unknown.
    bool isNumPy = false;    ///< Its type goes with it to the kernel, whatever that expects.
    Fill fill = Fill::None;
    Expr init;
    std::vector<Expr> data;
    Expr pitch; ///< With cudaMallocPitch, these three count bytes and rows in place of `bytes`.
    Expr rowBytes;
    Expr rows;
    std::optional<ArrayView> copiedView; ///< Of the array whose bytes it was given, if those are not in rows.
    bool wasLaunched = false;            ///< What happens to it from then on is not its initial contents.
};

/// StatedValue::type of a scalar of NumPy whose type is not known.
constexpr std::string_view unknownType = "?";

/// What an expression of the host code gives.
struct StatedValue {
    enum class Kind { Unknown, Number, Tuple, Memory, Kernel, Text, DataType, Module, Slice, None };

    Kind kind = Kind::Unknown;
    /// The number, the offset into the memory, a tuple's bracket, the text or a name; of what is unknown, its variable.
    Expr text;
    std::vector<StatedValue> items; ///< Of a tuple; or a slice's start, stop and step.
    std::size_t memory = 0;         ///< Its place in StatedFacts::memories.
    std::optional<ArrayView> view;  ///< Of an array in Python.
    bool isAddress = false;         ///< It is only that array's address.
    std::string type;               ///< Of a scalar of NumPy. Empty for any other number.
    std::string variable;           ///< By which it was read.
};

inline StatedValue statedNumber(Expr text) { return {StatedValue::Kind::Number, std::move(text)}; }
inline StatedValue statedTuple(std::vector<StatedValue> items) {
    return {StatedValue::Kind::Tuple, "", std::move(items)};
}

/// Empty for what is no number; a variable that is unknown gives its name with a '$'.
Expr numberOf(const StatedValue& value);
/// Those of a tuple, or the one number. Empty where any is none.
std::vector<Expr> extentsOf(const StatedValue& value);

struct StatedLaunch {
    /// Where the arguments reach the kernel as they are. For any other caller, something converts them.
    enum class Caller { Other, PyCuda, CuPy };

    std::string kernel;     ///< With any template arguments.
    std::vector<Expr> grid; ///< Empty where open.
    std::vector<Expr> block;
    std::optional<Expr> shared; ///< "" where the launch gives none.
    std::optional<std::vector<StatedValue>> arguments;
    Caller caller = Caller::Other;
    int line = 0; ///< Of a launch from Python.
};

/// The size of the data, as a sentence gives it.
struct StatedSize {
    std::vector<std::int64_t> extents; ///< The fastest first; empty for none.
    std::string words;                 ///< "640 × 480"

    std::int64_t cells() const {
        return std::reduce(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies{});
    }
};

struct StatedFacts {
    std::vector<NamedExpr> values;       ///< The host's variables that have a known value, as values of a set-up.
    std::map<std::string, Expr> numbers; ///< By the name that the paste gives them.
    std::vector<StatedMemory> memories;
    std::vector<StatedLaunch> launches;
    std::map<std::string, std::size_t> bindings; ///< The memory that a texture is bound to, or a symbol copied from.
    StatedLaunch loose;                          ///< A grid and a block that stand in no launch.
    StatedSize dataSize;
    std::vector<Finding> findings; ///< Of calls from Python that cannot work.
};

/// The sizes of the source's own types.
using TypeSizes = std::map<std::string, std::size_t>;

/// Follows the host code of a paste. It is read after `source`, whose constants and macros it may use.
StatedFacts readHostCode(std::string_view source, const Clues& clues, const std::vector<std::string>& kernels,
                         const TypeSizes& sizes);

/// Adds what sentences say of the grid, the block and of `names`, unless the code has said it.
void readProse(std::string_view text, std::string_view source, const std::vector<std::string>& names,
               StatedFacts& statement);

} // namespace kp::infer
