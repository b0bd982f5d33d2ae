#pragma once

#include "perf/assembler.h"
#include "perf/estimate/card.h"

// PTX as NVIDIA's assembler is expected to translate and schedule it. This needs no disassembler, and holds for any
// card.
namespace kp::perf {

/// One for each PTX statement.
struct Instruction {
    Kind kind = Kind::Simple;
    float count = 1;           ///< How many of its kind it becomes…
    float helpers = 0;         ///< …and how many simple instructions go with them.
    float floatOperations = 0; ///< Of one lane.
    int line = 0;
    std::vector<int> results; ///< Registers of its function.
    std::vector<int> operands;

    // Of an access.
    Assembled fate = Assembled::AsWritten;
    bool isLoad = false;
    bool isAtomic = false;
    bool isOfFloats = false;
    bool isTexture = false;
    bool skipsL1 = false;
    bool mayPassStores = false; ///< It reads memory that the kernel does not write.
};

/// Instructions in a row that the same lanes run.
struct Stretch {
    enum class Ending : std::uint8_t {
        None,         ///< The assembler schedules the next stretch together with this one.
        Branch,       ///< Nothing moves across it.
        UnrolledTurn, ///< A loop's branch, of which the assembler keeps one in `unrolling`.
        Barrier,
    };

    int first = 0; ///< In Sketch::instructions.
    int end = 0;
    Ending ending = Ending::None;
    /// The instructions from `end` to here are predicated, and are issued even where no lane takes part.
    int predicatedEnd = 0;
};

struct Loop {
    int first = 0; ///< In Sketch::instructions, as `branch`.
    int branch = 0;
    /// The setp on whole numbers that alone ends it, in its function's body; -1 where there is none.
    int comparison = -1;
};

/// How many turns of a short loop the assembler puts in a row.
constexpr int unrolling = 4;

/// Of all functions of a module, one after the other.
struct Sketch {
    struct OfFunction {
        int first = 0; ///< Its instruction number 0.
        bool followsData = false;
    };

    /// `text` is what `module` was parsed from.
    Sketch(const ptx::Module& module, std::string_view text, int computeCapability);

    std::vector<Instruction> instructions;
    std::vector<Stretch> stretches;
    std::vector<Loop> loops;
    std::vector<OfFunction> functions; ///< As in the module.
    std::size_t mostRegisters = 0;
};

} // namespace kp::perf
