#include "compile/compile.h"
#include "formats/playground_file.h"
#include "paste/damage.h"
#include "paste/selection.h"
#include "platform/files.h"
#include "support/kpad_process.h"
#include "support/property.h"
#include "syntax/text.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using testing::HasSubstr;
using testing::Not;

Paste read(std::string text, PasteRequest request = {}) {
    request.text = std::move(text);
    return readPaste(request, compile);
}

/// Without the compiler, which would otherwise take back a wrong repair of clean code.
std::string repairedByText(const std::string& text) {
    const PasteRequest request;
    paste::RepairedText repaired(text, request);
    paste::repairDamage(repaired);
    paste::selectCode(repaired, 0);
    return repaired.text();
}

std::string kernel(const std::string& body) { return "__global__ void k(float* a, int n, int i) {\n" + body + "\n}\n"; }

TEST(Paste, WhatForumsDoIsUndone) {
    const std::pair<std::string, std::string> cases[] = {
        {"if (i &lt; n &amp;&amp; n &amp;gt; 0) a[i] = 1;", "if (i < n && n > 0) a[i] = 1;"},
        {"printf(“%d – %c”, n – 1, ‘x’);", "printf(\"%d – %c\", n - 1, 'x');"},
        {"while (n– > 0) i–;", "while (n-- > 0) i--;"},
        {"a[i]\u00A0= 0; // a\u00A0b", "a[i] = 0; // a\u00A0b"},
        {"extern **shared** float s[];", "extern __shared__ float s[];"},
        {"a** = a**-1;", "a[i] = a[i]-1;"},
        {"i = blockIdx.xblockDim.x; / which one /", "i = blockIdx.x*blockDim.x; /* which one */"},
        {"`a[0] = 1;`[b]a\\[i\\] = 2;[/b]", "a[0] = 1;a[i] = 2;"},
        {"\x1B[32ma[i]\x1B[0m = 0;", "a[i] = 0;"},
        {"a[i] = 0; <-- here", "a[i] = 0; // <-- here"},
        {"pragma unroll\nfor (;;) {}", "#pragma unroll\nfor (;;) {}"}};
    for (const auto& [damaged, whole] : cases)
        EXPECT_EQ(repairedByText(kernel(damaged)), kernel(whole));
}

TEST(Paste, CodeIsFoundInItsWrapping) {
    const std::string code = "__global__ void k(int* a) {\na[0] = 4 % 3;\n}";
    for (const std::string& post :
         {"It's a global problem: " + code + " Isn't it?", "```cuda\n" + code + "```", "[code]" + code + "[/code]",
          std::string("1 __global__ void k(int* a) {\n2 a[0] = 4 % 3;\n3 }"),
          std::string("> global void k(int* a) {\n> a[0] = 4 % 3;\n> }\nk<<<1, 1>>>(a);"),
          std::string("n = 4\nm = Module('''__global__ void k(int* a) {\na[0] = %(N)d %% 3;\n}''' % {'N': n})"),
          std::string("s = f'''\n__global__ void k(int* a) {{\na[0] = {n} % 3;\n}}'''\nn = 4"),
          std::string("String s = \"__global__ void k(int* a) {\\n\" +\n\"a[0] = 4 % 3;\" + \"\\n}\";")})
        EXPECT_THAT('\n' + repairedByText(post), HasSubstr(code)) << post;
}

TEST(Paste, TheCompilerLeadsToTypos) {
    const Paste paste =
        read("#include <my_project.h>\n" + kernel("float t = 0\nf (i < n) { t+ = twice(a[in]); }\nsyncthreads();") +
             "with this helper function:\n__device__ float twice(float x) { return 2x; }\n");
    EXPECT_TRUE(paste.compiles);
    for (const char* part : {"// #include", "t = 0;\nif (i < n) { t+= twice(a[i*n]); }\n__syncthreads();", "2*x"})
        EXPECT_THAT(paste.source, HasSubstr(part));
}

TEST(Paste, APostersOwnErrorIsLeft) {
    for (const std::string& source : {kernel("a[threadIdx] = 1;"), kernel("a[i] = (1 + ;"), kernel("aa[i] = 1;")}) {
        const Paste paste = read(source);
        EXPECT_FALSE(paste.compiles);
        EXPECT_EQ(paste.source, source);
    }
}

TEST(Paste, WhatWasLeftOutIsSupplied) {
    const Paste paste = read("__global__ void k(cuComplex* s, float* a) {\na[0] = cuCabsf(*s) * weights[1];\n}\n");
    EXPECT_TRUE(paste.compiles);
    EXPECT_THAT(paste.source, HasSubstr("#include <cuComplex.h>\n__constant__ float weights["));
    EXPECT_EQ(paste.pastedLine(3), 2);
}

TEST(Paste, EachRepairCanBeDeclinedAlone) {
    const std::string post = kernel("a[i] = n – 1;\na[0] = n – 2;");
    const Paste paste = read(post);
    ASSERT_EQ(paste.repairs.size(), 2);
    EXPECT_EQ(paste.repairs[1].line, 3);
    EXPECT_EQ(paste.repairs[1].before, "a[0] = n – 2;");
    EXPECT_EQ(paste.repairs[1].after, "a[0] = n - 2;");
    const Paste declined = read(post, {.reversed = {paste.repairs[0].key()}});
    EXPECT_EQ(declined.source, kernel("a[i] = n – 1;\na[0] = n - 2;"));
    EXPECT_FALSE(declined.repairs.at(0).isApplied);
}

TEST(Paste, LostBracesAreOnlyOfferedAndGoWhereTheIndentationSays) {
    const std::string post = "__global__ void k(int* a) {\n  if (a) {\n    a[0] = 1;\n  __syncthreads();\n";
    const Paste paste = read(post);
    EXPECT_EQ(paste.source, post);
    EXPECT_TRUE(hasErrors(paste.findings));
    EXPECT_THAT(read(post, {.reversed = {paste.repairs.at(0).key()}}).source,
                HasSubstr("= 1; }\n  __syncthreads(); }"));
    EXPECT_TRUE(hasErrors(read(post + "a[1] =", {.takesOffers = true}).findings));
}

TEST(Paste, AThreadOffersItsVersions) {
    const std::string thread =
        "#define V 1\n" + kernel("a[i] = V;") + "No, do it like this:\n" + kernel("a[i] = V + 1;");
    const Paste second = read(thread, {.choice = 1});
    ASSERT_EQ(second.choices.size(), 2);
    EXPECT_EQ(second.choices[1].line, 6);
    EXPECT_THAT(second.source, testing::StartsWith("#define V 1\n// __global__"));
    EXPECT_THAT(second.source, HasSubstr("\na[i] = V + 1;"));
    EXPECT_THAT(read(thread).source, HasSubstr("\n// a[i] = V + 1;"));
    EXPECT_THROW(read(thread, {.choice = 2}), InputError);
}

TEST(Paste, OldFormsGetANoteAndNoChange) {
    const std::string source = kernel("a[i] = __shfl_down(a[i], 1);");
    const Paste paste = read(source);
    EXPECT_EQ(paste.source, source);
    EXPECT_THAT(paste.repairs.at(0).message, HasSubstr("__shfl_down_sync"));
}

TEST(Paste, APostedPlaygroundComesBackExactly) {
    const std::string playground = kernel("a[i] = 1; // ``` &lt;") + "\n//| format = 1\n//| values = { n = 7 }\n";
    const Paste paste = read("See this:\n\n````cuda\n" + playground + "````\n\n- line 2: an error\n");
    EXPECT_EQ(joinPlayground(paste.source, paste.setupText), playground);
    EXPECT_EQ(paste.pastedLine(2), 5);
    EXPECT_FALSE(isPaste(playground));
}

TEST(Paste, KpadCountsLinesInThePastedText) {
    const ScratchFolder folder;
    folder.write("post.txt",
                 "On my GT 755M:\r\n\r\nThis: #define AT -1 global void k(int *a) {\r\na[AT] = 1;\r\n}\r\n");
    const nlohmann::json report = nlohmann::json::parse(runKpad(folder, "run post.txt --json").output);
    EXPECT_EQ(report["device"]["id"], "sim:gt755m");
    EXPECT_EQ(report["findings"][0]["line"], 4);
    EXPECT_EQ(report["repairs"].back()["line"], 3);
    EXPECT_THAT(runKpad(folder, "check post.txt --device sim:t4").diagnostics,
                testing::AllOf(HasSubstr("post.txt:3: repair: restored the underscores"), HasSubstr("T4")));

    folder.write("post.cu", runKpad(folder, "paste post.txt").output);
    EXPECT_THAT(runKpad(folder, "run post.cu").diagnostics,
                testing::AllOf(HasSubstr("[out-of-bounds]"), Not(HasSubstr("repair"))));
    folder.write("answer.md", runKpad(folder, "post post.cu").output);
    EXPECT_EQ(splitPlayground(runKpad(folder, "paste answer.md").output).setup,
              splitPlayground(folder.read("post.cu")).setup);
    EXPECT_EQ(runKpad(folder, "paste post.txt --choice 2").status, 2);
}

TEST(Paste, TheProjectsOwnSourcesPassThrough) {
    int tried = 0;
    for (const char* folder : {"/samples", "/tests/cases"}) {
        for (const auto& entry :
             std::filesystem::recursive_directory_iterator(KERNELPAD_SOURCE_DIR + std::string(folder))) {
            if (entry.path().extension() != ".cu")
                continue;
            const std::string source = splitPlayground(readFile(entry.path(), maxPlaygroundBytes)).source;
            EXPECT_EQ(repairedByText(source), source) << entry.path();
            ++tried;
        }
    }
    EXPECT_GT(tried, 50);
}

/// Each looks like some damage, and is sound.
constexpr std::string_view soundDeclarations[] = {
    "// It's “global” – see [code] &lt; `this`\n",
    "/* 1 one\n2 two\n3 three; f(x)\n```\n*/\n",
    "#define TWICE(x) \\\n  ((x) * 2)\n",
    "#define KERNEL(name) extern \"C\" __global__ void name(int* p) { *p = 1; }\n",
    "#include <stdio.h>\n",
    "struct device { int shared, global; };\n",
    "template <class T>\n__device__ T least(T a, T b) { return a < b ? a : b; }\n",
    "__constant__ int table[] = {\n1,\n2,\n3,\n4};\n",
    "namespace inner {\nenum Kind { first, second };\n}\n",
    "typedef float (*Map)(float);\nusing Real = float;\n"};
constexpr std::string_view soundStatements[] = {
    "{ int lt = 1; i = i&lt; }",
    "{ int global = 1, shared = global; i = shared; }",
    "{ float **p = &a; a[0] = n**a + **p; }",
    "{ int b = 0, code = 0; a[b] = a[code] / a[i]; }",
    "printf(\"“%c” – &amp; ```\\n\", '\"');",
    "i = n\n> 1\n? 2\n: 3;",
    "i = i << 2 >> (n);",
    "{ int include = 1, define = 2;\ninclude = define;\ndefine = include; }",
    "#if 1\ni++;\n#else\ni--;\n#endif",
    "a[i] = 1'000 + '\\''; // don't"};

TEST(Paste, CleanCodePassesThroughByteForByte) {
    std::string all;
    for (const std::string_view declaration : soundDeclarations)
        all += declaration;
    std::string statements;
    for (const std::string_view statement : soundStatements)
        statements.append(statement) += '\n';
    all += kernel(statements);
    const Paste paste = read(all);
    EXPECT_TRUE(paste.compiles);
    EXPECT_EQ(paste.source, all);

    expectAlways([] {
        std::string source, body;
        for (const std::size_t at : *rc::gen::unique<std::vector<std::size_t>>(
                 *rc::gen::inRange<std::size_t>(0, 4),
                 rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, std::size(soundDeclarations)))))
            source.append(soundDeclarations[at]).append(*rc::gen::inRange(0, 3), '\n');
        for (int count = *rc::gen::inRange(0, 8); count > 0; --count)
            body.append(*rc::gen::inRange(0, 5), ' ')
                .append(*rc::gen::elementOf(std::vector(std::begin(soundStatements), std::end(soundStatements)))) +=
                '\n';
        source += kernel(body);
        RC_ASSERT(repairedByText(source) == source);
    });
}

TEST(Paste, AnyTextIsReadAndKeepsItsLineMap) {
    const std::vector<std::string> bits{"global",     "__global__ void k(int* a) {",
                                        "}",          "{",
                                        "(",          ")",
                                        "\n",         " ",
                                        "#",          "define",
                                        "include",    "<",
                                        ">",          "<<",
                                        ">>",         "**",
                                        "\"",         "'''",
                                        "'",          "“",
                                        "–",          "/",
                                        "//",         "/*",
                                        "*/",         "\\",
                                        "[code]",     "[",
                                        "]",          "1",
                                        ";",          "=",
                                        "int main()", "...",
                                        "%(",         "$",
                                        "a",          "&lt;",
                                        "```",        "R\"",
                                        "template",   "operator",
                                        "struct",     "namespace",
                                        "%",          "+",
                                        "threadIdx"};
    expectAlways([&] {
        for (int round = 0; round < 10; ++round) {
            std::string text;
            for (const std::string& bit : *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(bits)))
                text += bit;
            const PasteRequest request{.takesOffers = true};
            paste::RepairedText repaired(text + '\n', request);
            paste::repairDamage(repaired);
            paste::selectCode(repaired, 0);
            RC_ASSERT(std::ssize(repaired.pastedLines()) == std::ranges::count(repaired.text(), '\n') + 1);
            RC_ASSERT(std::ranges::is_sorted(repaired.pastedLines()));
        }
    });
}

} // namespace
} // namespace kp
