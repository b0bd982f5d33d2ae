// Turns the single sweep of a Jacobi or red/black kernel into a solver that can be watched.
#include "infer/draft/setup_names.h"
#include "infer/infer.h"
#include "infer/kernel/stencil.h"
#include "model/guesses.h"

#include <algorithm>
#include <utility>

namespace kp {

namespace {

using infer::Access;
using infer::Symbol;

/// Where a launch's stencil reads and writes.
struct Sweep {
    std::string input;
    std::string output;
    std::optional<std::size_t> colour; ///< The place of the argument that chooses it.
};

std::optional<Sweep> sweepOf(const std::vector<Node>& statements, const Setup& setup, const LaunchSpec& launch,
                             const Program& program) {
    const Kernel* kernel = findKernel(program, launch.kernel, launch.args.size());
    if (!kernel || kernel->parameters.size() != launch.args.size())
        return std::nullopt;
    std::vector<Symbol> defines;
    defines.reserve(setup.defines.size());
    for (const NamedExpr& define : setup.defines)
        defines.push_back({define.name, Symbol::Kind::Define});
    const infer::KernelFacts facts = studyKernel(statements, program, *kernel, defines);
    const std::optional<infer::Stencil> stencil = stencilIn(facts);
    if (!stencil)
        return std::nullopt;
    Sweep sweep{stencil->input, stencil->output};
    for (std::size_t place = 0; place < launch.args.size(); ++place) {
        const std::string name = infer::parameterName(*kernel, place);
        sweep.input = name == stencil->input ? launch.args[place].expression : sweep.input;
        sweep.output = name == stencil->output ? launch.args[place].expression : sweep.output;
        const bool indexes = std::ranges::any_of(facts.accesses, [&](const Access& access) {
            return access.subscripts.back().varyingPart().symbols().contains(name);
        });
        if (facts.paritySymbols.contains(name) && !indexes)
            sweep.colour = place;
    }
    if (const TextureSpec* texture = findNamed(setup.textures, sweep.input))
        sweep.input = texture->buffer;
    return findNamed(setup.buffers, sweep.input) && findNamed(setup.buffers, sweep.output) ? std::optional(sweep)
                                                                                           : std::nullopt;
}

/// Noise would only fade. A warm edge gives the solver something to find.
void warmOneEdge(Setup& setup, BufferSpec& buffer) {
    const std::string field = "buffers." + buffer.name + ".init";
    if (!guessAt(setup, field))
        return;
    buffer.init = {.expression = buffer.shape.size() == 1 ? "i == 0 ? 100 : 0" : "y == 0 ? 100 : 0"};
    markAsGuess(setup, field, "a plate with one warm edge");
}

void sweepBothColours(Setup& setup, std::size_t argument) {
    LaunchSpec& launch = setup.launches[0];
    const std::string index = unusedName(setup, "colour");
    const Expr before = std::exchange(launch.args[argument].expression, index);
    launch.repeat = {{index, "2"}};
    if (guessAt(setup, "values." + before))
        dropValueIfUnused(setup, before);
}

} // namespace

std::optional<Setup> withStencilLoop(const std::string& source, const Setup& setup, const Program& program) {
    if (setup.program || !program.compiled || setup.loop != LoopSpec{} || setup.launches.empty() ||
        setup.launches.size() > 2 || setup.reference || setup.exercise)
        return std::nullopt;
    const std::vector<Node> statements = infer::statementsOf(std::vector<SourceFile>{{.text = source}});
    std::vector<Sweep> sweeps;
    for (const LaunchSpec& launch : setup.launches) {
        const std::optional<Sweep> sweep = sweepOf(statements, setup, launch, program);
        if (!sweep || (!sweeps.empty() && sweep->input != sweeps[0].output))
            return std::nullopt;
        sweeps.push_back(*sweep);
    }
    // The loop only goes on by itself if the last sweep ends where the first begins. Otherwise the two buffers swap.
    Setup looped = setup;
    BufferSpec& input = *findNamed(looped.buffers, sweeps[0].input);
    BufferSpec& output = *findNamed(looped.buffers, sweeps[0].output);
    looped.loop = {.count = "20000", .watch = input.name, .until = "1e-3"};
    if (sweeps.back().output != input.name) {
        if (input.type != output.type || !input.expect.empty() || !output.expect.empty())
            return std::nullopt;
        if (guessAt(setup, "buffers." + output.name + ".shape"))
            output.shape = input.shape;
        if (input.shape != output.shape)
            return std::nullopt;
        looped.loop.swaps = {{input.name, output.name}};
    }
    warmOneEdge(looped, input);
    if (output.init.empty() || guessAt(setup, "buffers." + output.name + ".init")) {
        output.init = input.init;
        markAsGuess(looped, "buffers." + output.name + ".init",
                    &input == &output ? "a plate with one warm edge" : "it needs the same edges as " + input.name);
    }
    // A source term of noise would bury the edge.
    for (BufferSpec& other : looped.buffers) {
        if (other.init.expression == "random()" && guessAt(setup, "buffers." + other.name + ".init")) {
            other.init.expression = "0";
            markAsGuess(looped, "buffers." + other.name + ".init", "no sources inside the plate");
        }
    }
    if (sweeps.size() == 1 && sweeps[0].colour && looped.launches[0].repeat.empty())
        sweepBothColours(looped, *sweeps[0].colour);
    return looped;
}

} // namespace kp
