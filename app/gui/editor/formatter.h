#pragma once

#include <QObject>

namespace kp::gui {

class CodeEditor;

/// Has clang-format lay out an editor's text, in the background and as one step of the history. Without
/// clang-format, the lines are only indented.
class Formatter : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// `folder` is that of the text's file, or empty. A .clang-format in it or above it gives the style.
    void format(CodeEditor& editor, const QString& folder);

Q_SIGNALS:
    void failed(const QString& sentence);
};

} // namespace kp::gui
