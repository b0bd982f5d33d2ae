#pragma once

#include "syntax/tokens.h"

#include <functional>
#include <string>

namespace kp {

/// A statement or an expression of C++, or of a language that resembles it.
///
/// Each kind lists its children by the functions that return them. One that the text leaves out, such as a missing
/// `else`, is a node of the kind Unknown, so a reader of the tree need not ask first.
class Node {
public:
    enum class Kind {
        Unknown,  ///< Left out, or not understood.
        Name,     ///< `text`, without its namespaces, and any `templateArguments`.
        Number,   ///< `text`
        String,   ///< `text`, without its quotes.
        SizeOf,   ///< sizeof(`text`)
        Unary,    ///< `text` operand()
        Binary,   ///< left() `text` right(). Besides C's operators there is @, for Python's power.
        Assign,   ///< target() `text` value(). `i++` is `i += 1` with `isPostfix`.
        Choice,   ///< condition() ? whenTrue() : whenFalse()
        Call,     ///< callee()(arguments())
        Index,    ///< owner()[index()]. Python's a[y, x] has a List as its index.
        Slice,    ///< Python's start:stop:step, as three items().
        Member,   ///< owner().`text`. `p->x` is `(*p).x`.
        Cast,     ///< (`type`)operand()
        List,     ///< items(), in the bracket `text` or merely joined by commas.
        New,      ///< An array of `type`, whose extents are its items().
        Launch,   ///< callee()<<<configuration()>>>(launchArguments()). The last two are Lists.
        Sequence, ///< items() without a scope of their own: the variables of `int a, b;`, or a namespace's contents.
        Block,    ///< { items() }
        If,       ///< if (condition()) whenTrue() else whenFalse()
        Loop,     ///< for (start(); condition(); step()) body(). `text` is "for", "while", "do" or "switch".
        Return,   ///< return operand()
        Jump,     ///< `text` is "break" or "continue".
        Declare,  ///< `type` `text`[extents()] = initialiser()
        Function, ///< `type` `text`(parameters()) body(). A parameter's `type` says only whether it is "&".
    };

    Node() = default;
    /// The children are in the order in which their kind names them, but an initialiser comes before the extents.
    Node(Kind ownKind, std::string_view word, int firstLine, std::vector<Node> children = {})
        : kind(ownKind), text(word), line(firstLine), m_children(std::move(children)) {}

    Kind kind = Kind::Unknown;
    std::string text;
    std::string type; ///< All the words before the name, qualifiers and a template's head too.
    std::string templateArguments;
    int line = 0;
    bool isPostfix = false;

    bool is(Kind wanted, std::string_view word) const { return kind == wanted && text == word; }
    bool typeSays(std::string_view word) const { return type.find(word) != std::string::npos; }

    const Node& operand() const { return child(0); }
    const Node& left() const { return child(0); }
    const Node& right() const { return child(1); }
    const Node& target() const { return child(0); }
    const Node& value() const { return child(1); }
    const Node& owner() const { return child(0); }
    const Node& index() const { return child(1); }
    const Node& callee() const { return child(0); }
    std::span<const Node> arguments() const { return childrenAfterFirst(); }
    const Node& configuration() const { return child(1); }
    const Node& launchArguments() const { return child(2); }
    const Node& condition() const { return child(kind == Kind::Loop ? 1 : 0); }
    const Node& whenTrue() const { return child(1); }
    const Node& whenFalse() const { return child(2); }
    const Node& start() const { return child(0); }
    const Node& step() const { return child(2); }
    const Node& body() const { return child(kind == Kind::Loop ? 3 : 1); }
    const Node& initialiser() const { return child(0); }
    std::span<const Node> extents() const { return childrenAfterFirst(); }
    std::span<const Node> parameters() const { return child(0).items(); }
    /// All children, of any kind of node.
    std::span<const Node> items() const { return m_children; }

    /// The name in `name = value`, `name += value` or `++name`; empty for any other node.
    std::string assignedName() const {
        return kind == Kind::Assign && target().kind == Kind::Name ? target().text : "";
    }

private:
    const Node& child(std::size_t place) const;
    std::span<const Node> childrenAfterFirst() const { return items().subspan(!m_children.empty()); }

    std::vector<Node> m_children;
};

/// It never fails, since posts are cut off and mixed with prose: a statement that it cannot read is Unknown.
std::vector<Node> parseStatements(Tokens tokens);

/// Calls `visit` for the node and everything in it.
void forEachNode(const Node& node, const std::function<void(const Node&)>& visit);

} // namespace kp
