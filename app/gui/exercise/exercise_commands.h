#pragma once

#include <QObject>
#include <functional>
#include <optional>

class QDockWidget;
class QMainWindow;
class QMenu;

namespace kp {
struct CourseExercise;
}

namespace kp::gui {

class ExerciseWork;
class MessagesPane;
struct Tab;

/// Exercises in the window: their pane, which comes and goes with the playground's, and their menu.
class ExerciseCommands : public QObject {
public:
    /// What it needs of the window.
    struct Surroundings {
        QMainWindow& window;
        QDockWidget& launchDock; ///< The pane shares its place.
        MessagesPane& messages;
        std::function<void(const QString& path)> open;
    };

    ExerciseCommands(Tab& tab, Surroundings surroundings);

    QMenu* menu() const { return m_menu; }
    /// It is part of menu(), and may be put into another too.
    QMenu* courseMenu() const { return m_courseMenu; }

private:
    void fillMenu();
    void fillCourseMenu();
    void showPane();
    void open(const CourseExercise& exercise);
    void runCase(std::size_t number, bool wantsStepper);
    /// A command of another pane, by its object name. False where it is not offered now.
    bool trigger(const QString& name) const;
    void showEndedRun();
    void editExercise();
    void exportHandout();

    Tab& m_tab;
    Surroundings m_around;
    ExerciseWork* m_work;
    QDockWidget* m_dock = nullptr;
    QMenu* m_menu;
    QMenu* m_courseMenu;
    std::optional<bool> m_caseWantsStepper; ///< Set while a case that was chosen is on its way.
    bool m_showsWrongCells = false;         ///< The results show that difference for a case, until the next run.
};

} // namespace kp::gui
