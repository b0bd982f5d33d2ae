#include "syntax/syntax_tree.h"

namespace kp {

const Node& Node::child(std::size_t place) const {
    static const Node missing;
    return place < m_children.size() ? m_children[place] : missing;
}

void forEachNode(const Node& node, const std::function<void(const Node&)>& visit) {
    visit(node);
    for (const Node& part : node.items())
        forEachNode(part, visit);
}

} // namespace kp
