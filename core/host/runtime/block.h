#pragma once

#include "device/device.h"
#include "inspect/stored_buffer.h"

namespace kp::host {

/// Memory that the runtime knows of.
struct Block {
    /// The first three are those of kpad::Space.
    enum class Kind { Device, Managed, Pinned, Registered, Variable };
    /// The largest launch that was given the block to write.
    struct Launched {
        int line = 0;
        std::int64_t threads = 0;
        std::vector<std::int64_t> numbers; ///< Its integer arguments.
    };

    Kind kind = Kind::Device;
    int tag = -1;
    std::string variable; ///< Its name in the source. That of the layout is unique.
    BufferLayout layout;
    bool isTyped = false;      ///< Else it is shown as bytes until a kernel gets it.
    bool holdsPointers = true; ///< False once its type is known to have none.
    std::int64_t bytes = 0;
    Address onDevice = 0; ///< Pinned and registered memory have none until a kernel gets them.
    Address onHost = 0;   ///< Of memory that both sides use.
    int line = 0;
    int freedLine = 0;
    bool isFreed = false;
    bool isLent = false;             ///< It is a buffer of the set-up that calls the program's functions.
    bool isGraphs = false;           ///< Each launch of its graph has it anew, so freeing leaves it on the device.
    int copyLine = 0;                ///< Of the last copy to its start from the host…
    std::int64_t copiedBytes = 0;    ///< …and its size.
    std::string unsetSource;         ///< What the host calls the memory, where such a copy took unset bytes.
    std::int64_t mostBytesTaken = 0; ///< By one copy to the host.
    Launched launched;
    std::optional<StoredBuffer> remains; ///< What it held when it was freed.

    /// The address that the program has for it.
    Address start() const { return onHost ? onHost : onDevice; }
    /// Does nothing where it has a type already, or cannot have this one.
    void learnType(const Type& element);
    /// Gives a flat block the rows that a launch's numbers suggest.
    void learnShape(std::span<const std::int64_t> extents);
};

} // namespace kp::host
