#include "host/runtime/graphs.h"

#include "platform/format.h"

#include <algorithm>
#include <utility>

namespace kp::host {

namespace {

constexpr std::size_t mostDependencies = 1 << 16;
/// Each level takes some of the worker's stack.
constexpr int mostNestedGraphs = 64;

/// The work of a whole graph, which may become a node of another.
struct GraphWork {
    Work work;
    int deepest = 0;

    void operator()() const { work(); }
};

} // namespace

void perform(Order& order, NodeType type, const Work& work) {
    switch (type) {
    case NodeType::Kernel: return order.perform(StepKind::Launch, work);
    case NodeType::Copy: return order.perform(StepKind::Copy, work);
    case NodeType::Fill:
    case NodeType::Allocation:
    case NodeType::Release: return order.perform(StepKind::Fill, work);
    case NodeType::Host: return order.perform(StepKind::Callback, work);
    case NodeType::EventRecord: return order.perform(StepKind::Event, work);
    case NodeType::Graph:
    case NodeType::Empty:
    case NodeType::EventWait:
    case NodeType::Conditional: return work();
    }
}

Graphs::Graph& Graphs::graphAt(Handle handle) {
    const auto found = m_graphs.find(handle);
    if (found == m_graphs.end())
        m_context.fail(InvalidValue, "the graph was never created, or has been destroyed");
    return found->second;
}

Graphs::Node& Graphs::node(Handle handle) {
    const auto found = m_nodes.find(handle);
    if (found == m_nodes.end())
        m_context.fail(InvalidValue, "the node was never added, or its graph has been destroyed");
    return found->second;
}

Handle Graphs::create() {
    const Handle graph = m_context.newHandle();
    m_graphs.try_emplace(graph);
    return graph;
}

Handle Graphs::addNode(Handle graph, std::vector<Handle> after) {
    const Handle added = nodesOf(graph).emplace_back(m_context.newHandle());
    m_nodes[added].after = std::move(after);
    return added;
}

std::vector<Handle> Graphs::nodesAt(Address list, std::size_t count) {
    if (count > mostDependencies)
        m_context.fail(InvalidValue, "the number of dependencies is far too large");
    std::vector<Handle> nodes(count);
    m_context.host.read(list, std::as_writable_bytes(std::span(nodes)));
    for (const Handle handle : nodes)
        node(handle);
    return nodes;
}

std::size_t Graphs::giveNodes(std::span<const Handle> nodes, Address list, std::size_t room) const {
    if (!list)
        return nodes.size();
    nodes = nodes.first(std::min(room, nodes.size()));
    m_context.host.write(list, std::as_bytes(nodes));
    return nodes.size();
}

void Graphs::setWork(Handle handle, NodeType type, Work work) {
    Node& changed = node(handle);
    changed.type = type;
    changed.call = m_context.call;
    changed.work = std::move(work);
}

std::vector<Handle> Graphs::inOrder(Handle graph) {
    std::map<Handle, std::size_t> awaited;
    std::multimap<Handle, Handle> followers;
    // Handles grow, so of the nodes that are ready, the one that was added first goes first.
    std::set<Handle> ready;
    for (const Handle handle : nodesOf(graph)) {
        m_context.process.noteStep();
        const std::vector<Handle>& after = node(handle).after;
        awaited[handle] = after.size();
        for (const Handle earlier : after)
            followers.emplace(earlier, handle);
        if (after.empty())
            ready.insert(handle);
    }
    std::vector<Handle> order;
    while (!ready.empty()) {
        const auto [first, last] = followers.equal_range(order.emplace_back(ready.extract(ready.begin()).value()));
        for (auto edge = first; edge != last; ++edge) {
            if (--awaited[edge->second] == 0)
                ready.insert(edge->second);
        }
    }
    if (order.size() < awaited.size())
        m_context.fail(InvalidValue, "the graph's nodes wait for each other in a circle, or for another graph's");
    return order;
}

void Graphs::requireShallow(int depth) {
    if (depth > mostNestedGraphs)
        m_context.end(FindingKind::Unsupported,
                      formatted("graphs lie more than {} deep in each other", mostNestedGraphs),
                      "check that a loop does not put each graph into the next");
}

Handle Graphs::clone(Handle graph, int depth) {
    requireShallow(depth);
    const std::vector<Handle> order = inOrder(graph);
    const Handle copy = create();
    std::map<Handle, Handle> copies;
    for (const Handle original : order) {
        Node& added = m_nodes[copies[original] = addNode(copy, {})] = node(original);
        added.original = original;
        for (Handle& earlier : added.after)
            earlier = copies[earlier];
        for (Handle& body : added.bodies)
            body = clone(body, depth + 1);
    }
    graphAt(copy).defaults = graphAt(graph).defaults;
    return copy;
}

bool Graphs::update(Handle ready, Handle graph) {
    const std::vector<Handle> old = nodesOf(ready);
    const std::vector<Handle> fresh = inOrder(graph);
    const auto shapeOf = [this](Handle handle) { return std::pair(node(handle).type, node(handle).after.size()); };
    if (!std::ranges::equal(old, fresh, {}, shapeOf, shapeOf))
        return false;
    for (std::size_t at = 0; at < old.size(); ++at) {
        node(old[at]).call = node(fresh[at]).call;
        node(old[at]).work = node(fresh[at]).work;
        node(old[at]).condition = node(fresh[at]).condition;
        // The node gets only finished clones, since it may itself lie in one of the bodies.
        std::vector<Handle> bodies = node(fresh[at]).bodies;
        for (Handle& body : bodies)
            body = clone(body);
        node(old[at]).bodies = std::move(bodies);
    }
    graphAt(ready).defaults = graphAt(graph).defaults;
    return true;
}

Work Graphs::workOfConditional(const Node& conditional, int depth, int& deepest) {
    std::vector<Work> bodies;
    std::ranges::transform(conditional.bodies, std::back_inserter(bodies),
                           [&](Handle body) { return workOfGraph(body, depth + 1, deepest); });
    const auto read = [this, condition = conditional.condition] {
        std::uint32_t value = 0;
        m_context.device.read(condition, std::as_writable_bytes(std::span(&value, 1)));
        return value;
    };
    if (conditional.choice == Choice::While)
        return [this, bodies, read, deadline = m_context.supervision.deadline()] {
            // The body may have no launch that would look at the clock.
            while (read() != 0 && !m_context.supervision.stop.stop_requested()) {
                if (m_context.supervision.clock.seconds() > deadline)
                    m_context.end(FindingKind::Timeout, "a graph's loop passed the time limit",
                                  "its body must call cudaGraphSetConditional with 0 at some point");
                bodies.front()();
            }
        };
    return [bodies, read, isSwitch = conditional.choice == Choice::Switch] {
        if (const std::uint32_t chosen = isSwitch ? read() : read() == 0; chosen < bodies.size())
            bodies[chosen]();
    };
}

Work Graphs::launchOf(Handle graph) {
    GraphWork whole;
    whole.work = workOfGraph(graph, 0, whole.deepest);
    return whole;
}

Work Graphs::workOfGraph(Handle handle, int depth, int& deepest) {
    requireShallow(deepest = std::max(deepest, depth));
    // A copy, since a graph may be changed or destroyed while its launch waits in another.
    struct Planned {
        CallSite call;
        NodeType type;
        Work work;
        std::vector<std::size_t> after;
    };
    std::vector<Planned> steps;
    std::map<Handle, std::size_t> places;
    for (const Handle next : inOrder(handle)) {
        const Node& step = node(next);
        if (const auto* child = step.work.target<GraphWork>())
            requireShallow(deepest = std::max(deepest, depth + 1 + child->deepest));
        places[next] = steps.size();
        steps.push_back({step.call, step.type,
                         !step.bodies.empty() ? workOfConditional(step, depth, deepest)
                         : step.isEnabled     ? step.work
                                              : nullptr});
        for (const Handle earlier : step.after)
            steps.back().after.push_back(places[earlier]);
    }
    // The steps are shared, so that a graph which has another many times over takes no more memory for that.
    return [this, steps = std::make_shared<const std::vector<Planned>>(std::move(steps)),
            defaults = graphAt(handle).defaults] {
        for (const auto& [condition, value] : defaults)
            m_context.device.write(condition, std::as_bytes(std::span(&value, 1)));
        m_order.enterGraph();
        const Clock start = m_order.position();
        std::vector<Clock> ends;
        for (const Planned& step : *steps) {
            m_context.process.noteStep();
            m_order.position() = start;
            for (const std::size_t earlier : step.after)
                m_order.position().join(ends[earlier]);
            m_context.call = step.call;
            if (step.work)
                perform(m_order, step.type, step.work);
            ends.push_back(m_order.position());
        }
        for (const Clock& end : ends)
            m_order.position().join(end);
    };
}

void Graphs::addConditionalCalls(Calls& calls) {
    calls.add("addCondition", [this](Handle owner, std::uint32_t value, bool isSetAtEachLaunch) {
        const Address condition = m_context.device.allocate({.elementBytes = sizeof value, .columns = 1, .pitch = 1});
        m_context.device.write(condition, std::as_bytes(std::span(&value, 1)));
        if (isSetAtEachLaunch)
            graphAt(owner).defaults[condition] = value;
        return *m_conditions.insert(condition).first;
    });
    // Each call gives the node one more body.
    calls.add("addBody", [this](Handle handle, Address condition, Choice choice) {
        if (!m_conditions.contains(condition))
            m_context.fail(InvalidValue, "cudaGraphConditionalHandleCreate did not give this handle");
        setWork(handle, NodeType::Conditional, nullptr);
        node(handle).choice = choice;
        node(handle).condition = condition;
        return node(handle).bodies.emplace_back(create());
    });
}

void Graphs::addEdgeCalls(Calls& calls) {
    calls.add("addEdge", [this](Handle from, Handle to) {
        node(from);
        node(to).after.push_back(from);
    });
    calls.add("removeEdge", [this](Handle from, Handle to) {
        if (std::erase(node(to).after, from) == 0)
            m_context.fail(InvalidValue, "the graph has no such dependency");
    });
    calls.add("listEarlier", [this](Handle handle, Address list, std::size_t room) {
        return giveNodes(std::vector(node(handle).after), list, room);
    });
    calls.add("destroyNode", [this](Handle handle) {
        node(handle);
        m_nodes.erase(handle);
        for (auto& [other, owner] : m_graphs)
            std::erase(owner.nodes, handle);
        for (auto& [other, later] : m_nodes)
            std::erase(later.after, handle);
    });
}

void Graphs::addCalls(Calls& calls) {
    addEdgeCalls(calls);
    addConditionalCalls(calls);
    calls.add("createGraph", [this] { return create(); });
    calls.add("cloneGraph", [this](Handle graph) { return clone(graph); });
    calls.add("updateGraph", [this](Handle ready, Handle graph) { return update(ready, graph); });
    calls.add("destroyGraph", [this](Handle graph) {
        for (const Handle handle : nodesOf(graph))
            m_nodes.erase(handle);
        m_graphs.erase(graph);
    });
    calls.add("addNode",
              [this](Handle graph, Address list, std::size_t count) { return addNode(graph, nodesAt(list, count)); });
    calls.add("listNodes", [this](Handle graph, Address list, std::size_t room) {
        return giveNodes(std::vector(nodesOf(graph)), list, room);
    });
    calls.add("copyOfNode", [this](Handle original, Handle graph) {
        const std::vector<Handle>& nodes = nodesOf(graph);
        const auto copy = std::ranges::find(nodes, original, [this](Handle handle) { return node(handle).original; });
        if (copy == nodes.end())
            m_context.fail(InvalidValue, "the graph was not made from one with this node");
        return *copy;
    });
    calls.add("nodeType", [this](Handle handle) { return node(handle).type; });
    calls.add("enableNode", [this](Handle handle, bool isEnabled) { node(handle).isEnabled = isEnabled; });
}

} // namespace kp::host
