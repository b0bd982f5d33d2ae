#include "compile/installing.h"

#include "platform/files.h"
#include "platform/format.h"
#include "platform/programs.h"
#include "platform/system.h"
#include "syntax/text.h"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace kp {

namespace {

struct PackageManager {
    std::string_view family; ///< An ID of os-release, which its relatives have in ID_LIKE.
    std::string_view install;
    std::string_view pip;
    std::string_view hostCompiler; ///< With AddressSanitizer's library.
};

// A new system has no lists of packages yet, and only apt does not get them by itself.
constexpr PackageManager packageManagers[] = {{"debian", "sudo apt update && sudo apt install", "python3-pip", "g++"},
                                              {"ubuntu", "sudo apt update && sudo apt install", "python3-pip", "g++"},
                                              {"fedora", "sudo dnf install", "python3-pip", "gcc-c++ libasan"},
                                              {"rhel", "sudo dnf install", "python3-pip", "gcc-c++ libasan"},
                                              {"arch", "sudo pacman -S --needed", "python-pip", "gcc"},
                                              {"suse", "sudo zypper install", "python3-pip", "gcc-c++"},
                                              {"opensuse", "sudo zypper install", "python3-pip", "gcc-c++"}};

const PackageManager* packageManagerOf(std::string_view osRelease) {
    for (const std::string_view line : splitLines(osRelease)) {
        if (!line.starts_with("ID=") && !line.starts_with("ID_LIKE="))
            continue;
        std::string names(line.substr(line.find('=') + 1));
        std::erase_if(names, [](char letter) { return letter == '"' || letter == '\''; });
        std::istringstream words(names);
        for (std::string name; words >> name;) {
            const auto* manager = std::ranges::find(packageManagers, name, &PackageManager::family);
            if (manager != std::end(packageManagers))
                return manager;
        }
    }
    return nullptr;
}

} // namespace

std::string installCommand(const std::vector<SystemPackage>& packages, std::string_view osRelease) {
    const PackageManager* manager = packageManagerOf(osRelease);
    if (!manager || packages.empty())
        return {};
    std::string command(manager->install);
    for (const SystemPackage package : packages)
        command.append(" ").append(package == SystemPackage::Pip ? manager->pip : manager->hostCompiler);
    return command;
}

std::string installCommand(const std::vector<SystemPackage>& packages) {
    try {
        return installCommand(packages, readFile("/etc/os-release", 1 << 20));
    } catch (const FileError&) {
        return {};
    }
}

std::string howToInstall(const std::vector<SystemPackage>& packages) {
    const std::string_view them = packages.size() > 1 ? "them" : "it";
    const std::string command = installCommand(packages);
    return command.empty() ? formatted("Install {} with your system's package manager.", them)
                           : formatted("To install {}, type this in a terminal: {}", them, command);
}

std::string kpadCommand() {
    if (std::string ofLauncher = environmentVariable(commandVariable); !ofLauncher.empty())
        return ofLauncher;
    const std::filesystem::path program = runningProgram();
    std::error_code error;
    const bool isOnPath = std::filesystem::equivalent(findProgram("kpad").value_or(""), program, error);
    const bool isKpad = program.filename().string().starts_with("kpad");
    return isKpad && !isOnPath ? asShellWord(program.string()) : "kpad";
}

std::string howToFetch(std::string_view download) {
    if (!environmentVariable(windowVariable).empty())
        return "The bar above the editor fetches it. If you have closed that bar, press F5.";
    return formatted("Run {} doctor --fetch{}{}, which needs no GPU and no root.", kpadCommand(),
                     download.empty() ? "" : " ", download);
}

} // namespace kp
