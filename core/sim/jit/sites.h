#pragma once

#include "sim/jit/analysis.h"
#include "sim/warp.h"

namespace kp::sim::jit {

// While compiled code runs, a warp's registers are in the processor's. At a few sites it parks them in memory of its
// own (Warp::parked) and returns, or takes them up again. Only MachineCode moves them between there and the
// interpreter's file.

/// A register in Warp::parked: its vector or its mask, or the start of each row in 8 bytes.
struct ParkedRegister {
    Slot slot; ///< Its place in the interpreter's file.
    Form form;
    bool hasRawNans = false;
    std::uint32_t offset = 0;
    std::vector<std::size_t> neededBy; ///< Places in Site::groups.
};

/// Lanes that stand at one operation. Their mask lies at `offset` in Warp::parked, and may be empty.
struct ParkedGroup {
    const Op* at = nullptr;
    std::uint32_t offset = 0;
};

struct Site {
    enum class Kind {
        Start,    ///< Of the kernel.
        LoopHead, ///< The warp's turn has ended at a backward jump.
        Barrier,  ///< It is parked for what follows the barrier.
        Handover, ///< The next instruction is for the interpreter, which then keeps the warp for the rest of its turn.
    };

    Kind kind = Kind::Handover;
    std::vector<ParkedGroup> groups; ///< The running one first.
    std::vector<ParkedRegister> registers;
};

/// Sites go by their places in Translation::sites. The second of these is none, but says that all lanes have left.
constexpr int startSite = 0;
constexpr int endSite = -1;
/// At every site, the mask of the running lanes lies here in Warp::parked.
constexpr std::uint32_t runningOffset = 0;

/// Takes the warp up at a site, and returns the one where it has parked it.
using CompiledFunction = int (*)(Warp* warp, Registers registers, std::byte* parked, int site);

} // namespace kp::sim::jit
