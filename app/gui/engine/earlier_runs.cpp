#include "engine/earlier_runs.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::gui {
namespace {

constexpr std::size_t mostRuns = 5;
constexpr std::size_t mostValuesInName = 2;

/// Whether both would draw the same curve, as far as they go.
bool isRepeat(const EndedRun& a, const EndedRun& b) {
    return a.source == b.source && a.setup == b.setup && a.device.id == b.device.id && a.checks == b.checks &&
           a.isUntouched() && b.isUntouched();
}

/// "omega = 1.9", or "omega = 1.9 → 1.5" after a change.
std::string describeValue(const RunValue& value) {
    return formatted("{} = {:.5g}{}", value.name, value.first,
                     value.last == value.first ? "" : formatted(" → {:.5g}", value.last));
}

/// "Jacobi" for "Laplace solver (Jacobi)", where all the titles begin like that.
std::string titleAmong(const EndedRun& run, const std::vector<const EndedRun*>& all) {
    const std::size_t open = run.title.find(" (");
    if (open == std::string::npos || !run.title.ends_with(')'))
        return run.title;
    const std::string family = run.title.substr(0, open + 2);
    const auto isOfFamily = [&](const EndedRun* other) { return other->title.starts_with(family); };
    const bool isShortened = all.size() > 1 && std::ranges::all_of(all, isOfFamily);
    return isShortened ? run.title.substr(family.size(), run.title.size() - family.size() - 1) : run.title;
}

/// The title where the runs have several, and what else sets this one apart from its namesakes.
std::string nameAmong(const EndedRun& run, const std::vector<const EndedRun*>& all) {
    const auto anyNamesake = [&](const auto& differs) {
        return std::ranges::any_of(all,
                                   [&](const EndedRun* other) { return other->title == run.title && differs(*other); });
    };
    std::vector<std::string> parts;
    for (const RunValue& number : run.numbers) {
        const auto differs = [&](const EndedRun& other) {
            const RunValue* theirs = findNamed(other.numbers, number.name);
            return theirs && *theirs != number;
        };
        if (parts.size() < mostValuesInName && anyNamesake(differs))
            parts.push_back(describeValue(number));
    }
    if (anyNamesake([&](const EndedRun& other) { return other.device.id != run.device.id; }))
        parts.push_back(run.device.id);
    if (parts.empty() || std::ranges::any_of(all, [&](const EndedRun* other) { return other->title != run.title; }))
        parts.insert(parts.begin(), titleAmong(run, all));
    if (run.isPainted || run.wasHandedOver)
        parts.emplace_back(run.isPainted ? "painted" : "continued");
    return joined(parts, ", ");
}

} // namespace

void EarlierRuns::add(const EndedRun& run) {
    const auto lengthOf = [](const EndedRun& any) { return any.report.loop.curves.measure.size(); };
    const auto repeated = std::ranges::find_if(m_runs, [&](const Kept& kept) { return isRepeat(kept.run, run); });
    std::string name = std::exchange(m_presentName, {});
    if (repeated != m_runs.end())
        name = repeated->name = name.empty() ? repeated->name : name;
    if (lengthOf(run) < 2 || (repeated != m_runs.end() && lengthOf(repeated->run) >= lengthOf(run)))
        return;
    if (repeated != m_runs.end())
        m_runs.erase(repeated);
    m_runs.push_back({run, m_nextNumber++, std::move(name)});
    m_runs.back().run.report = {.loop = {.curves = run.report.loop.curves}};
    if (m_runs.size() > mostRuns)
        m_runs.pop_front();
}

void EarlierRuns::rename(int colour, std::string name) {
    const auto kept = std::ranges::find(m_runs, colour, &Kept::number);
    if (kept != m_runs.end())
        kept->name = std::move(name);
    else if (colour == m_nextNumber)
        m_presentName = std::move(name);
}

std::vector<PlottedRun> EarlierRuns::with(const EndedRun* present) const {
    std::vector<const EndedRun*> runs;
    std::vector<PlottedRun> plotted;
    std::string presentName = m_presentName;
    for (const auto& [run, number, name] : m_runs) {
        if (present && isRepeat(run, *present)) {
            presentName = presentName.empty() ? name : presentName;
            continue;
        }
        runs.push_back(&run);
        plotted.push_back({name, &run.report.loop.curves, number});
    }
    if (present && present->report.loop.mostIterations > 1 &&
        (present->report.paused || present->report.loop.measure)) {
        runs.push_back(present);
        plotted.push_back({presentName, &present->report.loop.curves, m_nextNumber});
    }
    for (std::size_t place = 0; place < runs.size(); ++place) {
        PlottedRun& run = plotted[place];
        run.isNamed = !run.name.empty();
        run.name = run.isNamed ? run.name : nameAmong(*runs[place], runs);
    }
    // Runs that differ in nothing but their code are told apart by their number.
    const std::vector<PlottedRun> unnumbered = plotted;
    for (PlottedRun& run : plotted) {
        if (std::ranges::count(unnumbered, run.name, &PlottedRun::name) > 1)
            run.name += ", run " + std::to_string(run.colour + 1);
    }
    return plotted;
}

} // namespace kp::gui
