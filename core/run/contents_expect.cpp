// The half of Contents that knows what buffers should hold after a run.
#include "expression/rounding_error.h"
#include "plan/buffer_uses.h"
#include "platform/format.h"
#include "run/contents.h"
#include "run/mismatch.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>

namespace kp {

namespace {

using Values = std::array<std::uint64_t, Variables::width>;
using Flags = std::array<std::uint8_t, Variables::width>;

/// Some elements of a buffer as the run has left them.
class Results {
public:
    Results(const BufferSet& buffers, const Plan& plan, int buffer)
        : m_buffers(buffers), m_buffer(buffer), m_size(plan.buffers[buffer].layout.type.size), m_partBytes(m_size),
          m_wasUnset(isUnsetOutput(plan, buffer)) {
        // One field of a struct may be written, and another not.
        for (const Leaf& leaf : leavesOf(plan.buffers[buffer].layout.type))
            m_partBytes = std::gcd(m_partBytes, std::gcd(leaf.offset, sizeOf(leaf.scalar)));
    }

    void load(std::int64_t first, std::int64_t last) {
        m_first = first;
        m_bytes.resize((last - first) * m_size);
        m_buffers.read(m_buffer, first, m_bytes);
        m_written = m_buffers.writtenParts(m_buffer, first, last - first, m_partBytes);
    }

    void get(std::int64_t first, const Leaf& leaf, std::span<std::uint64_t> values) const {
        loadLeaves(leaf, &m_bytes[placeOf(first)], m_size, values);
    }

    bool mayHaveUnwritten() const { return !m_written.empty(); }
    /// False where the device cannot tell.
    bool isUnwritten(std::int64_t index, const Leaf& leaf) const {
        return !m_written.empty() && !m_written[(placeOf(index) + leaf.offset) / m_partBytes];
    }

    /// On such a device, whether the leaf looks as it did before the run.
    bool holdsMark(std::int64_t index, const Leaf& leaf) const {
        const auto bytes = std::span(m_bytes).subspan(placeOf(index) + leaf.offset, sizeOf(leaf.scalar));
        return m_wasUnset && bytes.size() > 1 && std::ranges::count(bytes, unwrittenMark) == std::ssize(bytes);
    }

private:
    std::size_t placeOf(std::int64_t index) const { return (index - m_first) * m_size; }

    const BufferSet& m_buffers;
    int m_buffer;
    std::size_t m_size;
    std::size_t m_partBytes;
    bool m_wasUnset;
    std::int64_t m_first = 0;
    std::vector<std::byte> m_bytes;
    std::vector<std::uint8_t> m_written;
};

/// How far one leaf of the cells may be off.
struct Rule {
    Tolerance tolerance;
    std::optional<Formula> roundingError; ///< Where this is more, it holds instead.
};

} // namespace

template <class Use>
void Contents::forExpectedLeaves(const BufferPlan& plan, Variables& variables, int count, Use use) {
    Values values;
    Flags wanted{};
    for (const Assignment& assignment : plan.expect) {
        selectLeaf(variables, assignment, count);
        std::fill_n(wanted.begin(), count, 1);
        if (plan.expectWhere) {
            evaluate(*plan.expectWhere, variables, std::span(values).first(count));
            for (int k = 0; k < count; ++k)
                wanted[k] = Number{plan.expectWhere->expression.kind(), values[k]}.real() != 0;
        }
        evaluate(assignment.value, variables, std::span(values).first(count), wanted.data());
        convertAsStored(assignment.leaf, assignment.value.expression.kind(), std::span(values).first(count));
        use(assignment, values, wanted);
    }
}

void Contents::workOutExpected(int buffer, std::int64_t first, std::int64_t count, std::byte* elements,
                               std::uint8_t* covered) {
    const BufferPlan& plan = m_plan.buffers[buffer];
    const auto work = [&](Variables& variables, std::int64_t start, int cells) {
        forExpectedLeaves(plan, variables, cells,
                          [&](const Assignment& assignment, const Values& values, const Flags& wanted) {
                              for (int k = 0; k < cells; ++k) {
                                  const std::int64_t place = start - first + k;
                                  if (wanted[k] && covered)
                                      covered[place] = 1;
                                  if (wanted[k] && elements)
                                      storeLeaf(assignment.leaf, elements + place * plan.layout.type.size,
                                                {numberKindOf(assignment.leaf.scalar), values[k]});
                              }
                          });
    };
    workOutOnRequest([&] { forBatches(buffer, first, first + count, work); });
}

BufferReader Contents::expected(int buffer) {
    const BufferPlan& plan = m_plan.buffers[buffer];
    if (plan.expect.empty())
        throw InputError(formatted("{} has no expect", plan.layout.name));
    BufferReader reader{.layout = plan.layout};
    reader.read = [this, buffer, size = plan.layout.type.size](std::int64_t first, std::span<std::byte> out) {
        std::ranges::fill(out, std::byte{});
        workOutExpected(buffer, first, static_cast<std::int64_t>(out.size() / size), out.data(), nullptr);
    };
    if (plan.expectWhere) {
        reader.readKnown = [this, buffer](std::int64_t first, std::span<std::uint8_t> out) {
            std::ranges::fill(out, 0);
            workOutExpected(buffer, first, std::ssize(out), nullptr, out.data());
        };
    }
    return reader;
}

std::vector<TypicalSize> Contents::typicalSizes(int buffer) {
    const BufferPlan& plan = m_plan.buffers[buffer];
    std::vector<TypicalSize> sizes(plan.expect.size());
    const auto isFloat = [](const Assignment& assignment) { return isFloating(assignment.leaf.scalar); };
    if (plan.tolerance || std::ranges::none_of(plan.expect, isFloat))
        return sizes;
    std::mutex mutex;
    const auto measure = [&](Variables& variables, std::int64_t, int count) {
        forExpectedLeaves(plan, variables, count,
                          [&](const Assignment& assignment, const Values& values, const Flags& wanted) {
                              const std::lock_guard lock(mutex);
                              for (int k = 0; k < count; ++k) {
                                  if (wanted[k])
                                      sizes[&assignment - plan.expect.data()].add(
                                          Number{numberKindOf(assignment.leaf.scalar), values[k]}.real());
                              }
                          });
    };
    // A sample from all over the buffer is enough, unless it has nothing but zeros.
    constexpr std::int64_t samples = 64;
    const std::int64_t elements = plan.layout.elements();
    const bool isSampled = elements > samples * Variables::width;
    for (std::int64_t sample = 0; isSampled && sample < samples; ++sample) {
        const std::int64_t first = elements / samples * sample;
        forBatches(buffer, first, first + Variables::width, measure);
    }
    if (std::ranges::none_of(sizes, &TypicalSize::isKnown))
        forBatches(buffer, 0, elements, measure);
    return sizes;
}

std::optional<Finding> Contents::compare(int buffer, BufferResult& result) {
    const BufferPlan& plan = m_plan.buffers[buffer];
    if (plan.expect.empty())
        return std::nullopt;
    restartClock();
    std::vector<Rule> rules;
    for (const TypicalSize& size : typicalSizes(buffer)) {
        const Assignment& expected = plan.expect[rules.size()];
        Rule& rule = rules.emplace_back(Rule{toleranceOf(m_plan, plan, expected, size)});
        const std::optional<Expression> error =
            roundingErrorOf(expected.value.expression, precisionOf(m_plan, expected));
        if (error && !plan.tolerance)
            rule.roundingError = {*error, expected.value.field};
    }

    Results results(m_buffers, m_plan, buffer);
    // Marks the cells of a batch in which this leaf differs, and returns the first of them.
    const auto compareLeaf = [&](Variables& variables, std::int64_t start, int count, const Assignment& assignment,
                                 const Values& values, const Flags& wanted, Flags& differs) {
        const Leaf& leaf = assignment.leaf;
        const Rule& rule = rules[&assignment - plan.expect.data()];
        const Number::Kind kind = numberKindOf(leaf.scalar);
        Values actuals;
        results.get(start, leaf, std::span(actuals).first(count));
        if (!results.mayHaveUnwritten() && std::equal(values.begin(), values.begin() + count, actuals.begin()))
            return Mismatch{};
        Flags isOff{};
        for (int k = 0; k < count; ++k) {
            const Number expected{kind, values[k]};
            isOff[k] = actuals[k] != values[k] && wanted[k] && !results.isUnwritten(start + k, leaf) &&
                       !isCloseEnough({kind, actuals[k]}, expected, rule.tolerance.allowedAround(expected.real()));
        }
        if (!results.mayHaveUnwritten() && isOff == Flags{})
            return Mismatch{};
        // The estimate costs several times as much as the expected value, and most cells do not need it.
        Values errors{};
        if (rule.roundingError && std::ranges::count(isOff, 1) > 0) {
            const std::int64_t usualTerms = std::exchange(variables.maxSumTerms, INT32_MAX);
            evaluate(*rule.roundingError, variables, std::span(errors).first(count), isOff.data());
            variables.maxSumTerms = usualTerms;
        }
        Mismatch first;
        for (int k = count - 1; k >= 0; --k) {
            const bool isUnwritten = wanted[k] && results.isUnwritten(start + k, leaf);
            if (!isOff[k] && !isUnwritten)
                continue;
            const Number actual{kind, actuals[k]};
            const Number expected{kind, values[k]};
            const auto error = std::bit_cast<double>(errors[k]);
            const double allowed =
                std::max(rule.tolerance.allowedAround(expected.real()), std::isfinite(error) ? error : 0);
            if (!isUnwritten && isCloseEnough(actual, expected, allowed))
                continue;
            differs[k] = 1;
            first = {start + k, &leaf, actual, expected, allowed, isUnwritten || results.holdsMark(start + k, leaf)};
        }
        return first;
    };

    std::mutex mutex;
    Mismatch firstMismatch;
    const auto compareBatch = [&](Variables& variables, std::int64_t start, int count) {
        Flags covered{};
        Flags differs{};
        Mismatch found;
        forExpectedLeaves(
            plan, variables, count, [&](const Assignment& assignment, const Values& values, const Flags& wanted) {
                std::ranges::transform(covered, wanted, covered.begin(), std::bit_or());
                found =
                    std::ranges::min(found, compareLeaf(variables, start, count, assignment, values, wanted, differs),
                                     {}, &Mismatch::index);
            });
        // Cores that took turns for each batch would spend much of their time waiting.
        std::atomic_ref(result.comparedCells) += std::accumulate(covered.begin(), covered.end(), 0);
        if (differs == Flags{})
            return;
        const std::lock_guard lock(mutex);
        result.mismatches += std::ranges::count(differs, 1);
        if (found.leaf)
            m_mismatches[buffer].add(plan.layout, start, std::span(differs).first(count));
        firstMismatch = std::ranges::min(firstMismatch, found, {}, &Mismatch::index);
    };
    const std::int64_t step = elementsOfPiece(plan.layout);
    for (std::int64_t first = 0; first < plan.layout.elements(); first += step) {
        const std::int64_t last = std::min(first + step, plan.layout.elements());
        results.load(first, last);
        forBatches(buffer, first, last, compareBatch);
    }
    return result.mismatches ? std::optional(describeMismatch(plan.layout, firstMismatch, result)) : std::nullopt;
}

std::optional<Finding> Contents::findChange(int buffer) const {
    const BufferLayout& layout = m_plan.buffers[buffer].layout;
    const std::span<const std::byte> initial(m_initial[buffer].data(), m_initial[buffer].size());
    const std::vector<Leaf> leaves = leavesOf(layout.type);
    const std::size_t size = layout.type.size;
    Mismatch firstChange;
    std::int64_t changedCells = 0;
    std::vector<std::byte> piece;
    for (std::size_t done = 0; done < initial.size(); done += piece.size()) {
        piece.resize(std::min(elementsOfPiece(layout) * size, initial.size() - done));
        m_buffers.read(buffer, static_cast<std::int64_t>(done / size), piece);
        if (std::memcmp(piece.data(), &initial[done], piece.size()) == 0)
            continue;
        for (std::size_t at = 0; at < piece.size(); at += size) {
            const auto now = [&](const Leaf& leaf) { return loadLeaf(leaf, &piece[at]); };
            const auto before = [&](const Leaf& leaf) { return loadLeaf(leaf, &initial[done + at]); };
            const auto changed =
                std::ranges::find_if(leaves, [&](const Leaf& leaf) { return now(leaf).bits != before(leaf).bits; });
            if (changed != leaves.end() && changedCells++ == 0)
                firstChange = {static_cast<std::int64_t>((done + at) / size), &*changed, now(*changed),
                               before(*changed)};
        }
    }
    return changedCells ? std::optional(describeChangedInput(layout, firstChange, changedCells)) : std::nullopt;
}

} // namespace kp
