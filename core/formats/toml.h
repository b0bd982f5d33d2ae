#pragma once

// Include toml++ through this header alone. It asserts on some bad text, such as "[ =", which without the assertion it
// goes on to report as an error. NDEBUG would be worse: it turns the assertions into assumptions.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h> // IWYU pragma: export
