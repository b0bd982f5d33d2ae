#include "device/profiles.h"
#include "formats/loaded_playground.h"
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
}
