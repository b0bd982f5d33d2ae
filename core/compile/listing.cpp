#include "compile/listing.h"

#include "compile/disassembler.h"
#include "model/finding.h"
#include "platform/child_process.h"
#include "platform/format.h"
#include "platform/programs.h"
#include "platform/temporary_file.h"
#include "ptx/module.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace fs = std::filesystem;

namespace {

using Kind = ListingLine::Kind;

constexpr std::string_view indent = "    ";

std::string withSingleBlanks(std::string_view text) {
    std::string result;
    for (const char letter : trimmed(text)) {
        if (letter != ' ' && letter != '\t')
            result += letter;
        else if (!result.ends_with(' '))
            result += ' ';
    }
    return result;
}

/// From `//## File "a.h", line 84 inlined at "playground.cu", line 5`; 0 where no file of the user's is named.
int userLineOf(std::string_view comment) {
    constexpr std::string_view mark = "\", line ";
    for (std::size_t at = comment.find(mark); at != std::string_view::npos; at = comment.find(mark, at + 1)) {
        if (const std::optional<int> file = ptx::numberOfUserFile(comment.substr(0, at))) {
            const std::string_view rest = comment.substr(at + mark.size());
            return lineInFileNumber(*file, static_cast<int>(parseInteger(rest.substr(0, rest.find(' '))).value_or(0)));
        }
    }
    return 0;
}

/// After its end, a function has a branch to itself and is filled up with NOPs.
void dropPadding(Listing& listing) {
    while (!listing.empty() && (listing.back().kind == Kind::Label || listing.back().text.ends_with(" NOP;")))
        listing.pop_back();
    const std::size_t size = listing.size();
    if (size > 2 && listing[size - 2].kind == Kind::Label) {
        const std::string& label = listing[size - 2].text;
        if (listing.back().text.ends_with(
                formatted("{}BRA `({});", indent.substr(2), label.substr(0, label.size() - 1))))
            listing.resize(size - 2);
    }
}

} // namespace

Listing listPtx(std::string_view ptx) {
    const ptx::Module module = ptx::parse(ptx);
    std::map<std::size_t, const ptx::Statement*> byEnd;
    for (const ptx::Function& function : module.functions) {
        for (const ptx::Statement& statement : function.body)
            byEnd[statement.end] = &statement;
    }
    Listing listing;
    for (const std::string_view line : splitLines(ptx)) {
        const std::string text = withSingleBlanks(line);
        if (text.starts_with(".section"))
            break;
        if (text.empty() || text.starts_with("//") || text.starts_with(".loc ") || text.starts_with(".file "))
            continue;
        const std::size_t begin = line.data() - ptx.data();
        const auto next = byEnd.upper_bound(begin);
        const bool isInside = line.starts_with('\t') || line.starts_with(' ');
        if (next != byEnd.end() && next->second->begin < begin + line.size()) {
            listing.push_back({Kind::Instruction, std::string(indent) + text, next->second->line});
        } else if (text.ends_with(':')) {
            listing.push_back({Kind::Label, text});
        } else {
            if (!isInside && (text.find(".entry ") != std::string::npos || text.find(".func ") != std::string::npos))
                listing.emplace_back();
            listing.push_back({Kind::Other, std::string(isInside ? indent : "") + text});
        }
    }
    return listing;
}

Listing parseSass(std::string_view disassembly) {
    constexpr std::string_view sectionMark = ".text.";
    Listing listing;
    int sourceLine = 0;
    bool isInComments = false; // They go from the innermost place outwards.
    for (const std::string_view line : splitLines(disassembly)) {
        const std::string text = withSingleBlanks(line);
        const bool isPlace = text.starts_with("//## File");
        if (isPlace && (!isInComments || sourceLine == 0))
            sourceLine = userLineOf(text);
        isInComments = isPlace;
        if (const std::size_t end = text.find("*/ "); text.starts_with("/*") && end != std::string::npos) {
            std::string instruction = text.substr(end + 3);
            if (instruction.ends_with(" ;"))
                instruction.erase(instruction.size() - 2, 1);
            listing.push_back(
                {Kind::Instruction, formatted("{}  {}", text.substr(2, end - 2), instruction), sourceLine});
        } else if (text.starts_with(sectionMark) && text.ends_with(':')) {
            dropPadding(listing);
            if (!listing.empty())
                listing.emplace_back();
            const std::string symbol = text.substr(sectionMark.size(), text.size() - sectionMark.size() - 1);
            listing.push_back({Kind::Other, "// " + ptx::sourceName(symbol)});
            sourceLine = 0;
        } else if ((text.starts_with(".L") || text.starts_with('$')) && text.ends_with(':')) {
            listing.push_back({Kind::Label, text});
        }
    }
    dropPadding(listing);
    return listing;
}

Listing listSass(std::string_view cubin, const std::stop_token& stop) {
    const fs::path disassembler = findDisassembler();
    const TemporaryFile input(cubin);
    try {
        const ChildProcess child(disassembler, {"--print-code", "--print-line-info-inline", input.path()});
        const std::string disassembly = outputOf(child, stop);
        if (trimmed(disassembly).empty())
            throw Unavailable(formatted("{} could not read the compiled code, and {}. It may not know this "
                                        "architecture: use the one of the toolkit that NVRTC came from.",
                                        disassembler.string(), child.describeEnd()));
        return parseSass(disassembly);
    } catch (const std::system_error& error) {
        throw Unavailable(error.what());
    }
}

} // namespace kp
