#include "run/contents.h"

#include "expression/expression_meter.h"
#include "formats/data/data_file.h"
#include "plan/buffer_uses.h"
#include "platform/format.h"

#include <algorithm>
#include <numeric>

namespace kp {

namespace {

using Values = std::array<std::uint64_t, Variables::width>;

/// FNV-1a. random() depends on it, so it must never change.
std::uint64_t seedOf(std::string_view name) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const unsigned char letter : name)
        hash = (hash ^ letter) * 0x100000001B3;
    return hash;
}

/// Whether it is worth a device's while to ask for parts of a buffer with an `init`, and possible.
bool canBeFilledAgain(const BufferPlan& plan) {
    // Below this a copy costs little. A pointer's bits change as the buffers swap.
    constexpr std::size_t leastBytes = 16 << 20;
    const auto isNumber = [](const Assignment& assignment) { return assignment.kind == Assignment::Kind::Number; };
    return plan.layout.denseBytes() >= leastBytes && plan.layout.pitch == plan.layout.columns() &&
           std::ranges::all_of(*plan.init, isNumber);
}

} // namespace

std::int64_t Contents::elementsOfPiece(const BufferLayout& layout) {
    constexpr std::int64_t pieceBytes = 16 << 20;
    return std::min(pieceBytes / static_cast<std::int64_t>(layout.type.size), layout.elements());
}

void Contents::evaluate(const Formula& formula, const Variables& variables, std::span<std::uint64_t> values,
                        const std::uint8_t* wanted) {
    try {
        formula.expression.evaluate(variables, values, wanted);
    } catch (const InputError& error) {
        throw FindingError(setupError(formula.field, error.what()));
    }
}

void Contents::selectLeaf(Variables& variables, const Assignment& assignment, int count) {
    std::fill_n(variables.columns[ComponentSlot].begin(), count, assignment.component);
    for (int k = 0; k < count; ++k)
        variables.randomCounters[k] =
            variables.columns[IndexSlot][k] + (static_cast<std::int64_t>(assignment.leaf.offset) << 44);
}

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
    return m_initial[buffer].data() + index * m_plan.buffers[buffer].layout.type.size;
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
                            .randomSeed = seedOf(layout.name + m_plan.seedText),
                            .maxSumTerms = 1 << 24};
        Dim3 cell = placeOf(first + from, {layout.columns(), layout.rows(), layout.layers()});
        for (std::int64_t start = first + from; start < first + to; start += Variables::width) {
            supervise();
            const int count = static_cast<int>(std::min<std::int64_t>(Variables::width, first + to - start));
            std::iota(variables.columns[IndexSlot].begin(), variables.columns[IndexSlot].end(), start);
            for (int done = 0; done < count;) {
                const int inRow = static_cast<int>(std::min<std::int64_t>(count - done, layout.columns() - cell[0]));
                const auto slot = [&](int axis) { return variables.columns[ColumnSlot + axis].begin() + done; };
                std::iota(slot(0), slot(0) + inRow, cell[0]);
                std::fill_n(slot(1), inRow, cell[1]);
                std::fill_n(slot(2), inRow, cell[2]);
                done += inRow;
                cell[0] += inRow;
                if (cell[0] == layout.columns())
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
                       storeLeaves(assignment.leaf, &elements[(start - first) * size], size, kind,
                                   std::span(values).first(count));
                   }
               });
}

OriginalContents Contents::originalOf(int buffer) {
    const auto size = static_cast<std::int64_t>(m_plan.buffers[buffer].layout.type.size);
    return [this, buffer, size](std::int64_t offset, std::span<std::byte> bytes) {
        const double deadline = std::exchange(m_deadline, INFINITY); // It has had its time once already.
        const std::int64_t step = elementsOfPiece(m_plan.buffers[buffer].layout) * size;
        for (std::vector<std::byte> piece; !bytes.empty();) {
            const std::int64_t skipped = offset % size;
            const std::int64_t taken = std::min(std::ssize(bytes), step - skipped);
            piece.assign(roundUp(skipped + taken, size), {});
            fillFromFormulas(buffer, offset / size, piece);
            std::copy_n(&piece[skipped], taken, bytes.begin());
            bytes = bytes.subspan(taken);
            offset += taken;
        }
        m_deadline = deadline;
    };
}

void Contents::fill(const std::string& folder, bool remembers) {
    m_deadline = m_supervision.deadline();
    for (const int buffer : m_plan.fillOrder) {
        const BufferPlan& plan = m_plan.buffers[buffer];
        const BufferLayout& layout = plan.layout;
        const auto size = static_cast<std::int64_t>(layout.type.size);
        // Pages are mapped by whichever core first writes them, where a vector would be zeroed by one.
        const bool isKept = plan.isReadByOthers || !plan.data.empty() || (remembers && !plan.file.empty());
        m_initial[buffer] = isKept ? Pages(layout.denseBytes()) : Pages();
        const std::span whole(m_initial[buffer].data(), m_initial[buffer].size());

        if (plan.init && whole.empty() && canBeFilledAgain(plan) && m_buffers.fillOnDemand(buffer, originalOf(buffer)))
            continue;
        if (plan.init) {
            const std::int64_t step = elementsOfPiece(layout);
            std::vector<std::byte> scratch(whole.empty() ? step * size : 0);
            for (std::int64_t first = 0; first < layout.elements(); first += step) {
                const std::span piece(whole.empty() ? scratch.data() : &whole[first * size],
                                      std::min(step, layout.elements() - first) * size);
                fillFromFormulas(buffer, first, piece);
                m_buffers.write(buffer, first, piece);
            }
            if (canBeFilledAgain(plan))
                m_buffers.setOriginal(buffer, originalOf(buffer));
        } else if (!plan.data.empty()) {
            const std::vector<Leaf> leaves = leavesOf(layout.type);
            for (std::size_t index = 0; index < plan.data.size(); ++index)
                storeLeaf(leaves[index % leaves.size()], &whole[index / leaves.size() * size], plan.data[index]);
            m_buffers.write(buffer, 0, whole);
        } else if (!plan.file.empty()) {
            try {
                const std::vector<std::byte> loaded = loadDataFile(layout, folder, plan.file);
                std::copy_n(loaded.begin(), whole.size(), whole.begin());
                m_buffers.write(buffer, 0, loaded);
            } catch (const InputError& error) {
                throw FindingError(setupError(formatted("buffers.{}.file", layout.name), error.what()));
            }
        } else if (isUnsetOutput(m_plan, buffer) && !m_buffers.tellsWhatIsWritten(buffer)) {
            m_buffers.fill(buffer, unwrittenMark);
        }
        if (!plan.isReadByOthers && !remembers)
            m_initial[buffer] = Pages();
    }
}

void Contents::restartClock() {
    const double limit = m_supervision.limitSeconds;
    m_deadline = limit == 0 ? INFINITY : m_supervision.clock.seconds() + limit;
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
        const Pages& whole = m_initial[buffer];
        std::ranges::fill(out, std::byte{});
        if (whole.size() > 0)
            std::copy_n(whole.data() + first * plan.layout.type.size, out.size(), out.begin());
        else if (plan.init)
            workOutOnRequest([&] { fillFromFormulas(buffer, first, out); });
    };
    if (!plan.init && plan.data.empty() && plan.file.empty())
        reader.readKnown = [](std::int64_t, std::span<std::uint8_t> out) { std::ranges::fill(out, 0); };
    return reader;
}

} // namespace kp
