#include "fuzzer.h"
#include "two_parts.h"
#include "worker/encoding.h"

void kp::fuzz(std::string_view bytes) {
    const auto [structure, raw] = twoPartsOf(bytes);
    const std::span<const std::byte> rawBytes = std::as_bytes(std::span(raw));
    worker::Message message;
    try {
        message = worker::decode({{structure.begin(), structure.end()}, {rawBytes.begin(), rawBytes.end()}});
    } catch (const worker::ProtocolError&) {
        return;
    }
    const worker::EncodedMessage encoded = worker::encode(message);
    const worker::EncodedMessage again = worker::encode(worker::decode(encoded));
    require(again.structure == encoded.structure && again.raw == encoded.raw, "a message survives the journey");
}
