#pragma once

#include "doctor/diagnosis.h"

namespace kp {

/// What `kpad doctor --json` prints, which is a public interface.
std::string diagnosisJson(const Diagnosis& diagnosis);

/// Asks a new `kpad doctor`, so this process loads nothing and the answer is not that of an earlier NVRTC.
/// Throws Unavailable.
Diagnosis diagnoseThrough(const std::filesystem::path& kpad, const std::stop_token& stop = {});

} // namespace kp
