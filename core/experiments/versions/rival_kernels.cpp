#include "experiments/versions/rival_kernels.h"

#include "syntax/characters.h"

#include <algorithm>

namespace kp {

namespace {

bool takesPointer(const Parameter& parameter) { return parameter.type.kind == Type::Kind::Pointer; }

bool haveOneSignature(const Kernel& a, const Kernel& b) {
    return std::ranges::equal(a.parameters, b.parameters, [](const Parameter& first, const Parameter& second) {
        if (!takesPointer(first) || !takesPointer(second) || first.type.inner.empty() || second.type.inner.empty())
            return sameLayout(first.type, second.type);
        return sameLayout(first.type.target(), second.type.target());
    });
}

const Kernel* kernelOf(const LaunchSpec& launch, const Program& program) {
    const Kernel* kernel = launch.kernel.empty() ? nullptr : findKernel(program, launch.kernel, launch.args.size());
    return kernel && kernel->parameters.size() == launch.args.size() ? kernel : nullptr;
}

/// Steps of one method either share all their buffers, as red and black do, or hand their results on.
bool areRivals(const LaunchSpec& first, const LaunchSpec& second, const Program& program) {
    const Kernel* a = kernelOf(first, program);
    const Kernel* b = kernelOf(second, program);
    if (!a || !b || a == b || first.phase != second.phase || !haveOneSignature(*a, *b))
        return false;
    bool shareSome = false;
    bool differInSome = false;
    for (std::size_t place = 0; place < first.args.size(); ++place) {
        if (takesPointer(a->parameters[place]))
            (first.args[place] == second.args[place] ? shareSome : differInSome) = true;
    }
    return shareSome && differInSome;
}

/// The name with which an argument such as "totals + 1" begins.
std::string_view bufferOf(const ValueSpec& argument) {
    const std::string_view text = argument.expression;
    return text.substr(0, std::ranges::find_if_not(text, isWordPart) - text.begin());
}

/// The set-up with only `chosen` of the rivals, in the place and on the buffers of the first.
Setup withOnly(Setup setup, const std::vector<std::size_t>& rivals, LaunchSpec chosen, const Program& program) {
    const LaunchSpec first = setup.launches[rivals.front()];
    const Kernel& kernel = *kernelOf(first, program);
    for (std::size_t place = 0; place < first.args.size(); ++place) {
        if (!takesPointer(kernel.parameters[place]))
            continue;
        chosen.args[place] = first.args[place];
        // What the other rivals would have written is no longer expected.
        for (const std::size_t rival : rivals) {
            const ValueSpec& own = setup.launches[rival].args[place];
            if (BufferSpec* buffer = findNamed(setup.buffers, bufferOf(own)); buffer && own != first.args[place]) {
                buffer->expect = {};
                buffer->expectWhere = {};
            }
        }
    }
    setup.launches[rivals.front()] = std::move(chosen);
    for (std::size_t later = rivals.size() - 1; later > 0; --later)
        setup.launches.erase(setup.launches.begin() + static_cast<std::ptrdiff_t>(rivals[later]));
    return setup;
}

std::vector<Version> rivalsOfLaunch(std::size_t first, const Version& whole, const Program& program) {
    const std::vector<LaunchSpec>& launches = whole.setup.launches;
    const Kernel* kernel = kernelOf(launches[first], program);
    if (!kernel)
        return {};
    std::vector<std::size_t> rivals{first};
    for (std::size_t other = first + 1; other < launches.size(); ++other) {
        if (areRivals(launches[first], launches[other], program))
            rivals.push_back(other);
    }
    std::vector<Version> versions;
    versions.reserve(rivals.size());
    for (const std::size_t rival : rivals)
        versions.push_back({whole.name, whole.source, withOnly(whole.setup, rivals, launches[rival], program),
                            whole.folder, launches[rival].kernel});

    const std::vector<const LaunchSpec*> all = kernelLaunches(whole.setup);
    for (const Kernel& other : program.kernels) {
        const bool isLaunched =
            std::ranges::any_of(all, [&](const LaunchSpec* launch) { return kernelOf(*launch, program) == &other; });
        if (isLaunched || other.isLibrarys || !haveOneSignature(*kernel, other))
            continue;
        Version version = versions.front();
        version.kernel = other.name;
        for (LaunchSpec* launch : kernelLaunches(version.setup)) {
            if (kernelOf(*launch, program) == kernel)
                launch->kernel = other.name;
        }
        versions.push_back(std::move(version));
    }
    return versions;
}

} // namespace

std::vector<Version> rivalKernelsOf(const Version& whole, const Program& program) {
    for (std::size_t first = 0; first < whole.setup.launches.size(); ++first) {
        if (std::vector<Version> versions = rivalsOfLaunch(first, whole, program); versions.size() > 1)
            return versions;
    }
    return {};
}

} // namespace kp
