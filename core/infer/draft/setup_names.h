#pragma once

#include "model/program.h"
#include "model/setup.h"

// The names of a set-up: finding a free one, and changing one together with its uses.
namespace kp {

/// Whether a value, define, buffer or texture has this name.
bool isNameTaken(const Setup& setup, std::string_view name);

/// `wanted`, or where that is taken, `wanted` with a number after it.
std::string unusedName(const Setup& setup, const std::string& wanted);

/// The buffer that an argument such as "a" or "a + 16" points into, or null.
const BufferSpec* bufferOfArgument(const Setup& setup, const ValueSpec& argument);

bool isBufferUsed(const Setup& setup, const std::string& name);

void dropValueIfUnused(Setup& setup, const std::string& name);

// These rename the thing and every use of it. `from` may be a part of `setup`.
void renameValue(Setup& setup, const std::string& from, const std::string& to);
void renameBuffer(Setup& setup, const std::string& from, const std::string& to);
void renameTexture(Setup& setup, const std::string& from, const std::string& to);
void renameIndex(LaunchSpec& launch, const std::string& from, const std::string& to);

/// The buffer to show first: the watched one, else the last that a kernel can write. Empty where there is none.
std::string mainBufferOf(const Setup& setup, const Program& program);

} // namespace kp
