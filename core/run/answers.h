#pragma once

#include "run/contents.h"

namespace kp {

/// The set-up's tolerance for a leaf, or else the default for an answer. The caller sets the default's `floor` to the
/// median size of the expected numbers.
Tolerance toleranceOfAnswer(const Plan& plan, int buffer, const Leaf& leaf);

/// What buffers should hold where no formula says so: what a reference wrote, or what a handout has recorded. A
/// buffer's own `expect` comes first. Failures are FindingError.
class Answers {
public:
    Answers(const Plan& plan, BufferSet& buffers, Contents& contents)
        : m_plan(plan), m_buffers(buffers), m_contents(contents) {}

    /// Call it after the buffers are filled, and before the first launch.
    void take(std::vector<Answer> answers);

    bool covers(int buffer) const { return m_answers.contains(buffer); }
    /// For a buffer that it covers.
    BufferReader expected(int buffer) const;
    /// Holds a buffer against its answer, if it has one. The finding is there if a cell differs.
    std::optional<Finding> compare(int buffer, BufferResult& result) const;

    /// In the order of the buffers. With `withFormulas`, each `expect` is worked out into one too.
    std::vector<Answer> all(bool withFormulas) const;

private:
    void keepToExpectWhere(int buffer, Answer& answer) const;
    void markUnwritten(int buffer);
    Tolerance toleranceFor(int buffer, const Leaf& leaf, std::size_t leafNumber, std::size_t leafCount) const;
    Answer answerOfFormula(int buffer) const;

    const Plan& m_plan;
    BufferSet& m_buffers;
    Contents& m_contents;
    std::map<int, Answer> m_answers; ///< By buffer.
};

} // namespace kp
