#include "compile/program/build_program.h"

#include "compile/diagnostics.h"
#include "compile/program/build_cache.h"
#include "compile/program/callback_variables.h"
#include "compile/program/child_launches.h"
#include "compile/program/device_variables.h"
#include "compile/program/further_sources.h"
#include "compile/program/linking.h"
#include "compile/program/missing_libraries.h"
#include "compile/program/staging.h"
#include "compile/reflection.h"
#include "compile/setup_names.h"
#include "model/wording.h"
#include "platform/format.h"
#include "ptx/module.h"
#include "syntax/text.h"

#include <algorithm>
#include <utility>

namespace kp {

namespace {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// What a build leaves, by its place among the parts of a cache's entry. After an error only the logs are filled.
enum Part : std::uint8_t { CompilerLog, LinkerLog, AssemblerLog, DebugPtx, OptimisedPtx, Cubin, Executable, PartCount };

/// The sanitizer checks the host's accesses. The stand-in follows frame pointers to a call's line, and sees the
/// atomics. nvcc's front end has judged the source already, so g++ is to take all that it can.
const Words hostOptions{"-g1",
                        "-fsanitize=address",
                        "-fsanitize=bounds",
                        "-fsanitize-recover=address",
                        "-fno-omit-frame-pointer",
                        "-fno-inline-atomics",
                        "-fno-pie",
                        "-fno-aggressive-loop-optimizations",
                        "-fno-delete-null-pointer-checks",
                        "-fpermissive",
                        "-U_FORTIFY_SOURCE",
                        "-w"};

bool says(std::string_view log, std::string_view words) { return log.find(words) != std::string_view::npos; }

/// One run of the compilers.
class Build {
public:
    Build(const Nvcc& nvcc, const StagedProgram& staged, int architecture, bool standsAlone)
        : m_staged(staged), m_architecture(architecture), m_standsAlone(standsAlone), m_linker(nvcc),
          m_toolbox(nvcc, staged.files) {
        for (const NamedExpr& header : standInFiles())
            m_toolbox.write(header.name, header.value);
    }

    BuildCache::Parts run() {
        if (m_staged.isPlainCpp)
            compilePlainCpp();
        else
            compileCuda();
        if (!m_isSound && says(m_parts[CompilerLog], "extended-lambda") && !std::exchange(m_hasDeviceLambdas, true))
            compileCuda();
        const bool needsDeviceRuntime = says(m_parts[CompilerLog], "requires separate compilation mode") ||
                                        says(m_parts[CompilerLog], "__cudaCDP2");
        if (needsDeviceRuntime && !m_launchesChildren) {
            m_launchesChildren = true;
            compileCuda();
        }
        // nvcc does not optimise host code, and only so does a function that lacks its return statement still return.
        if (m_isSound && says(m_parts[CompilerLog], "missing return statement")) {
            m_optimisation = "-O0";
            compileWithHost();
        }
        Words objects{"unit.o"};
        for (const HostUnit& unit : m_staged.hostUnits) {
            if (m_isSound)
                compileForHost(unit, objects.emplace_back(unit.name + ".o"));
        }
        if (m_isSound)
            link(objects);
        return std::move(m_parts);
    }

private:
    Words nvccOptions(const char* keptIn) const {
        m_toolbox.write(formatted("{}/.keep", keptIn), "");
        Words options = m_staged.nvccOptions + Words{StagedProgram::unit,
                                                     "--expt-relaxed-constexpr",
                                                     "-Wno-deprecated-gpu-targets",
                                                     "-Wno-deprecated-declarations",
                                                     "-keep",
                                                     "-keep-dir",
                                                     keptIn};
        if (m_hasDeviceLambdas)
            options.emplace_back("--extended-lambda");
        if (m_launchesChildren)
            options = options + Words{"-rdc=true", "-include", childLaunchHeader};
        return options + Words{"-Xcompiler", joined(m_staged.hostOptions + standInOptions(), ",")};
    }

    /// Programs name the headers of stb and Eigen as if they lay beside them, and Linux keeps each in a folder.
    static Words standInOptions() {
        return {formatted("-idirafter{}", StagedProgram::standIns), "-idirafter/usr/include/stb",
                "-idirafter/usr/include/eigen3"};
    }

    std::string linked(const std::string& ptx) const { return m_launchesChildren ? withChildLaunches(ptx) : ptx; }

    /// The host's object and the debug code, which describes the types and keeps every access.
    Toolbox::Result compileWithHost() const {
        const std::string target = formatted("compute_{}", m_architecture);
        return m_toolbox.nvcc(nvccOptions("debug") + Words{"-c", "-G", "-arch", target, "-code", target,
                                                           "--no-compress", "-Xcompiler",
                                                           joined(hostOptions + Words{m_optimisation}, ",")});
    }

    /// What a GPU runs, which also gives the registers and the profile.
    Toolbox::Result compileOptimised() const {
        const Words target{"-lineinfo", formatted("-arch=sm_{}", m_architecture)};
        const Words assembling{"-cubin", "-o", "unit.cubin", "-Xptxas", "-v"};
        if (!m_launchesChildren)
            return m_toolbox.nvcc(nvccOptions("optimised") + target + assembling);
        Toolbox::Result result =
            m_toolbox.nvcc(nvccOptions("optimised") + target + Words{"-ptx", "-o", "relocatable.ptx"});
        if (!result.succeeded)
            return result;
        m_toolbox.write("optimised/unit.ptx", linked(m_toolbox.read("relocatable.ptx")));
        return m_toolbox.nvcc(target + assembling + Words{"optimised/unit.ptx"});
    }

    void compileCuda() {
        auto pending = std::async(std::launch::async, [this] { return compileOptimised(); });
        const Toolbox::Result debug = compileWithHost();
        const Toolbox::Result optimised = pending.get();
        m_isSound = debug.succeeded && optimised.succeeded;
        m_parts[CompilerLog] = debug.succeeded && !optimised.succeeded ? optimised.log : debug.log;
        if (!m_isSound)
            return;
        m_parts[AssemblerLog] = optimised.log;
        m_parts[DebugPtx] = linked(m_toolbox.read("debug/unit.ptx"));
        m_parts[OptimisedPtx] = m_toolbox.read("optimised/unit.ptx");
        m_parts[Cubin] = m_toolbox.read("unit.cubin");
    }

    /// With the headers that nvcc would bring. A lack of `return` is left to nvcc's build, which copes with it.
    void compilePlainCpp() {
        Words options = hostOptions + Words{"-Werror=return-type",
                                            "-include",
                                            "cuda_runtime.h",
                                            "-include",
                                            "math.h",
                                            "-include",
                                            "stdlib.h",
                                            "-include",
                                            "string.h"};
        std::erase(options, "-w");
        compileForHost({.name = StagedProgram::unit}, "unit.o", options);
    }

    void compileForHost(const HostUnit& unit, const std::string& object, const Words& firstOptions = hostOptions) {
        Words options = firstOptions + m_staged.hostOptions + standInOptions();
        for (const std::string& option : m_staged.nvccOptions) {
            if (says(option, "-std=c++") && !unit.isC)
                options.push_back("-std=gnu" + option.substr(option.find("++")));
        }
        if (unit.usesCuda && !unit.isC)
            options = options + Words{"-include", "kernelpad_old_cuda.h"};
        const Toolbox::Result result =
            m_toolbox.hostCompiler(options + Words{m_optimisation, "-include", StagedProgram::prelude, "-c", "-o",
                                                   object, "-x", unit.isC ? "c" : "c++", unit.name});
        m_isSound = result.succeeded;
        m_parts[CompilerLog] += result.log;
    }

    void link(const Words& objects) {
        const Toolbox::Result result = m_linker.link(m_toolbox, objects, m_staged.hostOptions, m_standsAlone);
        if (result.succeeded)
            m_parts[Executable] = m_toolbox.read("program");
        else
            m_parts[LinkerLog] = result.log;
    }

    const StagedProgram& m_staged;
    int m_architecture;
    bool m_standsAlone;
    Linker m_linker;
    Toolbox m_toolbox;
    std::string m_optimisation = "-O1";
    bool m_hasDeviceLambdas = m_staged.hasDeviceLambdas;
    bool m_launchesChildren = m_staged.launchesChildren;
    bool m_isSound = false;
    BuildCache::Parts m_parts = BuildCache::Parts(PartCount);
};

std::vector<Finding> findingsOf(const BuildCache::Parts& parts, std::span<const SourceFile> files) {
    std::vector<Finding> findings = explainLinkErrors(parts[LinkerLog]);
    for (Diagnostic& diagnostic : parseDiagnostics(parts[CompilerLog], files, true)) {
        Finding& finding = diagnostic.finding;
        if (constexpr std::string_view stem = "__cudaCDP2"; finding.message.starts_with(stem))
            finding = {.kind = FindingKind::Unsupported,
                       .message =
                           formatted("Kernelpad does not have cuda{} for kernels",
                                     finding.message.substr(stem.size(), finding.message.find(' ') - stem.size()))};
        if (says(finding.message, "(\"cudaDeviceSynchronize\") from a __"))
            finding.hint =
                "since CUDA 12 a kernel cannot wait for its children: launch what follows into cudaStreamTailLaunch";
        // The front end reads the source for the host and for the device, and says most things twice.
        const auto isSame = [&](const Finding& other) {
            return other.line == finding.line && other.message == finding.message;
        };
        const bool concernsUser = finding.line > 0 && !says(finding.message, probePrefix);
        if ((concernsUser || finding.severity == Severity::Error) && std::ranges::none_of(findings, isSame))
            findings.push_back(std::move(finding));
    }
    return findings;
}

BuildCache::Parts buildOrLoad(const StagedProgram& staged, const CompileRequest& request, const Nvcc& nvcc,
                              const Program& program) {
    std::string key =
        formatted("{}{} {} {}\n", toolchainKey(nvcc), staged.isPlainCpp ? 0 : program.architecture,
                  request.runsElsewhere, joined(hostOptions + staged.hostOptions + staged.nvccOptions, " "));
    for (const HostUnit& unit : staged.hostUnits)
        key += formatted("{} {} {}\n", unit.name, unit.isC, unit.usesCuda);
    for (const NamedExpr& file : staged.files)
        key += formatted("{} {}\n{}", file.name, file.value.size(), file.value);
    const BuildCache cache(std::move(key));
    if (std::optional<BuildCache::Parts> parts = cache.load(); parts && parts->size() == PartCount)
        return std::move(*parts);
    BuildCache::Parts parts = Build(nvcc, staged, program.architecture, request.runsElsewhere).run();
    // A failure without a line may be the machine's: a full disk, or a header or library that is yet to be installed.
    const auto isSourcesFault = [](const Finding& finding) {
        return finding.severity == Severity::Error && finding.line > 0 && !says(finding.message, "No such file");
    };
    if (!parts[Executable].empty() || std::ranges::any_of(findingsOf(parts, program.files), isSourcesFault))
        cache.store(parts);
    return parts;
}

void explainRefusedIncludes(const SourceTree& tree, std::vector<Finding>& findings) {
    for (Finding& finding : findings) {
        const auto inclusion = std::ranges::find(tree.inclusions(), finding.line, &Inclusion::line);
        if (finding.severity == Severity::Error && inclusion != tree.inclusions().end() &&
            !inclusion->refusal.empty()) {
            finding.message = inclusion->refusal;
            finding.hint.clear();
        }
    }
}

/// The names of Thrust's and CUB's kernels run to thousands of letters.
void shortenNamesOfLibraryKernels(Program& program) {
    for (Kernel& kernel : program.kernels) {
        if (!kernel.isLibrarys)
            continue;
        const std::string plain = kernel.name.substr(0, kernel.name.find('<'));
        if (const std::size_t last = plain.rfind("::"); last != std::string::npos)
            kernel.name = plain.substr(0, plain.find("::")) + plain.substr(last);
    }
}

/// What follows the user's sources where a set-up calls their functions.
std::string textForSetup(const CompileRequest& request, std::span<const HostFunction> functions) {
    if (request.functions.empty())
        return {};
    std::string text = typeProbes(request.typeNames) + formatted("\n#line 2 \"{}\"\n", fileOfInstances);
    for (std::size_t number = 0; number < request.instances.size(); ++number)
        text += formatted("auto* kernelpadInstance{} = {};\n", number, request.instances[number]);
    const auto isAskedFor = [&](const std::string& name) { return std::ranges::count(request.typeNames, name) > 0; };
    std::vector<HostFunction> callable;
    std::ranges::copy_if(functions, std::back_inserter(callable), [&](const HostFunction& function) {
        return std::ranges::all_of(function.typeNames(), isAskedFor);
    });
    return text + callingMain(callable);
}

/// nvcc tells no symbols of instances. One that the set-up spells otherwise is known where its template has no other.
void nameInstances(std::span<const std::string> instances, Program& program) {
    for (const std::string& instance : instances) {
        const auto isOfItsTemplate = [&](const Kernel& kernel) {
            return bareFunctionName(kernel.name) == bareFunctionName(instance);
        };
        if (!findKernel(program, instance) && std::ranges::count_if(program.kernels, isOfItsTemplate) == 1)
            std::ranges::find_if(program.kernels, isOfItsTemplate)->name = instance;
    }
}

SourceTree treeOf(const CompileRequest& request, const Nvcc& nvcc) {
    return {request, [&nvcc](const std::string& name) { return isSystemHeader(nvcc, name); }};
}

} // namespace

void buildProgram(const CompileRequest& given, std::span<const HostFunction> functions, const Nvcc& nvcc,
                  Program& program) {
    CompileRequest request = withSoundNames(given, program);
    if (!request.functions.empty())
        request.source = withFunctionBlanked(request.source, "main");
    SourceTree tree = treeOf(request, nvcc);
    const std::vector<int> furtherSources = addFurtherSources(tree, request);
    program.files = tree.files();

    StagedProgram staged;
    const auto buildWith = [&](Probes* probes) {
        while (true) {
            staged = stageProgram(tree, furtherSources, request, probes);
            findNamed(staged.files, StagedProgram::unit)->value += textForSetup(request, functions);
            BuildCache::Parts parts = buildOrLoad(staged, request, nvcc, program);
            if (!dropRefusedName(parseDiagnostics(parts[CompilerLog], program.files, true), request, program))
                return parts;
        }
    };
    Probes probes(program.files, true);
    BuildCache::Parts parts = buildWith(&probes);
    if (parts[Executable].empty() && probes.mayHaveCaused(parts[CompilerLog])) {
        // Only a build without them tells the user's errors from those of the probes.
        BuildCache::Parts plain = buildWith(nullptr);
        while (!plain[Executable].empty() && parts[Executable].empty() && probes.dropSome(parts[CompilerLog]))
            parts = buildWith(&probes);
        if (parts[Executable].empty())
            parts = std::move(plain);
    }

    program.findings = findingsOf(parts, program.files);
    if (parts[Executable].empty()) {
        explainRefusedIncludes(tree, program.findings);
        explainMissingLibraries(program.findings, [&](std::string_view header) {
            return std::ranges::any_of(tree.inclusions(), [&](const Inclusion& inclusion) {
                return inclusion.name.ends_with(header) && !isSystemHeader(nvcc, inclusion.name);
            });
        });
        if (!hasErrors(program.findings))
            program.findings.push_back(
                {.kind = FindingKind::Compile, .message = parts[CompilerLog] + parts[LinkerLog]});
        return;
    }
    const auto buildAgain = [&] {
        BuildCache::Parts probed = buildOrLoad(staged, request, nvcc, program);
        const bool isBuilt = !probed[Executable].empty();
        if (isBuilt)
            parts = std::move(probed);
        return isBuilt;
    };
    if (probeDeviceVariables(staged, program.findings))
        buildAgain();
    program.gaps = probes.gaps();
    if (probeCallbackVariables(staged) && !buildAgain())
        program.gaps.emplace_back("races between callbacks and the host on global variables were not looked for");
    program.debugPtx = std::move(parts[DebugPtx]);
    program.optimisedPtx = std::move(parts[OptimisedPtx]);
    program.cubin = std::move(parts[Cubin]);
    program.executable = std::move(parts[Executable]);
    reflect(program, request.typeNames, {});
    nameInstances(request.instances, program);
    readResourceUsage(program, parts[AssemblerLog]);
    shortenNamesOfLibraryKernels(program);
    program.compiled = true;
}

void buildReference(CompileRequest request, const HostFunction& reference, const Nvcc& nvcc, Program& program) {
    request.source = hostCodeOf(request.source, bareFunctionName(reference.name));
    request.functions = {reference.name};
    request.typeNames = reference.typeNames();
    request.instances.clear();
    SourceTree tree = treeOf(request, nvcc);
    const std::vector<int> furtherSources = addFurtherSources(tree, request);
    // Most references need only g++, which takes a fifth of nvcc's time.
    StagedProgram staged = stageProgram(tree, furtherSources, request, nullptr);
    staged.isPlainCpp = true;
    findNamed(staged.files, StagedProgram::unit)->value += callingMain({&reference, 1});
    program.referenceExecutable = buildOrLoad(staged, request, nvcc, program)[Executable];
    if (!program.referenceExecutable.empty())
        return;

    Program built{.architecture = program.architecture};
    buildProgram(request, {&reference, 1}, nvcc, built);
    program.referenceExecutable = std::move(built.executable);
    if (built.compiled)
        return;
    for (Finding& finding : built.findings) {
        if (!finding.complaint.undefinedName().empty() && finding.hint.empty())
            finding.hint = "a reference runs on the processor, so it cannot use kernels, their variables or a function "
                           "that is marked only __device__";
    }
    program = std::move(built);
}

} // namespace kp
