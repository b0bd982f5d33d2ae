#include "infer/guess_launch.h"

#include "infer/draft/default_arguments.h"
#include "infer/draft/instances.h"
#include "infer/draft/launch_guesser.h"
#include "infer/name_meanings.h"

#include <algorithm>

namespace kp {

namespace {

/// What a set-up says of a kernel, as if host code had passed each parameter the variable of its name.
infer::StatedFacts factsStatedBy(const Setup& setup, const Kernel& kernel) {
    infer::StatedFacts stated;
    std::vector<infer::StatedValue>& arguments =
        stated.launches.emplace_back(infer::StatedLaunch{.kernel = kernel.name}).arguments.emplace();
    const BufferSpec* firstBuffer = nullptr;
    std::vector<std::string> sizes;
    for (std::size_t place = 0; place < kernel.parameters.size(); ++place) {
        const std::string name = infer::parameterName(kernel, place);
        arguments.push_back({.text = name});
        firstBuffer = firstBuffer ? firstBuffer : findNamed(setup.buffers, name);
        if (kernel.parameters[place].type.kind == Type::Kind::Scalar && infer::namesSize(name))
            sizes.push_back(name);
    }
    for (const NamedExpr& value : setup.values)
        stated.numbers[value.name] = value.name;
    // Sizes that have no value yet are those of a buffer that the kernel shares with another launch.
    const std::vector<Expr> shape = firstBuffer ? firstBuffer->shape : std::vector<Expr>{};
    for (const std::string& size : sizes) {
        if (const int axis = infer::dataAxisNamedBy(size); axis >= 0 && shape.size() > 1 && axis < std::ssize(shape))
            stated.numbers.emplace(size, shape[shape.size() - 1 - axis]);
        else if (sizes.size() == 1 && shape.size() == 1)
            stated.numbers.emplace(size, shape[0]);
    }
    return stated;
}

} // namespace

LaunchSpec guessLaunch(Setup& setup, const Program& program, const Kernel& kernel) {
    const std::vector<Node> statements = infer::statementsOf(program.files);
    const std::vector<const Node*> kernels = infer::kernelsAmong(statements);
    const auto node = std::ranges::find(kernels, infer::bareKernelName(kernel.name), &Node::text);
    const std::vector<infer::TemplateParameter> parameters =
        infer::templateArgumentsFor(node == kernels.end() ? Node{} : **node, kernel.name, "float").front();
    const infer::StatedFacts stated = factsStatedBy(setup, kernel);

    // Without their marks, earlier guesses stay as they are. So do the defines, and with them the program.
    infer::SetupSoFar before{setup};
    before.setup.guesses.clear();
    infer::Trials trials([&](const Setup&) -> const Program& { return program; });
    Setup after =
        withLaunch(before, {statements, program, kernel, stated, stated.launches[0], parameters, true}, trials).setup;
    setup.values = std::move(after.values);
    setup.buffers = std::move(after.buffers);
    setup.textures = std::move(after.textures);
    setup.symbols = std::move(after.symbols);
    after.launches.back().kernel = kernel.name;
    return std::move(after.launches.back());
}

Setup withGuessedLaunch(Setup setup, const Program& program) {
    if (program.kernels.empty()) {
        if (!program.kernelTemplates.empty())
            setup.launches.push_back(placeholderLaunch(program.kernelTemplates.front()));
        return setup;
    }
    const auto unlaunched = std::ranges::find_if(program.kernels, [&](const Kernel& kernel) {
        return std::ranges::none_of(kernelLaunches(setup), [&](const LaunchSpec* launch) {
            return findKernel(program, launch->kernel, launch->args.size()) == &kernel;
        });
    });
    LaunchSpec launch =
        guessLaunch(setup, program, unlaunched != program.kernels.end() ? *unlaunched : program.kernels.front());
    setup.launches.push_back(std::move(launch));
    return setup;
}

} // namespace kp
