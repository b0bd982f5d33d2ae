#pragma once

#include "infer/stated/stated_facts.h"

#include <functional>

namespace kp::infer {

/// More numbers than these are not written out one by one.
constexpr std::int64_t longestList = 4096;

/// The arrays of NumPy, CuPy and PyCUDA in the stated memories. Each is a value with an ArrayView. What cannot be
/// followed gives an unknown value or unknown contents, which are guessed later, and never wrong ones.
class Arrays {
public:
    using Value = StatedValue;

    /// The elements of an array, row after row: an expression of `i`, or a list.
    struct Contents {
        StatedMemory::Fill fill = StatedMemory::Fill::Unknown;
        Expr init;
        std::vector<Expr> data;

        /// Unknown for an empty text.
        static Contents of(Expr init);
        Expr at(std::int64_t element) const;
        Contents mapped(const std::function<Expr(const Expr&)>& change) const;
    };

    /// How a copy is laid out. Keep is NumPy's 'K': the axes lie in the order of the original's.
    enum class Order { Rows, Columns, Keep };

    explicit Arrays(StatedFacts& facts) : m_facts(facts) {}

    Value create(std::vector<Expr> shape, std::string type, Contents contents, bool isOnDevice);
    /// The array itself, or a new one for nested lists of numbers.
    Value fromLists(const Value& lists);

    StatedMemory& memoryOf(const Value& array) { return m_facts.memories[array.memory]; }
    /// Nothing where its shape is not known in numbers.
    std::optional<Layout> layoutOf(const Value& array) const;
    std::optional<std::int64_t> wholeNumber(const Value& value) const;
    std::optional<std::vector<std::int64_t>> wholeNumbers(const std::vector<Expr>& texts) const;
    Contents contentsOf(const Value& array) const;

    /// `made` names what made the view, for messages: "a slice".
    Value viewOf(const Value& array, const Layout& layout, const std::string& made) const;
    Value copyOf(const Value& array, Order order);
    Value converted(const Value& array, const std::string& type, Order order);
    /// One extent may be -1.
    Value reshaped(const Value& array, std::vector<Expr> shape);
    Value subscripted(const Value& array, const Value& index) const;
    /// `array[...] = value`
    void store(const Value& array, const Value& value);
    /// Either operand may be a number.
    Value combined(const std::string& mark, const Value& left, const Value& right);

private:
    Contents contentsAs(const Value& operand, const std::vector<Expr>& shape) const;
    std::string typeOfResult(const std::string& mark, const Value& array, const Value& other) const;

    StatedFacts& m_facts;
};

} // namespace kp::infer
