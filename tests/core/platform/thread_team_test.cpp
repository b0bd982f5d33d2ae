#include "platform/thread_team.h"

#include <gtest/gtest.h>
#include <optional>

namespace kp {
namespace {

TEST(ThreadTeam, AMemberThatWasLentComesBackToTheJobUnderWay) {
    ThreadTeam team(2);
    std::optional<ThreadTeam::Loan> loan(std::in_place, team);
    EXPECT_FALSE(team.isLent(0));
    EXPECT_TRUE(team.isLent(1));
    std::atomic<bool> hasWorked = false;
    team.run([&](unsigned member) {
        if (member == 0) {
            loan.reset();
            hasWorked.wait(false);
        } else if (!team.isLent(member)) {
            hasWorked = true;
            hasWorked.notify_one();
        }
    });
    EXPECT_TRUE(hasWorked);
}

TEST(ThreadTeam, DoesAllTheWorkWithEveryMemberLent) {
    ThreadTeam team(2);
    const ThreadTeam::Loan first(team);
    const ThreadTeam::Loan second(team);
    std::atomic<std::int64_t> done = 0;
    team.forRanges(1000, 7, [&](std::int64_t start, std::int64_t end) { done += end - start; });
    EXPECT_EQ(done, 1000);
}

} // namespace
} // namespace kp
