#pragma once

#include "worker/messages.h"

namespace kp::worker {

/// The other side said something that this one cannot read.
struct ProtocolError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct EncodedMessage {
    std::vector<std::uint8_t> structure; ///< MessagePack, in which a struct is the list of its members.
    /// Strings, buffers, curves and pixels as they lie in memory, one after another; `structure` has their lengths.
    std::vector<std::byte> raw;
};

EncodedMessage encode(const Message& message);
/// Throws ProtocolError.
Message decode(const EncodedMessage& encoded);

} // namespace kp::worker
