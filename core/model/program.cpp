#include "model/program.h"

#include "model/cell_name.h"

#include <algorithm>

namespace kp {

namespace {

std::string withoutSpace(std::string_view text) {
    std::string squeezed(text);
    std::erase_if(squeezed, [](char c) { return c == ' ' || c == '\t'; });
    return squeezed;
}

} // namespace

std::int64_t elementBytesOfVariable(const Program& program, std::string_view symbol) {
    const auto found = std::ranges::find(program.variables, symbol, &Variable::symbol);
    return found == program.variables.end() ? 0 : static_cast<std::int64_t>(found->type.element().size);
}

std::vector<std::int64_t> extentsOfVariable(const Program& program, std::string_view symbol) {
    const auto found = std::ranges::find(program.variables, symbol, &Variable::symbol);
    return found == program.variables.end() ? std::vector<std::int64_t>() : extentsOf(found->type);
}

const Kernel* findKernel(const Program& program, std::string_view name, std::size_t argumentCount) {
    const std::string wanted = withoutSpace(name);
    const Kernel* found = nullptr;
    for (const Kernel& kernel : program.kernels) {
        if (withoutSpace(kernel.name) != wanted)
            continue;
        if (kernel.parameters.size() == argumentCount)
            return &kernel;
        if (!found)
            found = &kernel;
    }
    return found;
}

const Kernel* findCallee(const Program& program, const LaunchSpec& launch) {
    if (launch.function.empty())
        return findKernel(program, launch.kernel, launch.args.size());
    if (const Kernel* function = findNamed(program.functions, launch.function))
        return function;
    return program.reference && program.reference->name == launch.function ? &*program.reference : nullptr;
}

} // namespace kp
