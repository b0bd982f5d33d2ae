#pragma once

#include "ptx/module.h"

namespace kp {

/// What becomes of a load, a store or an atomic when PTX is assembled for a GPU.
enum class Assembled {
    AsWritten,
    Absorbed,    ///< A neighbour does its work.
    Widened8,    ///< It moves the aligned 8 bytes around its own.
    Widened16,   ///< Or 16.
    ByOneLane,   ///< An atomic at one address, whose lanes combine their values first.
    CountsLanes, ///< An atomic increment in shared memory that serves all lanes at one address at once.
};

/// The bytes that a widened access moves for each lane; 0 for any other.
constexpr int widthOf(Assembled fate) {
    return fate == Assembled::Widened16 ? 16 : fate == Assembled::Widened8 ? 8 : 0;
}

/// By statement. NVIDIA's assembler joins neighbouring accesses to shared memory where it can prove their alignment.
std::vector<Assembled> foreseeAssembly(const ptx::Module& module, const ptx::Function& function);

/// By statement, and for the end: whether the lanes there may differ from those of the statement before.
std::vector<bool> startsOfStretches(const ptx::Function& function);

} // namespace kp
