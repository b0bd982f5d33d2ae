#include "perf/estimate_words.h"

#include "device/profiles.h"
#include "model/kernel_name.h"
#include "model/wording.h"
#include "perf/estimate/card.h"
#include "perf/profile_words.h"
#include "platform/format.h"

#include <cmath>

namespace kp {

namespace {

struct WordsOfLimit {
    std::string_view name;
    std::string_view phrase;
    std::string_view busy;   ///< Goes before "for 80% of the time".
    std::string_view advice; ///< Where the line wastes nothing.
};

const WordsOfLimit& wordsOfLimit(Limit limit) {
    // In the order of Limit.
    static constexpr std::array<WordsOfLimit, static_cast<std::size_t>(Limit::Launch) + 1> words{{
        {"memory", "memory bandwidth", "the card's memory is busy", "only moving fewer bytes can make it much faster"},
        {"l2-cache", "the L2 cache", "the way through the L2 cache is busy",
         "keep what a block uses again in shared memory or in registers"},
        {"l1-cache", "the L1 cache", "the L1 cache is busy", "use each loaded value more than once, from a register"},
        {"shared-memory", "shared memory", "shared memory is busy",
         "let each thread do more with the values that it has read"},
        {"constant-cache", "the constant cache", "the constant cache is busy",
         "it serves one address at a time, so let all lanes of a warp read the same"},
        {"atomics", "atomics", "atomics queue at the same addresses",
         "add up within a warp or a block first, and make one atomic for each"},
        {"instructions", "the number of instructions", "the multiprocessors issue instructions as fast as they can",
         "do less index arithmetic, and keep a warp's lanes on the same path"},
        {"float", "float arithmetic", "the float units are busy", "only less arithmetic can make it much faster"},
        {"double", "double arithmetic", "the double units are busy",
         "use float where that is enough, and write 0.5f for 0.5"},
        {"integer", "integer arithmetic", "the integer units are busy", "work out less for each element"},
        {"special-functions", "special functions", "the units for sines, roots and conversions are busy",
         "call fewer of them, or keep their results"},
        {"division", "divisions", "divisions and square roots keep the multiprocessors busy",
         "multiply by a reciprocal, or divide by a constant"},
        {"tensor-cores", "the tensor cores", "the tensor cores are busy",
         "only fewer products can make it much faster"},
        {"latency", "latency", "the warps wait for results, and too few others can run meanwhile,",
         "give each thread several loads that do not depend on each other"},
        {"too-few-blocks", "too few blocks", "the warps wait for results while most of the card is idle",
         "launch more blocks"},
        {"block-starts", "starting blocks", "the card starts blocks as fast as it can",
         "use larger blocks, or give each thread more elements"},
        {"launch", "the launch itself", "", "use a larger size to compare kernels, or do more in each launch"},
    }};
    return words.at(static_cast<std::size_t>(limit));
}

std::string adviceFor(const KernelEstimate& kernel) {
    const bool countsSectors =
        kernel.limit == Limit::Memory || kernel.limit == Limit::L2Cache || kernel.limit == Limit::L1Cache;
    if (kernel.waste >= notableExcess && countsSectors)
        return formatted(
            "it touches {:.2g} times the sectors that it needs, so let neighbouring threads use neighbouring cells",
            kernel.waste);
    if (kernel.waste >= notableExcess && kernel.limit == Limit::SharedMemory)
        return formatted("bank conflicts make it take {:.2g} times as many passes as it needs", kernel.waste);
    if (kernel.limit == Limit::Latency && kernel.occupancy < 1)
        return formatted("{}, or raise the occupancy", wordsOfLimit(kernel.limit).advice);
    if (kernel.limit == Limit::FewBlocks)
        return formatted("it has only {}, so share the work among more", counted(kernel.blocks, "block"));
    return std::string(wordsOfLimit(kernel.limit).advice);
}

std::string reasonFor(const KernelEstimate& kernel, std::span<const SourceFile> files) {
    const WordsOfLimit& words = wordsOfLimit(kernel.limit);
    const double percent = 100 * kernel.nearness;
    const std::string cause = kernel.limit == Limit::Launch
                                  ? formatted("starting the kernel takes {:.0f}% of the time", percent)
                                  : formatted("{} for {:.0f}% of the time", words.busy, percent);
    const std::string place =
        kernel.line > 0 ? formatted("Look at {}", describeLine(kernel.line, files)) : "To go faster";
    return formatted("Limited by {}: {}. {}: {}.", words.phrase, cause, place, adviceFor(kernel));
}

} // namespace

std::string_view nameOf(Limit limit) { return wordsOfLimit(limit).name; }
std::string_view phraseOf(Limit limit) { return wordsOfLimit(limit).phrase; }

std::string nameOfCard(std::string_view profile) {
    return std::string(entryOfProfile(*findSimulatorProfile(profile), "name").value_or(""));
}

std::string formatEstimated(double milliseconds, bool isLowerBound) {
    return (isLowerBound ? "at least " : "about ") + formatDuration(milliseconds);
}

std::string headlineOf(const Estimate& estimate) {
    return formatted("Estimate for the {}: {}", nameOfCard(estimate.device),
                     formatEstimated(estimate.milliseconds, estimate.isLowerBound));
}

std::vector<std::string> notesOf(const Estimate& estimate) {
    const DeviceInfo& measured = *findSimulatorProfile(perf::measuredProfile);
    std::vector<std::string> notes{
        formatted("This is an estimate. On an {}, half of the kernels tried were estimated within {}%.",
                  nameOfCard(measured.id), entryOfProfile(measured, "median_error_percent").value_or(""))};
    if (estimate.device != measured.id)
        notes.back() += formatted(" The figures for the {} are derived from published ones, so expect a larger error.",
                                  nameOfCard(estimate.device));
    notes.insert(notes.end(), estimate.notes.begin(), estimate.notes.end());
    return notes;
}

std::string noteOnEventTimes(const DeviceInfo& profile) {
    const Estimate ofCard{.device = profile.id};
    return formatted("CUDA events give the time that the {} would take for the kernels and copies between them. {}",
                     nameOfCard(profile.id), notesOf(ofCard).front());
}

std::vector<LaunchWords> describeEstimatedLaunches(const Report& report, std::span<const SourceFile> files) {
    std::vector<LaunchWords> described;
    const std::size_t count = report.estimate ? std::min(report.estimate->launches.size(), report.launches.size()) : 0;
    for (std::size_t number = 0; number < count; ++number) {
        const LaunchEstimate& launch = report.estimate->launches[number];
        if (launch.times == 0)
            continue;
        std::string time = formatted("{}: {}", shortKernelName(report.launches[number].kernel),
                                     formatEstimated(launch.milliseconds, launch.longest.isLowerBound));
        if (launch.times > 1)
            time += formatted(" ({} × {})", withCommas(std::llround(launch.times)),
                              formatDuration(launch.milliseconds / launch.times));
        described.push_back({number, std::move(time), reasonFor(launch.longest, files), launch.longest.line});
    }
    return described;
}

} // namespace kp
