// Holds every row of the instruction table against a GPU: live where there is one, and always against a recording.
// To record anew, run Instructions.AgreeWithTheGpu with KERNELPAD_RECORD set to the file to write.
#include "gpu/gpu.h"
#include "platform/files.h"
#include "platform/format.h"
#include "run/devices.h"
#include "sim/instruction_trial.h"
#include "sim/jit/formulas.h"
#include "sim/simulator.h"
#include "support/playground_run.h"
#include "syntax/text.h"

#include <sstream>

namespace kp {
namespace {

using Answers = std::vector<std::uint64_t>;

/// Of an approximate instruction, the recording holds this many answers; of the others, a digest of all.
constexpr std::size_t recordedAnswers = 96;

std::vector<Answers> answersOfSimulator(const InstructionTrial& trial, InstructionSet set) {
    ThreadTeam team(1);
    return trial.run(*openSimulator(chooseDevice("sim"), trial.program(), false, team,
                                    {.instructionSet = set, .compiling = Compiling::Never}));
}

std::uint32_t digestOf(const Answers& answers) {
    std::uint64_t digest = 0;
    for (const std::uint64_t answer : answers)
        digest = std::rotl((digest ^ answer) * 0x9E3779B97F4A7C15, 29);
    return static_cast<std::uint32_t>(digest ^ digest >> 32);
}

/// A line for each row, and one more for each approximate spelling.
std::string record(const InstructionTrial& trial, const std::vector<Answers>& answers) {
    std::string text;
    for (const InstructionTrial::RowTrial& row : trial.rows()) {
        text += row.row->syntax;
        for (std::size_t spelling = 0; spelling < row.spellings.size(); ++spelling) {
            const Answers& own = answers[row.firstSpelling + spelling];
            if (!row.isApproximate)
                text += formatted(" {:x}", digestOf(own));
            for (std::size_t lane = 0; row.isApproximate && lane < recordedAnswers; ++lane)
                text += formatted(" {:x}", own[lane * (own.size() / recordedAnswers)]);
        }
        text += "\n";
    }
    return text;
}

TEST(Instructions, AgreeWithTheRecordingOfAGpu) {
    const InstructionTrial trial;
    const std::string recording = readFile(KERNELPAD_SOURCE_DIR "/tests/recordings/instructions.txt", 1 << 22);
    std::vector<std::string_view> lines = splitLines(recording);
    std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
    ASSERT_EQ(lines.size(), trial.rows().size()) << "the table has changed, so it must be recorded anew";
    for (const InstructionSet set : {InstructionSet::Portable, InstructionSet::Avx2, InstructionSet::Avx512}) {
        const std::vector<Answers> answers = answersOfSimulator(trial, set);
        for (const InstructionTrial::RowTrial& row : trial.rows()) {
            std::istringstream line{std::string(lines[&row - trial.rows().data()])};
            std::string syntax;
            line >> syntax >> std::hex;
            ASSERT_EQ(syntax, row.row->syntax);
            for (std::size_t spelling = 0; spelling < row.spellings.size(); ++spelling) {
                const Answers& own = answers[row.firstSpelling + spelling];
                for (std::size_t place = 0; place < (row.isApproximate ? recordedAnswers : 1); ++place) {
                    std::uint64_t recorded = 0;
                    ASSERT_TRUE(line >> recorded) << syntax;
                    const std::size_t lane = place * (own.size() / recordedAnswers);
                    EXPECT_TRUE(row.isApproximate ? trial.agree(row, spelling, lane, own[lane], recorded)
                                                  : digestOf(own) == recorded)
                        << row.spellings[spelling] << ", instruction set " << static_cast<int>(set);
                }
            }
        }
    }
}

TEST(Instructions, GiveTheSameBitsWhenCompiled) {
    const InstructionTrial trial([](const sim::Row& row) {
        return std::ranges::any_of(sim::spellingsOf(row), [&](const std::string& spelling) {
            return sim::jit::formulaOf(*sim::findOperation({&row, 1}, spelling)) != nullptr;
        });
    });
    ThreadTeam team(1);
    const std::vector<Answers> interpreted = answersOfSimulator(trial, InstructionSet::Avx512);
    const std::vector<Answers> compiled =
        trial.run(*openSimulator(chooseDevice("sim"), trial.program(), false, team, {.compiling = Compiling::AtOnce}));
    ASSERT_GT(trial.rows().size(), 100);
    for (const InstructionTrial::RowTrial& row : trial.rows()) {
        for (std::size_t spelling = 0; spelling < row.spellings.size(); ++spelling)
            EXPECT_TRUE(compiled[row.firstSpelling + spelling] == interpreted[row.firstSpelling + spelling])
                << row.spellings[spelling];
    }
}

TEST(Instructions, AgreeWithTheGpu) {
    if (const std::string why = whyMissing({.device = "gpu"}); !why.empty())
        GTEST_SKIP() << why;
    const DeviceInfo gpu = chooseDevice("gpu");
    if (gpu.computeCapability < 90)
        GTEST_SKIP() << "some of the instructions need compute capability 9.0";
    const InstructionTrial trial;
    const std::vector<Answers> real = trial.run(*openGpu(gpu, trial.program(), false));
    if (const std::string path = environmentVariable("KERNELPAD_RECORD"); !path.empty())
        writeFileAtomically(path, formatted("# What an {} computed; tests/core/sim/instructions_test.cpp explains.\n{}",
                                            gpu.name, record(trial, real)));

    const std::vector<Answers> simulated = answersOfSimulator(trial, InstructionSet::Avx512);
    for (const InstructionTrial::RowTrial& row : trial.rows()) {
        for (std::size_t spelling = 0; spelling < row.spellings.size(); ++spelling) {
            const Answers& own = simulated[row.firstSpelling + spelling];
            const Answers& wanted = real[row.firstSpelling + spelling];
            int differing = 0;
            std::string examples;
            for (std::size_t lane = 0; lane < own.size(); ++lane) {
                if (!trial.agree(row, spelling, lane, own[lane], wanted[lane]) &&
                    std::has_single_bit(static_cast<unsigned>(++differing)))
                    examples +=
                        formatted(" [{} → {:x}, not {:x}]", trial.operandsText(row, lane), own[lane], wanted[lane]);
            }
            if (differing > 0)
                ADD_FAILURE() << row.spellings[spelling] << ": " << differing << " differ" << examples;
        }
    }
}

} // namespace
} // namespace kp
