#pragma once

#include "experiments/engine.h"
#include "model/number.h"

#include <gtest/gtest.h>

namespace kp {

/// Where and how a test runs its playgrounds.
struct Target {
    std::string label;
    std::string device = "sim";
    bool checks = true;
    SimulatorTuning tuning;

    bool isGpu() const { return device.starts_with("gpu"); }
};

/// The simulator and the GPU, with checks and without.
std::vector<Target> bothDevices();
/// The simulator without decode passes, with every kernel compiled, and with each lesser instruction set.
std::vector<Target> simulatorTunings();
/// Empty where the target is there.
std::string whyMissing(const Target& target);

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
inline void PrintTo(const Target& target, std::ostream* out) { *out << target.label; }

class OnTarget : public testing::TestWithParam<Target> {
protected:
    void SetUp() override;
};

/// Compiles and runs a playground in this process.
class PlaygroundRun {
public:
    explicit PlaygroundRun(std::string_view file, const Target& target = {},
                           const std::function<void(RunRequest&)>& adjust = {}, const RunControl& control = {});

    /// Every number of a buffer, in order.
    std::vector<double> numbers(const std::string& buffer) const;
    std::vector<std::byte> bytes(const std::string& buffer) const;
    BufferReader reader(const std::string& buffer) const { return m_engine->buffer({buffer}); }
    /// A line for each finding, so that a failed expectation shows them.
    std::string findingsText() const;

    Report report; ///< With the compiler's errors.

private:
    std::unique_ptr<LocalEngine> m_engine;
};

/// A playground file from its source and the TOML that follows `format = 1`.
std::string playground(std::string_view source, std::string_view setup);

} // namespace kp
