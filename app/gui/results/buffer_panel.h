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
class FigureCommands;
class HeatMap;
class PaintBar;
class PictureView;
class PromptBar;
class Runner;
struct FigureSource;
struct Tab;

/// One buffer of the run, as a heat map, a surface, a plot or a table.
class BufferPanel : public QWidget {
    Q_OBJECT

public:
    enum class View { HeatMap, Surface, Profile, Plot, Table };

    explicit BufferPanel(Tab& tab);
    ~BufferPanel() override;

    /// The row that chooses what is shown. Whoever shows the panel places it.
    QWidget* controls() const { return m_controls; }
    /// What a right click on a cell opens, in every view. An entry finds its cell in `state().selection.cursor`.
    QMenu& cellMenu() const { return *m_cellMenu; }
    PromptBar& prompt() const { return *m_prompt; }
    ViewState& state() { return m_state; }
    FigureCommands& figures() const { return *m_figures; }
    bool isPainting() const;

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
    const BufferSlice& shownSlice() const;
    bool offers(BufferRef::Version version) const;

    /// Selects a cell and brings it into view. Does nothing where there is no such cell.
    void reveal(const std::string& buffer, std::int64_t flatIndex, std::optional<View> inView = {});
    void scrollToCursor();
    void askForIndex();
    /// In the buffer that is shown, or else in the first that has any.
    void goToMismatch(bool forwards);

Q_SIGNALS:
    /// A line for the footer: a cell's value, or how a command went.
    void told(const QString& text);
    void paintingToggled();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void makeControls();
    void chooseView(View chosen);
    void showChoice();
    Contents contentsOf(const std::string& buffer) const;
    void keepPlaceFor(const BufferLayout& layout, SliceAxis axis, std::int64_t layer);
    void showMessage(const QString& text);
    void showStatistics();
    void offerProfiles(QMenu& menu);
    void showProfile(Spot from, Spot to);
    void choosePencil();
    FigureCommands* makeFigureCommands();
    FigureSource figureSource() const;
    /// What a key does in every view; empty for nothing.
    std::function<void()> commandFor(const QKeyEvent& key, bool isInTable);
    void copy();
    void selectAll();

    Tab& m_tab;
    Runner& m_runner;
    ViewState m_state;
    BufferPicker* m_picker;
    QWidget* m_controls;
    PromptBar* m_prompt;
    QStackedWidget* m_views;
    QLabel* m_message;
    HeatMap* m_heatMap;
    PictureView* m_surface;
    PictureView* m_profile;
    PictureView* m_plot;
    BufferTable* m_table;
    QLabel* m_statistics;
    QMenu* m_cellMenu;
    PaintBar* m_paintBar;
    FigureCommands* m_figures;
    bool m_awaitsProfileLine = false; ///< The next drag on the heat map draws it.
    QMenu* m_optionsMenu = nullptr;
    std::array<QToolButton*, 5> m_viewButtons{}; ///< By View.
    std::optional<View> m_chosenView;
    /// The shape and the axis that the selection, the viewport and the profile's line belong to.
    std::pair<std::vector<std::int64_t>, SliceAxis> m_slicingOfPlace;
};

} // namespace kp::gui
