#pragma once

#include "device/device.h"
#include "host/sandbox/program_process.h"

#include <unordered_map>

namespace kp::host {

/// The addresses of a process lie below it.
constexpr Address endOfHostMemory = Address{1} << 47;

/// An array or a variable of the host's.
struct HostArray {
    kpad::Storage storage = kpad::Storage::Unknown;
    Address start = 0;
    std::int64_t bytes = 0;
    bool isFreed = false;
    std::string name; ///< Empty on the heap…
    int line = 0;     ///< …where this is the line of the allocation.
};

/// The running program's own memory and code. Use it from inside a call.
///
/// Reading and writing a bad address is the program's own fault, which ends it with a finding.
class HostMemory {
public:
    explicit HostMemory(ProgramProcess& process) : m_process(process) {}

    void read(Address address, std::span<std::byte> bytes) const;
    void write(Address address, std::span<const std::byte> bytes) const;
    template <class T> T read(Address address) const {
        T value{};
        read(address, std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }
    template <class T> void write(Address address, const T& value) const {
        write(address, std::span<const std::byte>(std::as_bytes(std::span(&value, 1))));
    }
    /// Cut off after 64 KiB.
    std::string textAt(Address address) const;

    // For large copies, which need no further buffer: at most kpad::dataBytes, valid until the next use of this object.
    std::span<std::byte> fetch(Address address, std::size_t bytes) const;
    std::span<std::byte> staging(std::size_t bytes) const { return m_process.data().first(bytes); }
    void storeStaged(Address address, std::size_t bytes) const;

    /// The block of a kernel's arguments, from the list of pointers to them that a launch gives.
    std::vector<std::byte> gatherArguments(Address pointers, const Kernel& kernel) const;

    /// Whether the program has memory there at all.
    bool isMapped(Address address) const;
    /// The first address of a range that the program may not use, if any.
    std::optional<Address> firstForbidden(Address address, std::size_t bytes) const;
    /// The array that an address lies in or near.
    HostArray arrayAt(Address address);

    /// The innermost line in the user's files; 0 for none.
    int lineOf(const kpad::Letter& letter);

private:
    int lineOf(Address returnAddress);

    ProgramProcess& m_process;
    std::unordered_map<Address, int> m_lines;
};

} // namespace kp::host
