#pragma once

#include "infer/kernel/polynomial.h"
#include "model/program.h"
#include "syntax/syntax_tree.h"

// How a kernel indexes, found by symbolic execution: it is run once, on polynomials in place of numbers. For
//     int i = blockIdx.x * blockDim.x + threadIdx.x;  if (i < n) a[i + 1] = 0;
// there is one Access, to `a` at `@block0 * $block0 + @thread0 + 1`, with the Limit `@block0 * $block0 + @thread0 < n`.
namespace kp::infer {

/// What a condition promises: `varying < bound`.
struct Limit {
    Polynomial varying;
    Polynomial bound;
    bool wasInclusive = false; ///< It was `<= n`, taken for an off-by-one error: arrays are sized as for `< n`.
    bool operator==(const Limit&) const = default;
};
using Limits = std::vector<Limit>;

/// What a factor that varies stands for.
struct Varying {
    enum class Kind {
        Unknown,
        Thread,
        Block,
        Counter,   ///< From `first` to below `second`, by `step`.
        Quotient,  ///< first / second
        Remainder, ///< Below `second`.
        Either,    ///< One of the `options`.
        Loaded,    ///< A number in the array or field `origin`.
    };
    struct Option {
        Polynomial value;
        Limits limits;
    };

    Kind kind = Kind::Unknown;
    int axis = 0;
    Polynomial first;
    Polynomial second;
    Polynomial step;
    std::vector<Option> options;
    std::string origin;
    bool isRough = false; ///< Its range is only likely.
};

/// Whatever the kernel can subscript: a pointer parameter, a texture, or an array of its own.
struct Array {
    enum class Space { Buffer, Texture, DynamicShared, Shared, Other }; ///< Other: local, or at file scope.

    std::string name;
    Space space = Space::Other;
    Type element;
    std::vector<Polynomial> extents; ///< One for each subscript; 0 where the source gives none.
    bool isRead = false;
    bool isWritten = false;
    bool startsAtZero = false; ///< Atomics count in it, or lock it.
    bool isUntyped = false;    ///< The parameter is a void*, and `element` a stand-in.
    bool escapes = false;      ///< It is handed to code that is not understood.

    /// Whether the set-up gives it as a buffer, or as a texture over one.
    bool isPassed() const { return space == Space::Buffer || space == Space::Texture; }
    /// Whether it is a T**, a table of pointers to rows.
    bool hasRowPointers() const { return extents.size() == 2 && extents[1].isZero(); }
};

struct Access {
    std::string array;
    std::vector<Polynomial> subscripts; ///< In elements, slowest first.
    double width = 1;                   ///< In elements.
    Limits limits;                      ///< All that hold where it stands.
    int line = 0;
    bool isWrite = false;
};

/// A number that is the same throughout a launch and that the set-up gives.
struct Symbol {
    enum class Kind { Argument, Stored, Define, TemplateArgument }; ///< Stored: as *n, or a __constant__.

    std::string name; ///< A field of a struct is "owner_field".
    Kind kind = Kind::Argument;
    Scalar scalar = Scalar::I32;
    bool isUsed = false;
};

struct KernelFacts {
    std::vector<Symbol> symbols;
    std::vector<Array> arrays;
    std::vector<Access> accesses;
    std::map<std::string, Varying> varying;                      ///< By factor.
    std::vector<std::pair<std::string, std::string>> equalSizes; ///< The kernel compares them, with == or !=.
    std::set<std::string> paritySymbols; ///< They choose between odd and even cells, as a colour does.
    std::array<bool, 3> readsThread{};
    std::array<bool, 3> readsBlock{};
    bool usesWarps = false;
    /// It takes buffers, but no access to them was seen: it is not written yet, or not understood.
    bool hidesIndexing = false;

    /// Null where the factor does not vary, or is of another kind.
    const Varying* varyingOfKind(const std::string& factor, Varying::Kind kind) const;
};

/// The factors of threadIdx and blockIdx, and the symbols of blockDim and gridDim.
std::string threadFactor(int axis);
std::string blockFactor(int axis);
std::string blockSymbol(int axis);
std::string gridSymbol(int axis);
/// Whether it is one of ours, as those of blockDim and gridDim are, and none of the kernel's. These start with '$'.
inline bool isLaunchSymbol(std::string_view name) { return name.starts_with('$'); }

/// "owner_field"
std::string fieldSymbol(const std::string& owner, const std::string& field);
/// The kernel's own name for a parameter, or one made from its place.
std::string parameterName(const Kernel& kernel, std::size_t place);
/// Without namespaces and template arguments.
std::string bareKernelName(std::string_view name);

/// The statements of a source and of its headers, which follow it in `files`, with macros expanded.
std::vector<Node> statementsOf(std::span<const SourceFile> files);
/// The kernels that they define, in their order.
std::vector<const Node*> kernelsAmong(std::span<const Node> statements);

/// `statements` are those of the source. `open` names its defines and template parameters that are numbers.
KernelFacts studyKernel(const std::vector<Node>& statements, const Program& program, const Kernel& kernel,
                        const std::vector<Symbol>& open);

} // namespace kp::infer
