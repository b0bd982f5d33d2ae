#pragma once

#include "platform/descriptor.h"

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kp {

struct ChildOptions {
    std::filesystem::path folder;         ///< Where it starts; empty for ours.
    std::vector<std::string> environment; ///< "NAME=value", in addition to ours or in its place.
    bool keepsErrors = false;             ///< Its standard error goes to errors(), and not to ours.
    bool ignoresInterrupt = false;        ///< Ctrl+C in the terminal is for this process alone.
};

/// A program whose standard input and output are one socket of ours.
class ChildProcess {
public:
    /// A name without a folder is looked for in PATH. Throws std::system_error.
    ChildProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                 const ChildOptions& options = {});
    ~ChildProcess();

    const Descriptor& channel() const { return m_channel; }
    int id() const { return m_id; }
    /// The last few thousand bytes of its standard error.
    std::string errors() const;

    /// The exit status as a shell has it; nothing if it still runs after that time.
    std::optional<int> waitForEnd(std::chrono::milliseconds patience) const;

    // These are safe from any thread.
    void askToEnd() const;
    void kill() const;
    /// Kills it if it still runs, and says how it ended: "was ended by signal 11 (Segmentation fault)".
    std::string describeEnd() const;

private:
    Descriptor m_channel;
    Descriptor m_errors;
    int m_id = 0;
};

/// Has the system kill this process when the one that started it ends.
void endWithParent();

} // namespace kp
