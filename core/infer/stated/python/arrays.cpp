#include "infer/stated/python/arrays.h"

#include "infer/formulas.h"
#include "infer/stated/host_arithmetic.h"
#include "infer/stated/python/dtypes.h"
#include "infer/stated/python/translation.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <numeric>

namespace kp::infer {

namespace {

using Fill = StatedMemory::Fill;
using Kind = StatedValue::Kind;
using Contents = Arrays::Contents;

/// No card holds more, and the products of such numbers stay far from overflowing.
constexpr double mostElements = 1LL << 40;

/// The fill of an element that is at `index`.
Expr withIndex(const Expr& init, const Expr& index) {
    return withNamesReplaced(init, [&](const std::string& name) { return name == "i" ? index : ""; });
}

/// False where the lists are ragged, or hold what is no number.
bool flatten(const StatedValue& lists, std::span<const std::int64_t> extents, std::vector<StatedValue>& numbers) {
    if (extents.empty()) {
        numbers.push_back(lists);
        return lists.kind == Kind::Number;
    }
    return std::ssize(lists.items) == extents[0] && std::ranges::all_of(lists.items, [&](const StatedValue& item) {
               return flatten(item, extents.subspan(1), numbers);
           });
}

std::vector<Expr> textsOf(const std::vector<std::int64_t>& numbers) {
    std::vector<Expr> texts(numbers.size());
    std::ranges::transform(numbers, texts.begin(), [](std::int64_t number) { return std::to_string(number); });
    return texts;
}

bool isComplex(const Expr& text) { return text.find(imaginaryUnit) != Expr::npos; }

/// Empty where it cannot be said in a fill.
Expr applied(const std::string& mark, const Expr& left, const Expr& right) {
    // The imaginary unit is only a name here, so the result must be linear in it: see complexParts().
    const bool scalesByReal = (mark == "*" && !isComplex(left)) || (isOneOf(mark, {"*", "/"}) && !isComplex(right));
    const bool isLinear = isOneOf(mark, {"+", "-"}) || scalesByReal || (!isComplex(left) && !isComplex(right));
    if (left.empty() || right.empty() || !isLinear)
        return {};
    return mark == "@" ? formatted("pow({}, {})", left, right)
                       : formatted("{} {} {}", asOperand(left), mark, asOperand(right));
}

} // namespace

Contents Contents::of(Expr init) {
    const bool isKnown = !init.empty() && init.size() < longestFormulaText && init.find('$') == Expr::npos;
    return isKnown ? Contents{Fill::Known, std::move(init)} : Contents{};
}

Expr Contents::at(std::int64_t element) const {
    return data.empty() ? withIndex(init, std::to_string(element)) : element < std::ssize(data) ? data[element] : "";
}

Contents Contents::mapped(const std::function<Expr(const Expr&)>& change) const {
    if (fill != Fill::Known)
        return *this;
    if (data.empty())
        return of(change(init));
    Contents result = *this;
    std::ranges::transform(data, result.data.begin(), [&](const Expr& number) { return of(change(number)).init; });
    return std::ranges::count(result.data, "") > 0 ? Contents{} : result;
}

StatedValue Arrays::create(std::vector<Expr> shape, std::string type, Contents contents, bool isOnDevice) {
    m_facts.memories.push_back({.isOnDevice = isOnDevice,
                                .shape = shape,
                                .type = std::move(type),
                                .isNumPy = true,
                                .fill = contents.fill,
                                .init = std::move(contents.init),
                                .data = std::move(contents.data)});
    return {.kind = Kind::Memory, .memory = m_facts.memories.size() - 1, .view = ArrayView{std::move(shape)}};
}

StatedValue Arrays::fromLists(const Value& lists) {
    if (lists.view)
        return lists;
    std::vector<std::int64_t> extents;
    for (const Value* inner = &lists; !inner->items.empty(); inner = inner->items.data())
        extents.push_back(std::ssize(inner->items));
    std::vector<Value> numbers;
    if (!flatten(lists, extents, numbers))
        return {};
    Contents contents{Fill::Known};
    std::string type;
    for (const Value& number : numbers) {
        const std::string own = number.type.empty() ? typeOfPlainNumber(number.text, m_facts.values) : number.type;
        type = contents.data.empty() ? own : promoted(type, own, false);
        contents.data.push_back(number.text);
    }
    return create(extents.empty() ? std::vector<Expr>{"1"} : textsOf(extents), builtinType(type) ? type : "",
                  contents.mapped(std::identity{}), false);
}

std::optional<std::int64_t> Arrays::wholeNumber(const Value& value) const {
    const auto number = value.kind == Kind::Number ? evaluateWhole(value.text, m_facts.values) : std::nullopt;
    return number && std::abs(static_cast<double>(*number)) <= mostElements ? number : std::nullopt;
}

std::optional<std::vector<std::int64_t>> Arrays::wholeNumbers(const std::vector<Expr>& texts) const {
    std::vector<std::int64_t> extents;
    double count = 1;
    for (const Expr& text : texts) {
        extents.push_back(evaluateWhole(text, m_facts.values).value_or(0));
        count *= static_cast<double>(extents.back());
        if (extents.back() < 1 || count > mostElements)
            return std::nullopt;
    }
    return extents.empty() ? std::nullopt : std::optional(extents);
}

std::optional<Layout> Arrays::layoutOf(const Value& array) const {
    if (!array.view || array.view->layout)
        return array.view ? array.view->layout : std::nullopt;
    const auto extents = wholeNumbers(array.view->shape);
    return extents ? std::optional(Layout::dense(*extents)) : std::nullopt;
}

Contents Arrays::contentsOf(const Value& array) const {
    const StatedMemory& memory = m_facts.memories[array.memory];
    Contents whole = memory.wasLaunched ? Contents{} : Contents{memory.fill, memory.init, memory.data};
    const std::optional<Layout>& layout = array.view->layout;
    if (!layout || whole.fill != Fill::Known)
        return whole;
    if (whole.data.empty())
        return Contents::of(withIndex(whole.init, layout->placeText()));
    if (layout->count() > longestList)
        return {};
    Contents part{Fill::Known};
    for (std::int64_t element = 0; element < layout->count(); ++element)
        part.data.push_back(whole.at(layout->placeOf(element)));
    return part;
}

StatedValue Arrays::viewOf(const Value& array, const Layout& layout, const std::string& made) const {
    if (layout.count() == 0)
        return {};
    ArrayView view{textsOf(layout.extents()), layout, array.view->made.empty() ? made : array.view->made};
    const auto whole = wholeNumbers(m_facts.memories[array.memory].shape);
    // A view that is all of the memory, row after row, has no layout: see ArrayView.
    if (layout.isContiguous()) {
        view.made.clear();
        if (whole && layout.offset == 0 && layout.count() == Layout::dense(*whole).count())
            view.layout.reset();
    }
    return {.kind = Kind::Memory, .memory = array.memory, .view = std::move(view)};
}

StatedValue Arrays::copyOf(const Value& array, Order order) {
    const std::optional<Layout> layout = layoutOf(array);
    const auto inRows = [&](const Value& source) {
        return create(source.view->shape, memoryOf(source).type, contentsOf(source), memoryOf(source).isOnDevice);
    };
    const bool repeats = layout && std::ranges::count(layout->axes, 0, &Layout::Axis::stride) > 0;
    if (!layout || order == Order::Rows || (order == Order::Keep && (layout->isContiguous() || repeats)))
        return inRows(array);
    // Turn the axes into the order in which they are to lie, copy that row after row, and turn them back.
    std::vector<std::size_t> turn = layout->memoryOrder();
    if (order == Order::Columns)
        std::ranges::sort(turn, std::greater{});
    std::vector<std::size_t> back(turn.size());
    for (std::size_t axis = 0; axis < turn.size(); ++axis)
        back[turn[axis]] = axis;
    const Layout turned = layout->permuted(turn);
    const Value copy = inRows(viewOf(array, turned, ""));
    return viewOf(copy, Layout::dense(turned.extents()).permuted(back),
                  order == Order::Columns ? std::string(inColumnOrder) : array.view->made);
}

StatedValue Arrays::converted(const Value& array, const std::string& type, Order order) {
    Value copy = copyOf(array, order);
    StatedMemory& memory = memoryOf(copy);
    Contents contents = Contents{memory.fill, memory.init, memory.data}.mapped(
        [&](const Expr& text) { return convertedTo(type, memory.type, text); });
    memory.type = type;
    memory.fill = contents.fill;
    memory.init = std::move(contents.init);
    memory.data = std::move(contents.data);
    return copy;
}

StatedValue Arrays::reshaped(const Value& array, std::vector<Expr> shape) {
    if (const auto open = std::ranges::find(shape, "-1"); open != shape.end()) {
        std::vector<Expr> others = shape;
        std::erase(others, "-1");
        if (array.view->shape.empty())
            return {};
        *open = productOf(array.view->shape) + (others.empty() ? "" : " / " + asOperand(productOf(others)));
    }
    const std::optional<Layout>& layout = array.view->layout;
    const auto extents = wholeNumbers(shape);
    if (layout && layout->isContiguous()) {
        Layout part = extents ? Layout::dense(*extents) : Layout{};
        part.offset = layout->offset;
        return extents && part.count() == layout->count() ? viewOf(array, part, "") : Value{};
    }
    // NumPy may get by with other strides where CuPy's kernel would see the same mistake, so a copy raises no false
    // alarm.
    Value result = layout ? copyOf(array, Order::Rows) : array;
    // Memory that no variable has yet, as in arange(6).reshape(2, 3), takes the new shape for its buffer.
    if (memoryOf(result).name.empty())
        memoryOf(result).shape = shape.empty() ? memoryOf(result).shape : shape;
    result.view->shape = std::move(shape);
    return result;
}

StatedValue Arrays::subscripted(const Value& array, const Value& index) const {
    const std::optional<Layout> whole = layoutOf(array);
    const bool isTuple = index.kind == Kind::Tuple && index.text == "(";
    // Without a shape in numbers, only a[:] can be followed.
    if (!whole)
        return index.kind == Kind::Slice && std::ranges::count(index.items, Kind::None, &Value::kind) == 3 ? array
                                                                                                           : Value{};
    Layout part{.offset = whole->offset};
    auto axis = whole->axes.begin();
    for (const Value& item : isTuple ? index.items : std::vector{index}) {
        if (item.kind == Kind::None) {
            part.axes.emplace_back();
            continue;
        }
        const auto isFollowed = [&](const Value& bound) { return bound.kind == Kind::None || wholeNumber(bound); };
        const std::int64_t step = item.kind == Kind::Slice ? wholeNumber(item.items[2]).value_or(1) : 0;
        if (axis == whole->axes.end())
            return {};
        if (step != 0 && std::ranges::all_of(item.items, isFollowed)) {
            const auto [left, first] = sliced(*axis, wholeNumber(item.items[0]), wholeNumber(item.items[1]), step);
            part.axes.push_back(left);
            part.offset += first * axis->stride;
        } else if (const auto at = wholeNumber(item); at && *at < axis->extent && *at >= -axis->extent) {
            part.offset += (*at < 0 ? *at + axis->extent : *at) * axis->stride;
        } else {
            return {};
        }
        ++axis;
    }
    part.axes.insert(part.axes.end(), axis, whole->axes.end());
    return viewOf(array, part, "a slice");
}

/// The contents of a number or an array, once it is broadcast.
Contents Arrays::contentsAs(const Value& operand, const std::vector<Expr>& shape) const {
    if (!operand.view)
        return Contents::of(operand.kind == Kind::Number ? operand.text : "");
    if (operand.view->shape == shape)
        return contentsOf(operand);
    const std::optional<Layout> layout = layoutOf(operand);
    const auto extents = wholeNumbers(shape);
    const std::optional<Layout> spread = layout && extents ? layout->broadcastTo(*extents) : std::nullopt;
    return spread ? contentsOf(viewOf(operand, *spread, "")) : Contents{};
}

void Arrays::store(const Value& array, const Value& value) {
    const Value source = value.kind == Kind::Tuple ? fromLists(value) : value;
    const Contents given = contentsAs(source, array.view->shape);
    StatedMemory& memory = memoryOf(array);
    if (memory.wasLaunched)
        return;
    const std::optional<Layout>& layout = array.view->layout;
    const auto whole = wholeNumbers(memory.shape);
    const Contents before{memory.fill, memory.init, memory.data};
    Contents after;
    // A store into a part becomes a condition on i where both fills are formulas, and else changes a list.
    if (given.fill != Fill::Known || (layout && before.fill != Fill::Known)) {
        after = {};
    } else if (!layout) {
        after = given;
    } else if (before.data.empty() && given.data.empty()) {
        if (const auto texts = layout->elementText())
            after = Contents::of(
                formatted("{} ? {} : {}", texts->first, asOperand(withIndex(given.init, texts->second)), before.init));
    } else if (whole && Layout::dense(*whole).count() <= longestList && layout->count() <= longestList) {
        after.fill = Fill::Known;
        for (std::int64_t place = 0; place < Layout::dense(*whole).count(); ++place)
            after.data.push_back(before.at(place));
        for (std::int64_t element = 0; element < layout->count(); ++element) {
            if (const std::int64_t place = layout->placeOf(element); place < std::ssize(after.data))
                after.data[place] = given.at(element);
        }
    }
    memory.fill = after.fill;
    memory.init = std::move(after.init);
    memory.data = std::move(after.data);
}

std::string Arrays::typeOfResult(const std::string& mark, const Value& array, const Value& other) const {
    if (isOneOf(mark, {"<", "<=", ">", ">=", "==", "!="}))
        return "bool";
    const std::string& own = m_facts.memories[array.memory].type;
    if (other.view)
        return promoted(own, m_facts.memories[other.memory].type, false);
    // What a scalar of NumPy does to the type has changed with NumPy 2.
    if (other.kind != Kind::Number || !other.type.empty())
        return other.type == own ? own : "";
    return promoted(own, typeOfPlainNumber(other.text, m_facts.values), true);
}

StatedValue Arrays::combined(const std::string& mark, const Value& left, const Value& right) {
    const Value& array = left.view ? left : right;
    const Value& other = left.view ? right : left;
    std::vector<Expr> shape = array.view->shape;
    if (other.view && other.view->shape != shape) {
        auto first = wholeNumbers(shape);
        auto second = wholeNumbers(other.view->shape);
        if (!first || !second)
            return {};
        if (first->size() < second->size())
            std::swap(first, second);
        // Broadcasting matches the axes from the last, and stretches those of extent 1.
        std::transform(second->rbegin(), second->rend(), first->rbegin(), first->rbegin(), std::ranges::max);
        shape = textsOf(*first);
    } else if (!other.view && other.kind != Kind::Number) {
        return {}; // It may be an array of any shape.
    }
    const Contents first = contentsAs(left, shape);
    const Contents second = contentsAs(right, shape);
    Contents result;
    if (first.fill == Fill::Known && second.fill == Fill::Known) {
        result = {Fill::Known, applied(mark, first.init, second.init)};
        for (std::int64_t element = 0; element < std::max(std::ssize(first.data), std::ssize(second.data)); ++element)
            result.data.push_back(applied(mark, first.at(element), second.at(element)));
    }
    return create(shape, typeOfResult(mark, array, other), result.mapped(std::identity{}), memoryOf(array).isOnDevice);
}

} // namespace kp::infer
