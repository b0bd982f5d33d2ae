#include "executor.h"

#include "device/profiles.h"
#include "platform/format.h"
#include "platform/interrupt.h"
#include "run/devices.h"
#include "syntax/text.h"
#include "terminal.h"
#include "worker/remote/ssh.h"

#include <algorithm>

namespace kp {

DeviceInfo Executor::choose(const std::string& name) {
    const DeviceAddress address = parseDeviceAddress(name);
    if (!address.host) {
        m_engine = &m_here;
        return chooseDevice(name);
    }
    m_engine = &m_there;
    const DeviceList found = devicesAt(*address.host, address.device == "auto" ? "" : address.device);
    if (!found.whyNoGpu.empty())
        writeDiagnostic(printable(formatted("kpad: {} has no usable GPU, so its simulator is used. {}\n",
                                            address.host->name, found.whyNoGpu)));
    return found.devices.at(0);
}

DeviceInfo Executor::choose(const Arguments& arguments, const Setup& setup, const std::string& otherwise) {
    return choose(deviceFor(arguments.device, setup, otherwise));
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
    if (m_here.hasLostDevice())
        exitAtOnce(finalStatus(status));
}

} // namespace kp
