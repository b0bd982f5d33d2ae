#pragma once

#include <QFrame>

class QLineEdit;
class QListWidget;
class QTextBrowser;
class QToolButton;
class QUrl;

namespace kp::gui {

/// A place in the manual.
struct ManualTopic {
    QString link;      ///< As ManualSection::topic(); empty for the contents.
    QStringList words; ///< To be marked there.
};

/// Shows the manual a section at a time, and searches it.
class ManualPane : public QFrame {
    Q_OBJECT

public:
    explicit ManualPane(QWidget* parent);

    void open(const ManualTopic& topic);

Q_SIGNALS:
    void dismissed();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void changeEvent(QEvent* event) override;

private:
    void showLastTopic();
    void markWords(const QStringList& words);
    void follow(const QUrl& link);
    void search();
    void openResult(int row);

    QToolButton* m_back;
    QLineEdit* m_search;
    QListWidget* m_results;
    QTextBrowser* m_text;
    std::vector<ManualTopic> m_trail; ///< Ends with the one that is shown.
};

} // namespace kp::gui
