#pragma once

#include "model/exercise.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QTableWidget;

namespace kp::gui {

class Document;

/// Makes an exercise of a playground, or edits the one that it is. OK does that as one step of its history.
class ExerciseDialog : public QDialog {
public:
    ExerciseDialog(Document& document, QWidget* parent);

    void accept() override;

private:
    QWidget* makeCasesPage();
    /// `origin` is its place among the original's cases, or invalid for a new one.
    void addCase(const CaseSpec& shown, const QVariant& origin);
    /// Throws InputError.
    ExerciseSpec edited() const;

    Document& m_document;
    ExerciseSpec m_original;
    QLineEdit* m_title;
    QPlainTextEdit* m_statement;
    QPlainTextEdit* m_hints;
    QPlainTextEdit* m_starter;
    QTableWidget* m_cases;
    QLabel* m_error;
};

} // namespace kp::gui
