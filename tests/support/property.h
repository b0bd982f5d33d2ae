#pragma once

#include <cstdlib>
#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace kp {

/// Tries the same cases on every run, unless RC_PARAMS asks for others.
template <class Property> void expectAlways(const Property& property) {
    ::setenv("RC_PARAMS", "seed=1 max_success=200", 0);
    EXPECT_TRUE(rc::check(property));
}

} // namespace kp
