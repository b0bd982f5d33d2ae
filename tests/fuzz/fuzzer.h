#pragma once

#include "model/finding.h"

#include <cstdio>
#include <cstdlib>

namespace kp {

/// Each fuzzer defines this. An InputError is a proper answer to any bytes; any other exception is a fault.
void fuzz(std::string_view bytes);

inline void require(bool holds, const char* promise) {
    if (holds)
        return;
    std::fprintf(stderr, "broken promise: %s\n", promise);
    std::abort();
}

} // namespace kp

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer calls this.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t count) {
    try {
        kp::fuzz({bytes, count});
    } catch (const kp::InputError& error) {
        kp::require(*error.what() != '\0', "a refusal names its cause");
    }
    return 0;
}
