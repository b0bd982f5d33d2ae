#pragma once

#include "infer/kernel/roles.h"
#include "infer/stated/stated_facts.h"

namespace kp::infer {

struct TemplateParameter {
    std::string name;
    std::string argument;
    bool isOpenNumber = false; ///< `argument` only serves to compile it; the draft chooses the number.
};

/// All that is known of one launch before anything is guessed.
struct LaunchFacts {
    const Program& program;
    const Kernel& kernel;
    const KernelFacts& facts;
    const Roles& roles;
    const StatedFacts& stated;
    const StatedLaunch& launch;
    const std::vector<TemplateParameter>& templateParameters;
    bool typesAreGuessed = false; ///< Those of a template, or of a macro that the paste leaves out.

    /// What the paste passes for a parameter; null where it does not say.
    const StatedValue* statedArgument(const std::string& name) const;
    /// The memory that it gives a parameter, a texture or a variable; null where it does not say.
    const StatedMemory* statedMemory(const std::string& name) const;
    /// How many things the threads of the grid stand for.
    Polynomial mainExtent() const;
};

/// Departures from the first guess, which a trial run may ask for.
struct Variation {
    std::optional<Dim3> block;
    bool fillsBlocks = false; ///< Sizes are multiples of the block, though the kernel guards them.
    bool isSmall = false;
    bool ignoresDataSize = false;                ///< The one that a sentence gives, so that trial runs are short.
    bool hasOneBlock = false;                    ///< Where nothing in the kernel limits the grid.
    std::map<std::string, std::int64_t> numbers; ///< By symbol.
    std::map<std::string, std::int64_t> growth;  ///< By array, "" for dynamic shared memory: how many times as large.
    Expr wholeFill;                              ///< For arrays of integers.
};

/// A set-up so far, and which of its buffers stands for which memory of the paste.
struct SetupSoFar {
    Setup setup;
    std::map<std::size_t, std::string> buffersByMemory;
    std::map<std::string, Expr> numbersByVariable; ///< What was guessed for the paste's variables that have no value.
    std::vector<Finding> findings;                 ///< As in InferredSetup.
};

/// A set-up whose last launch is being drafted, with what a trial run needs to know of its guesses.
struct LaunchDraft : SetupSoFar {
    std::map<std::string, std::string> growable; ///< By buffer, the array whose size is no more than likely.
    std::vector<std::string> freeSymbols;        ///< Integers that were guessed, and size no grid.
    std::set<std::string> permutations;          ///< Arrays of indices that say where to write, so none may repeat.
    Dim3 block{1, 1, 1};
    bool blockIsGuessed = false;
    bool gridCoversData = true;

    LaunchSpec& launch() { return setup.launches.back(); }
    /// `key` is a field of the launch, such as "grid".
    void markLaunchGuess(std::string_view key, std::string why);
};

/// Adds the launch, with the values and buffers that it needs. It keeps what the paste states, and chooses the rest
/// from how the kernel indexes.
LaunchDraft draftLaunch(const LaunchFacts& known, const SetupSoFar& before, const Variation& variation);

/// "reduce<256, float>"
std::string instanceName(const std::string& kernel, const std::vector<TemplateParameter>& parameters);

} // namespace kp::infer
