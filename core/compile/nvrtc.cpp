#include "compile/nvrtc.h"

#include "compile/installing.h"
#include "model/finding.h"
#include "model/last_words.h"
#include "model/wording.h"
#include "platform/confined_library.h"
#include "platform/format.h"
#include "platform/process_guard.h"
#include "platform/shared_library.h"
#include "platform/system.h"
#include "ptx/module.h"

#include <algorithm>
#include <functional>
#include <memory>

namespace kp {

namespace fs = std::filesystem;

namespace {

constexpr const char* libraryNames[] = {"libnvrtc.so.13", "libnvrtc.so.12"};
/// Earlier ones refuse or miscompile common sources. docs/install.md lists those that have been tried.
constexpr int oldestNvrtc = 1208;
/// With -G it refuses any kernel that calls __dp4a() or __dp2a().
constexpr int faultyNvrtc = 1304;
constexpr double maxCompileSeconds = 60;
constexpr std::int64_t maxCompileBytes = std::int64_t{2} << 30;

std::vector<std::string> candidates(const std::string& chosen) {
    std::vector<std::string> paths;
    for (const fs::path& folder : toolkitFolders(chosen)) {
        for (const char* name : libraryNames) {
            for (const char* subfolder : {"lib64", "lib"}) {
                if (std::error_code error; fs::exists(folder / subfolder / name, error))
                    paths.push_back(folder / subfolder / name);
            }
        }
    }
    if (chosen.empty())
        paths.insert(paths.end(), std::begin(libraryNames), std::end(libraryNames));
    return paths;
}

/// NVRTC opens this companion by name, which fails in a folder that the system does not search.
void preloadBuiltins(const fs::path& folder) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().filename().string().starts_with("libnvrtc-builtins.so.")) [[maybe_unused]]
            const SharedLibrary builtins(entry.path());
    }
}

/// Only beside the library: headers of another version would not fit it.
std::vector<std::string> includeFoldersNear(const fs::path& library) {
    std::error_code error;
    // Some distributions gather a toolkit's parts as links in one folder. conda has its headers behind the link.
    for (const fs::path& file : {library, fs::canonical(library, error)}) {
        for (const char* way : {"../include", "../../include"}) {
            const fs::path include = fs::canonical(file.parent_path() / way, error);
            if (!error && fs::exists(include / "cuda_fp16.h", error))
                return {include, include / "cccl"};
        }
    }
    return {};
}

NvrtcReach reachOf(const SharedLibrary& opened) {
    int (*getVersion)(int*, int*) = nullptr;
    int (*countArchitectures)(int*) = nullptr;
    int (*getArchitectures)(int*) = nullptr;
    opened.bind(getVersion, "nvrtcVersion");
    opened.bind(countArchitectures, "nvrtcGetNumSupportedArchs");
    opened.bind(getArchitectures, "nvrtcGetSupportedArchs");
    int major = 0;
    int minor = 0;
    getVersion(&major, &minor);
    NvrtcReach reach;
    reach.version = 100 * major + minor;
    int count = 0;
    countArchitectures(&count);
    reach.architectures.resize(count);
    getArchitectures(reach.architectures.data());
    std::ranges::sort(reach.architectures);
    return reach;
}

std::vector<const char*> pointersTo(const auto& items, auto member) {
    std::vector<const char*> pointers;
    pointers.reserve(items.size());
    for (const auto& item : items)
        pointers.push_back(std::invoke(member, item).c_str());
    return pointers;
}

Finding describeTrouble(ProcessGuard::Trouble trouble, const ProcessGuard::Allowance& allowance) {
    if (trouble == ProcessGuard::Trouble::Crash)
        return {.kind = FindingKind::Compile,
                .message = "NVIDIA's compiler crashed on this source",
                .hint = "look for brackets, statements or templates that are nested thousands deep"};
    return {.kind = FindingKind::Compile,
            .message = trouble == ProcessGuard::Trouble::Time
                           ? formatted("the compiler was stopped after {} s", allowance.seconds)
                           : formatted("the compiler was stopped when it needed more than {} of memory",
                                       formatBytes(allowance.bytes)),
            .hint = "look for macros or templates that multiply each other, a very long unrolled loop, or a huge array "
                    "with an initialiser"};
}

} // namespace

std::vector<fs::path> toolkitFolders(const std::string& chosen) {
    if (!chosen.empty())
        return {chosen};
    std::vector<fs::path> folders{userDataFolder() / "cuda",
                                  environmentVariable("CUDA_HOME"),
                                  environmentVariable("CUDA_PATH"),
                                  environmentVariable("CONDA_PREFIX"),
                                  "/usr/local/cuda",
                                  "/opt/cuda"};
    std::erase(folders, fs::path());
    return folders;
}

const Nvrtc& Nvrtc::instance() {
    static const Nvrtc found = [] {
        const std::string chosen = environmentVariable("KERNELPAD_CUDA_HOME");
        std::string broken;
        for (const std::string& library : candidates(chosen)) {
            try {
                return Nvrtc(library);
            } catch (const LibraryError& error) {
                if (library.find('/') != std::string::npos && broken.empty())
                    broken = formatted(" One copy could not be loaded: {}.", error.what());
            } catch (const Unavailable& reason) {
                if (broken.empty())
                    broken = formatted(" {}", reason.what());
            }
        }
        throw Unavailable(formatted("NVRTC, NVIDIA's compiler library (version 12.8 or later), was not found{}.{} {} "
                                    "Or set KERNELPAD_CUDA_HOME to the folder of a CUDA toolkit.",
                                    chosen.empty() ? "" : formatted(" in {}, which KERNELPAD_CUDA_HOME names", chosen),
                                    broken, howToFetch()));
    }();
    return found;
}

Nvrtc::Nvrtc(const std::string& library) {
    const SharedLibrary opened(library);
    m_path = opened.path();
    m_reach = reachOf(opened);
    if (m_reach.version < oldestNvrtc)
        throw Unavailable(formatted("{} is version {}, which is too old.", m_path, m_reach.versionText()));
    if (m_reach.version == faultyNvrtc)
        throw Unavailable(
            formatted("{} is version {}, which refuses some valid kernels.", m_path, m_reach.versionText()));
    preloadBuiltins(fs::path(m_path).parent_path());
    m_includeFolders = includeFoldersNear(m_path);

    opened.bind(m_create, "nvrtcCreateProgram");
    opened.bind(m_destroy, "nvrtcDestroyProgram");
    opened.bind(m_addName, "nvrtcAddNameExpression");
    opened.bind(m_loweredName, "nvrtcGetLoweredName");
    opened.bind(m_compile, "nvrtcCompileProgram");
    opened.bind(m_errorText, "nvrtcGetErrorString");
    opened.bind(m_log.size, "nvrtcGetProgramLogSize");
    opened.bind(m_log.copy, "nvrtcGetProgramLog");
    opened.bind(m_ptx.size, "nvrtcGetPTXSize");
    opened.bind(m_ptx.copy, "nvrtcGetPTX");
    opened.bind(m_cubin.size, "nvrtcGetCUBINSize");
    opened.bind(m_cubin.copy, "nvrtcGetCUBIN");

    // sourcesForNvrtc() explains what may not be included, but only the preprocessor knows what a source really names.
    confineLibrary(m_path, m_includeFolders);
}

std::string Nvrtc::Product::of(Handle program) const {
    std::size_t bytes = 0;
    if (size(program, &bytes) != 0 || bytes == 0)
        return {};
    std::string product(bytes, '\0');
    copy(program, product.data());
    return product;
}

NvrtcOutput Nvrtc::compile(const NvrtcInput& input) const {
    Handle handle = nullptr;
    const std::string name(ptx::userFileName);
    int status = m_create(&handle, input.source.c_str(), name.c_str(), static_cast<int>(input.headers.size()),
                          pointersTo(input.headers, &NamedExpr::value).data(),
                          pointersTo(input.headers, &NamedExpr::name).data());
    if (status != 0)
        throw Unavailable(formatted("NVRTC could not start a compile: {}", m_errorText(status)));
    const std::unique_ptr<Handle, int (*)(Handle*)> destroyAtEnd(&handle, m_destroy);

    const ProcessGuard::Allowance allowance{.seconds = maxCompileSeconds,
                                            .bytes = std::min(maxCompileBytes, availableMemoryBytes() / 2),
                                            .coversCrashes = true};
    const ProcessGuard guard(
        allowance, [&](ProcessGuard::Trouble trouble) { endProcessWith(describeTrouble(trouble, allowance)); });
    for (const std::string& expression : input.nameExpressions)
        m_addName(handle, expression.c_str());
    status =
        m_compile(handle, static_cast<int>(input.options.size()), pointersTo(input.options, std::identity()).data());

    const auto text = [](std::string product) { return product.erase(std::min(product.find('\0'), product.size())); };
    NvrtcOutput output{.succeeded = status == 0, .log = text(m_log.of(handle))};
    if (!output.succeeded) {
        output.log += output.log.empty() ? formatted("error: {}\n", m_errorText(status)) : "";
        return output;
    }
    output.ptx = text(m_ptx.of(handle));
    output.cubin = m_cubin.of(handle);
    for (const std::string& expression : input.nameExpressions) {
        const char* symbol = "";
        m_loweredName(handle, expression.c_str(), &symbol);
        output.symbols.emplace_back(symbol);
    }
    return output;
}

} // namespace kp
