#pragma once

#include "platform/format.h"

#include <cstdint>
#include <set>
#include <span>
#include <vector>

namespace kp::sim::jit {

/// A value of LLVM's language: a constant, or the result of an instruction.
struct Value {
    std::string element; ///< "i1", "i32", "float", "ptr"
    int lanes = 1;       ///< A vector where it is more.
    std::string name;

    std::string type() const { return lanes == 1 ? element : formatted("<{} x {}>", lanes, element); }
    /// As an operand is written.
    std::string text() const { return type() + ' ' + name; }
    bool isFloat() const { return element == "float" || element == "double"; }
    int bits() const { return element == "float" ? 32 : element == "double" ? 64 : std::stoi(element.substr(1)); }
};

using Label = std::string;

/// Writes the body of one function in the text form of LLVM's language. Operations take scalars and vectors alike.
class Writer {
public:
    enum class Odds { Even, Rare };

    static Value integer(std::string element, std::int64_t number) {
        return {std::move(element), 1, std::to_string(number)};
    }
    static Value address(const void* pointer);
    /// Of the type of `like`, with `number` in each lane.
    static Value constant(const Value& like, double number);
    static Value bitPattern(const Value& like, std::int64_t bits);
    static Value constants(const std::string& element, std::span<const std::int64_t> numbers);

    /// `operation` is such as "add" or "fmul".
    Value binary(std::string_view operation, const Value& a, const Value& b);
    Value binary(std::string_view operation, const Value& a, std::int64_t b) {
        return binary(operation, a, bitPattern(a, b));
    }
    /// `relation` is such as "ult" or "oeq".
    Value compare(std::string_view relation, const Value& a, const Value& b);
    Value compare(std::string_view relation, const Value& a, std::int64_t b) {
        return compare(relation, a, bitPattern(a, b));
    }
    Value select(const Value& condition, const Value& ifTrue, const Value& ifFalse);
    /// `conversion` is such as "sitofp".
    Value convert(std::string_view conversion, const Value& from, const std::string& element);
    /// Truncates or extends an integer.
    Value resize(const Value& from, const std::string& element, bool isSigned = false);
    Value reinterpret(const Value& from, const std::string& element, int lanes);
    Value reinterpret(const Value& from, const std::string& element) { return reinterpret(from, element, from.lanes); }
    /// One of LLVM's own functions whose operands and result are all alike, such as "sqrt".
    Value intrinsic(std::string_view name, const std::vector<Value>& operands);

    Value vectorOf(std::span<const Value> scalars);
    /// Picks lanes by their numbers, in which those of `b` follow those of `a`.
    Value shuffle(const Value& a, const Value& b, std::span<const std::int64_t> picks);

    /// A place on the stack, which LLVM turns into plain values again.
    Value variable(const std::string& element, int lanes = 1);
    Value offset(const Value& pointer, const Value& bytes);
    Value offset(const Value& pointer, std::int64_t bytes) { return offset(pointer, integer("i64", bytes)); }
    Value load(const Value& pointer, const std::string& element, int lanes = 1);
    /// Of memory that does not change while the function runs.
    Value loadFixed(const Value& pointer, const std::string& element, int lanes = 1);
    /// Of a word that another core sets, once it has done what the word tells of.
    Value loadFlag(const Value& pointer);
    /// Asks for a cache line that will soon be needed. Any address will do.
    void prefetch(const Value& pointer);
    void store(const Value& value, const Value& pointer);
    /// Memory under the other lanes is not touched.
    void storeLanes(const Value& value, const Value& pointer, const Value& chosen);
    /// Of a C++ function that returns nothing and throws nothing.
    void call(const void* function, const std::vector<Value>& arguments);

    Label newLabel() { return formatted("l{}", m_count++); }
    void begin(const Label& label) { m_body += label + ":\n"; }
    void jump(const Label& label) { line("br label %{}", label); }
    void branch(const Value& condition, const Label& ifTrue, const Label& ifFalse, Odds ofTrue = Odds::Even);

    /// Writes `ending` for where the condition holds, and goes on where it does not. `ending` must jump or return.
    template <class Ending> void leaveIf(const Value& condition, Odds odds, const Ending& ending) {
        const Label taken = newLabel();
        const Label otherwise = newLabel();
        branch(condition, taken, otherwise, odds);
        begin(taken);
        ending();
        begin(otherwise);
    }

    template <class Body> void onlyIf(const Value& condition, Odds odds, Body body) {
        const Label taken = newLabel();
        const Label after = newLabel();
        branch(condition, taken, after, odds);
        begin(taken);
        body();
        jump(after);
        begin(after);
    }

    template <class... Parts> void line(fmt::format_string<const Parts&...> pattern, const Parts&... parts) {
        m_body += formatted(pattern, parts...) + '\n';
    }

    /// The whole module. `heading` is the function's, up to its brace.
    std::string finish(std::string_view heading) const;

private:
    Value result(std::string element, int lanes, std::string_view instruction);

    std::string m_variables;
    std::string m_body;
    std::set<std::string> m_declarations;
    int m_count = 0;
};

} // namespace kp::sim::jit
