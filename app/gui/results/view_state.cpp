#include "results/view_state.h"

#include "worker/client.h"

namespace kp::gui {

CellBlock Contents::read(WorkerClient& client, const Type& type, const Region& region) const {
    CellBlock block{region, type.size, leavesOf(type), client.cells(buffer, region)};
    if (minus)
        block.minus = client.cells(*minus, region);
    if (mismatches)
        block.mismatches = client.cells(*mismatches, region);
    try {
        if (before)
            block.before = client.cells(*before, region);
    } catch (const InputError&) {
        return block; // That version has not been kept, and the numbers are of use without marks.
    }
    return block;
}

QString ViewState::valueTitle() const {
    const std::vector<Leaf> leaves = leavesOf(layout.type);
    std::string title = layout.name;
    if (leaves.size() > 1 && leaf < leaves.size() && !asColours && showsOneLeaf)
        title += '.' + leaves[leaf].path;
    if (const std::optional<BufferRef>& minus = contents.minus)
        title += minus->version == BufferRef::Version::Initial    ? " − initial"
                 : minus->version == BufferRef::Version::Expected ? " − expect"
                                                                  : " − previous run";
    return QString::fromStdString(title);
}

const LaunchSummary* ViewState::outlinedLaunch() const {
    return launches.empty() ? nullptr : &launches[std::min(options.outlinedLaunch, launches.size() - 1)];
}

void ViewState::select(Selection cells) {
    if (std::exchange(selection, cells) != cells)
        Q_EMIT selectionChanged();
}

void ViewState::moveCursor(std::int64_t flatIndex, bool extends) {
    select({extends && !selection.isEmpty() ? selection.anchor : flatIndex, flatIndex});
}

} // namespace kp::gui
