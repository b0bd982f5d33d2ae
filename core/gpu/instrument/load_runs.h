#pragma once

#include "explain/incident.h"
#include "ptx/provenance.h"

namespace kp::gpu {

/// Loads from one register, at constant offsets, which one range check covers.
struct LoadGroup {
    int base = 0;
    std::vector<const ptx::Statement*> loads;
    std::int64_t lowest = 0;  ///< The offset of the first byte…
    std::int64_t highest = 0; ///< …and of the start of the last load.
    int bytes = 0;
    bool isReadyAtStart = false; ///< Its register is not written in the run before it.
};

/// Statements in a row that neither branch nor change memory. A branch before each of their loads would keep the
/// GPU from overlapping them, so they are checked together, before or after the run.
struct LoadRun {
    const ptx::Statement* first = nullptr;
    const ptx::Statement* last = nullptr;
    std::vector<LoadGroup> groups;
};

/// Only of loads whose array is always known.
std::vector<LoadRun> findLoadRuns(const ptx::Function& function, const ptx::Provenance& provenance);

/// The address of a statement that gets a check; else null.
const ptx::Operand* checkedAddressOf(const ptx::Statement& statement);
AccessKind accessKindOf(const ptx::Statement& statement);
int accessBytesOf(const ptx::Statement& statement);

} // namespace kp::gpu
