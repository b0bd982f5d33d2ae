#pragma once

#include "model/setup.h"

#include <stdexcept>

namespace kp {

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Arguments {
    enum class Command {
        Help,
        Run,
        Check,
        Compare,
        Paste,
        Export,
        Post,
        Handout,
        Trace,
        Time,
        Estimate,
        Versions,
        Sweep,
        Code,
        Devices,
        Doctor,
        Serve
    };

    Command command = Command::Help;
    std::string helpText;
    std::string file;
    std::vector<std::string> files; ///< All that `run` was given; `file` is the first.
    std::string task;               ///< From --setup.
    bool junit = false;
    bool csv = false;
    std::string device; ///< Empty where the user chose none.
    bool copiesKpad = false;
    bool checks = true;
    bool profiles = false;
    bool shrinks = false;
    bool triesOtherOrder = false;
    std::vector<NamedExpr> values;  ///< From --set.
    std::vector<NamedExpr> saves;   ///< Buffers, and the paths to save them to.
    std::vector<std::string> plots; ///< The paths to save the convergence plot to.
    std::optional<double> timeoutSeconds;
    std::optional<std::string> awkward;                       ///< The value to try at awkward sizes.
    std::string cell;                                         ///< The one to trace.
    std::vector<NamedExpr> sweptValues;                       ///< Each with its list, from --over.
    std::optional<std::vector<std::string>> programArguments; ///< What follows "--".
    std::string inputPath;                                    ///< From --stdin.
    std::vector<std::string> sources;                         ///< From --with, as they were typed.
    std::string keptFilesFolder;
    std::string tableFormat; ///< "markdown", "csv" or empty.
    bool sass = false;
    std::optional<std::string> fetch; ///< Empty for whatever the doctor finds missing.
    bool json = false;
    int choice = 1; ///< Among the programs of a paste.
    bool takesOffers = false;
    bool servesAsHub = false;
    bool servesThroughSlurm = false;
    std::vector<std::string> srunOptions;

    /// Whether the choice among the devices, here or on an ssh host, is left to kpad.
    bool deviceIsAutomatic() const;
    std::string shownFile() const { return file == "-" ? "<stdin>" : file; }
};

/// Those before "--", after which all words are a program's.
int countOwnWords(int count, const char* const* words);

/// Throws UsageError.
Arguments parseArguments(int count, const char* const* words);

} // namespace kp
