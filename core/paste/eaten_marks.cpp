#include "paste/damage.h"
#include "paste/scan.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::paste {

namespace {

const Words qualifiers = {"global", "device", "host", "shared", "constant", "managed", "forceinline", "noinline"};

std::string_view withoutUnderscores(std::string_view word) {
    const std::size_t first = word.find_first_not_of('_');
    return first == npos ? "" : word.substr(first, word.find_last_not_of('_') + 1 - first);
}

/// Markdown shows __global__ as a bold "global". But that, "device" and "shared" are words of English and names of
/// variables too. This says whether the word stands where only a qualifier can, between the tokens `before` and `next`.
bool qualifies(const Scan& scan, std::string_view word, std::size_t before, std::size_t next) {
    const std::string_view following = withoutUnderscores(scan[next]);
    if (word == "global") {
        return isOneOf(following, {"void", "static", "inline", "launch_bounds"}) ||
               (scan[before] == "void" && scan.isPlain(next) && scan[next + 1] == "(");
    }
    if (word == "restrict")
        return scan.is(before, {"*", "const"}) && scan.isPlain(next) && scan.is(next + 1, {",", ")", "=", ";"});
    if (isOneOf(word, {"launch_bounds", "align"}))
        return scan[next] == "(" && (scan.is(before, {"void", "struct"}) || isQualifier(scan[before]));
    if (word == "FILE" || word == "LINE")
        return word == "FILE" ? scan[next] == "," && scan[next + 1] == "LINE"
                              : scan[before - 1] == "FILE" && scan[before] == ",";
    if (!isOneOf(word, qualifiers))
        return false;
    // `float shared tile[16];`
    if (isTypeWord(scan[before]) && scan.isPlain(next) && scan.line(before) == scan.line(next))
        return scan.is(next + 1, {"[", ";", "("});
    // A sentence may end in the word, with a declaration in the next line.
    if (scan.line(next) != scan.line(next - 1) && !scan.startsLine(before + 1))
        return false;
    // `device float f(…)`, `host device …` and `**host** **device** …`
    if (isTypeWord(scan[next]) || isQualifier(scan[next]) || scan.is(next, {"struct", "__align__", "align"}) ||
        isOneOf(following, qualifiers) || (scan.spells(next, {"*", "*"}) && isOneOf(scan[next + 2], qualifiers)))
        return !scan.is(next + 1, {";", ",", ")", "=", "["});
    // `device Vector* f(…)`
    const std::size_t name = next + 1 + scan.is(next + 1, {"*", "&"});
    return scan.isPlain(next) && scan.isPlain(name) && scan.is(name + 1, {"(", "[", ";", "=", ","});
}

void restoreUnderscores(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<Change> changes;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        const std::string_view word = withoutUnderscores(scan[at]);
        if (!scan.isName(at) || word.empty() || scan.definesMacro(scan[at]) || scan[at] == "__restrict" ||
            scan[at] == "__forceinline" || (scan.is(at - 1, {".", "->", "::"}) && scan.touches(at)))
            continue;
        // `__global__void`
        if (const std::size_t end = scan[at].find("__", 2); scan[at].starts_with("__") && end != npos &&
                                                            isQualifier(scan[at].substr(0, end + 2)) &&
                                                            isTypeWord(scan[at].substr(end + 2))) {
            changes.push_back({"parted a qualifier from its type", {{scan.begin(at) + end + 2, 0, " "}}});
            continue;
        }
        // The word may stand between marks of emphasis, as in **global** or _ _global_ _.
        std::size_t first = at;
        std::size_t last = at;
        while (scan.is(first - 1, {"*", "_", "__"}) && scan[last + 1] == scan[first - 1] &&
               (scan[last + 1] != "*" || scan.touches(last + 1))) {
            --first;
            ++last;
        }
        const std::string whole = formatted("__{}__", word);
        if ((first < at || scan[at] != whole) && qualifies(scan, word, first - 1, last + 1))
            changes.push_back({"restored the underscores of " + whole, {scan.replace(first, last, whole)}});
    }
    post.apply(changes);
}

/// "define N 16" is a directive, and "define the size as follows:" is not.
bool isBareDefine(const Scan& scan, std::size_t at) {
    const std::size_t end = scan.nextLine(at);
    if (scan[at] != "define" || end - at < 2 || !scan.isName(at + 1))
        return false;
    const bool startsSentence = !isCapitals(scan[at + 1]) && scan.readsAsProse(at, std::min(end, at + 3));
    return !startsSentence && !scan.readsAsProse(at + 2, end) && scan[end - 1] != ":";
}

/// Markdown takes a # at the start of a line for a heading.
void restoreHashes(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<TextEdit> edits;
    int openConditions = 0;
    bool followsDirective = false;
    for (std::size_t at = 0; at < scan.size(); at = scan[at] == "#" ? scan.directiveEnd(at) : scan.nextLine(at)) {
        const std::size_t end = scan.nextLine(at);
        const std::size_t length = end - at;
        const bool opens =
            (scan.is(at, {"ifdef", "ifndef"}) && length == 2) || (scan[at] == "if" && scan[at + 1] == "defined");
        const bool includes = scan[at] == "include" && length > 1 && (scan[at + 1] == "<" || scan[at + 1][0] == '"');
        const bool isPragma = scan[at] == "pragma" && scan.is(at + 1, {"unroll", "once", "omp", "comment"});
        // An else by itself is mostly that of C++.
        const bool continuesCondition =
            length == 1 && openConditions > 0 && (scan[at] == "endif" || (scan[at] == "else" && followsDirective));
        const bool isDirective = opens || includes || isPragma || continuesCondition || isBareDefine(scan, at) ||
                                 (scan[at] == "undef" && length == 2);
        openConditions += opens || (scan[at] == "#" && scan[at + 1].starts_with("if"));
        followsDirective = isDirective || scan[at] == "#";
        if (isDirective)
            edits.push_back(scan.insertBefore(at, "#"));
    }
    post.applyByLine("restored the # of a directive", edits);
}

/// BBCode takes [i] for italics, and a later move to Markdown left ** of it.
void restoreIndices(RepairedText& post) {
    const Scan scan(post.text());
    std::set<std::string_view> variables;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        if (scan.isPlain(at) && (scan.is(at - 1, {"*", ".", "->"}) || scan.is(at + 1, {"[", "="})))
            variables.insert(scan[at]);
    }
    std::vector<TextEdit> edits;
    for (std::size_t at = 1; at < scan.size(); ++at) {
        const bool followsArray = scan.touches(at) && (scan[at - 1] == "]" || variables.contains(scan[at - 1]));
        if (!scan.spells(at, {"*", "*"}) || !scan.touches(at + 1) || !followsArray)
            continue;
        // a**p multiplies by what p points to, and (T**) is a cast.
        const bool isCast = scan.is(at - 2, {"(", "<", "const"}) && scan.is(at + 2, {")", ">"}) &&
                            !scan.isName(at - 3) && (scan.isName(at + 3) || scan.is(at + 3, {"&", "("}));
        const bool hasOperand = scan.isName(at + 2) || scan[at + 2] == "(" || scan.is(at + 2, Token::Kind::Number);
        if (!hasOperand && !isCast) {
            edits.push_back(scan.replace(at, at + 1, "[i]"));
            ++at;
        }
    }
    if (scan.has("i"))
        post.applyByLine("restored [i], which had become **", edits);
}

void restoreAsterisks(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<TextEdit> edits;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        const std::size_t last = scan.nextLine(at) - 1;
        // blockIdx.xblockDim.x
        const bool isGluedToAxis = scan.is(at - 2, {"threadIdx", "blockIdx", "blockDim", "gridDim"}) &&
                                   scan[at - 1] == "." && scan[at].size() > 1 &&
                                   isOneOf(scan[at].substr(0, 1), {"x", "y", "z"});
        // cudaMalloc((void)&p, …)
        const bool castsAddressToVoid = scan.spells(at - 1, {"(", "(", "void", ")", "&"});
        // p = (float)malloc(…)
        const bool castsMemoryToNumber = scan.spells(at - 3, {"=", "("}) && isKeyword(scan[at - 1]) &&
                                         scan[at] == ")" && scan.is(at + 1, {"malloc", "calloc"});
        // x = 0; / a comment /
        const bool opensBareComment =
            scan[at] == "/" && (at == 0 || scan.is(at - 1, {";", "{", "}"})) && last > at + 1 && scan[last] == "/";
        if (isGluedToAxis) {
            edits.push_back({scan.begin(at) + 1, 0, "*"});
        } else if (castsAddressToVoid) {
            edits.push_back(scan.insertAfter(at + 1, "**"));
        } else if (castsMemoryToNumber) {
            edits.push_back(scan.insertBefore(at, "*"));
        } else if (opensBareComment) {
            edits.push_back(scan.insertAfter(at, "*"));
            if (scan[last - 1] != "*")
                edits.push_back(scan.insertBefore(last, "*"));
            at = last;
        }
    }
    post.applyByLine("restored a * that Markdown took for emphasis", edits);
}

void removeBold(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<TextEdit> edits;
    for (std::size_t at = 0; at < scan.size(); at = scan.nextLine(at)) {
        const std::size_t last = scan.nextLine(at) - 1;
        if (last > at + 3 && scan.spells(at, {"*", "*"}) && scan.spells(last - 1, {"*", "*"})) {
            edits.push_back(scan.replace(at, at + 1, ""));
            edits.push_back(scan.replace(last - 1, last, ""));
        }
    }
    post.applyByLine("removed Markdown's bold marks", edits);
}

/// The two variables, declared last before a launch, whose names say that they are its grid and its block.
std::string configurationBefore(const Scan& scan, std::size_t launch) {
    std::string_view grid, block;
    for (std::size_t at = launch; at-- > 0 && scan[at] != "__global__";) {
        if (!scan.isPlain(at) || !scan.is(at - 1, {"dim3", "int", "size_t", ","}) || !scan.is(at + 1, {"(", "=", "{"}))
            continue;
        const std::string name = lowerCase(scan[at]);
        const auto has = [&](std::string_view part) { return contains(name, part); };
        const bool isGrid = has("grid") || (has("blocks") && !has("blocksi"));
        std::string_view& role = isGrid ? grid : block;
        if (role.empty() && (isGrid || has("block") || has("thread")))
            role = scan[at];
    }
    return grid.empty() || block.empty() ? "" : formatted("<<<{}, {}>>>", grid, block);
}

void restoreChevrons(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<Change> changes;
    // Passes the marks that start at `at`, and counts their characters.
    const auto runEnd = [&](std::size_t at, Words marks, std::size_t& count) {
        for (count = 0; scan.is(at, marks); ++at)
            count += scan[at].size();
        return at;
    };
    for (std::size_t at = 1, opening = 0, closing = 0; at < scan.size(); ++at) {
        const std::size_t inside = runEnd(at, {"<", "<<", "<<<"}, opening);
        if (opening < 2 || scan[at - 1] == "operator")
            continue;
        std::size_t close = inside;
        while (close < scan.size() && !scan.is(close, {";", "{", "}"}) &&
               (scan[runEnd(close, {">", ">>", ">>>"}, closing)] != "(" || closing < 2))
            close = scan[close] == "(" ? scan.closing(close) : close + 1;
        const std::size_t end = runEnd(close, {">", ">>", ">>>"}, closing);
        // HTML leaves `k<<>>(…)`, and Visual Studio writes `k << <grid, block >> >(…)`.
        if (close == inside && closing >= 2) {
            if (const std::string both = configurationBefore(scan, at); !both.empty())
                changes.push_back({"filled the launch's empty chevrons with the grid and block declared above it",
                                   {scan.replace(at, end - 1, both)}});
        } else if (opening == 3 && closing == 3 && (inside > at + 1 || end > close + 1)) {
            changes.push_back({"joined the chevrons of a launch",
                               {scan.replace(at, inside - 1, "<<<"), scan.replace(close, end - 1, ">>>")}});
        }
        at = inside;
    }
    post.apply(changes);
}

/// HTML has taken what stood between < and > for a tag, or a script has yet to put in a value.
void dropEmptiedLines(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<Change> changes;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        if (scan.spells(at, {"#", "include"}) && scan.startsLine(at + 2))
            changes.push_back({"commented out an #include that has lost its header", scan.commentOut(at, at + 2)});
        else if (scan.spells(at, {"#", "define"}) && scan[at + 2] == scan[at + 3] && scan.startsLine(at + 4))
            changes.push_back({"commented out a #define whose value the script fills in", scan.commentOut(at, at + 4)});
        else if (scan[at] == "template" && scan.startsLine(at) && scan.is(at + 1, {"__global__", "__device__"}))
            changes.push_back({"commented out a template that has lost its parameters", scan.commentOut(at, at + 1)});
    }
    post.apply(changes);
}

} // namespace

void restoreEatenMarks(RepairedText& post) {
    restoreUnderscores(post);
    removeBold(post);
    restoreHashes(post);
    restoreIndices(post);
    restoreAsterisks(post);
    restoreChevrons(post);
    dropEmptiedLines(post);
}

} // namespace kp::paste
