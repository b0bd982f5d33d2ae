#pragma once

#include "model/report.h"
#include "run/run_request.h"

#include <QElapsedTimer>
#include <QTimer>

namespace kp::gui {

/// Decides when a resting loop goes on, and how far.
class Pacer : public QObject {
    Q_OBJECT

public:
    Pacer();

    /// Iterations a second, infinite for flat out. Without one, a watched loop runs at a pace that can be followed.
    void setSpeed(std::optional<double> speed);
    bool isFlatOut() const { return !m_isHeld && std::isinf(speed()); }
    /// Whether the user has paused.
    bool isHeld() const { return m_isHeld; }
    void setHeld(bool held);
    /// Holds, after one more iteration.
    void step();

    void begin(bool isWatched);
    /// The loop waits for due(). It was last painted after `paintedAfter` iterations, and is followed slowly from
    /// there.
    void rest(const Report& report, std::int64_t paintedAfter);
    /// The loop is busy with something else, and will rest again.
    void interrupt();
    bool isResting() const { return m_isResting; }
    /// Whether the loop rests, and will not go on within a frame's time.
    bool restsLong() const;
    void end();

Q_SIGNALS:
    void due(const kp::Resume& resume);
    void heldChanged();

private:
    double speed() const;
    void schedule();
    void goOn();

    std::optional<double> m_chosenSpeed;
    double m_automaticSpeed = INFINITY;
    bool m_isWatched = false;
    bool m_isHeld = false;
    bool m_isResting = false;
    std::int64_t m_stepsOwed = 0;
    double m_fractionOwed = 0;
    QElapsedTimer m_sinceResume;
    QTimer m_timer;
};

} // namespace kp::gui
