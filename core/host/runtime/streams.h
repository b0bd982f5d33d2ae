#pragma once

#include "host/runtime/graphs.h"

namespace kp::host {

/// A program's streams and events. Work is done as it is submitted, which is one of the orders that streams allow.
/// What CUDA promises of the order goes into their clocks.
class Streams {
public:
    /// What a call without Async in its name gives for the legacy default stream. Lower handles are the default
    /// streams.
    static constexpr Handle blocking = 3;

    Streams(Context& context, Order& order);

    void addCalls(Calls& calls);

    /// Does the work, unless isRecorded(). Fails the call for a stream that does not exist.
    void submit(Handle stream, NodeType type, Work work);
    /// Whether work for it goes into a graph: it is being captured, or is a node.
    bool isRecorded(Handle stream);
    /// Fails a call that would wait for a stream that is being captured.
    void requireNoCapture();
    /// The host waits for all work.
    void waitForDevice();
    Order& order() { return m_order; }

private:
    /// The end of what a stream has put into a graph so far.
    struct Capture {
        Handle graph = 0;
        std::vector<Handle> lastNodes;
    };
    struct Stream {
        unsigned flags = 0;
        int priority = 0;
        std::shared_ptr<const StreamFacts> facts;
        Capture capture;
        Clock clock;   ///< What its next work comes after.
        Clock reached; ///< The same without the events that it has waited for since its last work.
        bool wasNotReady = false;
    };
    struct Event {
        bool isTimed = true;
        std::optional<double> seconds;
        Capture capture;
        Clock clock;
        int line = 0; ///< Of its record.
        bool wasNotReady = false;
    };

    // These fail the call for a handle that names no such thing.
    Stream& stream(Handle handle);
    Event& event(Handle handle);

    /// What a wait for the stream covers.
    const Clock& endOf(const Stream& stream) const;
    /// Answers a query.
    bool isReady(const Clock& end, bool& wasNotReady);
    void requireReady(const Event& event);
    double secondsBetween(const Event& start, const Event& stop);
    void record(Handle eventHandle, Handle streamHandle, bool isNode);
    void addStreamCalls(Calls& calls);
    void addEventCalls(Calls& calls);
    void addCaptureCalls(Calls& calls);

    Context& m_context;
    Order& m_order;
    Graphs m_graphs;
    Clock m_blockingWork; ///< Of the legacy default stream and all that wait for it.
    Clock m_allWork;
    std::map<std::uint64_t, Handle> m_ofThreads; ///< What cudaStreamPerThread stands for.
    std::map<Handle, Stream> m_streams;
    std::map<std::string, int> m_namesakes; ///< How many streams have had a name, as those that a loop creates do.
    std::map<Handle, Event> m_events;
    std::map<Handle, Handle> m_captured; ///< The graph of each stream on which a capture has begun.
};

} // namespace kp::host
