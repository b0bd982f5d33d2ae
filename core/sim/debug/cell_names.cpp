#include "sim/debug/cell_names.h"

#include "model/cell_name.h"

namespace kp::sim {

namespace {

BufferLayout layoutOfVariable(const Array& array, const Image& image) {
    const Type* declared = image.typeOfVariable(array.facts);
    BufferLayout layout{.name = array.facts.name.empty() ? "memory" : array.facts.name,
                        .type = declared ? declared->element() : Type{.size = 4}};
    layout.type.size = std::max<std::size_t>(layout.type.size, 1);
    if (declared)
        layout.shape = extentsOf(*declared);
    const auto elements = array.facts.bytes / static_cast<std::int64_t>(layout.type.size);
    // An extern array has the launch's size.
    if (layout.shape.empty() || layout.shape.size() > 3 || layout.elements() != elements)
        layout.shape = std::vector<std::int64_t>{elements};
    layout.pitch = layout.columns();
    return layout;
}

} // namespace

std::string NamedCell::text() const { return cellName(layout.name, layout.shape, index); }

NamedCell nameCell(const Array& array, std::int64_t offset, const Image& image, const Watcher& watcher) {
    const bool isBuffer = array.facts.space == ArrayFacts::Space::Buffer && array.facts.tag >= 0;
    NamedCell cell{.layout = isBuffer ? watcher.layoutOf(array.facts.tag) : layoutOfVariable(array, image),
                   .isBuffer = isBuffer};
    if (array.facts.space == ArrayFacts::Space::RowTable)
        cell.layout = {watcher.layoutOf(array.facts.tag).name,
                       {.size = sizeof(Address)},
                       {array.facts.bytes / 8},
                       array.facts.bytes / 8};
    const auto size = static_cast<std::int64_t>(cell.layout.type.size);
    const std::int64_t inWhole = offset + (array.facts.row ? array.offset : 0);
    const std::int64_t pitch = std::max<std::int64_t>(cell.layout.pitch, 1);
    cell.index = inWhole / size / pitch * cell.layout.columns() + inWhole / size % pitch;
    cell.offsetInElement = static_cast<std::size_t>(std::abs(inWhole % size));
    return cell;
}

} // namespace kp::sim
