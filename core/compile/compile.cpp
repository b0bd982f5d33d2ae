#include "compile/compile.h"

#include "compile/diagnostics.h"
#include "compile/headers.h"
#include "compile/host_functions.h"
#include "compile/installing.h"
#include "compile/nvrtc.h"
#include "compile/options.h"
#include "compile/prelude.h"
#include "compile/probes.h"
#include "compile/program/build_program.h"
#include "compile/reflection.h"
#include "compile/setup_names.h"
#include "model/finding_limit.h"
#include "model/wording.h"
#include "platform/format.h"
#include "platform/system.h"
#include "ptx/module.h"

#include <algorithm>
#include <future>
#include <utility>

namespace kp {

namespace {

int chooseArchitecture(const CompileRequest& request, std::string_view compiler, const NvrtcReach& reach) {
    const int wanted = request.computeCapability;
    const int nearest = reach.nearestTo(wanted);
    if (!request.forGpu || reach.suitsCard(wanted))
        return nearest;
    const std::string advice = wanted > nearest   ? "It needs a newer CUDA toolkit."
                               : request.withHost ? "Install an older CUDA toolkit, such as 12.9."
                               : wanted >= 50     ? "NVRTC 12.9 reaches back to 5.0. " + howToFetch("12.9")
                                                  : "No NVRTC that Kernelpad can use is that old.";
    throw Unavailable(formatted(
        "This GPU has compute capability {}, but {} {} compiles for {} to {}. {} The simulator works meanwhile.",
        capabilityText(wanted), compiler, reach.versionText(), capabilityText(reach.architectures.front()),
        capabilityText(reach.architectures.back()), advice));
}

NvrtcInput inputFor(const CompileRequest& request, const NvrtcSources& sources, const Nvrtc& nvrtc) {
    NvrtcInput input{.source = sources.main,
                     .headers = sources.headers,
                     .options = {"-default-device", formatted("--pre-include={}", preludeName)},
                     .nameExpressions = request.instances};
    input.source += typeProbes(request.typeNames);
    for (const std::string& folder : nvrtc.includeFolders())
        input.options.push_back("-I" + folder);
    // A cached result comes without the assembler's log, which holds the register counts.
    if (nvrtc.reach().version >= 1209)
        input.options.emplace_back("--no-cache");
    // NVRTC's built-in header defines assert(), before the prelude brings the set-up's defines.
    if (findNamed(request.defines, "NDEBUG"))
        input.options.emplace_back("-DNDEBUG");
    std::ranges::copy_if(request.options, std::back_inserter(input.options), isAllowedOption);
    return input;
}

NvrtcOutput compileWith(const Nvrtc& nvrtc, NvrtcInput input, std::initializer_list<std::string> options) {
    input.options.insert(input.options.end(), options);
    return nvrtc.compile(input);
}

/// The compiler calls a static kernel unused, since it cannot see the set-up that launches it.
void dropWarningsOfUnusedKernels(Program& program) {
    std::erase_if(program.findings, [&](const Finding& finding) {
        return finding.message.starts_with("function ") && finding.message.ends_with("never referenced") &&
               std::ranges::find(program.kernels, finding.line, &Kernel::line) != program.kernels.end();
    });
}

NvrtcInput withProbes(NvrtcInput input, Probes& probes) {
    input.source = probes.addTo(input.source, 0);
    for (NamedExpr& header : input.headers) {
        if (const std::optional<int> file = ptx::numberOfUserFile(header.name))
            header.value = probes.addTo(header.value, *file);
    }
    return input;
}

void build(CompileRequest request, const NvrtcSources& sources, const Nvrtc& nvrtc, Program& program) {
    // The debug code describes the types and keeps every access; the optimised code is what a GPU runs.
    const NvrtcInput input = inputFor(request, sources, nvrtc);
    const auto compileForDebugging = [&](NvrtcInput own) {
        return compileWith(nvrtc, std::move(own), {"-G", formatted("-arch=compute_{}", program.architecture)});
    };
    Probes probes(sources.files, false);
    auto pendingDebug = std::async(std::launch::async, compileForDebugging, withProbes(input, probes));
    NvrtcOutput optimised =
        compileWith(nvrtc, input, {"-lineinfo", formatted("-arch=sm_{}", program.architecture), "--ptxas-options=-v"});
    NvrtcOutput debug = pendingDebug.get();
    while (optimised.succeeded && !debug.succeeded && probes.dropSome(debug.log))
        debug = compileForDebugging(withProbes(input, probes));
    // The assembler's statistics take the place of its errors in the log.
    if (!optimised.succeeded && optimised.log.find("ptxas info") != std::string::npos)
        optimised.log = compileWith(nvrtc, input, {formatted("-arch=sm_{}", program.architecture)}).log;

    const std::string& log = optimised.succeeded && !debug.succeeded ? debug.log : optimised.log;
    const std::vector<Diagnostic> diagnostics = parseDiagnostics(log, sources.files);
    if (dropRefusedName(diagnostics, request, program)) {
        build(std::move(request), sources, nvrtc, program);
        return;
    }
    for (const Diagnostic& diagnostic : diagnostics) {
        // After an error in the source, those in what was appended to it merely follow.
        const bool appended = diagnostic.file.starts_with('<') || diagnostic.file == fileOfInstances;
        if (!appended && (diagnostic.finding.line > 0 || diagnostic.finding.severity == Severity::Error))
            program.findings.push_back(diagnostic.finding);
    }
    if (!optimised.succeeded || !debug.succeeded) {
        // An unclosed brace, say, hides names that are not wrong.
        program.refusals.clear();
        if (!hasErrors(program.findings))
            program.findings.push_back({.kind = FindingKind::Compile, .message = log});
        return;
    }

    program.gaps = probes.gaps();
    program.debugPtx = std::move(debug.ptx);
    program.optimisedPtx = std::move(optimised.ptx);
    program.cubin = std::move(optimised.cubin);
    std::vector<NamedExpr> instances;
    instances.reserve(request.instances.size());
    for (std::size_t number = 0; number < request.instances.size(); ++number)
        instances.push_back({request.instances[number], debug.symbols[number]});
    reflect(program, request.typeNames, instances);
    readResourceUsage(program, optimised.log);
    dropWarningsOfUnusedKernels(program);
    std::string allText;
    for (const SourceFile& file : sources.files)
        allText += file.text + '\n';
    program.kernelTemplates = kernelTemplatesIn(allText);
    program.compiled = true;
}

std::ptrdiff_t countErrors(const Program& program) {
    return std::ranges::count(program.findings, Severity::Error, &Finding::severity);
}

/// Nothing but the compiler's errors tells a header with helpers for the host from one that is all for the device.
void buildKernels(const CompileRequest& given, const Nvrtc& nvrtc, Program& program) {
    const CompileRequest request = withSoundNames(given, program);
    const NvrtcSources sources = sourcesForNvrtc(request, nvrtc.includeFolders());
    program.files = sources.files;
    if (sources.refusal)
        throw FindingError(*sources.refusal);
    Program second = program;
    build(request, sources, nvrtc, program);
    const auto mayBeOfHostCode = [&](const Finding& finding) {
        return finding.severity == Severity::Error && (sources.lacksHostCode || fileNumberOf(finding.line) > 0);
    };
    if (std::ranges::none_of(program.findings, mayBeOfHostCode))
        return;
    const NvrtcSources fewer = sourcesForNvrtc(request, nvrtc.includeFolders(), HostCode::Presumed);
    if (fewer.main == sources.main && fewer.headers == sources.headers)
        return;
    build(request, fewer, nvrtc, second);
    if (countErrors(second) < countErrors(program))
        program = std::move(second);
}

void buildAll(const CompileRequest& request, Program& program) {
    const HostFunctions functions(request, program);
    if (request.withHost)
        buildProgram(functions.askingForTypes(request), functions.launched, Nvcc::instance(), program);
    else
        buildKernels(functions.askingForTypes(request), Nvrtc::instance(), program);
    if (program.compiled)
        functions.describeIn(program);
    if (program.reference)
        buildReference(request, *functions.reference, Nvcc::instance(), program);
}

} // namespace

Program compile(const CompileRequest& request) {
    const Stopwatch stopwatch;
    const std::string_view compiler = request.withHost ? "nvcc" : "NVRTC";
    const NvrtcReach reach = request.withHost ? Nvcc::instance().reach : Nvrtc::instance().reach();
    Program program{.architecture = chooseArchitecture(request, compiler, reach)};
    program.restrictsKernelPointers = std::ranges::any_of(
        request.options, [](const std::string& option) { return option == "--restrict" || option == "-restrict"; });
    if (!request.forGpu && program.architecture != request.computeCapability) {
        program.note = formatted(
            "{} {} cannot target compute capability {}, so register counts are those of {}, its nearest target.",
            compiler, reach.versionText(), capabilityText(request.computeCapability),
            capabilityText(program.architecture));
    }
    try {
        buildAll(request, program);
    } catch (const FindingError& error) {
        program.findings.push_back(error.finding());
    } catch (const InputError& error) {
        program.findings.push_back(
            {.kind = FindingKind::Unsupported,
             .message = formatted("Kernelpad cannot read the compiler's output: {}", error.what())});
    }
    limitFindings(program.findings);
    program.milliseconds = stopwatch.milliseconds();
    return program;
}

} // namespace kp
