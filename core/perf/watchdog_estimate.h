#pragma once

#include "model/device_info.h"

#include <vector>

namespace kp {

// Estimates a launch's time on a real card from the instructions that a few of its blocks run. Work is counted in
// instructions of the card. docs/findings.md gives the method and how close it comes.

/// What Windows and X11 allow a launch on a card that drives a display.
constexpr double watchdogSeconds = 2;

constexpr int costOfAccess = 3;

struct OperandType {
    bool isFloat = false;
    bool is64Bits = false;
};

/// Of a PTX instruction. A division, for one, is a whole routine on the card.
int costOfArithmetic(std::string_view mnemonic, OperandType type, const DeviceInfo& device);

/// The blocks to run, spread evenly over the grid.
std::vector<std::int64_t> sampleOfBlocks(const Dim3& grid);

struct SampledWork {
    double ofBlock = 0; ///< On average.
    double ofLongestWarp = 0;
};

/// `residentBlocks` is how many the whole card runs at once.
double estimateSeconds(SampledWork work, std::int64_t blocks, std::int64_t residentBlocks, const DeviceInfo& device);

} // namespace kp
