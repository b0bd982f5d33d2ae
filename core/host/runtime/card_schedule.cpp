#include "host/runtime/card_schedule.h"

#include "perf/estimate/launch_log.h"

namespace kp::host {

void CardSchedule::occupy(Route engine, double milliseconds, double share, Clock& position) {
    double& freeAt = m_freeAt.at(static_cast<std::size_t>(engine));
    const double start = std::max(position.cardMilliseconds, freeAt);
    freeAt = start + share * milliseconds;
    position.cardMilliseconds = start + milliseconds;
}

void CardSchedule::addKernel(const KernelEstimate& kernel, Clock& position, bool isInGraph) {
    const perf::Start start = isInGraph ? perf::Start::InGraph : perf::Start::InStream;
    occupy(Route::OnDevice, perf::millisecondsOf(kernel, start, m_card), kernel.shareOfCard, position);
}

void CardSchedule::addCopy(double bytes, Route route, bool isPinned, Clock& position) {
    if (route == Route::OnDevice)
        return addFill(2 * bytes, position);
    const double speed = isPinned ? m_card.pinnedBytesPerMillisecond : m_card.pageableBytesPerMillisecond;
    occupy(route, m_card.copyMilliseconds + bytes / speed, 1, position);
}

void CardSchedule::addFill(double bytes, Clock& position) {
    occupy(Route::OnDevice, perf::millisecondsToMove(bytes, m_card), 1, position);
}

} // namespace kp::host
