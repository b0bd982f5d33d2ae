#pragma once

#include "platform/descriptor.h"

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

namespace kp::remote {

constexpr std::chrono::seconds pingInterval(5);
/// A hub that hears nothing for this long takes its client for gone, as after a laptop's lid was closed.
constexpr std::chrono::seconds silenceLimit(60);

struct Frame {
    enum class Kind : std::uint32_t {
        Open,  ///< Start a worker with this number.
        Data,  ///< Bytes to or from it.
        Close, ///< To the hub: kill it. From the hub: it has ended, and the bytes say how.
        Ping
    };

    Kind kind = Kind::Ping;
    std::uint32_t worker = 0;
    std::string bytes;
};

/// Carries the byte streams of several workers over one, so that they share a login and a Slurm allocation.
class Trunk {
public:
    /// The descriptors must outlive this.
    Trunk(const Descriptor& input, const Descriptor& output) : m_input(input), m_output(output) {}

    /// Safe from any thread. False where the other side is gone.
    bool send(Frame::Kind kind, std::uint32_t worker, std::string_view bytes = {});
    /// Sends what comes from `source` as that worker's data, until either side ends.
    void forward(const Descriptor& source, std::uint32_t worker);
    /// Nothing where the other side is gone, makes no sense, or is silent for longer than `patience`.
    std::optional<Frame> receive(std::optional<std::chrono::seconds> patience = {}) const;

private:
    bool fill(std::span<std::byte> bytes, std::optional<std::chrono::seconds> patience) const;

    const Descriptor& m_input;
    const Descriptor& m_output;
    std::mutex m_sending;
};

} // namespace kp::remote
