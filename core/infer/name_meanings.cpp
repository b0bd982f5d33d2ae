#include "infer/name_meanings.h"

#include "syntax/characters.h"

#include <algorithm>
#include <cctype>

namespace kp::infer {

bool hasPart(std::string_view name, Words words) {
    const auto is = [&](int (*kind)(int), std::size_t at) {
        return at < name.size() && kind(static_cast<unsigned char>(name[at])) != 0;
    };
    for (std::size_t first = 0, at = 0; at <= name.size(); ++at) {
        const bool isGap = !is(std::isalpha, at);
        const bool isHump =
            at > first && is(std::isupper, at) && (is(std::islower, at - 1) || is(std::islower, at + 1));
        if (!isGap && !isHump)
            continue;
        if (isOneOf(lowerCase(name.substr(first, at - first)), words))
            return true;
        first = at + isGap;
    }
    return false;
}

Measure measureNamedBy(std::string_view name) {
    const auto says = [name, lower = lowerCase(name)](Words words) {
        // A long word counts at the end of "imgwidth" too, where nothing parts it from the rest.
        const auto endsName = [&](std::string_view word) { return word.size() >= 4 && lower.ends_with(word); };
        return hasPart(name, words) || std::ranges::any_of(words, endsName);
    };
    if (says({"width", "w", "cols", "columns", "nx", "xsize", "sizex", "dimx"}))
        return Measure::Width;
    if (says({"height", "h", "rows", "ny", "ysize", "sizey", "dimy"}))
        return Measure::Height;
    if (says({"depth", "nz", "slices", "layers"}))
        return Measure::Depth;
    if (says({"n", "m", "num", "numel", "size", "count", "len", "length", "elements", "total", "dim"}))
        return Measure::Count;
    if (says({"k", "inner"}))
        return Measure::Inner;
    return says({"ld", "lda", "ldb", "ldc", "pitch"}) ? Measure::Pitch : Measure::Nothing;
}

bool namesSize(std::string_view name) { return measureNamedBy(name) <= Measure::Count; }

int dataAxisNamedBy(std::string_view name) {
    const bool isOfPart =
        hasPart(name, {"tile", "block", "mask", "kernel", "filter", "window", "patch", "bin", "thread", "threads"});
    const Measure measure = measureNamedBy(name);
    return isOfPart || measure > Measure::Depth ? -1 : static_cast<int>(measure);
}

SmallCount smallCountNamedBy(std::string_view name) {
    const bool isConvention = hasPart(name, {"channels", "channel", "dims", "items", "unroll", "coarse", "factor"});
    if (hasPart(name, {"radius", "halo", "pad", "padding", "dilation", "half"}))
        return {1};
    if (hasPart(name, {"channels", "channel", "dims", "kh", "kw", "ksize", "kernel", "mask", "filter", "window"}))
        return {3, !isConvention};
    return isConvention || hasPart(name, {"batch", "batches", "heads"}) ? SmallCount{4, !isConvention} : SmallCount{};
}

bool namesStart(std::string_view name) {
    return hasPart(name, {"offset", "start", "begin", "first", "base", "colour", "color", "parity", "phase", "level",
                          "min", "lo"});
}

bool namesBlock(std::string_view name) {
    return hasPart(name, {"block", "blocksize", "blockdim", "tile", "threads", "tpb", "bs", "bdim", "nthreads", "blk"});
}

bool namesTinyReal(std::string_view name) {
    return hasPart(name, {"eps", "epsilon", "tol", "tolerance", "dt", "lr", "softening"});
}

bool namesOutput(std::string_view name) {
    return hasPart(name, {"out", "output", "result", "results", "dst", "dest", "sum"});
}

} // namespace kp::infer
