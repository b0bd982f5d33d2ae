#pragma once

#include "sim/code.h"

#include <unordered_map>

namespace kp::sim {

/// Checks the __restrict__ parameters of device functions, for one block at a time. Aliases does those of kernels.
///
/// While a function runs, a cell that it changes must not be reached both through a __restrict__ parameter and through
/// another one. Most calls get pointers into different arrays, which is seen at their start, and nothing more is done.
/// For the others, it remembers through which pointer each cell was last read and written.
class RestrictedCalls {
public:
    void startBlock();
    void passBarrier() { ++m_barriers; }

    /// Does the work of the two operations below.
    void enter(Warp& warp, const Op* op);
    void note(Warp& warp, const Op* op, Mask lanes);

private:
    /// One thread's call, as its register holds it. It is kept there so that a recursion has one for each depth.
    struct Ticket {
        std::uint32_t number = 0;   ///< Counts the thread's calls from this place. 0 if its pointers cannot meet.
        std::uint32_t barriers = 0; ///< How many the block had passed at its start.
    };

    /// An access through one of the pointers.
    struct Use {
        const Op* op = nullptr; ///< Null for none.
        std::uint32_t callNumber = 0;
        std::uint32_t barriers = 0;
        int thread = 0;
    };

    struct Cell {
        Use write;
        std::array<Use, 2> reads; ///< The last, and the last through another pointer than that.
    };

    /// Cells are made a page at a time. Each place of a call has its own, and for local memory each thread.
    static constexpr int pageCells = 32;
    struct PageKey {
        int call = -1;
        int owner = 0;
        Address number = 0;
        bool operator==(const PageKey&) const = default;
    };
    struct HashOfPage {
        std::size_t operator()(const PageKey& key) const { return (key.number * 1031 + key.owner) * 1031 + key.call; }
    };

    Cell& cellAt(int call, int owner, Address number);
    /// The earlier use of the cell that `use` must not meet, a write if there is one. Else null.
    static const Use* rivalIn(const Cell& cell, const Use& use, Ticket ticket, std::span<const CallPointer> pointers);
    static void report(Warp& warp, Mask lanes, Address address, const Use& use, const Use& rival);

    std::uint32_t m_barriers = 0;
    std::unordered_map<int, std::vector<std::uint32_t>> m_callCounts; ///< By CallPointer::call, and then by thread.
    std::unordered_map<PageKey, std::array<Cell, pageCells>, HashOfPage> m_pages;
    /// The page that was looked up last, since neighbouring lanes mostly share it.
    PageKey m_lastKey;
    Cell* m_lastPage = nullptr;
};

/// Stands at the start of the function. Op::form is CallPointer::call, the operands are the pointers, and the result is
/// the call's ticket.
const Op* enterRestrictedCall(const Op* op, Registers registers, Warp& warp);
/// Stands before an access. Op::form is its pointer's place in Code::callPointers, and the operands are the ticket and
/// the address, to which Op::immediate is added.
const Op* noteRestrictedAccess(const Op* op, Registers registers, Warp& warp);

} // namespace kp::sim
