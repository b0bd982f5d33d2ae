#include "sim/estimate/request_builder.h"

#include <bit>

namespace kp::sim {

namespace {

using Of = perf::Request::Of;

} // namespace

int RequestBuilder::numberOf(const Array& whole) {
    const auto number = static_cast<int>(std::ranges::find(m_arrays, &whole) - m_arrays.begin());
    if (number == std::ssize(m_arrays)) {
        m_arrays.push_back(&whole);
        m_arrayBytes.push_back(static_cast<double>(roundUp<std::int64_t>(whole.facts.bytes, perf::lineBytes)));
    }
    return number;
}

void RequestBuilder::add(const WarpAccess& access, int warp) {
    const Array& array = *access.array;
    const Of of = array.isShared()     ? Of::Shared
                  : array.isLocal()    ? Of::Local
                  : array.isReadOnly() ? Of::Constant
                                       : Of::Global;
    std::vector<Piece>& pieces = m_pieces[static_cast<std::size_t>(of)];
    const int number = of == Of::Global ? numberOf(array.wholeArray()) : perf::TouchedLine::ownMemory;
    const std::int64_t start = of == Of::Shared ? m_sharedStarts[array.region] : 0;
    for (const int lane : Lanes(access.lanes)) {
        if (of != Of::Local) {
            pieces.push_back({lane, access.bytes(), number, start + access.offsetInWhole(lane)});
            continue;
        }
        // A warp's local memory has each word of all its lanes in one line.
        const std::int64_t firstWord = (std::int64_t{warp} << 20) + (array.offset + access.offsetOf(lane)) / bankBytes;
        for (int word = 0; word < divideRoundingUp(access.bytes(), bankBytes); ++word)
            pieces.push_back({lane, bankBytes, number, ((firstWord + word) * warpSize + lane) * bankBytes});
    }
}

RequestCost RequestBuilder::wavefrontsOf(std::span<const Piece> pieces, LaneAccesses::Use use) {
    LaneAccesses accesses{.use = use, .bytes = pieces.front().bytes};
    for (const Piece& piece : pieces) {
        accesses.lanes |= laneBit(piece.lane);
        accesses.places[piece.lane] = piece.offset;
    }
    if (std::popcount(accesses.lanes) == std::ssize(pieces))
        return wavefrontCost(accesses);

    // Each lane has several, so all that can be said is that a bank gives one word at a time.
    std::vector<std::int64_t> words;
    for (const Piece& piece : pieces)
        words.push_back(piece.offset / bankBytes);
    std::ranges::sort(words);
    words.erase(std::unique(words.begin(), words.end()), words.end());
    std::array<int, bankCount> depths{};
    for (const std::int64_t word : words)
        ++depths[word % bankCount];
    return {std::ranges::max(depths), divideRoundingUp(static_cast<int>(words.size()), bankCount)};
}

/// The pieces are sorted.
void RequestBuilder::addLines(std::span<Piece> pieces, const perf::Instruction& instruction, perf::BlockTrace& block,
                              perf::WarpTrace& warp) {
    const Piece* last = nullptr;
    std::array<std::uint8_t, perf::sectorsOfLine> turnsOfSectors{};
    std::uint8_t turns = 0;
    int bytes = 0;
    for (const Piece& piece : pieces) {
        const std::int64_t number = piece.offset / perf::lineBytes;
        if (!last || last->array != piece.array || last->offset / perf::lineBytes != number) {
            const auto [known, isNew] =
                block.linesByKey.try_emplace(perf::TouchedLine::keyOf(piece.array, number), block.lines.size());
            if (isNew)
                block.lines.push_back({piece.array, number});
            warp.uses.push_back({.line = known->second});
            turnsOfSectors = {};
        }
        const bool repeats = last && last->array == piece.array && last->offset == piece.offset;
        turns = repeats ? turns + 1 : 1;
        bytes += repeats ? 0 : piece.bytes;
        last = &piece;

        perf::LineUse& use = warp.uses.back();
        perf::TouchedLine& line = block.lines[use.line];
        const std::int64_t sector = piece.offset % perf::lineBytes / sectorBytes;
        const auto bit = static_cast<std::uint8_t>(1 << sector);
        use.sectors |= bit;
        use.turns = std::max(use.turns, turns);
        if (turns > turnsOfSectors[sector]) {
            turnsOfSectors[sector] = turns;
            ++use.sectorTurns;
        }
        if (instruction.isLoad || instruction.isAtomic)
            line.loaded |= bit;
        if (!instruction.isLoad) {
            line.stored |= bit;
            line.storedBytes[sector] |=
                static_cast<std::uint32_t>(((std::uint64_t{1} << piece.bytes) - 1) << piece.offset % sectorBytes);
        }
    }
    warp.requests.back().endUse = warp.uses.size();
    warp.requests.back().ideal = divideRoundingUp(bytes, sectorBytes);
}

void RequestBuilder::finish(int number, const perf::Instruction& instruction, perf::BlockTrace& block,
                            perf::WarpTrace& warp) {
    const auto placeOf = [](const Piece& piece) { return std::pair(piece.array, piece.offset); };
    for (const Of of : {Of::Global, Of::Local, Of::Shared, Of::Constant}) {
        std::vector<Piece>& pieces = m_pieces[static_cast<std::size_t>(of)];
        if (pieces.empty())
            continue;
        if (instruction.fate == Assembled::ByOneLane)
            pieces.resize(1);
        if (const int wide = widthOf(instruction.fate)) {
            for (Piece& piece : pieces)
                piece = {piece.lane, wide, piece.array, piece.offset & -wide};
        }
        const bool takesTurns = instruction.isAtomic && instruction.fate == Assembled::AsWritten && of == Of::Shared;
        const RequestCost cost = wavefrontsOf(pieces, takesTurns           ? LaneAccesses::Use::Atomic
                                                      : instruction.isLoad ? LaneAccesses::Use::Load
                                                                           : LaneAccesses::Use::Store);
        const auto uses = static_cast<std::uint32_t>(warp.uses.size());
        perf::Request& request = warp.requests.emplace_back(perf::Request{
            number, of, static_cast<std::uint16_t>(cost.actual), static_cast<std::uint16_t>(cost.ideal), uses, uses});
        if (of != Of::Shared && !std::ranges::is_sorted(pieces, {}, placeOf))
            std::ranges::sort(pieces, {}, placeOf);
        if (of == Of::Constant)
            request.wavefronts = std::ranges::unique(pieces, {}, placeOf).begin() - pieces.begin();
        else if (of != Of::Shared)
            addLines(pieces, instruction, block, warp);
        pieces.clear();
    }
}

} // namespace kp::sim
