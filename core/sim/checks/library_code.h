#pragma once

#include "model/program.h"
#include "sim/op.h"

#include <algorithm>

namespace kp::sim {

/// How far the accesses of a kernel of Thrust or CUB are trusted.
///
/// Such kernels order their accesses in ways of their own, with flags that lack fences, and they read beyond what they
/// need. None of that is the user's mistake. But where the user's indices or ranges send two of them to one cell, it
/// is.
class LibraryCode {
public:
    explicit LibraryCode(const Kernel& kernel)
        : m_isLibrarysKernel(kernel.isLibrarys), m_isElementwise(kernel.isLibrarys && namesElementwise(kernel.symbol)) {
    }

    bool isLibrarysKernel() const { return m_isLibrarysKernel; }
    /// Each thread handles a few elements by itself, as in for_each(), transform(), scatter() and gather(). So each
    /// cell is written at most once, and only its writer may read it.
    bool isElementwise() const { return m_isElementwise; }

    /// Whether the operation is the library's, as opposed to one of the user's kernel or functor.
    bool owns(const Detail& detail) const { return m_isLibrarysKernel && detail.line == 0; }

    /// Whether an access that the library owns is held against its others: a plain store in any kernel, and a plain
    /// load in an elementwise one. The rest are held only against the user's.
    bool isCompared(const Detail& detail) const {
        const bool isPlain = !detail.isVolatile && !detail.isRelaxed && !detail.isAsync;
        return isPlain &&
               (detail.access == AccessKind::Write || (detail.access == AccessKind::Read && m_isElementwise));
    }

private:
    /// By CUB's names for these kernels, and Thrust's own before it used CUB's.
    static bool namesElementwise(std::string_view symbol) {
        constexpr std::string_view mangledNames[] = {"8for_each", "16transform_kernel", "16ParallelForAgent"};
        return std::ranges::any_of(mangledNames,
                                   [&](std::string_view name) { return symbol.find(name) != std::string_view::npos; });
    }

    bool m_isLibrarysKernel;
    bool m_isElementwise;
};

} // namespace kp::sim
