#pragma once

#include "model/program.h"
#include "syntax/outline.h"

#include <map>

namespace kp::host {

/// What the text of a program's lines tells of a call or an access there. Macros are not expanded, so any answer may
/// be missing.
class SourceLines {
public:
    explicit SourceLines(std::span<const SourceFile> files) : m_files(files) {}

    /// The variable that an allocating function is given: "plate.cells" for cudaMalloc((void**)&plate.cells, n).
    std::string allocatedVariable(int line, std::string_view function);
    /// If so, allocatedVariable() knows only the first.
    bool callsSeveralTimes(int line, std::string_view function);
    /// "d" for thrust::device_vector<int> d(n).
    std::string declaredVector(int line);
    /// "h_a" for h_a = (float*)malloc(n), and "v" for std::vector<int> v(n).
    std::string assignedVariable(int line);
    /// The only name with a subscript on the line.
    std::string subscriptedName(int line);
    /// What a pointer, an array or a vector was last declared to hold, if that is a scalar or one of CUDA's vectors.
    std::optional<Type> elementOf(std::string_view variable, int line);

    /// Whether the name stands as `T name[…]` in the line's file, up to the line.
    bool declaresArray(std::string_view name, int line);
    /// Whether a call of the function is a statement of its own, whose result is lost.
    bool ignoresResult(int line, std::string_view function);
    /// Whether the line has a `[0][`.
    bool subscriptsFirstRow(int line);
    bool mentions(int line, std::string_view word);

    /// What the device's code, in any file, does with members of this name.
    struct MemberUse {
        bool isRead = false;
        bool isAssigned = false;
    };
    MemberUse useOnDevice(const std::string& member);
    /// Whether the host's code has something volatile that can change: all but a variable that is never assigned.
    bool hasVolatileFlagOnHost();

private:
    /// Of all files.
    std::vector<Declaration> declarations();
    /// All of the line's file.
    std::span<const Token> fileOf(int line);
    std::span<const Token> tokensOf(int line);
    /// The place of the function's name in fileOf(). A call can span lines, and the compiler names any of them.
    std::optional<std::size_t> findCall(int line, std::string_view function);

    std::span<const SourceFile> m_files;
    std::map<int, std::vector<Token>> m_tokens;
    std::map<std::string, MemberUse> m_memberUses;
};

} // namespace kp::host
