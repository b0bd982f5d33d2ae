#include "expression/expression_meter.h"

#include <utility>

namespace kp {

namespace {

constexpr std::int64_t operationsBetweenChecks = 1 << 20;

thread_local ExpressionMeter* latest = nullptr;

} // namespace

ExpressionMeter::ExpressionMeter(std::function<void(std::int64_t)> check)
    : m_check(std::move(check)), m_outer(std::exchange(latest, this)) {}

ExpressionMeter::~ExpressionMeter() { latest = m_outer; }

void ExpressionMeter::count(std::size_t operations) {
    if (!latest)
        return;
    latest->m_operations += static_cast<std::int64_t>(operations);
    if (latest->m_operations - latest->m_checked < operationsBetweenChecks)
        return;
    latest->m_check(latest->m_operations);
    latest->m_checked = latest->m_operations;
}

} // namespace kp
