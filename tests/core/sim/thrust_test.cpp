// The real Thrust and CUB. Their build takes long, so all calls are in one program.
#include "model/verdict.h"
#include "support/program_of_cases.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Each call of mistakes() has a line and a vector of its own, so that each gets its own finding.
const std::string thrustCalls = R"(#include <cub/device/device_histogram.cuh>
#include <thrust/device_vector.h>
#include <thrust/gather.h>
#include <thrust/partition.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/unique.h>
using V = thrust::device_vector<int>;
struct Hash { __device__ int operator()(int v) const { return (v + 1) * 7919u % 1000; } };
struct Odd { __device__ bool operator()(int v) const { return v & 1; } };
struct Forgets { __device__ int operator()(int v) const { int sum; if (v % 3) sum = v; return sum + 1; } };
V counting(int n) { V v(n); thrust::sequence(v.begin(), v.end()); return v; }
auto through(V& v, V& map) { return thrust::make_permutation_iterator(v.begin(), map.begin()); }
void scatterTwice(int place) { V in = counting(1000), map = in, out(1000); map[place] = 0;
    thrust::scatter(in.begin(), in.end(), map.begin(), out.begin()); }
void mistakes(int n, bool repeats) { V in = counting(n), map = in, a(n), b(n), c(n), d = in, e(n); map[5] = repeats ? 3 : 5;
    thrust::scatter(in.begin(), in.end(), map.begin(), a.begin());
    thrust::transform(through(b, map), through(b, map) + n, through(b, map), Hash());
    thrust::inclusive_scan(in.begin(), in.end(), through(c, map));
    thrust::gather(map.begin(), map.end(), d.begin(), d.begin());
    thrust::fill(through(e, map), through(e, map) + n, 1); }
void algorithms(int n) { V keys = counting(n), values = keys, a(n), b(n), bins(1000);
    thrust::transform(keys.begin(), keys.end(), keys.begin(), Hash());
    thrust::sort_by_key(keys.begin(), keys.end(), values.begin());
    thrust::scatter(keys.begin(), keys.end(), values.begin(), a.begin());
    thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(), a.begin(), b.begin());
    thrust::inclusive_scan(a.begin(), a.end(), a.begin());
    thrust::reduce(a.begin(), a.end());
    thrust::copy_if(values.begin(), values.end(), b.begin(), Odd());
    thrust::partition(values.begin(), values.end(), Odd());
    size_t bytes = 0;
    cub::DeviceHistogram::HistogramEven(nullptr, bytes, keys.data().get(), bins.data().get(), 1001, 0, 1000, n);
    V scratch(bytes / 4 + 1);
    cub::DeviceHistogram::HistogramEven(scratch.data().get(), bytes, keys.data().get(), bins.data().get(), 1001, 0, 1000, n);
    thrust::unique(keys.begin(), keys.end()); }
struct Tenth { __device__ int operator()(int v) const { return v / 10; } };
void lookBack(int n) { V v = counting(n), ones(n, 1);
    thrust::transform(v.begin(), v.end(), v.begin(), Tenth());
    thrust::inclusive_scan(ones.begin(), ones.end(), ones.begin());
    if (thrust::unique(v.begin(), v.end()) - v.begin() != n / 10 || ones.back() != n) printf("wrong "); }
void forget(int n) { V v = counting(n); thrust::transform(v.begin(), v.end(), v.begin(), Forgets()); })";

enum ThrustCase : std::uint8_t { Correct, RepeatedIndex, RepeatInOtherBlock, SmallFunctor, LargeFunctor, LookBack };

PlaygroundRun runThrust(ThrustCase which) {
    static const ProgramOfCases cases(
        thrustCalls, {"algorithms(1000); algorithms(50000); mistakes(1000, false); mistakes(20000, false);",
                      "mistakes(20000, true);", "scatterTwice(256);", "forget(1000);", "forget(20000);",
                      "for (int i = 0; i < 40; ++i) lookBack(300000 + 10 * i);"});
    return cases.run(which);
}

TEST(Thrust, CorrectCallsDrawNothing) {
    const PlaygroundRun run = runThrust(Correct);
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_THAT(run.report.coverage.gaps, IsEmpty());
}

// A block reads the status and the sum of an earlier one in one access, while another core may be writing them.
TEST(Thrust, BlocksThatLookBackGetTheRightSums) {
    const PlaygroundRun run = runThrust(LookBack);
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.output, "");
}

TEST(Thrust, AnIndexThatOccursTwiceIsARace) {
    EXPECT_THAT(runThrust(RepeatedIndex).findingsText(),
                AllOf(ContainsRegex("error race at line 19[^\n]*writes[^\n]*within one call of Thrust"),
                      HasSubstr("error race at line 20"), HasSubstr("error race at line 21"),
                      HasSubstr("error race at line 22"), HasSubstr("warning race at line 23")));
    EXPECT_THAT(runThrust(RepeatInOtherBlock).findingsText(), HasSubstr("error race at line 17"));
}

TEST(Thrust, AFunctorThatIsNotCheckedInFullLeavesAGap) {
    EXPECT_THAT(runThrust(SmallFunctor).findingsText(), HasSubstr("error uninitialized-read at line 13"));
    const PlaygroundRun large = runThrust(LargeFunctor);
    EXPECT_THAT(large.report.coverage.gaps, ElementsAre(HasSubstr("more than 4,096 threads")));
    EXPECT_EQ(verdictOf(large.report).kind, RunVerdict::Kind::PartlyChecked);
}

} // namespace
} // namespace kp
