#include "experiments/grading/submission.h"

#include "syntax/device_code.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <functional>

namespace kp {

namespace {

/// A missing header ends a compile, so each takes another.
constexpr int mostHeadersLeftOut = 16;

/// Turns the chosen #include lines into comments. `isChosen` gets the tokens from the '#' on. False for none.
bool leaveOutIncludes(std::string& source, const std::function<bool(std::span<const Token>)>& isChosen) {
    const std::vector<Token> tokens = lex(source);
    bool found = false;
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        if (tokens[at].text == "#" && tokens[at + 1].text == "include" && isChosen(std::span(tokens).subspan(at))) {
            source.replace(tokens[at].text.data() - source.data(), 2, "//");
            found = true;
        }
    }
    return found;
}

bool leaveOutFailedIncludes(std::string& source, const Program& program) {
    return leaveOutIncludes(source, [&](std::span<const Token> include) {
        return std::ranges::any_of(program.findings, [&](const Finding& finding) {
            return finding.severity == Severity::Error && finding.line == include[0].line;
        });
    });
}

/// NVRTC takes many seconds to fail in Thrust's headers, of which kernels can use only that of complex numbers.
void leaveOutThrust(std::string& source) {
    leaveOutIncludes(source, [](std::span<const Token> include) {
        return include.size() > 5 && include[3].text == "thrust" && include[5].text != "complex";
    });
}

} // namespace

Program compileSubmission(CompileRequest request, Engine& engine) {
    if (!hasHostCode(request.source))
        return engine.compile(request);
    leaveOutThrust(request.source);
    Program asHandedIn = engine.compile(request);
    Program program = asHandedIn;
    for (int round = 0; round < mostHeadersLeftOut && leaveOutFailedIncludes(request.source, program); ++round)
        program = engine.compile(request);
    if (program.compiled)
        return program;
    // The kernels' own errors may follow from a header that is missing, or have nothing to do with it.
    for (Finding& finding : asHandedIn.findings) {
        const auto isSame = [&](const Finding& other) { return other.line == finding.line; };
        if (std::ranges::none_of(program.findings, isSame))
            program.findings.push_back(std::move(finding));
    }
    return program;
}

} // namespace kp
