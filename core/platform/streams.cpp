#include "platform/streams.h"

#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <system_error>
#include <unistd.h>

namespace kp {

std::pair<Descriptor, Descriptor> socketPair() {
    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot connect to a new process");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::size_t readSome(const Descriptor& input, std::span<std::byte> bytes) {
    for (;;) {
        const ssize_t count = ::read(input.number(), bytes.data(), bytes.size());
        if (count >= 0 || errno != EINTR)
            return std::max<ssize_t>(count, 0);
    }
}

bool waitForInput(const Descriptor& input, std::chrono::milliseconds patience) {
    pollfd wish{.fd = input.number(), .events = POLLIN};
    for (;;) {
        const int ready = ::poll(&wish, 1, static_cast<int>(patience.count()));
        if (ready >= 0 || errno != EINTR)
            return ready != 0;
    }
}

void endOutput(const Descriptor& socket) { ::shutdown(socket.number(), SHUT_WR); }

void hangUp(const Descriptor& socket) { ::shutdown(socket.number(), SHUT_RDWR); }

void treatSignalsAsEndOf(const Descriptor& input) {
    static std::atomic<int> watched;
    static const int empty = ::open("/dev/null", O_RDONLY | O_CLOEXEC);
    watched = input.number();
    struct sigaction action{};
    action.sa_handler = [](int signal) {
        if (signal != SIGPIPE)
            ::dup2(empty, watched);
    };
    // A handler, unlike SIG_IGN, does not pass on to the programs that this one starts.
    for (const int signal : {SIGTERM, SIGHUP, SIGINT, SIGPIPE})
        ::sigaction(signal, &action, nullptr);
}

} // namespace kp
