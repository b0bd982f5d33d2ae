#include "profile/profile_gutter.h"

#include "appearance/theme.h"
#include "editor/code_editor.h"
#include "perf/profile_words.h"

namespace kp::gui {
namespace {

/// Above the styles of the lexers and of the findings.
enum GutterStyle { PlainGutter = 210, WastefulGutter, BetterGutter };

constexpr double fewLanes = 24;

QString wordWaste(const LineProfile& line) {
    const double sectors = sectorExcess(line);
    const double wavefronts = wavefrontExcess(line);
    if (const double worst = std::max(sectors, wavefronts); worst >= notableExcess)
        return QString::number(worst, 'g', 2) + (sectors > wavefronts ? "× sectors" : "× wavefronts");
    return activeLanes(line) < fewLanes ? QString("%1/32 lanes").arg(qRound(activeLanes(line))) : QString();
}

void defineStyle(CodeEditor& editor, GutterStyle style, const QColor& ink, const QColor& wash) {
    editor.SendScintilla(CodeEditor::SCI_STYLESETFORE, style, ink);
    editor.SendScintilla(CodeEditor::SCI_STYLESETBACK, style, wash);
    editor.SendScintilla(CodeEditor::SCI_STYLESETFONT, style, codeFont().family().toUtf8().constData());
    editor.SendScintilla(CodeEditor::SCI_STYLESETSIZE, style, static_cast<long>(codeFont().pointSize() - 1));
}

void writeGutter(CodeEditor& editor, const std::vector<std::tuple<int, QString, GutterStyle>>& labels) {
    defineStyle(editor, PlainGutter, colours().dim, colours().base);
    defineStyle(editor, WastefulGutter, colours().warning, colours().warningWash);
    defineStyle(editor, BetterGutter, colours().good, colours().base);
    editor.setMarginType(CodeEditor::ProfileMargin, CodeEditor::TextMargin);
    editor.setMarginMarkerMask(CodeEditor::ProfileMargin, 0);
    editor.setMarginSensitivity(CodeEditor::ProfileMargin, true);
    editor.clearMarginText();
    long widest = 0;
    for (const auto& [line, text, style] : labels) {
        editor.setMarginText(line - 1, text, style);
        widest =
            std::max(widest, editor.SendScintilla(CodeEditor::SCI_TEXTWIDTH, PlainGutter, text.toUtf8().constData()));
    }
    editor.setProfileMarginWidth(static_cast<int>(widest));
}

} // namespace

void showChangeGutter(CodeEditor& editor, std::span<const LineChange> changes) {
    std::vector<std::tuple<int, QString, GutterStyle>> labels;
    for (const LineChange& change : changes) {
        const GutterStyle style = change.factor < 1 ? BetterGutter : change.factor > 1 ? WastefulGutter : PlainGutter;
        labels.emplace_back(change.line, ' ' + QString::fromStdString(change.text) + ' ', style);
    }
    writeGutter(editor, labels);
}

void showProfileGutter(CodeEditor& editor, int file, std::span<const LineProfile> lines) {
    double instructions = 0;
    for (const LineProfile& line : lines)
        instructions += static_cast<double>(line.instructions);
    std::vector<std::tuple<int, QString, GutterStyle>> labels;
    for (const LineProfile& line : lines) {
        if (fileNumberOf(line.line) != file)
            continue;
        const double percent = 100 * static_cast<double>(line.instructions) / std::max(instructions, 1.0);
        const QString waste = wordWaste(line);
        const QString share = percent < 1 ? "<1" : QString::number(qRound(percent));
        const QString text = QString(" %1% %2").arg(share, 3).arg(waste.isEmpty() ? waste : waste + ' ');
        labels.emplace_back(ownLineOf(line.line), text, waste.isEmpty() ? PlainGutter : WastefulGutter);
    }
    writeGutter(editor, labels);
}

} // namespace kp::gui
