#include "device/profiles.h"
#include "formats/playground_file.h"
#include "model/apply_fix.h"
#include "plan/source_constants.h"

#include <gtest/gtest.h>

namespace kp {
namespace {

const Program withConstants{.files = {{.text = R"(
#define SUM 1 + 2 // Not in brackets.
#define PRODUCT SUM * 3
#define M_PI 3
#define SELF SELF
#define TEXT "four"
#ifndef TILE
#define TILE 16
#endif
#define AREA (TILE * TILE)
#ifdef WIDE
#define WIDTH 64
#else
#define WIDTH 32
#endif
static const unsigned int truncated = 7 / 2.0, later = truncated + 1;
constexpr auto half = 0.5f;
enum { Few = 3 };
int variable = 5;
)"},
                                      {"sizes.h", "constexpr std::size_t rows = AREA / 4;"}}};

/// The number, or else the message.
std::string outcomeOf(const std::string& expression, const std::string& more = "") {
    const Setup setup = parseSetup("format = 1\nprogram = true\nvalues.v = '" + expression + "'\n" + more).setup;
    const SetupCheck check = checkSetup(setup, &withConstants, simulatorProfiles().front());
    return check.findings.empty() ? formatNumber(check.values.at("values.v")) : check.findings[0].message;
}

bool says(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST(SourceConstants, HaveTheNumbersThatTheCompilerGivesThem) {
    EXPECT_EQ(outcomeOf("PRODUCT"), "7");
    EXPECT_EQ(outcomeOf("later * Few"), "12");
    EXPECT_EQ(outcomeOf("half"), "0.5");
    EXPECT_EQ(outcomeOf("rows"), "64");
}

TEST(SourceConstants, ChangeNothingThatHadAMeaning) {
    EXPECT_EQ(outcomeOf("TILE", "values.TILE = 8"), "8");
    EXPECT_EQ(outcomeOf("M_PI > 3"), "1");
}

TEST(SourceConstants, AreRefusedWhereTheirNumberIsInDoubt) {
    EXPECT_PRED2(says, outcomeOf("WIDTH"), "defined in several ways");
    EXPECT_PRED2(says, outcomeOf("AREA", "defines.TILE = 8"), "the set-up gives TILE to the compiler");
    EXPECT_PRED2(says, outcomeOf("TILE", "options = ['-DTILE=8']"), "the set-up gives TILE to the compiler");
    EXPECT_PRED2(says, outcomeOf("SELF"), "too long");
    EXPECT_PRED2(says, outcomeOf("TEXT"), "the source's TEXT cannot be used");
    EXPECT_PRED2(says, outcomeOf("variable"), "there is no value named variable");
    EXPECT_PRED2(says, outcomeOf("Few", "defines.COUNT = 'v'"), "a define cannot use");
}

TEST(SourceConstants, AnUnknownNameWaitsForTheCompileAndIsThenOfferedAsAValue) {
    kp::Setup setup = parseSetup("format = 1\nprogram = true\nvalues.v = '2 * size'\n").setup;
    const DeviceInfo& device = simulatorProfiles().front();
    EXPECT_TRUE(checkBeforeCompiling(setup, device).findings.empty());
    applyFix(checkSetup(setup, &withConstants, device).findings.at(0), setup);
    EXPECT_EQ(checkSetup(setup, &withConstants, device).numberAt("values.v"), 2);
}

} // namespace
} // namespace kp
