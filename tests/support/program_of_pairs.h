#pragma once

#include "support/program_of_cases.h"

#include <gmock/gmock.h>

namespace kp {

/// A faulty program, and a correct one that differs only in the text that stands for its $.
struct Pair {
    const char* body;
    const char* faulty;
    const char* correct;
    const char* words;
    FindingKind kind = FindingKind::Race;
    bool needsSimulator = false;
    Severity severity = Severity::Error;
    const char* gap = nullptr; ///< Words of the gap that the correct one leaves, if it cannot be proved so.
};

/// Case 2n is the faulty side of pair n, and the next its correct one. `before` has to define prepare().
inline ProgramOfCases programOfPairs(std::string_view before, std::span<const Pair> pairs) {
    std::vector<std::string> bodies;
    for (const Pair& pair : pairs) {
        for (const char* text : {pair.faulty, pair.correct}) {
            std::string body = pair.body;
            bodies.push_back("prepare(); " + body.replace(body.find('$'), 1, text));
        }
    }
    return {before, bodies};
}

inline const std::string gapOfThreads = "races between the host's own threads were not looked for";

inline void expectFaultsAndCleanLookAlikes(const ProgramOfCases& program, std::span<const Pair> pairs,
                                           const Target& target) {
    using testing::HasSubstr;
    for (int number = 0; const Pair& pair : pairs) {
        SCOPED_TRACE(formatted("{} with {}", pair.body, pair.correct));
        number += 2;
        const PlaygroundRun correct = program.run(number - 1, target);
        EXPECT_EQ(correct.findingsText(), "");
        EXPECT_EQ(correct.report.program.status, 0);
        // Such a fault may even cost this process its GPU.
        if (pair.needsSimulator && target.isGpu())
            continue;
        std::vector<std::string> gaps = correct.report.coverage.gaps;
        // Every program that starts a thread has this one.
        std::erase(gaps, gapOfThreads);
        if (pair.gap)
            EXPECT_THAT(gaps, testing::ElementsAre(HasSubstr(pair.gap)));
        else
            EXPECT_THAT(gaps, testing::IsEmpty());
        const PlaygroundRun faulty = program.run(number - 2, target);
        EXPECT_THAT(faulty.report.findings, testing::SizeIs(1)) << faulty.findingsText();
        for (const Finding& finding : faulty.report.findings) {
            EXPECT_EQ(finding.kind, pair.kind);
            EXPECT_EQ(finding.severity, pair.severity);
            EXPECT_THAT(finding.message + finding.hint, HasSubstr(pair.words));
        }
    }
}

} // namespace kp
