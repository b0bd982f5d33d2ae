#include "formats/loaded_playground.h"
#include "platform/encoding.h"
#include "platform/resources.h"
#include "support/input_error.h"
#include "support/property.h"
#include "support/scratch_folder.h"
#include "syntax/text.h"

namespace kp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view everyKey = R"(format = 1
# why not
title = "Wärme"
device = "sim:t4"
timeout = 2.5
values = { zeta = 1, alpha = "zeta * 2", half = 0.5 }
defines = { TILE = "alpha" }
options = ["--use_fast_math"]
symbols = { mask = "w" }
[buffers]
w = { type = "float", shape = 3, data = [1, 2.0, "1.0 / 3"] }
u = { type = "P", shape = [2, "zeta"], pitch = 8, init = { at = { x = "i" }, mass = 1 } }
v = { type = "int", shape = 4, file = "v.npy", expect = "i", expect_where = "i > 0", tolerance = 1e-3 }
[textures]
t = { buffer = "w", dims = 2, address = "wrap", filter = "linear", normalized = true }
[[launch]]
phase = "before"
kernel = "fill<4, float>"
grid = [1, 2]
block = 32
shared = "4 * 32"
args = ["w + 1", { x = 1 }]
[[launch]]
for = { j = 3 }
[[launch.launch]]
kernel = "step"
[loop]
count = 9
swap = [["u", "v"], ["a", "b"]]
watch = "u"
measure = "w[0]"
until = 1e-5
)";

TEST(PlaygroundFile, ReadsEveryKeyInTheOrderOfTheText) {
    const ParsedSetup parsed = parseSetup(everyKey);
    ASSERT_TRUE(parsed.findings.empty()) << parsed.findings[0].message;
    const kp::Setup& setup = parsed.setup;
    EXPECT_THAT(setup.values,
                ElementsAre(NamedExpr{"zeta", "1"}, NamedExpr{"alpha", "zeta * 2"}, NamedExpr{"half", "0.5"}));
    EXPECT_THAT(*setup.buffers[0].data, ElementsAre("1", "2.0", "1.0 / 3"));
    EXPECT_EQ(setup.buffers[1].init.fields[0].fields[0].expression, "i");
    EXPECT_EQ(setup.buffers[2].expectWhere, "i > 0");
    EXPECT_TRUE(setup.textures[0].normalized);
    EXPECT_EQ(setup.launches[0].phase, Phase::Before);
    EXPECT_EQ(kernelLaunches(setup).back()->kernel, "step");
    EXPECT_THAT(setup.loop.swaps, ElementsAre(SwapSpec{"u", "v"}, SwapSpec{"a", "b"}));
    EXPECT_THAT(setup.comments, ElementsAre("# why not"));
    EXPECT_EQ(parseSetup(writeSetup(setup)).setup, setup);
}

TEST(PlaygroundFile, SamplesAreSavedAsTheyCame) {
    ASSERT_GE(resourcesUnder("samples/").size(), 3);
    for (const Resource& sample : resourcesUnder("samples/")) {
        const PlaygroundText text = splitPlayground(sample.text);
        EXPECT_EQ(joinPlayground(text.source, *text.setup), sample.text) << sample.path;
        const kp::Setup setup = parseSetup(*text.setup).setup;
        EXPECT_EQ(parseSetup(writeSetup(setup)).setup, setup) << sample.path;
    }
}

TEST(PlaygroundFile, WindowsEncodingsAndLineEndsGiveTheSameText) {
    const std::string windows1252 = "// W\xE4rme\r\n\r\n//| format = 1\r\n";
    std::string utf16 = "\xFF\xFE";
    for (const char c : windows1252)
        utf16 += {c, '\0'};
    const std::string utf8 = "// Wärme\r\n\r\n//| format = 1\r\n";
    for (const std::string& bytes : {windows1252, utf16, "\xEF\xBB\xBF" + utf8}) {
        const PlaygroundText text = splitPlayground(bytes);
        EXPECT_EQ(text.source, "// Wärme\n");
        EXPECT_EQ(joinPlayground(text.source, text.setup.value_or(""), text.crlf), utf8);
    }
    EXPECT_THAT([] { splitPlayground({"\x7F\x45LF\0\0\0", 7}); }, isRefusedWith("not a text file"));
    EXPECT_THAT([&] { splitPlayground(utf16.substr(0, 9)); }, isRefusedWith("cut short"));
}

TEST(PlaygroundFile, ACommentInAnotherEncodingKeepsItsBytes) {
    // Shift JIS, whose 0x81 is no character of Windows-1252.
    const std::string bytes = "// \x81\x40\x93\xFA\nint a;\n";
    EXPECT_EQ(convertText(decodeText(bytes), "UTF-8", encodingOf(bytes)), bytes);
}

TEST(PlaygroundFile, WhatCouldSteerATerminalIsNotPrinted) {
    EXPECT_EQ(printable("ä\t\x1B[2J\xC2\x9B\xFF\xE2\x82"), "ä\t\uFFFD[2J\uFFFD\uFFFD\uFFFD\uFFFD");
}

TEST(PlaygroundFile, UnknownKeysAreAWarningAndSurviveSaving) {
    const ParsedSetup parsed = parseSetup("format = 1\n[loop]\ncounts = { a = [1, 'x'] }\n");
    ASSERT_EQ(parsed.findings.size(), 1);
    EXPECT_EQ(parsed.findings[0].severity, Severity::Warning);
    EXPECT_THAT(parsed.findings[0].hint, HasSubstr("did you mean count"));
    EXPECT_THAT(writeSetup(parsed.setup), HasSubstr(R"(counts = { "a" = [1, "x"] })"));
}

TEST(PlaygroundFile, AHalfTypedTableHeadingIsAnErrorOnItsLine) {
    for (const std::string heading : {"[", "[[", "[[\n", "[ =", "[[.", "[a.", "[a.]", "[[a]", "[#"}) {
        const ParsedSetup parsed = parseSetup("format = 1\n" + heading + "\n");
        ASSERT_EQ(parsed.findings.size(), 1) << heading;
        EXPECT_EQ(parsed.findings[0].line, 2) << heading;
    }
}

TEST(PlaygroundFile, ALetterBeyondAsciiIsNoSpace) {
    EXPECT_EQ(parseSetup("format = 1\ntitle = é\n").findings.at(0).line, 2);
    EXPECT_EQ(parseSetup("format = 1\ntitle = \"\"\"\\\n  été\"\"\"\n").setup.title, "été");
}

TEST(PlaygroundFile, ANewerFormatIsRefusedEvenIfItIsNoToml) {
    const ParsedSetup parsed = parseSetup("format = 2\nsomething new <<<\n");
    EXPECT_TRUE(parsed.newerFormat);
    ASSERT_EQ(parsed.findings.size(), 1);
    EXPECT_THAT(parsed.findings[0].message, HasSubstr("has format 2"));
}

TEST(PlaygroundFile, FindingsGetTheLinesOfTheFileWhereverTheSetupStands) {
    const ScratchFolder folder;
    const LoadedPlayground loaded = loadPlayground(
        folder.write("a.cu", "//| format = 1\n//| [[launch]]\nint a;\n//| kernel = 3\n//| grid = [1, 0]\nint b;\n"));
    EXPECT_EQ(loaded.text.sourceInPlace, "\n\nint a;\n\n\nint b;\n");
    ASSERT_EQ(loaded.parsed.findings.size(), 1);
    EXPECT_EQ(loaded.parsed.findings[0].line, 4);
    for (const auto& [field, line] : {std::pair{"launch.0.grid.1", 5}, {"launch.0.block", 2}, {"loop", 0}}) {
        Finding finding{.field = field};
        loaded.locate(finding);
        EXPECT_EQ(finding.line, line) << field;
    }
}

/// Text that is awkward for TOML, or looks like a number.
std::string anyText() {
    static const std::vector<std::string> pieces{
        "a",  "n", "0",    "1",   "7",    ".", "e", "-", "+", " ", "\"", "'",  "\\",  "\n",    "\r",    "#",
        "\t", "é", "\x7F", "//|", "true", "=", "_", "[", "}", ",", "x",  "😀", "inf", "1e-05", "\"\"\""};
    std::string text;
    for (int count = *rc::gen::inRange(0, 5); count > 0; --count)
        text += *rc::gen::elementOf(pieces);
    return text;
}

template <class Make> auto several(Make make) {
    std::vector<decltype(make())> items(*rc::gen::inRange(0, 4));
    std::ranges::generate(items, make);
    return items;
}

/// Keys of a table must differ.
template <class Make> auto severalNamed(Make make) {
    auto items = several(make);
    for (std::size_t k = 0; k < items.size(); ++k)
        items[k].name = anyText() + static_cast<char>('Z' - k);
    return items;
}

std::vector<NamedExpr> anyNamedExpressions() {
    return severalNamed([] { return NamedExpr{.value = anyText()}; });
}

ValueSpec anyValue(int depth = 0) {
    if (depth == 2 || *rc::gen::inRange(0, 3) < 2)
        return {.expression = anyText()};
    return {.isTable = true, .fields = severalNamed([&] { return anyValue(depth + 1); })};
}

LaunchSpec anyLaunch(int depth = 0) {
    return {.kernel = anyText(),
            .grid = several(anyText),
            .shared = anyText(),
            .args = several([] { return anyValue(); }),
            .repeat = anyNamedExpressions(),
            .nested = depth == 1 ? std::vector<LaunchSpec>() : several([&] { return anyLaunch(depth + 1); }),
            .phase = *rc::gen::element(Phase::Before, Phase::Loop, Phase::After)};
}

kp::Setup anySetup() {
    const auto buffer = [] {
        return BufferSpec{.type = anyText(), .shape = several(anyText), .init = anyValue(), .data = several(anyText)};
    };
    return {.title = anyText(),
            .timeout = anyText(),
            .values = anyNamedExpressions(),
            .options = several(anyText),
            .buffers = severalNamed(buffer),
            .textures = severalNamed([] { return TextureSpec{.dims = anyText(), .address = anyText()}; }),
            .launches = several([] { return anyLaunch(); }),
            .loop = {.count = anyText(), .swaps = several([] { return SwapSpec{anyText(), anyText()}; })}};
}

TEST(PlaygroundFile, AnySetupSurvivesSavingAndOpening) {
    expectAlways([] {
        const kp::Setup setup = anySetup();
        const std::string file = joinPlayground("__global__ void k() {}\n", writeSetup(setup));
        RC_LOG(file);
        const PlaygroundText text = splitPlayground(file);
        const ParsedSetup parsed = parseSetup(text.setup.value_or(""));
        RC_ASSERT(text.source == "__global__ void k() {}\n");
        RC_ASSERT(parsed.findings.empty());
        RC_ASSERT(parsed.setup == setup);
    });
}

TEST(SetupFromAWebPage, MayHaveNoBreakSpaces) {
    const PlaygroundText text =
        splitPlayground("// a\u00A0z\n//|\u00A0format = 1\n//| \u00A0title =\u00A0'a\u00A0z'\n");
    EXPECT_EQ(text.source, "// a\u00A0z\n");
    EXPECT_EQ(parseSetup(text.setup.value()).setup.title, "a\u00A0z");
}

} // namespace
} // namespace kp
