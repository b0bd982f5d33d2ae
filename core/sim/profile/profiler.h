#pragma once

#include "sim/grid.h"
#include "sim/profile/notes.h"

#include <memory>
#include <thread>

namespace kp::sim {

class Tally;

/// By region: where a GPU keeps each of the code's shared arrays.
std::vector<std::int64_t> realStartsOfShared(const Code& code, const ptx::Module& module, const ptx::Function& kernel);

/// Counts the launches of a simulator, and adds the counts up by line.
class Profiler {
public:
    /// Writes notes into the module, so it comes before any decoding.
    explicit Profiler(ptx::Module& module);
    ~Profiler();

    /// Before the launch runs. Its code must outlive the profiler.
    void observe(Grid& grid);
    /// A buffer's examples have its tag for a name: see nameBuffers().
    std::vector<LineProfile> lines() const;

private:
    struct OfKernel {
        std::string name;
        std::vector<std::int64_t> sharedStarts;
        std::map<std::thread::id, std::unique_ptr<Tally>> tallies;
    };

    const ptx::Module& m_module;
    std::vector<Stretch> m_stretches;
    std::map<const Code*, OfKernel> m_kernels;
    std::mutex m_mutex;
};

/// A device knows buffers only by their tags.
void nameBuffers(std::vector<LineProfile>& lines, const std::function<std::string(int tag)>& nameOf);

} // namespace kp::sim
