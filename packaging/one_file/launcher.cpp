// The front of the one file. It unpacks the rest into the user's cache, once, and then becomes the window or kpad.
// The libraries are found through the programs' RPATH, so no other program that Kernelpad starts gets them.
#include "payload.h"
#include "platform/descriptor.h"
#include "platform/files.h"
#include "platform/format.h"
#include "platform/programs.h"
#include "platform/system.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace kp {

namespace fs = std::filesystem;

namespace {

using Words = std::vector<std::string>;

constexpr const char* inUseLock = "in-use";

/// Empty where the file cannot be locked: another process holds it, or the file system has no locks.
Descriptor lockFile(const fs::path& path, int how) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT, 0600));
    return file && ::flock(file.number(), how) == 0 ? std::move(file) : Descriptor();
}

void removeUnusedVersions(const fs::path& versions) {
    std::error_code error;
    for (const fs::directory_entry& version : fs::directory_iterator(versions, error)) {
        if (version.is_directory(error) && lockFile(version.path() / inUseLock, LOCK_EX | LOCK_NB))
            fs::remove_all(version.path(), error);
    }
}

/// Returns a lock, which the program inherits, and which keeps other versions from removing the folder.
Descriptor prepareCache(const Payload& payload, const fs::path& folder) {
    const fs::path versions = folder.parent_path();
    fs::create_directories(versions);
    const Descriptor oneAtATime = lockFile(versions / "lock", LOCK_EX);
    if (!fs::exists(folder))
        removeUnusedVersions(versions);
    payload.unpackInto(folder);
    return lockFile(folder / inUseLock, LOCK_SH);
}

bool systemHasFonts() {
    std::error_code error;
    const fs::recursive_directory_iterator files("/usr/share/fonts", fs::directory_options::skip_permission_denied,
                                                 error);
    const auto isFont = [](const fs::directory_entry& file) {
        return file.path().extension() == ".ttf" || file.path().extension() == ".otf";
    };
    return fs::exists("/etc/fonts/fonts.conf", error) && std::any_of(begin(files), end(files), isFont);
}

/// Returns only after a failure.
void become(const fs::path& program, Words arguments) {
    arguments.insert(arguments.begin(), program);
    std::vector<char*> pointers;
    for (std::string& word : arguments)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    ::execv(program.c_str(), pointers.data());
}

/// After a double click, nobody reads standard error.
void showInDialog(const std::string& text) {
    const std::pair<const char*, Words> dialogs[] = {{"zenity", {"--error", "--no-markup", "--text", text}},
                                                     {"kdialog", {"--error", text}},
                                                     {"xmessage", {"-center", text}}};
    for (const auto& [name, arguments] : dialogs) {
        if (const std::optional<fs::path> program = findProgram(name))
            become(*program, arguments);
    }
}

void unpackWhereAsked(const Payload& payload, const Words& arguments) {
    if (arguments.size() != 2)
        throw FileError("--unpack takes one folder");
    const fs::path folder = arguments[1];
    if (fs::exists(folder) && !fs::is_empty(folder))
        throw FileError(formatted("{} is not empty", folder.string()));
    payload.unpackInto(folder);
    std::printf("The programs are in %s, and the licences in %s.\n", (folder / "bin").c_str(),
                (folder / "share/copyright").c_str());
}

[[noreturn]] void startProgram(const Payload& payload, bool isKpad, const Words& arguments) {
    constexpr const char* otherPlace = "To use another folder, set XDG_CACHE_HOME.";
    const fs::path folder = fs::absolute(userCacheFolder() / "programs" / payload.id());
    Descriptor inUse;
    try {
        inUse = prepareCache(payload, folder);
    } catch (const fs::filesystem_error& error) {
        throw FileError(
            formatted("cannot unpack into {}: {}. {}", folder.string(), error.code().message(), otherPlace));
    }
    if (!isKpad && !systemHasFonts())
        ::setenv("FONTCONFIG_FILE", (folder / "share/fonts/fonts.conf").c_str(), 0);
    const fs::path program = folder / "bin" / (isKpad ? "kpad" : "kernelpad");
    become(program, arguments);
    throw FileError(formatted("cannot start {}: {}. {}", program.string(), std::strerror(errno), otherPlace));
}

int launch(const std::string& typedName, Words arguments) {
    const std::string first = arguments.empty() ? "" : arguments.front();
    const bool isNamedKpad = fs::path(typedName).filename() == "kpad";
    const bool isKpad = isNamedKpad || first == "kpad";
    const std::string self = asShellWord(typedName);
    try {
        const Payload payload(runningProgram());
        if (!isKpad && first == "--unpack") {
            unpackWhereAsked(payload, arguments);
            return 0;
        }
        if (!isKpad && (first == "--help" || first == "-h")) {
            std::fputs(formatted("Kernelpad is a playground for CUDA kernels, with or without a GPU.\n\n"
                                 "{0} [FILE]           opens the window\n"
                                 "{0} kpad ARGUMENTS   runs kpad, which needs no window; try kpad --help\n"
                                 "{0} --unpack FOLDER  writes out the programs, the samples and the licences\n"
                                 "{0} --version        prints the version\n",
                                 self)
                           .c_str(),
                       stdout);
            return 0;
        }
        if (isKpad && !isNamedKpad)
            arguments.erase(arguments.begin());
        ::setenv(commandVariable, (isNamedKpad ? self : self + " kpad").c_str(), 1);
        startProgram(payload, isKpad, arguments);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "kernelpad: %s\n", error.what());
        const bool hasDisplay =
            !environmentVariable("DISPLAY").empty() || !environmentVariable("WAYLAND_DISPLAY").empty();
        if (!isKpad && first != "--unpack" && hasDisplay && !standardErrorIsTerminal())
            showInDialog(formatted("Kernelpad: {}", error.what()));
        return 3;
    }
}

} // namespace

} // namespace kp

int main(int argc, char** argv) { return argc > 0 ? kp::launch(argv[0], {argv + 1, argv + argc}) : 2; }
