#pragma once

#include <QWidget>
#include <functional>
#include <optional>

class QBoxLayout;
class QLabel;
class QSplitter;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace kp::gui {

class BufferPanel;
class FilesPane;
struct Tab;

/// The buffers of the last run, one or two side by side, and the files that it wrote.
class ResultsPane : public QWidget {
public:
    explicit ResultsPane(Tab& tab);

    /// For the title bar, which must adopt them.
    QWidget* controls() const { return m_titleControls; }

    /// Selects a cell in the table. Does nothing where the last run left no such cell.
    void reveal(const std::string& buffer, std::int64_t flatIndex, bool keepsView = false);
    /// Calls it for each panel, also for one that is made later.
    void extendPanels(std::function<void(BufferPanel&)> extend);
    /// Writes the buffer of the panel in use in the format that the extension names.
    void saveBuffer(const QString& path);

private:
    /// A panel under a row for its controls, which is used only while there are two.
    struct Side {
        BufferPanel* panel = nullptr;
        QWidget* header = nullptr;
    };

    Side addSide();
    QWidget* makeControls();
    void setSideBySide(bool on);
    void link(BufferPanel& from, BufferPanel& to);
    /// The one with the focus, else the first.
    BufferPanel& panelInUse() const;
    void showOutcome();
    void showBuffers();
    void followFiles();
    void showMessage(const QString& text);
    void showFooter();
    void askWhereToSave();

    Tab& m_tab;
    QStackedWidget* m_pages;
    QLabel* m_message;
    QSplitter* m_sides;
    QStackedWidget* m_kinds; ///< The buffers' pages, or the files.
    QTabBar* m_kindTabs;
    FilesPane* m_files;
    QLabel* m_notes;
    QLabel* m_verdict;
    QLabel* m_footer;
    QLabel* m_pointedCell;
    QToolButton* m_sideBySide;
    QWidget* m_titleControls = nullptr;
    QWidget* m_controls = nullptr;   ///< Those of them that are for buffers.
    std::optional<int> m_chosenKind; ///< By the user, for this document.
    QBoxLayout* m_titleRow = nullptr;
    Side m_first;
    Side m_second; ///< Made when it is first asked for.
    std::function<void(BufferPanel&)> m_extend;
    BufferPanel* m_focused = nullptr;
};

} // namespace kp::gui
