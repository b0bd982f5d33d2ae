#pragma once

#include "inspect/cell_block.h"
#include "inspect/colour_map.h"
#include "results/buffer_slice.h"

#include <QObject>
#include <QPointF>

namespace kp {
class WorkerClient;
}

namespace kp::gui {

class WorkerThread;

/// Which versions of a buffer are read.
struct Contents {
    BufferRef buffer;
    std::optional<BufferRef> minus;      ///< For a difference.
    std::optional<BufferRef> before;     ///< To mark changes.
    std::optional<BufferRef> mismatches; ///< To mark those.
    std::optional<BufferRef> mask;       ///< Another buffer of this shape, whose cells that are not 0 a heat map veils.
    bool operator==(const Contents&) const = default;

    /// For the worker's thread.
    CellBlock read(WorkerClient& client, const Type& type, const Region& region) const;
};

struct Colouring {
    ColourMap map = ColourMap::Viridis;
    ValueRange range;
};

/// What the user has chosen. It holds across frames and runs.
struct ViewOptions {
    std::optional<BufferRef::Version> differenceFrom;
    Colouring ofValues;
    Colouring ofDifferences{ColourMap::Diverging, {.mode = ValueRange::Mode::Symmetric}};
    bool showsHistogram = true;
    bool showsNumbers = true;
    bool showsContours = false;
    bool showsGradient = false;
    bool marksMismatches = true;
    std::optional<std::array<Spot, 2>> profileLine; ///< Its ends.
    bool outlinesBlocks = false;
    bool outlinesWarps = false;
    std::size_t outlinedLaunch = 0;
    std::int64_t foldWidth = 0; ///< 0 lets each view choose.
    NumberFormat format;
    bool marksChanges = true;
};

struct Viewport {
    double zoom = 1;          ///< 1 shows everything.
    QPointF centre{0.5, 0.5}; ///< In shares of the slice's width and height.
    bool operator==(const Viewport&) const = default;
};

/// What the views of one buffer share. Whoever changes a member emits its signal.
class ViewState : public QObject {
    Q_OBJECT

public:
    explicit ViewState(WorkerThread& runWorker) : worker(runWorker) {}

    bool hasBuffer() const { return !layout.shape.empty(); }
    Colouring& colouring() { return contents.minus ? options.ofDifferences : options.ofValues; }
    /// What the views show, for an axis: "u", "v.x" or "u − expect".
    QString valueTitle() const;
    /// Null where the run had none.
    const LaunchSummary* outlinedLaunch() const;

    void select(Selection cells);
    /// Moves the cursor, and the anchor too unless the selection is extended.
    void moveCursor(std::int64_t flatIndex, bool extends);

    WorkerThread& worker;
    BufferLayout layout;
    SliceAxis axis = SliceAxis::Z;
    std::int64_t layer = 0; ///< Along that axis.
    std::size_t leaf = 0;
    bool asColours = false;   ///< The first three leaves are red, green and blue.
    bool showsOneLeaf = true; ///< False in the table, which shows whole elements.
    Contents contents;
    std::vector<LaunchSummary> launches;
    /// Rises whenever what has been fetched is out of date. Views keep showing that until they have better.
    std::int64_t generation = 0;
    bool isReadable = false; ///< False between runs.

    ViewOptions options;
    Viewport viewport;
    Selection selection;

Q_SIGNALS:
    /// For all but the viewport and the selection.
    void changed();
    void viewportChanged();
    void selectionChanged();
    /// -1 where the pointer is on no cell.
    void pointedAt(qint64 flatIndex);
    void failed(const QString& reason);
};

} // namespace kp::gui
