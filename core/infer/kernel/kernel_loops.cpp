// A loop is walked once, with each variable that it changes standing for all of its values.
#include "infer/kernel/kernel_walk.h"
#include "syntax/text.h"

namespace kp::infer {

/// An induction variable: one from outside the loop that the loop changes.
struct KernelWalk::Induction {
    std::string name;
    Polynomial start;
    std::optional<Polynomial> step; ///< Where each iteration adds the same.
    std::string mark;               ///< The operator that changes it.
};

namespace {

void gatherComparisons(const Node& condition, std::vector<const Node*>& found) {
    if (condition.is(Node::Kind::Binary, "&&")) {
        gatherComparisons(condition.left(), found);
        gatherComparisons(condition.right(), found);
    } else if (condition.kind == Node::Kind::Binary && isOneOf(condition.text, {"<", "<=", ">", ">=", "!="})) {
        found.push_back(&condition);
    }
}

bool usesName(const Node& node, const std::string& name) {
    bool found = false;
    forEachNode(node, [&](const Node& part) { found |= part.is(Node::Kind::Name, name); });
    return found;
}

} // namespace

std::vector<KernelWalk::Induction> KernelWalk::inductionsOf(const Node& loop) {
    std::map<std::string, std::vector<const Node*>> changes;
    std::set<std::string> declared;
    for (const Node& part : {std::cref(loop.condition()), std::cref(loop.step()), std::cref(loop.body())}) {
        forEachNode(part, [&](const Node& node) {
            if (!node.assignedName().empty())
                changes[node.assignedName()].push_back(&node);
            else if (node.kind == Node::Kind::Declare)
                declared.insert(node.text);
        });
    }
    std::vector<Induction> inductions;
    for (const auto& [name, assignments] : changes) {
        if (!m_locals.contains(name) || declared.contains(name))
            continue;
        const Node* amount = &assignments[0]->value();
        Induction induction{.name = name, .start = m_locals[name].number, .mark = assignments[0]->text};
        if (induction.mark == "=" && amount->kind == Node::Kind::Binary &&
            amount->left().is(Node::Kind::Name, name)) { // i = i + 2
            induction.mark = amount->text + "=";
            amount = &amount->right();
        }
        // The step is steady if it is added in one place, and depends on nothing that the loop changes or loads.
        bool isSteady = assignments.size() == 1 && isOneOf(induction.mark, {"+=", "-="});
        forEachNode(*amount, [&](const Node& node) {
            isSteady &= node.kind != Node::Kind::Index && !changes.contains(node.text) && !declared.contains(node.text);
        });
        if (isSteady)
            induction.step = evaluate(*amount).number * (induction.mark == "+=" ? 1 : -1) * m_locals[name].stride;
        inductions.push_back(std::move(induction));
    }
    return inductions;
}

/// Gives the variable that the comparison ends its range, and returns how far it is from its start.
Polynomial KernelWalk::countUpTo(const Induction& counter, const Node& comparison, bool isOnLeft) {
    const Polynomial other = evaluate(isOnLeft ? comparison.right() : comparison.left()).number;
    const Polynomial own = evaluate(isOnLeft ? comparison.left() : comparison.right()).number;
    const bool isInclusive = comparison.text != "!=" && comparison.text.ends_with('=');
    Polynomial& value = m_locals[counter.name].number;
    // One that counts down or is halved, as in a reduction, is largest at its start.
    if (isOneOf(counter.mark, {"-=", "/=", ">>="})) {
        value = m_math.vary(
            {.kind = Varying::Kind::Counter, .second = counter.start + 1, .step = 1, .isRough = !counter.step});
        return counter.start - value;
    }
    // `for (k = 0; k <= n; …)` is taken for an off-by-one error, so arrays get n elements and the run shows it.
    const bool isOneSymbol = !other.varies() && !other.bareFactor().empty() && other.symbols().size() == 1;
    const bool isOffByOne = isInclusive && counter.start.isZero() && isOneSymbol;
    const Polynomial end = other - (own - counter.start) + (isInclusive && !isOffByOne ? 1 : 0);
    const Polynomial step = counter.step.value_or(1);
    // From `row * n` to `row * n + n` it is the start plus a counter, which keeps the row apart from the column.
    if (const Polynomial span = end - counter.start; counter.step && !span.varies()) {
        const Polynomial distance = m_math.vary({.kind = Varying::Kind::Counter, .second = span, .step = step});
        value = counter.start + distance;
        return distance;
    }
    value = m_math.vary({.kind = Varying::Kind::Counter,
                         .first = counter.start,
                         .second = end,
                         .step = step,
                         .isRough = !counter.step});
    return value - counter.start;
}

void KernelWalk::runLoop(const Node& node) {
    run(node.start());
    const std::vector<Induction> inductions = node.text == "switch" ? std::vector<Induction>{} : inductionsOf(node);
    std::vector<const Node*> comparisons;
    gatherComparisons(node.condition(), comparisons);

    const Limits outer = m_limits;
    // What holds of the first iteration holds of the threads that get inside.
    if (node.text != "do")
        promise(evaluate(node.condition()).whenTrue);
    // The counter is the first induction variable that the condition compares.
    const Induction* counter = nullptr;
    Polynomial distance;
    for (const Node* comparison : comparisons) {
        for (const Induction& induction : inductions) {
            const bool isOnLeft = usesName(comparison->left(), induction.name);
            if (!counter && (isOnLeft || usesName(comparison->right(), induction.name))) {
                distance = countUpTo(induction, *comparison, isOnLeft);
                counter = &induction;
            }
        }
    }
    // The others keep step with it, as a pointer does that advances by a row. If not, they are somewhere on their way.
    for (const Induction& induction : inductions) {
        if (&induction == counter)
            continue;
        const std::optional<Polynomial> ratio =
            counter && counter->step && induction.step ? induction.step->dividedBy(*counter->step) : std::nullopt;
        const Polynomial change = ratio ? *ratio * distance : induction.step.value_or(1) * unknown().number;
        m_locals[induction.name].number = induction.start + change;
    }
    const Variables inside = m_locals;
    Limits limits = evaluate(node.condition()).whenTrue;
    // The counter knows its own range better, steps included.
    std::erase_if(limits, [&](const Limit& limit) { return limit.varying == distance; });
    promise(limits);
    run(node.body());
    evaluate(node.step());
    m_limits = outer;
    for (const Induction& induction : inductions)
        m_locals[induction.name] = inside.at(induction.name);
}

} // namespace kp::infer
