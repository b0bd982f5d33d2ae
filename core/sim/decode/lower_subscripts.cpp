// The subscripts that compile/subscripts.h has marked in the source.
#include "compile/subscripts.h"
#include "sim/access.h"
#include "sim/decode/lowering.h"

namespace kp::sim {

using ir::Register;

namespace {

enum SubscriptOperand : std::uint8_t { IsOutside, Index, Count, Text };

/// "tile[y]", without the brackets around it.
std::string arrayTextAt(const Warp& warp, Address address) {
    const Array* array = refusalOfRange(warp, address, 1) ? nullptr : warp.regions[address >> regionShift].array;
    if (!array || !array->host)
        return {};
    std::string text(reinterpret_cast<const char*>(array->host), static_cast<std::size_t>(array->facts.bytes));
    return text.size() < 3 ? "" : text.substr(1, text.rfind(')') - 1);
}

[[gnu::noinline]] const Op* reportSubscript(const Op* op, Registers registers, Warp& warp, Mask lanes) {
    const std::vector<Slot>& operands = op->detail->operands;
    const int lane = std::countr_zero(lanes);
    const std::uint64_t index = readLane(registers, operands[Index], lane);
    Incident incident{.cause = Incident::Cause::OutsideInnerArray,
                      .offset = operands[Index].width == Width::Word ? static_cast<std::int32_t>(index)
                                                                     : static_cast<std::int64_t>(index),
                      .detail = arrayTextAt(warp, readLane(registers, operands[Text], lane)),
                      .limit = static_cast<std::int64_t>(readLane(registers, operands[Count], lane))};
    incident.array.name = incident.detail.substr(0, incident.detail.find('['));
    if (static_cast<SubscriptUse>(op->form) == SubscriptUse::FirstRow) {
        incident.cause = Incident::Cause::BeyondFirstRow;
        warp.report(op, lanes, std::move(incident));
        return op + 1;
    }
    warp.fault(op, lanes, std::move(incident));
    return warp.proceed(op);
}

const Op* checkSubscript(const Op* op, Registers registers, Warp& warp) {
    const Mask lanes = *lanesAt<Mask>(registers, op->a) & warp.mask;
    return lanes ? reportSubscript(op, registers, warp, lanes) : op + 1;
}

} // namespace

void Lowering::subscript(const SubscriptBounds& bounds, const std::vector<Cells*>& arguments, Cells* result) {
    if (arguments.size() != 2 || !result)
        throw NotSupported();
    const Register index = arguments[0]->front();
    const Width width = m_build.widthOf(index);
    const Register count = m_build.unit.constant(width, bounds.count);
    // As an unsigned number, a negative index is too large as well.
    const Register isOutside = m_build.compute(width == Width::Word ? "setp.ge.u32" : "setp.ge.u64", {index, count});
    m_build.append({.kind = ir::Instruction::Kind::Effect,
                    .handler = checkSubscript,
                    .operands = {isOutside, index, count, arguments[1]->front()},
                    .traits = {.mode = {.variant = static_cast<int>(bounds.use)}},
                    .isCheck = true});
    m_build.move(result->front(), index);
    m_build.unit.hasSourceChecks = true;
}

} // namespace kp::sim
