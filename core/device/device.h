#pragma once

#include "explain/incident.h"
#include "model/device_info.h"
#include "model/profile.h"
#include "model/program.h"
#include "model/stepping.h"
#include "platform/system.h"

#include <cmath>
#include <functional>
#include <memory>
#include <stop_token>
#include <variant>

namespace kp {

struct BufferLayout;
struct KernelEstimate;
struct Survey;
struct SurveyResult;
struct Touches;

using Address = std::uint64_t;

/// A buffer's memory, as rows that may have padding between them.
struct Allocation {
    int tag = -1; ///< Comes back in incidents.
    std::int64_t elementBytes = 1;
    std::int64_t columns = 0;
    std::int64_t pitch = 0; ///< In elements.
    std::int64_t rows = 1;

    std::int64_t bytes() const { return elementBytes * pitch * rows; }
    /// Counts the same memory in elements of this size, unless its rows hold no whole number of them.
    void setElementBytes(std::int64_t size);
};

struct TextureSettings {
    enum class Addressing { Clamp, Border, Wrap, Mirror };

    int dimensions = 1;
    std::array<Addressing, 3> addressing{}; ///< Along x, y and z.
    bool linearFilter = false;
    bool normalizedCoordinates = false;
    bool readsAsUnitFloat = false; ///< cudaReadModeNormalizedFloat
    Scalar scalar = Scalar::F32;
    int channels = 1;
    bool isArray = false;            ///< It is read by coordinates, whatever its other settings.
    std::optional<Allocation> shape; ///< Where it is not that of the whole allocation. Of one slice or layer.
    std::int64_t depth = 1;          ///< Slices of a 3-D texture, or layers; they follow each other in memory.
    bool isLayered = false;
    bool isCubemap = false; ///< Then each six layers are the faces of one cube.
    bool isSurface = false; ///< The handle is a cudaSurfaceObject_t.
    std::array<float, 4> borderColour{};

    /// Whether it is plain linear memory, as tex1Dfetch reads it.
    bool isFetchOnly() const {
        return !isArray && dimensions == 1 && addressing[0] == Addressing::Clamp && !linearFilter &&
               !normalizedCoordinates;
    }
};

struct Launch {
    const Kernel* kernel = nullptr;
    Dim3 grid{1, 1, 1};
    Dim3 block{1, 1, 1};
    std::int64_t sharedBytes = 0;
    std::vector<std::byte> arguments;
    bool isCooperative = false; ///< All its blocks run at once, and may wait for each other in grid.sync().
    bool operator==(const Launch&) const = default;
};

struct StoreWord {
    Address address = 0;
    std::uint64_t value = 0;
    bool operator==(const StoreWord&) const = default;
};

/// Finds the largest absolute difference between `now` and `before`, then copies the first over the second.
struct MeasureChange {
    struct Series {
        Scalar scalar = Scalar::F32;
        std::int64_t offset = 0;
        std::int64_t stride = 0;
        std::int64_t count = 0;
        bool operator==(const Series&) const = default;
    };

    Address now = 0;
    Address before = 0;
    std::vector<Series> numbers;
    std::optional<double> until;

    /// Whether the batch ends here.
    bool isFinal(double change) const { return !std::isfinite(change) || (until && change < *until); }
    bool operator==(const MeasureChange&) const = default;
};

using Step = std::variant<Launch, StoreWord, MeasureChange>;

/// What may end a batch early, and who hears how it goes.
struct Supervision {
    std::stop_token stop;
    double limitSeconds = 0; ///< 0 for none.
    bool limitIsPerLaunch = false;
    bool skipsRepeats = false; ///< The simulator may leave out a launch that is certain to change nothing.
    Stopwatch clock;           ///< Started with the run.
    /// Called often, on the thread of execute(), with the launches done in this batch and a part of the next.
    std::function<void(double launches)> onProgress;
    /// Where it is set, it is called before each launch, which is then a batch of its own.
    std::function<void(const LaunchPlace&)> onLaunch;

    /// Set on the thread of execute(), as by `onProgress`, once the run is sure to pass its limit. Its time is then up.
    bool givesUp = false;
    bool notesTouches = false;   ///< Asks for BatchResult::touches.
    bool wantsEstimates = false; ///< Asks a simulator for BatchResult::estimates.
    /// How many batches equal to this one may follow. A GPU can work on them while its caller does something else.
    std::int64_t equalBatchesAhead = 0;

    /// The reading of `clock` at which a launch that starts now has had its time.
    double deadline() const {
        if (givesUp)
            return -INFINITY;
        return limitSeconds == 0 ? INFINITY : limitSeconds + (limitIsPerLaunch ? clock.seconds() : 0);
    }
};

/// Writes the bytes of an allocation from `offset` on. It is called only while Device::execute() runs, on that thread.
using OriginalContents = std::function<void(std::int64_t offset, std::span<std::byte> bytes)>;

struct BatchResult {
    std::size_t stepsDone = 0;   ///< Fewer than were given after a final change, a fault or a stop.
    std::vector<double> changes; ///< One for each MeasureChange that was done.
    std::vector<Incident> incidents;
    std::string output;
    bool failed = false; ///< One of the incidents ends the run.
    bool stopped = false;
    bool deviceLost = false;
    double milliseconds = 0; ///< Wall time, without preparing code or graphs.
    std::optional<double> gpuMilliseconds;
    std::int64_t skippedRepeats = 0;
    /// From a simulator that estimates: one for each launch that it came to. Null where the sample met a fault.
    std::vector<std::shared_ptr<const KernelEstimate>> estimates;
    bool leftLaunchesOut = false;           ///< They were only estimated.
    std::shared_ptr<const Touches> touches; ///< Of the last launch, where that was asked for and the checks are on.
};

/// For a device to ask between launches. Where the user has stopped the run or its time is up, the result says so.
bool mayGoOn(const Supervision& supervision, BatchResult& result);

/// The simulator or a GPU, with one program loaded. What cannot be done throws FindingError.
class Device {
public:
    virtual ~Device() = default;

    /// Reads as zero, but counts as uninitialised until it is written.
    virtual Address allocate(const Allocation& allocation) = 0;
    /// Gives an allocation back. A checked kernel that uses it afterwards is told so.
    virtual void release(Address allocation) = 0;
    /// A table with a pointer to each row of an allocation.
    virtual Address makeRowTable(Address allocation) = 0;
    /// `start` is that of an allocation, unless the settings have a shape.
    virtual std::uint64_t makeTexture(Address start, const TextureSettings& settings) = 0;
    /// Of a Program::variables entry; 0 where the compiler dropped it.
    virtual Address variableAddress(const std::string& symbol) = 0;

    virtual void write(Address address, std::span<const std::byte> bytes) = 0;
    virtual void read(Address address, std::span<std::byte> bytes) = 0;
    /// What counts as uninitialised at `from` then does so at `to`.
    virtual void copy(Address to, Address from, std::size_t bytes) = 0;
    virtual void fill(Address address, std::byte value, std::size_t bytes);
    /// Says how what the allocation holds now can be worked out again, which may spare the device a copy of it.
    virtual void setOriginal(Address /*allocation*/, const OriginalContents&) {}
    /// In place of writing all of it. True from a device that touches little of its memory, and asks for that part.
    virtual bool fillOnDemand(Address /*allocation*/, const OriginalContents&) { return false; }
    /// For an allocation whose type has become known only now.
    virtual void setElementBytes(Address /*allocation*/, std::int64_t /*elementBytes*/) {}
    /// How much kernels can take with malloc(). False where it is too late to change that.
    virtual bool setHeapBytes(std::size_t /*bytes*/) { return false; }
    /// How much stack a thread has for recursion.
    virtual void setStackBytes(std::size_t /*bytes*/) {}
    /// Gives 1 for each element from the address on that has been written, and else 0. False where it cannot tell.
    virtual bool readWritten(Address, std::int64_t /*elementBytes*/, std::span<std::uint8_t> /*out*/) { return false; }
    /// Does a Survey of the buffer at the address. False where read() is the better way.
    virtual bool survey(Address, const BufferLayout&, const Survey&, SurveyResult&) { return false; }

    /// What is wrong with memory as the last launch has left it.
    virtual std::vector<Incident> reviewMemory() { return {}; }
    /// For Coverage::gaps: what its checks have left out so far.
    virtual std::vector<std::string> gaps() const { return {}; }

    /// The counters of all launches so far, by line. Only a simulator that was opened to profile has them.
    virtual std::vector<LineProfile> profile() const { return {}; }

    /// Does the steps in order. Launches have passed checkLaunch(). `willRepeat` says that equal batches follow.
    virtual BatchResult execute(std::span<const Step> steps, bool willRepeat, const Supervision& supervision) = 0;
};

/// What CUDA gives a thread until cudaLimitStackSize is set.
constexpr std::size_t defaultStackBytes = 1024;

/// Printed text beyond this is dropped.
constexpr std::size_t maxOutputBytes = 8 << 20;

} // namespace kp
