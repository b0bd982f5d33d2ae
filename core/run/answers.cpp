#include "run/answers.h"

#include "expression/rounding_error.h"
#include "plan/buffer_uses.h"
#include "platform/format.h"
#include "run/mismatch.h"

#include <algorithm>
#include <numeric>

namespace kp {

namespace {

const std::byte* elementOf(const Answer& answer, const BufferLayout& layout, std::int64_t index) {
    return reinterpret_cast<const std::byte*>(answer.bytes.data()) + index * layout.type.size;
}

/// `place` counts the leaves of all elements.
bool isCovered(const Answer& answer, std::size_t place) { return answer.covered.empty() || answer.covered[place] != 0; }

/// Reads buffers as they are now.
class PresentElements final : public ElementSource {
public:
    PresentElements(const Plan& plan, const BufferSet& buffers) : m_plan(plan), m_buffers(buffers) {}

    const std::byte* element(int buffer, std::int64_t index) override {
        const BufferLayout& layout = m_plan.buffers[buffer].layout;
        const auto [copy, isNew] = m_copies.try_emplace(buffer, layout.denseBytes());
        if (isNew)
            m_buffers.read(buffer, 0, copy->second);
        return &copy->second[index * layout.type.size];
    }

private:
    const Plan& m_plan;
    const BufferSet& m_buffers;
    std::map<int, std::vector<std::byte>> m_copies;
};

} // namespace

void Answers::take(std::vector<Answer> answers) {
    for (Answer& answer : answers) {
        const auto plan =
            std::ranges::find(m_plan.buffers, answer.buffer, [](const BufferPlan& each) { return each.layout.name; });
        const bool fits = plan != m_plan.buffers.end() && answer.bytes.size() == plan->layout.denseBytes() &&
                          (answer.covered.empty() ||
                           answer.covered.size() == plan->layout.elements() * leavesOf(plan->layout.type).size());
        if (!fits)
            throw FindingError(setupError("buffers." + answer.buffer,
                                          "the recorded answer is for a buffer of another name, type or shape",
                                          "leave the buffers as the handout has them"));
        if (!plan->expect.empty())
            continue;
        const auto buffer = static_cast<int>(plan - m_plan.buffers.begin());
        if (plan->expectWhere)
            keepToExpectWhere(buffer, answer);
        m_answers[buffer] = std::move(answer);
        markUnwritten(buffer);
        for (const auto& [first, second] : m_plan.loop.swaps) {
            if (first == buffer || second == buffer)
                markUnwritten(first + second - buffer);
        }
    }
}

void Answers::markUnwritten(int buffer) {
    if (!isFilled(m_plan.buffers[buffer]) && !m_buffers.tellsWhatIsWritten(buffer))
        m_buffers.fill(buffer, unwrittenMark);
}

void Answers::keepToExpectWhere(int buffer, Answer& answer) const {
    const BufferLayout& layout = m_plan.buffers[buffer].layout;
    const Formula& condition = *m_plan.buffers[buffer].expectWhere;
    const std::size_t leafCount = leavesOf(layout.type).size();
    answer.covered.resize(layout.elements() * leafCount, 1);
    PresentElements elements(m_plan, m_buffers);
    Variables variables{.columns = std::vector<Variables::Column>(CellSlotCount), .elements = &elements};
    std::array<std::uint64_t, Variables::width> holds{};
    for (std::size_t first = 0; first < answer.covered.size(); first += Variables::width) {
        const std::size_t count = std::min(holds.size(), answer.covered.size() - first);
        for (std::size_t k = 0; k < count; ++k) {
            const auto index = static_cast<std::int64_t>((first + k) / leafCount);
            const Dim3 cell = placeOf(index, {layout.columns(), layout.rows(), layout.layers()});
            variables.columns[IndexSlot][k] = variables.randomCounters[k] = index;
            variables.columns[ComponentSlot][k] = static_cast<std::int64_t>((first + k) % leafCount);
            for (int axis = 0; axis < 3; ++axis)
                variables.columns[ColumnSlot + axis][k] = cell[axis];
        }
        try {
            condition.expression.evaluate(variables, std::span(holds).first(count));
        } catch (const InputError& error) {
            throw FindingError(setupError(condition.field, error.what()));
        }
        for (std::size_t k = 0; k < count; ++k) {
            if (Number{condition.expression.kind(), holds[k]}.real() == 0)
                answer.covered[first + k] = 0;
        }
    }
}

BufferReader Answers::expected(int buffer) const {
    const BufferLayout& layout = m_plan.buffers[buffer].layout;
    const Answer& answer = m_answers.at(buffer);
    BufferReader reader{.layout = layout};
    reader.read = [&](std::int64_t first, std::span<std::byte> out) {
        std::copy_n(elementOf(answer, layout, first), out.size(), out.begin());
    };
    if (!answer.covered.empty()) {
        reader.readKnown = [&](std::int64_t first, std::span<std::uint8_t> out) {
            const std::size_t leafCount = answer.covered.size() / layout.elements();
            for (std::size_t k = 0; k < out.size(); ++k) {
                const std::string_view ofCell =
                    std::string_view(answer.covered).substr((first + k) * leafCount, leafCount);
                out[k] = ofCell.find_first_not_of('\0') != std::string_view::npos;
            }
        };
    }
    return reader;
}

/// How an answer was worked out is not known. So each number may be a sum along the longest side of any buffer, in the
/// coarsest float of the inputs, of terms that cancel: one near 0 is allowed as much as a typical one.
Tolerance toleranceOfAnswer(const Plan& plan, int buffer, const Leaf& leaf) {
    const BufferPlan& own = plan.buffers[buffer];
    if (own.tolerance || !isFloating(leaf.scalar))
        return {.relative = own.tolerance.value_or(0)};
    Scalar precision = leaf.scalar;
    std::int64_t terms = 1;
    for (const BufferPlan& other : plan.buffers) {
        terms =
            std::max({terms, std::ranges::max(other.layout.shape), other.layout.elements() / own.layout.elements()});
        for (const Leaf& input : isFilled(other) ? leavesOf(other.layout.type) : std::vector<Leaf>())
            precision = std::ranges::max(precision, input.scalar, {}, unitRoundoff);
    }
    return defaultTolerance(precision, {}, static_cast<double>(terms));
}

Tolerance Answers::toleranceFor(int buffer, const Leaf& leaf, std::size_t leafNumber, std::size_t leafCount) const {
    const BufferPlan& plan = m_plan.buffers[buffer];
    Tolerance tolerance = toleranceOfAnswer(m_plan, buffer, leaf);
    if (plan.tolerance || !isFloating(leaf.scalar))
        return tolerance;
    const Answer& answer = m_answers.at(buffer);
    std::vector<double> sizes;
    for (std::int64_t index = 0; index < plan.layout.elements(); ++index) {
        const double size = std::abs(loadLeaf(leaf, elementOf(answer, plan.layout, index)).real());
        if (isCovered(answer, index * leafCount + leafNumber) && size > 0 && std::isfinite(size))
            sizes.push_back(size);
    }
    // The median, so that a few large values do not excuse the small ones.
    if (!sizes.empty()) {
        const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
        std::ranges::nth_element(sizes, middle);
        tolerance.floor = *middle;
    }
    return tolerance;
}

std::optional<Finding> Answers::compare(int buffer, BufferResult& result) const {
    if (!covers(buffer))
        return std::nullopt;
    const BufferPlan& plan = m_plan.buffers[buffer];
    const BufferLayout& layout = plan.layout;
    const Answer& answer = m_answers.at(buffer);
    const std::vector<Leaf> leaves = leavesOf(layout.type);
    std::vector<Tolerance> tolerances;
    std::size_t partBytes = layout.type.size; // One field of a struct may be written, and another not.
    for (const Leaf& leaf : leaves) {
        tolerances.push_back(toleranceFor(buffer, leaf, tolerances.size(), leaves.size()));
        partBytes = std::gcd(partBytes, std::gcd(leaf.offset, sizeOf(leaf.scalar)));
    }
    std::vector<std::byte> now(layout.denseBytes());
    m_buffers.read(buffer, 0, now);
    const std::vector<std::uint8_t> written = m_buffers.writtenParts(buffer, 0, layout.elements(), partBytes);

    Mismatch first;
    for (std::int64_t index = 0; index < layout.elements(); ++index) {
        bool isCompared = false;
        bool differs = false;
        for (std::size_t number = 0; number < leaves.size() && !differs; ++number) {
            const Leaf& leaf = leaves[number];
            if (leaf.isPointer || !isCovered(answer, index * leaves.size() + number))
                continue;
            isCompared = true;
            const std::size_t place = index * layout.type.size;
            const Number actual = loadLeaf(leaf, &now[place]);
            const Number wanted = loadLeaf(leaf, elementOf(answer, layout, index));
            const double allowed = tolerances[number].allowedAround(wanted.real());
            const bool isUnwritten = !written.empty() && !written[(place + leaf.offset) / partBytes];
            differs = isUnwritten || !isCloseEnough(actual, wanted, allowed);
            if (!differs || first.leaf)
                continue;
            const auto bytes = std::span(now).subspan(place + leaf.offset, sizeOf(leaf.scalar));
            const bool holdsMark = written.empty() && !isFilled(plan) && bytes.size() > 1 &&
                                   std::ranges::count(bytes, unwrittenMark) == std::ssize(bytes);
            first = {index, &leaf, actual, wanted, allowed, isUnwritten || holdsMark};
        }
        result.comparedCells += isCompared;
        result.mismatches += differs;
    }
    if (!first.leaf)
        return std::nullopt;
    Finding finding = describeMismatch(layout, first, result);
    finding.field = m_plan.reference ? "reference" : "buffers." + layout.name;
    return finding;
}

Answer Answers::answerOfFormula(int buffer) const {
    const BufferPlan& plan = m_plan.buffers[buffer];
    Answer answer{plan.layout.name, std::string(plan.layout.denseBytes(), '\0')};
    std::vector<std::uint8_t> known(plan.layout.elements(), 1);
    try {
        const BufferReader reader = m_contents.expected(buffer);
        reader.read(0, std::as_writable_bytes(std::span(answer.bytes)));
        if (reader.readKnown)
            reader.readKnown(0, known);
    } catch (const InputError& error) {
        throw FindingError({.message = error.what(), .field = formatted("buffers.{}.expect", plan.layout.name)});
    }
    std::string ofKnownCell;
    for (const Leaf& leaf : leavesOf(plan.layout.type)) {
        const auto isOfLeaf = [&](const Assignment& given) {
            return given.leaf.offset == leaf.offset && given.leaf.bitOffset == leaf.bitOffset;
        };
        ofKnownCell += static_cast<char>(std::ranges::any_of(plan.expect, isOfLeaf));
    }
    const std::string ofOtherCell(ofKnownCell.size(), '\0');
    for (const std::uint8_t isKnown : known)
        answer.covered += isKnown ? ofKnownCell : ofOtherCell;
    if (answer.covered.find('\0') == std::string::npos)
        answer.covered.clear();
    return answer;
}

std::vector<Answer> Answers::all(bool withFormulas) const {
    std::vector<Answer> answers;
    for (int buffer = 0; buffer < std::ssize(m_plan.buffers); ++buffer) {
        if (covers(buffer))
            answers.push_back(m_answers.at(buffer));
        else if (withFormulas && !m_plan.buffers[buffer].expect.empty())
            answers.push_back(answerOfFormula(buffer));
    }
    return answers;
}

} // namespace kp
