#include "arguments.h"
#include "batch_command.h"
#include "compare_command.h"
#include "doctor_command.h"
#include "executor.h"
#include "exit_status.h"
#include "formats/report_json.h"
#include "handout_command.h"
#include "model/last_words.h"
#include "paste_command.h"
#include "platform/files.h"
#include "platform/format.h"
#include "playground_command.h"
#include "syntax/text.h"
#include "terminal.h"
#include "text_report.h"
#include "tuning_commands.h"
#include "worker/remote/hub.h"
#include "worker/server.h"

#include <algorithm>

namespace kp {

namespace {

[[noreturn]] void serveAsAsked(const Arguments& arguments) {
    if (arguments.servesThroughSlurm)
        remote::serveThroughSlurm(takeStandardStreams(), arguments.srunOptions);
    if (arguments.servesAsHub)
        remote::serveAsHub(takeStandardStreams());
    serve(takeStandardStreams());
}

ExitStatus perform(const Arguments& arguments) {
    setLastWords([&arguments](const Finding& finding) {
        if (arguments.json)
            writeOutput(lastFindingJson(finding));
        else
            writeDiagnostic(describeFindings({&finding, 1}, {.mainName = arguments.shownFile()}));
    });
    switch (arguments.command) {
    case Arguments::Command::Run: return (isBatch(arguments) ? runBatchCommand : runPlaygroundCommand)(arguments);
    case Arguments::Command::Export:
    case Arguments::Command::Post:
    case Arguments::Command::Trace:
    case Arguments::Command::Check: return runPlaygroundCommand(arguments);
    case Arguments::Command::Compare: return runCompareCommand(arguments);
    case Arguments::Command::Paste: return runPasteCommand(arguments);
    case Arguments::Command::Handout: return runHandoutCommand(arguments);
    case Arguments::Command::Time: return runTimeCommand(arguments);
    case Arguments::Command::Estimate: return runEstimateCommand(arguments);
    case Arguments::Command::Versions: return runVersionsCommand(arguments);
    case Arguments::Command::Sweep: return runSweepCommand(arguments);
    case Arguments::Command::Code: return runCodeCommand(arguments);
    case Arguments::Command::Doctor: return runDoctorCommand(arguments);
    case Arguments::Command::Serve: serveAsAsked(arguments);
    case Arguments::Command::Devices:
        writeOutput((arguments.json ? devicesJson : describeDevices)(Executor(arguments).list(arguments.device)));
        break;
    case Arguments::Command::Help: writeOutput(arguments.helpText); break;
    }
    return ExitStatus::Clean;
}

ExitStatus performOrExplain(int count, const char* const* words) {
    const auto fail = [&](ExitStatus status, std::string_view reason) {
        // The arguments themselves may be what is wrong, so they cannot be asked.
        if (std::count(words, words + countOwnWords(count, words), std::string_view("--json")) > 0)
            writeOutput(errorJson(reason));
        writeDiagnostic(formatted("kpad: {}\n", printable(reason)));
        return status;
    };
    try {
        return perform(parseArguments(count, words));
    } catch (const UsageError& error) {
        return fail(ExitStatus::Usage, error.what());
    } catch (const FileError& error) {
        return fail(ExitStatus::Usage, error.what());
    } catch (const InputError& error) {
        return fail(ExitStatus::Usage, error.what());
    } catch (const Unavailable& error) {
        return fail(ExitStatus::Unavailable, error.what());
    } catch (const WorkerLost& lost) {
        return fail(lost.wasStopped ? ExitStatus::Interrupted : ExitStatus::Unavailable, lost.what());
    } catch (const std::bad_alloc&) {
        return fail(ExitStatus::Unavailable, "this machine is out of memory; use smaller buffers");
    } catch (const std::exception& error) {
        return fail(ExitStatus::Unavailable, formatted("internal error: {}", error.what()));
    }
}

} // namespace

} // namespace kp

int main(int count, char** words) { return kp::finalStatus(kp::performOrExplain(count, words)); }
