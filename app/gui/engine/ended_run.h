#pragma once

#include "experiments/awkward_sizes.h"
#include "experiments/comparison.h"
#include "model/setup.h"

#include <QString>

namespace kp::gui {

/// The values that a loop took up after so many iterations.
struct ValueChange {
    std::int64_t iterations = 0;
    std::vector<NamedExpr> values;
};

/// What an entry of the set-up's values came to, when the loop began and after its last change.
struct RunValue {
    std::string name;
    double first = 0;
    double last = 0;

    bool operator==(const RunValue&) const = default;
};

/// A run that has ended, or a loop as it was at its last pause, and what it ran.
struct EndedRun {
    Report report; ///< With the whole of its curves.
    DeviceInfo device;
    bool checks = true;
    std::string source;
    std::vector<SourceFile> files;
    std::string setupText;        ///< With the values that it took up last.
    std::string mainBuffer;       ///< The one to show first: the watched one, else the last that a kernel can write.
    std::string measureName;      ///< What the loop measures, in a word.
    bool workerLost = false;      ///< The report then holds nothing but the reason.
    bool driverWasTooOld = false; ///< That was the reason.
    std::optional<Comparison> comparison; ///< Where this was the simulator's run of one.
    std::optional<AwkwardTrial> awkward;  ///< Where this was the failing or last run of one.

    std::string title;
    Setup setup; ///< As it began.
    std::vector<ValueChange> changes;
    std::vector<RunValue> numbers;
    bool isLive = false;
    bool isPainted = false;
    bool wasHandedOver = false; ///< It began with the buffers of the run before it.

    /// Whether its set-up alone would give the same buffers again.
    bool isUntouched() const { return changes.empty() && !isPainted && !wasHandedOver; }
};

} // namespace kp::gui
