#include "compile/program/child_launches.h"

#include "model/geometry.h"
#include "platform/format.h"
#include "ptx/module.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

#include <algorithm>

namespace kp {

namespace {

constexpr std::string_view nvidias = "__cudaCDP2";
constexpr std::string_view ours = "kernelpadChild_";

std::string replaced(std::string text, std::string_view before, std::string_view after) {
    for (std::size_t at = 0; (at = text.find(before, at)) != std::string::npos; at += after.size())
        text.replace(at, before.size(), after);
    return text;
}

std::size_t argumentBytesOf(const ptx::Function& kernel) {
    std::size_t bytes = 0;
    for (const int index : kernel.parameters)
        bytes = roundUp(bytes, kernel.variables[index].alignment) + kernel.variables[index].size;
    return bytes;
}

} // namespace

bool launchesChildren(std::string_view source) {
    const std::vector<Token> tokens = lex(source);
    return std::ranges::any_of(outlineOf(tokens), [](const Declaration& function) {
        return (function.isKernel() || function.says("__device__")) &&
               std::ranges::count(function.body, "<<<", &Token::text) > 0;
    });
}

std::string withoutFinalWaits(std::string_view source) {
    const std::vector<Token> tokens = lex(source);
    TextEdits edits(source);
    for (const Declaration& kernel : outlineOf(tokens)) {
        const std::span<const Token> body = kernel.body;
        const auto wait = std::ranges::find(body, "cudaDeviceSynchronize", &Token::text);
        if (!kernel.isKernel() || wait == body.end())
            continue;
        const auto loops = [](const Token& token) { return isOneOf(token.text, {"for", "while", "do", "goto"}); };
        const auto doesNothing = [](const Token& token) {
            return isOneOf(token.text, {"(", ")", ";", "}", "__syncthreads", "return"});
        };
        if (std::ranges::none_of(body, loops) && std::all_of(wait + 1, body.end(), doesNothing))
            edits.replace(wait->text, "cudaError_t");
    }
    return edits.result();
}

// FNV-1a, since the machine that runs a program may not be the one that built it.
std::uint32_t numberOfKernel(std::string_view symbol) {
    std::uint32_t hash = 0x811C'9DC5;
    for (const char letter : symbol)
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x0100'0193;
    return hash >> 1;
}

std::string withChildLaunches(const std::string& ptx) {
    const ptx::Module module = ptx::parse(ptx);
    std::map<std::string_view, std::uint64_t> numbers;
    for (const ptx::Function& function : module.functions) {
        if (function.isKernel && function.isDefined)
            numbers[function.name] = std::uint64_t{numberOfKernel(function.name)} << 32 | argumentBytesOf(function);
    }
    std::string text;
    for (const std::string_view line : splitLines(ptx)) {
        const std::size_t lastWord = line.find_last_of(" \t") + 1;
        const std::string_view name = line.substr(lastWord, line.size() - lastWord - line.ends_with(';'));
        const bool declaresNvidias = line.starts_with(".extern .func") && name.starts_with(nvidias);
        if (trimmed(line).starts_with("mov.u64") && numbers.contains(name))
            text += formatted("{}{};", line.substr(0, lastWord), numbers[name]);
        else if (declaresNvidias && module.findFunction(formatted("{}{}", ours, name.substr(nvidias.size()))))
            text += replaced(std::string(line), ".extern", ".visible");
        else
            text += line;
        text += '\n';
    }
    return replaced(std::move(text), ours, nvidias);
}

} // namespace kp
