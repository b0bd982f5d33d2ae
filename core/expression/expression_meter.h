#pragma once

#include <cstdint>
#include <functional>

namespace kp {

/// While one lives, it hears of the work that expressions cause on its thread, and can end that work by throwing.
/// One sum can take minutes, and a set-up can use it any number of times.
class ExpressionMeter {
public:
    /// `check` is called now and then, with the operations so far.
    explicit ExpressionMeter(std::function<void(std::int64_t operations)> check);
    ExpressionMeter(const ExpressionMeter&) = delete;
    ~ExpressionMeter();

    /// Tells this thread's latest meter, if it has one.
    static void count(std::size_t operations);

private:
    std::function<void(std::int64_t)> m_check;
    ExpressionMeter* m_outer;
    std::int64_t m_operations = 0;
    std::int64_t m_checked = 0;
};

} // namespace kp
