#include "shown_sources.h"

#include "model/setup.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <filesystem>

namespace kp {

namespace {

std::string lineOf(std::string_view text, int number) {
    const std::vector<std::string_view> lines = splitLines(text);
    return number > 0 && number <= std::ssize(lines) ? std::string(lines[number - 1]) : "";
}

} // namespace

std::string ShownSources::pathOf(const std::string& file) const {
    return file.empty() ? mainName : (std::filesystem::path(mainName).parent_path() / file).lexically_normal().string();
}

std::string ShownSources::textOf(const std::string& file, int line) const {
    if (!file.empty()) {
        const SourceFile* source = findNamed(files, file);
        return source ? lineOf(source->text, line) : "";
    }
    if (const auto found = std::ranges::find(mainText.setupLines, line); found != mainText.setupLines.end())
        return formatted("//| {}", splitLines(*mainText.setup)[found - mainText.setupLines.begin()]);
    return lineOf(mainText.sourceInPlace, line);
}

std::string ShownSources::placeOf(int line) const {
    return formatted("{}:{}", pathOf(fileNameOf(line, files)), ownLineOf(line));
}

} // namespace kp
