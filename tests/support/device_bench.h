#pragma once

#include "device/device.h"
#include "platform/thread_team.h"
#include "support/playground_run.h"

#include <cstring>

namespace kp {

/// A device with a source's kernels, used directly as a whole program's runtime uses it.
class DeviceBench {
public:
    DeviceBench(const std::string& source, const Target& target);

    template <class T> Address allocate(std::int64_t count) {
        return device->allocate({.tag = m_tags++, .elementBytes = sizeof(T), .columns = count, .pitch = count});
    }
    template <class T> Address upload(const std::vector<T>& values) {
        const Address address = allocate<T>(std::ssize(values));
        device->write(address, std::as_bytes(std::span(values)));
        return address;
    }
    template <class T> std::vector<T> download(Address address, std::size_t count) {
        std::vector<T> values(count);
        device->read(address, std::as_writable_bytes(std::span(values)));
        return values;
    }

    template <class... Arguments>
    Launch launchOf(std::string_view name, std::int64_t blocks, std::int64_t threads, Arguments... arguments) const {
        const Kernel* kernel = findKernel(program, name);
        Launch launch{kernel, {blocks, 1, 1}, {threads, 1, 1}, 0, std::vector<std::byte>(kernel->parameterBytes)};
        [[maybe_unused]] auto parameter = kernel->parameters.begin();
        (std::memcpy(&launch.arguments[parameter++->offset], &arguments, sizeof arguments), ...);
        return launch;
    }

    /// Returns a line for each finding. `last` has the rest.
    std::string run(const Launch& launch);

    DeviceInfo info;
    Program program;
    ThreadTeam team{2};
    std::unique_ptr<Device> device;
    Supervision supervision{.limitSeconds = 100, .limitIsPerLaunch = true};
    BatchResult last;

private:
    int m_tags = 0;
};

} // namespace kp
