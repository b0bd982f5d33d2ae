#include "worker/worker_engine.h"

#include "experiments/versions/version_runs.h"

#include <algorithm>

namespace kp {

namespace {

constexpr std::int64_t pieceBytes = 4 << 20;

} // namespace

BufferReader WorkerEngine::reader(const BufferLayout& layout, BufferRef::Version version) {
    const auto read = [&client = m_client, layout, version](std::int64_t first, std::span<std::byte> out) {
        const auto size = static_cast<std::int64_t>(layout.type.size);
        while (!out.empty()) {
            const std::int64_t count = std::min(std::ssize(out), roundUp(pieceBytes, size)) / size;
            const Region piece{.rowLength = layout.elements(), .firstColumn = first, .rows = 1, .columns = count};
            std::ranges::copy(client.cells({layout.name, version}, piece).bytes, out.begin());
            out = out.subspan(count * size);
            first += count;
        }
    };
    return {layout, read};
}

Report WorkerEngine::run(const RunRequest& request, const RunControl& control) {
    const std::stop_callback onStop(control.stop, [this] { m_client.stop(); });
    const auto onProgress = [&](const Progress& progress) {
        // A stop that comes just before its call begins is lost, so it is repeated.
        if (control.stop.stop_requested())
            m_client.stop();
        if (control.onProgress)
            control.onProgress(progress);
    };
    try {
        Report report = m_client.run(request, onProgress);
        while (report.paused) {
            Resume resume = control.onPause(report);
            resume.endsRun |= control.stop.stop_requested();
            report = m_client.resume(resume, onProgress);
        }
        return report;
    } catch (const WorkerLost& lost) {
        if (!lost.wasStopped)
            throw;
        return {.stopped = true};
    }
}

namespace {

/// False where a stop has cost it the worker.
bool inOwnWorker(const std::filesystem::path& kpad, const std::stop_token& stop,
                 const std::function<void(Engine&)>& work) {
    WorkerClient client(kpad);
    const std::stop_callback onStop(stop, [&client] { client.stop(); });
    WorkerEngine engine(client);
    try {
        work(engine);
    } catch (const WorkerLost&) {
        if (!stop.stop_requested())
            throw;
        return false;
    }
    return true;
}

} // namespace

void sweepInWorker(const std::filesystem::path& kpad, Sweep& sweep, const std::string& source,
                   const RunRequest& request, const std::stop_token& stop,
                   const std::function<void(const Sweep&)>& onChange) {
    if (!inOwnWorker(kpad, stop, [&](Engine& engine) { runSweep(sweep, source, request, engine, stop, onChange); }))
        sweep.stopped = true;
}

std::optional<std::vector<Version>>
compareVersionsInWorker(const std::filesystem::path& kpad, std::span<const Version> playgrounds,
                        const DeviceInfo& device, std::optional<double> timeoutSeconds, const std::stop_token& stop,
                        const std::function<void(std::span<const Version>)>& onChange) {
    std::vector<Version> versions;
    inOwnWorker(kpad, stop, [&](Engine& engine) {
        versions = versionsIn(playgrounds, device, engine);
        onChange(versions);
        runVersions(versions, device, timeoutSeconds, engine, stop, [&] { onChange(versions); });
    });
    return stop.stop_requested() ? std::nullopt : std::optional(std::move(versions));
}

} // namespace kp
