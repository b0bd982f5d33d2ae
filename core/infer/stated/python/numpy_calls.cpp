#include "infer/stated/python/numpy_calls.h"

#include "infer/formulas.h"
#include "infer/stated/python/dtypes.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <numeric>

namespace kp::infer {

namespace {

using Value = StatedValue;
using Kind = StatedValue::Kind;
using Fill = StatedMemory::Fill;
using Contents = Arrays::Contents;
using Order = Arrays::Order;

/// Normally distributed, by the Box-Muller transform.
constexpr const char* normalNumber = "sqrt(-2 * log(1 - random())) * cos(2 * M_PI * random())";

Value numberIfAny(Expr text) { return text.empty() ? Value{} : Value{Kind::Number, std::move(text)}; }

bool isGiven(const Value& value) { return value.kind != Kind::None; }

Expr numberOr(const Value& value, const char* otherwise) { return isGiven(value) ? numberOf(value) : otherwise; }

/// `start + step * text`, without the parts that change nothing. Empty where one is not known.
Expr scaled(const Expr& start, const Expr& step, const Expr& text) {
    if (start.empty() || step.empty())
        return {};
    return (start == "0" ? "" : asOperand(start) + " + ") + (step == "1" ? "" : asOperand(step) + " * ") + text;
}

Expr difference(const Expr& high, const Expr& low) {
    return high.empty() || low.empty() ? "" : low == "0" ? high : formatted("{} - {}", asOperand(high), asOperand(low));
}

/// One call. A function that takes an array first and the method of the same name are read alike.
class CallReader {
public:
    CallReader(PythonCall call, StatedFacts& facts)
        : m_call(std::move(call)), m_name(m_call.name), m_values(facts.values), m_arrays(facts),
          m_isMethod(m_call.owner.view.has_value()), m_isOfModule(m_call.owner.kind == Kind::Module),
          m_isOnDevice(m_isOfModule && m_call.owner.text != "numpy") {
        if (m_isMethod)
            m_call.arguments.insert(m_call.arguments.begin(), m_call.owner);
    }

    std::optional<Value> read() {
        if (std::optional<Value> result = transfer())
            return result;
        if (!m_isMethod && !m_isOfModule)
            return std::nullopt;
        for (const auto kind :
             {&CallReader::constant, &CallReader::sequence, &CallReader::randomArray, &CallReader::conversion}) {
            if (std::optional<Value> result = m_isOfModule ? (this->*kind)() : std::nullopt)
                return result;
        }
        for (const auto kind : {&CallReader::property, &CallReader::view, &CallReader::copy, &CallReader::repetition,
                                &CallReader::elementwise}) {
            if (std::optional<Value> result = first().view ? (this->*kind)() : std::nullopt)
                return result;
        }
        return std::nullopt;
    }

private:
    const Value& first() const { return m_call.argument("", 0); }
    std::string typeOfFirst() { return first().view ? m_arrays.memoryOf(first()).type : ""; }

    /// Empty where the call gives one that is not known.
    std::string dtypeOr(const std::string& otherwise, std::size_t place = SIZE_MAX) const {
        const Value& dtype = m_call.argument("dtype", place);
        if (!isGiven(dtype))
            return otherwise;
        return dtype.kind == Kind::DataType ? dtype.text : dtype.kind == Kind::Text ? typeOfDtype(dtype.text) : "";
    }

    Order orderOr(Order otherwise, std::size_t place = SIZE_MAX) const {
        const std::string& order = m_call.argument("order", place).text;
        return order == "C" ? Order::Rows : order == "F" ? Order::Columns : otherwise;
    }

    /// The numbers from this place on, or the tuple that stands there.
    std::vector<Expr> numbersFrom(std::size_t place) const {
        const std::span rest = std::span(m_call.arguments).subspan(std::min(place, m_call.arguments.size()));
        return extentsOf(rest.size() == 1 ? rest[0] : Value{Kind::Tuple, "", {rest.begin(), rest.end()}});
    }

    Value placed(Value array, bool isOnDevice) {
        if (array.view)
            m_arrays.memoryOf(array).isOnDevice = isOnDevice;
        return array;
    }

    /// `madeAs` is the type that `init` has before it is converted.
    Value create(std::vector<Expr> shape, const std::string& type, const std::string& madeAs, const Expr& init) {
        const Value array =
            m_arrays.create(std::move(shape), type, Contents::of(convertedTo(type, madeAs, init)), m_isOnDevice);
        return orderOr(Order::Rows) == Order::Rows ? array : m_arrays.copyOf(array, Order::Columns);
    }

    /// Between the host and the device. Whatever their module is called, these names are PyCUDA's and CuPy's.
    std::optional<Value> transfer() {
        const bool toHost = m_name == "asnumpy" || (m_isMethod && m_name == "get");
        const bool leavesUnset = m_name == "Out" || m_name == "mem_alloc_like";
        if (!toHost && !leavesUnset && !isOneOf(m_name, {"to_gpu", "to_gpu_async", "to_device", "In", "InOut"}))
            return std::nullopt;
        if (!first().view)
            return Value{};
        Value copy = placed(m_arrays.copyOf(first(), toHost || leavesUnset ? Order::Rows : Order::Keep), !toHost);
        StatedMemory& original = m_arrays.memoryOf(first());
        StatedMemory& memory = m_arrays.memoryOf(copy);
        memory.name = m_name == "mem_alloc_like" || toHost ? "" : original.name;
        // What the host never set is not known to be garbage, since the script may have filled it unseen.
        memory.fill = leavesUnset ? Fill::None : memory.fill == Fill::None ? Fill::Unknown : memory.fill;
        original.wasLaunched |= m_name == "Out" || m_name == "InOut";
        copy.isAddress = !toHost && !m_name.starts_with("to_gpu");
        return copy;
    }

    /// zeros(), ones(), empty() and full(), with their _like forms.
    std::optional<Value> constant() {
        const bool isLike = m_name.ends_with("_like");
        const std::string stem = isLike ? m_name.substr(0, m_name.size() - 5) : m_name;
        if (!isOneOf(stem, {"zeros", "ones", "empty", "full", "ndarray", "GPUArray"}))
            return std::nullopt;
        const Value model = isLike ? m_arrays.fromLists(first()) : Value{};
        const Value& value = m_call.argument("fill_value", 1);
        const Value& shape = m_call.argument("shape", isLike ? SIZE_MAX : 0);
        const std::string typeOfValue = value.type.empty() ? typeOfPlainNumber(numberOf(value), m_values) : value.type;
        const std::string usual = isLike           ? (model.view ? m_arrays.memoryOf(model).type : "")
                                  : stem == "full" ? typeOfValue
                                                   : "double";
        const std::string type = dtypeOr(builtinType(usual) ? usual : "", stem == "full" ? 2 : 1);
        const Expr init = stem == "full" ? convertedTo(type, typeOfValue, numberOf(value)) : stem == "ones" ? "1" : "0";
        Value array = model.view && !isGiven(shape)
                          ? placed(m_arrays.converted(model, type, orderOr(Order::Keep)), m_isOnDevice)
                          : create(extentsOf(shape), type, type, init);
        const bool isUnset = !isOneOf(stem, {"zeros", "ones", "full"});
        // ndarray() can also wrap memory that is there already.
        if (m_call.keywords.contains("memptr") || m_call.keywords.contains("gpudata"))
            return Value{};
        StatedMemory& memory = m_arrays.memoryOf(array);
        memory.fill = isUnset ? Fill::None : Contents::of(init).fill;
        memory.init = isUnset ? "" : Contents::of(init).init;
        memory.data.clear();
        return array;
    }

    /// eye(), linspace() and arange().
    std::optional<Value> sequence() {
        if (m_name == "eye" || m_name == "identity") {
            const Expr rows = numberOf(first());
            const Expr columns = m_name == "eye" ? numberOr(m_call.argument("M", 1), rows.c_str()) : rows;
            const bool isPlain = !rows.empty() && !columns.empty() && !isGiven(m_call.argument("k", 2));
            return isPlain ? create({rows, columns}, dtypeOr("double", m_name == "eye" ? 3 : 1), "",
                                    formatted("i / {0} == i % {0}", asOperand(columns)))
                           : Value{};
        }
        if (m_name == "linspace") {
            const Expr start = numberOf(first());
            const Expr count = numberOr(m_call.argument("num", 2), "50");
            const Expr span = difference(numberOf(m_call.argument("stop", 1)), start);
            const Expr steps = numberOr(m_call.argument("endpoint", 3), "1") == "0" ? count : difference(count, "1");
            return count.empty() ? Value{}
                                 : create({count}, dtypeOr("double"), "double",
                                          scaled(start, span, formatted("i / max({}, 1.0)", steps)));
        }
        if (m_name != "arange")
            return std::nullopt;
        const bool hasStart = isGiven(m_call.argument("stop", 1));
        const Expr start = hasStart ? numberOf(m_call.argument("start", 0)) : "0";
        const Expr step = numberOr(m_call.argument("step", 2), "1");
        const Expr span = difference(numberOf(hasStart ? m_call.argument("stop", 1) : first()), start);
        if (span.empty() || step.empty())
            return Value{};
        const std::string type = typeOfPlainNumber(scaled(span, step, "1"), m_values);
        const bool hasPlainBounds =
            std::ranges::all_of(m_call.arguments, [](const Value& bound) { return bound.type.empty(); });
        const Expr count = step == "1" && type != "double"
                               ? span
                               : formatted("(long)ceil({} / (double){})", asOperand(span), asOperand(step));
        return create({count}, dtypeOr(hasPlainBounds ? type : "", 3), type, scaled(start, step, "i"));
    }

    std::optional<Value> randomArray() {
        const bool isWhole = m_name == "randint" || m_name == "integers";
        if (m_name == "rand" || m_name == "randn")
            return m_call.arguments.empty() ? Value{}
                                            : create(numbersFrom(0), dtypeOr("double"), "double",
                                                     m_name == "rand" ? "random()" : normalNumber);
        const bool takesRange = isWhole || m_name == "uniform" || m_name == "normal";
        if (!takesRange && !isOneOf(m_name, {"random", "random_sample", "ranf", "standard_normal"}))
            return std::nullopt;
        const Value& size = m_call.argument("size", takesRange ? 2 : 0);
        Expr init = m_name == "standard_normal" ? normalNumber : "random()";
        if (m_name == "normal") {
            init = scaled(numberOr(m_call.argument("loc", 0), "0"), numberOr(m_call.argument("scale", 1), "1"),
                          normalNumber);
        } else if (takesRange) {
            const bool startsAtZero = isWhole && !isGiven(m_call.argument("high", 1));
            const Expr low = startsAtZero ? "0" : numberOr(m_call.argument("low", 0), "0");
            const Expr span =
                difference(numberOr(m_call.argument(startsAtZero ? "low" : "high", !startsAtZero), "1"), low);
            init = !isWhole       ? scaled(low, span, "random()")
                   : span.empty() ? ""
                                  : scaled(low, "1", formatted("(long)(random() * {})", asOperand(span)));
        }
        const std::string usual = isWhole ? "int64_t" : "double";
        return isGiven(size) ? create(extentsOf(size), dtypeOr(usual, takesRange ? 3 : 1), usual, init) : Value{};
    }

    /// array(), and asarray() with its kin, which copy only where the type, the place or the order must change.
    std::optional<Value> conversion() {
        if (m_name == "dtype")
            return dtypeOr("", 0).empty() ? Value{} : Value{Kind::DataType, dtypeOr("", 0)};
        if (isOneOf(m_name, {"default_rng", "RandomState"}))
            return m_call.owner;
        if (!isOneOf(m_name, {"array", "asarray", "asanyarray", "ascontiguousarray", "asfortranarray"}))
            return std::nullopt;
        Value source = m_arrays.fromLists(first());
        if (!source.view) {
            const std::string type = dtypeOr("", 1);
            return type.empty() ? Value{} : m_arrays.create({}, type, {}, m_isOnDevice);
        }
        const StatedMemory memory = m_arrays.memoryOf(source);
        const std::string type = dtypeOr(memory.type, 1);
        const Order order = orderOr(m_name == "ascontiguousarray" ? Order::Rows
                                    : m_name == "asfortranarray"  ? Order::Columns
                                                                  : Order::Keep);
        const bool hasOrder = order == Order::Keep || (order == Order::Rows && source.view->made.empty());
        if (m_name != "array" && type == memory.type && memory.isOnDevice == m_isOnDevice && hasOrder)
            return source;
        Value copy = placed(m_arrays.converted(source, type, order), m_isOnDevice);
        if (StatedMemory& made = m_arrays.memoryOf(copy); made.fill == Fill::None)
            made.fill = Fill::Unknown;
        return copy;
    }

    /// What only tells of an array, and leaves it as it is.
    std::optional<Value> property() {
        const std::vector<Expr>& shape = first().view->shape;
        const std::string type = typeOfFirst();
        const Expr size = builtinType(type) ? formatted("sizeof({})", type) : "";
        Value tuple{Kind::Tuple, "("};
        if (m_name == "shape") {
            std::ranges::transform(shape, std::back_inserter(tuple.items), numberIfAny);
            return shape.empty() ? Value{} : tuple;
        }
        if (m_name == "strides") {
            for (const Layout::Axis& axis : m_arrays.layoutOf(first()).value_or(Layout{}).axes)
                tuple.items.push_back(numberIfAny(
                    size.empty() ? "" : std::to_string(axis.stride * std::int64_t(builtinType(type)->size))));
            return tuple;
        }
        if (m_name == "size" || m_name == "ndim")
            return shape.empty() ? Value{}
                                 : numberIfAny(m_name == "size" ? productOf(shape) : std::to_string(shape.size()));
        if (m_name == "nbytes")
            return shape.empty() || size.empty() ? Value{} : numberIfAny(asOperand(productOf(shape)) + " * " + size);
        if (m_name == "itemsize" || m_name == "dtype")
            return m_name == "itemsize" ? numberIfAny(size) : type.empty() ? Value{} : Value{Kind::DataType, type};
        if (isOneOf(m_name, {"data", "gpudata", "ptr"})) {
            Value address = first();
            address.isAddress = true;
            return address;
        }
        const bool onlyReads = isOneOf(m_name, {"flags", "min", "max", "sum", "mean", "any", "all", "allclose"});
        return onlyReads ? std::optional(Value{}) : std::nullopt;
    }

    /// Empty where they are no order of all its axes.
    std::vector<std::size_t> axesOfTransposition(std::size_t rank) const {
        std::vector<std::size_t> usual(rank);
        std::iota(usual.begin(), usual.end(), 0);
        std::vector<std::size_t> given;
        for (const Expr& text :
             m_call.keywords.contains("axes") ? extentsOf(m_call.argument("axes")) : numbersFrom(1)) {
            const std::int64_t axis = m_arrays.wholeNumber(numberIfAny(text)).value_or(INT32_MAX);
            given.push_back(axis < 0 ? axis + rank : axis);
        }
        if (m_name != "swapaxes")
            return given.empty() && m_call.arguments.size() == 1 ? std::vector(usual.rbegin(), usual.rend())
                   : std::ranges::is_permutation(given, usual)   ? given
                                                                 : std::vector<std::size_t>{};
        if (given.size() != 2 || std::ranges::max(given) >= rank)
            return {};
        std::swap(usual[given[0]], usual[given[1]]);
        return usual;
    }

    Value flipped(Layout layout) const {
        const Value& given = m_call.argument("axis", 1);
        const auto rank = std::ssize(layout.axes);
        const std::optional<std::int64_t> only = m_name == "flip" ? m_arrays.wholeNumber(given) : m_name == "fliplr";
        for (std::int64_t number = 0; number < rank; ++number) {
            Layout::Axis& axis = layout.axes[number];
            if (!only || *only == number || *only == number - rank) {
                layout.offset += (axis.extent - 1) * axis.stride;
                axis.stride = -axis.stride;
            }
        }
        return isGiven(given) && !only ? Value{} : m_arrays.viewOf(first(), layout, "a flipped view");
    }

    /// What shows the same memory in another shape or order.
    std::optional<Value> view() {
        if (isOneOf(m_name, {"reshape", "ravel", "flatten"})) {
            const std::vector<Expr> shape = m_name == "reshape" ? numbersFrom(1) : std::vector<Expr>{"-1"};
            // In Fortran's order, only the shape and the type are followed.
            if (orderOr(Order::Rows, m_name == "reshape" ? SIZE_MAX : 1) != Order::Rows)
                return m_arrays.reshaped(
                    m_arrays.create(first().view->shape, typeOfFirst(), {}, m_arrays.memoryOf(first()).isOnDevice),
                    shape);
            return m_arrays.reshaped(m_name == "flatten" ? m_arrays.copyOf(first(), Order::Rows) : first(), shape);
        }
        if (m_name == "view" && !isGiven(m_call.argument("dtype", 1)))
            return first();
        if (!isOneOf(m_name,
                     {"squeeze", "T", "transpose", "swapaxes", "broadcast_to", "flip", "flipud", "fliplr", "diagonal"}))
            return std::nullopt;
        const std::optional<Layout> layout = m_arrays.layoutOf(first());
        if (!layout)
            return std::nullopt;
        if (m_name == "squeeze") {
            Layout squeezed = *layout;
            std::erase_if(squeezed.axes, [](const Layout::Axis& axis) { return axis.extent == 1; });
            return isGiven(m_call.argument("axis", 1)) ? std::nullopt
                                                       : std::optional(m_arrays.viewOf(first(), squeezed, ""));
        }
        if (m_name.starts_with("flip"))
            return flipped(*layout);
        if (m_name == "broadcast_to") {
            const auto extents = m_arrays.wholeNumbers(extentsOf(m_call.argument("shape", 1)));
            const std::optional<Layout> spread = extents ? layout->broadcastTo(*extents) : std::nullopt;
            return spread ? m_arrays.viewOf(first(), *spread, "a broadcast view") : Value{};
        }
        if (m_name == "diagonal") {
            const std::vector<Layout::Axis>& axes = layout->axes;
            if (axes.size() != 2 || m_call.arguments.size() + m_call.keywords.size() > 1)
                return std::nullopt;
            const Layout::Axis diagonal{std::min(axes[0].extent, axes[1].extent), axes[0].stride + axes[1].stride};
            return m_arrays.viewOf(first(), {{diagonal}, layout->offset}, "a diagonal");
        }
        const std::vector<std::size_t> order = axesOfTransposition(layout->axes.size());
        return order.empty() ? Value{} : m_arrays.viewOf(first(), layout->permuted(order), "a transposed view");
    }

    std::optional<Value> copy() {
        if (m_name == "astype")
            return m_arrays.converted(first(), dtypeOr("", 1), orderOr(Order::Keep));
        if (m_name == "copy")
            return m_arrays.copyOf(first(), orderOr(m_isMethod ? Order::Rows : Order::Keep, 1));
        if (!isOneOf(m_name, {"fill", "set", "copyto"}))
            return std::nullopt;
        m_arrays.store(first(), m_call.argument("", 1));
        return Value{};
    }

    /// Of those that only move elements about, at least the type is known.
    std::optional<Value> repetition() {
        const bool keepsShape = isOneOf(m_name, {"roll", "triu", "tril"}) || (m_name == "sort" && !m_isMethod);
        if (!keepsShape && !isOneOf(m_name, {"tile", "repeat", "pad"}))
            return std::nullopt;
        std::vector<Expr> shape = keepsShape ? first().view->shape : std::vector<Expr>{};
        Contents contents;
        const std::vector<Expr> times = extentsOf(m_call.argument(m_name == "tile" ? "reps" : "repeats", 1));
        const std::vector<Expr>& own = first().view->shape;
        const bool isRepeat = m_name == "repeat" && times.size() == 1 && !isGiven(m_call.argument("axis", 2));
        const bool isTile = m_name == "tile" && own.size() == 1 && !times.empty();
        const auto counts = m_arrays.wholeNumbers({productOf(own), productOf(times)});
        if ((isRepeat || isTile) && counts) {
            // Both are a broadcast view that is copied.
            const Layout::Axis elements{counts->front(), 1};
            const Layout::Axis copies{counts->back(), 0};
            const Layout spread{isRepeat ? std::vector{elements, copies} : std::vector{copies, elements}};
            contents = m_arrays.contentsOf(m_arrays.viewOf(m_arrays.copyOf(first(), Order::Rows), spread, ""));
            shape = times;
            shape.back() = productOf({times.back(), productOf(own)});
        }
        return m_arrays.create(shape, typeOfFirst(), contents, m_arrays.memoryOf(first()).isOnDevice);
    }

    /// Functions of one array that a fill has too.
    std::optional<Value> elementwise() {
        const bool isReal = isOneOf(m_name, {"sin", "cos", "tan", "tanh", "exp", "log", "sqrt", "floor", "ceil"});
        const std::optional<Type> type = builtinType(typeOfFirst());
        if ((!isReal && m_name != "abs") || m_call.arguments.size() + m_call.keywords.size() > 1 || !type ||
            type->kind != Type::Kind::Scalar)
            return std::nullopt;
        const bool keepsType = isFloating(type->scalar) || !isReal;
        const auto apply = [&](const Expr& text) { return formatted("{}({})", isReal ? m_name : "fabs", text); };
        const bool givesDouble = type->size >= 4 && m_name != "floor" && m_name != "ceil";
        return m_arrays.create(first().view->shape,
                               keepsType     ? typeOfFirst()
                               : givesDouble ? "double"
                                             : "",
                               m_arrays.contentsOf(first()).mapped(apply), m_arrays.memoryOf(first()).isOnDevice);
    }

    PythonCall m_call;
    const std::string& m_name;
    const std::vector<NamedExpr>& m_values;
    Arrays m_arrays;
    bool m_isMethod;
    bool m_isOfModule;
    bool m_isOnDevice;
};

} // namespace

const StatedValue& PythonCall::argument(const std::string& keyword, std::size_t place) const {
    static const StatedValue none{StatedValue::Kind::None};
    const auto found = keywords.find(keyword);
    return found != keywords.end() ? found->second : place < arguments.size() ? arguments[place] : none;
}

std::optional<StatedValue> callNumPy(const PythonCall& call, StatedFacts& facts) {
    return CallReader(call, facts).read();
}

} // namespace kp::infer
