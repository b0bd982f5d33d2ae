#include "run/reference.h"

#include "gpu/gpu.h"
#include "host/program_run.h"
#include "host/sandbox/wire.h"
#include "plan/buffer_uses.h"
#include "platform/format.h"
#include "run/contents.h"
#include "run/launcher.h"
#include "sim/simulator.h"

#include <algorithm>
#include <cstring>

namespace kp {

namespace {

/// A sequential function needs this time whichever device the kernels have.
constexpr double defaultReferenceSeconds = 60;

using Bytes = std::vector<std::byte>;
/// The elements of some buffers, by their numbers.
using Copies = std::map<int, Bytes>;

/// What a buffer without a fill holds before the reference runs, so that the cells it passes over can be told.
Bytes markedCells(const BufferLayout& layout, std::uint32_t mark) {
    Bytes bytes(layout.denseBytes());
    for (std::size_t at = 0; at < bytes.size(); ++at)
        bytes[at] = static_cast<std::byte>(mark >> at % sizeof mark * 8);
    return bytes;
}

/// A result may equal the mark by chance in such a leaf.
bool hasNarrowLeaf(const Type& type) {
    return std::ranges::any_of(leavesOf(type), [](const Leaf& leaf) {
        return sizeOf(leaf.scalar) < sizeof kpad::unsetWord || leaf.bitCount > 0;
    });
}

/// One run of the reference. It returns the buffers that it wrote, and has failed if the report then has an error.
class ReferenceRun final : private ElementSource {
public:
    ReferenceRun(const RunContext& context, const Plan& plan, const BufferSet& buffers, std::uint32_t mark)
        : m_context(context), m_plan(plan), m_call(*plan.reference), m_buffers(buffers), m_mark(mark),
          m_supervision{.stop = context.supervision.stop,
                        .limitSeconds = context.request.timeoutSeconds.value_or(
                            plan.timeoutSeconds.value_or(defaultReferenceSeconds))} {}

    Copies run() {
        try {
            return m_call.isFunction ? callFunction() : launchKernel();
        } catch (const FindingError& error) {
            report.findings.push_back(error.finding());
        } catch (const InputError& error) {
            report.findings.push_back({.message = error.what(), .field = "reference.args"});
        }
        return {};
    }

    Report report;

private:
    const BufferLayout& layoutOf(int buffer) const { return m_plan.buffers[buffer].layout; }

    const std::byte* element(int buffer, std::int64_t index) override {
        m_element.resize(layoutOf(buffer).type.size);
        m_buffers.read(buffer, index, m_element);
        return m_element.data();
    }

    Bytes contentsOf(const BufferSet& buffers, int buffer) const {
        Bytes bytes(layoutOf(buffer).denseBytes());
        buffers.read(buffer, 0, bytes);
        return bytes;
    }

    Bytes startOf(const BufferSet& buffers, int buffer) const {
        return isFilled(m_plan.buffers[buffer]) ? contentsOf(buffers, buffer) : markedCells(layoutOf(buffer), m_mark);
    }

    /// Those that the arguments point to, and those that the elements of these do.
    std::set<int> reachedBuffers() const {
        std::set<int> reached;
        const std::function<void(const Assignment&)> follow = [&](const Assignment& assignment) {
            if (assignment.kind == Assignment::Kind::Number || assignment.kind == Assignment::Kind::Texture ||
                !reached.insert(assignment.target).second)
                return;
            std::ranges::for_each(m_plan.buffers[assignment.target].init.value_or(std::vector<Assignment>()), follow);
        };
        std::ranges::for_each(m_call.arguments, follow);
        return reached;
    }

    /// On a device of its own, so that it changes no variable of the run's, and is neither counted nor stepped through.
    Copies launchKernel() {
        const RunRequest& request = m_context.request;
        Plan plan = m_plan;
        plan.launches = {m_call};
        plan.loop = {};
        plan.check.launches = report.launches = {m_plan.referenceLaunch};
        const std::unique_ptr<Device> device =
            m_context.info.kind == DeviceKind::Gpu
                ? openGpu(m_context.info, request.program, request.checks)
                : openSimulator(m_context.info, request.program, request.checks, m_context.team, {});
        BufferSet buffers(plan, *device);
        Contents contents(plan, buffers, m_context.team, m_supervision);
        contents.fill(request.folder);
        Copies before;
        for (const int buffer : reachedBuffers())
            buffers.write(buffer, 0, before[buffer] = startOf(buffers, buffer));
        copySymbols(plan, buffers, *device);
        if (!Launcher(plan, m_context.info, *device, buffers, m_supervision, report).run())
            return {};
        Copies written;
        for (const auto& [buffer, bytes] : before) {
            if (Bytes after = contentsOf(buffers, buffer); after != bytes)
                written[buffer] = std::move(after);
        }
        // Its results may equal what was there before, as a count of 0 does.
        for (const int buffer : written.empty() ? writableBuffersOf(m_call) : std::set<int>())
            written[buffer] = before[buffer];
        return written;
    }

    /// Moves the rows between their places with the pitch and without.
    static Bytes repitched(const BufferLayout& layout, Bytes bytes, std::int64_t from, std::int64_t to) {
        if (from == to)
            return bytes;
        const std::size_t size = layout.type.size;
        Bytes moved(layout.rows() * layout.layers() * to * size);
        for (std::int64_t row = 0; row < layout.rows() * layout.layers(); ++row)
            std::memcpy(&moved[row * to * size], &bytes[row * from * size], layout.columns() * size);
        return moved;
    }

    /// Makes the pointers among the elements lead to the copies.
    void redirectPointers(const Type& type, Bytes& elements) const {
        for (const Leaf& leaf : leavesOf(type)) {
            for (std::size_t at = 0; leaf.isPointer && at < elements.size(); at += type.size) {
                const Address onDevice = loadLeaf(leaf, &elements[at]).bits;
                for (const auto& [buffer, copy] : m_copies) {
                    if (const Address offset = onDevice - m_buffers.address(buffer);
                        offset <= layoutOf(buffer).storedBytes())
                        storeLeaf(leaf, &elements[at], {Number::Kind::Unsigned, copy + offset});
                }
            }
        }
    }

    Address pointerFor(ProgramRun& process, const Assignment& argument, std::int64_t offset) const {
        const BufferLayout& layout = layoutOf(argument.target);
        const Address copy = m_copies.at(argument.target);
        if (argument.kind == Assignment::Kind::Pointer)
            return copy + offset * layout.type.size;
        std::vector<Address> rows(layout.rows());
        for (std::size_t row = 0; row < rows.size(); ++row)
            rows[row] = copy + row * layout.pitch * layout.type.size;
        const Address table = process.makeCopy(rows.size() * sizeof(Address));
        process.fillCopy(table, std::as_bytes(std::span(rows)), false);
        return table + offset * sizeof(Address);
    }

    Copies callFunction() {
        const Program program{.executable = m_context.request.program.referenceExecutable,
                              .files = m_context.request.program.files};
        ProgramRun process(program, {.hasChecks = true}, m_context.info, m_context.device, m_supervision, report);
        for (const int buffer : reachedBuffers())
            m_copies[buffer] = process.makeCopy(layoutOf(buffer).storedBytes());
        for (const auto& [buffer, copy] : m_copies) {
            const BufferLayout& layout = layoutOf(buffer);
            Bytes start = startOf(m_buffers, buffer);
            redirectPointers(layout.type, start);
            // The watch on unset memory clears a whole word at the first write to a part of it.
            process.fillCopy(copy, repitched(layout, std::move(start), layout.columns(), layout.pitch),
                             !isFilled(m_plan.buffers[buffer]) && !hasNarrowLeaf(layout.type));
        }

        const Variables variables{.columns = std::vector<Variables::Column>(m_plan.launchSlots), .elements = this};
        Bytes arguments(m_call.kernel->parameterBytes);
        for (const Assignment& argument : m_call.arguments) {
            Number value = argument.value.expression.evaluate(variables);
            if (argument.kind != Assignment::Kind::Number)
                value = {Number::Kind::Unsigned, pointerFor(process, argument, value.integer())};
            storeLeaf(argument.leaf, arguments.data(), value);
        }
        if (!process.call(0, arguments))
            return {};

        Copies written;
        for (const auto& [buffer, copy] : m_copies) {
            const BufferLayout& layout = layoutOf(buffer);
            if (Bytes after(layout.storedBytes()); process.readCopyIfWritten(copy, after))
                written[buffer] = repitched(layout, std::move(after), layout.pitch, layout.columns());
        }
        return written;
    }

    const RunContext& m_context;
    const Plan& m_plan;
    const LaunchPlan& m_call;
    const BufferSet& m_buffers;
    std::uint32_t m_mark;
    Supervision m_supervision;
    std::map<int, Address> m_copies; ///< In the function's process, by buffer.
    Bytes m_element;
};

/// Sets in `covered` each leaf that no longer holds the mark.
void noteWrittenLeaves(const BufferLayout& layout, const Bytes& after, std::uint32_t mark, std::string& covered) {
    const Bytes before = markedCells(layout, mark);
    const std::vector<Leaf> leaves = leavesOf(layout.type);
    covered.resize(layout.elements() * leaves.size());
    for (std::size_t at = 0; at < covered.size(); ++at) {
        const Leaf& leaf = leaves[at % leaves.size()];
        const std::size_t place = at / leaves.size() * layout.type.size + leaf.offset;
        if (std::memcmp(&after[place], &before[place], sizeOf(leaf.scalar)) != 0)
            covered[at] = 1;
    }
}

/// Passes its errors on as the reference's. False if there were any, or it was stopped.
bool takeErrors(const Report& ofReference, Report& report) {
    report.stopped = ofReference.stopped;
    report.deviceLost = ofReference.deviceLost;
    for (Finding finding : ofReference.findings) {
        if (finding.severity != Severity::Error)
            continue;
        finding.message.insert(0, "in the reference, ");
        finding.field = finding.field.empty() && finding.line == 0 ? "reference" : finding.field;
        if (finding.kind == FindingKind::UninitializedRead)
            finding.hint = "set the cell before it is read, or give its buffer an init";
        finding.launch.reset();
        finding.fix.reset();
        report.findings.push_back(std::move(finding));
    }
    return !report.stopped && !hasErrors(ofReference.findings);
}

} // namespace

std::optional<std::vector<Answer>> runReference(const RunContext& context, const Plan& plan, const BufferSet& buffers,
                                                Report& report) {
    ReferenceRun first(context, plan, buffers, kpad::unsetWord);
    const Copies written = first.run();
    report.output = first.report.output;
    if (!takeErrors(first.report, report))
        return std::nullopt;

    std::optional<Copies> withOtherMark;
    std::vector<Answer> answers;
    for (const auto& [buffer, bytes] : written) {
        const BufferLayout& layout = plan.buffers[buffer].layout;
        Answer answer{layout.name, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
        if (!isFilled(plan.buffers[buffer]))
            noteWrittenLeaves(layout, bytes, kpad::unsetWord, answer.covered);
        // Only a second run tells a byte that was passed over from one that was given the mark's value.
        if (answer.covered.find('\0') != std::string::npos && hasNarrowLeaf(layout.type)) {
            if (ReferenceRun second(context, plan, buffers, ~kpad::unsetWord); !withOtherMark) {
                withOtherMark = second.run();
                if (!takeErrors(second.report, report))
                    return std::nullopt;
            }
            if (withOtherMark->contains(buffer))
                noteWrittenLeaves(layout, withOtherMark->at(buffer), ~kpad::unsetWord, answer.covered);
        }
        if (answer.covered.find('\0') == std::string::npos)
            answer.covered.clear();
        if (answer.covered.empty() || answer.covered.find('\1') != std::string::npos)
            answers.push_back(std::move(answer));
    }
    if (answers.empty())
        throw FindingError(setupError(
            "reference", formatted("{} writes no buffer, so nothing is expected", plan.reference->kernel->name),
            "it must store its results through a pointer that it is given; what it returns is not used"));
    return answers;
}

} // namespace kp
