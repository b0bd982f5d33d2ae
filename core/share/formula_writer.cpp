#include "share/formula_writer.h"

#include "expression/rounding_error.h"
#include "plan/source_constants.h"
#include "platform/format.h"
#include "syntax/outline.h"

#include <algorithm>

namespace kp {

namespace {

using Op = ExpressionNode::Op;

constexpr std::string_view reservedWords =
    "and asm auto bool break case catch char class const continue default delete do double else enum explicit export "
    "extern float for friend goto if inline int long mutable namespace new not operator or private protected public "
    "register return short signed sizeof static struct switch template this throw try typedef typename union unsigned "
    "using virtual void volatile while xor true false main kp std dim3 printf free exit errno stdin stdout stderr "
    "assert linux unix NULL EOF";

Expression variable(const std::string& spelling, Number::Kind kind, bool varies) {
    return Expression(std::make_shared<ExpressionNode>(
        ExpressionNode{.op = Op::Variable, .kind = kind, .bits = varies, .name = spelling}));
}

bool varies(const ExpressionNode& node) {
    return node.op == Op::Element || (node.op == Op::Variable && node.bits != 0) ||
           std::ranges::any_of(node.operands, [](const auto& operand) { return varies(*operand); });
}

} // namespace

std::string withPath(const std::string& element, const Leaf& leaf) {
    return element + (leaf.path.empty() || leaf.path[0] == '[' ? "" : ".") + leaf.path;
}

FormulaWriter::FormulaWriter(const Setup& setup, const Program& program, const Plan& plan, std::string_view source)
    : m_setup(setup), m_program(program), m_plan(plan) {
    for (const Token& word : lex(reservedWords))
        m_taken.emplace(word.text);
    const std::vector<Token> tokens = lex(source);
    for (const Declaration& declaration : outlineOf(tokens)) {
        for (const std::string_view declared : declaration.names)
            m_taken.emplace(declared);
    }
    for (const BufferSpec& buffer : setup.buffers) {
        noteTexts(buffer.init, formatted("buffers.{}.init", buffer.name));
        noteTexts(buffer.expect, formatted("buffers.{}.expect", buffer.name));
        m_texts[formatted("buffers.{}.expect_where", buffer.name)] = buffer.expectWhere;
    }
    noteTexts(setup.launches, "launch");
    if (setup.reference)
        noteTexts(*setup.reference, "reference");
    m_texts["loop.measure"] = setup.loop.measure;
}

void FormulaWriter::noteTexts(const ValueSpec& spec, const std::string& field) {
    m_texts[field] = spec.expression;
    for (const ValueSpec& inner : spec.fields)
        noteTexts(inner, field + "." + inner.name);
}

void FormulaWriter::noteTexts(const std::vector<LaunchSpec>& launches, const std::string& field) {
    for (std::size_t number = 0; number < launches.size(); ++number)
        noteTexts(launches[number], formatted("{}.{}", field, number));
}

void FormulaWriter::noteTexts(const LaunchSpec& launch, const std::string& field) {
    for (std::size_t axis = 0; axis < launch.grid.size(); ++axis)
        m_texts[formatted("{}.grid.{}", field, axis)] = launch.grid[axis];
    for (std::size_t axis = 0; axis < launch.block.size(); ++axis)
        m_texts[formatted("{}.block.{}", field, axis)] = launch.block[axis];
    for (std::size_t place = 0; place < launch.args.size(); ++place)
        noteTexts(launch.args[place], formatted("{}.args.{}", field, place));
    for (const NamedExpr& repeat : launch.repeat)
        m_texts[formatted("{}.for.{}", field, repeat.name)] = repeat.value;
    m_texts[field + ".shared"] = launch.shared;
    noteTexts(launch.nested, field + ".launch");
}

const std::string& FormulaWriter::name(const std::string& wanted, std::string_view role) {
    std::string& chosen = m_names[formatted("{} {}", role, wanted)];
    if (chosen.empty()) {
        chosen = wanted;
        while (findMathFunction(chosen) || findMathConstant(chosen) || builtinType(chosen) ||
               !m_taken.insert(chosen).second)
            chosen += '_';
    }
    return chosen;
}

const std::string& FormulaWriter::nameOfBuffer(std::string_view prefix, int buffer) {
    return name(formatted("{}_{}", prefix, m_setup.buffers[buffer].name));
}

CText FormulaWriter::write(const Formula& formula, Scalar target, const Place& place) {
    const auto text = m_texts.find(formula.field);
    if (text == m_texts.end())
        return cTextOf(formula.expression, target, {});
    if (!place.leaf || place.leaf->kind == Assignment::Kind::Number)
        return cTextOf(parse(text->second, place), target, spellingsFor(place));
    // Of "(char*)a + 4" or "&a[4]", the offset is wanted.
    const std::vector<Token> tokens = lex(text->second);
    const auto rest = std::span(tokens).subspan(tokens[0].text == "(" ? closingBracket(tokens, 0) + 1 : 0);
    const std::string offset = rest[0].text == "&" ? std::string(textOf(rest.subspan(3, rest.size() - 4)))
                               : rest.size() == 1  ? "0"
                                                   : std::string(textOf(rest.subspan(1)));
    return cTextOf(parse(offset, place), target, spellingsFor(place));
}

CText FormulaWriter::write(const Expr& text, Scalar target) {
    return cTextOf(parse(text, {}), target, spellingsFor({}));
}

std::optional<CText> FormulaWriter::writeRoundingError(const Formula& formula, Scalar precision, const Place& place) {
    const auto text = m_texts.find(formula.field);
    const std::optional<Expression> error =
        text == m_texts.end() ? std::nullopt : roundingErrorOf(parse(text->second, place), precision);
    return error ? std::optional(cTextOf(*error, Scalar::F64, spellingsFor(place))) : std::nullopt;
}

CText FormulaWriter::extent(int buffer, std::size_t fromLast) {
    const std::vector<Expr>& shape = m_setup.buffers[buffer].shape;
    return write(fromLast <= shape.size() ? shape[shape.size() - fromLast] : "1", Scalar::I64);
}

CText FormulaWriter::pitch(int buffer) {
    const Expr& given = m_setup.buffers[buffer].pitch;
    return given.empty() ? columns(buffer) : write(given, Scalar::I64);
}

std::string FormulaWriter::count(int buffer, std::size_t skipped) {
    const std::vector<Expr>& shape = m_setup.buffers[buffer].shape;
    Expr product;
    for (std::size_t axis = 0; axis + skipped < shape.size(); ++axis)
        product += formatted("{}(long long)({})", axis ? " * " : "", shape[axis]);
    return write(product.empty() ? "1" : product, Scalar::I64).within(10);
}

Expression FormulaWriter::parse(std::string_view text, const Place& place) {
    return Expression::parse(
        text,
        {.value = [&](std::string_view word) { return lookUp(std::string(word), place); },
         .buffer = [&](std::string_view buffer, std::string_view member) { return subscripted(buffer, member, place); },
         .sizeOf =
             [&](std::string_view typeName) {
                 const NamedType* named = findNamed(m_program.types, typeName);
                 return named ? std::optional(named->type.size) : std::nullopt;
             },
         .allowsRandom = true});
}

std::optional<Expression> FormulaWriter::lookUp(const std::string& word, const Place& place) {
    const auto slot = std::find(place.variables.rbegin(), place.variables.rend(), word);
    if (slot != place.variables.rend())
        return variable(name(word, formatted("slot {}", place.variables.rend() - slot - 1)), Number::Kind::Signed,
                        true);
    const BufferLayout* layout = place.buffer < 0 ? nullptr : &m_plan.buffers[place.buffer].layout;
    if (layout && (word == "i" || word == "x" || (word == "y" && layout->shape.size() > 1) ||
                   (word == "z" && layout->shape.size() > 2)))
        return variable(name(layout->shape.size() == 1 ? "i" : word), Number::Kind::Signed, true);
    if (layout && word == "c" && layout->type.kind != Type::Kind::Scalar)
        return Expression(Number::of(std::int64_t{place.leaf->component}));
    if (const NamedExpr* named = findNamed(m_setup.values, word))
        return value(*named, place);
    if (layout && (word == "y" || word == "z" || word == "c"))
        return Expression();
    if (word.starts_with("M_") && findMathConstant(word))
        return variable(word, Number::Kind::Real, false);
    const std::optional<Number> ofSource = SourceConstants(m_setup, m_program.files).valueOf(word);
    return ofSource ? std::optional(Expression(*ofSource)) : std::nullopt;
}

/// A value that changes from launch to launch is written out where it is used.
Expression FormulaWriter::value(const NamedExpr& value, const Place& place) {
    if (const auto known = m_declared.find(value.name); known != m_declared.end())
        return known->second;
    Expression parsed = parse(value.value, {.variables = place.variables});
    if (varies(*parsed.root()))
        return parsed;
    const Number::Kind kind = parsed.kind();
    const Scalar type = kind == Number::Kind::Real     ? Scalar::F64
                        : kind == Number::Kind::Signed ? Scalar::I64
                                                       : Scalar::U64;
    const std::string& spelling = name(value.name, "value");
    m_declarations.push_back(
        formatted("const {} {} = {};", cNameOf(type), spelling, cTextOf(*parsed.root(), spellingsFor({})).text));
    return m_declared[value.name] = variable(spelling, kind, false);
}

Expression::Subscripted FormulaWriter::subscripted(std::string_view buffer, std::string_view member,
                                                   const Place& place) const {
    const auto number = static_cast<int>(findNamed(m_setup.buffers, buffer) - m_setup.buffers.data());
    const std::vector<Leaf> leaves = leavesOf(m_plan.buffers[number].layout.type);
    const auto named = std::ranges::find(leaves, member, &Leaf::path);
    const std::size_t component = leaves.size() > 1 && place.leaf ? place.leaf->component : 0;
    if (named == leaves.end() && component >= leaves.size())
        throw InputError(formatted("the elements of {} have no component {}", buffer, component));
    return {.buffer = number, .leaves = {named != leaves.end() ? *named : leaves[component]}};
}

CPlace FormulaWriter::spellingsFor(const Place& place) {
    CPlace spellings;
    spellings.sumIndex = [this](int depth) { return name(depth ? formatted("k{}", depth + 1) : "k"); };
    spellings.element = [this, isCell = place.buffer >= 0](const Expression::Subscripted& target, const CText& index) {
        const int buffer = target.buffer;
        if (isCell)
            return withPath(formatted("{}[{}]", nameOfBuffer("h", buffer), index.text), target.leaves[0]);
        const BufferLayout& layout = m_plan.buffers[buffer].layout;
        const std::string offset =
            layout.pitch == layout.columns()
                ? index.text
                : formatted("{0} / {1} * {2} + {0} % {1}", index.within(10), columns(buffer).within(CText::unary),
                            pitch(buffer).within(CText::unary));
        return withPath(formatted("kp::read(&{}[{}])", nameOfBuffer("d", buffer), offset), target.leaves[0]);
    };
    if (place.buffer >= 0) {
        const std::size_t offset = place.leaf->leaf.offset;
        spellings.randomArguments = formatted("\"{}\", {}{}", m_setup.buffers[place.buffer].name + m_plan.seedText,
                                              name("i"), offset ? formatted(" + ({}LL << 44)", offset) : "");
    }
    return spellings;
}

} // namespace kp
