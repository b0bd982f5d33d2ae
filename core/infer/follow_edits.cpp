#include "infer/follow_edits.h"

#include "infer/draft/default_arguments.h"
#include "infer/draft/setup_names.h"
#include "infer/guess_launch.h"

#include <algorithm>

namespace kp {
namespace {

bool isPointer(const Parameter& parameter) { return parameter.type.kind == Type::Kind::Pointer; }

bool sameSignature(const Kernel& a, const Kernel& b) {
    return std::ranges::equal(a.parameters, b.parameters, [](const Parameter& x, const Parameter& y) {
        return x.name == y.name && x.type.name == y.type.name;
    });
}

/// Where the `index`th parameter of `now` stood in `before`.
std::optional<std::size_t> formerPlace(const Kernel& before, const Kernel& now, std::size_t index, bool mayBeRenamed) {
    const Parameter& parameter = now.parameters[index];
    const Parameter* former = parameter.name.empty() ? nullptr : findNamed(before.parameters, parameter.name);
    if (!former && mayBeRenamed && index < before.parameters.size()) {
        const Parameter& inPlace = before.parameters[index];
        if (inPlace.name.empty() || !findNamed(now.parameters, inPlace.name))
            former = &inPlace;
    }
    if (!former || former->type.kind != parameter.type.kind)
        return std::nullopt;
    return former - before.parameters.data();
}

/// A buffer that mirrored its parameter's type or name goes on doing so.
void followPointer(Setup& setup, const ValueSpec& argument, const Parameter& before, const Parameter& now) {
    BufferSpec* buffer = findNamed(setup.buffers, argument.expression);
    if (!buffer)
        return;
    if (buffer->type == elementTypeName(before.type))
        buffer->type = elementTypeName(now.type);
    if (buffer->name == before.name && !now.name.empty() && !isNameTaken(setup, now.name))
        renameBuffer(setup, before.name, now.name);
}

void followKernel(Setup& setup, LaunchSpec& launch, const Kernel& before, const Kernel& now) {
    launch.kernel = now.name;
    DefaultArguments defaults(setup, launch, now);
    // A default that has lost its parameter goes with it. A buffer that the user has worked on stays.
    std::vector<std::string> untouched;
    for (const Parameter& parameter : before.parameters) {
        const BufferSpec* buffer = findNamed(setup.buffers, parameter.name);
        if (isPointer(parameter) && buffer && defaults.isUntouched(*buffer, parameter.type))
            untouched.push_back(parameter.name);
    }
    std::vector<ValueSpec> args;
    for (std::size_t index = 0; index < now.parameters.size(); ++index) {
        const Parameter& parameter = now.parameters[index];
        const std::optional<std::size_t> place = formerPlace(before, now, index, true);
        const bool isKept = place && *place < launch.args.size();
        if (isKept && isPointer(parameter))
            followPointer(setup, launch.args[*place], before.parameters[*place], parameter);
        args.push_back(isKept ? launch.args[*place] : defaults.valueFor(parameter.name, parameter.type));
    }
    launch.args = std::move(args);
    for (const std::string& name : untouched) {
        if (!isBufferUsed(setup, name))
            std::erase_if(setup.buffers, [&](const BufferSpec& buffer) { return buffer.name == name; });
    }
}

/// The kernel that is new in `program`, where there is exactly one. An instance of a template is new because the
/// set-up asked for it, so it does not count.
const Kernel* onlyNewKernel(const std::vector<Kernel>& before, const Program& program) {
    const auto isNew = [&](const Kernel& kernel) {
        return !findNamed(before, kernel.name) && !kernel.name.ends_with('>');
    };
    return std::ranges::count_if(program.kernels, isNew) == 1 ? &*std::ranges::find_if(program.kernels, isNew)
                                                              : nullptr;
}

} // namespace

std::vector<Kernel> followSignatures(Setup& setup, const std::vector<Kernel>& before, const Program& program) {
    const Program former{.kernels = before};
    std::vector<Kernel> known = program.kernels;
    for (LaunchSpec* launch : kernelLaunches(setup)) {
        const Kernel* was = findKernel(former, launch->kernel, launch->args.size());
        const Kernel* same = findKernel(program, launch->kernel, launch->args.size());
        // An instance of a template is compiled only after a launch has named it.
        const bool isNewInstance = !was && same && same->name.ends_with('>') && !same->parameters.empty();
        if (isNewInstance && *launch == placeholderLaunch(launch->kernel))
            *launch = guessLaunch(setup, program, *same);
        if (!was)
            continue;
        const Kernel* now = same ? same : onlyNewKernel(before, program);
        if (!now)
            known.push_back(*was);
        else if (!same || !sameSignature(*was, *now))
            followKernel(setup, *launch, *was, *now);
    }
    return known;
}

void switchKernel(Setup& setup, std::size_t index, const std::string& kernelName, const Program& program) {
    LaunchSpec& launch = *kernelLaunches(setup).at(index);
    const Kernel* before = findKernel(program, launch.kernel, launch.args.size());
    const Kernel* now = findKernel(program, kernelName, launch.args.size());
    launch.kernel = kernelName;
    if (!now)
        return;
    if (before) {
        std::vector<ValueSpec> args(now->parameters.size());
        for (std::size_t parameter = 0; parameter < args.size(); ++parameter) {
            const std::optional<std::size_t> place = formerPlace(*before, *now, parameter, false);
            if (place && *place < launch.args.size())
                args[parameter] = launch.args[*place];
        }
        launch.args = std::move(args);
    }
    completeArguments(setup, index, program);
}

void completeArguments(Setup& setup, std::size_t index, const Program& program) {
    LaunchSpec& launch = *kernelLaunches(setup).at(index);
    const Kernel* kernel = findKernel(program, launch.kernel, launch.args.size());
    if (!kernel)
        return;
    DefaultArguments defaults(setup, launch, *kernel);
    launch.args.resize(kernel->parameters.size());
    for (std::size_t parameter = 0; parameter < launch.args.size(); ++parameter) {
        if (launch.args[parameter].empty())
            launch.args[parameter] =
                defaults.valueFor(kernel->parameters[parameter].name, kernel->parameters[parameter].type);
    }
}

} // namespace kp
