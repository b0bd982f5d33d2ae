#pragma once

#include "editor/builtins.h"

#include <QObject>
#include <optional>

class QLabel;

namespace kp::gui {

class CodeEditor;

/// Explains the name under the mouse pointer, and shows the parameters of the call that is being typed.
class CodeHints : public QObject {
public:
    explicit CodeHints(CodeEditor& editor);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// The user's own definition comes before CUDA's.
    std::optional<Explanation> explain(std::string_view name, std::size_t offset) const;
    void showSignature();
    void placeSignature();
    void hideSignature();

    CodeEditor& m_editor;
    QLabel* m_signature;
};

} // namespace kp::gui
