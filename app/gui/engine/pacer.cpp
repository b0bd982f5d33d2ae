#include "engine/pacer.h"

namespace kp::gui {
namespace {

/// Leaves time for the pictures within a thirtieth of a second.
constexpr double sliceSeconds = 0.03;
constexpr double frameSeconds = 1.0 / 32;

/// A converging loop changes less and less, so it speeds up: each second doubles its iterations. Any other loop is
/// spread over 20 seconds.
double speedToFollow(const Report& report, std::int64_t paintedAfter) {
    constexpr double slowest = 30;
    return std::max(slowest, report.loop.curves.until ? 0.7 * static_cast<double>(report.loop.iterations - paintedAfter)
                                                      : static_cast<double>(report.loop.mostIterations) / 20);
}

} // namespace

Pacer::Pacer() {
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &Pacer::goOn);
}

double Pacer::speed() const { return m_chosenSpeed.value_or(m_automaticSpeed); }

void Pacer::setSpeed(std::optional<double> speed) {
    m_chosenSpeed = speed;
    schedule();
}

void Pacer::setHeld(bool held) {
    m_stepsOwed = held ? m_stepsOwed : 0;
    if (std::exchange(m_isHeld, held) != held)
        Q_EMIT heldChanged();
    schedule();
}

void Pacer::step() {
    ++m_stepsOwed;
    setHeld(true);
}

void Pacer::begin(bool isWatched) {
    m_isWatched = isWatched;
    m_fractionOwed = 0;
    m_sinceResume.start();
}

void Pacer::rest(const Report& report, std::int64_t paintedAfter) {
    m_isResting = true;
    m_automaticSpeed = m_isWatched ? speedToFollow(report, paintedAfter) : INFINITY;
    schedule();
}

bool Pacer::restsLong() const {
    return m_isResting && (!m_timer.isActive() || m_timer.remainingTime() > 1500 * frameSeconds);
}

void Pacer::interrupt() {
    m_isResting = false;
    m_timer.stop();
}

void Pacer::end() {
    m_isResting = false;
    setHeld(false);
}

void Pacer::schedule() {
    m_timer.stop();
    if (!m_isResting || (m_isHeld && m_stepsOwed == 0))
        return;
    const double interval = m_isHeld || std::isinf(speed()) ? 0 : std::max(frameSeconds, 1 / speed());
    const qint64 wait = std::llround(1000 * interval) - m_sinceResume.elapsed();
    if (wait > 0)
        m_timer.start(static_cast<int>(wait));
    else
        goOn();
}

void Pacer::goOn() {
    Resume resume{.seconds = sliceSeconds};
    if (m_isHeld) {
        resume.iterations = 1;
        --m_stepsOwed;
    } else if (!std::isinf(speed())) {
        const double iterations = std::max(1.0, m_fractionOwed + speed() * frameSeconds);
        resume.iterations = static_cast<std::int64_t>(iterations);
        m_fractionOwed = iterations - std::floor(iterations);
    }
    m_isResting = false;
    m_sinceResume.start();
    Q_EMIT due(resume);
}

} // namespace kp::gui
