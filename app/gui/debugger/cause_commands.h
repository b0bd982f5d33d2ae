#pragma once

#include "model/stepping.h"

#include <QObject>

class QMenu;

namespace kp {
struct Finding;
}

namespace kp::gui {

class BufferPanel;
class HistoryPane;
class MessagesPane;
class ResultsPane;
struct Tab;

/// From an effect to its cause: "Who wrote this?" and the maps of writers for a cell, and "Debug this" for a finding.
class CauseCommands : public QObject {
public:
    CauseCommands(Tab& tab, ResultsPane& results, MessagesPane& messages, QMenu& debugMenu);

private:
    void extendMenus(BufferPanel& panel);
    /// Empty where the run that is shown can be made again.
    QString whyNotTraceable() const;
    /// Runs again, up to the iteration that is shown. `map` is the one to show then; without it, the cell's history.
    void trace(const std::string& buffer, std::int64_t cell, const std::string& map = {});
    void showTrace();
    const Finding* findingToDebug() const;
    void debugFinding();

    Tab& m_tab;
    ResultsPane& m_results;
    MessagesPane& m_messages;
    HistoryPane* m_history;
    std::string m_tracedText;   ///< The playground that the history is of.
    std::string m_bufferToShow; ///< After the trace that is under way.
    std::int64_t m_cellToShow = 0;
};

} // namespace kp::gui
