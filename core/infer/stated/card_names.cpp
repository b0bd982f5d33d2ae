#include "infer/stated/card_names.h"

#include "device/profiles.h"
#include "infer/name_meanings.h"
#include "syntax/characters.h"

#include <cctype>

namespace kp {

namespace {

/// Whether the words at `at` spell `card`, which has no spaces, however they are spaced and hyphenated.
bool spells(std::string_view text, std::size_t at, std::string_view card) {
    for (const char wanted : card) {
        at += at < text.size() && (text[at] == ' ' || text[at] == '-');
        if (at >= text.size() || std::tolower(static_cast<unsigned char>(text[at])) != wanted)
            return false;
        ++at;
    }
    return at == text.size() || !isWordPart(text[at]);
}

/// A short name such as T4 could be a variable, so it counts only in a line that speaks of hardware.
bool speaksOfHardware(std::string_view text, std::size_t at) {
    const std::size_t first = text.rfind('\n', at) + 1;
    const std::string_view line = text.substr(first, text.find('\n', at) - first);
    const std::string before = lowerCase(text.substr(first, at - first));
    return before.ends_with(" a ") || before.ends_with(" an ") || before.ends_with(" on ") ||
           before.ends_with(" my ") ||
           infer::hasPart(line, {"tesla", "nvidia", "gpu", "gpus", "card", "colab", "hopper", "turing"});
}

} // namespace

std::string profileNamedIn(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!isWordPart(text[at]) || (at > 0 && isWordPart(text[at - 1])))
            continue;
        for (const DeviceInfo& profile : simulatorProfiles()) {
            if (!profile.id.starts_with("sim:"))
                continue;
            const std::string_view card = std::string_view(profile.id).substr(4);
            const std::string_view model = card.substr(std::min(card.find_first_of("0123456789"), card.size()));
            const bool isShort = card.size() - model.size() < 2;
            if (spells(text, at, card) && (!isShort || speaksOfHardware(text, at)))
                return profile.id;
            // "GeForce 970" is the GTX 970.
            if (!isShort && !model.empty() && spells(text, at, "geforce" + std::string(model)))
                return profile.id;
        }
    }
    return {};
}

} // namespace kp
