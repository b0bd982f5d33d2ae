#include "compile/program/staging.h"

#include "compile/options.h"
#include "compile/prelude.h"
#include "compile/program/child_launches.h"
#include "compile/program/default_arguments.h"
#include "compile/program/toolbox.h"
#include "compile/program/unset_variables.h"
#include "compile/subscripts.h"
#include "platform/format.h"
#include "platform/resources.h"
#include "ptx/module.h"
#include "syntax/outline.h"
#include "syntax/text_edits.h"

#include <algorithm>
#include <set>

namespace kp {

namespace fs = std::filesystem;

namespace {

using NameViews = std::set<std::string_view>;

bool hasAny(const NameViews& names, std::initializer_list<std::string_view> wanted) {
    return std::ranges::any_of(wanted, [&](std::string_view name) { return names.contains(name); });
}

bool isPlainWord(std::string_view word) {
    return std::ranges::all_of(word, [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) || std::string_view("_-+=.,/").find(c) != std::string::npos;
    });
}

bool hasStandIn(const std::string& name) {
    return findNamed(standInFiles(), formatted("{}/{}", StagedProgram::standIns, name)) != nullptr;
}

/// Sends an #include to Kernelpad's header of that name, where the user has none or theirs needs a window.
std::string redirect(const Inclusion& inclusion) {
    std::string name = fs::path(inclusion.name).filename();
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    static const NameViews drawing{"cpu_bitmap.h", "cpu_anim.h", "gpu_anim.h", "gl_helper.h", "helper_gl.h"};
    const bool isMissing = inclusion.file < 0 && !hasStandIn(inclusion.name);
    if ((drawing.contains(name) || isMissing) && hasStandIn(name))
        return formatted("\"{}/{}\"", StagedProgram::standIns, name);
    if (!inclusion.refusal.empty())
        return "<a file that may not be included>";
    return inclusion.file < 0 && inclusion.written.find('\\') != std::string::npos ? formatted("<{}>", inclusion.name)
                                                                                   : "";
}

bool isTextureReference(const Declaration& declaration) {
    const std::span<const Token> tokens = declaration.tokens;
    const std::size_t first = tokens.front().text == "static" ? 1 : 0;
    return declaration.kind == Declaration::Kind::Other && tokens.size() > first + 1 && tokens[first + 1].text == "<" &&
           (tokens[first].text == "texture" || tokens[first].text == "surface");
}

/// One of the user's files, and what its text tells.
struct Source {
    std::vector<Token> tokens;
    NameViews words;
    NameViews macros;
    NameViews defined; ///< At file scope: functions with a body, variables and types.
    bool hasTextureReference = false;

    explicit Source(std::string_view text) : tokens(lex(text)) {
        for (const Token& token : tokens)
            words.insert(token.text);
        for (const Declaration& declaration : outlineOf(tokens)) {
            const bool isPrototype = declaration.kind == Declaration::Kind::Function && declaration.body.empty();
            if (declaration.kind == Declaration::Kind::Directive)
                macros.insert(declaration.names.begin(), declaration.names.end());
            else if (!isPrototype && !declaration.says("extern") && !isMember(declaration))
                defined.insert(declaration.names.begin(), declaration.names.end());
            hasTextureReference |= isTextureReference(declaration);
        }
    }

    bool hasDeviceLambda() const {
        return std::ranges::adjacent_find(tokens, [](const Token& before, const Token& word) {
                   return before.text == "]" && (word.text == "__device__" || word.text == "__host__");
               }) != tokens.end();
    }

    static bool isMember(const Declaration& declaration) {
        return !declaration.names.empty() &&
               std::ranges::adjacent_find(declaration.tokens, [&](const Token& before, const Token& name) {
                   return (before.text == "::" || before.text == "~") &&
                          name.text.data() == declaration.names[0].data();
               }) != declaration.tokens.end();
    }
};

/// What older compilers took, and today's do not.
std::string modernised(std::string_view text) {
    const std::vector<Token> tokens = lex(text);
    TextEdits edits(text);
    for (const Declaration& declaration : outlineOf(tokens)) {
        const Token& first = declaration.tokens.front();
        if (isTextureReference(declaration))
            edits.insertBefore(first, "__device__ ");
        else if (declaration.kind == Declaration::Kind::Function && declaration.names[0] == "main" &&
                 first.text == "void")
            edits.replace(first.text, "int ");
    }
    return edits.result();
}

class Stager {
public:
    Stager(const SourceTree& tree, const CompileRequest& request) : m_tree(tree), m_request(request) {
        for (const SourceFile& file : tree.files())
            m_words.merge(NameViews(m_sources.emplace_back(file.text).words));
    }

    StagedProgram stage(std::span<const int> furtherSources, Probes* probes) {
        std::vector<int> cudaSources{0};
        for (const int file : furtherSources) {
            const std::string& name = m_tree.files()[file].name;
            // A header without extern "C" gives a C source the names of C++, so it was meant to be compiled as that.
            if (name.ends_with(".cu") || hasAny(m_sources[file].words, {"<<<", "__global__", "__device__"}))
                cudaSources.push_back(file);
            else
                m_staged.hostUnits.push_back(
                    {ptx::nameOfUserFile(file), name.ends_with(".c") && m_words.contains("\"C\""), includesCuda(file)});
        }
        for (int file = 0; file < std::ssize(m_sources); ++file) {
            std::string text = withoutFinalWaits(modernised(m_tree.flatText(file, redirect)));
            if (file > 0 && std::ranges::count(cudaSources, file) > 0)
                text = withoutRepeatedDefaults(text, std::span(m_tree.files()).first(file));
            m_staged.launchesChildren |= launchesChildren(text);
            // Sources that were meant to be compiled apart may each include a header that has no guard.
            m_staged.files.push_back(
                {ptx::nameOfUserFile(file),
                 (probes ? probes->addTo(text, file) : text) + (cudaSources.size() > 1 ? "\n#pragma once\n" : "")});
            if (const std::string& name = m_tree.files()[file].name; file > 0 && isPlainWord(name))
                m_staged.hostOptions.push_back(formatted("-fmacro-prefix-map={}={}", ptx::nameOfUserFile(file), name));
        }
        m_staged.hasDeviceLambdas = std::ranges::any_of(m_sources, &Source::hasDeviceLambda);
        m_staged.files.push_back({StagedProgram::prelude, prelude()});
        m_staged.files.push_back({StagedProgram::unit, unitOf(cudaSources)});
        addOptions();
        return std::move(m_staged);
    }

private:
    bool includes(std::initializer_list<std::string_view> headers) const {
        return std::ranges::any_of(m_tree.inclusions(), [&](const Inclusion& inclusion) {
            return std::ranges::count(headers, inclusion.name) > 0;
        });
    }

    bool includesCuda(int file) const {
        std::vector<int> reached{file};
        for (std::size_t done = 0; done < reached.size(); ++done) {
            for (const Inclusion& inclusion : m_tree.inclusions()) {
                if (fileNumberOf(inclusion.line) != reached[done])
                    continue;
                if (inclusion.name.find("cuda_runtime") != std::string::npos)
                    return true;
                if (inclusion.file >= 0 && std::ranges::count(reached, inclusion.file) == 0)
                    reached.push_back(inclusion.file);
            }
        }
        return false;
    }

    /// Each of these could be in the way of a source that does not ask for it.
    std::string headersForPastes() const {
        std::string text;
        const auto includeIf = [&](bool isWanted, std::string_view header) {
            text += isWanted ? formatted("#include <{}>\n", header) : "";
        };
        // Posts leave their #includes out, and older toolkits brought more of them.
        includeIf(hasAny(m_words, {"printf", "fprintf", "puts", "FILE", "getchar"}), "stdio.h");
        includeIf(m_words.contains("assert") && !m_words.contains("NDEBUG"), "assert.h");
        includeIf(hasAny(m_words, {"uint8_t", "uint16_t", "uint32_t", "uint64_t", "uintptr_t"}), "stdint.h");
        includeIf(hasAny(m_words, {"FLT_MAX", "FLT_MIN", "FLT_EPSILON", "DBL_MAX", "DBL_MIN", "DBL_EPSILON"}),
                  "float.h");
        includeIf(std::ranges::any_of(m_sources, &Source::hasTextureReference), "kernelpad_texture_references.h");
        includeIf(m_words.contains("thrust") && hasAny(m_words, {"unary_function", "binary_function", "identity"}),
                  "kernelpad_old_thrust.h");
        // See cudaGraphConditionalHandleCreate in resources/cudart.
        if (m_words.contains("cudaGraphSetConditional"))
            text += "#define cudaGraphSetConditional(handle, value) (void)atomicExch((unsigned*)(handle), value)\n";
        std::set<std::string_view> legacy;
        for (const SourceFile& file : m_tree.files()) {
            for (const std::string_view header : legacyHeadersFor(file.text))
                includeIf(legacy.insert(header).second, header);
        }
        return text;
    }

    std::string prelude() const {
        std::string text = formatted("#include <{}>\n#include <{}>\n", unsetVariablesHeader, subscriptsHeader);
        for (const NamedExpr& define : m_request.defines) {
            // Anything else could smuggle in a directive.
            if (isIdentifier(define.name) && define.value.find_first_of("\r\n") == std::string::npos)
                text += formatted("#define {} {}\n", define.name, define.value);
        }
        for (const std::string& option : m_request.options) {
            const std::size_t equals = std::min(option.find('='), option.size());
            if (isAllowedOption(option) && option.starts_with("-D"))
                text += formatted("#define {} {}\n", option.substr(2, equals - 2),
                                  equals < option.size() ? option.substr(equals + 1) : "1");
            else if (isAllowedOption(option) && option.starts_with("-U"))
                text += formatted("#undef {}\n", option.substr(2));
        }
        return text;
    }

    std::string unitOf(std::span<const int> sources) const {
        std::string text;
        for (const std::string_view name : {"saturate", "int_as_float", "float_as_int", "mulhi"}) {
            if (std::ranges::any_of(m_sources, [&](const Source& source) { return source.defined.contains(name); }))
                text += formatted("#define KERNELPAD_OWN_{}\n", name);
        }
        text += findNamed(m_request.defines, "NDEBUG") ? "#define NDEBUG\n" : "";
        text += formatted("#include <kernelpad_old_cuda.h>\n{}#include \"{}\"\n", headersForPastes(),
                          StagedProgram::prelude);
        NameViews taken;
        for (const int file : sources) {
            // What two sources both define must be private to each, so the later one gets other names for it.
            const Source& source = m_sources[file];
            NameViews ownMacros = sources.size() > 1 ? source.macros : NameViews();
            for (const std::string_view name : source.defined) {
                if (!taken.insert(name).second && isIdentifier(name) && name != "operator" &&
                    ownMacros.insert(name).second)
                    text += formatted("#define {0} {0}_{1}\n", name, file);
            }
            text += formatted("#include \"{}\"\n", ptx::nameOfUserFile(file));
            for (const std::string_view name : ownMacros)
                text += formatted("#undef {}\n", name);
        }
        return text;
    }

    void addOptions() {
        bool namesStandard = false;
        for (const std::string& option : m_request.options) {
            // nvcc hands its options to a shell. It has 128-bit integers without being asked.
            const bool isMacro = option.starts_with("-D") || option.starts_with("-U");
            if (isAllowedOption(option) && isPlainWord(option) && !isMacro && !option.ends_with("int128"))
                m_staged.nvccOptions.push_back(option);
            namesStandard |= option.find("std=") != std::string::npos;
        }
        const bool isCpp20 = hasAny(m_words, {"consteval", "constinit", "co_await", "jthread"}) ||
                             includes({"concepts", "span", "ranges", "numbers", "bit", "barrier", "latch", "format"});
        if (!namesStandard)
            m_staged.nvccOptions.emplace_back(isCpp20 ? "-std=c++20" : "-std=c++17");
        if (m_words.contains("omp"))
            m_staged.hostOptions.emplace_back("-fopenmp");
    }

    const SourceTree& m_tree;
    const CompileRequest& m_request;
    std::vector<Source> m_sources;
    NameViews m_words;
    StagedProgram m_staged;
};

} // namespace

bool isSystemHeader(const Nvcc& nvcc, const std::string& name) {
    // Those of C++ have no extension.
    if (!fs::path(name).has_extension())
        return true;
    const fs::path cuda = includeFolderOf(nvcc);
    std::error_code error;
    return std::ranges::any_of(std::array{cuda, cuda / "cccl", fs::path("/usr/include")},
                               [&](const fs::path& folder) { return fs::is_regular_file(folder / name, error); });
}

StagedProgram stageProgram(const SourceTree& tree, std::span<const int> furtherSources, const CompileRequest& request,
                           Probes* probes) {
    return Stager(tree, request).stage(furtherSources, probes);
}

const std::vector<NamedExpr>& standInFiles() {
    static const std::vector<NamedExpr> files = [] {
        std::vector<NamedExpr> all = resourceFiles("stand_ins/");
        // Playgrounds have these too.
        for (const char* name :
             {"helper_math.h", "cutil_math.h", "kernelpad_warp.h", "kernelpad_own_atomic.h", subscriptsHeader})
            all.push_back({formatted("{}/{}", StagedProgram::standIns, name),
                           std::string(resource(formatted("resources/include/{}", name)))});
        return all;
    }();
    return files;
}

} // namespace kp
