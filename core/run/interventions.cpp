#include "run/interventions.h"

#include <algorithm>

namespace kp {

namespace {

void copyKnownCells(const BufferReader& from, int buffer, BufferSet& buffers) {
    const auto size = static_cast<std::int64_t>(from.layout.type.size);
    const std::int64_t most = std::max<std::int64_t>(1, (4 << 20) / size);
    std::vector<std::byte> piece;
    std::vector<std::uint8_t> known;
    for (std::int64_t first = 0; first < from.layout.elements(); first += most) {
        known.assign(std::min(most, from.layout.elements() - first), 1);
        piece.resize(known.size() * size);
        from.read(first, piece);
        if (from.readKnown)
            from.readKnown(first, known);
        for (auto start = std::ranges::find(known, 1); start != known.end();) {
            const auto end = std::find(start, known.end(), 0);
            const std::int64_t skipped = start - known.begin();
            buffers.write(buffer, first + skipped, std::span(piece).subspan(skipped * size, (end - start) * size));
            start = std::find(end, known.end(), 1);
        }
    }
}

} // namespace

bool paintBuffer(const Stroke& stroke, std::int64_t iterations, const Plan& plan, BufferSet& buffers, Device& device,
                 RunHistory& history) {
    const auto fitting =
        std::ranges::find_if(plan.buffers, [&](const BufferPlan& each) { return stroke.fits(each.layout); });
    if (fitting == plan.buffers.end())
        return false;
    const int buffer = static_cast<int>(fitting - plan.buffers.begin());
    history.notePainting(buffer, iterations);
    applyStroke(stroke, buffers.reader(buffer), [&](std::int64_t first, std::span<const std::byte> elements) {
        buffers.write(buffer, first, elements);
        for (const SymbolPlan& symbol : plan.symbols) {
            if (const Address variable = symbol.buffer == buffer ? device.variableAddress(symbol.symbol) : 0)
                device.write(variable + first * stroke.layout.type.size, elements);
        }
    });
    return true;
}

void takeOverBuffers(const Frame& earlier, const Plan& plan, BufferSet& buffers, Device& device) {
    for (int buffer = 0; buffer < std::ssize(plan.buffers); ++buffer) {
        const BufferLayout& layout = plan.buffers[buffer].layout;
        const auto kept = earlier.find(layout.name);
        if (kept != earlier.end() && kept->second.layout().shape == layout.shape &&
            sameLayout(kept->second.layout().type, layout.type) &&
            std::ranges::none_of(leavesOf(layout.type), &Leaf::isPointer))
            copyKnownCells(kept->second.reader(), buffer, buffers);
    }
    copySymbols(plan, buffers, device);
}

} // namespace kp
