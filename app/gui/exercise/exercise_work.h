#pragma once

#include "engine/worker_thread.h"
#include "exercise/kept_work.h"
#include "experiments/grading/task.h"

namespace kp::gui {

struct Tab;

/// A tab's exercise, the check of its source against all cases, and the progress that is kept. It has no widgets.
class ExerciseWork : public QObject {
    Q_OBJECT

public:
    ExerciseWork(Tab& tab, QObject* parent);
    ~ExerciseWork() override;

    /// The set-up that the source is checked with, or null where the playground is no exercise. That of an exercise of
    /// the course is Kernelpad's own, whatever the student's copy has become.
    const Setup* setup() const { return m_setup ? &*m_setup : nullptr; }
    /// Null unless it is one of the course.
    const CourseExercise* ofCourse() const;
    const ExerciseProgress& progress() const { return m_progress; }

    bool isChecking() const { return m_isChecking; }
    /// Of the last check, as far as it has got; one for each case.
    const std::vector<GradedRun>& runs() const { return m_runs; }
    /// Whether the source has been edited since then.
    bool isOutdated() const;
    /// Why the last check could not be made, or its result not kept.
    const QString& trouble() const { return m_trouble; }

    void check();
    void stop();
    void showNextHint();
    /// Gives the playground the set-up of this one of runs(), as a step that can be undone.
    void adoptCase(std::size_t number);
    /// Saves the student's own copy of an exercise of the course. Any other file is left to the user.
    void saveOwnCopy();
    /// Calls one of the two later, on this thread.
    void makeHandout(const std::function<void(const std::string& text)>& onMade,
                     const WorkerThread::OnFailure& onFailure);

Q_SIGNALS:
    void changed();
    /// The playground has become an exercise, another one, or none.
    void exerciseReplaced();

private:
    struct Checked {
        std::vector<GradedRun> runs;
        std::vector<TaskSize> sizes;
    };

    void followDocument(bool wasReplaced);
    LoadedPlayground playground() const;
    void finishCheck(Checked checked, const QString& trouble);
    void updateProgress(const std::function<void(ExerciseProgress&)>& change);
    WorkerThread& worker();

    Tab& m_tab;
    std::optional<Setup> m_setup;
    std::string m_followedText; ///< The document's set-up when `m_setup` was taken from it.
    ExerciseProgress m_progress;
    bool m_isChecking = false;
    std::string m_checkedSource;
    std::vector<GradedRun> m_runs;
    std::vector<TaskSize> m_sizes; ///< With their answers.
    QString m_trouble;
    int m_checkNumber = 0;   ///< The answers of an earlier check are dropped.
    std::stop_source m_stop; ///< Of the last check.
    std::stop_source m_closing;
    std::unique_ptr<WorkerThread> m_worker; ///< Of its own, so that a check leaves the last run's buffers alone.
};

} // namespace kp::gui
