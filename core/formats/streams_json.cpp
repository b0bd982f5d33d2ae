#include "formats/streams_json.h"

#include <array>
#include <nlohmann/json.hpp>

namespace kp {

nlohmann::ordered_json streamsJson(const StreamTimeline& timeline, std::span<const SourceFile> files) {
    using nlohmann::ordered_json;
    constexpr std::array kinds{"launch", "copy", "fill", "callback", "event", "wait", "host-access", "exit"};
    ordered_json steps = ordered_json::array();
    for (const StreamTimeline::Step& step : timeline.steps) {
        ordered_json entry{{"kind", kinds.at(static_cast<std::size_t>(step.kind))}, {"label", step.label}};
        if (step.line != 0)
            entry["line"] = ownLineOf(step.line);
        if (const std::string file = fileNameOf(step.line, files); !file.empty())
            entry["file"] = file;
        entry.update({{"row", step.row}, {"start", step.start}, {"end", step.end}, {"after", step.after}});
        steps.push_back(std::move(entry));
    }
    ordered_json races = ordered_json::array();
    for (const StreamTimeline::Race& race : timeline.races)
        races.push_back({{"earlier", race.earlier}, {"later", race.later}, {"buffer", race.buffer}});
    return {{"rows", timeline.rows}, {"steps", steps}, {"races", races}, {"left_out", timeline.stepsLeftOut}};
}

} // namespace kp
