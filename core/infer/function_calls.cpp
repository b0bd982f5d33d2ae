#include "infer/function_calls.h"

#include "infer/draft/default_arguments.h"
#include "infer/draft/setup_names.h"
#include "infer/formulas.h"
#include "model/guesses.h"
#include "syntax/device_code.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/tokens.h"

#include <algorithm>
#include <ranges>

namespace kp {

namespace {

/// "float*" for "const float[]". All integers are alike, since a loop's size_t is a kernel's int.
std::string kindOfParameter(const ParameterText& parameter) {
    std::string type;
    for (const Token& token : lex(parameter.type)) {
        if (token.text != "const" && token.text != "]")
            type.append(token.kind == Token::Kind::Name && !type.empty() ? " " : "")
                .append(token.text == "[" ? "*" : token.text);
    }
    const std::optional<Type> builtin = builtinType(type);
    const bool isInteger =
        builtin ? builtin->kind == Type::Kind::Scalar && !isFloating(builtin->scalar) : type.ends_with("size_t");
    return isInteger ? "int" : type;
}

const FunctionText* textOfCallee(const LaunchSpec& launch, std::span<const FunctionText> functions) {
    const std::string name = bareFunctionName(launch.callee());
    const auto found = std::ranges::find_if(functions, [&](const FunctionText& function) {
        return function.name == name && function.isKernel == launch.function.empty();
    });
    return found == functions.end() ? nullptr : &*found;
}

std::vector<const LaunchSpec*> launchesWithoutReference(const Setup& setup) {
    std::vector<const LaunchSpec*> launches = allCalls(setup);
    launches.resize(launches.size() - setup.reference.has_value());
    return launches;
}

ValueSpec argumentNamed(const ParameterText& parameter, std::span<const FunctionText> functions, const Setup& setup) {
    if (parameter.isPointer() ? findNamed(setup.buffers, parameter.name) != nullptr
                              : findNamed(setup.values, parameter.name) != nullptr)
        return {.expression = parameter.name};
    for (const LaunchSpec* launch : launchesWithoutReference(setup)) {
        const FunctionText* callee = textOfCallee(*launch, functions);
        for (std::size_t place = 0; callee && place < std::min(callee->parameters.size(), launch->args.size());
             ++place) {
            const ParameterText& other = callee->parameters[place];
            if (!other.name.empty() && other.name == parameter.name && other.isPointer() == parameter.isPointer())
                return launch->args[place];
        }
    }
    return {};
}

/// As in cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice), where `a` is a parameter.
bool copiesFromItsCaller(const Declaration& function) {
    const Tokens body = function.body;
    for (std::size_t at = 0; at + 1 < body.size(); ++at) {
        if (!isOneOf(body[at].text, {"cudaMemcpy", "cudaMemcpyAsync"}) || body[at + 1].text != "(")
            continue;
        const std::vector<Tokens> arguments =
            splitAtCommas(body.subspan(at + 2, closingBracket(body, at + 1) - at - 2));
        if (arguments.size() < 4 ||
            !isOneOf(textOf(arguments[3]), {"cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost"}))
            continue;
        const Tokens onHost = arguments[textOf(arguments[3]) == "cudaMemcpyHostToDevice" ? 1 : 0];
        if (!onHost.empty() && onHost[0].kind == Token::Kind::Name && mentions(function.parameters, onHost[0].text))
            return true;
    }
    return false;
}

} // namespace

LaunchSpec callOf(const FunctionText& function, std::span<const FunctionText> functions, const Setup& setup) {
    LaunchSpec call = function.isKernel ? placeholderLaunch(function.name) : LaunchSpec{.function = function.name};
    for (const ParameterText& parameter : function.parameters)
        call.args.push_back(argumentNamed(parameter, functions, setup));
    const bool namesFit = std::ranges::none_of(call.args, &ValueSpec::empty);
    for (const LaunchSpec* launch : launchesWithoutReference(setup)) {
        const FunctionText* callee = textOfCallee(*launch, functions);
        if (!callee ||
            !std::ranges::equal(callee->parameters, function.parameters, {}, kindOfParameter, kindOfParameter))
            continue;
        if (!namesFit)
            call.args = launch->args;
        if (function.isKernel && callee->isKernel) {
            call.grid = launch->grid;
            call.block = launch->block;
        }
        break;
    }
    return call;
}

std::vector<LaunchSpec> fittingReferences(std::span<const FunctionText> functions, const Setup& setup) {
    const std::vector<const LaunchSpec*> launches = launchesWithoutReference(setup);
    const auto isOutput = [](const ParameterText& parameter) { return parameter.isPointer() && !parameter.isConst(); };
    std::vector<LaunchSpec> fitting;
    for (const FunctionText& function : functions) {
        const auto launchesIt = [&](const LaunchSpec* launch) { return textOfCallee(*launch, functions) == &function; };
        // Which kernels a host function launches is not known.
        const bool mayBeLaunched =
            std::ranges::any_of(launches, launchesIt) || (function.isKernel && !functionLaunches(setup).empty());
        if (mayBeLaunched || function.usesDevice || !function.templateParameters.empty() ||
            std::ranges::none_of(function.parameters, isOutput))
            continue;
        if (LaunchSpec call = callOf(function, functions, setup); std::ranges::none_of(call.args, &ValueSpec::empty))
            fitting.push_back(std::move(call));
    }
    std::ranges::stable_partition(fitting, [](const LaunchSpec& call) { return !call.function.empty(); });
    return fitting;
}

void completeCall(Setup& setup, LaunchSpec& call, const Kernel& callee) {
    DefaultArguments defaults(setup, call, callee);
    call.args.resize(callee.parameters.size());
    for (std::size_t place = 0; place < call.args.size(); ++place) {
        if (call.args[place].empty())
            call.args[place] = defaults.valueFor(callee.parameters[place].name, callee.parameters[place].type);
    }
}

std::optional<std::string> entryPointOf(std::string_view source) {
    const std::vector<Token> tokens = lex(source);
    for (const Declaration& function : outlineOf(tokens)) {
        const bool isNamedSo = !function.body.empty() && isOneOf(function.names[0], {"solve", "solution"});
        if (isNamedSo && !function.says("__global__") && !function.says("__device__") && !function.says("template") &&
            mentions(function.parameters, "*") && !copiesFromItsCaller(function) && !hasMain(source))
            return std::string(function.names[0]);
    }
    return std::nullopt;
}

Setup withEntryPointCalled(Setup setup, const Kernel& entryPoint) {
    // Inference has named the buffers and values after the variables that the launches were given. A pointer that no
    // launch was given is most likely copied from or to, so its buffer is made like the largest.
    const auto elementsOf = [&](const BufferSpec& buffer) {
        return infer::evaluateWhole(infer::productOf(buffer.shape), setup.values).value_or(0);
    };
    LaunchSpec like = placeholderLaunch({});
    if (!setup.buffers.empty())
        like.args = {{.expression = std::ranges::max_element(setup.buffers, {}, elementsOf)->name}};
    DefaultArguments defaults(setup, like, entryPoint);
    LaunchSpec call{.function = entryPoint.name};
    for (const Parameter& parameter : entryPoint.parameters) {
        const bool isNew = parameter.type.kind == Type::Kind::Pointer && !findNamed(setup.buffers, parameter.name);
        call.args.push_back(defaults.valueFor(parameter.name, parameter.type));
        if (isNew)
            markAsGuess(setup, "buffers." + setup.buffers.back().name + ".shape", "as large as the largest buffer");
    }
    setup.launches = {std::move(call)};
    setup.symbols.clear();
    setup.textures.clear();

    // The rest is the function's own.
    const Setup whole = setup;
    std::erase_if(setup.buffers, [&](const BufferSpec& buffer) { return !isBufferUsed(whole, buffer.name); });
    for (const auto& value : whole.values | std::views::reverse)
        dropValueIfUnused(setup, value.name);
    std::erase_if(setup.guesses, [&](const NamedExpr& guess) { return guess.name.starts_with("launch."); });
    return setup;
}

} // namespace kp
