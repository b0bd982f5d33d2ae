#include "model/cell_name.h"

#include "platform/format.h"

#include <algorithm>

namespace kp {

std::string cellName(std::string_view array, std::span<const std::int64_t> shape, std::int64_t index) {
    std::string subscripts;
    std::int64_t rest = index;
    for (auto extent = shape.rbegin(); extent != shape.rend() && *extent > 0; ++extent) {
        subscripts.insert(0, formatted("[{}]", rest % *extent));
        rest /= *extent;
    }
    const bool isInside = index >= 0 && rest == 0 && !shape.empty() && std::ranges::min(shape) > 0;
    return isInside ? std::string(array) + subscripts : formatted("{}[{}]", array, index);
}

std::vector<std::int64_t> extentsOf(const Type& type) {
    std::vector<std::int64_t> extents;
    for (const Type* level = &type; level->kind == Type::Kind::Array; level = &level->target())
        extents.push_back(static_cast<std::int64_t>(level->count));
    return extents;
}

} // namespace kp
