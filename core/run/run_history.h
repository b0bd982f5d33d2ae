#pragma once

#include "inspect/timeline.h"
#include "run/contents.h"

namespace kp {

/// The buffers of a run at all times: as they are, were and should be, and as the run before left them.
class RunHistory {
public:
    RunHistory(const Plan& plan, const BufferSet& buffers, Contents& contents, const Frame& previousRun);

    std::vector<BufferResult> describeBuffers() const;
    /// Keeps a frame of the loop as it is now, and adds it and its error to the report.
    void record(Report& report);
    /// To be called before a buffer is painted. Frames hold it from then on, and the error is no longer measured.
    void notePainting(int buffer, std::int64_t iterations);
    bool isPainted() const { return m_isPainted; }
    /// Throws InputError where that version is not to be had.
    BufferReader reader(int buffer, const BufferRef& wanted);
    /// For the next run to compare with.
    Frame keepBuffers() const;

private:
    /// What a buffer that no kernel writes held before it was first painted. The frames up to then lack it.
    struct Unpainted {
        StoredBuffer contents;
        std::int64_t until = 0;
    };

    const StoredBuffer* previous(int buffer) const;
    /// A small buffer's formulas are worked out once, and a large one's whenever they are read.
    BufferReader remembered(Frame& memory, const BufferReader& source);
    std::vector<BufferReader> watchedFirst(bool onlyChanging) const;

    const Plan& m_plan;
    const BufferSet& m_buffers;
    Contents& m_contents;
    const Frame& m_previousRun;
    std::vector<bool> m_changes; ///< By buffer: whether the loop may change it.
    Timeline m_timeline;
    Frame m_initial;
    Frame m_expected;
    std::map<int, Unpainted> m_unpainted; ///< By buffer.
    bool m_isPainted = false;
};

} // namespace kp
