#include "sim/checks/polling.h"

#include "sim/instructions/control.h"

#include <algorithm>

namespace kp::sim {

namespace {

/// The blocks in `waiting`, and all that `edges` lead to from there without entering a barred one.
std::vector<bool> blocksReached(const std::vector<std::vector<int>>& edges, std::vector<int> waiting,
                                const std::vector<bool>& barred) {
    std::vector<bool> isReached(edges.size());
    while (!waiting.empty()) {
        const int block = waiting.back();
        waiting.pop_back();
        if (barred[block] || isReached[block])
            continue;
        isReached[block] = true;
        waiting.insert(waiting.end(), edges[block].begin(), edges[block].end());
    }
    return isReached;
}

bool branchesOn(const ir::Exit& exit, const ValueFlow::NodeSet& values) {
    return exit.successors.size() > 1 &&
           std::ranges::any_of(exit.operands, [&](ir::Register operand) -> bool { return values[operand]; });
}

} // namespace

PollFinder::PollFinder(const ir::Function& function, const ValueFlow& flow)
    : m_function(function), m_flow(flow), m_predecessors(ir::predecessorsIn(function)) {
    for (const ir::Block& block : function.blocks)
        m_successors.push_back(block.exit.successors);
}

PollFinder::BlockSet PollFinder::cyclesThrough(int block, const BlockSet& barred) const {
    BlockSet members = blocksReached(m_successors, m_successors[block], barred);
    const BlockSet leadBack = blocksReached(m_predecessors, m_predecessors[block], barred);
    for (std::size_t other = 0; other < members.size(); ++other)
        members[other] = members[other] && leadBack[other];
    return members;
}

PollFinder::BlockSet PollFinder::blocksThatMoveOn(const BlockSet& loop, ir::Register address) const {
    const ValueFlow::NodeSet inAddress = m_flow.sourcesOf({address});
    const auto movesOn = [&](const ir::Instruction& instruction) {
        if (instruction.isMove() || instruction.results.empty() || !inAddress[instruction.results[0]])
            return instruction.handler == waitAtBarrier;
        // A step is made from what it gave the last time.
        return static_cast<bool>(m_flow.sourcesOf(instruction.operands)[instruction.results[0]]);
    };
    BlockSet found(loop.size());
    for (std::size_t block = 0; block < loop.size(); ++block)
        found[block] = loop[block] && std::ranges::any_of(m_function.blocks[block].body, movesOn);
    return found;
}

std::vector<ir::Register> PollFinder::setByOneSide(const ir::Exit& branch, int start) const {
    BlockSet barred(m_successors.size());
    barred[start] = true;
    const BlockSet first = blocksReached(m_successors, {branch.successors.front()}, barred);
    const BlockSet second = blocksReached(m_successors, {branch.successors.back()}, barred);
    std::vector<ir::Register> set;
    for (std::size_t block = 0; block < first.size(); ++block) {
        if (first[block] == second[block])
            continue;
        for (const ir::Instruction& instruction : m_function.blocks[block].body)
            set.insert(set.end(), instruction.results.begin(), instruction.results.end());
    }
    return set;
}

bool PollFinder::polls(int block, const ir::Instruction& access) const {
    // The ways round that come back to the access with the same address, and pass no barrier.
    BlockSet loop = cyclesThrough(block, BlockSet(m_successors.size()));
    if (loop[block])
        loop = cyclesThrough(block, blocksThatMoveOn(loop, access.operands[0]));
    if (!loop[block])
        return false;

    std::vector<const ir::Exit*> exits;
    for (std::size_t member = 0; member < loop.size(); ++member) {
        if (loop[member])
            exits.push_back(&m_function.blocks[member].exit);
    }
    // The value may end the loop by itself, or through a variable that a branch on it sets.
    std::vector<ir::Register> decided = access.results;
    const ValueFlow::NodeSet fromValue = m_flow.madeFrom(decided);
    for (const ir::Exit* exit : exits) {
        if (branchesOn(*exit, fromValue))
            std::ranges::copy(setByOneSide(*exit, block), std::back_inserter(decided));
    }
    const ValueFlow::NodeSet fromDecision = m_flow.madeFrom(decided);
    return std::ranges::any_of(exits, [&](const ir::Exit* exit) {
        const bool leaves = std::ranges::any_of(exit->successors, [&](int next) { return !loop[next]; });
        return leaves && branchesOn(*exit, fromDecision);
    });
}

} // namespace kp::sim
