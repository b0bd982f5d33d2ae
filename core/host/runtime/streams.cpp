#include "host/runtime/streams.h"

#include "host/runtime/buffer_names.h"
#include "perf/estimate_words.h"
#include "platform/format.h"

#include <algorithm>
#include <utility>

namespace kp::host {

namespace {

constexpr Handle legacyStream = 1;
constexpr Handle perThreadStream = 2;
constexpr unsigned nonBlockingFlag = 1;
enum EventFlag : std::uint8_t { BlockingSync = 1, DisableTiming = 2, Interprocess = 4 };

bool isLegacy(Handle handle) { return handle <= legacyStream || handle == Streams::blocking; }

} // namespace

Streams::Streams(Context& context, Order& order) : m_context(context), m_order(order), m_graphs(context, order) {
    m_streams[legacyStream].facts = std::make_shared<StreamFacts>(StreamFacts::Kind::Legacy, "", legacyStream);
}

Streams::Stream& Streams::stream(Handle handle) {
    if (handle == perThreadStream) {
        const auto [own, isNew] = m_ofThreads.try_emplace(m_context.call.thread);
        if (isNew) {
            own->second = m_context.newHandle();
            m_streams[own->second].facts =
                std::make_shared<StreamFacts>(StreamFacts::Kind::Blocking, "cudaStreamPerThread", own->second);
        }
        handle = own->second;
    }
    const auto found = m_streams.find(isLegacy(handle) ? legacyStream : handle);
    if (found == m_streams.end())
        m_context.fail(InvalidResourceHandle, "the stream was never created, or has been destroyed",
                       "call cudaStreamCreate first; in a launch the stream comes fourth, after the shared bytes");
    return found->second;
}

Streams::Event& Streams::event(Handle handle) {
    const auto found = m_events.find(handle);
    if (found == m_events.end())
        m_context.fail(InvalidResourceHandle, "the event was never created, or has been destroyed",
                       "call cudaEventCreate first");
    return found->second;
}

bool Streams::isRecorded(Handle handle) {
    const bool isStream = handle <= blocking || m_streams.contains(handle);
    return isStream ? stream(handle).capture.graph != 0 : m_graphs.isNode(handle);
}

void Streams::requireNoCapture() {
    const auto waitsForLegacy = [this](const auto& captured) {
        return !(stream(captured.first).flags & nonBlockingFlag);
    };
    if (std::ranges::any_of(m_captured, waitsForLegacy))
        m_context.fail(StreamCaptureImplicit, "it uses the default stream while another is being captured",
                       "give it the captured stream, in the Async form of the call");
}

void Streams::submit(Handle handle, NodeType type, Work work) {
    if (m_graphs.isNode(handle))
        return m_graphs.setWork(handle, type, std::move(work));
    if (Capture& capture = stream(handle).capture; capture.graph) {
        capture.lastNodes = {m_graphs.addNode(capture.graph, capture.lastNodes)};
        return m_graphs.setWork(capture.lastNodes.front(), type, std::move(work));
    }
    if (isLegacy(handle))
        requireNoCapture();

    const Stream& own = stream(handle);
    const std::shared_ptr<const StreamFacts> facts = own.facts;
    Clock start = endOf(own);
    if (facts->kind == StreamFacts::Kind::Blocking)
        start.join(stream(legacyStream).clock);
    const Clock end = m_order.inStream(facts, own.reached, start, [&] { perform(m_order, type, work); });
    if (facts->kind != StreamFacts::Kind::NonBlocking)
        m_blockingWork.join(end);
    m_allWork.join(end);
    // A callback may have destroyed it.
    if (const auto still = m_streams.find(facts->handle); still != m_streams.end()) {
        still->second.clock = end;
        if (type != NodeType::EventWait)
            still->second.reached = end;
    }
}

const Clock& Streams::endOf(const Stream& stream) const {
    return stream.facts->kind == StreamFacts::Kind::Legacy ? m_blockingWork : stream.clock;
}

void Streams::waitForDevice() {
    if (!m_order.host().has(m_allWork))
        m_order.waitFor(m_allWork);
}

/// Pending work is not ready the first time, so a program that goes on regardless has its race. It is the next time, so
/// that a loop ends.
bool Streams::isReady(const Clock& end, bool& wasNotReady) {
    if (m_order.host().has(end))
        return true;
    wasNotReady = !wasNotReady;
    if (!wasNotReady)
        m_order.waitFor(end);
    return !wasNotReady;
}

void Streams::requireReady(const Event& event) {
    if (!m_order.mayHaveWaitedFor(event.clock, event.line))
        m_context.fail(NotReady, formatted("nothing has waited for the event of {}", m_context.describe(event.line)),
                       "cudaEventRecord returns before the event happens: call cudaEventSynchronize on the later event "
                       "first");
}

void Streams::record(Handle eventHandle, Handle streamHandle, bool isNode) {
    event(eventHandle).capture = {};
    // In a capture an event only ties streams together, unless it is to be a node.
    if (!isNode && stream(streamHandle).capture.graph) {
        event(eventHandle).capture = stream(streamHandle).capture;
        return;
    }
    submit(streamHandle, NodeType::EventRecord, [this, eventHandle] {
        Event& recorded = event(eventHandle);
        recorded.seconds = m_context.eventSeconds();
        recorded.clock = m_order.position();
        recorded.line = m_context.call.line;
    });
}

double Streams::secondsBetween(const Event& start, const Event& stop) {
    // Events with no kernel or copy between them are there to time the host's code.
    if (const double estimated = stop.clock.cardMilliseconds - start.clock.cardMilliseconds; estimated != 0) {
        m_context.note(noteOnEventTimes(m_context.info));
        return estimated / 1000;
    }
    if (m_context.info.kind == DeviceKind::Simulator)
        m_context.note("Events with no estimated kernel or copy between them measure this computer's time, which says "
                       "nothing about a GPU.");
    return stop.seconds.value_or(0) - start.seconds.value_or(0);
}

void Streams::addStreamCalls(Calls& calls) {
    calls.add("createStream", [this](Address variable, unsigned flags, int priority) {
        if (flags > nonBlockingFlag)
            m_context.fail(InvalidValue, "its flags are neither cudaStreamDefault nor cudaStreamNonBlocking");
        const Handle handle = m_context.newHandle();
        std::string name = nameOfAllocation(m_context, variable, "stream");
        if (const int number = ++m_namesakes[name]; number > 1)
            name += formatted(" #{}", number);
        m_streams[handle] = {
            flags, priority,
            std::make_shared<StreamFacts>(flags ? StreamFacts::Kind::NonBlocking : StreamFacts::Kind::Blocking,
                                          std::move(name), handle)};
        return handle;
    });
    calls.add("destroyStream", [this](Handle handle) {
        if (stream(handle); handle <= blocking)
            m_context.fail(InvalidResourceHandle, "the default stream cannot be destroyed");
        m_streams.erase(handle);
        m_captured.erase(handle);
    });
    calls.add("streamFlags", [this](Handle handle) { return stream(handle).flags; });
    calls.add("streamPriority", [this](Handle handle) { return stream(handle).priority; });
    const auto refuseIfCaptured = [this](bool isCaptured) {
        if (isCaptured)
            m_context.fail(StreamCaptureUnsupported,
                           "work that is being captured does not run, and cannot be waited for",
                           "wait after cudaGraphLaunch");
    };
    calls.add("synchronizeDevice", [=, this] {
        refuseIfCaptured(!m_captured.empty());
        m_order.waitFor(m_allWork);
    });
    calls.add("synchronize", [=, this](Handle handle) {
        refuseIfCaptured(stream(handle).capture.graph || (handle == 0 && !m_captured.empty()));
        m_order.waitFor(endOf(stream(handle)));
    });
    calls.add("queryStream", [=, this](Handle handle) {
        refuseIfCaptured(stream(handle).capture.graph || (handle == 0 && !m_captured.empty()));
        return isReady(endOf(stream(handle)), stream(handle).wasNotReady);
    });
    // For work that changes no result, but orders other streams if it is the default stream's.
    calls.add("takeTurn", [this](Handle handle) { submit(handle, NodeType::Empty, [] {}); });
    calls.add("callHost", [this](Handle handle, Address function, Address first, Address second, Address third) {
        submit(handle, NodeType::Host, [=, this] {
            m_order.runCallback(
                [&] { m_context.process.ask(kpad::Message::Invoke, {function, first, second, third}); });
        });
    });
}

void Streams::addEventCalls(Calls& calls) {
    calls.add("createEvent", [this](unsigned flags) {
        if (flags > (BlockingSync | DisableTiming | Interprocess))
            m_context.fail(InvalidValue, "an event has no such flags");
        if ((flags & Interprocess) && !(flags & DisableTiming))
            m_context.fail(InvalidValue, "cudaEventInterprocess needs cudaEventDisableTiming too");
        m_context.supervision.wantsEstimates |=
            m_context.info.kind == DeviceKind::Simulator && !(flags & DisableTiming);
        return m_events.emplace(m_context.newHandle(), Event{.isTimed = !(flags & DisableTiming)}).first->first;
    });
    calls.add("destroyEvent", [this](Handle handle) {
        event(handle);
        m_events.erase(handle);
    });
    calls.add("recordEvent", [this](Handle handle, Handle in, bool isNode) { record(handle, in, isNode); });
    calls.add("synchronizeEvent", [this](Handle handle) { m_order.waitFor(event(handle).clock); });
    calls.add("queryEvent", [this](Handle handle) { return isReady(event(handle).clock, event(handle).wasNotReady); });
    calls.add("waitForEvent", [this](Handle handle, Handle waiting) {
        if (m_graphs.isNode(waiting))
            return submit(waiting, NodeType::EventWait,
                          [this, handle] { m_order.position().join(event(handle).clock); });
        Capture& own = stream(waiting).capture;
        const Capture& awaited = event(handle).capture;
        if (std::ranges::none_of(m_captured, [&](const auto& captured) { return captured.second == awaited.graph; })) {
            // In a capture, an event from outside counts as it is now.
            return submit(waiting, NodeType::EventWait,
                          [this, clock = event(handle).clock] { m_order.position().join(clock); });
        }
        own.graph = awaited.graph;
        for (const Handle node : awaited.lastNodes) {
            if (std::ranges::count(own.lastNodes, node) == 0)
                own.lastNodes.push_back(node);
        }
    });
    calls.add("nanosecondsBetween", [this](Handle start, Handle stop) {
        const Event& first = event(start);
        const Event& second = event(stop);
        if (!first.isTimed || !second.isTimed)
            m_context.fail(InvalidResourceHandle, "one of the events was created with cudaEventDisableTiming");
        if (!first.seconds || !second.seconds)
            m_context.fail(InvalidResourceHandle, "one of the events was never recorded");
        requireReady(second);
        requireReady(first);
        return std::llround(secondsBetween(first, second) * 1e9);
    });
}

void Streams::addCaptureCalls(Calls& calls) {
    calls.add("beginCapture", [this](Handle handle, Handle graph) {
        if (handle <= legacyStream)
            m_context.fail(StreamCaptureUnsupported, "the default stream cannot be captured",
                           "make a stream with cudaStreamCreate");
        if (stream(handle).capture.graph)
            m_context.fail(IllegalState, "the stream is being captured already");
        m_captured[stream(handle).facts->handle] = stream(handle).capture.graph = graph ? graph : m_graphs.create();
    });
    calls.add("endCapture", [this](Handle handle) {
        if (handle = stream(handle).facts->handle; !m_captured.contains(handle))
            m_context.fail(IllegalState, "no capture has begun on this stream");
        const Handle graph = m_captured.extract(handle).mapped();
        for (auto& [other, joined] : m_streams) {
            if (joined.capture.graph == graph)
                joined.capture = {};
        }
        return graph;
    });
    calls.add("capturedGraph", [this](Handle handle) { return stream(handle).capture.graph; });
    calls.add("listLastNodes", [this](Handle handle, Address list, std::size_t room) {
        return m_graphs.giveNodes(std::vector(stream(handle).capture.lastNodes), list, room);
    });
    calls.add("continueAfter", [this](Handle handle, Address list, std::size_t count, bool replaces) {
        const std::vector<Handle> nodes = m_graphs.nodesAt(list, count);
        Capture& capture = stream(handle).capture;
        if (!capture.graph)
            m_context.fail(IllegalState, "the stream is not being captured");
        if (replaces)
            capture.lastNodes.clear();
        capture.lastNodes.insert(capture.lastNodes.end(), nodes.begin(), nodes.end());
    });
    calls.add("launchGraph",
              [this](Handle graph, Handle handle) { submit(handle, NodeType::Graph, m_graphs.launchOf(graph)); });
}

void Streams::addCalls(Calls& calls) {
    addStreamCalls(calls);
    addEventCalls(calls);
    addCaptureCalls(calls);
    m_graphs.addCalls(calls);
}

} // namespace kp::host
