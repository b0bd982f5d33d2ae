#include "engine/replay.h"

#include <algorithm>
#include <set>

namespace kp::gui {

Replay replayUpTo(const EndedRun& run, std::int64_t iterations, std::vector<TimedStroke> strokes) {
    Replay replay{.strokes = std::move(strokes)};
    std::set<std::int64_t> pauses(run.report.loop.frames.begin(), run.report.loop.frames.end());
    pauses.insert(iterations);
    for (const TimedStroke& painted : replay.strokes)
        pauses.insert(painted.iterations);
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
    const auto goOn = [&](std::int64_t iterations) {
        // The run that is replayed got this far, also if it had converged before.
        Resume resume{.iterations = iterations, .endsRun = stop.stop_requested(), .passesUntil = true};
        for (const ValueChange& change : replay.changes) {
            if (change.iterations == report.loop.iterations)
                resume.values = change.values;
        }
        for (const TimedStroke& painted : replay.strokes) {
            if (painted.iterations == report.loop.iterations)
                resume.strokes.push_back(painted.stroke);
        }
        if (iterations == 0 && resume.strokes.empty())
            return;
        Curves earlier = std::move(report.loop.curves);
        report = client.resume(resume, onProgress);
        joinCurves(report, std::move(earlier));
    };
    for (const std::int64_t next : replay.frames) {
        if (report.paused && next > report.loop.iterations)
            goOn(next - report.loop.iterations);
    }
    if (report.paused)
        goOn(0); // For what was painted at the last frame itself.
    return report;
}

} // namespace kp::gui
