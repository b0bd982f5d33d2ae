#pragma once

#include "inspect/buffer_reader.h"
#include "run/run_request.h"

#include <filesystem>

namespace kp {

/// The course of one live run, for its plot and its animations.
class Recording {
public:
    /// For RunControl::onPause.
    Resume onPause(const Report& report);
    /// Also takes the last report.
    void add(const Report& report);

    /// Throws InputError.
    void savePlot(const std::filesystem::path& path) const;
    /// The states of a buffer from the first to the last.
    std::vector<BufferRef> framesOf(const std::string& buffer) const;

private:
    Curves m_curves;
    std::vector<std::int64_t> m_frames; ///< Those before the run's end.
};

} // namespace kp
