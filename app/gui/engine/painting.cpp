#include "engine/painting.h"

#include <algorithm>

namespace kp::gui {

void Painting::add(Stroke stroke) {
    m_marks.push_back({std::move(stroke), m_gesture});
    m_undone.clear();
}

bool Painting::hasNewStrokes() const { return std::ranges::count(m_marks, Mark::State::New, &Mark::state) > 0; }

bool Painting::isDueAfter(std::int64_t iterations) const {
    return std::ranges::any_of(m_marks, [&](const Mark& mark) { return mark.isDueAfter(iterations); });
}

std::vector<Stroke> Painting::takeDueAfter(std::int64_t iterations) {
    std::vector<Stroke> due;
    for (Mark& mark : m_marks) {
        if (mark.isDueAfter(iterations)) {
            mark.state = Mark::State::Given;
            mark.iterations = iterations;
            due.push_back(mark.stroke);
        }
    }
    return due;
}

std::optional<std::int64_t> Painting::nextDue() const {
    std::optional<std::int64_t> next;
    for (const Mark& mark : m_marks) {
        if (mark.state == Mark::State::Ahead)
            next = std::min(mark.iterations, next.value_or(INT64_MAX));
    }
    return next;
}

std::int64_t Painting::lastGiven() const {
    std::int64_t last = 0;
    for (const Mark& mark : m_marks) {
        if (mark.state == Mark::State::Given)
            last = std::max(last, mark.iterations);
    }
    return last;
}

std::vector<Stroke> Painting::strokes() const {
    std::vector<Stroke> all(m_marks.size());
    std::ranges::transform(m_marks, all.begin(), &Mark::stroke);
    return all;
}

std::vector<TimedStroke> Painting::rewindTo(std::int64_t iterations) {
    std::vector<TimedStroke> replayed;
    for (Mark& mark : m_marks) {
        if (mark.isTimed())
            mark.state = mark.iterations <= iterations ? Mark::State::Given : Mark::State::Ahead;
        if (mark.state == Mark::State::Given)
            replayed.push_back({mark.iterations, mark.stroke});
    }
    return replayed;
}

void Painting::handOverAt(std::int64_t iterations) {
    for (Mark& mark : m_marks) {
        const bool isInBuffers = mark.state == Mark::State::Given && mark.iterations <= iterations;
        if (mark.isTimed())
            mark.state = isInBuffers ? Mark::State::HandedOver : Mark::State::New;
    }
}

void Painting::setAside() {
    if (!m_marks.empty())
        m_undone = {strokes()};
    m_marks.clear();
}

bool Painting::canUndo() const {
    return std::ranges::any_of(m_marks, [](const Mark& mark) { return mark.state != Mark::State::HandedOver; });
}

std::optional<std::int64_t> Painting::undo() {
    int gesture = 0;
    for (const Mark& mark : m_marks)
        gesture = mark.state == Mark::State::HandedOver ? gesture : mark.gesture;
    const auto isUndone = [&](const Mark& mark) {
        return mark.gesture == gesture && mark.state != Mark::State::HandedOver;
    };
    std::optional<std::int64_t> firstGiven;
    std::vector<Stroke>& undone = m_undone.emplace_back();
    for (const Mark& mark : m_marks) {
        if (!isUndone(mark))
            continue;
        undone.push_back(mark.stroke);
        if (mark.state == Mark::State::Given)
            firstGiven = std::min(mark.iterations, firstGiven.value_or(INT64_MAX));
    }
    std::erase_if(m_marks, isUndone);
    return firstGiven;
}

std::span<const Stroke> Painting::toRedo() const {
    return m_undone.empty() ? std::span<const Stroke>() : m_undone.back();
}

void Painting::redo() {
    beginGesture();
    for (Stroke& stroke : m_undone.back())
        m_marks.push_back({std::move(stroke), m_gesture});
    m_undone.pop_back();
}

} // namespace kp::gui
