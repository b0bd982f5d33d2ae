#include "worker/remote/address.h"

#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <cstring>

namespace kp {

std::string RemoteHost::idOf(std::string_view device) const {
    std::string id = "ssh:" + name;
    if (device != "auto")
        id += formatted("/{}", device);
    if (srunOptions)
        id += srunOptions->empty() ? " srun" : " srun " + *srunOptions;
    return id;
}

DeviceAddress parseDeviceAddress(std::string_view id) {
    constexpr std::string_view scheme = "ssh:";
    if (!id.starts_with(scheme))
        return {.device = std::string(id)};
    const std::string_view rest = trimmed(id.substr(scheme.size()));
    const std::string_view place = rest.substr(0, rest.find(' '));
    const std::string_view name = place.substr(0, place.find('/'));
    const std::string_view command = trimmed(rest.substr(place.size()));

    const auto isOdd = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) == 0 && !std::strchr("@.-_:%", c);
    };
    if (name.empty() || name.starts_with('-') || std::ranges::any_of(name, isOdd))
        throw InputError(formatted("\"{}\" names no host. Write it as for ssh, such as lab or ada@lab.example.edu; a "
                                   "port or a jump host belongs in ~/.ssh/config",
                                   place));
    RemoteHost host{std::string(name)};
    if (command == "srun" || command.starts_with("srun "))
        host.srunOptions = trimmed(command.substr(4));
    else if (!command.empty())
        throw InputError(formatted("only srun and its options can follow the host, but \"{}\" does", command));
    const std::string_view device = place.substr(std::min(name.size() + 1, place.size()));
    return {host, device.empty() ? "auto" : std::string(device)};
}

} // namespace kp
