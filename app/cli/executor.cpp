#include "executor.h"

#include "device/profiles.h"
#include "inspect/save_animation.h"
#include "inspect/save_buffer.h"
#include "platform/format.h"
#include "platform/interrupt.h"
#include "run/devices.h"
#include "syntax/text.h"
#include "terminal.h"
#include "worker/remote/ssh.h"
#include "worker/series.h"

#include <algorithm>

namespace kp {

DeviceInfo Executor::choose(const std::string& name) {
    const DeviceAddress address = parseDeviceAddress(name);
    if (!address.host)
        return chooseDevice(name);
    const DeviceList found = devicesAt(*address.host, address.device == "auto" ? "" : address.device);
    if (!found.whyNoGpu.empty())
        writeDiagnostic(printable(formatted("kpad: {} has no usable GPU, so its simulator is used. {}\n",
                                            address.host->name, found.whyNoGpu)));
    return found.devices.at(0);
}

DeviceInfo Executor::choose(const Arguments& arguments, const Setup& setup, const std::string& otherwise) {
    if (!arguments.device.empty())
        return choose(arguments.device);
    const DeviceInfo* profile = findSimulatorProfile(setup.device);
    return profile ? *profile : chooseDevice(otherwise);
}

DeviceList Executor::list(const std::string& name) {
    const DeviceAddress address = parseDeviceAddress(name);
    return address.host ? devicesAt(*address.host, "") : listDevices();
}

DeviceList Executor::devicesAt(const RemoteHost& host, const std::string& name) {
    const auto interruptibly = [this](const auto& call) {
        const InterruptWatcher interrupt;
        const std::stop_callback onStop(interrupt.token(), [this] { m_remote.stop(); });
        return call();
    };
    const auto ask = [&] { return m_remote.devicesAt(host, name); };
    // A status line would stand in the way of ssh's own questions.
    m_remote.setOnWaiting([](const std::string& text) {
        if (text.starts_with("srun:"))
            writeDiagnostic(text + '\n');
    });
    try {
        return interruptibly(ask);
    } catch (const KpadMissing& missing) {

        if (!m_mayCopy &&
            !userAgrees(formatted("{} Copy this one to {} there?", missing.what(), remote::placeOfCopy())))
            throw Unavailable(
                formatted("{} Add --copy-kpad to copy this one to {} there.", missing.what(), remote::placeOfCopy()));
    }
    interruptibly([&] { m_remote.copyKpadTo(host); });
    writeDiagnostic(formatted("kpad: copied itself to {}:{}\n", host.name, remote::placeOfCopy()));
    return interruptibly(ask);
}

void Executor::exitIfDeviceLost(ExitStatus status) const {
    if (m_lostDevice)
        exitAtOnce(finalStatus(status));
}

Report Executor::run(const RunRequest& request, const RunControl& control) {
    m_session.reset();
    if (!parseDeviceAddress(request.device).host) {
        Report report = m_session.emplace(request).run(control);
        m_lostDevice = report.deviceLost;
        return report;
    }
    const std::stop_callback onStop(control.stop, [this] { m_remote.stop(); });
    const auto onProgress = repeatingStop(m_remote, control.stop, control.onProgress);
    try {
        Report report = m_remote.run(request, onProgress);
        while (report.paused) {
            Resume resume = control.onPause(report);
            resume.endsRun = control.stop.stop_requested();
            report = m_remote.resume(resume, onProgress);
        }
        return report;
    } catch (const WorkerLost& lost) {
        if (!lost.wasStopped)
            throw;
        return {.stopped = true};
    }
}

BufferReader Executor::reader(const BufferLayout& layout) {
    return m_session ? m_session->buffer(layout.name) : sideOf(m_remote, {}).reader(layout);
}

void Executor::save(const std::string& buffer, const std::filesystem::path& path) {
    if (m_session)
        saveBuffer(m_session->buffer(buffer), path);
    else
        m_remote.save({buffer}, path);
}

void Executor::saveAnimation(const std::vector<BufferRef>& frames, const std::filesystem::path& path) {
    if (!m_session) {
        m_remote.saveAnimation(frames, path);
        return;
    }
    std::vector<BufferReader> readers(frames.size());
    std::ranges::transform(frames, readers.begin(), [&](const BufferRef& frame) { return m_session->buffer(frame); });
    kp::saveAnimation(readers, path);
}

} // namespace kp
