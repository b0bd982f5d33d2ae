#include "sim/checks/next_turn.h"

#include "sim/instructions/control.h"

#include <algorithm>

namespace kp::sim {

namespace {

std::vector<int> successorsOf(const Code& code, std::size_t place) {
    const Handler handler = code.ops[place].run;
    const Detail& detail = code.details[place];
    if (detail.isEnd || handler == returnFromCall)
        return {};
    return detail.targets.empty() || handler == call ? std::vector{static_cast<int>(place) + 1} : detail.targets;
}

/// The operations that a thread can come to after this one, before it has passed a barrier.
std::vector<bool> beforeNextBarrier(const Code& code, std::size_t start) {
    std::vector<bool> isReached(code.ops.size());
    for (std::vector<int> waiting = successorsOf(code, start); !waiting.empty();) {
        const int place = waiting.back();
        waiting.pop_back();
        if (place >= std::ssize(code.ops) || isReached[place] || code.ops[place].run == waitAtBarrier)
            continue;
        isReached[place] = true;
        std::ranges::copy(successorsOf(code, place), std::back_inserter(waiting));
    }
    return isReached;
}

} // namespace

int loopThatOverwrites(const Code& code, std::size_t read, std::size_t write) {
    const std::vector<bool> afterRead = beforeNextBarrier(code, read);
    const bool reachesNextWrite = write <= read && afterRead[write];
    if (!reachesNextWrite || beforeNextBarrier(code, write)[read]) // The second: the first barrier is missing too.
        return 0;
    // Loops lie in one piece, so the first jump back over both is that of the innermost loop around them.
    for (std::size_t place = read; place < code.ops.size(); ++place) {
        for (const int head : afterRead[place] ? successorsOf(code, place) : std::vector<int>()) {
            if (head > static_cast<int>(write))
                continue;
            const auto first = std::find_if(code.details.begin() + head, code.details.end(),
                                            [](const Detail& detail) { return detail.line != 0; });
            return first == code.details.end() ? 0 : first->line;
        }
    }
    return 0;
}

} // namespace kp::sim
