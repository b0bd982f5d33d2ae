#include "host/shrink/lowering.h"

#include "host/shrink/smaller_numbers.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <cmath>

namespace kp::shrink {

namespace {

constexpr double mostThreadsPerBlock = 1024;
constexpr double largestLiteral = 1e17;
/// A step that leaves more of the cost than this is not worth an edit.
constexpr double leastGain = 0.85;
/// In an Evaluator's steps, of which there are some millions in a second.
constexpr std::int64_t mostEffort = 10'000'000;

/// What a program's literals are used for.
struct Uses {
    Literals sizes; ///< Of memory and grids, or as the bound of an index or a kernel's argument.
    Literals grids;
    Literals repeats; ///< As the bound of another loop of the host.
    std::vector<double> blockThreads;
    int emptyGrids = 0;
    std::vector<double> fixedValues; ///< The extents of blocks and of fixed arrays.
    Literals inFixedValues;
    Evaluator::Notes notes;
};

void add(Literals& literals, const Magnitude& value) { literals.insert(value.literals.begin(), value.literals.end()); }

void addFixed(Uses& uses, const Magnitude& value) {
    uses.fixedValues.push_back(value.value);
    add(uses.inFixedValues, value);
}

void addUsesOf(const Call& call, Evaluator& evaluator, Uses& uses) {
    if (call.name.ends_with("printf"))
        return;
    const bool getsSizes = call.isLaunch() || takesSize(call, evaluator.sketch());
    for (const Formula& argument : call.arguments) {
        const Magnitude value = evaluator.valueOf(argument, call.place);
        if (getsSizes && (value.isInteger || !call.isLaunch()))
            add(uses.sizes, value);
    }
    if (!call.isLaunch())
        return;
    const Magnitude blocks = evaluator.volumeOf(call.geometry[0], call.place);
    add(uses.sizes, blocks);
    add(uses.grids, blocks);
    uses.emptyGrids += blocks.value < 1;
    const Magnitude threads = evaluator.volumeOf(call.geometry[1], call.place);
    uses.blockThreads.push_back(threads.value);
    // Where it comes out larger than any block, the formula has been misread, and is no reason to spare a size.
    addFixed(uses, threads.value <= mostThreadsPerBlock ? threads : Magnitude{});
}

Uses usesOf(Evaluator evaluator) {
    const Sketch& sketch = evaluator.sketch();
    Uses uses;
    for (const Call& call : sketch.calls) {
        if (sketch.isUsed(call.place))
            addUsesOf(call, evaluator, uses);
    }
    for (const Extent& extent : sketch.extents) {
        if (sketch.isUsed(extent.place) && extent.isFixed)
            addFixed(uses, evaluator.valueOf(extent.value, extent.place));
        else if (sketch.isUsed(extent.place))
            add(uses.sizes, evaluator.valueOf(extent.value, extent.place));
    }
    for (const Loop& loop : sketch.loops) {
        const Function* function = sketch.functionAt(loop.place);
        if (function && sketch.isUsed(loop.place))
            add(loop.indexesArrays || function->isOnDevice ? uses.sizes : uses.repeats, evaluator.turnsOf(loop));
    }
    for (const auto& [name, definitions] : sketch.definitions) {
        for (const Definition& definition : definitions) {
            if (definition.place != nowhere && sketch.isUsed(definition.place))
                evaluator.valueOf(definition.value, definition.place);
        }
    }
    std::erase_if(uses.repeats, [&](const Formula* literal) { return uses.sizes.contains(literal); });
    uses.notes = evaluator.notes();
    return uses;
}

bool isSquare(double number) { return std::pow(std::round(std::sqrt(number)), 2) == number; }

class Lowering {
public:
    Lowering(const Sketch& sketch, std::span<const std::string> arguments, std::span<const Cost> costs)
        : m_sketch(sketch), m_arguments(arguments), m_costs(costs), m_uses(usesOf(evaluatorFor({}))) {
        Workload workload(evaluatorFor({}));
        for (const Cost& cost : costs) {
            const Magnitude measure = cost.measure(workload);
            m_measuresAsWritten.push_back(std::max(measure.value, 1.0));
            add(m_candidates, measure);
            m_cost += cost.amount;
        }
        std::erase_if(m_candidates, [this](const Formula* literal) { return !canChange(literal); });
    }

    const Lowered& lowerTo(double target) {
        struct Stage {
            bool takesRepeats;
            double least;
            double goal;
        };
        // A program shows most when it keeps a few repeats and a fair size, so neither goes to its least at once. Small
        // numbers often have a meaning that cannot be seen here, so they are spared unless much is still to be gained.
        for (const Stage stage : {Stage{true, 10, target}, Stage{false, 256, target}, Stage{true, 2, target},
                                  Stage{false, 64, target}, Stage{false, 16, 3 * target}}) {
            while (m_cost > stage.goal && step(stage.takesRepeats, stage.least)) {
            }
        }
        return m_lowered;
    }

private:
    Evaluator evaluatorFor(Lowered lowered) { return {m_sketch, m_arguments, std::move(lowered), &m_effort}; }

    double valueOf(const Formula* literal) const {
        const auto lowered = m_lowered.find(literal);
        return lowered == m_lowered.end() ? literal->value : lowered->second;
    }

    bool isExponent(const Formula* literal) const {
        return m_uses.notes.exponents.contains(literal) && literal->value < 48;
    }
    double sizeOf(const Formula* literal, double value) const { return isExponent(literal) ? std::exp2(value) : value; }

    bool canChange(const Formula* literal) {
        if (literal->value <= 2 || literal->value > largestLiteral || literal->value != std::floor(literal->value))
            return false;
        if (!m_uses.inFixedValues.contains(literal))
            return true;
        const auto [known, isNew] = m_leavesFixedValues.try_emplace(literal, false);
        if (isNew && m_effort < mostEffort) {
            const double lower = isExponent(literal) ? literal->value - 1 : std::floor(literal->value / 2);
            known->second = usesOf(evaluatorFor({{literal, lower}})).fixedValues == m_uses.fixedValues;
        }
        return known->second;
    }

    /// The value that `other` must get when the size `literal` gets `value`, if the two are written to fit each other.
    std::optional<double> matchingValue(const Formula* other, const Formula* literal, double value) const {
        const double old = literal->value;
        if (isExponent(other) != isExponent(literal) || other->isInteger != literal->isInteger)
            return std::nullopt;
        // Small numbers are often equal by chance, unless they are written side by side.
        const bool isSmall = std::min(sizeOf(literal, old), sizeOf(other, other->value)) < 100;
        const bool isNear = std::abs(other->tokens[0].line - literal->tokens[0].line) <= 3;
        if (std::abs(other->value - old) <= 2 && isSmall && !isNear)
            return std::nullopt;
        if (other->value == old)
            return value;
        if (isExponent(literal) || std::min(old, other->value) < 32)
            return std::nullopt;
        if (std::abs(other->value - old) <= 2)
            return value + other->value - old;
        // Among small powers of two, one is too often the square of another by chance.
        const bool isLongSide = std::min(old, other->value) >= 100;
        if (isLongSide && other->value == old * old)
            return value * value;
        if (isLongSide && other->value * other->value == old && !m_uses.grids.contains(other))
            return std::sqrt(value);
        const Formula* smaller = other->value < old ? other : literal;
        const double ratio = std::max(old, other->value) / smaller->value;
        const bool countsBlocksOfOther =
            m_uses.grids.contains(smaller) && std::ranges::count(m_uses.blockThreads, ratio) > 0;
        return countsBlocksOfOther ? std::optional(other->value * value / old) : std::nullopt;
    }

    /// The values so far, with this one and those that go with it. Nothing where one of those would be no count.
    std::optional<Lowered> with(const Formula* literal, double value) {
        Lowered lowered = m_lowered;
        lowered[literal] = value;
        const bool isRepeat = m_uses.repeats.contains(literal);
        for (const Formula* other : isRepeat ? m_uses.repeats : m_uses.sizes) {
            const std::optional<double> matching = matchingValue(other, literal, value);
            if (!matching || (isRepeat && *matching != value) || !canChange(other))
                continue;
            if (*matching < 1 || *matching != std::floor(*matching))
                return std::nullopt;
            lowered[other] = *matching;
        }
        return lowered;
    }

    double costWith(const Lowered& lowered) {
        Workload workload(evaluatorFor(lowered));
        double sum = 0;
        for (std::size_t at = 0; at < m_costs.size(); ++at)
            sum += m_costs[at].amount * m_costs[at].measure(workload).value / m_measuresAsWritten[at];
        return sum;
    }

    bool keepsShape(const Lowered& lowered) {
        const Uses now = usesOf(evaluatorFor(lowered));
        const auto isNoWorse = [&](const auto& before) {
            const auto after = now.notes.divisions.find(before.first);
            return after == now.notes.divisions.end() || after->second >= before.second;
        };
        const auto staysSquare = [&](const auto& entry) {
            const auto& [literal, value] = entry;
            return !m_uses.notes.squares.contains(literal) || !isSquare(sizeOf(literal, literal->value)) ||
                   isSquare(sizeOf(literal, value));
        };
        return now.fixedValues == m_uses.fixedValues && now.emptyGrids <= m_uses.emptyGrids &&
               std::ranges::all_of(m_uses.notes.divisions, isNoWorse) && std::ranges::all_of(lowered, staysSquare);
    }

    /// Lowers the largest literal that makes a difference, by about a half.
    bool step(bool takesRepeats, double least) {
        std::vector<const Formula*> order;
        std::ranges::copy_if(m_candidates, std::back_inserter(order),
                             [&](const Formula* literal) { return m_uses.repeats.contains(literal) == takesRepeats; });
        std::ranges::stable_sort(order, std::greater(),
                                 [this](const Formula* literal) { return sizeOf(literal, valueOf(literal)); });
        return std::ranges::any_of(order, [&](const Formula* literal) { return lower(literal, least); });
    }

    bool lower(const Formula* literal, double least) {
        const auto old = static_cast<std::int64_t>(valueOf(literal));
        for (const std::int64_t smaller : isExponent(literal) ? std::vector{old - 1, old - 2} : smallerNumbers(old)) {
            const auto value = static_cast<double>(smaller);
            const std::optional<Lowered> lowered =
                sizeOf(literal, value) >= least ? with(literal, value) : std::nullopt;
            if (!lowered || m_effort >= mostEffort)
                continue;
            const double cost = costWith(*lowered);
            if (cost >= m_cost)
                return false;
            if (cost <= m_cost * leastGain && keepsShape(*lowered)) {
                m_lowered = *lowered;
                m_cost = cost;
                return true;
            }
        }
        return false;
    }

    const Sketch& m_sketch;
    std::span<const std::string> m_arguments;
    std::span<const Cost> m_costs;
    std::int64_t m_effort = 0;
    Uses m_uses; ///< As written.
    std::vector<double> m_measuresAsWritten;
    Literals m_candidates;
    std::map<const Formula*, bool, ByFirstToken> m_leavesFixedValues;
    Lowered m_lowered;
    double m_cost = 0; ///< With `m_lowered`.
};

SourceEdit editOf(const Formula& literal, double value, std::span<const SourceFile> files) {
    const int line = literal.tokens[0].line;
    const std::string_view file = files[fileNumberOf(line)].text;
    const std::string_view before = textOf(literal.tokens);
    const std::string_view ahead = file.substr(0, before.data() - file.data());
    return {.file = fileNameOf(line, files),
            .line = ownLineOf(line),
            .column = static_cast<int>(ahead.size() - ahead.rfind('\n')),
            .before = std::string(before),
            .after = respelled(literal, static_cast<std::int64_t>(value))};
}

} // namespace

std::optional<Fix> lowerLiterals(std::span<const SourceFile> files, const Sketch& sketch,
                                 std::span<const std::string> arguments, std::span<const Cost> costs, double target) {
    constexpr std::size_t mostNamed = 3;
    Fix fix;
    std::vector<std::string> changes;
    Lowering lowering(sketch, arguments, costs);
    for (const auto& [literal, value] : lowering.lowerTo(target)) {
        const SourceEdit& edit = fix.edits.emplace_back(editOf(*literal, value, files));
        const std::string what = literal->text.empty()
                                     ? formatted("{} on {}", edit.before, describeLine(literal->tokens[0].line, files))
                                     : std::string(literal->text);
        const std::string change = formatted("{} to {}", what, edit.after);
        if (std::ranges::count(changes, change) == 0)
            changes.push_back(change);
    }
    if (changes.empty())
        return std::nullopt;
    if (const std::size_t count = changes.size(); count > mostNamed + 1) {
        changes.resize(mostNamed);
        changes.push_back(formatted("{} more", count - mostNamed));
    }
    // An edit moves what follows it on its line, so the later ones of a line go first.
    std::ranges::sort(fix.edits, {},
                      [](const SourceEdit& edit) { return std::tuple(edit.file, edit.line, -edit.column); });
    fix.label = "Lower " + listOf(changes);
    return fix;
}

} // namespace kp::shrink
