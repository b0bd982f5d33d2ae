#pragma once

#include <algorithm>
#include <string>
#include <utility>

// One input for what reads two runs of bytes.
namespace kp {

constexpr std::string_view betweenParts = "\n=====\n";

inline std::pair<std::string_view, std::string_view> twoPartsOf(std::string_view bytes) {
    const std::size_t end = std::min(bytes.find(betweenParts), bytes.size());
    return {bytes.substr(0, end), bytes.substr(std::min(end + betweenParts.size(), bytes.size()))};
}

template <class First, class Second> std::string joinParts(const First& first, const Second& second) {
    return std::string(reinterpret_cast<const char*>(first.data()), first.size())
        .append(betweenParts)
        .append(reinterpret_cast<const char*>(second.data()), second.size());
}

} // namespace kp
