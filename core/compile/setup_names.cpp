#include "compile/setup_names.h"

#include "compile/reflection.h"

#include <algorithm>

namespace kp {

bool canBePasted(std::string_view name) { return name.find_first_of("\r\n#\"\\;{}") == std::string_view::npos; }

CompileRequest withSoundNames(CompileRequest request, Program& program) {
    const auto isRefused = [&](const std::string& name) {
        if (!canBePasted(name))
            program.refusals.push_back({name, "this is no C++ name"});
        return !canBePasted(name);
    };
    std::erase_if(request.typeNames, isRefused);
    std::erase_if(request.instances, isRefused);
    std::ranges::sort(request.instances);
    request.instances.erase(std::ranges::unique(request.instances).begin(), request.instances.end());
    return request;
}

bool dropRefusedName(const std::vector<Diagnostic>& diagnostics, CompileRequest& request, Program& program) {
    const auto error = std::ranges::find(diagnostics, Severity::Error,
                                         [](const Diagnostic& diagnostic) { return diagnostic.finding.severity; });
    if (error == diagnostics.end())
        return false;
    const auto drop = [&](std::vector<std::string>& names, std::size_t number) {
        const std::string& message = error->finding.message;
        program.refusals.push_back({names[number], message.substr(message.find(": ") + 2)});
        names.erase(names.begin() + static_cast<std::ptrdiff_t>(number));
        return true;
    };
    for (std::size_t number = 0; number < request.typeNames.size(); ++number) {
        if (error->file == probeFile(number))
            return drop(request.typeNames, number);
    }
    if (error->file == fileOfInstances && !request.instances.empty())
        return drop(request.instances, std::clamp<std::size_t>(error->lineInFile, 2, request.instances.size() + 1) - 2);
    return false;
}

} // namespace kp
