#include "syntax/line_diff.h"

#include <gmock/gmock.h>
#include <random>

namespace kp {
namespace {

TEST(LineDiff, TakesAReplacedLineForTheOneThatItWas) {
    EXPECT_THAT(earlierLines(diffLines("a\nb\nc\nd", "new\na\nB\nc\nmore\nd")),
                testing::ElementsAre(0, 0, 1, 2, 3, 0, 4));
}

TEST(LineDiff, HoldsBothTextsWhole) {
    std::mt19937 random(16); // NOLINT(cert-msc51-cpp,bugprone-random-generator-seed)
    const auto anyText = [&] {
        std::string text = "end";
        for (auto lines = random() % 8; lines > 0; --lines)
            text.insert(0, {static_cast<char>('a' + random() % 3), '\n'});
        return text;
    };
    for (int turn = 0; turn < 500; ++turn) {
        const std::string before = anyText();
        const std::string after = anyText();
        std::string old;
        std::string now;
        for (const DiffLine& line : diffLines(before, after)) {
            old += line.before ? std::string(line.text) + '\n' : "";
            now += line.after ? std::string(line.text) + '\n' : "";
        }
        ASSERT_EQ(old, before + '\n');
        ASSERT_EQ(now, after + '\n');
    }
}

} // namespace
} // namespace kp
