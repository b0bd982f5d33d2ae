// Sizes in sentences: "a block size of 15", "4 blocks of 16 x 16 threads", "n is 5000", "an image of 640x480".
#include "infer/stated/stated_facts.h"
#include "model/wording.h"
#include "syntax/characters.h"
#include "syntax/text.h"

#include <algorithm>
#include <set>

namespace kp::infer {

namespace {

struct Word {
    std::string text;
    std::vector<Expr> extents; ///< Of a number, or of several with an x between them.
};

bool isDigits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, isDigit); }

std::vector<Expr> extentsIn(std::string word) {
    if (isOneOf(word, {"one", "single"}))
        return {"1"};
    std::erase(word, ',');
    std::vector<Expr> extents;
    for (std::size_t first = 0; first <= word.size();) {
        const std::size_t end = std::min(word.find_first_of("x*", first), word.size());
        extents.push_back(word.substr(first, end - first));
        first = end + 1;
    }
    return extents.size() <= 3 && std::ranges::all_of(extents, isDigits) ? extents : std::vector<Expr>{};
}

/// "640 x 480", "1,000" and "0.5" are each one word. So are =, a full stop and a comma, which part a name from a
/// number.
std::vector<Word> wordsOf(std::string line) {
    for (const std::string_view times : {" x ", " X ", " × ", "×", " * ", " by "}) {
        for (std::size_t at = line.find(times, 1); at != line.npos; at = line.find(times, at + 1)) {
            if (isDigits(line.substr(at - 1, 1)) && isDigits(line.substr(at + times.size(), 1)))
                line.replace(at, times.size(), "x");
        }
    }
    std::vector<Word> words(1);
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char letter = line[at];
        const bool isInNumber = at > 0 && isDigits(line.substr(at - 1, 1)) && isDigits(line.substr(at + 1, 1));
        const bool groupsDigits = letter != ',' || (isDigits(line.substr(at + 1, 3)) && at + 3 < line.size());
        if (isWordPart(letter) || (isInNumber && letter != ' ' && groupsDigits))
            words.back().text += letter;
        else if (letter == '=' || letter == '.' || letter == ',')
            words.insert(words.end(), {Word{std::string(1, letter)}, Word{}});
        else
            words.emplace_back();
    }
    std::erase_if(words, [](const Word& word) { return word.text.empty(); });
    for (Word& word : words)
        word.extents = extentsIn(lowerCase(word.text));
    return words;
}

/// A sentence may have a semicolon too, but not at its end or beside the signs of code.
bool holdsStatement(std::string_view line) {
    const bool hasSemicolon = line.find(';') != line.npos;
    return line.find_first_of("{}") != line.npos || trimmed(line).ends_with(';') ||
           (hasSemicolon &&
            (line.find_first_of("[_=<") != line.npos || line.find("//") != line.npos || line.find(");") != line.npos));
}

/// It has one of the commonest words of English, and no signs of code.
bool isSentence(std::string_view line) {
    const std::vector<Word> words = wordsOf(std::string(line));
    return words.size() >= 3 && !holdsStatement(line) && !line.starts_with("//") && !line.starts_with('#') &&
           std::ranges::any_of(words, [](const Word& word) {
               return isOneOf(lowerCase(word.text),
                              {"a", "the", "is", "are", "with", "of", "and", "i", "for", "it", "per"});
           });
}

class SentenceReader {
public:
    SentenceReader(std::string_view line, StatedLaunch& launch)
        : m_words(wordsOf(std::string(line))), m_launch(launch) {}

    /// The last of the sentence, which is mostly the one that fails. Empty for none.
    StatedSize dataSize() {
        StatedSize size;
        for (m_at = 0; m_at < m_words.size(); ++m_at) {
            std::vector<std::int64_t> extents = dataExtents();
            if (extents.empty())
                continue;
            std::vector<std::string> numbers(extents.size());
            std::ranges::transform(extents, numbers.begin(), withCommas);
            // A picture is given by its width first, and a matrix by its rows.
            const bool isPicture =
                speaksOf({"image", "images", "picture", "pixels", "frame", "resolution", "photo", "video", "texture"});
            if (!isPicture && speaksOf({"matrix", "matrices", "table", "tables", "array", "arrays", "shape", "tensor"}))
                std::ranges::reverse(extents);
            size = {extents, joined(numbers, " × ")};
        }
        return size;
    }

    /// Reads the grid and the block, and the numbers that are given to one of `names`, as in "n is 5000".
    void read(const std::vector<std::string>& names, std::map<std::string, Expr>& numbers) {
        for (m_at = 0; m_at < m_words.size(); ++m_at) {
            const std::vector<Expr>& extents = m_words[m_at].extents;
            readGeometry(extents);
            const bool isNumber = extents.size() == 1 || parseReal(m_words[m_at].text);
            const std::size_t back = distanceToOwner();
            const std::string_view name = m_at >= back ? m_words[m_at - back].text : std::string_view();
            // The last one of a sentence is mostly the one that fails.
            if (isNumber && back > 1 && std::ranges::count(names, name) > 0 && !isOneOf(name, {"a", "I"}))
                numbers[std::string(name)] = extents.size() == 1 ? extents[0] : m_words[m_at].text;
        }
    }

private:
    /// In lower case, and counted from the word at m_at. It is empty outside the sentence.
    std::string word(std::ptrdiff_t ahead) const {
        const std::size_t at = m_at + ahead;
        return at < m_words.size() ? lowerCase(m_words[at].text) : "";
    }

    bool speaksOf(Words things) const {
        return std::ranges::any_of(m_words, [&](const Word& each) { return isOneOf(lowerCase(each.text), things); });
    }

    /// As they are written; empty unless the word is the size of the data.
    std::vector<std::int64_t> dataExtents() const {
        const Words ofLaunch = {"block",  "blocks",  "blocksize", "blockdim", "grid",   "gridsize", "griddim",
                                "thread", "threads", "tile",      "tiles",    "kernel", "filter",   "mask",
                                "window", "stencil", "patch",     "shared",   "warp"};
        std::vector<std::int64_t> extents;
        double cells = 1;
        for (const Expr& text : m_words[m_at].extents) {
            extents.push_back(parseInteger(text).value_or(0));
            cells *= static_cast<double>(extents.back());
        }
        auto back = distanceToOwner();
        back += isOneOf(word(-back), {"size", "dimension", "dimensions", "dim"});
        const bool isOfLaunch = isOneOf(word(-back), ofLaunch) || isOneOf(word(1), ofLaunch);
        if (extents.empty() || cells < 1 || cells > 1e12 || isOfLaunch)
            return {};
        if (extents.size() > 1) {
            const bool isOfData =
                speaksOf({"image", "images", "picture", "pixels", "frame", "resolution", "matrix", "matrices", "array",
                          "arrays", "table", "tables", "volume", "input", "size", "dimensions", "shape"});
            return isOfData || std::ranges::min(extents) >= 64 ? extents : std::vector<std::int64_t>{};
        }
        const bool isMillions = word(1) == "million";
        const std::string thing = word(1 + isMillions);
        // "4 elements per thread" and "the first 10 elements" are no size of the data.
        const bool isPerThread = isOneOf(word(2 + isMillions), {"per", "each", "at", "a", "in"}) ||
                                 speaksOf({"each", "every", "first", "last", "only"});
        const bool countsData = isOneOf(thing, {"elements", "floats", "doubles", "ints", "integers", "numbers"}) ||
                                (isOneOf(word(-back), {"array", "arrays", "vector", "vectors"}) && back > 1);
        extents[0] *= isMillions ? 1'000'000 : 1;
        return countsData && !isPerThread && extents[0] > 1 ? extents : std::vector<std::int64_t>{};
    }

    /// How far back the word stands that the number is given to: 1 in "size 15", and 4 in "size is set to 15".
    std::ptrdiff_t distanceToOwner() const {
        std::ptrdiff_t back = 1;
        while (isOneOf(word(-back), {"is", "=", "of", "to", "equals", "equal", "set", "are", "be"}))
            ++back;
        return back;
    }

    /// Whether the number is given as "block size is 15" or as "blockDim = 15", where `part` is "block".
    bool isGivenAsSizeOf(const std::string& part) const {
        const std::ptrdiff_t back = distanceToOwner();
        const bool isSize = isOneOf(word(-back), {"size", "dimension", "dimensions", "dim"});
        return (isSize && word(-back - 1) == part) || isOneOf(word(-back), {part + "size", part + "dim"});
    }

    bool givesThreadsOfBlock(const std::vector<Expr>& extents) const {
        const std::ptrdiff_t back = distanceToOwner();
        const std::string owner = word(-back);
        // "256 threads per block", "256 threads each"
        const bool isPerBlock = word(1).starts_with("thread") && isOneOf(word(2), {"per", "in", "a", "each"}) &&
                                (isOneOf("block", {word(2), word(3), word(4)}) || word(2) == "each");
        // "blocks of 256 threads", "a block of 16x16"
        const bool isBlockOf =
            back > 1 && isOneOf(owner, {"block", "blocks"}) && (word(1) == "threads" || extents.size() > 1);
        // "threads per block is 256"
        const bool followsPerBlock = owner == "block" && word(-back - 1) == "per";
        // "blocks with 256 threads"
        const bool isBlockWith = owner == "with" && word(-2).starts_with("block") && word(1) == "threads";
        return isGivenAsSizeOf("block") || isPerBlock || isBlockOf || followsPerBlock || isBlockWith;
    }

    /// The first sentence that gives the grid or the block holds.
    void readGeometry(const std::vector<Expr>& extents) {
        // "With one block" is a launch, but most uses of "one" are not.
        const bool isSpelt = !isDigit(m_words[m_at].text[0]);
        if (isSpelt && !isOneOf(word(-1), {"with", "only", "just", "using", "launch", "a"}))
            return;
        const std::ptrdiff_t back = distanceToOwner();
        const bool isOfGrid = isGivenAsSizeOf("grid") || (back > 1 && word(-back) == "grid");
        // "4 blocks" counts them, while "16x16 blocks" gives their shape. "One block per row" gives no number.
        const bool precedesBlocks =
            isOneOf(word(1), {"block", "blocks"}) || (word(1) == "thread" && word(2).starts_with("block"));
        const bool isRate = isOneOf(word(2), {"per", "for"}) && word(3) != "grid";
        const bool shapesBlocks = precedesBlocks && extents.size() > 1 && !isOfGrid;
        const bool countsBlocks = precedesBlocks && extents.size() == 1 && !isRate;
        if (m_launch.block.empty() && !isSpelt && (givesThreadsOfBlock(extents) || shapesBlocks))
            m_launch.block = extents;
        else if (m_launch.grid.empty() && (isOfGrid || countsBlocks))
            m_launch.grid = extents;
    }

    std::vector<Word> m_words;
    StatedLaunch& m_launch;
    std::size_t m_at = 0;
};

} // namespace

void readProse(std::string_view text, std::string_view source, const std::vector<std::string>& names,
               StatedFacts& statement) {
    std::set<std::string_view> codeLines;
    for (const std::string_view line : splitLines(source))
        codeLines.insert(trimmed(line));
    for (const std::string_view line : splitLines(text)) {
        if (codeLines.contains(trimmed(line)) || holdsStatement(line))
            continue;
        // A line of a program's output, such as "Image size: 640x480", gives it too.
        const bool isCode = line.find_first_of("([") != line.npos && !isSentence(trimmed(line));
        if (statement.dataSize.extents.empty() && !isCode)
            statement.dataSize = SentenceReader(line, statement.loose).dataSize();
        if (!isSentence(trimmed(line)))
            continue;
        std::map<std::string, Expr> numbers;
        SentenceReader(line, statement.loose).read(names, numbers);
        statement.numbers.merge(numbers);
    }
}

} // namespace kp::infer
