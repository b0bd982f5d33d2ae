// A loop is walked once, with each variable that it changes standing for all of its values.
#include "infer/kernel_walk.h"
#include "infer/words.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::infer {

using Kind = Node::Kind;

struct KernelWalk::Induction {
    std::string name;
    Polynomial start;
    std::optional<Polynomial> step; ///< Where each iteration adds the same.
    std::string mark;               ///< The operator that changes it.
};

namespace {

void gatherComparisons(const Node& condition, std::vector<const Node*>& found) {
    if (condition.is(Kind::Binary, "&&")) {
        gatherComparisons(condition.parts[0], found);
        gatherComparisons(condition.parts[1], found);
    } else if (condition.kind == Kind::Binary && isOneOf(condition.text, {"<", "<=", ">", ">=", "!="})) {
        found.push_back(&condition);
    }
}

bool mentions(const Node& node, const std::string& name) {
    bool found = false;
    forEachNode(node, [&](const Node& part) { found |= part.is(Kind::Name, name); });
    return found;
}

} // namespace

std::vector<KernelWalk::Induction> KernelWalk::inductionsOf(const Node& loop) {
    std::map<std::string, std::vector<const Node*>> changes;
    std::set<std::string> declared;
    for (const Node& part : std::span(loop.parts).subspan(1)) {
        forEachNode(part, [&](const Node& node) {
            if (node.kind == Kind::Assign && node.parts[0].kind == Kind::Name)
                changes[node.parts[0].text].push_back(&node);
            else if (node.kind == Kind::Declare)
                declared.insert(node.text);
        });
    }
    std::vector<Induction> inductions;
    for (const auto& [name, assignments] : changes) {
        if (!m_locals.contains(name) || declared.contains(name))
            continue;
        const Node* amount = &assignments[0]->parts[1];
        Induction induction{.name = name, .start = m_locals[name].number, .mark = assignments[0]->text};
        if (induction.mark == "=" && amount->kind == Kind::Binary && amount->parts[0].is(Kind::Name, name)) {
            induction.mark = amount->text + "=";
            amount = &amount->parts[1];
        }
        bool isSteady = assignments.size() == 1 && isOneOf(induction.mark, {"+=", "-="});
        forEachNode(*amount, [&](const Node& node) {
            isSteady &= node.kind != Kind::Index && !changes.contains(node.text) && !declared.contains(node.text);
        });
        if (isSteady)
            induction.step = evaluate(*amount).number * (induction.mark == "+=" ? 1 : -1) * m_locals[name].stride;
        inductions.push_back(std::move(induction));
    }
    return inductions;
}

/// Gives the variable that the comparison ends its range, and returns how far it is from its start.
Polynomial KernelWalk::count(Induction& counter, const Node& comparison, bool isOnLeft) {
    const Polynomial other = evaluate(comparison.parts[isOnLeft ? 1 : 0]).number;
    const Polynomial own = evaluate(comparison.parts[isOnLeft ? 0 : 1]).number;
    const bool isInclusive = comparison.text != "!=" && comparison.text.ends_with('=');
    Polynomial& value = m_locals[counter.name].number;
    if (isOneOf(counter.mark, {"-=", "/=", ">>="})) {
        value =
            vary({.kind = Varying::Kind::Counter, .second = counter.start + 1, .step = 1, .isRough = !counter.step});
        return counter.start - value;
    }
    Polynomial end = other - (own - counter.start) + (isInclusive ? 1 : 0);
    if (isInclusive && counter.start.isZero() && !other.varies() && !other.bareFactor().empty() &&
        other.symbols().size() == 1)
        end = end - 1;
    const Polynomial step = counter.step.value_or(1);
    if (const Polynomial span = end - counter.start; counter.step && !span.varies()) {
        const Polynomial distance = vary({.kind = Varying::Kind::Counter, .second = span, .step = step});
        value = counter.start + distance;
        return distance;
    }
    value = vary({.kind = Varying::Kind::Counter,
                  .first = counter.start,
                  .second = end,
                  .step = step,
                  .isRough = !counter.step});
    return value - counter.start;
}

void KernelWalk::runLoop(const Node& node) {
    run(node.parts[0]);
    std::vector<Induction> inductions = node.text == "switch" ? std::vector<Induction>{} : inductionsOf(node);
    std::vector<const Node*> comparisons;
    gatherComparisons(node.parts[1], comparisons);

    const Limits outer = m_limits;
    // What holds of the first iteration holds of the threads that get inside.
    if (node.text != "do")
        promise(evaluate(node.parts[1]).whenTrue);
    const Induction* counter = nullptr;
    Polynomial distance;
    for (const Node* comparison : comparisons) {
        for (Induction& induction : inductions) {
            const bool isOnLeft = mentions(comparison->parts[0], induction.name);
            if (!counter && (isOnLeft || mentions(comparison->parts[1], induction.name))) {
                distance = count(induction, *comparison, isOnLeft);
                counter = &induction;
            }
        }
    }
    for (const Induction& induction : inductions) {
        if (&induction == counter)
            continue;
        const std::optional<Polynomial> ratio =
            counter && counter->step && induction.step ? induction.step->dividedBy(*counter->step) : std::nullopt;
        const Polynomial change = ratio ? *ratio * distance : induction.step.value_or(1) * unknown().number;
        m_locals[induction.name].number = induction.start + change;
    }
    const Variables inside = m_locals;
    Limits limits = evaluate(node.parts[1]).whenTrue;
    // The counter knows its own range better, steps included.
    std::erase_if(limits, [&](const Limit& limit) { return limit.varying == distance; });
    promise(limits);
    run(node.parts[3]);
    evaluate(node.parts[2]);
    m_limits = outer;
    for (const Induction& induction : inductions)
        m_locals[induction.name] = inside.at(induction.name);
}

} // namespace kp::infer
