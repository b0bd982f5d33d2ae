#include "engine/replay.h"

#include <algorithm>
#include <set>

namespace kp::gui {

Replay replayUpTo(const EndedRun& run, std::int64_t iterations) {
    Replay replay;
    std::set<std::int64_t> pauses(run.report.loop.frames.begin(), run.report.loop.frames.end());
    for (const ValueChange& change : run.changes) {
        pauses.insert(change.iterations);
        if (change.iterations < iterations)
            replay.changes.push_back(change);
    }
    replay.frames.assign(pauses.begin(), pauses.upper_bound(iterations));
    return replay;
}

void joinCurves(Report& report, Curves earlier) {
    for (const auto curve : {&Curves::measure, &Curves::error}) {
        std::vector<CurvePoint>& points = earlier.*curve;
        points.insert(points.end(), (report.loop.curves.*curve).begin(), (report.loop.curves.*curve).end());
        report.loop.curves.*curve = std::move(points);
    }
}

Report runAndReplay(WorkerClient& client, const RunRequest& request, const Replay& replay, const std::stop_token& stop,
                    const std::function<void(const Progress&)>& onProgress) {
    Report report = client.run(request, onProgress);
    for (const std::int64_t next : replay.frames) {
        if (!report.paused || next <= report.loop.iterations)
            continue;
        Resume resume{.iterations = next - report.loop.iterations, .endsRun = stop.stop_requested()};
        for (const ValueChange& change : replay.changes) {
            if (change.iterations == report.loop.iterations)
                resume.values = change.values;
        }
        Curves earlier = std::move(report.loop.curves);
        report = client.resume(resume, onProgress);
        joinCurves(report, std::move(earlier));
    }
    return report;
}

} // namespace kp::gui
