#include "api/result_state.h"
#include "compile/compile.h"
#include "device/profiles.h"
#include "model/guesses.h"
#include "paste/input_file.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "platform/system.h"
#include "run/devices.h"
#include "syntax/text.h"

namespace kernelpad {

struct Playground::State {
    std::string text;
    std::filesystem::path path;
    bool keepsToFolder = false; ///< As a paste does.
    kp::InputFile file = kp::inputFileOf(text, path, {.keepsToFolder = keepsToFolder});
    std::optional<std::string> input;
    bool checks = true;
    std::optional<double> timeoutSeconds;
};

namespace {

void requireProgram(const kp::InputFile& file, std::string_view what) {
    // Where a main() could not be built, the findings of the run say more.
    if (!file.playground.parsed.setup.program && !file.mayHaveLostMain())
        throw Error(kp::formatted("only a whole program has {}, and this playground is none", what));
}

} // namespace

Playground::Playground(std::shared_ptr<const State> state) : m_state(std::move(state)) {}

Playground::State& Playground::edit() {
    const auto copy = std::make_shared<State>(*m_state);
    m_state = copy;
    return *copy;
}

Playground Playground::fromFile(const std::filesystem::path& path) {
    return withPublicErrors([&] { return Playground(std::make_shared<State>(State{kp::readTextFile(path), path})); });
}

Playground Playground::fromText(const std::string& text, const std::filesystem::path& folder) {
    if (text.size() > kp::maxPlaygroundBytes)
        throw Error(kp::formatted("a playground has at most {} bytes, and this text has {}", kp::maxPlaygroundBytes,
                                  text.size()));
    return withPublicErrors([&] {
        const std::filesystem::path path = folder.empty() ? "-" : folder / "playground.cu";
        return Playground(std::make_shared<State>(State{kp::decodeText(text), path, true}));
    });
}

void Playground::set(const std::string& name, const std::string& expression) {
    // The findings of the run say more than a complaint about the name would.
    if (!m_state->file.isSound())
        return;
    kp::Setup& setup = edit().file.playground.parsed.setup;
    kp::NamedExpr* value = findNamed(setup.values, name);
    if (!value)
        throw Error("the set-up has no value called " + name);
    value->value = expression;
    forgetGuess(setup, "values." + name);
}

void Playground::setArguments(const std::vector<std::string>& arguments) {
    requireProgram(m_state->file, "arguments");
    edit().file.playground.parsed.setup.arguments = arguments;
}

void Playground::setInput(const std::string& bytes) {
    requireProgram(m_state->file, "standard input");
    edit().input = bytes;
}

void Playground::setSources(const std::vector<std::string>& files) {
    requireProgram(m_state->file, "further sources");
    State& state = edit();
    // What a paste comes to depends on whether its main() can be built, and so on these files.
    if (state.file.paste && !state.file.playground.parsed.setup.program) {
        const std::vector<std::string> arguments = state.file.playground.parsed.setup.arguments;
        state.file = withPublicErrors([&] {
            return kp::inputFileOf(state.text, state.path, {.sources = files, .keepsToFolder = state.keepsToFolder});
        });
        state.file.playground.parsed.setup.arguments = arguments;
    }
    state.file.playground.parsed.setup.sources = files;
}

void Playground::setChecks(bool on) { edit().checks = on; }

void Playground::setTimeout(double seconds) {
    if (!std::isfinite(seconds) || seconds < 0)
        throw Error(kp::formatted("a timeout is in seconds, or 0 for no limit, but this one is {}", seconds));
    edit().timeoutSeconds = seconds;
}

Result Playground::run(const std::string& device) const {
    return withPublicErrors([&] {
        const kp::Stopwatch stopwatch;
        const kp::InputFile& file = m_state->file;
        const kp::Setup& setup = file.playground.parsed.setup;
        const auto result = std::make_shared<Result::State>();
        kp::Outcome& outcome = result->outcome;
        outcome.device = kp::chooseDevice(kp::deviceFor(device, setup));
        if (file.isSound()) {
            const kp::LoadedPlayground& playground = file.playground;
            kp::CompileRequest wanted =
                compileRequestFor(playground.text.sourceInPlace, setup, outcome.device, playground.folder);
            wanted.keepsToFolder = m_state->keepsToFolder;
            outcome.program = compile(wanted);
            checkAndRun(*result->engine,
                        {.setup = setup,
                         .folder = playground.folder,
                         .checks = m_state->checks,
                         .timeoutSeconds = m_state->timeoutSeconds,
                         .standardInput = m_state->input,
                         .deviceIsAutomatic = device.empty() || device == "auto"},
                        {}, outcome);
        }
        file.complete(outcome.program, outcome.report);
        result->repairs.assign(file.repairs().begin(), file.repairs().end());
        outcome.totalMilliseconds = stopwatch.milliseconds();
        return Result(result);
    });
}

} // namespace kernelpad
