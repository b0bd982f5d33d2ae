#include "explain/incident_log.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace kp {

namespace {

auto orderOf(const Incident& incident) {
    const ThreadAt who = incident.who.value_or(ThreadAt{});
    return std::tuple(who.block[2], who.block[1], who.block[0], who.thread[2], who.thread[1], who.thread[0], who.line,
                      incident.cause, incident.array.tag);
}

using Cause = Incident::Cause;

bool concernSameArray(const Incident& a, const Incident& b) {
    return a.array.tag == b.array.tag && a.array.name == b.array.name;
}

/// A race is the same from either end.
std::pair<int, int> linesOf(const Incident& incident) {
    const int line = incident.who ? incident.who->line : 0;
    return incident.isRace() ? std::pair<int, int>(std::minmax(line, incident.other->line)) : std::pair(line, line);
}

bool followsFrom(const Incident& effect, const Incident& cause) {
    if (cause.cause == Cause::Race)
        return (effect.cause == Cause::UninitializedRead || effect.cause == Cause::MildRace) &&
               concernSameArray(effect, cause);
    return cause.endsRun() && (effect.cause == Cause::LeftBeforeBarrier ||
                               (cause.cause != Cause::Timeout && effect.cause == Cause::UninitializedRead &&
                                cause.array.space == ArrayFacts::Space::None));
}

} // namespace

void IncidentLog::add(Incident incident) {
    const std::lock_guard lock(m_mutex);
    const auto [place, isNew] = m_places.try_emplace(
        {incident.array.tag, incident.cause, linesOf(incident), incident.array.name}, m_incidents.size());
    if (isNew) {
        m_incidents.push_back(std::move(incident));
        return;
    }
    Incident* known = &m_incidents[place->second];
    if (orderOf(incident) < orderOf(*known))
        std::swap(*known, incident);
    known->count += incident.count;
    known->isCountPartial |= incident.isCountPartial;
    known->furthestOffset = std::max(known->furthestOffset, incident.furthestOffset);
    known->reach = std::max(known->reach, incident.reach);
    known->affected.merge(incident.affected);
}

void IncidentLog::moveTo(IncidentLog& other) {
    for (Incident& incident : m_incidents)
        other.add(std::move(incident));
    m_incidents.clear();
    m_places.clear();
}

std::vector<Incident> IncidentLog::races() const {
    std::vector<Incident> errors;
    std::ranges::copy_if(m_incidents, std::back_inserter(errors), &Incident::isRace);
    return errors;
}

std::vector<Incident> IncidentLog::take() {
    std::ranges::sort(m_incidents, {}, orderOf);
    // Threads without a guard spill into the next row, and race there. The overrun is what names the mistake.
    const std::vector<Incident> raced = races();
    std::ranges::stable_partition(m_incidents, [&](const Incident& incident) {
        return incident.cause == Cause::OutsideArray &&
               std::ranges::any_of(raced, [&](const Incident& race) { return concernSameArray(incident, race); });
    });
    std::vector<Incident> kept;
    std::ranges::copy_if(m_incidents, std::back_inserter(kept), [this](const Incident& incident) {
        return std::ranges::none_of(m_incidents, [&](const Incident& other) { return followsFrom(incident, other); });
    });
    m_incidents.clear();
    m_places.clear();
    return kept;
}

} // namespace kp
