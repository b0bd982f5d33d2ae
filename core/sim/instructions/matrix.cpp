#include "sim/instructions/matrix.h"

#include "sim/instructions/arithmetic.h"

#include <algorithm>

namespace kp::sim {

namespace {

using Matrix = std::array<std::array<double, 32>, 32>;

double valueOf(MatrixElement element, U64 bits) {
    switch (element) {
    case MatrixElement::F16: return Half::widen(static_cast<U16>(bits));
    case MatrixElement::BF16: return BFloat16::widen(static_cast<U16>(bits));
    case MatrixElement::TF32: return fromStored<float>(bits & 0xFFFFE000);
    case MatrixElement::F32: return fromStored<float>(static_cast<U32>(bits));
    case MatrixElement::F64: return fromStored<double>(bits);
    case MatrixElement::Int8: return static_cast<S8>(bits);
    case MatrixElement::Uint8: return static_cast<U8>(bits);
    default: return static_cast<S32>(bits);
    }
}

U64 bitsOf(MatrixElement element, double value, bool saturates) {
    switch (element) {
    case MatrixElement::F16: return Half::narrow(value);
    case MatrixElement::F64: return toStored(value);
    case MatrixElement::Int32:
        return static_cast<U32>(static_cast<S64>(saturates ? std::clamp<double>(value, INT32_MIN, INT32_MAX) : value));
    default: return toStored(canonical(static_cast<float>(value)));
    }
}

int perRegister(const Fragment& fragment) { return std::max(4 / bytesOf(fragment.element), 1); }

/// Takes the fragment's registers off the front of `slots`.
void gather(const Fragment& fragment, std::span<const Slot>& slots, Registers registers, Matrix& matrix) {
    const int packed = perRegister(fragment);
    for (int index = 0; index < fragment.count; ++index) {
        for (int lane = 0; lane < warpSize; ++lane) {
            const auto [row, column] = fragment.cellOf(lane, index);
            matrix[row][column] = valueOf(fragment.element, readLane(registers, slots[index / packed], lane) >>
                                                                (index % packed * 32 / packed));
        }
    }
    slots = slots.subspan(fragment.count / packed);
}

} // namespace

int bytesOf(MatrixElement element) {
    constexpr int sizes[] = {2, 2, 4, 4, 8, 1, 1, 4};
    return sizes[static_cast<int>(element)];
}

Fragment::Fragment(Role role, MatrixElement type, int m, int n, int k, bool isWmma)
    : element(type), rows(role == Role::B ? k : m), columns(role == Role::A ? k : n),
      run(role == Role::Accumulator ? 2 : std::max(4 / bytesOf(type), 1)), count(rows * columns / warpSize),
      linesAreColumns(role == Role::B || (role == Role::Accumulator && isWmma && m < n)),
      goesAlongFirst(role == Role::B && n <= 16) {}

Fragment::Cell Fragment::cellOf(int lane, int index) const {
    const int lineSteps = (linesAreColumns ? columns : rows) / 8;
    const int alongSteps = (linesAreColumns ? rows : columns) / (4 * run);
    const int step = index % count / run;
    // Lines go in pairs, as in the 16-row instructions that hardware builds the larger shapes from.
    const int paired = goesAlongFirst ? 1 : std::min(lineSteps, 2);
    const int line = lane / 4 + 8 * (step % paired + step / paired / alongSteps * paired);
    const int along = (lane % 4 + 4 * (step / paired % alongSteps)) * run + index % run;
    return linesAreColumns ? Cell{along, line} : Cell{line, along};
}

const Op* multiplyMatrices(const Op* op, Registers registers, Warp& warp) {
    if (warp.mask != allLanes) {
        warp.fault(op, warp.mask, {.cause = Incident::Cause::PartialWarp});
        return warp.runNext();
    }
    const auto product = std::bit_cast<MatrixProduct>(op->form);
    const Fragment result = product.fragment(Fragment::Role::Accumulator, product.d);
    std::span<const Slot> operands = op->detail->operands;
    Matrix a;
    Matrix b;
    Matrix sums;
    gather(product.fragment(Fragment::Role::A, product.a), operands, registers, a);
    gather(product.fragment(Fragment::Role::B, product.b), operands, registers, b);
    gather(product.fragment(Fragment::Role::Accumulator, product.c), operands, registers, sums);
    for (int row = 0; row < result.rows; ++row) {
        for (unsigned k = 0; k < 4U * product.k4; ++k) {
            for (int column = 0; column < result.columns; ++column)
                sums[row][column] = product.d == MatrixElement::F64
                                        ? std::fma(a[row][k], b[k][column], sums[row][column])
                                        : sums[row][column] + a[row][k] * b[k][column];
        }
    }
    const int packed = perRegister(result);
    for (int lane = 0; lane < warpSize; ++lane) {
        for (int index = 0; index < result.count; index += packed) {
            U64 bits = 0;
            for (int part = 0; part < packed; ++part) {
                const auto [row, column] = result.cellOf(lane, index + part);
                bits |= bitsOf(product.d, sums[row][column], product.saturates) << 16 * part;
            }
            writeLane(registers, op->detail->results[index / packed], lane, bits);
        }
    }
    return op + 1;
}

} // namespace kp::sim
