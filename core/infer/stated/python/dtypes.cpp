#include "infer/stated/python/dtypes.h"

#include "infer/formulas.h"
#include "infer/stated/python/translation.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::infer {

namespace {

struct Dtype {
    std::string_view type;
    std::vector<std::string_view> names; ///< The usual one first.
    std::vector<std::string_view> codes;
};

/// With the sizes of 64-bit Linux, which NumPy 2 has everywhere.
const std::vector<Dtype>& dtypes() {
    static const std::vector<Dtype> all{
        {"bool", {"bool", "bool_"}, {"?"}},
        {"int8_t", {"int8", "byte"}, {"b", "i1"}},
        {"uint8_t", {"uint8", "ubyte"}, {"B", "u1"}},
        {"int16_t", {"int16", "short"}, {"h", "i2"}},
        {"uint16_t", {"uint16", "ushort"}, {"H", "u2"}},
        {"int32_t", {"int32", "intc"}, {"i", "i4"}},
        {"uint32_t", {"uint32", "uintc"}, {"I", "u4"}},
        {"int64_t", {"int64", "int", "int_", "intp", "longlong"}, {"l", "q", "i8"}},
        {"uint64_t", {"uint64", "uint", "uintp", "ulonglong"}, {"L", "Q", "u8"}},
        {"__half", {"float16", "half"}, {"e", "f2"}},
        {"float", {"float32", "single"}, {"f", "f4"}},
        {"double", {"float64", "double", "float", "float_"}, {"d", "f8"}},
        {"float2", {"complex64", "csingle"}, {"F", "c8"}},
        {"double2", {"complex128", "complex", "cdouble", "complex_"}, {"D", "c16"}},
    };
    return all;
}

/// NumPy's kinds, in the order in which one takes in the others.
enum class NumpyKind { Bool, Whole, Real, Complex };

NumpyKind kindOf(const Type& type) {
    if (type.kind == Type::Kind::Vector)
        return NumpyKind::Complex;
    return isFloating(type.scalar) ? NumpyKind::Real : type.scalar == Scalar::Bool ? NumpyKind::Bool : NumpyKind::Whole;
}

Expr withUnit(const Expr& text, const char* unit) {
    return withNamesReplaced(text, [&](const std::string& name) { return name == imaginaryUnit ? unit : ""; });
}

std::optional<Number> sampled(Expr fill, const std::vector<NamedExpr>& values) {
    constexpr std::string_view random = "random()";
    for (std::size_t at = fill.find(random); at != Expr::npos; at = fill.find(random, at))
        fill.replace(at, random.size(), "0.5");
    const auto first = [](const std::string& name) { return name == "i" || name == "c" ? "0" : ""; };
    return evaluateFormula(withNamesReplaced(fill, first), values);
}

} // namespace

std::string typeOfDtype(std::string_view name) {
    name.remove_prefix(name.starts_with('<') || name.starts_with('='));
    const auto found = std::ranges::find_if(dtypes(), [&](const Dtype& dtype) {
        return std::ranges::count(dtype.names, name) + std::ranges::count(dtype.codes, name) > 0;
    });
    return found == dtypes().end() ? "" : std::string(found->type);
}

bool namesDtype(std::string_view name) {
    return std::ranges::any_of(dtypes(), [&](const Dtype& dtype) { return std::ranges::count(dtype.names, name) > 0; });
}

std::string dtypeOf(const Type& type) {
    const auto found = std::ranges::find_if(dtypes(), [&](const Dtype& dtype) {
        const Type own = *builtinType(dtype.type);
        return own.kind == type.kind && own.scalar == type.scalar && own.size == type.size;
    });
    return found == dtypes().end() ? "" : std::string(found->names[0]);
}

std::string typeOfPlainNumber(const Expr& text, const std::vector<NamedExpr>& values) {
    if (text.find(imaginaryUnit) != Expr::npos)
        return "double2";
    const std::optional<Number> number = sampled(text, values);
    return !number ? "" : number->kind == Number::Kind::Real ? "double" : "int64_t";
}

std::string promoted(const std::string& left, const std::string& right, bool rightIsPlain) {
    const std::optional<Type> first = builtinType(left);
    const std::optional<Type> second = builtinType(right);
    if (!first || !second)
        return {};
    if (left == right || (rightIsPlain && kindOf(*second) <= kindOf(*first)))
        return left;
    // A plain number of a higher kind brings its own type, but float32 stays in single precision.
    if (rightIsPlain)
        return left == "float" ? "float2" : right;
    // Of the other mixtures, only those with a type of 64 bits have a result that is easily told.
    for (const std::string wide : {"double2", "double"}) {
        if ((left == wide || right == wide) && std::max(kindOf(*first), kindOf(*second)) == kindOf(*builtinType(wide)))
            return wide;
    }
    return {};
}

Expr convertedTo(const std::string& type, const std::string& from, const Expr& text) {
    const std::optional<Type> target = builtinType(type);
    const std::optional<Type> source = builtinType(from);
    if (!target || !source || text.empty() || text == "0" || text == "1" || kindOf(*target) == kindOf(*source))
        return text;
    const Expr real = kindOf(*target) == NumpyKind::Complex ? text : withUnit(text, "0");
    if (kindOf(*target) == NumpyKind::Bool)
        return asOperand(real) + " != 0";
    return kindOf(*target) == NumpyKind::Whole && kindOf(*source) > NumpyKind::Whole ? "(long)" + asOperand(real)
                                                                                     : real;
}

std::pair<Expr, Expr> complexParts(const Expr& text) {
    const Expr real = withUnit(text, "0");
    // No product of two complex numbers is followed, so the text is linear in the unit.
    return {real, real == text ? "0" : formatted("{} - {}", asOperand(withUnit(text, "1")), asOperand(real))};
}

std::optional<double> sampleOf(const Expr& fill, const std::vector<NamedExpr>& values) {
    const std::optional<Number> number = sampled(fill, values);
    return number ? std::optional(number->real()) : std::nullopt;
}

} // namespace kp::infer
