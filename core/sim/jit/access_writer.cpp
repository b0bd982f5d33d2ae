#include "sim/jit/access_writer.h"

#include "sim/access.h"
#include "sim/jit/callbacks.h"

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

void AccessWriter::write(const std::function<void()>& ifUnusual) {
    // The address itself names the array. With an index that is the base, whose array a loop need look up only once.
    const Value number = m_out.binary("and", m_out.binary("lshr", rowsOf(0)[0], regionShift), regionCount - 1);
    m_region = m_out.offset(m_out.loadFixed(m_context.placeOf(&Warp::regions), "ptr"),
                            m_out.binary("mul", number, sizeof(Region)));
    // As Warp::hostOf(). It comes before any branch, so that later accesses to the array can share it.
    const Value shared = m_out.binary("and", m_out.loadFixed(m_context.placeOf(&Warp::sharedMemory), "i64"),
                                      fieldOfRegion(offsetof(Region, sharedMask), "i64"));
    const Value host =
        m_out.convert("inttoptr", m_out.binary("add", fieldOfRegion(offsetof(Region, host), "i64"), shared), "ptr");

    std::vector<Value> rows = offsetsOfRows(ifUnusual);
    if (m_context.kernel.isObserved)
        announce(rows);
    for (Value& row : rows)
        row = m_out.offset(host, row);
    prefetchBeyond(rows);
    if (isLoad())
        loadRows(rows);
    else
        storeRows(rows);
}

Value AccessWriter::fieldOfRegion(std::size_t offset, const char* element) {
    return m_context.kernel.usesHeap ? m_out.load(placeInRegion(offset), element)
                                     : m_out.loadFixed(placeInRegion(offset), element);
}

std::vector<Value> AccessWriter::rowsOf(std::size_t operand) {
    const ir::Register reg = m_instruction.operands[operand];
    return m_registers.read(reg, {m_form.rows, m_context.analysis.formOf(reg).step}).parts;
}

/// Where each row of lanes starts in its array. This is what keeps compiled code inside the device's: unless
/// every row lies whole and aligned in one array, the lanes that do not run included, the interpreter is asked.
std::vector<Value> AccessWriter::offsetsOfRows(const std::function<void()>& ifUnusual) {
    const int how = m_instruction.traits.mode.variant;
    const int shift = how & indexShiftMask;
    const int size = m_instruction.traits.accessBytes();
    const Value bytes = m_out.resize(
        fieldOfRegion(isLoad() ? offsetof(Region, readableBytes) : offsetof(Region, writableBytes), "i32"), "i64");
    const std::int64_t bytesOfRow = m_form.step == 0 ? size : size * m_form.lanesOfRow();
    // A row may start at any offset below this.
    Value limit = m_out.intrinsic("usub.sat", {bytes, Writer::integer("i64", bytesOfRow - 1)});
    const auto refuseIf = [&](const Value& condition) {
        limit = m_out.select(condition, Writer::integer("i64", 0), limit);
    };
    const auto refuseIfMisaligned = [&](const Value& address) {
        const Value rest = m_out.binary("add", address, m_instruction.immediate & (size - 1));
        refuseIf(m_out.compare("ne", m_out.binary("and", rest, size - 1), 0));
    };

    const Value base = fieldOfRegion(offsetof(Region, base), "i64");
    std::vector<Value> offsets = rowsOf(0);
    if (how & isIndexed) {
        // Unless the base lies far before its array, an index of words that stays inside is too small to wrap around
        // within a row. And one of whole elements cannot spoil the alignment. So the limit is mostly the same for all.
        const Value address = offsets[0];
        const Value start = m_out.binary("sub", address, base);
        refuseIf(m_out.compare("slt", start, -(1 << 30)));
        if (1 << shift >= size)
            refuseIfMisaligned(address);
        offsets.clear();
        for (const Value& index : rowsOf(1)) {
            const Value scaled = m_out.binary("shl", m_out.resize(index, "i64", how & indexIsSigned), shift);
            if (shift < 2)
                refuseIf(m_out.compare("uge", index, 1 << 30));
            if (1 << shift < size)
                refuseIfMisaligned(m_out.binary("add", address, scaled));
            offsets.push_back(m_out.binary("add", m_out.binary("add", start, m_instruction.immediate), scaled));
        }
    } else {
        for (Value& address : offsets) {
            refuseIfMisaligned(address);
            address = m_out.binary("add", m_out.binary("sub", address, base), m_instruction.immediate);
        }
    }
    const Value furthest = m_form.rows == 1 ? offsets[0] : m_out.intrinsic("umax", offsets);
    m_out.leaveIf(m_out.compare("uge", furthest, limit), Writer::Odds::Rare, ifUnusual);
    return offsets;
}

/// As Warp::announce(), with the usual cases done on the spot.
void AccessWriter::announce(const std::vector<Value>& offsets) {
    const Label done = m_out.newLabel();
    const auto skipIf = [&](const Value& condition) {
        m_out.leaveIf(condition, Writer::Odds::Even, [&] { m_out.jump(done); });
    };
    // As Warp::goesUnheard().
    const auto hearingIs = [&](Hearing hearing) {
        return m_out.compare("eq", m_out.loadFixed(m_context.placeOf(&Warp::hearing), "i8"), static_cast<int>(hearing));
    };
    Value goesUnheard = hearingIs(Hearing::None);
    if (m_instruction.traits.isAlikeInBlocks)
        goesUnheard =
            m_out.binary("or", goesUnheard, m_out.binary("and", hearingIs(Hearing::AllButAlikeShared), isShared()));
    skipIf(goesUnheard);
    if (isLoad())
        skipIf(m_out.compare("eq", m_out.load(placeInRegion(offsetof(Region, quietIn)), "i64"), serial()));

    const Value first = m_out.resize(offsets[0], "i32");
    const RegularFields access{
        first, m_form.rows == 2 ? m_out.resize(offsets[1], "i32") : m_out.binary("add", first, halfWarp * m_form.step),
        static_cast<int>(m_form.step == 0 ? Shape::Broadcast : Shape::Contiguous)};
    if (isLoggable(m_instruction.traits)) {
        const Label asks = m_out.newLabel();
        log(offsets, access, asks);
        m_out.jump(done);
        m_out.begin(asks);
    }
    m_out.call(reinterpret_cast<const void*>(&announceHalves),
               {Writer::address(&m_op), WritingContext::warp(), m_region, m_context.running(), access.first,
                access.second, Writer::integer("i32", access.shape)});
    m_out.jump(done);
    m_out.begin(done);
}

/// Appends the access to the observer's log, or else jumps to `otherwise`.
void AccessWriter::log(const std::vector<Value>& offsets, const RegularFields& access, const Label& otherwise) {
    const auto giveUpIf = [&](const Value& condition) {
        m_out.leaveIf(condition, Writer::Odds::Rare, [&] { m_out.jump(otherwise); });
    };
    const int isWrite = isLoad() ? 0 : 1;
    const Value key =
        m_out.binary("or", m_out.binary("mul", serial(), Region::logKey(1, 0)), m_instruction.traits.accessBytes());
    const Value gate = placeInRegion(offsetof(Region, loggedIn) + isWrite * sizeof(std::uint64_t));
    giveUpIf(m_out.compare("ne", m_out.load(gate, "i64"), key));
    if (!isLoad()) {
        // As Region::isSaved(), for both ends of each row.
        m_out.onlyIf(m_out.binary("xor", isShared(), -1), Writer::Odds::Even, [&] {
            const Value tags = fieldOfRegion(offsetof(Region, pageTags), "ptr");
            const Value saved = m_out.binary("mul", m_out.resize(serial(), "i32"), Region::savedTag(1));
            Value isUnsaved = Writer::integer("i1", 0);
            for (const Value& row : offsets) {
                for (const Value& end : {row, m_out.binary("add", row, m_form.step * m_form.lanesOfRow() - 1)}) {
                    const Value page = m_out.binary("lshr", end, Region::pageShift);
                    const Value tag =
                        m_out.loadFlag(m_out.offset(tags, m_out.binary("mul", page, sizeof(std::uint32_t))));
                    isUnsaved = m_out.binary("or", isUnsaved, m_out.compare("ne", tag, saved));
                }
            }
            giveUpIf(isUnsaved);
        });
    }
    const Value room = m_out.loadFixed(m_context.placeOf(&Warp::log), "ptr");
    const Value next = m_out.load(m_out.offset(room, offsetof(LogRoom, next)), "ptr");
    giveUpIf(m_out.compare("uge", next, m_out.loadFixed(m_out.offset(room, offsetof(LogRoom, end)), "ptr")));
    const std::pair<std::size_t, Value> fields[] = {
        {offsetof(RegularAccess, op), Writer::address(&m_op)},
        {offsetof(RegularAccess, region), m_region},
        {offsetof(RegularAccess, starts), access.first},
        {offsetof(RegularAccess, starts) + sizeof(std::uint32_t), access.second},
        {offsetof(RegularAccess, lanes), m_context.running()},
        {offsetof(RegularAccess, warp), m_out.resize(m_out.loadFixed(m_context.placeOf(&Warp::index), "i32"), "i8")},
        {offsetof(RegularAccess, shape), Writer::integer("i8", access.shape)},
        {offsetof(RegularAccess, isWrite), Writer::integer("i8", isWrite)}};
    for (const auto& [offset, value] : fields)
        m_out.store(value, m_out.offset(next, static_cast<std::int64_t>(offset)));
    m_out.store(m_out.offset(next, sizeof(RegularAccess)), m_out.offset(room, offsetof(LogRoom, next)));
}

/// Later blocks mostly go on along the same rows. Where a block has many short ones, as a tile does, the processor does
/// not foresee that.
void AccessWriter::prefetchBeyond(const std::vector<Value>& rows) {
    constexpr std::int64_t cacheLine = 64;
    constexpr std::int64_t distance = 4 * cacheLine;
    for (const Value& row : rows) {
        for (std::int64_t byte = 0; byte < m_form.step * m_form.lanesOfRow(); byte += cacheLine)
            m_out.prefetch(m_out.offset(row, distance + byte));
    }
}

void AccessWriter::loadRows(const std::vector<Value>& rows) {
    const Traits& traits = m_instruction.traits;
    const std::string element = componentOf(traits);
    // All the warp's components, lane after lane.
    Value all;
    if (m_form.step != 0) {
        const int count = m_form.lanesOfRow() * traits.components;
        all = m_out.load(rows[0], element, count);
        all =
            m_form.rows == 1 ? all : m_out.shuffle(all, m_out.load(rows[1], element, count), progression(2 * count, 0));
    }
    for (int component = 0; component < traits.components; ++component) {
        Pattern value{m_form.step == 0 ? m_form : Form{}};
        if (m_form.step != 0)
            value.parts = {traits.components == 1
                               ? all
                               : m_out.shuffle(all, all, progression(warpSize, component, traits.components))};
        for (const Value& row : m_form.step == 0 ? std::span(rows) : std::span<const Value>())
            value.parts.push_back(m_out.load(m_out.offset(row, component * traits.componentBytes), element));
        const ir::Register result = m_instruction.results[component];
        for (Value& part : value.parts)
            part = m_out.resize(part, m_context.kernel.unit.registers[result].width == Width::Wide ? "i64" : "i32",
                                traits.isSigned);
        m_context.define(result, std::move(value));
    }
}

void AccessWriter::storeRows(const std::vector<Value>& rows) {
    const int components = m_instruction.traits.components;
    std::vector<Value> vectors;
    for (const ir::Register reg : std::span(m_instruction.operands).last(components))
        vectors.push_back(m_out.resize(m_registers.readVector(reg), componentOf(m_instruction.traits)));
    // One vector, component after component. Their number is a power of two.
    while (vectors.size() > 1) {
        for (std::size_t pair = 0; pair < vectors.size() / 2; ++pair)
            vectors[pair] =
                m_out.shuffle(vectors[2 * pair], vectors[2 * pair + 1], progression(2 * vectors[2 * pair].lanes, 0));
        vectors.resize(vectors.size() / 2);
    }

    const Value mask = m_context.running();
    const auto storeAll = [&](bool isPartial) {
        for (int row = 0; row < m_form.rows; ++row) {
            std::vector<std::int64_t> lanes;
            std::vector<std::int64_t> picks;
            for (int place = 0; place < m_form.lanesOfRow() * components; ++place) {
                lanes.push_back(row * m_form.lanesOfRow() + place / components);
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
