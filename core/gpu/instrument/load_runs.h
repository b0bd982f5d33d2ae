#pragma once

#include "explain/incident.h"
#include "ptx/provenance.h"

namespace kp::gpu {

/// Loads from one register, at constant offsets, which one range check covers. Or loads in even steps from it, as down
/// a column, which a check of the first and one of the last cover.
struct LoadGroup {
    struct Load {
        const ptx::Statement* statement = nullptr;
        int steps = 0; ///< How often `stride` has been added to the register.
    };

    int base = 0;
    std::vector<Load> loads;
    std::int64_t lowest = 0;  ///< The offset of the first byte…
    std::int64_t highest = 0; ///< …and of the start of the last load.
    int bytes = 0;
    bool isReadyAtStart = false; ///< Its register is not written in the run before it.
    int stride = -1;             ///< A register. With one, `lowest` and `highest` are equal.
    int mostSteps = 0;
};

/// Statements in a row that neither branch nor change memory. A branch before each of their loads would keep the
/// GPU from overlapping them, so they are checked together, before or after the run.
struct LoadRun {
    const ptx::Statement* first = nullptr;
    const ptx::Statement* last = nullptr;
    std::vector<LoadGroup> groups;
};

/// Only of loads whose array is always known, and that are not among those checked already.
std::vector<LoadRun> findLoadRuns(const ptx::Function& function, const ptx::Provenance& provenance,
                                  const std::set<const ptx::Statement*>& checked);

/// The address of a statement that gets a check; else null.
const ptx::Operand* checkedAddressOf(const ptx::Statement& statement);
AccessKind accessKindOf(const ptx::Statement& statement);
int accessBytesOf(const ptx::Statement& statement);

} // namespace kp::gpu
