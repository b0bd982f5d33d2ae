#include "ptx/module.h"

#include "model/source_file.h"
#include "syntax/text.h"

#include <algorithm>
#include <cxxabi.h>
#include <memory>

namespace kp::ptx {

std::size_t sizeOfType(std::string_view type) {
    if (type == "pred")
        return 1;
    if (type.ends_with("x2"))
        return type.starts_with('e') ? 2 : 2 * sizeOfType(type.substr(0, type.size() - 2));
    const std::size_t digits = type.find_first_of("0123456789");
    const std::string_view kind = type.substr(0, digits);
    if (digits == std::string_view::npos ||
        (kind != "b" && kind != "u" && kind != "s" && kind != "f" && kind != "bf" && kind != "tf"))
        return 0;
    const std::int64_t bits = parseInteger(type.substr(digits)).value_or(0);
    return bits <= 128 ? bits / 8 : 0;
}

bool Statement::has(std::string_view modifier) const {
    return std::ranges::find(modifiers, modifier) != modifiers.end();
}

std::string Statement::mnemonic() const {
    std::string text = opcode;
    for (const std::string& modifier : modifiers)
        text += "." + modifier;
    return text;
}

const Function* Module::findFunction(std::string_view name) const {
    const auto found = std::ranges::find(functions, name, &Function::name);
    return found == functions.end() ? nullptr : &*found;
}

int Module::userLine(std::int64_t debugFile, std::int64_t line) const {
    const auto file = userFiles.find(debugFile);
    return file == userFiles.end() ? 0 : lineInFileNumber(file->second, ownLineOf(static_cast<int>(line)));
}

std::string nameOfUserFile(int fileNumber) {
    return std::string(userFileName) + (fileNumber == 0 ? "" : '#' + std::to_string(fileNumber));
}

std::optional<int> numberOfUserFile(std::string_view path) {
    if (path.ends_with('"'))
        path.remove_suffix(1);
    path.remove_prefix(path.find_last_of("/\"") + 1);
    if (!path.starts_with(userFileName))
        return std::nullopt;
    path.remove_prefix(userFileName.size());
    const std::int64_t number = path.empty() ? 0 : path[0] == '#' ? parseInteger(path.substr(1)).value_or(-1) : -1;
    return number >= 0 && number <= mostSourceFiles ? std::optional(static_cast<int>(number)) : std::nullopt;
}

std::string sourceName(const std::string& symbol) {
    if (!symbol.starts_with("_Z"))
        return symbol;
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
    if (!demangled)
        return symbol;
    std::string name = demangled.get();
    if (symbol.starts_with("_ZZ"))
        return name.substr(name.rfind(':') + 1);
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = name.find(anonymous)) != std::string::npos;)
        name.erase(at, anonymous.size());
    // Cut off the parameters, and a template's return type.
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < name.size(); ++at) {
        depth += (name[at] == '<') - (name[at] == '>');
        if (depth == 0 && name[at] == ' ')
            start = at + 1;
        if (depth == 0 && name[at] == '(')
            name.resize(at);
    }
    name.erase(0, start);
    // NVRTC puts what is `static` into a namespace of its own making.
    for (const std::string_view made : {"_INTERNAL", "_NV_ANON_NAMESPACE"}) {
        if (const std::size_t end = name.find("::"); name.starts_with(made) && end != std::string::npos)
            name.erase(0, end + 2);
    }
    return name;
}

} // namespace kp::ptx
