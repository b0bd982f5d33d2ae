#include "platform/resources.h"
#include "support/playground_run.h"

#include <algorithm>

namespace kp {
namespace {

/// A sample of "Forum problems", which a test edits as its comment advises.
class Sample {
public:
    explicit Sample(const std::string& name) : m_text(resource("samples/forum_problems/" + name + ".cu")) {}

    Sample& edit(std::string_view before, std::string_view after) {
        m_text.replace(m_text.rfind(before), before.size(), after);
        return *this;
    }
    /// For a mend that the comment spells out.
    Sample& mend(std::string_view before, std::string_view after) {
        EXPECT_LT(m_text.find(after), m_text.find("__global__")) << after;
        return edit(before, after);
    }
    PlaygroundRun run(const std::string& device = "sim") const { return PlaygroundRun(m_text, {.device = device}); }

private:
    std::string m_text;
};

Finding findingOf(const PlaygroundRun& run, FindingKind kind) {
    const auto found = std::ranges::find(run.report.findings, kind, &Finding::kind);
    if (found == run.report.findings.end())
        throw std::runtime_error("there are only these findings: " + run.findingsText());
    return *found;
}

TEST(ForumSamples, AnOverrunSurfacesLate) {
    Sample sample("late_overrun");
    EXPECT_EQ(findingOf(sample.run(), FindingKind::OutOfBounds).iteration, 951);
    const PlaygroundRun mended = sample.mend("if (i < length)", "if (i < length && start + i < size)").run();
    EXPECT_EQ(mended.findingsText(), "");
    EXPECT_EQ(mended.report.loop.iterations, 1000);
}

TEST(ForumSamples, OneThreadTooManyPassesTheRows) {
    EXPECT_EQ(findingOf(Sample("row_pointers").run(), FindingKind::OutOfBounds).index, 15);
    EXPECT_EQ(Sample("row_pointers").edit("block = 32", "block = 15").run().findingsText(), "");
    EXPECT_EQ(Sample("row_pointers").mend("if (cluster > clusters)", "if (cluster >= clusters)").run().findingsText(),
              "");
}

TEST(ForumSamples, OnlyTheSecondRangeOutlastsTheWatchdog) {
    Sample sample("watchdog");
    const PlaygroundRun slow = sample.run("sim:gt755m");
    EXPECT_EQ(slow.report.findings.size(), 1);
    EXPECT_EQ(findingOf(slow, FindingKind::Watchdog).launch, 1);
    const PlaygroundRun mended = sample.mend("d < number", "d * d <= number").run("sim:gt755m");
    EXPECT_EQ(mended.findingsText(), "");
    EXPECT_EQ(mended.numbers("highPrimes"), slow.numbers("highPrimes"));
}

TEST(ForumSamples, AStoreOutsideTheGuardWaitsBehindTheBlockSize) {
    Sample sample("block_too_large");
    EXPECT_EQ(findingOf(sample.run(), FindingKind::LaunchConfig).severity, Severity::Error);
    EXPECT_EQ(findingOf(sample.edit("tile = 512", "tile = 16").run(), FindingKind::OutOfBounds).buffer, "product");
    sample.edit("    }\n    product[row * n + column] = total;", "product[row * n + column] = total; }");
    EXPECT_EQ(sample.run().findingsText(), "");
}

TEST(ForumSamples, ATextureHidesAnOverrun) {
    Sample sample("legacy_texture");
    const PlaygroundRun wrong = sample.run();
    EXPECT_EQ(findingOf(wrong, FindingKind::OutOfBounds).severity, Severity::Warning);
    EXPECT_EQ(findingOf(wrong, FindingKind::Mismatch).buffer, "u");
    EXPECT_EQ(sample.mend("y > n - 1", "y >= n - 1").run().findingsText(), "");
}

} // namespace
} // namespace kp
