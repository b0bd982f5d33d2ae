#include "run/run_history.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

namespace {

/// Marks the buffers that a launch is given, other than as pointers to const.
void markWritable(const LaunchPlan& launch, std::vector<bool>& changes) {
    for (const LaunchPlan& inner : launch.nested)
        markWritable(inner, changes);
    for (const Assignment& argument : launch.arguments) {
        const auto isReadOnly = [&](const Parameter& parameter) {
            return parameter.offset == argument.leaf.offset && parameter.type.kind == Type::Kind::Pointer &&
                   parameter.type.target().isConst;
        };
        if (argument.kind == Assignment::Kind::RowTable ||
            (argument.kind == Assignment::Kind::Pointer && std::ranges::none_of(launch.kernel->parameters, isReadOnly)))
            changes[argument.target] = true;
    }
}

} // namespace

RunHistory::RunHistory(const Plan& plan, const BufferSet& buffers, Contents& contents, const Frame& previousRun)
    : m_plan(plan), m_buffers(buffers), m_contents(contents), m_previousRun(previousRun),
      m_changes(plan.buffers.size()) {
    for (const LaunchPlan& launch : plan.launches)
        markWritable(launch, m_changes);
    for (const auto& [first, second] : plan.loop.swaps)
        m_changes[first] = m_changes[second] = true;
    for (const BufferPlan& buffer : plan.buffers) {
        for (const Assignment& field : buffer.init ? std::span(*buffer.init) : std::span<const Assignment>()) {
            if (field.kind == Assignment::Kind::Pointer || field.kind == Assignment::Kind::RowTable)
                m_changes[field.target] = true;
        }
    }
}

std::vector<BufferResult> RunHistory::describeBuffers() const {
    std::vector<BufferResult> results;
    results.reserve(m_plan.buffers.size());
    for (const BufferPlan& buffer : m_plan.buffers)
        results.push_back({.layout = buffer.layout,
                           .hasExpectation = !buffer.expect.empty(),
                           .hasPreviousRun = previous(static_cast<int>(results.size())) != nullptr});
    return results;
}

std::vector<BufferReader> RunHistory::watchedFirst(bool onlyChanging) const {
    std::vector<BufferReader> readers;
    for (int buffer = 0; buffer < std::ssize(m_plan.buffers); ++buffer) {
        if (buffer == m_plan.loop.watch)
            readers.insert(readers.begin(), m_buffers.reader(buffer));
        else if (m_changes[buffer] || !onlyChanging)
            readers.push_back(m_buffers.reader(buffer));
    }
    return readers;
}

void RunHistory::record(Report& report) {
    Frame frame = takeFrame(watchedFirst(true), mostFrameBytes);
    const std::optional<int> watched = m_plan.loop.watch;
    if (frame.empty() || (watched && !frame.contains(m_plan.buffers[*watched].layout.name)))
        return;
    if (watched && !m_plan.buffers[*watched].expect.empty() && !m_isPainted) {
        const std::string& name = m_plan.buffers[*watched].layout.name;
        remembered(m_expected, m_contents.expected(*watched));
        report.loop.curves.error.push_back({report.loop.iterations, frame.at(name).distanceTo(m_expected.at(name))});
    }
    m_timeline.add(report.loop.iterations, std::move(frame));
    report.loop.frames = m_timeline.iterations();
}

void RunHistory::notePainting(int buffer, std::int64_t iterations) {
    m_isPainted = true;
    if (!m_changes[buffer] && m_plan.buffers[buffer].layout.denseBytes() <= mostFrameBytes)
        m_unpainted.emplace(buffer, Unpainted{StoredBuffer(m_buffers.reader(buffer)), iterations});
    m_changes[buffer] = true;
}

Frame RunHistory::keepBuffers() const { return takeFrame(watchedFirst(false), 2 * mostFrameBytes); }

const StoredBuffer* RunHistory::previous(int buffer) const {
    const BufferLayout& layout = m_plan.buffers[buffer].layout;
    const auto found = m_previousRun.find(layout.name);
    const bool fits = found != m_previousRun.end() && found->second.layout().shape == layout.shape &&
                      sameLayout(found->second.layout().type, layout.type);
    return fits ? &found->second : nullptr;
}

BufferReader RunHistory::remembered(Frame& memory, const BufferReader& source) {
    if (source.layout.denseBytes() > mostFrameBytes)
        return source;
    return memory.try_emplace(source.layout.name, source).first->second.reader();
}

BufferReader RunHistory::reader(int buffer, const BufferRef& wanted) {
    switch (wanted.version) {
    case BufferRef::Version::Now: break;
    case BufferRef::Version::Initial: return remembered(m_initial, m_contents.initial(buffer));
    case BufferRef::Version::Expected: return remembered(m_expected, m_contents.expected(buffer));
    case BufferRef::Version::Mismatches: return m_contents.mismatches(buffer);
    case BufferRef::Version::PreviousRun:
        if (!previous(buffer))
            throw InputError(formatted("no buffer like {} was kept from the previous run", wanted.name));
        return previous(buffer)->reader();
    case BufferRef::Version::Frame:
        const Frame* frame = m_timeline.at(wanted.iterations);
        if (!frame)
            throw InputError(formatted("no frame was kept after {}", counted(wanted.iterations, "iteration")));
        if (const auto kept = frame->find(wanted.name); kept != frame->end())
            return kept->second.reader();
        if (const auto unpainted = m_unpainted.find(buffer);
            unpainted != m_unpainted.end() && wanted.iterations < unpainted->second.until)
            return unpainted->second.contents.reader();
        if (m_changes[buffer])
            throw InputError(formatted("{} is not on the timeline, since a frame holds at most {} MiB", wanted.name,
                                       mostFrameBytes >> 20));
    }
    return m_buffers.reader(buffer);
}

} // namespace kp
