#include "paste/omissions.h"

#include "model/wording.h"
#include "paste/pieces.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::paste {

namespace {

struct Library {
    Words prefixes; ///< Of the names that it declares.
    std::string_view header;
    std::string_view alias; ///< The line that posts have after the #include.
};

const Library libraries[] = {
    {{"curand"}, "curand_kernel.h", ""},
    {{"half", "__half", "__float2half"}, "cuda_fp16.h", ""},
    {{"nv_bfloat16", "__nv_bfloat16", "__bfloat16", "__float2bfloat16"}, "cuda_bf16.h", ""},
    {{"cuComplex", "cuFloatComplex", "cuDoubleComplex", "make_cu", "cuC"}, "cuComplex.h", ""},
    {{"operators", "clamp", "dot", "cross", "length", "normalize", "lerp", "smoothstep", "reflect", "fracf"},
     "helper_math.h",
     ""},
    {{"CUDART_"}, "math_constants.h", ""},
    {{"cooperative_groups::"}, "cooperative_groups.h", ""},
    {{"cg::"}, "cooperative_groups.h", "namespace cg = cooperative_groups;\n"},
    {{"nvcuda::"}, "mma.h", ""},
    {{"wmma::"}, "mma.h", "using namespace nvcuda;\n"},
    {{"cub::BlockReduce"}, "cub/block/block_reduce.cuh", ""},
    {{"cub::BlockScan"}, "cub/block/block_scan.cuh", ""},
    {{"cub::WarpReduce"}, "cub/warp/warp_reduce.cuh", ""},
    {{"cuda::atomic", "cuda::std::atomic"}, "cuda/atomic", ""},
};

/// The start of the declaration that holds the token.
std::size_t declarationAround(const Scan& scan, std::size_t at) {
    const std::vector<Piece> pieces = piecesOf(scan);
    return std::ranges::upper_bound(pieces, at, {}, &Piece::end)->first;
}

std::optional<Change> includeFor(std::string_view name, const Scan& scan, std::size_t at) {
    for (const Library& library : libraries) {
        const std::string lines = formatted("#include <{}>\n{}", library.header, library.alias);
        const auto startsName = [&](std::string_view prefix) { return name.starts_with(prefix); };
        if (std::ranges::none_of(library.prefixes, startsName) || contains(scan.text(), lines))
            continue;
        const std::size_t first = declarationAround(scan, at);
        return Change{formatted("included <{}> for {}", library.header, name),
                      {scan.insertBefore(first, (scan.startsLine(first) ? "" : "\n") + lines)}};
    }
    return {};
}

std::optional<Change> missingInclude(const Scan& scan, std::size_t at) {
    while (scan[at - 1] == "::" && scan.isPlain(at - 2))
        at -= 2;
    std::size_t end = at + 1;
    while (scan[end] == "::" && scan.isPlain(end + 1))
        end += 2;
    return includeFor(textOf(scan.tokens(at, end)), scan, at);
}

/// An array that device code uses and nothing declares, unless it is more like a misspelt name.
std::optional<Change> missingTable(const Scan& scan, std::size_t at) {
    const std::string_view name = scan[at];
    std::vector<std::string> others;
    bool holdsIndices = false;
    for (std::size_t use = 0; use < scan.size(); ++use) {
        if (scan[use] != name && scan.isPlain(use) && scan[use - 1] == "*")
            others.emplace_back(scan[use]);
        if (scan[use] != name)
            continue;
        const std::size_t after = scan[use + 1] == "[" ? scan.closing(use + 1) + 1 : use;
        // A table is only subscripted and read, and holds plain numbers.
        if (after == use || scan.is(after, {"=", "."}))
            return {};
        // It holds integers if it serves as a subscript, is given to an int, or meets a bit operator.
        holdsIndices |= scan[use - 1] == "[" || scan.is(use - 3, {"int", "unsigned"}) ||
                        scan.is(after, {"&", "|", "^", ">>", "<<", "%"});
    }
    if (!didYouMean(name, others).empty())
        return {};
    const std::string declaration = formatted("__constant__ {} {}{}; ", holdsIndices ? "int" : "float", name,
                                              scan[scan.closing(at + 1) + 1] == "[" ? "[32][32]" : "[2048]");
    return Change{formatted("declared the table {}, which the post leaves out; its type and size are guesses", name),
                  {scan.insertBefore(declarationAround(scan, at), declaration)}};
}

} // namespace

std::optional<Change> omissionBehind(const Finding& error, const Scan& scan, std::size_t at) {
    if (error.complaint.kind == Complaint::Kind::NoVectorOperator)
        return includeFor("operators", scan, at);
    const bool isUndefined = error.complaint.undefinedName() == scan[at];
    if (isUndefined && scan[at + 1] == "[")
        return missingTable(scan, at);
    const bool isQualified = scan[at + 1] == "::" || scan[at - 1] == "::";
    return isUndefined || isQualified ? missingInclude(scan, at) : std::nullopt;
}

} // namespace kp::paste
