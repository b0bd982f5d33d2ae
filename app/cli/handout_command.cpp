#include "handout_command.h"

#include "experiments/exercises/handout.h"
#include "platform/format.h"
#include "syntax/text.h"
#include "terminal.h"

namespace kp {

ExitStatus runHandoutCommand(const Arguments& arguments) {
    LocalEngine engine;
    try {
        const std::string handout = makeHandout(loadPlayground(arguments.file), engine);
        writeOutput(isInteractive() ? printable(handout) : handout);
    } catch (const InputError& error) {
        throw UsageError(formatted("{}: {}", arguments.shownFile(), error.what()));
    }
    return ExitStatus::Clean;
}

} // namespace kp
