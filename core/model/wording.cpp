#include "model/wording.h"

#include "platform/format.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace kp {

namespace {

/// Edit distance, blind to case and underscores. Two letters that have changed places count as one edit.
std::size_t distance(std::string a, std::string b) {
    for (std::string* text : {&a, &b}) {
        std::erase(*text, '_');
        std::ranges::transform(*text, text->begin(), [](unsigned char c) { return std::tolower(c); });
    }
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        const std::vector<std::size_t> twoAbove = std::exchange(above, row);
        row[0] = i;
        for (std::size_t j = 1; j < row.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], twoAbove[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

std::string withCommas(std::int64_t number) {
    std::string text = std::to_string(number);
    const std::ptrdiff_t firstDigit = number < 0 ? 1 : 0;
    for (std::ptrdiff_t at = std::ssize(text) - 3; at > firstDigit; at -= 3)
        text.insert(at, ",");
    return text;
}

std::string counted(std::int64_t number, std::string_view noun) {
    return formatted("{} {}{}", withCommas(number), noun, number == 1 ? "" : "s");
}

std::string formatBytes(std::int64_t bytes) {
    if (bytes < 1024)
        return counted(bytes, "byte");
    constexpr std::string_view prefixes = "KMGTPE";
    double amount = static_cast<double>(bytes) / 1024;
    std::size_t prefix = 0;
    for (; amount >= 1024; ++prefix)
        amount /= 1024;
    std::string text = formatted("{:.1f}", amount);
    if (text.ends_with(".0"))
        text.resize(text.size() - 2);
    return formatted("{} {}iB", text, prefixes[prefix]);
}

std::string formatDuration(double milliseconds) {
    const auto [number, unit] = milliseconds < 0.9995  ? std::pair(1000 * milliseconds, "µs")
                                : milliseconds < 999.5 ? std::pair(milliseconds, "ms")
                                                       : std::pair(milliseconds / 1000, "s");
    return formatted("{:.{}f} {}", number, number < 9.995 ? 2 : number < 99.95 ? 1 : 0, unit);
}

std::string formatExtents(const Dim3& extents) {
    const int shown = extents[2] != 1 ? 3 : extents[1] != 1 ? 2 : 1;
    std::string text = withCommas(extents[0]);
    for (int axis = 1; axis < shown; ++axis)
        text += " × " + withCommas(extents[axis]);
    return text;
}

std::string formatPlace(const Dim3& place) { return formatted("({},{},{})", place[0], place[1], place[2]); }

std::string joined(std::span<const std::string> items, std::string_view joint) {
    std::string text;
    for (const std::string& item : items)
        text.append(&item == items.data() ? "" : joint).append(item);
    return text;
}

std::string listOf(std::span<const std::string> items, std::string_view lastJoint) {
    std::string text;
    for (std::size_t k = 0; k < items.size(); ++k) {
        if (k > 0)
            text += k + 1 == items.size() ? formatted(" {} ", lastJoint) : ", ";
        text += items[k];
    }
    return text;
}

std::string didYouMean(std::string_view name, std::span<const std::string> candidates) {
    const std::string* nearest = nullptr;
    std::size_t best = std::min<std::size_t>(name.size() / 3, 3) + 1;
    for (const std::string& candidate : candidates) {
        // The distance takes the product of the lengths to find, and is at least their difference.
        if (name.size() > 200 || candidate.size() >= name.size() + best || name.size() >= candidate.size() + best)
            continue;
        if (const std::size_t apart = distance(std::string(name), candidate); apart < best && candidate != name) {
            best = apart;
            nearest = &candidate;
        }
    }
    return nearest ? formatted("did you mean {}?", *nearest) : "";
}

} // namespace kp
