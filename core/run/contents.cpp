#include "run/contents.h"

#include "platform/format.h"
#include "run/data_file.h"
#include "run/mismatch.h"
#include "source/expression_meter.h"

#include <algorithm>

namespace kp {

namespace {

/// Large buffers pass through host memory in pieces of this size.
constexpr std::int64_t pieceBytes = 16 << 20;
constexpr double defaultTolerance = 1e-5;

using Values = std::array<std::uint64_t, Variables::width>;
using Flags = std::array<std::uint8_t, Variables::width>;

/// FNV-1a. random() depends on it, so it must never change.
std::uint64_t seedOf(std::string_view name) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const unsigned char letter : name)
        hash = (hash ^ letter) * 0x100000001B3;
    return hash;
}

void evaluate(const Formula& formula, const Variables& variables, std::span<std::uint64_t> values,
              const std::uint8_t* wanted = nullptr) {
    try {
        formula.expression.evaluate(variables, values, wanted);
    } catch (const InputError& error) {
        throw FindingError(setupError(formula.field, error.what()));
    }
}

/// Sets `c`, and gives each leaf of each element its own random numbers.
void selectLeaf(Variables& variables, const Assignment& assignment, int count) {
    std::fill_n(variables.columns[ComponentSlot].begin(), count, assignment.component);
    for (int k = 0; k < count; ++k)
        variables.randomCounters[k] =
            variables.columns[IndexSlot][k] + (static_cast<std::int64_t>(assignment.leaf.offset) << 44);
}

} // namespace

Finding formulasTimedOut(double limitSeconds, const std::string& buffer) {
    return {.kind = FindingKind::Timeout,
            .message = formatted("the time limit of {} s passed while the formulas of {} were being worked out",
                                 limitSeconds, buffer.empty() ? "the launches" : buffer),
            .hint = "use a smaller size or shorter sums, or raise the limit",
            .field = buffer.empty() ? "launch" : "buffers." + buffer,
            .buffer = buffer};
}

Contents::Contents(const Plan& plan, BufferSet& buffers, ThreadTeam& team, const Supervision& supervision)
    : m_plan(plan), m_buffers(buffers), m_team(team), m_supervision(supervision), m_initial(plan.buffers.size()) {}

const std::byte* Contents::element(int buffer, std::int64_t index) {
    return &m_initial[buffer][index * m_plan.buffers[buffer].layout.type.size];
}

void Contents::forBatches(int buffer, std::int64_t first, std::int64_t last,
                          const std::function<void(Variables&, std::int64_t, int)>& work) {
    const BufferLayout& layout = m_plan.buffers[buffer].layout;
    const auto supervise = [&] {
        if (m_supervision.stop.stop_requested())
            throw Stopped();
        if (m_supervision.clock.seconds() > m_deadline)
            throw FindingError(formulasTimedOut(m_supervision.limitSeconds, layout.name));
    };
    m_team.forRanges(last - first, 16 * Variables::width, [&](std::int64_t from, std::int64_t to) {
        const ExpressionMeter meter([&](std::int64_t) { supervise(); });
        Variables variables{.columns = std::vector<Variables::Column>(CellSlotCount),
                            .elements = this,
                            .randomSeed = seedOf(layout.name),
                            .maxSumTerms = 1 << 24};
        Dim3 cell = placeOf(first + from, {layout.columns(), layout.rows(), layout.layers()});
        for (std::int64_t start = first + from; start < first + to; start += Variables::width) {
            supervise();
            const int count = static_cast<int>(std::min<std::int64_t>(Variables::width, first + to - start));
            for (int k = 0; k < count; ++k) {
                variables.columns[IndexSlot][k] = start + k;
                for (int axis = 0; axis < 3; ++axis)
                    variables.columns[ColumnSlot + axis][k] = cell[axis];
                if (++cell[0] == layout.columns())
                    cell = cell[1] + 1 == layout.rows() ? Dim3{0, 0, cell[2] + 1} : Dim3{0, cell[1] + 1, cell[2]};
            }
            work(variables, start, count);
        }
    });
}

void Contents::fillFromFormulas(int buffer, std::int64_t first, std::span<std::byte> elements) {
    const BufferPlan& plan = m_plan.buffers[buffer];
    const auto size = static_cast<std::int64_t>(plan.layout.type.size);
    std::mutex deviceMutex;
    forBatches(buffer, first, first + std::ssize(elements) / size,
               [&](Variables& variables, std::int64_t start, int count) {
                   Values values;
                   for (const Assignment& assignment : *plan.init) {
                       selectLeaf(variables, assignment, count);
                       evaluate(assignment.value, variables, std::span(values).first(count));
                       Number::Kind kind = assignment.value.expression.kind();
                       if (assignment.kind != Assignment::Kind::Number) {
                           const std::lock_guard lock(deviceMutex);
                           for (int k = 0; k < count; ++k)
                               values[k] = m_buffers.handleFor(assignment, Number{kind, values[k]}.integer());
                           kind = Number::Kind::Unsigned;
                       }
                       for (int k = 0; k < count; ++k)
                           storeLeaf(assignment.leaf, &elements[(start - first + k) * size], {kind, values[k]});
                   }
               });
}

void Contents::fill(const std::string& folder, bool remembers) {
    m_deadline = m_supervision.deadline();
    for (const int buffer : m_plan.fillOrder) {
        const BufferPlan& plan = m_plan.buffers[buffer];
        const BufferLayout& layout = plan.layout;
        const auto size = static_cast<std::int64_t>(layout.type.size);
        std::vector<std::byte>& whole = m_initial[buffer];
        if (plan.isReadByOthers || !plan.data.empty())
            whole.resize(layout.denseBytes());

        if (plan.init) {
            const std::int64_t step = std::min(pieceBytes / size, layout.elements());
            std::vector<std::byte> scratch(whole.empty() ? step * size : 0);
            for (std::int64_t first = 0; first < layout.elements(); first += step) {
                const std::span piece(whole.empty() ? scratch.data() : &whole[first * size],
                                      std::min(step, layout.elements() - first) * size);
                fillFromFormulas(buffer, first, piece);
                m_buffers.write(buffer, first, piece);
            }
        } else if (!plan.data.empty()) {
            const std::vector<Leaf> leaves = leavesOf(layout.type);
            for (std::size_t index = 0; index < plan.data.size(); ++index)
                storeLeaf(leaves[index % leaves.size()], &whole[index / leaves.size() * size], plan.data[index]);
            m_buffers.write(buffer, 0, whole);
        } else if (!plan.file.empty()) {
            try {
                whole = loadDataFile(layout, folder, plan.file);
            } catch (const InputError& error) {
                throw FindingError(setupError(formatted("buffers.{}.file", layout.name), error.what()));
            }
            m_buffers.write(buffer, 0, whole);
        }
        if (!plan.isReadByOthers && !remembers)
            whole = std::vector<std::byte>();
    }
}

void Contents::restartClock() {
    const double limit = m_supervision.limitSeconds;
    m_deadline = limit == 0 ? INFINITY : m_supervision.clock.seconds() + limit;
}

template <class Use>
void Contents::forExpectedLeaves(const BufferPlan& plan, Variables& variables, int count, Use use) {
    Values values;
    Flags wanted{};
    for (const Assignment& assignment : plan.expect) {
        selectLeaf(variables, assignment, count);
        if (plan.expectWhere)
            evaluate(*plan.expectWhere, variables, std::span(values).first(count));
        for (int k = 0; k < count; ++k)
            wanted[k] = !plan.expectWhere || Number{plan.expectWhere->expression.kind(), values[k]}.real() != 0;
        evaluate(assignment.value, variables, std::span(values).first(count), wanted.data());
        use(assignment, values, wanted);
    }
}

void Contents::workOutOnRequest(const std::function<void()>& work) {
    const std::lock_guard lock(m_requestMutex);
    restartClock();
    try {
        work();
    } catch (const FindingError& error) {
        throw InputError(error.what());
    } catch (const Stopped&) {
        throw InputError("the run was stopped");
    }
}

BufferReader Contents::initial(int buffer) {
    const BufferPlan& plan = m_plan.buffers[buffer];
    BufferReader reader{.layout = plan.layout};
    reader.read = [this, buffer, &plan](std::int64_t first, std::span<std::byte> out) {
        const std::vector<std::byte>& whole = m_initial[buffer];
        std::ranges::fill(out, std::byte{});
        if (!whole.empty())
            std::copy_n(&whole[first * plan.layout.type.size], out.size(), out.begin());
        else if (plan.init)
            workOutOnRequest([&] { fillFromFormulas(buffer, first, out); });
    };
    if (!plan.init && plan.data.empty() && plan.file.empty())
        reader.readKnown = [](std::int64_t, std::span<std::uint8_t> out) { std::ranges::fill(out, 0); };
    return reader;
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
                                                {assignment.value.expression.kind(), values[k]});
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

std::optional<Finding> Contents::compare(int buffer, BufferResult& result) {
    const BufferPlan& plan = m_plan.buffers[buffer];
    if (plan.expect.empty())
        return std::nullopt;
    restartClock();
    const auto size = static_cast<std::int64_t>(plan.layout.type.size);
    const std::int64_t step = std::min(pieceBytes / size, plan.layout.elements());
    std::vector<std::byte> piece(step * size);
    std::mutex mutex;
    Mismatch firstMismatch;
    for (std::int64_t first = 0; first < plan.layout.elements(); first += step) {
        const std::int64_t last = std::min(first + step, plan.layout.elements());
        m_buffers.read(buffer, first, std::span(piece).first((last - first) * size));
        forBatches(buffer, first, last, [&](Variables& variables, std::int64_t start, int count) {
            Flags covered{};
            Flags differs{};
            Mismatch found;
            forExpectedLeaves(
                plan, variables, count, [&](const Assignment& assignment, const Values& values, const Flags& wanted) {
                    const double tolerance =
                        plan.tolerance.value_or(isFloating(assignment.leaf.scalar) ? defaultTolerance : 0);
                    Leaf alone = assignment.leaf;
                    alone.offset = 0;
                    for (int k = 0; k < count; ++k) {
                        std::byte stored[8]{};
                        storeLeaf(alone, stored, {assignment.value.expression.kind(), values[k]});
                        const Number expected = loadLeaf(alone, stored);
                        const Number actual = loadLeaf(assignment.leaf, &piece[(start - first + k) * size]);
                        covered[k] |= wanted[k];
                        if (!wanted[k] || isCloseEnough(actual, expected, tolerance))
                            continue;
                        differs[k] = 1;
                        if (start + k < found.index)
                            found = {start + k, &assignment.leaf, actual, expected};
                    }
                });
            const std::lock_guard lock(mutex);
            result.comparedCells += std::ranges::count(covered, 1);
            result.mismatches += std::ranges::count(differs, 1);
            firstMismatch = found.index < firstMismatch.index ? found : firstMismatch;
        });
    }
    return result.mismatches ? std::optional(describeMismatch(plan.layout, firstMismatch, result)) : std::nullopt;
}

} // namespace kp
