#include "engine/run_labels.h"

#include "document/document.h"
#include "infer/draft/setup_names.h"
#include "platform/format.h"
#include "syntax/text.h"

namespace kp::gui {
namespace {

std::vector<RunValue> numbersOf(const Setup& setup, const SetupCheck& check) {
    std::vector<RunValue> numbers;
    for (const NamedExpr& value : setup.values) {
        if (const std::optional<double> number = check.numberAt("values." + value.name))
            numbers.push_back({value.name, *number, *number});
    }
    return numbers;
}

} // namespace

EndedRun labelRun(const Document& document, const RunRequest& request, const SetupCheck& check) {
    return {.checks = request.checks,
            .source = document.source(),
            .files = request.program.files,
            .setupText = document.setupText(),
            .mainBuffer = mainBufferOf(request.setup, request.program),
            .measureName = request.setup.loop.measure.empty() ? "change" : "measure",
            .title = request.setup.title.empty() ? document.displayName().toStdString() : request.setup.title,
            .setup = request.setup,
            .numbers = numbersOf(request.setup, check)};
}

void noteNewValues(EndedRun& run, const Document& document, const SetupCheck& check, std::int64_t iterations) {
    run.changes.push_back({iterations, document.setup().values});
    run.setupText = document.setupText();
    for (const RunValue& now : numbersOf(document.setup(), check)) {
        if (RunValue* value = findNamed(run.numbers, now.name)) {
            value->first = iterations == 0 ? now.last : value->first;
            value->last = now.last;
        }
    }
}

void noteRecordedLaunches(EndedRun& run, const Program& program) {
    for (const RecordedLaunch& launch : run.report.program.recorded) {
        if (std::string buffer = mainBufferOf(launch.setup, program); !buffer.empty())
            run.mainBuffer = std::move(buffer);
    }
}

} // namespace kp::gui
