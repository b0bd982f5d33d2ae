#pragma once

#include <string>
#include <string_view>

namespace kp {

/// The text of a C expression. Empty means "not given".
using Expr = std::string;

struct NamedExpr {
    std::string name;
    Expr value;
    bool operator==(const NamedExpr&) const = default;
};

/// The first item with this `name`, or null.
template <class Items> auto* findNamed(Items& items, std::string_view name) {
    decltype(&*items.begin()) found = nullptr;
    for (auto& item : items) {
        if (!found && item.name == name)
            found = &item;
    }
    return found;
}

} // namespace kp
