#pragma once

#include "model/setup.h"
#include "paste/repaired_text.h"

namespace kp::paste {

/// Compiles a text again and again, and each time clears the first error if one small change does.
class Mender {
public:
    enum class Scope {
        Kernels, ///< With NVRTC, and without the host code.
        Source,  ///< All of it with NVRTC.
        Program, ///< All of it with nvcc.
    };

    Mender(RepairedText post, const Clues& clues, std::string folder, const Compiler& compile)
        : m_post(std::move(post)), m_clues(clues), m_folder(std::move(folder)), m_compile(compile) {}

    RepairedText& post() { return m_post; }
    /// It has the names that the source lacks.
    const Setup& setup() const { return m_setup; }

    Program compile(Scope scope) const { return compile(m_post.text(), scope); }
    /// Returns the last compile, which has failed where an error could not be mended.
    Program mend(Scope scope);

private:
    Program compile(const std::string& text, Scope scope) const;
    bool dropMissingHeader(const Finding& error);
    std::optional<Program> mendTypo(const Finding& error, Scope scope);
    bool declare(const Finding& error, Scope scope);

    RepairedText m_post;
    Setup m_setup;
    const Clues& m_clues;
    std::string m_folder;
    const Compiler& m_compile;
};

/// Null where there is none.
const Finding* firstError(const Program& program);

} // namespace kp::paste
