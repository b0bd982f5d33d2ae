#include "platform/programs.h"

#include "platform/child_process.h"
#include "platform/system.h"

#include <sstream>
#include <unistd.h>

namespace kp {

namespace fs = std::filesystem;

std::optional<fs::path> findProgram(std::string_view name, std::vector<fs::path> folders) {
    std::istringstream searchPath(environmentVariable("PATH"));
    for (std::string folder; std::getline(searchPath, folder, ':');)
        folders.emplace_back(folder);
    for (const fs::path& folder : folders) {
        // A relative folder could be that of a stranger's playground.
        if (std::error_code error; folder.is_absolute() && fs::is_regular_file(folder / name, error))
            return folder / name;
    }
    return std::nullopt;
}

std::string asShellWord(std::string_view text) {
    constexpr std::string_view special = " \t!\"#$&'()*;<=>?[\\]^`{|}~";
    std::string word;
    for (const char letter : text) {
        if (special.find(letter) != std::string_view::npos)
            word += '\\';
        word += letter;
    }
    return word;
}

std::string outputOf(const ChildProcess& child, const std::stop_token& stop) {
    const std::stop_callback onStop(stop, [&child] { child.kill(); });
    std::string text;
    std::string piece(1 << 16, '\0');
    while (const std::size_t count = child.channel().read(std::as_writable_bytes(std::span(piece))))
        text.append(piece, 0, count);
    return text;
}

std::optional<std::string> nextLineOf(const ChildProcess& child) {
    std::string line;
    for (char letter = 0; child.channel().read(std::as_writable_bytes(std::span(&letter, 1))) == 1; line += letter) {
        if (letter == '\n')
            return line;
    }
    return std::nullopt;
}

bool canAskUser() { return ::isatty(STDIN_FILENO) != 0 && standardErrorIsTerminal(); }

} // namespace kp
