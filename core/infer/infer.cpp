#include "infer/infer.h"

#include "device/profiles.h"
#include "infer/draft/default_arguments.h"
#include "infer/draft/instances.h"
#include "infer/draft/launch_guesser.h"
#include "infer/draft/setup_names.h"
#include "plan/plan_check.h"

#include <algorithm>
#include <list>
#include <utility>

namespace kp::infer {

namespace {

constexpr std::size_t mostUnlaunchedKernels = 6;

/// Reads a paste, and adds a launch for each that it states. If it states none, each kernel gets one.
class Inference {
public:
    Inference(const std::string& source, Setup setup, const Compiler& compile)
        : m_source(source), m_compile(compile), m_declared(setup), m_soFar{std::move(setup)},
          m_trials([this](const Setup& tried) -> const Program& { return build(tried); }) {}

    InferredSetup infer(const Clues& clues) {
        Setup& setup = m_soFar.setup;
        const Program& program = build(setup);
        if (!program.compiled)
            return {setup};
        readSource(program.files);
        // The buffers of undeclared textures only gave them their types.
        for (TextureSpec& texture : setup.textures)
            std::erase_if(setup.buffers, [&, name = std::exchange(texture.buffer, {})](const BufferSpec& buffer) {
                return buffer.name == name;
            });
        const std::size_t firstAdded = setup.values.size();
        readPaste(clues, program);
        setup.values.insert(setup.values.end(), m_stated.values.begin(), m_stated.values.end());

        for (const StatedLaunch& launch : m_stated.launches)
            addLaunch(launch, false);
        for (const std::string& name : setup.launches.empty() ? kernelNames(program) : std::vector<std::string>{}) {
            if (setup.launches.size() < mostUnlaunchedKernels)
                addLaunch({.kernel = name}, true);
        }
        if (setup.launches.empty() && !program.kernelTemplates.empty())
            setup.launches.push_back(placeholderLaunch(m_refused.value_or(program.kernelTemplates.front())));
        setup = withAllTextures(std::move(setup));
        // From the last, since a value can only be used by those after it.
        for (std::size_t place = setup.values.size(); place-- > firstAdded;)
            dropValueIfUnused(setup, setup.values[place].name);
        std::vector<Finding> findings = m_stated.findings;
        for (const Finding& finding : m_soFar.findings) {
            if (std::ranges::count(findings, finding.message, &Finding::message) == 0)
                findings.push_back(finding);
        }
        return {setup, findings};
    }

private:
    /// Each request is compiled once. A list keeps the programs in their places.
    const Program& build(const Setup& setup) {
        const CompileRequest request = compileRequestFor(m_source, setup, simulatorProfiles().front(), "");
        const auto known = std::ranges::find(m_programs, request, [](const auto& entry) { return entry.first; });
        return (known != m_programs.end() ? *known : m_programs.emplace_back(request, m_compile(request))).second;
    }

    /// Kernels and their constants may stand in the user's headers. The source's own kernels come first.
    void readSource(std::vector<SourceFile> files) {
        files.resize(std::max<std::size_t>(files.size(), 1));
        files[0].text = m_source;
        m_statements = statementsOf(files);
        m_kernels = kernelsAmong(m_statements);
        if (files.size() > 1) {
            const auto own = std::ssize(kernelsAmong(statementsOf({files.data(), 1})));
            std::ranges::rotate(m_kernels, m_kernels.end() - std::min(own, std::ssize(m_kernels)));
        }
    }

    /// A texture that no launch fetches from keeps the buffer that it was declared with.
    Setup withAllTextures(Setup setup) const {
        for (TextureSpec& texture : setup.textures) {
            const TextureSpec* declared = findNamed(m_declared.textures, texture.name);
            if (const BufferSpec* buffer =
                    texture.buffer.empty() && declared ? findNamed(m_declared.buffers, declared->buffer) : nullptr) {
                texture.buffer = buffer->name;
                setup.buffers.emplace_back(*buffer).init = {.expression = "0"};
            }
        }
        return setup;
    }

    std::vector<std::string> kernelNames(const Program& program) const {
        std::vector<std::string> names;
        const auto add = [&](const std::string& name) {
            if (std::ranges::count(names, name) == 0)
                names.push_back(name);
        };
        for (const Node* kernel : m_kernels)
            add(kernel->text);
        for (const Kernel& kernel : program.kernels)
            add(bareKernelName(kernel.name));
        return names;
    }

    void readPaste(const Clues& clues, const Program& program) {
        TypeSizes sizes;
        std::vector<std::string> names;
        for (const NamedExpr& define : m_soFar.setup.defines) {
            names.push_back(define.name);
            if (const std::optional<Type> type = builtinType(define.value))
                sizes[define.name] = type->size;
        }
        for (const Kernel& kernel : program.kernels) {
            for (const Parameter& parameter : kernel.parameters) {
                const Type& type =
                    parameter.type.kind == Type::Kind::Pointer ? parameter.type.target() : parameter.type;
                sizes[type.name] = type.size;
            }
        }
        for (const Node* kernel : m_kernels)
            std::ranges::transform(kernel->parameters(), std::back_inserter(names), &Node::text);
        m_stated = readHostCode(m_source, clues, kernelNames(program), sizes);
        readProse(clues.text, m_source, names, m_stated);
    }

    /// The likeliest type for a template's T.
    std::string elementTypeOf(const StatedLaunch& launch) const {
        for (const StatedValue& argument : launch.arguments.value_or(std::vector<StatedValue>{})) {
            const StatedMemory* memory =
                argument.kind == StatedValue::Kind::Memory ? &m_stated.memories[argument.memory] : nullptr;
            if (memory && builtinType(memory->type))
                return memory->type;
        }
        return "float";
    }

    /// A template gets the first of its likely arguments with which it compiles.
    void addLaunch(const StatedLaunch& launch, bool isAlone) {
        const std::string name = bareKernelName(launch.kernel);
        const auto node = std::ranges::find(m_kernels, name, &Node::text);
        const std::size_t count = launch.arguments ? launch.arguments->size() : 0;
        for (const auto& parameters :
             templateArgumentsFor(node == m_kernels.end() ? Node{} : **node, launch.kernel, elementTypeOf(launch))) {
            Setup naming = m_declared;
            naming.launches = {placeholderLaunch(instanceName(name, parameters))};
            const Program& program = build(naming);
            // Host code names a kernel without its namespace.
            const auto inScope = std::ranges::find_if(
                program.kernels, [&](const Kernel& kernel) { return bareKernelName(kernel.name) == name; });
            const Kernel* kernel = findKernel(program, naming.launches[0].kernel, count);
            kernel = !kernel && parameters.empty() && inScope != program.kernels.end() ? &*inScope : kernel;
            if (kernel) {
                m_soFar = withLaunch(m_soFar, {m_statements, program, *kernel, m_stated, launch, parameters, isAlone},
                                     m_trials);
                return;
            }
            if (!m_refused && !parameters.empty())
                m_refused = naming.launches[0].kernel;
        }
    }

    const std::string& m_source;
    const Compiler& m_compile;
    std::vector<Node> m_statements;
    std::vector<const Node*> m_kernels;
    std::list<std::pair<CompileRequest, Program>> m_programs;
    Setup m_declared;                     ///< As it came: the source compiles with it.
    std::optional<std::string> m_refused; ///< The first instance that did not compile. Launching it shows why.
    StatedFacts m_stated;
    SetupSoFar m_soFar;
    Trials m_trials;
};

} // namespace

} // namespace kp::infer

kp::InferredSetup kp::inferSetup(const std::string& source, Setup setup, const Clues& clues, const Compiler& compile) {
    return infer::Inference(source, std::move(setup), compile).infer(clues);
}
