#include "perf/profile_words.h"

#include "model/wording.h"
#include "perf/request_cost.h"
#include "platform/format.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace kp {

namespace {

/// Lanes further apart than this are in different arrays.
constexpr std::int64_t largestArray = std::int64_t{1} << 39;

/// How the lanes' addresses lie.
struct Spread {
    int lanes = 0;
    int addresses = 0;
    std::int64_t stride = 0; ///< The commonest step in bytes from an active lane to the next…
    bool isRegular = false;  ///< …if at least half of the steps are that.
    int runs = 1;            ///< Of lanes that keep to it.
    std::int64_t lowest = 0;
    bool spansArrays = false;
    bool hasIdleBetween = false;
};

Spread spreadOf(const LaneAccesses& accesses) {
    std::vector<std::int64_t> places;
    for (int lane = 0; lane < warpSize; ++lane) {
        if (accesses.has(lane))
            places.push_back(accesses.places[lane]);
    }
    const std::set<std::int64_t> distinct(places.begin(), places.end());
    const std::uint32_t fromFirst = accesses.lanes >> std::countr_zero(accesses.lanes);
    Spread spread{.lanes = static_cast<int>(places.size()),
                  .addresses = static_cast<int>(distinct.size()),
                  .lowest = *distinct.begin(),
                  .spansArrays = *distinct.rbegin() - *distinct.begin() > largestArray,
                  .hasIdleBetween = (fromFirst & (fromFirst + 1)) != 0};
    std::map<std::int64_t, int> steps;
    for (std::size_t next = 1; next < places.size(); ++next)
        ++steps[std::abs(places[next] - places[next - 1])];
    if (steps.empty())
        return spread;
    const auto& [stride, count] = *std::ranges::max_element(steps, {}, [](const auto& step) { return step.second; });
    spread.stride = stride;
    spread.isRegular = 2 * count >= spread.lanes - 1;
    spread.runs = spread.lanes - count;
    return spread;
}

bool isStrided(const Spread& spread, int bytes) { return spread.isRegular && spread.stride > bytes; }

std::string describeStride(const Spread& spread) {
    return formatted("{} threads are {} apart", spread.hasIdleBetween ? "the active" : "neighbouring",
                     counted(spread.stride, "byte"));
}

std::string whyNoWaste(const WarpRequest& request, const Spread& spread) {
    const char* verb = request.isWrite ? "write" : "read";
    if (spread.lanes == 1)
        return "only one thread is active";
    if (spread.addresses == 1)
        return formatted("all {} threads {} the same address", spread.lanes, verb);
    if (request.isShared && request.cost > 1)
        return formatted("{} bytes a thread are served {} threads at a time, with no bank conflict", request.bytes,
                         lanesServedTogether(accessesOf(request)));
    if (request.isShared)
        return spread.addresses < spread.lanes ? "threads that meet in a bank want the same word of it"
                                               : "no bank is asked for two different words";
    if (spread.runs == 1 && spread.stride == request.bytes)
        return formatted("neighbouring threads {} neighbouring addresses", verb);
    return formatted("the threads {} {} that lie close together", verb,
                     counted(std::int64_t{spread.addresses} * request.bytes, "byte"));
}

std::string whySectors(const WarpRequest& request, const Spread& spread) {
    if (accessesOf(request).use == LaneAccesses::Use::Atomic)
        return formatted("{} threads update {} {}, and atomics at one address take turns", spread.lanes,
                         spread.addresses, spread.addresses == 1 ? "address" : "addresses");
    if (spread.spansArrays)
        return "the threads are in different arrays";
    if (isStrided(spread, request.bytes))
        return describeStride(spread);
    if (spread.isRegular && spread.runs == 1)
        return formatted("the first address lies {} into a sector", counted(spread.lowest % sectorBytes, "byte"));
    if (spread.isRegular && spread.stride == 0)
        return formatted("the threads want {} addresses that lie apart", spread.addresses);
    if (spread.isRegular)
        return formatted("the warp covers {} separate runs of addresses, which do not fill their sectors", spread.runs);
    return "the addresses are scattered";
}

std::string whyWavefronts(const LaneAccesses& accesses, const Spread& spread) {
    const bool isAtomic = accesses.use == LaneAccesses::Use::Atomic;
    const int together = lanesServedTogether(accesses);
    // The words that each part of the warp wants of each bank. Lanes of an atomic never share one.
    std::map<std::pair<int, std::int64_t>, std::set<std::int64_t>> wanted;
    for (int lane = 0; lane < warpSize; ++lane) {
        if (const std::int64_t word = accesses.places[lane] / bankBytes; accesses.has(lane))
            wanted[{lane / together, word % bankCount}].insert(isAtomic ? lane : word);
    }
    const auto& [where, words] =
        *std::ranges::max_element(wanted, {}, [](const auto& bank) { return bank.second.size(); });
    if (isAtomic)
        return formatted("{} threads update bank {}, and atomics take turns even at one address", words.size(),
                         where.second);
    const std::string conflict = formatted("bank {} is asked for {} different words", where.second, words.size());
    return isStrided(spread, accesses.bytes) ? formatted("{}, so {}", describeStride(spread), conflict) : conflict;
}

double ratio(std::int64_t part, std::int64_t whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 1;
}

std::string describeRequests(std::int64_t requests, std::string_view kind, std::int64_t cost, std::string_view unit,
                             std::int64_t ideal) {
    return formatted("{}, {}{}", counted(requests, kind), counted(cost, unit),
                     cost > ideal ? formatted(" where {} would do", withCommas(ideal)) : "");
}

} // namespace

std::string titleOf(const WarpRequest& request) {
    return formatted("{} {}", request.isWrite ? "Writes" : "Reads", request.array);
}

std::string explainCost(const WarpRequest& request) {
    const LaneAccesses accesses = accessesOf(request);
    const Spread spread = spreadOf(accesses);
    const std::string cost = counted(request.cost, request.isShared ? "wavefront" : "sector");
    if (request.cost <= request.idealCost)
        return formatted("{}, as few as can be: {}", cost, whyNoWaste(request, spread));
    return formatted("{} where {} would do: {}", cost, request.idealCost,
                     request.isShared ? whyWavefronts(accesses, spread) : whySectors(request, spread));
}

std::string hintFor(const WarpRequest& request) {
    const LaneAccesses accesses = accessesOf(request);
    const Spread spread = spreadOf(accesses);
    if (request.cost <= request.idealCost || spread.spansArrays)
        return {};
    if (accesses.use == LaneAccesses::Use::Atomic)
        return "combine the warp's values first, or spread them over more counters";
    if (!isStrided(spread, request.bytes))
        return {};
    if (spread.hasIdleBetween)
        return "give the work to neighbouring threads, on neighbouring elements";
    if (request.isShared)
        return spread.stride >= 16 * std::int64_t{request.bytes}
                   ? "if the warp goes down a column, make the rows one element longer"
                   : "let neighbouring threads take neighbouring elements, or an odd stride";
    if (spread.stride == request.elementBytes)
        return "keep each field of the elements in an array of its own";
    return spread.stride >= 16 * std::int64_t{request.bytes}
               ? "let threadIdx.x run along a row, or turn the data round in shared memory"
               : "let neighbouring threads take neighbouring elements";
}

std::string describeWarp(const WarpRequest& request) {
    return formatted("warp {} of block {} in {}", request.warp, formatPlace(request.block), request.kernel);
}

double sectorExcess(const LineProfile& line) { return ratio(line.globalSectors, line.idealGlobalSectors); }

double wavefrontExcess(const LineProfile& line) { return ratio(line.sharedWavefronts, line.idealSharedWavefronts); }

double activeLanes(const LineProfile& line) { return ratio(line.threadInstructions, line.instructions); }

std::vector<std::string> describeCounters(const LineProfile& line) {
    std::vector<std::string> sentences{
        formatted("{}, {:.3g} of 32 lanes active", counted(line.instructions, "instruction"), activeLanes(line))};
    if (line.branches > 0)
        sentences.push_back(formatted("{} of {} {} divergent", withCommas(line.divergentBranches),
                                      withCommas(line.branches), line.branches == 1 ? "branch" : "branches"));
    if (line.globalRequests > 0)
        sentences.push_back(describeRequests(line.globalRequests, "global request", line.globalSectors, "sector",
                                             line.idealGlobalSectors));
    if (line.sharedRequests > 0)
        sentences.push_back(describeRequests(line.sharedRequests, "shared request", line.sharedWavefronts, "wavefront",
                                             line.idealSharedWavefronts));
    return sentences;
}

} // namespace kp
