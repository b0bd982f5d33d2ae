#include "model/wording.h"
#include "platform/format.h"
#include "support/property.h"
#include "syntax/macros.h"
#include "syntax/syntax_tree.h"
#include "syntax/text_edits.h"

#include <gtest/gtest.h>

namespace kp {

namespace {

std::string printed(const Node& node);

std::string printed(std::span<const Node> nodes, std::string_view between = ", ") {
    std::vector<std::string> texts;
    for (const Node& node : nodes)
        texts.push_back(printed(node));
    return joined(texts, between);
}

/// It reaches each child by its name, and brackets each operation. What is unknown is a ?.
std::string printed(const Node& node) {
    using Kind = Node::Kind;
    switch (node.kind) {
    case Kind::Unknown: return "?";
    case Kind::Name:
        return node.templateArguments.empty() ? node.text : formatted("{}<{}>", node.text, node.templateArguments);
    case Kind::SizeOf: return formatted("sizeof({})", node.text);
    case Kind::Unary: return formatted("({}{})", node.text, printed(node.operand()));
    case Kind::Binary: return formatted("({} {} {})", printed(node.left()), node.text, printed(node.right()));
    case Kind::Assign:
        return formatted("({} {} {}{})", printed(node.target()), node.text, printed(node.value()),
                         node.isPostfix ? " after" : "");
    case Kind::Choice:
    case Kind::If:
        return formatted("if {} then {} else {}", printed(node.condition()), printed(node.whenTrue()),
                         printed(node.whenFalse()));
    case Kind::Call: return formatted("{}({})", printed(node.callee()), printed(node.arguments()));
    case Kind::Index: return formatted("{}[{}]", printed(node.owner()), printed(node.index()));
    case Kind::Slice: return printed(node.items(), ":");
    case Kind::Member: return formatted("{}.{}", printed(node.owner()), node.text);
    case Kind::Cast: return formatted("({} as {})", printed(node.operand()), node.type);
    case Kind::New: return formatted("new {}[{}]", node.type, printed(node.items()));
    case Kind::Launch:
        return formatted("{} on {} with {}", printed(node.callee()), printed(node.configuration()),
                         printed(node.launchArguments()));
    case Kind::List:
    case Kind::Block: return formatted("{{{}}}", printed(node.items()));
    case Kind::Sequence: return printed(node.items());
    case Kind::Loop:
        return formatted("{} {}; {}; {} do {}", node.text, printed(node.start()), printed(node.condition()),
                         printed(node.step()), printed(node.body()));
    case Kind::Return: return "return " + printed(node.operand());
    case Kind::Declare:
        return formatted("{}: {}[{}] = {}", node.text, node.type, printed(node.extents()), printed(node.initialiser()));
    case Kind::Function:
        return formatted("{} {}({}) {}", node.type, node.text, printed(node.parameters()), printed(node.body()));
    default: return node.text;
    }
}

void expectTrees(std::initializer_list<std::pair<std::string_view, std::string_view>> cases) {
    for (const auto& [source, tree] : cases)
        EXPECT_EQ(printed(parseStatements(expandMacros(lex(source))), " | "), tree) << source;
}

TEST(StatementReader, OperatorsBindAsInC) {
    expectTrees({{"a = b = c + d * -e << 2;", "(a = (b = ((c + (d * (-e))) << 2)))"},
                 {"a - b - c;", "((a - b) - c)"},
                 {"a < b && c || d ? e : f;", "if (((a < b) && c) || d) then e else f"},
                 {"p->x[i++].y += --n;", "((*p).x[(i += 1 after)].y += (n -= 1))"},
                 {"a = 2 * b @ c;", "(a = (2 * (b @ c)))"},
                 {"v = a[1:n, : :2];", "(v = a[{1:n:None, None:None:2}])"}});
}

TEST(StatementReader, TellsCastsAndTemplatesFromOperators) {
    expectTrees({{"x = (float)n / (n) - (Real)m;", "(x = (((n as float) / n) - (m as Real)))"},
                 {"x = reinterpret_cast<float4*>(p)[i];", "(x = (p as float4*)[i])"},
                 {"x = cub::sum<T, 4>(v) < n;", "(x = (sum<T, 4>(v) < n))"},
                 {"p = new float[n * sizeof(int)];", "(p = new float[(n * sizeof(int))])"},
                 {"k<16><<<g, b>>>(a, n);", "k<16> on {g, b} with {a, n}"},
                 {"k<<>>(a);", "k on ? with {a}"}});
}

TEST(StatementReader, ReadsDeclarationsAndControl) {
    expectTrees({{"float *a = 0, b[2][n];", "a: float*[] = 0, b: float[2, n] = ?"},
                 {"dim3 block(16, 8);", "block: dim3[] = {16, 8}"},
                 {"if (a) return; else break;", "if a then return ? else break"},
                 {"for (int k = 0; k < n; ++k) { f(k); }", "for k: int[] = 0; (k < n); (k += 1) do {f(k)}"},
                 {"do f(); while (a)", "do ?; a; ? do f()"},
                 {"__global__ void k(int a[], S& s = z) { return a; }",
                  "__global__ void k(a: [] = ?, s: &[] = ?) {return a}"}});
}

TEST(StatementReader, GoesOnAfterWhatItCannotRead) {
    expectTrees({{"This is my code:\nn = 5\nf(n);", "? | (n = 5) | f(n)"},
                 {"n = ) 1; m = 2;", "(n = ?) | (m = 2)"},
                 {"void f() { a = 1; if (a", "void f() {(a = 1), ?}"}});
}

TEST(StatementReader, ExpandsMacros) {
    expectTrees({{"#define AT(y, x) \\\n ((y) * W + x)\n#define W (n + 1)\na[AT(i, 2)];", "a[((i * (n + 1)) + 2)]"},
                 {"#define N N + 1\nf(N);", "f((N + 1))"}});
}

TEST(StatementReader, TakesAnyTokensAndAnyDepth) {
    expectAlways([] {
        const auto word =
            rc::gen::element<std::string>("a", "1", "int", "for", "if", "new", "sizeof", "enum", "(", ")", "[", "]",
                                          "{", "}", "<", ">", "<<<", "*", "=", ",", ";", "\n", "#", "define");
        const std::string source = joined(*rc::gen::container<std::vector<std::string>>(word), " ");
        const std::vector<Token> tokens = expandMacros(lex(source));
        RC_ASSERT(parseStatements(tokens).size() <= tokens.size());
    });
    const std::string deep = std::string(5000, '(') + "\nb = 1;";
    EXPECT_EQ(printed(parseStatements(lex(deep)).back()), "(b = 1)");
}

TEST(TextEdits, TakeAnyOrderAndKeepTheLines) {
    const std::string_view text = "f(a,\nb); g();";
    const std::vector<Token> tokens = lex(text);
    TextEdits edits(text);
    edits.insertAfter(tokens.back(), " h();");
    edits.replace(textOf(Tokens(tokens).subspan(2, 3)), "c");
    edits.insertBefore(tokens[2], "&");
    edits.replace(tokens[4].text, "overlaps");
    EXPECT_EQ(edits.result(), "f(&c\n); g(); h();");
}

} // namespace

} // namespace kp
