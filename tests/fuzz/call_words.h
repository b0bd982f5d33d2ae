#pragma once

#include "choices.h"
#include "host/sandbox/wire.h"

#include <algorithm>
#include <bit>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace kp {

/// Makes up the arguments that the letters of a CallShape stand for, and keeps the host's memory that they point to.
/// Now and then a word is one that no sound program would give.
class CallWords {
public:
    using Word = kpad::Word;

    static constexpr Word memoryStart = 0x40'0000;
    static constexpr Word memoryBytes = 1 << 16;
    /// The memory is divided into arrays of this size. The first holds the texts, and the second what calls point to.
    static constexpr Word arrayBytes = 4096;

    CallWords(Choices& choices, std::span<const std::string> texts)
        : m_choices(choices), m_soundWords(choices.among({32, 8, 128})), m_textCount(texts.size()) {
        for (std::size_t number = 0; number < texts.size(); ++number)
            std::ranges::copy(std::as_bytes(std::span(texts[number])), memoryAt(text(number), textBytes).begin());
        const std::vector<std::uint32_t> unset(arrayBytes / sizeof kpad::unsetWord, kpad::unsetWord);
        std::ranges::copy(std::as_bytes(std::span(unset)), memoryAt(array(1), arrayBytes).begin());
    }

    static Word text(std::size_t number) { return memoryStart + number * textBytes; }
    static Word array(std::size_t number) { return memoryStart + (2 + number) * arrayBytes; }

    /// Empty unless the whole range is the host's own memory.
    std::span<std::byte> memoryAt(Word address, Word bytes) {
        const Word offset = address - memoryStart;
        return offset < memoryBytes && bytes <= memoryBytes - offset ? std::span(m_memory).subspan(offset, bytes)
                                                                     : std::span<std::byte>();
    }

    void remember(char letter, Word result) { m_results[letter].push_back(result); }

    Word make(char letter) { return m_choices.onceIn(m_soundWords) ? wild(letter) : fitting(letter); }

    Word wild(char letter) {
        switch (m_choices.below(5)) {
        case 0: return (Word{1} << m_choices.below(64)) - m_choices.below(2);
        case 1: return -(Word{1} << m_choices.below(64));
        case 2: return fitting(letter) + m_choices.below(256) - 128;
        case 3: return fitting(static_cast<char>(m_choices.among({'m', 'h', 's', 'v', 'g', 'o', 'c', 'x', '0'})));
        default: return m_choices.anyWord();
        }
    }

private:
    static constexpr Word textBytes = 128;

    Word fitting(char letter) {
        switch (letter) {
        case 'e': return m_choices.among({0, 1, 0, 1, 2});
        case 'd': return m_choices.among({4, 0, 1, 2, 3});
        case 'n': return m_choices.among({1, 2, 4, 8, 3});
        case 'l': return m_choices.among({8, 16, 32});
        case 'b': return m_choices.among({1024, 256, 64, 4096, 12, 300'000});
        case 'r': return std::bit_cast<Word>(static_cast<double>(m_choices.below(256)) / 4);
        case 'y': return m_choices.among({0, 1, 2, 3, 4, 5, 10, 14});
        case 'f': return m_choices.among({0x29, 0x2A, 0x2C});
        case 'q': return m_choices.among({101, 100, 102, 121, 141, 142, 161, 201, 202, 203, 204});
        case 'h': return array(m_choices.below(4));
        case 'a': return fitting(m_choices.onceIn(2) ? 'm' : 'h');
        case 'w': return fitting(m_choices.onceIn(3) ? 'o' : 's');
        case 's': return m_choices.onceIn(2) ? earlier('s') : m_choices.among({3, 0, 1, 2});
        case 't':
        case 'K':
        case 'V': return text(m_choices.below(m_textCount));
        case 'T': return stored(texels());
        case 'Z':
            return stored(kpad::Sampling{0, small('e'), small('e'), {small('d'), small('d'), small('d')}, small('e')});
        case 'N': return stored(std::array{make('o'), make('o')});
        case 'I': return stored(std::array{small('n'), small('n'), small('n')});
        case 'W': return stored(kpad::Watched{make('a'), make('b'), 0, static_cast<kpad::Pending>(make('e'))});
        default: return letter >= '0' && letter <= '9' ? letter - '0' : earlier(letter);
        }
    }

    int small(char letter) { return static_cast<int>(make(letter)); }

    /// The latest comes first.
    Word earlier(char letter) {
        const std::vector<Word>& results = m_results[letter];
        return results.empty() ? 0 : results.rbegin()[m_choices.below(std::min<std::size_t>(results.size(), 256))];
    }

    kpad::Texels texels() {
        kpad::Texels made{make('m'), make('l'), make('e'), make('e'), make('b')};
        const int bits = small('l');
        std::fill_n(std::begin(made.channelBits), m_choices.among({1, 2, 4, 3}), bits);
        made.channelKind = small('e');
        made.isArray = small('e');
        made.isLayered = small('0');
        made.isCubemap = small('0');
        return made;
    }

    template <class Value> Word stored(const Value& value) {
        static_assert(sizeof value <= textBytes);
        const Word address = memoryStart + arrayBytes + m_storedCount++ * textBytes % arrayBytes;
        std::ranges::copy(std::as_bytes(std::span(&value, 1)), memoryAt(address, sizeof value).begin());
        return address;
    }

    Choices& m_choices;
    std::size_t m_soundWords; ///< About so many come between two wild ones.
    std::size_t m_textCount;
    std::vector<std::byte> m_memory = std::vector<std::byte>(memoryBytes);
    std::size_t m_storedCount = 0;
    std::map<char, std::vector<Word>> m_results;
};

} // namespace kp
