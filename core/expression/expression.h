#pragma once

#include "model/number.h"

#include <array>
#include <functional>
#include <memory>
#include <optional>

namespace kp {

struct ExpressionNode;

/// Where the subscripts of an expression read.
class ElementSource {
public:
    virtual ~ElementSource() = default;
    /// The bytes of one element, valid until the next call. `index` is in range.
    virtual const std::byte* element(int buffer, std::int64_t index) = 0;
};

/// What varies between evaluations. An expression is evaluated for up to `width` cases at once, since filling a
/// large buffer one element at a time would take longer than the kernels that use it.
struct Variables {
    static constexpr int width = 256;
    using Column = std::array<std::int64_t, width>;

    std::vector<Column> columns; ///< By slot, then by case.
    ElementSource* elements = nullptr;
    /// random() is a function of these two, of its place in the text and of the indices of sum().
    std::uint64_t randomSeed = 0;
    Column randomCounters{};
    std::int64_t maxSumTerms = 1 << 28;
};

/// A C expression whose names are resolved. Errors, in parsing or evaluating, are InputError.
class Expression {
public:
    /// A buffer, or one leaf of its elements, as a subscript sees it.
    struct Subscripted {
        int buffer = 0;
        std::int64_t elements = 0;
        std::vector<Leaf> leaves;         ///< Several where the component is chosen at evaluation…
        std::optional<int> componentSlot; ///< …by this variable.
    };

    /// Gives names their meaning. Each function may throw InputError to say why a name cannot be used here.
    struct Scope {
        std::function<std::optional<Expression>(std::string_view name)> value;
        std::function<Subscripted(std::string_view name, std::string_view member)> buffer;
        std::function<std::optional<std::size_t>(std::string_view typeName)> sizeOf;
        std::function<std::string(std::string_view name)> adviseOnUnknown;
        bool allowsRandom = false;
    };

    /// The constant 0.
    Expression() : Expression(Number{}) {}
    explicit Expression(Number constant);
    static Expression variable(int slot);
    static Expression parse(std::string_view text, const Scope& scope);

    Number::Kind kind() const;
    std::optional<Number> constant() const;
    bool usesVariable(int slot) const;
    /// The buffers that it subscripts.
    std::vector<int> buffersRead() const;

    /// For the first case.
    Number evaluate(const Variables& variables) const;
    /// The Number::bits for the first `bits.size()` cases. Cases whose `wanted` is 0 raise no error.
    void evaluate(const Variables& variables, std::span<std::uint64_t> bits,
                  const std::uint8_t* wanted = nullptr) const;

    explicit Expression(std::shared_ptr<const ExpressionNode> root) : m_root(std::move(root)) {}
    const std::shared_ptr<const ExpressionNode>& root() const { return m_root; }

private:
    std::shared_ptr<const ExpressionNode> m_root;
};

} // namespace kp
