#include "sim/jit/writer.h"

#include <bit>

namespace kp::sim::jit {

namespace {

/// A warp's vector lies wherever its first element does.
constexpr std::string_view anyAlignment = "align 1";
constexpr std::string_view rarelyTrue = "!prof !0";
constexpr std::string_view neverChanges = "!invariant.load !1";
constexpr std::string_view metadata = "!0 = !{!\"branch_weights\", i32 1, i32 2000}\n!1 = !{}\n";

Value inEachLane(const Value& like, const std::string& literal) {
    if (like.lanes == 1)
        return {like.element, 1, literal};
    std::string list;
    for (int lane = 0; lane < like.lanes; ++lane)
        list += (lane == 0 ? "<" : ", ") + like.element + ' ' + literal;
    return {like.element, like.lanes, list + '>'};
}

/// "v32f32", with which the name of an intrinsic ends.
std::string suffixOf(const Value& value) {
    return formatted("{}{}{}", value.lanes == 1 ? "" : formatted("v{}", value.lanes), value.isFloat() ? 'f' : 'i',
                     value.bits());
}

std::string listOf(const std::vector<Value>& values, std::string (Value::*part)() const) {
    std::string list;
    for (const Value& value : values)
        list += (list.empty() ? "" : ", ") + (value.*part)();
    return list;
}

} // namespace

Value Writer::address(const void* pointer) {
    return {"ptr", 1, formatted("inttoptr (i64 {} to ptr)", reinterpret_cast<std::uintptr_t>(pointer))};
}

Value Writer::constant(const Value& like, double number) {
    // A float is written with the bits of the double that equals it.
    return inEachLane(like, formatted("0x{:016X}", std::bit_cast<std::uint64_t>(number)));
}

Value Writer::bitPattern(const Value& like, std::int64_t bits) {
    const int unused = 64 - like.bits();
    return inEachLane(like,
                      std::to_string(static_cast<std::int64_t>(static_cast<std::uint64_t>(bits) << unused) >> unused));
}

Value Writer::constants(const std::string& element, std::span<const std::int64_t> numbers) {
    std::string list;
    for (const std::int64_t number : numbers)
        list += (list.empty() ? "<" : ", ") + element + ' ' + std::to_string(number);
    return {element, static_cast<int>(numbers.size()), list + '>'};
}

Value Writer::result(std::string element, int lanes, std::string_view instruction) {
    Value made{std::move(element), lanes, formatted("%v{}", m_count++)};
    line("{} = {}", made.name, instruction);
    return made;
}

Value Writer::binary(std::string_view operation, const Value& a, const Value& b) {
    return result(a.element, a.lanes, formatted("{} {}, {}", operation, a.text(), b.name));
}

Value Writer::compare(std::string_view relation, const Value& a, const Value& b) {
    return result("i1", a.lanes, formatted("{} {} {}, {}", a.isFloat() ? "fcmp" : "icmp", relation, a.text(), b.name));
}

Value Writer::select(const Value& condition, const Value& ifTrue, const Value& ifFalse) {
    return result(ifTrue.element, ifTrue.lanes,
                  formatted("select {}, {}, {}", condition.text(), ifTrue.text(), ifFalse.text()));
}

Value Writer::convert(std::string_view conversion, const Value& from, const std::string& element) {
    return result(element, from.lanes,
                  formatted("{} {} to {}", conversion, from.text(), Value{element, from.lanes}.type()));
}

Value Writer::resize(const Value& from, const std::string& element, bool isSigned) {
    const int bits = Value{element}.bits();
    return bits == from.bits() ? from
                               : convert(bits < from.bits() ? "trunc"
                                         : isSigned         ? "sext"
                                                            : "zext",
                                         from, element);
}

Value Writer::reinterpret(const Value& from, const std::string& element, int lanes) {
    if (from.element == element && from.lanes == lanes)
        return from;
    return result(element, lanes, formatted("bitcast {} to {}", from.text(), Value{element, lanes}.type()));
}

Value Writer::intrinsic(std::string_view name, const std::vector<Value>& operands) {
    const Value& like = operands.front();
    const std::string function = formatted("{} @llvm.{}.{}", like.type(), name, suffixOf(like));
    m_declarations.insert(formatted("declare {}({})\n", function, listOf(operands, &Value::type)));
    return result(like.element, like.lanes, formatted("call {}({})", function, listOf(operands, &Value::text)));
}

Value Writer::vectorOf(std::span<const Value> scalars) {
    // A vector of one lane would be written as a scalar.
    Value vector{scalars[0].element, std::max(2, static_cast<int>(scalars.size())), "undef"};
    for (std::size_t lane = 0; lane < scalars.size(); ++lane)
        vector = result(vector.element, vector.lanes,
                        formatted("insertelement {}, {}, i32 {}", vector.text(), scalars[lane].text(), lane));
    return vector;
}

Value Writer::shuffle(const Value& a, const Value& b, std::span<const std::int64_t> picks) {
    const Value order = constants("i32", picks);
    return result(a.element, order.lanes, formatted("shufflevector {}, {}, {}", a.text(), b.text(), order.text()));
}

Value Writer::variable(const std::string& element, int lanes) {
    Value place{"ptr", 1, formatted("%v{}", m_count++)};
    m_variables += formatted("{} = alloca {}\n", place.name, Value{element, lanes}.type());
    return place;
}

Value Writer::offset(const Value& pointer, const Value& bytes) {
    return result("ptr", 1, formatted("getelementptr i8, {}, {}", pointer.text(), bytes.text()));
}

Value Writer::load(const Value& pointer, const std::string& element, int lanes) {
    return result(element, lanes,
                  formatted("load {}, {}, {}", Value{element, lanes}.type(), pointer.text(), anyAlignment));
}

Value Writer::loadFixed(const Value& pointer, const std::string& element, int lanes) {
    return result(
        element, lanes,
        formatted("load {}, {}, {}, {}", Value{element, lanes}.type(), pointer.text(), anyAlignment, neverChanges));
}

Value Writer::loadFlag(const Value& pointer) {
    return result("i32", 1, formatted("load atomic i32, {} acquire, align 4", pointer.text()));
}

void Writer::prefetch(const Value& pointer) {
    m_declarations.insert("declare void @llvm.prefetch.p0(ptr, i32, i32, i32)\n");
    // To read, into the second cache, as data.
    line("call void @llvm.prefetch.p0({}, i32 0, i32 2, i32 1)", pointer.text());
}

void Writer::store(const Value& value, const Value& pointer) {
    line("store {}, {}, {}", value.text(), pointer.text(), anyAlignment);
}

void Writer::storeLanes(const Value& value, const Value& pointer, const Value& chosen) {
    const std::string function = formatted("void @llvm.masked.store.{}.p0", suffixOf(value));
    const std::vector operands{value, pointer, integer("i32", 1), chosen};
    m_declarations.insert(formatted("declare {}({})\n", function, listOf(operands, &Value::type)));
    line("call {}({})", function, listOf(operands, &Value::text));
}

void Writer::call(const void* function, const std::vector<Value>& arguments) {
    line("call void {}({}) nounwind", address(function).name, listOf(arguments, &Value::text));
}

void Writer::branch(const Value& condition, const Label& ifTrue, const Label& ifFalse, Odds ofTrue) {
    line("br {}, label %{}, label %{}{}", condition.text(), ifTrue, ifFalse,
         ofTrue == Odds::Rare ? formatted(", {}", rarelyTrue) : "");
}

std::string Writer::finish(std::string_view heading) const {
    std::string text = formatted("{} {{\n{}{}}}\n{}", heading, m_variables, m_body, metadata);
    for (const std::string& declaration : m_declarations)
        text += declaration;
    return text;
}

} // namespace kp::sim::jit
