#pragma once

#include "platform/descriptor.h"
#include "worker/encoding.h"

#include <mutex>

namespace kp::worker {

/// "Kernelpad 1.2.3, protocol 4". This form never changes, so that any two releases can tell each other apart.
std::string greeting();
/// Sends it as a line.
void greet(const Descriptor& output);

/// Messages over a byte stream. Each side first greets. Each message then is its id and the lengths of its two parts,
/// as 64-bit little-endian numbers, and those parts.
class Channel {
public:
    /// Greets the other side. The descriptors must outlive this.
    Channel(const Descriptor& input, const Descriptor& output);

    /// Safe from any thread. False where the other side is gone.
    bool send(std::uint64_t id, const Message& message);
    /// Waits for the next message; nothing where the other side is gone. Throws ProtocolError, also for another
    /// version.
    std::optional<Envelope> receive();

private:
    bool receiveGreeting() const;

    const Descriptor& m_input;
    const Descriptor& m_output;
    std::mutex m_sending;
    bool m_greeted = false;
};

} // namespace kp::worker
