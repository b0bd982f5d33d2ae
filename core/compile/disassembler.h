#pragma once

#include <filesystem>

namespace kp {

/// NVIDIA's nvdisasm. Throws Unavailable, saying how to get it.
std::filesystem::path findDisassembler();

} // namespace kp
