#pragma once

#include "device/device.h"
#include "inspect/buffer_reader.h"

#include <map>
#include <memory>

namespace kp {

/// What a program is started with.
struct ProgramInput {
    std::vector<std::string> arguments;
    std::string standardInput;
    std::string folder;     ///< The source's; empty for none.
    bool hasChecks = false; ///< The host's races and its unset memory are looked for.
};

/// One run of a program: host code in a confined process, and its launches on a device. A whole program is run(). One
/// that was built for a set-up has its functions called, one at a time.
class ProgramRun {
public:
    /// All references outlive it. Throws FindingError.
    ProgramRun(const Program& program, const ProgramInput& input, const DeviceInfo& info, Device& device,
               Supervision& supervision, Report& report);
    ~ProgramRun();

    /// Call it once. `onRepeat` is called between two turns of a loop of launches. With `recordsSetups`, the first
    /// distinct launches each get one.
    void run(const std::function<void()>& onRepeat, bool recordsSetups);
    /// Ends the program, from inside `onRepeat`.
    [[noreturn]] static void end();

    /// Gives the program a set-up's buffer, or tells it the name that this memory has now. Lend all before the first
    /// call, in the order of their tags.
    void lend(int tag, const BufferLayout& layout, Address onDevice);
    /// Calls the function at this place of the program's, and waits for the work that it has started. False where that
    /// has ended the program; the report then says why.
    bool call(int function, std::span<const std::byte> arguments);
    /// Ends the program after its last call, and frees what it has left on the device.
    void endCalls();

    // Memory of the program's own, between calls. These throw FindingError.
    Address makeCopy(std::size_t bytes);
    /// With `watchesUnset`, it is an error to read a word that is kpad::unsetWord before writing it.
    void fillCopy(Address copy, std::span<const std::byte> bytes, bool watchesUnset);
    /// False, without reading, where the program has not written it since.
    bool readCopyIfWritten(Address copy, std::span<std::byte> bytes);

    /// The program's memory on the device, under its variables' names. What it has freed is as it was then.
    std::vector<BufferReader> buffers() const;
    /// By Allocation::tag.
    const BufferLayout& layoutOf(int tag) const;
    /// -1 for a name that buffers() lacks.
    int tagOf(std::string_view name) const;
    /// What all times of a launch took on the device, by its place in Report::launches; -1 for those that have none.
    const std::map<int, double>& launchMilliseconds() const;

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace kp
