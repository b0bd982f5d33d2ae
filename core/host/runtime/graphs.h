#pragma once

#include "host/order/order.h"

#include <set>

namespace kp::host {

/// cudaGraphNodeType
enum class NodeType {
    Kernel,
    Copy,
    Fill,
    Host,
    Graph,
    Empty,
    EventWait,
    EventRecord,
    Allocation = 10,
    Release,
    Conditional = 13
};

/// What a stream or a graph does. It has its own copies of the call's arguments.
using Work = std::function<void()>;

/// Does the work at the order's position, as one operation unless it only holds or orders others.
void perform(Order& order, NodeType type, const Work& work);

/// A program's graphs. One that is instantiated is a clone.
class Graphs {
public:
    Graphs(Context& context, Order& order) : m_context(context), m_order(order) {}

    void addCalls(Calls& calls);

    Handle create();
    Handle addNode(Handle graph, std::vector<Handle> after);
    /// Reads a list of nodes from the program.
    std::vector<Handle> nodesAt(Address list, std::size_t count);
    /// Writes at most `room` of them, and returns their number as CUDA's functions do.
    std::size_t giveNodes(std::span<const Handle> nodes, Address list, std::size_t room) const;
    bool isNode(Handle handle) const { return m_nodes.contains(handle); }
    /// Its findings will have the line of the call under way.
    void setWork(Handle node, NodeType type, Work work);
    /// Does the work of the nodes, each after those that it depends on.
    Work launchOf(Handle graph);

private:
    /// cudaGraphConditionalNodeType
    enum class Choice { If, While, Switch };

    struct Node {
        Handle original = 0; ///< Of a clone's.
        std::vector<Handle> after;
        NodeType type = NodeType::Empty;
        CallSite call;
        Work work;
        bool isEnabled = true;

        // Of a conditional node.
        Choice choice = Choice::If;
        Address condition = 0; ///< A word on the device, which kernels set.
        std::vector<Handle> bodies;
    };
    struct Graph {
        std::vector<Handle> nodes;
        std::map<Address, std::uint32_t> defaults; ///< What its conditions are set to at each launch.
    };

    // These fail the call for a handle that names no such thing.
    Graph& graphAt(Handle handle);
    std::vector<Handle>& nodesOf(Handle handle) { return graphAt(handle).nodes; }
    Node& node(Handle handle);

    std::vector<Handle> inOrder(Handle graph);
    // `depth` counts the graphs around this one, and `deepest` grows to the most that are around any of its own.
    void requireShallow(int depth);
    Handle clone(Handle graph, int depth = 0);
    Work workOfGraph(Handle graph, int depth, int& deepest);
    Work workOfConditional(const Node& conditional, int depth, int& deepest);

    bool update(Handle ready, Handle graph);
    void addEdgeCalls(Calls& calls);
    void addConditionalCalls(Calls& calls);

    Context& m_context;
    Order& m_order;
    std::map<Handle, Graph> m_graphs;
    std::set<Address> m_conditions;
    std::map<Handle, Node> m_nodes;
};

} // namespace kp::host
