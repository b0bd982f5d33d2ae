#pragma once

#include "perf/estimate/sketch.h"
#include "perf/estimate/trace.h"
#include "sim/events.h"

namespace kp::sim {

/// Turns what the simulator tells of an instruction's accesses into the requests that a card would make.
class RequestBuilder {
public:
    /// `sharedStarts` is by an array's region. `arrayBytes` gets an entry for each array that is met.
    RequestBuilder(std::vector<std::int64_t> sharedStarts, std::vector<double>& arrayBytes)
        : m_sharedStarts(std::move(sharedStarts)), m_arrayBytes(arrayBytes) {}

    /// An instruction may come array by array, and that of a tensor core element by element.
    void add(const WarpAccess& access, int warp);
    /// Appends the requests of all that was added.
    void finish(int number, const perf::Instruction& instruction, perf::BlockTrace& block, perf::WarpTrace& warp);

private:
    struct Piece {
        int lane = 0;
        int bytes = 0;
        int array = 0; ///< As in a TouchedLine.
        std::int64_t offset = 0;
    };

    int numberOf(const Array& whole);
    static RequestCost wavefrontsOf(std::span<const Piece> pieces, LaneAccesses::Use use);
    static void addLines(std::span<Piece> pieces, const perf::Instruction& instruction, perf::BlockTrace& block,
                         perf::WarpTrace& warp);

    std::vector<std::int64_t> m_sharedStarts;
    std::vector<double>& m_arrayBytes;
    std::vector<const Array*> m_arrays;
    std::array<std::vector<Piece>, 4> m_pieces; ///< By Request::Of.
};

} // namespace kp::sim
