#pragma once

#include "compile/nvrtc_reach.h"
#include "model/setup.h"

#include <filesystem>
#include <string>
#include <vector>

namespace kp {

/// Where a CUDA toolkit may lie: in `chosen` alone, unless that is empty.
std::vector<std::filesystem::path> toolkitFolders(const std::string& chosen);

struct NvrtcInput {
    std::string source;
    std::vector<NamedExpr> headers; ///< By name; they win over files.
    std::vector<std::string> options;
    std::vector<std::string> nameExpressions;
};

/// Source that does not compile is an ordinary result.
struct NvrtcOutput {
    bool succeeded = false;
    std::string log;
    std::string ptx;
    std::string cubin;
    std::vector<std::string> symbols; ///< One for each name expression.
};

/// NVIDIA's run-time compiler, opened when first asked for. It can be used from several threads.
class Nvrtc {
public:
    /// Throws Unavailable, saying where it looked and how to get it.
    static const Nvrtc& instance();

    NvrtcOutput compile(const NvrtcInput& input) const;

    const NvrtcReach& reach() const { return m_reach; }
    const std::string& path() const { return m_path; }
    /// Where the toolkit's headers are; empty where only the library was found.
    const std::vector<std::string>& includeFolders() const { return m_includeFolders; }

private:
    explicit Nvrtc(const std::string& library);

    using Handle = struct NvrtcProgram*;
    int (*m_create)(Handle*, const char*, const char*, int, const char* const*, const char* const*);
    int (*m_destroy)(Handle*);
    int (*m_addName)(Handle, const char*);
    int (*m_loweredName)(Handle, const char*, const char**);
    int (*m_compile)(Handle, int, const char* const*);
    const char* (*m_errorText)(int);
    struct Product {
        int (*size)(Handle, std::size_t*);
        int (*copy)(Handle, char*);
        std::string of(Handle program) const;
    } m_log, m_ptx, m_cubin;

    NvrtcReach m_reach;
    std::string m_path;
    std::vector<std::string> m_includeFolders;
};

} // namespace kp
