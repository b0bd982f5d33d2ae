#pragma once

#include <QWidget>
#include <functional>
#include <thread>

class QAction;
class QLabel;
class QTabBar;

namespace kp {
struct Trouble;
}

namespace kp::gui {

class ListingView;
class SourceViews;
struct ListingText;
struct Tab;

/// The PTX or SASS of the last compile. The cursor's line, here or in the source, is marked in both.
class AssemblyPane : public QWidget {
public:
    /// It begins hidden, and has an action named "assembly" that opens and closes it. `offerTool` is called
    /// when SASS lacks the disassembler.
    AssemblyPane(Tab& tab, SourceViews& sources, std::function<void(const Trouble&)> offerTool);

protected:
    void changeEvent(QEvent* event) override;

private:
    void setOpen(bool open);
    void refresh();
    void take(ListingText listing, const QString& failure, bool lacksTool);
    void link(int sourceLine, bool fromSource);
    void linkCursorOfSource();
    void showStatus();

    Tab& m_tab;
    SourceViews& m_sources;
    std::function<void(const Trouble&)> m_offerTool;
    QAction* m_toggle;
    QTabBar* m_tabs;
    QLabel* m_status;
    QLabel* m_failure;
    ListingView* m_view;
    std::string m_listed; ///< The PTX or the cubin that is shown, or being listed.
    bool m_isListing = false;
    int m_linkedLine = 0;
    int m_linkedRows = 0;
    std::jthread m_thread; ///< Last, since it posts to this object until it has ended.
};

/// The editor and the pane, with a handle between them.
QWidget* besideEachOther(QWidget* editor, AssemblyPane* pane);

} // namespace kp::gui
