#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace kp {

/// Reads a fuzzer's bytes as decisions. Once they are used up, each decision is the first of its kind.
class Choices {
public:
    explicit Choices(std::string_view bytes) : m_rest(bytes) {}

    bool areUsedUp() const { return m_rest.empty(); }

    /// `limit` is at most 256.
    std::size_t below(std::size_t limit) {
        if (m_rest.empty())
            return 0;
        const auto byte = static_cast<unsigned char>(m_rest.front());
        m_rest.remove_prefix(1);
        return byte % limit;
    }

    bool onceIn(std::size_t times) { return below(times) == times - 1; }

    std::uint64_t among(std::initializer_list<std::uint64_t> words) { return words.begin()[below(words.size())]; }

    std::uint64_t anyWord() {
        std::uint64_t word = 0;
        for (std::size_t done = 0; done < sizeof word; ++done)
            word = word << 8 | below(256);
        return word;
    }

    /// Fewer where fewer are left.
    std::string_view bytes(std::size_t count) {
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        return taken;
    }

private:
    std::string_view m_rest;
};

} // namespace kp
