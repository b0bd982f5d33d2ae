#pragma once

#include "inspect/stroke.h"

namespace kp::gui {

/// A stroke, and after how many iterations it was painted.
struct TimedStroke {
    std::int64_t iterations = 0;
    Stroke stroke;
};

/// What the user has painted into a loop, and when. A replay paints it again at the same iterations.
class Painting {
public:
    /// The strokes from now on are one step to undo.
    void beginGesture() { ++m_gesture; }
    /// It is due at the loop's next pause.
    void add(Stroke stroke);

    /// Whether a stroke has been added that no loop has had yet.
    bool hasNewStrokes() const;
    bool isDueAfter(std::int64_t iterations) const;
    /// Those that the loop must be given, now that it has done so many iterations.
    std::vector<Stroke> takeDueAfter(std::int64_t iterations);
    /// When the next stroke is due that a replay has not reached yet.
    std::optional<std::int64_t> nextDue() const;
    /// When the loop was last given one; 0 for never.
    std::int64_t lastGiven() const;
    /// All of them, in the order in which they were made.
    std::vector<Stroke> strokes() const;
    bool isEmpty() const { return m_marks.empty(); }

    // One of these three is called as each run begins.
    /// For a replay. Returns the strokes up to there, and the later ones fall due again.
    std::vector<TimedStroke> rewindTo(std::int64_t iterations);
    /// For a run that takes over the buffers as they were then. The strokes in them can no longer be undone.
    void handOverAt(std::int64_t iterations);
    /// For a run from the set-up's start. All of the painting becomes one step to redo.
    void setAside();

    bool canUndo() const;
    /// Drops the last gesture. Returns when the loop was first given a part of it, if it was.
    std::optional<std::int64_t> undo();
    /// The strokes that redo() would add; empty for none.
    std::span<const Stroke> toRedo() const;
    void redo();

private:
    struct Mark {
        enum class State { New, Given, Ahead, HandedOver };

        Stroke stroke;
        int gesture = 0;
        State state = State::New;
        std::int64_t iterations = 0; ///< Of one that is Given or Ahead.

        bool isDueAfter(std::int64_t done) const {
            return state == State::New || (state == State::Ahead && iterations <= done);
        }
        bool isTimed() const { return state == State::Given || state == State::Ahead; }
    };

    std::vector<Mark> m_marks;
    std::vector<std::vector<Stroke>> m_undone; ///< The latest last.
    int m_gesture = 0;
};

} // namespace kp::gui
