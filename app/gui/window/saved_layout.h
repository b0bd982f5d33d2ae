#pragma once

#include <QObject>
#include <QStringList>
#include <array>
#include <optional>

class QWidget;

namespace kp::gui {

/// An arrangement of the panes, for one kind of work.
enum class Layout { Write, Debug, Tune };

/// How the user has arranged the window. All tabs share it, and the settings keep it.
///
/// Qt trusts what it restores, and has crashed on it. So a layout is on trial until its window has been up for a
/// while, and the next start passes over one whose trial never ended.
class SavedLayout : public QObject {
public:
    explicit SavedLayout(QWidget& window);
    ~SavedLayout() override;

    /// False where there is none to use.
    bool restoreGeometry();
    void save();

    /// A QMainWindow::saveState(); empty for a layout that has not been used.
    QByteArray& docks(Layout layout) { return m_docks.at(static_cast<std::size_t>(layout)); }

    std::optional<QStringList> openSections; ///< Of the launch panel.
    int zoom = 0;

private:
    void endTrial();

    QWidget& m_window;
    std::array<QByteArray, 3> m_docks;
    bool m_isOnTrial = true;
};

} // namespace kp::gui
