#pragma once

#include "model/finding.h"

#include <gmock/gmock.h>

namespace kp {

/// Matches a function that throws an InputError with these words in it.
inline auto isRefusedWith(const std::string& words) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

} // namespace kp
