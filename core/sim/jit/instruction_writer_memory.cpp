#include "sim/access.h"
#include "sim/jit/callbacks.h"
#include "sim/jit/instruction_writer.h"

namespace kp::sim::jit {

namespace {

/// `count` numbers from `first` on, `step` apart.
std::vector<std::int64_t> progression(int count, std::int64_t first, std::int64_t step = 1) {
    std::vector<std::int64_t> numbers(count);
    for (int place = 0; place < count; ++place)
        numbers[place] = first + place * step;
    return numbers;
}

std::string componentOf(const Traits& access) { return formatted("i{}", 8 * access.componentBytes); }

} // namespace

void InstructionWriter::access(const ir::Instruction& instruction, const Op& op, Form form) {
    const std::vector<Value> rows = locateRows(instruction, op, form);
    if (instruction.kind == ir::Instruction::Kind::Load)
        loadRows(instruction, form, rows);
    else
        storeRows(instruction, form, rows);
}

/// Where each row of lanes starts in the host's memory. This is what keeps compiled code inside the device's: unless
/// every row lies whole and aligned in one array, the lanes that do not run included, the interpreter takes over.
std::vector<Value> InstructionWriter::locateRows(const ir::Instruction& instruction, const Op& op, Form form) {
    const int how = instruction.traits.mode.variant;
    const int size = instruction.traits.accessBytes();
    const bool isLoad = instruction.kind == ir::Instruction::Kind::Load;
    const auto partsOf = [&](ir::Register reg) {
        return m_registers.read(reg, {form.rows, m_analysis.formOf(reg).step}).parts;
    };
    Value isUnusual = Writer::integer("i1", 0);
    const auto refuseIf = [&](const Value& condition) { isUnusual = m_out.binary("or", isUnusual, condition); };

    std::vector<Value> addresses = partsOf(instruction.operands[0]);
    // The address itself names the array. With an index that is the base, whose array a loop need look up only once.
    const Value number = m_out.binary("and", m_out.binary("lshr", addresses[0], regionShift), regionCount - 1);
    const Value region = m_out.offset(m_out.loadFixed(m_warp.placeOf(&Warp::regions), "ptr"),
                                      m_out.binary("mul", number, sizeof(Region)));
    const auto field = [&](std::size_t offset, const char* element) {
        const Value place = m_out.offset(region, static_cast<std::int64_t>(offset));
        return m_context.code.decoded->usesHeap ? m_out.load(place, element) : m_out.loadFixed(place, element);
    };
    const Value bytes =
        m_out.resize(field(isLoad ? offsetof(Region, readableBytes) : offsetof(Region, writableBytes), "i32"), "i64");
    const std::int64_t bytesOfRow = form.step == 0 ? size : size * form.lanesOfRow();
    const Value starts = m_out.intrinsic("usub.sat", {bytes, Writer::integer("i64", bytesOfRow - 1)});
    const Value base = field(offsetof(Region, base), "i64");

    const std::vector<Value> indices = how & isIndexed ? partsOf(instruction.operands[1]) : std::vector<Value>();
    std::vector<Value> offsets;
    for (int row = 0; row < form.rows; ++row) {
        Value address = m_out.binary("add", addresses[row], instruction.immediate);
        // An index of whole elements cannot spoil the alignment.
        const bool keepsAlignment = !indices.empty() && 1 << (how & indexShiftMask) >= size;
        const Value aligned = address;
        Value offset = m_out.binary("sub", address, base);
        if (!indices.empty()) {
            // Small indices mean the same whether signed or not, and cannot wrap around within a row.
            refuseIf(m_out.compare("uge", indices[row], 1 << 30));
            const Value scaled = m_out.binary("shl", m_out.resize(indices[row], "i64"), how & indexShiftMask);
            address = m_out.binary("add", address, scaled);
            offset = m_out.binary("add", offset, scaled);
        }
        refuseIf(m_out.compare("ne", m_out.binary("and", keepsAlignment ? aligned : address, size - 1), 0));
        refuseIf(m_out.compare("uge", offset, starts));
        offsets.push_back(offset);
    }
    handOverIf(isUnusual);

    if (m_context.code.decoded->isObserved) {
        const Value first = m_out.resize(offsets[0], "i32");
        const Value second =
            form.rows == 2 ? m_out.resize(offsets[1], "i32") : m_out.binary("add", first, halfWarp * form.step);
        const auto announce = [&] {
            const auto shape = static_cast<int>(form.step == 0 ? Shape::Broadcast : Shape::Contiguous);
            m_out.call(reinterpret_cast<const void*>(&announceHalves),
                       {Writer::address(&op), WarpFields::self(), region, running(), first, second,
                        Writer::integer("i32", shape)});
        };
        if (isLoad) {
            const Value quietIn = m_out.load(m_out.offset(region, offsetof(Region, quietIn)), "i64");
            m_out.onlyIf(m_out.compare("ne", quietIn, m_out.loadFixed(m_warp.placeOf(&Warp::serial), "i64")),
                         Writer::Odds::Rare, announce);
        } else {
            announce();
        }
    }

    // As Warp::hostOf().
    const Value sharedPart = m_out.binary("and", m_out.loadFixed(m_warp.placeOf(&Warp::sharedMemory), "i64"),
                                          field(offsetof(Region, sharedMask), "i64"));
    const Value host =
        m_out.convert("inttoptr", m_out.binary("add", field(offsetof(Region, host), "i64"), sharedPart), "ptr");
    for (Value& offset : offsets)
        offset = m_out.offset(host, offset);
    return offsets;
}

void InstructionWriter::loadRows(const ir::Instruction& load, Form form, const std::vector<Value>& rows) {
    const Traits& traits = load.traits;
    const std::string element = componentOf(traits);
    // All the warp's components, lane after lane.
    Value all;
    if (form.step != 0) {
        const int count = form.lanesOfRow() * traits.components;
        all = m_out.load(rows[0], element, count);
        all = form.rows == 1 ? all : m_out.shuffle(all, m_out.load(rows[1], element, count), progression(2 * count, 0));
    }
    for (int component = 0; component < traits.components; ++component) {
        Pattern value{form.step == 0 ? form : Form{}};
        if (form.step != 0)
            value.parts = {traits.components == 1
                               ? all
                               : m_out.shuffle(all, all, progression(warpSize, component, traits.components))};
        for (const Value& row : form.step == 0 ? std::span(rows) : std::span<const Value>())
            value.parts.push_back(m_out.load(m_out.offset(row, component * traits.componentBytes), element));
        const ir::Register result = load.results[component];
        for (Value& part : value.parts)
            part =
                m_out.resize(part, m_context.code.decoded->unit.registers[result].width == Width::Wide ? "i64" : "i32",
                             traits.isSigned);
        define(result, std::move(value));
    }
}

void InstructionWriter::storeRows(const ir::Instruction& store, Form form, const std::vector<Value>& rows) {
    const int components = store.traits.components;
    std::vector<Value> vectors;
    for (const ir::Register reg : std::span(store.operands).last(components))
        vectors.push_back(m_out.resize(m_registers.readVector(reg), componentOf(store.traits)));
    // One vector, component after component. Their number is a power of two.
    while (vectors.size() > 1) {
        for (std::size_t pair = 0; pair < vectors.size() / 2; ++pair)
            vectors[pair] =
                m_out.shuffle(vectors[2 * pair], vectors[2 * pair + 1], progression(2 * vectors[2 * pair].lanes, 0));
        vectors.resize(vectors.size() / 2);
    }

    const Value mask = running();
    const auto storeAll = [&](bool isPartial) {
        for (int row = 0; row < form.rows; ++row) {
            std::vector<std::int64_t> lanes;
            std::vector<std::int64_t> picks;
            for (int place = 0; place < form.lanesOfRow() * components; ++place) {
                lanes.push_back(row * form.lanesOfRow() + place / components);
                picks.push_back(place % components * warpSize + lanes.back());
            }
            const Value values = m_out.shuffle(vectors[0], vectors[0], picks);
            if (isPartial)
                m_out.storeLanes(values, rows[row],
                                 m_out.shuffle(m_registers.lanesOf(mask), m_registers.lanesOf(mask), lanes));
            else
                m_out.store(values, rows[row]);
        }
    };
    // The memory of the other lanes must not be touched, since another core may be writing it.
    const Label after = m_out.newLabel();
    m_out.leaveIf(m_out.compare("eq", mask, -1), Writer::Odds::Even, [&] {
        storeAll(false);
        m_out.jump(after);
    });
    storeAll(true);
    m_out.jump(after);
    m_out.begin(after);
}

} // namespace kp::sim::jit
