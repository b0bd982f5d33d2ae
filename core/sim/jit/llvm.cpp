#include "sim/jit/llvm.h"

#include "platform/format.h"
#include "platform/shared_library.h"
#include "platform/system.h"

#include <atomic>
#include <optional>

namespace kp::sim::jit {

namespace {

using Handle = void*;

#ifdef __x86_64__
constexpr std::string_view architecture = "X86";
#else
constexpr std::string_view architecture = "AArch64";
#endif

/// The text keeps each register in a variable on the stack, and repeats the look-up of an array at each access.
constexpr const char* passes =
    "function(sroa,early-cse,instsimplify,simplifycfg,loop-mssa(loop-rotate,licm),early-cse,adce)";

std::atomic<bool> hasOpenedLlvm = false;

std::vector<std::string> namesOfLlvm() {
    // The one file brings its own, which lies beside kpad.
    std::vector<std::string> names{runningProgram().parent_path() / "libkernelpad_llvm.so"};
    for (int version = oldestLlvm; version <= newestLlvm; ++version) {
        // As Debian, Fedora and LLVM itself from 18 on name it.
        names.insert(names.end(), {formatted("libLLVM-{}.so.1", version), formatted("libLLVM-{}.so", version),
                                   formatted("libLLVM.so.{}.1", version)});
    }
    return names;
}

} // namespace

/// LLVMMCJITCompilerOptions. In the unnamed namespace, it crashes g++ 14.
struct EngineOptions {
    unsigned optimisation = 0;
    int codeModel = 0;
    int keepsFramePointer = 0;
    int usesFastSelection = 0;
    Handle memoryManager = nullptr;
};

struct Llvm::Api {
    Handle (*createContext)();
    void (*disposeContext)(Handle);
    Handle (*copyToBuffer)(const char*, std::size_t, const char*);
    int (*parse)(Handle, Handle, Handle*, char**);
    int (*verify)(Handle, int, char**);
    void (*initialiseOptions)(EngineOptions*, std::size_t);
    int (*createEngine)(Handle*, Handle, EngineOptions*, std::size_t, char**);
    void (*disposeEngine)(Handle);
    Handle (*machineOf)(Handle);
    Handle (*createPassOptions)();
    void (*disposePassOptions)(Handle);
    Handle (*runPasses)(Handle, const char*, Handle, Handle);
    char* (*textOfError)(Handle);
    void (*disposeText)(char*);
    void* (*addressOf)(Handle, const char*);
};

const Llvm* Llvm::instance() {
    static const std::optional<Llvm> found = []() -> std::optional<Llvm> {
        for (const std::string& name : namesOfLlvm()) {
            try {
                return Llvm(name);
            } catch (const LibraryError&) {
                continue;
            }
        }
        return std::nullopt;
    }();
    hasOpenedLlvm = found.has_value();
    return found ? &*found : nullptr;
}

bool Llvm::isOpen() { return hasOpenedLlvm; }

Llvm::Llvm(const std::string& name) {
    const SharedLibrary library(name);
    m_path = library.path();
    Api api{};
    library.bind(api.createContext, "LLVMContextCreate");
    library.bind(api.disposeContext, "LLVMContextDispose");
    library.bind(api.copyToBuffer, "LLVMCreateMemoryBufferWithMemoryRangeCopy");
    library.bind(api.parse, "LLVMParseIRInContext");
    library.bind(api.verify, "LLVMVerifyModule");
    library.bind(api.initialiseOptions, "LLVMInitializeMCJITCompilerOptions");
    library.bind(api.createEngine, "LLVMCreateMCJITCompilerForModule");
    library.bind(api.disposeEngine, "LLVMDisposeExecutionEngine");
    library.bind(api.machineOf, "LLVMGetExecutionEngineTargetMachine");
    library.bind(api.createPassOptions, "LLVMCreatePassBuilderOptions");
    library.bind(api.disposePassOptions, "LLVMDisposePassBuilderOptions");
    library.bind(api.runPasses, "LLVMRunPasses");
    library.bind(api.textOfError, "LLVMGetErrorMessage");
    library.bind(api.disposeText, "LLVMDisposeMessage");
    library.bind(api.addressOf, "LLVMGetFunctionAddress");
    m_api = std::make_shared<Api>(api);

    for (const char* part : {"TargetInfo", "Target", "TargetMC", "AsmPrinter"}) {
        void (*initialise)() = nullptr;
        library.bind(initialise, formatted("LLVMInitialize{}{}", architecture, part).c_str());
        initialise();
    }
    const auto ask = [&](const char* function) {
        char* (*answer)() = nullptr;
        library.bind(answer, function);
        return std::string(std::unique_ptr<char, void (*)(char*)>(answer(), api.disposeText).get());
    };
    m_processor = ask("LLVMGetHostCPUName");
    m_features = ask("LLVMGetHostCPUFeatures");
}

std::string Llvm::attributesFor(InstructionSet limit) const {
    std::string features = m_features;
    // Each takes with it the features that build on it.
    if (architecture == "X86" && limit != InstructionSet::Avx512)
        features += limit == InstructionSet::Avx2 ? ",-avx512f" : ",-sse3";
    return formatted(
        R"(nounwind "target-cpu"="{}" "target-features"="{}" "min-legal-vector-width"="512" "prefer-vector-width"="512")",
        m_processor, features);
}

std::shared_ptr<void> Llvm::compile(const std::string& text) const {
    const Api& api = *m_api;
    const std::shared_ptr<void> context(api.createContext(), api.disposeContext);
    constexpr int returnsStatus = 2;
    Handle module = nullptr;
    Handle engine = nullptr;
    char* complaint = nullptr;
    EngineOptions options;
    api.initialiseOptions(&options, sizeof options);
    options.optimisation = 1;
    if (api.parse(context.get(), api.copyToBuffer(text.data(), text.size(), "kernel"), &module, &complaint) != 0 ||
        api.verify(module, returnsStatus, &complaint) != 0 ||
        api.createEngine(&engine, module, &options, sizeof options, &complaint) != 0)
        throw std::logic_error(formatted("LLVM refuses the simulator's code: {}", complaint));
    api.disposeText(complaint); // Verifying gives an empty one.
    // The engine owns the module, and must go before the context.
    std::shared_ptr<void> owner(engine, [context, dispose = api.disposeEngine](Handle done) { dispose(done); });

    const std::unique_ptr<void, void (*)(Handle)> passOptions(api.createPassOptions(), api.disposePassOptions);
    if (Handle error = api.runPasses(module, passes, api.machineOf(engine), passOptions.get()))
        throw std::logic_error(formatted("LLVM cannot optimise the simulator's code: {}", api.textOfError(error)));
    return {std::move(owner), api.addressOf(engine, "run")};
}

} // namespace kp::sim::jit
