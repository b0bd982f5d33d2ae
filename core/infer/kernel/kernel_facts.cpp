#include "infer/kernel/kernel_facts.h"

#include "infer/kernel/kernel_walk.h"
#include "infer/name_meanings.h"
#include "platform/format.h"
#include "syntax/characters.h"
#include "syntax/macros.h"

#include <algorithm>
#include <ranges>

namespace kp::infer {

namespace {

/// The kernel's body in a module's PTX; empty where it is not there.
std::string_view entryIn(std::string_view ptx, const Kernel& kernel) {
    const std::size_t start = ptx.find(".entry " + kernel.symbol + "(");
    return start == npos ? "" : ptx.substr(start, ptx.find("\n}", start) - start);
}

/// Takes it for a kernel with a thread for each cell, along as many axes as it reads or has sizes named for.
void assumeUsualIndexing(KernelFacts& facts, const std::string& ptx) {
    const auto hasSizeAlong = [&](int axis) {
        return std::ranges::any_of(facts.symbols,
                                   [&](const Symbol& size) { return dataAxisNamedBy(size.name) == axis; });
    };
    facts.hidesIndexing = true;
    int rank = hasSizeAlong(0) && hasSizeAlong(1) ? 2 + hasSizeAlong(2) : 1;
    for (int axis = rank; axis < 3; ++axis) {
        if (contains(ptx, formatted("%tid.{}", "xyz"[axis])) || contains(ptx, formatted("%ctaid.{}", "xyz"[axis])))
            rank = axis + 1;
    }
    std::fill_n(facts.readsThread.begin(), rank, true);
    std::fill_n(facts.readsBlock.begin(), rank, true);
}

} // namespace

const Varying* KernelFacts::varyingOfKind(const std::string& factor, Varying::Kind kind) const {
    const auto found = varying.find(factor);
    return found != varying.end() && found->second.kind == kind ? &found->second : nullptr;
}

std::string threadFactor(int axis) { return formatted("@thread{}", axis); }
std::string blockFactor(int axis) { return formatted("@block{}", axis); }
std::string blockSymbol(int axis) { return formatted("$block{}", axis); }
std::string gridSymbol(int axis) { return formatted("$grid{}", axis); }
std::string fieldSymbol(const std::string& owner, const std::string& field) { return owner + "_" + field; }

std::string parameterName(const Kernel& kernel, std::size_t place) {
    const std::string& name = kernel.parameters[place].name;
    return isIdentifier(name) ? name : formatted("argument{}", place + 1);
}

std::string bareKernelName(std::string_view name) {
    name = name.substr(0, name.find('<'));
    return std::string(name.substr(name.rfind(':') + 1));
}

std::vector<Node> statementsOf(std::span<const SourceFile> files) {
    std::vector<Token> tokens;
    for (std::size_t file = 1; file <= files.size(); ++file) // Headers come before the source that uses them.
        std::ranges::copy(lex(files[file % files.size()].text), std::back_inserter(tokens));
    return parseStatements(expandMacros(tokens));
}

std::vector<const Node*> kernelsAmong(std::span<const Node> statements) {
    std::vector<const Node*> kernels;
    for (const Node& node : statements) {
        if (node.kind == Node::Kind::Function && node.typeSays("__global__"))
            kernels.push_back(&node);
        else if (node.kind == Node::Kind::Sequence)
            std::ranges::copy(kernelsAmong(node.items()), std::back_inserter(kernels));
    }
    return kernels;
}

KernelFacts studyKernel(const std::vector<Node>& statements, const Program& program, const Kernel& kernel,
                        const std::vector<Symbol>& open) {
    // `*n` is a size only if nothing writes it, and the write may come after the read. So the kernel is walked twice.
    std::set<std::string> written;
    for (const Array& array : KernelWalk(statements, {}).study(program, kernel, open).arrays) {
        if (array.isWritten)
            written.insert(array.name);
    }
    KernelFacts facts = KernelWalk(statements, written).study(program, kernel, open);
    // Libraries and inline assembly read these where the walk does not see it.
    const std::string_view code = entryIn(program.optimisedPtx, kernel);
    facts.readsThread[0] |= contains(code, "%tid.x") || contains(code, "%laneid");
    facts.readsBlock[0] |= contains(code, "%ctaid.x");
    facts.usesWarps = contains(code, "shfl.") || contains(code, "mma.");
    // A kernel that prints, or that writes from a single block, does not have a thread for each cell of a grid.
    const bool isOfOtherKind = contains(code, "vprintf") || (contains(code, "st.global") && !facts.readsBlock[0]);
    // The optimised code has the kernel's callees inlined; the other keeps indices that are not used yet.
    if (facts.accesses.empty() && std::ranges::any_of(facts.arrays, &Array::isPassed) && !isOfOtherKind)
        assumeUsualIndexing(facts, std::string(code).append(entryIn(program.debugPtx, kernel)));
    return facts;
}

} // namespace kp::infer
