#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace kp {

/// Watches over work that cannot be interrupted, for as long as it lives. Make it on the thread that does the work.
class ProcessGuard {
public:
    enum class Trouble { Time, Memory, Crash };

    struct Allowance {
        double seconds = 0;         ///< 0 for any time.
        std::int64_t bytes = 0;     ///< What the whole process may take on top of what it holds now.
        bool coversCrashes = false; ///< Of this thread, which then stands still for good.
    };

    /// `onTrouble` is called at most once, on another thread, while the work goes on. It should end the process.
    ProcessGuard(const Allowance& allowance, std::function<void(Trouble)> onTrouble);
    ~ProcessGuard();

private:
    class Watch;
    std::unique_ptr<Watch> m_watch;
};

} // namespace kp
