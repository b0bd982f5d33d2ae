#pragma once

#include "sim/instructions/table.h"
#include "sim/warp.h"

// Tensor core instructions: PTX ISA, "Warp Level Matrix Multiply-Accumulate Instructions".
namespace kp::sim {

enum class MatrixElement : std::uint8_t { F16, BF16, TF32, F32, F64, Int8, Uint8, Int32 };

int bytesOf(MatrixElement element);

/// How one matrix of D = A × B + C is spread over a warp's registers. For wmma the manual leaves this open, and
/// these are an H100's.
///
/// Lanes form 8 groups of 4. A group takes a line of the matrix, and its lanes neighbouring runs along that line;
/// each further run of a lane lies some lines down or some way along.
struct Fragment {
    enum class Role { A, B, Accumulator };
    struct Cell {
        int row;
        int column;
    };

    /// `isWmma` as opposed to mma.
    Fragment(Role role, MatrixElement type, int m, int n, int k, bool isWmma);

    /// Where a lane's `index`th number lies. Indices from `count` on repeat the earlier ones.
    Cell cellOf(int lane, int index) const;

    MatrixElement element;
    int rows;
    int columns;
    int run;   ///< How many numbers of a lane are neighbours.
    int count; ///< Different numbers in a lane.
    bool linesAreColumns;
    bool goesAlongFirst;
};

/// What Mode::variant holds for multiplyMatrices.
struct MatrixProduct {
    std::uint32_t m8 : 3; ///< The extents, in units of 8, 8 and 4.
    std::uint32_t n8 : 3;
    std::uint32_t k4 : 4;
    MatrixElement a : 3;
    MatrixElement b : 3;
    MatrixElement c : 3;
    MatrixElement d : 3;
    std::uint32_t isWmma : 1;
    std::uint32_t saturates : 1;
    std::uint32_t unused : 8;

    Fragment fragment(Fragment::Role role, MatrixElement type) const {
        return {role, type, 8 * int(m8), 8 * int(n8), 4 * int(k4), isWmma != 0};
    }
};

/// The whole warp must be there. Operands: the registers of A, B and C, without those that repeat. Results: D.
const Op* multiplyMatrices(const Op* op, Registers registers, Warp& warp);

} // namespace kp::sim
