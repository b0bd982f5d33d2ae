// Turns a loop such as `for (k = 0; k < n; ++k) a[k] = 2 * k;` into the fill "2 * i".
#include "infer/formulas.h"
#include "infer/stated/host_calls.h"
#include "platform/format.h"
#include "syntax/characters.h"

#include <algorithm>

namespace kp::infer {

namespace {

/// The index into an array whose rows lie one after the other. It is empty, or no formula, where it is not known.
Expr flatIndexOf(const std::vector<Expr>& subscripts, const std::vector<Expr>& shape) {
    Expr index = subscripts[0];
    for (std::size_t axis = 1; axis < subscripts.size(); ++axis)
        index = axis < shape.size() ? formatted("({}) * ({}) + ({})", index, shape[axis], subscripts[axis]) : "";
    return index;
}

} // namespace

void followStore(HostState& host, const StatedValue& array, const std::vector<Expr>& subscripts,
                 const StatedValue& value) {
    const StatedMemory* memory = host.memoryOf(array);
    if (!memory || subscripts.empty())
        return;
    if (array.view && (array.view->shape != memory->shape || subscripts.size() != memory->shape.size()))
        return host.setFill(array, "");
    const Expr index = flatIndexOf(subscripts, memory->shape);
    // The index with one counter at `to` and the others at 0. At 1, it is that counter's stride.
    const auto indexAt = [&](const std::string& raised, int to) {
        const auto start = [&](const std::string& name) {
            return !name.starts_with("$$") ? "" : std::to_string(name == raised ? to : 0);
        };
        return evaluateWhole(withNamesReplaced(index, start), host.facts.values);
    };
    const std::optional<std::int64_t> first = indexAt("", 0);
    Expr init = host.doubts == 0 ? numberOf(value) : "";

    // A store to one element is an exception to the fill so far.
    if (!contains(index, "$$")) {
        const bool isKnown =
            memory->fill == StatedMemory::Fill::Known && memory->data.empty() && first && !init.empty();
        return host.setFill(
            array,
            isKnown ? formatted("i == {} ? {} : {}", asOperand(index), asOperand(init), asOperand(memory->init)) : "");
    }
    // Each counter that moves the index evenly is written in terms of the element's index i.
    for (const LoopCounter& counter : host.counters) {
        const std::int64_t stride = indexAt(counter.name, 1).value_or(0);
        const bool movesEvenly = stride >= 1 && first == 0 && indexAt(counter.name, 2) == 2 * stride;
        if (!movesEvenly || counter.count.empty())
            continue;
        const Expr place = (stride == 1 ? "i" : formatted("i / {}", stride)) +
                           (index == counter.name ? "" : " % " + asOperand(counter.count));
        init = withNamesReplaced(init, [&](const std::string& name) { return name == counter.name ? place : ""; });
    }
    // NumPy's arrays start with known contents, of which a loop often sets only the first.
    const Expr count = host.counters.size() == 1 ? host.counters[0].count : "";
    const bool leavesRest = array.view && evaluateWhole(count, host.facts.values).value_or(INT64_MAX) <
                                              evaluateWhole(productOf(memory->shape), host.facts.values);
    if (leavesRest && !init.empty())
        init =
            memory->init.empty() ? "" : formatted("i < {} ? {} : {}", asOperand(count), asOperand(init), memory->init);

    const auto stepsByOne = [&](const LoopCounter& counter) { return indexAt(counter.name, 1) == 1; };
    const bool leavesNoGaps = first == 0 && std::ranges::any_of(host.counters, stepsByOne);
    host.setFill(array, leavesNoGaps && !contains(init, "$") ? init : "");
}

} // namespace kp::infer
