#pragma once

#include "device/device.h"
#include "expression/expression.h"
#include "plan/plan_check.h"

// A set-up with its names resolved and its types checked. What is constant has been evaluated.
namespace kp {

/// The variables of a fill or an expectation.
enum CellSlot { IndexSlot, ColumnSlot, RowSlot, LayerSlot, ComponentSlot, CellSlotCount };
/// The variables of a launch. The indices of `for` follow, outermost first.
enum LaunchSlot { IterationSlot, FirstIndexSlot };

/// An expression that remembers where it was written, for errors that only evaluation finds.
struct Formula {
    Expression expression;
    std::string field;
};

/// How one leaf of an argument or an element gets its value.
struct Assignment {
    enum class Kind { Number, Pointer, RowTable, Texture };

    Leaf leaf;
    Kind kind = Kind::Number;
    Formula value;     ///< The number, or a pointer's offset in elements.
    int target = -1;   ///< A buffer or a texture.
    int component = 0; ///< What `c` means for this leaf.
};

struct BufferPlan {
    BufferLayout layout;
    bool isValid = false;
    std::optional<std::vector<Assignment>> init;
    std::vector<Number> data;
    std::string file;
    std::vector<Assignment> expect;
    std::optional<Formula> expectWhere;
    std::optional<double> tolerance;
    bool isReadByOthers = false; ///< A fill or an expectation reads its initial contents.
};

struct TexturePlan {
    int buffer = 0;
    TextureSettings settings;
    std::string referenceSymbol; ///< Of the legacy texture reference that it binds, if any.
};

struct SymbolPlan {
    std::string symbol;
    int buffer = 0;
};

struct LaunchPlan {
    std::string field;
    Phase phase = Phase::Loop;
    int firstSlot = FirstIndexSlot; ///< Of its first repeat.
    std::vector<Formula> repeats;
    std::vector<LaunchPlan> nested;

    int number = 0; ///< Counts kernelLaunches().
    const Kernel* kernel = nullptr;
    bool isFunction = false; ///< `kernel` is the signature of a host function, which has no number, grid or block.
    std::array<Formula, 3> grid;
    std::array<Formula, 3> block;
    Formula shared;
    std::vector<Assignment> arguments;
};

struct LoopPlan {
    std::int64_t count = 1;
    std::vector<std::pair<int, int>> swaps;
    std::optional<int> watch;
    std::optional<Formula> measure;
    std::optional<double> until;
    bool launchesVary = false; ///< A launch of the loop uses `iteration` or reads a buffer.
};

struct Plan {
    SetupCheck check; ///< The rest can be run only if this holds no error and there was a program.
    std::vector<BufferPlan> buffers;
    std::vector<int> fillOrder;
    std::vector<TexturePlan> textures;
    std::vector<SymbolPlan> symbols;
    std::vector<LaunchPlan> launches;
    int launchSlots = FirstIndexSlot;
    LoopPlan loop;
    std::optional<LaunchPlan> reference;
    LaunchSummary referenceLaunch; ///< Where that is a kernel.
    std::string seedText;          ///< random() depends on a buffer's name with this behind it.
    std::optional<double> timeoutSeconds;
    std::span<const SourceFile> files; ///< The program's.
};

/// The plan points into `program`.
Plan makePlan(const Setup& setup, const Program* program, const DeviceInfo& device);

/// A Setup error at `field`, whose message begins with the field in words: "buffer u, init: …".
Finding setupError(const std::string& field, std::string_view message, std::string hint = {});

} // namespace kp
