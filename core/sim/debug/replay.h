#pragma once

#include "sim/block.h"
#include "sim/decode/image.h"

namespace kp::sim {

/// A launch that is about to be made. A Watcher can run it any number of times before that, each from the same memory.
class Replay {
public:
    using NewObserver = std::function<Observer*()>;

    Replay(const Launch& next, Image& loaded) : launch(next), image(loaded) {}
    virtual ~Replay() = default;

    virtual const Code& code(bool withProbes) = 0;
    /// Runs it on one core, and puts memory back as it was, also where an observer throws. False after Stop.
    virtual bool run(bool withProbes, const NewObserver& newObserver) = 0;

    const Launch& launch;
    Image& image;
};

/// A copy of all that kernels can write. Its destructor puts that back.
class MemorySnapshot {
public:
    explicit MemorySnapshot(Memory& memory);
    ~MemorySnapshot();
    MemorySnapshot(const MemorySnapshot&) = delete;

private:
    Memory& m_memory;
    std::vector<std::pair<std::byte*, std::vector<std::byte>>> m_copies;
};

} // namespace kp::sim
