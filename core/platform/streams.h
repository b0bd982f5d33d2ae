#pragma once

#include "platform/descriptor.h"

#include <chrono>

// What a process needs to pass bytes on between others.
namespace kp {

/// Two connected sockets, which no other process can reach. Throws std::system_error.
std::pair<Descriptor, Descriptor> socketPair();

/// Waits for at least one byte; 0 at the end or after an error.
std::size_t readSome(const Descriptor& input, std::span<std::byte> bytes);

/// Whether bytes or the end came in time.
bool waitForInput(const Descriptor& input, std::chrono::milliseconds patience);

/// The other side of a socket reads its end, and can still write.
void endOutput(const Descriptor& socket);

/// Ends both directions, which also wakes the threads that wait for either side.
void hangUp(const Descriptor& socket);

/// From now on a request to terminate looks like the end of `input`, and a closed pipe only fails the write. So the
/// process gets to clean up.
void treatSignalsAsEndOf(const Descriptor& input);

} // namespace kp
