#pragma once

#include "results/view_state.h"

#include <QWidget>

class QLabel;
class QMenu;
class QStackedWidget;
class QToolButton;

namespace kp::gui {

class BufferPicker;
class BufferTable;
class PictureView;
class PromptBar;
class Runner;

/// One buffer of the run, as a heat map, a line plot or a table.
class BufferPanel : public QWidget {
    Q_OBJECT

public:
    enum class View { HeatMap, Plot, Table };

    BufferPanel(const Runner& runner, WorkerThread& worker);
    ~BufferPanel() override;

    /// The row that chooses what is shown. Whoever shows the panel places it.
    QWidget* controls() const { return m_controls; }
    /// What a right click on a cell opens, in every view. An entry finds its cell in `state().selection.cursor`.
    QMenu& cellMenu() const { return *m_cellMenu; }
    PromptBar& prompt() const { return *m_prompt; }
    ViewState& state() { return m_state; }

    /// Shows the runner's buffers as they are now, and `preferred` unless the user has chosen another.
    void follow(const std::string& preferred);
    /// Keeps what is on the screen and asks for nothing more, while a run is on its way.
    void freeze();
    /// Shows nothing and asks for nothing, but keeps the user's choices.
    void clear();
    /// For another document.
    void forgetChoices();
    /// To be called after a change to `state().options`.
    void applyOptions();

    View view() const;
    /// Null while the table is in front.
    PictureView* pictureView() const;
    bool offers(BufferRef::Version version) const;

    /// Selects a cell and brings it into view. Does nothing where there is no such cell.
    void reveal(const std::string& buffer, std::int64_t flatIndex, std::optional<View> inView = {});
    void scrollToCursor();
    void askForIndex();

Q_SIGNALS:
    /// A line for the footer: a cell's value, or how a command went.
    void told(const QString& text);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void makeControls();
    void chooseView(View chosen);
    void showChoice();
    Contents contentsOf(const std::string& buffer) const;
    void keepPlaceFor(const BufferLayout& layout, std::int64_t layer);
    void showMessage(const QString& text);
    void showStatistics();
    const BufferSlice& shownSlice() const;
    void copy();
    void selectAll();

    const Runner& m_runner;
    ViewState m_state;
    BufferPicker* m_picker;
    QWidget* m_controls;
    PromptBar* m_prompt;
    QStackedWidget* m_views;
    QLabel* m_message;
    PictureView* m_heatMap;
    PictureView* m_plot;
    BufferTable* m_table;
    QLabel* m_statistics;
    QMenu* m_cellMenu;
    QMenu* m_optionsMenu = nullptr;
    std::array<QToolButton*, 3> m_viewButtons{}; ///< By View.
    std::optional<View> m_chosenView;
    std::vector<std::int64_t> m_shapeOfPlace; ///< What the selection and the viewport belong to.
};

} // namespace kp::gui
