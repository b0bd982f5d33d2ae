#include "infer/infer.h"

#include "device/profiles.h"
#include "infer/instances.h"
#include "infer/trial.h"
#include "model/guesses.h"
#include "plan/plan_check.h"
#include "suggest/defaults.h"
#include "suggest/names.h"

#include <algorithm>
#include <list>
#include <utility>

namespace kp {

namespace {

using namespace infer;

constexpr std::size_t mostUnlaunchedKernels = 6;

void gatherKernels(const Node& node, std::vector<const Node*>& kernels) {
    if (node.kind == Node::Kind::Function && node.type.find("__global__") != std::string::npos)
        kernels.push_back(&node);
    for (const Node& part : node.kind == Node::Kind::Sequence ? std::span(node.parts) : std::span<const Node>())
        gatherKernels(part, kernels);
}

void dropUnusedValues(Setup& setup, std::size_t firstAdded) {
    for (std::size_t place = setup.values.size(); place-- > firstAdded;) {
        const std::string name = setup.values[place].name;
        Setup renamed = setup;
        renameValue(renamed, name, name + "_");
        renamed.values[place].name = name;
        if (renamed == setup) {
            setup.values.erase(setup.values.begin() + static_cast<std::ptrdiff_t>(place));
            forgetGuess(setup, "values." + name);
        }
    }
}

class Inference {
public:
    Inference(const std::string& source, Setup setup, const Compiler& compile)
        : m_source(source), m_compile(compile), m_statements(parseStatements(expandMacros(lex(source)))),
          m_groundwork{std::move(setup)},
          m_trials([this](const Setup& tried) -> const Program& { return build(tried); }) {
        for (const Node& statement : m_statements)
            gatherKernels(statement, m_kernels);
    }

    InferredSetup infer(const Clues& clues) {
        Setup& setup = m_groundwork.setup;
        m_declared = setup;
        const Program& program = build(setup);
        if (!program.compiled)
            return {setup};
        if (program.files.size() > 1)
            readHeaders(program.files);
        // The buffers of undeclared textures only gave them their types.
        for (TextureSpec& texture : setup.textures)
            std::erase_if(setup.buffers, [&, name = std::exchange(texture.buffer, {})](const BufferSpec& buffer) {
                return buffer.name == name;
            });
        const std::size_t firstAdded = setup.values.size();
        readPaste(clues, program);
        setup.values.insert(setup.values.end(), m_statement.values.begin(), m_statement.values.end());

        for (const StatedLaunch& launch : m_statement.launches)
            addLaunch(launch, false);
        for (const std::string& name : setup.launches.empty() ? kernelNames(program) : std::vector<std::string>{}) {
            if (setup.launches.size() < mostUnlaunchedKernels)
                addLaunch({.kernel = name}, true);
        }
        if (setup.launches.empty() && !program.kernelTemplates.empty())
            setup.launches.push_back(placeholderLaunch(m_refused.value_or(program.kernelTemplates.front())));
        setup = withAllTextures(std::move(setup));
        dropUnusedValues(setup, firstAdded);
        std::vector<Finding> findings = m_statement.findings;
        for (const Finding& finding : m_groundwork.findings) {
            if (std::ranges::count(findings, finding.message, &Finding::message) == 0)
                findings.push_back(finding);
        }
        return {setup, findings};
    }

private:
    const Program& build(const Setup& setup) {
        const CompileRequest request = compileRequestFor(m_source, setup, simulatorProfiles().front(), "");
        const auto known = std::ranges::find(m_programs, request, [](const auto& entry) { return entry.first; });
        return (known != m_programs.end() ? *known : m_programs.emplace_back(request, m_compile(request))).second;
    }

    /// Kernels and their constants may stand in the user's headers. The source's own kernels stay the first.
    void readHeaders(std::span<const SourceFile> files) {
        std::vector<Token> tokens;
        for (const SourceFile& header : files.subspan(1))
            std::ranges::copy(lex(header.text), std::back_inserter(tokens));
        std::ranges::copy(lex(m_source), std::back_inserter(tokens));
        const auto ownKernels = std::ssize(m_kernels);
        m_kernels.clear();
        m_statements = parseStatements(expandMacros(tokens));
        for (const Node& statement : m_statements)
            gatherKernels(statement, m_kernels);
        std::ranges::rotate(m_kernels, m_kernels.end() - std::min(ownKernels, std::ssize(m_kernels)));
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
        for (const NamedExpr& define : m_groundwork.setup.defines) {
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
            std::ranges::transform(kernel->parts[0].parts, std::back_inserter(names), &Node::text);
        m_statement = readHostCode(m_source, clues, kernelNames(program), sizes);
        readProse(clues.text, m_source, names, m_statement);
    }

    std::string elementTypeOf(const StatedLaunch& launch) const {
        for (const StatedValue& argument : launch.arguments.value_or(std::vector<StatedValue>{})) {
            const StatedMemory* memory =
                argument.kind == StatedValue::Kind::Memory ? &m_statement.memories[argument.memory] : nullptr;
            if (memory && builtinType(memory->type))
                return memory->type;
        }
        return "float";
    }

    void addLaunch(const StatedLaunch& launch, bool isAlone) {
        const std::string name = bareKernelName(launch.kernel);
        const auto node = std::ranges::find(m_kernels, name, &Node::text);
        const std::size_t count = launch.arguments ? launch.arguments->size() : 0;
        for (const auto& parameters :
             templateArgumentsFor(node == m_kernels.end() ? Node{} : **node, launch.kernel, elementTypeOf(launch))) {
            Setup naming = m_declared;
            naming.launches = {placeholderLaunch(instanceName(name, parameters))};
            const Program& program = build(naming);
            const auto inScope = std::ranges::find_if(
                program.kernels, [&](const Kernel& kernel) { return bareKernelName(kernel.name) == name; });
            const Kernel* kernel = findKernel(program, naming.launches[0].kernel, count);
            kernel = !kernel && parameters.empty() && inScope != program.kernels.end() ? &*inScope : kernel;
            if (kernel)
                return addLaunch(program, *kernel, launch, parameters, isAlone);
            if (!m_refused && !parameters.empty())
                m_refused = naming.launches[0].kernel;
        }
    }

    void addLaunch(const Program& program, const Kernel& kernel, const StatedLaunch& launch,
                   const std::vector<TemplateParameter>& parameters, bool isAlone) {
        std::vector<Symbol> open;
        for (const NamedExpr& define : m_groundwork.setup.defines) {
            if (const std::optional<Number> number = evaluate(define.value, m_groundwork.setup.values))
                open.push_back({define.name, Symbol::Kind::Define,
                                number->kind == Number::Kind::Real ? Scalar::F32 : Scalar::I32});
        }
        std::string constants;
        for (const TemplateParameter& parameter : parameters) {
            if (parameter.isOpenNumber)
                open.push_back({parameter.name, Symbol::Kind::TemplateArgument});
            else if (evaluate(parameter.argument, {}))
                constants += "int " + parameter.name + " = " + parameter.argument + ";";
        }
        std::vector<Node> statements = parseStatements(lex(constants));
        statements.insert(statements.end(), m_statements.begin(), m_statements.end());
        const KernelFacts facts = studyKernel(statements, program, kernel, open);
        const Roles roles = rolesIn(facts);
        const bool instanceIsGuessed = !parameters.empty() && kernel.name != launch.kernel;
        const bool typesAreGuessed = (!parameters.empty() && launch.kernel.find('<') == std::string::npos) ||
                                     std::ranges::any_of(m_declared.defines, [](const NamedExpr& define) {
                                         return builtinType(define.value).has_value();
                                     });
        Groundwork next = m_trials.settle(
            {program, kernel, facts, roles, m_statement, launch, parameters, instanceIsGuessed, typesAreGuessed},
            m_groundwork, isAlone);
        m_groundwork = std::move(next);
    }

    const std::string& m_source;
    const Compiler& m_compile;
    std::vector<Node> m_statements;
    std::vector<const Node*> m_kernels;
    std::list<std::pair<CompileRequest, Program>> m_programs;
    Setup m_declared;                     ///< As it came: the source compiles with it.
    std::optional<std::string> m_refused; ///< The first instance that did not compile. Launching it shows why.
    Statement m_statement;
    Groundwork m_groundwork;
    Trials m_trials;
};

} // namespace

InferredSetup inferSetup(const std::string& source, Setup setup, const Clues& clues, const Compiler& compile) {
    return Inference(source, std::move(setup), compile).infer(clues);
}

} // namespace kp
