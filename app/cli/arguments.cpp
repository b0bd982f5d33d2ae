#include "arguments.h"

#include "platform/format.h"
#include "syntax/text.h"
#include "worker/remote/address.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>

namespace kp {

namespace {

using Command = Arguments::Command;

constexpr const char* anyDevice =
    "auto, gpu, gpu:N, sim, sim:PROFILE or 'ssh:HOST[/D][ srun OPTIONS]'; by default the set-up's device, else auto";

/// Adds an option that can be repeated, each time with one NAME=VALUE.
void addPairs(CLI::App& command, const std::string& option, const std::string& form, std::vector<NamedExpr>& pairs,
              const std::string& description) {
    const auto add = [option, form, &pairs](const std::vector<std::string>& texts) {
        for (const std::string_view text : texts) {
            const std::size_t equals = text.find('=');
            const std::string_view name = trimmed(text.substr(0, equals));
            if (equals == std::string_view::npos || name.empty() || equals + 1 == text.size())
                throw UsageError(formatted("{} takes {}, but was given \"{}\"", option, form, text));
            pairs.push_back({std::string(name), std::string(text.substr(equals + 1))});
        }
    };
    command.add_option_function<std::vector<std::string>>(option, add, description)
        ->type_name(form)
        ->allow_extra_args(false);
}

CLI::App& addCommand(CLI::App& app, Arguments& arguments, Command command, const char* name, const char* description) {
    return *app.add_subcommand(name, description)->callback([&arguments, command] { arguments.command = command; });
}

void addJsonFlag(CLI::App& command, Arguments& arguments) {
    command.add_flag("--json", arguments.json, "Print one JSON object, and nothing else, on standard output");
}

void addFileOptions(CLI::App& command, Arguments& arguments) {
    const auto setFiles = [&arguments](const std::vector<std::string>& files) {
        arguments.files = files;
        arguments.file = files.front();
    };
    CLI::Option* file =
        command.get_name() == "run" || command.get_name() == "versions"
            ? command.add_option_function<std::vector<std::string>>(
                  "FILE", setFiles, "Playgrounds or pasted posts, or - for standard input; there may be several")
            : command.add_option("FILE", arguments.file, "A playground or a pasted post, or - for standard input");
    file->required()->type_name("");
    const auto setChoice = [&arguments](const std::string& text) {
        const std::int64_t number = parseInteger(text).value_or(0);
        if (number < 1 || number > 1'000'000)
            throw UsageError(formatted("--choice takes a number from 1 on, but was given \"{}\"", text));
        arguments.choice = static_cast<int>(number);
    };
    command
        .add_option_function<std::string>("--choice", setChoice, "Which of a post's programs or kernels; 1 by default")
        ->type_name("N");
    command.add_flag("--accept-offers", arguments.takesOffers,
                     "Also make the repairs that are only offered, such as lost closing braces");
}

void addDeviceOptions(CLI::App& command, Arguments& arguments, const char* devices) {
    command.add_option("--device", arguments.device, devices)->type_name("D");
    command.add_flag("--copy-kpad", arguments.copiesKpad, "Copy kpad to an ssh host that lacks it, without asking");
}

/// An empty path is what a script's unset variable gives, and must not pass for a flag that was left out.
std::string whyNoPath(const std::string& path) { return path.empty() ? "the path is empty" : ""; }

void addPlaygroundOptions(CLI::App& command, Arguments& arguments, const char* devices = anyDevice) {
    addFileOptions(command, arguments);
    addDeviceOptions(command, arguments, devices);
    addPairs(command, "--set", "NAME=EXPR", arguments.values, "Override an entry of the set-up's values");
    if (command.get_name() != "export" && command.get_name() != "sweep")
        command
            .add_option("--with", arguments.sources,
                        "A further .cu, .cpp or .c file of a program; by default those beside it that it needs")
            ->type_name("FILE")
            ->check(whyNoPath)
            ->allow_extra_args(false);
    if (command.get_name() != "export" && command.get_name() != "post" && command.get_name() != "code")
        addJsonFlag(command, arguments);
}

void addTimeoutOption(CLI::App& command, Arguments& arguments) {
    const auto setTimeout = [&arguments](const std::string& text) {
        const double seconds = parseReal(text).value_or(-1);
        if (!std::isfinite(seconds) || seconds < 0)
            throw UsageError(formatted("--timeout takes seconds, or 0 for no limit, but was given \"{}\"", text));
        arguments.timeoutSeconds = seconds;
    };
    command
        .add_option_function<std::string>("--timeout", setTimeout,
                                          "Limit the run; by default 10 on a GPU and 60 on the simulator; 0 for none")
        ->type_name("SECONDS");
}

/// For the commands that run a whole program.
void addProgramOptions(CLI::App& command, Arguments& arguments) {
    command.add_option("--stdin", arguments.inputPath, "A program's standard input; - for that of kpad")
        ->type_name("FILE")
        ->check(whyNoPath);
    // It has the files of two runs.
    if (command.get_name() != "compare")
        command.add_option("--keep-files", arguments.keptFilesFolder, "Put the files that a program wrote here")
            ->type_name("FOLDER")
            ->check(whyNoPath);
    command.footer("A program's own arguments come last, after --.");
}

void addRunOptions(CLI::App& command, Arguments& arguments) {
    const auto setChecks = [&arguments](const std::string& text) {
        if (text != "all" && text != "none")
            throw UsageError(formatted("--checks takes all or none, but was given \"{}\"", text));
        arguments.checks = text == "all";
    };
    command.add_option_function<std::string>("--checks", setChecks, "Look for faults while running; all by default")
        ->type_name("all|none");
    command.add_flag("--profile", arguments.profiles,
                     "Count instructions, divergence, sectors and bank conflicts for each line");
    addPairs(command, "--save", "BUFFER=PATH", arguments.saves,
             "Write a buffer as .npy, .csv, .png, .pgm or .ppm after the run, or its course as an animated .gif");
    command.add_option("--plot", arguments.plots, "Write the loop's convergence plot as .png or .csv")
        ->type_name("PATH")
        ->allow_extra_args(false);
    command
        .add_option_function<std::string>(
            "--awkward", [&arguments](const std::string& name) { arguments.awkward = name; },
            "Rerun with this value at 1, 31, 33 and other awkward sizes, and report the smallest that fails")
        ->type_name("NAME");
    command
        .add_flag("--shrink", arguments.shrinks,
                  "Lower the sizes or repeat counts of a run that is too long or too large; no file is changed")
        ->excludes("--awkward");
    if (command.get_name() == "run")
        command
            .add_flag("--other-order", arguments.triesOtherOrder,
                      "After a race, run again with the threads in another order, and show the cells that change")
            ->excludes("--awkward");
    addTimeoutOption(command, arguments);
}

void addBatchOptions(CLI::App& command, Arguments& arguments) {
    command.add_option("--setup", arguments.task, "Run each file's source under this playground's set-up, unrepaired")
        ->type_name("TASK");
    addPairs(command, "--over", "NAME=LIST", arguments.sweptValues,
             "Run at each of these for a value, as in n=1,33,1000; several give all combinations");
    command.add_flag("--junit", arguments.junit, "Print the verdicts as JUnit XML")->excludes("--json");
    command.add_flag("--csv", arguments.csv, "Print the verdicts as CSV, for a spreadsheet")
        ->excludes("--json", "--junit");
}

void addServeCommand(CLI::App& app, Arguments& arguments) {
    CLI::App& serve =
        addCommand(app, arguments, Command::Serve, "serve", "Work for the kernelpad window, which starts this itself");
    // For the far end of an ssh connection, and not shown.
    serve.add_flag("--hub", arguments.servesAsHub)->group("");
    serve.add_flag("--slurm", arguments.servesThroughSlurm)->group("");
    serve.add_option("OPTIONS", arguments.srunOptions)->group("");
}

void addTuningCommands(CLI::App& app, Arguments& arguments) {
    CLI::App& time = addCommand(app, arguments, Command::Time, "time", "Time the launches on a GPU, without checks");
    addPlaygroundOptions(time, arguments, "gpu (the default), gpu:N or ssh:HOST");
    addTimeoutOption(time, arguments);
    addProgramOptions(time, arguments);
    CLI::App& estimate = addCommand(app, arguments, Command::Estimate, "estimate",
                                    "Estimate the time that a card would take, without a GPU");
    addPlaygroundOptions(estimate, arguments,
                         "sim:PROFILE, or a GPU for the nearest profile; by default the set-up's device, else sim");
    addTimeoutOption(estimate, arguments);
    addProgramOptions(estimate, arguments);

    CLI::App& versions = addCommand(app, arguments, Command::Versions, "versions",
                                    "Compare the speed and the results of a file's kernels, or of several files");
    addPlaygroundOptions(versions, arguments);
    addTimeoutOption(versions, arguments);
    versions.add_option("--as", arguments.tableFormat, "Print the table in this form")
        ->check(CLI::IsMember({"markdown", "csv"}))
        ->excludes("--json");

    CLI::App& sweep = addCommand(app, arguments, Command::Sweep, "sweep",
                                 "Run with other values, compare the results and find the fastest");
    addPlaygroundOptions(sweep, arguments);
    addPairs(sweep, "--over", "NAME=LIST", arguments.sweptValues,
             "Try these for a value, as in tile=8,16,32; several give all combinations");
    sweep.get_option("--over")->required();
    addTimeoutOption(sweep, arguments);
    CLI::App& code =
        addCommand(app, arguments, Command::Code, "code", "Print the optimised PTX among the source's lines");
    addPlaygroundOptions(code, arguments);
    code.add_flag("--sass", arguments.sass, "Print the machine code instead, which needs nvdisasm");
}

void addDoctorCommand(CLI::App& app, Arguments& arguments) {
    CLI::App& doctor = addCommand(app, arguments, Command::Doctor, "doctor",
                                  "Say what was found of NVRTC, nvcc, the driver and GPUs, and what to do");
    doctor
        .add_option_function<std::string>(
            "--fetch", [&arguments](const std::string& name) { arguments.fetch = name; },
            "Download this from NVIDIA's wheels without asking; by default whatever is missing")
        ->expected(0, 1)
        ->type_name("[13.0|12.9|nvcc|nvdisasm]");
    addJsonFlag(doctor, arguments);
}

} // namespace

bool Arguments::deviceIsAutomatic() const { return device.empty() || parseDeviceAddress(device).device == "auto"; }

int countOwnWords(int count, const char* const* words) {
    // The worker passes what follows to srun.
    if (count > 1 && words[1] == std::string_view("serve"))
        return count;
    return static_cast<int>(std::find(words, words + count, std::string_view("--")) - words);
}

Arguments parseArguments(int count, const char* const* words) {
    Arguments arguments;
    CLI::App app("Runs CUDA kernels on a GPU or on Kernelpad's simulator.", "kpad");
    app.set_version_flag("--version", "kpad " KERNELPAD_VERSION);
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0, no error found; 1, an error found; 2, wrong usage or an unreadable file;\n"
               "3, the device or NVRTC is not available.");

    CLI::App& run = addCommand(app, arguments, Command::Run, "run", "Compile a playground and run it");
    addPlaygroundOptions(run, arguments);
    addRunOptions(run, arguments);
    addProgramOptions(run, arguments);
    addBatchOptions(run, arguments);
    addPlaygroundOptions(addCommand(app, arguments, Command::Check, "check", "Compile and validate; run nothing"),
                         arguments);
    CLI::App& compare = addCommand(app, arguments, Command::Compare, "compare",
                                   "Run on the simulator and on a GPU, and show where the results differ");
    addPlaygroundOptions(compare, arguments,
                         "What to compare the simulator with: gpu (the default), gpu:N, ssh:HOST or sim:PROFILE");
    addTimeoutOption(compare, arguments);
    addProgramOptions(compare, arguments);
    addFileOptions(addCommand(app, arguments, Command::Paste, "paste", "Print the playground made from a pasted post"),
                   arguments);
    addPlaygroundOptions(
        addCommand(app, arguments, Command::Export, "export", "Print the playground as a program for nvcc"), arguments);
    CLI::App& post = addCommand(app, arguments, Command::Post, "post", "Run, and print Markdown for a forum");
    addPlaygroundOptions(post, arguments);
    addTimeoutOption(post, arguments);
    addProgramOptions(post, arguments);
    addCommand(app, arguments, Command::Handout, "handout", "Print an exercise for students, without its reference")
        .add_option("FILE", arguments.file, "The teacher's file of the exercise")
        ->required()
        ->type_name("");
    CLI::App& trace =
        addCommand(app, arguments, Command::Trace, "trace", "Run on the simulator, and list who wrote a cell");
    addPlaygroundOptions(trace, arguments, "sim or sim:PROFILE; by default the set-up's device, else sim");
    trace.add_option("--cell", arguments.cell, "A buffer and an index, as in u[5][7]")->required()->type_name("CELL");
    addTimeoutOption(trace, arguments);
    addProgramOptions(trace, arguments);
    addTuningCommands(app, arguments);
    CLI::App& devices = addCommand(app, arguments, Command::Devices, "devices", "List the GPUs and simulator profiles");
    addDeviceOptions(devices, arguments, "ssh:HOST, to list those of that machine");
    addJsonFlag(devices, arguments);
    addDoctorCommand(app, arguments);
    addServeCommand(app, arguments);

    const int ownWords = countOwnWords(count, words);
    if (ownWords < count)
        arguments.programArguments.emplace(words + ownWords + 1, words + count);
    try {
        app.parse(ownWords, words);
    } catch (const CLI::CallForHelp&) {
        return {.helpText = app.help()};
    } catch (const CLI::CallForVersion& version) {
        return {.helpText = formatted("{}\n", version.what())};
    } catch (const CLI::ParseError& error) {
        throw UsageError(formatted("{}; see kpad --help", error.what()));
    }
    if (arguments.command == Command::Help)
        throw UsageError(
            "name a command: run, check, compare, time, estimate, versions, sweep, code, paste, export, post, trace, "
            "handout, devices or doctor; see kpad --help");
    if (arguments.programArguments && !app.get_subcommands().front()->get_option_no_throw("--stdin"))
        throw UsageError(formatted("kpad {} runs no program, so it takes no arguments after --",
                                   app.get_subcommands().front()->get_name()));
    if (arguments.inputPath == "-" && (arguments.file == "-" || std::ranges::count(arguments.files, "-") > 0))
        throw UsageError("--stdin -: standard input cannot be both the source and the program's input");
    return arguments;
}

} // namespace kp
