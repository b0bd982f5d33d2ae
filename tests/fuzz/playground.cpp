#include "device/profiles.h"
#include "experiments/exercises/exercise.h"
#include "experiments/grading/task_check.h"
#include "formats/loaded_playground.h"
#include "formats/setup_comments.h"
#include "fuzzer.h"
#include "plan/plan_check.h"

void kp::fuzz(std::string_view bytes) {
    const LoadedPlayground loaded = playgroundOf(bytes, "-");
    if (!loaded.text.setup || hasErrors(loaded.parsed.findings))
        return;
    const Setup& setup = loaded.parsed.setup;
    const DeviceInfo& device = simulatorProfiles().front();
    compileRequestFor(loaded.text.source, setup, device, "");
    for (Finding& finding : checkSetup(setup, nullptr, device).findings)
        loaded.locate(finding);

    const std::string written = writeSetup(setup);
    const PlaygroundText saved = splitPlayground(joinPlayground("", written));
    require(saved.setup.has_value(), "a saved set-up is found again");
    const ParsedSetup again = parseSetup(*saved.setup);
    require(!hasErrors(again.findings), "a saved set-up parses");
    require(writeSetup(again.setup) == written, "a second save changes nothing");
    require(!hasErrors(parseSetup(rewriteSetup(*loaded.text.setup, loaded.parsed, setup)).findings),
            "a set-up that is saved with its comments parses");

    // Last, since a mistake in an exercise is an InputError.
    if (setup.exercise) {
        Task task{.file = loaded, .device = device, .sizes = sizesOf(setup)};
        checkTaskFile(loaded);
        checkTaskSetups(task);
    } else {
        draftExercise(loaded.text.source, setup);
    }
}
