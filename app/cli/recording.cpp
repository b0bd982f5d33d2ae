#include "recording.h"

#include "inspect/save_animation.h"
#include "inspect/save_plot.h"

#include <algorithm>

namespace kp {

Resume Recording::onPause(const Report& report) {
    add(report);
    // Nobody knows how long a loop with `until` will run. This gives 100 frames for 100 iterations, and 300 for 5,000.
    return {.iterations = std::max<std::int64_t>(1, report.loop.iterations / 50)};
}

void Recording::add(const Report& report) {
    std::ranges::copy(report.loop.curves.measure, std::back_inserter(m_curves.measure));
    std::ranges::copy(report.loop.curves.error, std::back_inserter(m_curves.error));
    if (report.loop.curves.until)
        m_curves.until = report.loop.curves.until;
    m_curves.measureName = report.loop.curves.measureName;
    m_frames = report.loop.frames;
    std::erase(m_frames, report.loop.iterations);
}

void Recording::savePlot(const std::filesystem::path& path) const {
    const NamedCurves runs[] = {{.curves = m_curves}};
    kp::savePlot(runs, path);
}

std::vector<BufferRef> Recording::framesOf(const std::string& buffer) const {
    std::vector<BufferRef> frames = kp::framesOf(buffer, m_frames);
    frames.push_back({buffer});
    return frames;
}

} // namespace kp
