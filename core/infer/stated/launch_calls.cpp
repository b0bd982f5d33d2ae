#include "infer/stated/host_calls.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::infer {

namespace {

/// A program that launches more often repeats itself, and each launch costs trial runs.
constexpr std::size_t mostLaunches = 12;

std::optional<std::vector<StatedValue>> argumentsIn(const StatedValue& list) {
    if (list.kind != StatedValue::Kind::Tuple)
        return std::nullopt;
    std::vector<StatedValue> arguments;
    std::ranges::transform(list.items, std::back_inserter(arguments), unwrapped);
    return arguments;
}

/// Nothing where they are not known, and so are to be guessed.
std::optional<Expr> sharedBytesIn(const StatedValue& bytes) {
    return numberOf(bytes).empty() ? std::nullopt : std::optional(numberOf(bytes));
}

std::optional<Expr> sharedKeyword(const HostCall& call, const std::string& keyword) {
    return call.keywords.contains(keyword) ? sharedBytesIn(call.keywords.at(keyword)) : "";
}

std::optional<StatedLaunch> launchOf(const HostState& host, const HostCall& call) {
    using Caller = StatedLaunch::Caller;
    // Where a function's handle was not followed, the source's only kernel is meant.
    const auto kernelOf = [&](const StatedValue& function) -> std::string {
        return function.kind == StatedValue::Kind::Kernel ? function.text
               : host.kernels.size() == 1                 ? host.kernels[0]
                                                          : "";
    };
    const auto threeFrom = [&](std::size_t first) {
        return extentsOf(statedTuple({call[first], call[first + 1], call[first + 2]}));
    };
    const std::size_t count = call.arguments.size();
    const bool callsKernel = call.owner.kind == StatedValue::Kind::Kernel;

    if (call.name == "cuLaunchKernel" && count >= 10)
        return StatedLaunch{kernelOf(call[0]), threeFrom(1), threeFrom(4), sharedBytesIn(call[7]),
                            argumentsIn(call[9])};
    if (isOneOf(call.name, {"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}) && count >= 4)
        return StatedLaunch{kernelOf(call[0]), extentsOf(call[1]), extentsOf(call[2]), sharedBytesIn(call[4]),
                            argumentsIn(call[3])};
    // JCuda's KernelLauncher, which was given its grid and block before.
    if (call.name == "call" && callsKernel)
        return StatedLaunch{.kernel = call.owner.text, .arguments = argumentsIn(statedTuple(call.arguments))};
    // PyCUDA: kernel.prepared_call(grid, block, arguments…). Old scripts give the block to prepare().
    if (call.name == "prepared_call" && count >= 2) {
        StatedLaunch launch{
            .kernel = kernelOf(call.owner), .grid = extentsOf(call[0]), .shared = sharedKeyword(call, "shared_size")};
        if (call[1].kind == StatedValue::Kind::Tuple) {
            launch.block = extentsOf(call[1]);
            if (call.isWhole)
                launch.arguments.emplace(call.arguments.begin() + 2, call.arguments.end());
        }
        return launch;
    }
    // PyCUDA: kernel(arguments…, block=…, grid=…)
    const bool hasArgs = call.keywords.contains("args");
    if (call.keywords.contains("block") && !hasArgs && call.name != "prepare" && (callsKernel || count > 0))
        return StatedLaunch{kernelOf(call.owner),
                            call.keywords.contains("grid") ? extentsOf(call.keywordOr("grid")) : std::vector<Expr>{"1"},
                            extentsOf(call.keywordOr("block")),
                            sharedKeyword(call, "shared"),
                            call.isWhole ? std::optional(call.arguments) : std::nullopt,
                            Caller::PyCuda};
    // CuPy: kernel(grid, block, (arguments…))
    if (callsKernel && host.script && (count >= 3 || hasArgs)) {
        const StatedValue& given = call.keywordOr("args", 2);
        return StatedLaunch{call.owner.text,
                            extentsOf(call.keywordOr("grid", 0)),
                            extentsOf(call.keywordOr("block", 1)),
                            count > 3 ? sharedBytesIn(call[3]) : sharedKeyword(call, "shared_mem"),
                            given.kind == StatedValue::Kind::Tuple ? std::optional(given.items) : std::nullopt,
                            Caller::CuPy};
    }
    return std::nullopt;
}

/// Ends what may still change the memory's initial contents, and settles how the kernel sees it.
void handOver(HostState& host, StatedValue& argument) {
    if (argument.kind == StatedValue::Kind::None)
        argument = {.kind = StatedValue::Kind::Number, .text = "0", .type = std::string(unknownType)};
    StatedMemory* memory = host.memoryOf(argument);
    if (!memory)
        return;
    memory->wasLaunched = true;
    if (!argument.view)
        argument.view = memory->copiedView;
    else if (!argument.view->layout && !argument.view->shape.empty())
        memory->shape = argument.view->shape;
    else if (argument.view->layout && argument.view->layout->offset != 0)
        argument.text = formatted(" + {}", argument.view->layout->offset);
}

} // namespace

StatedValue unwrapped(const StatedValue& value) { return value.items.size() == 1 ? unwrapped(value.items[0]) : value; }

bool followLaunchCall(HostState& host, const HostCall& call) {
    if (call.name == "setGridSize" || call.name == "setBlockSize") {
        (call.name == "setGridSize" ? host.facts.loose.grid : host.facts.loose.block) =
            extentsOf(statedTuple(call.arguments));
        return true;
    }
    std::optional<StatedLaunch> launch = launchOf(host, call);
    if (!launch)
        return false;
    launch->line = call.line;
    addLaunch(host, std::move(*launch));
    return true;
}

void addLaunch(HostState& host, StatedLaunch launch) {
    const std::span<StatedValue> arguments = launch.arguments ? std::span(*launch.arguments) : std::span<StatedValue>();
    if (launch.kernel.empty() && host.script) {
        for (const StatedValue& argument : arguments)
            host.setFill(argument, ""); // Another kernel may write it.
    }
    if (launch.kernel.empty() || !host.isOwnLine(launch.line) || host.facts.launches.size() == mostLaunches)
        return;
    for (std::vector<Expr>* extents : {&launch.grid, &launch.block}) {
        while (extents->size() > 1 && extents->back() == "1")
            extents->pop_back();
    }
    if (launch.shared == "0")
        launch.shared = "";
    for (StatedValue& argument : arguments)
        handOver(host, argument);
    host.facts.launches.push_back(std::move(launch));
}

} // namespace kp::infer
