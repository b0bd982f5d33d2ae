#include "platform/termination.h"

#include <csignal>
#include <initializer_list>
#include <sys/eventfd.h>

namespace kp {

int watchForTermination() {
    static const int event = ::eventfd(0, EFD_CLOEXEC);
    struct sigaction action{};
    action.sa_handler = [](int) { ::eventfd_write(event, 1); };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int number : {SIGTERM, SIGHUP, SIGINT}) {
        // One that is ignored, as under nohup, stays so.
        struct sigaction previous{};
        if (event >= 0 && ::sigaction(number, nullptr, &previous) == 0 && previous.sa_handler != SIG_IGN)
            ::sigaction(number, &action, nullptr);
    }
    return event;
}

} // namespace kp
