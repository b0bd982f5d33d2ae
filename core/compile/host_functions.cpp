#include "compile/host_functions.h"

#include "compile/reflection.h"
#include "compile/setup_names.h"
#include "compile/source_files.h"
#include "model/geometry.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/outline.h"
#include "syntax/text_edits.h"

#include <algorithm>

namespace kp {

namespace {

/// Each argument starts at a multiple of this.
constexpr std::size_t argumentAlignment = 16;

/// What a set-up gives for a parameter. An array is a pointer, and so is a reference through which it can write.
constexpr std::string_view givenTemplate = R"(
#ifndef KERNELPAD_GIVEN
#define KERNELPAD_GIVEN
template <class F> struct KernelpadGiven;
template <class T> struct KernelpadGiven<void(T)> { using Type = T; };
template <class T> struct KernelpadGiven<void(T&)> { using Type = T*; };
template <class T> struct KernelpadGiven<void(const T&)> { using Type = T; };
#endif
)";

bool isWrittenThroughReference(const ParameterText& parameter) {
    return parameter.type.ends_with('&') && !parameter.isConst();
}

/// Throws InputError.
std::vector<ParameterText> parametersOfInstance(const FunctionText& function, std::string_view instance) {
    const std::vector<Token> tokens = lex(instance.substr(std::min(instance.find('<'), instance.size())));
    const auto arguments = splitAtCommas(
        tokens.size() > 2 ? std::span(tokens).subspan(1, tokens.size() - 2) : std::span<const Token>(), true);
    if (arguments.size() != function.templateParameters.size())
        throw InputError(function.templateParameters.empty()
                             ? formatted("{} is no template", function.name)
                             : formatted("{0} is a template; give all its arguments, as in {0}<float>", function.name));
    std::vector<ParameterText> parameters = function.parameters;
    for (ParameterText& parameter : parameters) {
        TextEdits edits(parameter.type);
        for (const Token& token : lex(parameter.type)) {
            const auto found = std::ranges::find(function.templateParameters, token.text);
            if (found != function.templateParameters.end())
                edits.replace(token.text, std::string(textOf(arguments[found - function.templateParameters.begin()])));
        }
        parameter.type = edits.result();
    }
    return parameters;
}

/// Throws InputError.
HostFunction findHostFunction(const std::string& name, std::span<const SourceFile> files) {
    if (!canBePasted(name))
        throw InputError("this is no C++ name");
    const std::string bare = bareFunctionName(name);
    std::vector<std::string> others;
    bool isKernel = false;
    for (int file = 0; file < std::ssize(files); ++file) {
        for (const FunctionText& function : functionsOf(files[file].text)) {
            if (function.name == bare && !function.isKernel)
                return {name, lineInFileNumber(file, function.line), parametersOfInstance(function, name)};
            isKernel |= function.name == bare;
            if (!function.isKernel)
                others.push_back(function.name);
        }
    }
    if (isKernel)
        throw InputError(formatted("{0} is a kernel; write kernel = \"{0}\", with a grid and a block", name));
    const std::string near = didYouMean(bare, others);
    throw InputError(formatted("the source has no host function named {}{}{}", name, near.empty() ? "" : "; ", near));
}

/// Nothing, and a refusal, where the compiler has not described all its types.
std::optional<Kernel> signatureOf(const HostFunction& function, Program& program) {
    Kernel signature{.name = function.name, .line = function.line};
    for (const std::string& typeName : function.typeNames()) {
        const ParameterText& text = function.parameters[signature.parameters.size()];
        const NamedType* described = findNamed(program.types, typeName);
        if (!described) {
            program.refusals.push_back(
                {function.name,
                 formatted("{} takes a {}, but a set-up can give only numbers, pointers and plain structs",
                           function.name, text.type)});
            return std::nullopt;
        }
        Parameter& parameter =
            signature.parameters.emplace_back(Parameter{text.name, described->type, signature.parameterBytes});
        parameter.type.name = text.type;
        signature.parameterBytes += roundUp(parameter.type.size, argumentAlignment);
    }
    return signature;
}

/// A function that takes the arguments out of their block of bytes, as signatureOf() lays them out.
std::string callerOf(const HostFunction& function, std::size_t number) {
    std::string text = formatted("static void kernelpadCall{}(char* kernelpadAt) {{\n", number);
    std::vector<std::string> arguments;
    for (const std::string& typeName : function.typeNames()) {
        const std::size_t place = arguments.size();
        text += formatted("    auto& kernelpad{0} = *({1}*)kernelpadAt;\n"
                          "    kernelpadAt += (sizeof kernelpad{0} + {2} - 1) / {2} * {2};\n",
                          place, typeName, argumentAlignment);
        arguments.push_back(
            formatted("{}kernelpad{}", isWrittenThroughReference(function.parameters[place]) ? "*" : "", place));
    }
    return text + formatted("    {}({});\n}}\n", function.name, joined(arguments, ", "));
}

} // namespace

std::vector<std::string> HostFunction::typeNames() const {
    std::vector<std::string> names;
    names.reserve(parameters.size());
    for (const ParameterText& parameter : parameters)
        names.push_back(formatted("KernelpadGiven<void({})>::Type", parameter.type));
    return names;
}

HostFunctions::HostFunctions(const CompileRequest& request, Program& program) {
    if (request.functions.empty() && request.reference.empty())
        return;
    const SourceTree tree(request, [](const std::string&) { return false; });
    const auto find = [&](const std::string& name) -> std::optional<HostFunction> {
        try {
            return findHostFunction(name, tree.files());
        } catch (const InputError& error) {
            program.refusals.push_back({name, error.what()});
            return std::nullopt;
        }
    };
    for (const std::string& name : request.functions) {
        if (std::optional<HostFunction> function = find(name))
            launched.push_back(std::move(*function));
    }
    if (!request.reference.empty())
        reference = find(request.reference);
}

CompileRequest HostFunctions::askingForTypes(CompileRequest request) const {
    const auto ask = [&](const HostFunction& function) {
        for (const std::string& name : function.typeNames()) {
            if (std::ranges::count(request.typeNames, name) == 0)
                request.typeNames.push_back(name);
        }
    };
    std::ranges::for_each(launched, ask);
    if (reference)
        ask(*reference);
    return request;
}

void HostFunctions::describeIn(Program& program) const {
    for (const HostFunction& function : launched) {
        if (std::optional<Kernel> signature = signatureOf(function, program))
            program.functions.push_back(std::move(*signature));
    }
    if (reference)
        program.reference = signatureOf(*reference, program);
    std::erase_if(program.types, [](const NamedType& type) { return type.name.starts_with("KernelpadGiven<"); });
}

std::string typeProbes(std::span<const std::string> typeNames) {
    std::string text(typeNames.empty() ? "" : givenTemplate);
    for (std::size_t number = 0; number < typeNames.size(); ++number)
        text += typeProbe(number, typeNames[number]);
    return text;
}

std::string callingMain(std::span<const HostFunction> functions) {
    std::string text = formatted("{}#line 1 \"<the set-up's call>\"\n", givenTemplate);
    std::string table;
    for (std::size_t number = 0; number < functions.size(); ++number) {
        text += callerOf(functions[number], number);
        table += formatted("kernelpadCall{}, ", number);
    }
    return text + formatted("extern \"C\" void kernelpadServe(void (*const*)(char*));\n"
                            "int main() {{\n"
                            "    void (*const kernelpadCalls[])(char*) = {{{}nullptr}};\n"
                            "    kernelpadServe(kernelpadCalls);\n"
                            "}}\n",
                            table);
}

} // namespace kp
