#include "compile/program/linking.h"

#include "compile/program/build_cache.h"
#include "compile/program/staging.h"
#include "platform/format.h"
#include "ptx/module.h"
#include "syntax/lexer.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view librariesFolder = "cudart/libraries/";
constexpr std::string_view undefined = "undefined reference to `";

/// The object of some of the stand-in's sources.
std::string buildStandIn(const Nvcc& nvcc, const std::string& unit) {
    const BuildCache cache(toolchainKey(nvcc) + unit);
    if (std::optional<BuildCache::Parts> parts = cache.load())
        return std::move(parts->front());
    const Toolbox toolbox(nvcc, resourceFiles("cudart/"));
    for (const NamedExpr& header : standInFiles())
        toolbox.write(header.name, header.value);
    toolbox.write("unit.cpp", unit);
    const Toolbox::Result result =
        toolbox.hostCompiler({"-c", "unit.cpp", "-std=c++17", "-O1", "-w", "-fno-omit-frame-pointer",
                              "-U_FORTIFY_SOURCE", "-idirafter", StagedProgram::standIns});
    if (!result.succeeded)
        throw FindingError(
            {.kind = FindingKind::Unsupported,
             .message = formatted("Kernelpad's CUDA runtime cannot be built with {} and CUDA {}: {}",
                                  nvcc.hostCompiler.string(), nvcc.reach.versionText(), result.log.substr(0, 1000))});
    std::string object = toolbox.read("unit.o");
    cache.store({object});
    return object;
}

std::string runtimeUnit() {
    std::string unit;
    for (const NamedExpr& file : resourceFiles("cudart/")) {
        if (file.name.ends_with(".cpp") && !file.name.starts_with(librariesFolder))
            unit += formatted("#include \"{}\"\n", file.name);
    }
    return unit;
}

/// Has the linker send the program's calls to each __wrap_ function that an object of the stand-in names.
void addWrapOptions(std::string_view object, std::vector<std::string>& options) {
    constexpr std::string_view prefix = "__wrap_";
    for (std::size_t at = 0; (at = object.find(prefix, at)) != std::string_view::npos;) {
        at += prefix.size();
        options.push_back(formatted("-Wl,--wrap={}", object.substr(at, object.find('\0', at) - at)));
    }
}

std::string_view undefinedIn(std::string_view line) {
    const std::size_t at = line.find(undefined);
    if (at == std::string_view::npos)
        return {};
    line.remove_prefix(at + undefined.size());
    return line.substr(0, line.rfind('\''));
}

/// Whether it is named as the functions of CUDA's libraries, MPI and OpenGL are: a prefix, and then a capital.
bool isOfKnownLibrary(std::string_view symbol) {
    constexpr std::string_view prefixes[] = {"cuda",     "cu",    "cublas",   "curand", "cufft", "cusparse",
                                             "cusolver", "cudnn", "cutensor", "nccl",   "nppi",  "npps",
                                             "npp",      "nvml",  "nvrtc",    "nvjpeg", "MPI_",  "gl",
                                             "glu",      "glut",  "glew",     "glfw",   "__cuda"};
    return isIdentifier(symbol) && std::ranges::any_of(prefixes, [&](std::string_view prefix) {
               return symbol.starts_with(prefix) && symbol.size() > prefix.size() &&
                      std::isupper(static_cast<unsigned char>(symbol[prefix.size()]));
           });
}

/// Empty where the log names none that a stub can stand for.
std::string stubsFor(std::string_view log) {
    std::vector<std::string_view> symbols;
    std::string text;
    for (const std::string_view line : splitLines(log)) {
        const std::string_view symbol = undefinedIn(line);
        if (std::ranges::count(symbols, symbol) > 0)
            continue;
        symbols.push_back(symbol);
        if (symbol.starts_with("__cudaRegisterLinkedBinary") && isIdentifier(symbol))
            text += formatted("void {}(void* registerAll) {{ kernelpadRegisterLinkedBinary(registerAll); }}\n", symbol);
        else if (isOfKnownLibrary(symbol))
            text += formatted("void {0}(void) {{ kernelpadLacks(\"{0}\"); }}\n", symbol);
    }
    return text.empty() ? "" : "void kernelpadLacks(const char*);\nvoid kernelpadRegisterLinkedBinary(void*);\n" + text;
}

/// In "/folder/playground.cu#2:17: undefined reference to …"; 0 for none.
int lineIn(std::string_view message) {
    const std::size_t name = message.find(ptx::userFileName);
    const std::size_t colon = message.find(':', name);
    if (colon == std::string_view::npos)
        return 0;
    const std::optional<int> file = ptx::numberOfUserFile(message.substr(name, colon - name));
    const std::optional<std::int64_t> line =
        parseInteger(message.substr(colon + 1, message.find(':', colon + 1) - colon - 1));
    return file && line && *line < 1 << lineBits ? lineInFileNumber(*file, static_cast<int>(*line)) : 0;
}

} // namespace

const std::string& toolchainKey(const Nvcc& nvcc) {
    static const std::string key = [&] {
        std::string own = KERNELPAD_VERSION;
        for (const std::vector<NamedExpr>& files : {resourceFiles("cudart/"), standInFiles()}) {
            for (const NamedExpr& file : files)
                own += file.name + file.value;
        }
        std::string text = formatted("{:x}\n", std::hash<std::string>()(own));
        std::error_code error;
        for (const fs::path& compiler : {nvcc.program, nvcc.hostCompiler})
            text += formatted("{} {}\n", compiler.string(),
                              fs::last_write_time(compiler, error).time_since_epoch().count());
        return text;
    }();
    return key;
}

Linker::Linker(const Nvcc& nvcc)
    : m_nvcc(nvcc), m_runtime(std::async(std::launch::async, [&nvcc] { return buildStandIn(nvcc, runtimeUnit()); })) {}

Toolbox::Result Linker::link(const Toolbox& toolbox, std::vector<std::string> objects, std::vector<std::string> options,
                             bool standsAlone) const {
    std::string code;
    for (const std::string& object : objects)
        code += toolbox.read(object);
    const auto addStandIn = [&](const std::string& name, const std::string& object) {
        toolbox.write(objects.emplace_back(name + ".o"), object);
        addWrapOptions(object, options);
    };
    addStandIn("runtime", m_runtime.get());
    for (const NamedExpr& library : resourceFiles(librariesFolder)) {
        const std::string name = fs::path(library.name).stem();
        if (library.name.ends_with(".cpp") && code.find(name) != std::string::npos)
            addStandIn(name, buildStandIn(m_nvcc, formatted("#include \"{}\"\n", library.name)));
    }
    options.insert(options.end(), objects.begin(), objects.end());
    options.insert(options.end(), {"-o", "program", "-no-pie", "-pthread", "-fsanitize=address", "-ldl"});
    if (standsAlone)
        options.insert(options.end(), {"-static-libasan", "-static-libstdc++", "-static-libgcc"});
    Toolbox::Result result = toolbox.hostCompiler(options);
    if (const std::string stubs = result.succeeded ? "" : stubsFor(result.log); !stubs.empty()) {
        toolbox.write("stubs.c", stubs);
        options.insert(options.end(), {"-w", "-x", "c", "stubs.c"});
        result = toolbox.hostCompiler(options);
    }
    return result;
}

std::vector<Finding> explainLinkErrors(std::string_view log) {
    std::vector<Finding> findings;
    for (const std::string_view line : splitLines(log)) {
        Finding finding{.kind = FindingKind::Compile, .line = lineIn(line)};
        if (const std::string_view symbol = undefinedIn(line); symbol == "main") {
            finding.message = "a whole program needs a main()";
        } else if (!symbol.empty()) {
            finding.message = formatted("{} is declared and used, but never defined", symbol);
            finding.hint = "put its source beside this one, or name it among the program's sources";
        } else if (line.find("cannot find") != std::string_view::npos && line.find("asan") != std::string_view::npos) {
            finding = {.kind = FindingKind::Unsupported,
                       .message = "g++ lacks libasan, which checks a program's host code",
                       .hint = "on Fedora and RHEL, run sudo dnf install libasan libasan-static"};
        } else if (const std::size_t at = line.find("multiple definition of"); at != std::string_view::npos) {
            finding.message = line.substr(at, line.find(';', at) - at);
        }
        if (!finding.message.empty() && std::ranges::count(findings, finding.message, &Finding::message) == 0)
            findings.push_back(std::move(finding));
    }
    return findings;
}

} // namespace kp
