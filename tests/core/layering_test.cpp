#include "platform/files.h"
#include "syntax/text.h"

#include <algorithm>
#include <gtest/gtest.h>
#include <iterator>
#include <regex>
#include <sstream>

namespace kp {
namespace {

namespace fs = std::filesystem;

struct Include {
    fs::path file;    ///< Within the folder that was searched.
    std::string name; ///< With its opening quote or bracket.
};

std::vector<Include> includesOf(const char* folderName) {
    const fs::path folder = fs::path(KERNELPAD_SOURCE_DIR) / folderName;
    std::vector<Include> includes;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp")
            continue;
        const std::string text = readFile(entry.path(), 1 << 20);
        for (const std::string_view line : splitLines(text)) {
            if (constexpr std::string_view directive = "#include "; line.starts_with(directive))
                includes.push_back(
                    {entry.path().lexically_relative(folder), std::string(line.substr(directive.size()))});
        }
    }
    return includes;
}

TEST(Layering, AFolderUsesOnlyThoseBeforeIt) {
    std::istringstream list(KERNELPAD_LAYERS);
    const std::vector<std::string> layers(std::istream_iterator<std::string>(list), {});
    const std::vector<Include> includes = includesOf("core");
    ASSERT_FALSE(includes.empty());
    for (const auto& [file, name] : includes) {
        const auto own = std::ranges::find(layers, file.begin()->string());
        ASSERT_TRUE(own != layers.end()) << file << " is in no layer of core/CMakeLists.txt";
        // What the core shares with the programs that it builds is among the resources, below every layer.
        if (name.starts_with('"') && name.find("/resources/") == std::string::npos) {
            EXPECT_TRUE(std::ranges::find(layers, name.substr(1, name.find('/') - 1)) <= own)
                << file << " includes " << name;
        }
    }
}

TEST(Layering, TheCoreHasNoQt) {
    for (const auto& [file, name] : includesOf("core"))
        EXPECT_FALSE(name.starts_with("<Q") || (name.starts_with("<q") && name != "<queue>"))
            << file << " includes " << name;
}

TEST(Layering, OnlyThePlatformFolderCallsTheSystem) {
    // A system's headers all end in .h, and any such header counts as one unless it is a known library's.
    const std::regex portable(R"(<([^.>]+|(CLI|Qsci|fmt|nlohmann|stb|toml\+\+)/.*|(cxxabi|gif_lib|immintrin)\.h)>.*)");
    for (const char* folder : {"core", "app"}) {
        for (const auto& [file, name] : includesOf(folder)) {
            if (name.starts_with('<') && *file.begin() != "platform") {
                EXPECT_TRUE(std::regex_match(name, portable) && !name.starts_with("<csignal>"))
                    << folder << '/' << file.string() << " includes " << name;
            }
        }
    }
}

} // namespace
} // namespace kp
