#pragma once

#include "inspect/buffer_reader.h"

#include <filesystem>

namespace kp {

/// Whether the name ends in .gif.
bool isAnimationPath(const std::filesystem::path& path);

/// `iterations` are some of Report::frames.
std::vector<BufferRef> framesOf(const std::string& buffer, std::span<const std::int64_t> iterations);

/// Writes the states of one buffer as a looping GIF, drawn as saveBuffer() draws a .png but with one colour range for
/// all. Of very many frames an even choice is shown, with the first and the last. Throws InputError.
void saveAnimation(std::span<const BufferReader> frames, const std::filesystem::path& path);

} // namespace kp
