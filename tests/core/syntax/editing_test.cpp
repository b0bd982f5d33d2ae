#include "syntax/definitions.h"
#include "syntax/indentation.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

#include <gtest/gtest.h>

namespace kp {
namespace {

/// Each line must be where indentationFor() puts it, but for the one that first shows the text's habits.
void expectIndented(std::string_view text, std::size_t firstLine = 0) {
    const std::vector<std::string_view> lines = splitLines(text);
    for (const std::string_view line : std::span(lines).subspan(firstLine)) {
        if (!line.starts_with('#')) {
            EXPECT_EQ(indentationFor(text.substr(0, offsetIn(text, line)), line) + std::string(trimmed(line)), line);
        }
    }
}

TEST(Indentation, FollowsHeadsBracesBracketsAndLabels) {
    expectIndented(R"(template <int N>
__global__ void k(float* a,
                  int n) {
    if (n > 0) // { in a comment
        for (int i = 0;
             i < n; ++i)
            if (a[i] == '}')
                a[i] = 1;
            else if (i > 2)
                a[i] = 2;
            else
                a[i] = 3;
    // done
#pragma unroll
    for (;;) break;
    do
        --n;
    while (n > 0);
    float sum = a[0] +
        a[1];
    if (n &&
        sum) {
        f(
            1, [&] {
                g();
            });
    } else {
        int list[] = {
            1, 2,
            3};
    }
    switch (n) {
        case 1:
            break;
        default:
            return;
    }
}
int next;
)");
}

TEST(Indentation, TakesUpTheHabitsOfTheText) {
    expectIndented("void f() {\n\tif (a)\n\t\tb();\n\tc();\n}\n", 2);
    expectIndented("void f()\n{\n  if (a)\n  {\n    b();\n  }\n}\n", 3);
    EXPECT_EQ(indentationFor("}}) ]; else\n", "x"), "    ");
}

/// `$` stands before a use of a name. The result is the text from its definition on, or "none".
std::string definitionFor(std::string text, std::string_view header = "") {
    const std::size_t use = text.find('$');
    text.erase(use, 1);
    const std::array<std::string_view, 2> texts{text, header};
    const std::optional<Definition> found = findDefinition(texts, nameAt(text, use), use);
    return found ? std::string(texts.at(found->text).substr(found->offset, 6)) : "none";
}

TEST(Indentation, IsGivenBackToCodeButNotToStringsCommentsOrDirectives) {
    constexpr std::string_view flat = "void f() {\n// why\nif (a)\nb = R\"(\n x)\";\n\n#define M \\\n 1\n"
                                      "/* one\n two */\nc();\n  }";
    EXPECT_EQ(edited(flat, reindentationOf(flat)),
              "void f() {\n    // why\n    if (a)\n        b = R\"(\n x)\";\n\n#define M \\\n 1\n"
              "/* one\n two */\n    c();\n}");
}

TEST(Definitions, AreFoundInScope) {
    EXPECT_EQ(definitionFor("int a = 1; void f(int a, int b) { { int a = 2; } g(b * a); $a; }"), "a, int");
    EXPECT_EQ(definitionFor("void f(int n) { int x = g(1, 2), *y = 0; g(x, y); $y; }"), "y = 0;");
    EXPECT_EQ(definitionFor("void f() { for (int i = 0; i < 9; ++i) h = g * i; return $i; }"), "i = 0;");
    EXPECT_EQ(definitionFor("void f() { std::vector<int> v(3); $v; }"), "v(3); ");
    EXPECT_EQ(definitionFor("template <int N> void f() { $N; }"), "N> voi");
    EXPECT_EQ(definitionFor("void g(); void f() { $g(); }", "void g() {}"), "g() {}");
    EXPECT_EQ(definitionFor("void f(int mass) { p.$mass; }", "struct P { float x, mass; };"), "mass; ");
    EXPECT_EQ(definitionFor("int a = $TILE;", "#define TILE 1\n"), "TILE 1");
    EXPECT_EQ(definitionFor("void g() { int i; } void f() { $i; }"), "none");
    EXPECT_EQ(nameAt("// a\n\"b\"", 3), "");
}

TEST(OpenCalls, CountArgumentsPastInnerBrackets) {
    const auto describe = [](std::string_view text) {
        const std::optional<OpenCall> call = openCallAtEndOf(text);
        return call ? call->name + ' ' + std::to_string(call->argument) : "none";
    };
    EXPECT_EQ(describe("f(a, g(1, 2), \",\", (b + c[i"), "f 3");
    EXPECT_EQ(describe("k<8><<<dim3(1, 2), "), "<<< 1");
    EXPECT_EQ(describe("k<8><<<1, 2>>>(a, "), "k 1");
    EXPECT_EQ(describe("f(a); b, "), "none");
    EXPECT_EQ(parameterOf("__global__ void __launch_bounds__(64) k(Pair<int, int> p, int n)", 1), "int n");
    EXPECT_EQ(parameterOf("#define F(a, b) g(b)", 1), "b");
    EXPECT_EQ(parameterOf("void f()", 0), "");
}

} // namespace
} // namespace kp
