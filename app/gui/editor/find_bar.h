#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace kp::gui {

class CodeEditor;

/// Find and replace, in a strip below the editor.
class FindBar : public QWidget {
public:
    explicit FindBar(CodeEditor& editor);

    void setEditor(CodeEditor& editor) { m_editor = &editor; }
    void open(bool withReplace);
    void findNext();
    void findPrevious();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    enum class From { SelectionStart, SelectionEnd };

    void search(From from, bool forwards);
    void replaceOne();
    void replaceAll();
    void dismiss();

    CodeEditor* m_editor;
    QLineEdit* m_pattern;
    QLineEdit* m_replacement;
    QCheckBox* m_matchCase;
    QCheckBox* m_wholeWords;
    QLabel* m_status;
    QList<QWidget*> m_replaceRow;
};

} // namespace kp::gui
