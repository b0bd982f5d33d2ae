#include "model/wording.h"
#include "plan/planner.h"
#include "platform/format.h"
#include "syntax/lexer.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

/// Whether a pointer to `target` may be given a buffer of `element`. float4* takes floats, and the other way round.
bool mayPointTo(const Type& target, const Type& element) {
    if (target.kind == Type::Kind::Opaque || sameLayout(target, element))
        return true;
    if (target.kind == Type::Kind::Array)
        return mayPointTo(target.target(), element);
    std::vector<Leaf> leaves = leavesOf(target);
    std::ranges::copy(leavesOf(element), std::back_inserter(leaves));
    return std::ranges::all_of(leaves, [&](const Leaf& leaf) {
        const Leaf& first = leaves.front();
        const bool integers = !isFloating(leaf.scalar) && !isFloating(first.scalar);
        return leaf.isPointer == first.isPointer &&
               (integers ? sizeOf(leaf.scalar) == sizeOf(first.scalar) : leaf.scalar == first.scalar);
    });
}

/// "(char*)a + 4" or "&a[4]", taken apart.
struct PointerText {
    bool isCast = false;
    std::string_view buffer;
    Expr offset = "0";
};

PointerText splitPointer(std::string_view text) {
    PointerText parts;
    if (const std::size_t close = text.find(')');
        text.starts_with('(') && close != std::string_view::npos && trimmed(text.substr(0, close)).ends_with('*')) {
        parts.isCast = true;
        text = trimmed(text.substr(close + 1));
    }
    const std::vector<Token> tokens = lex(text);
    if (tokens.size() > 4 && tokens[0].text == "&" && tokens[2].text == "[" && tokens.back().text == "]") {
        parts.buffer = tokens[1].text;
        parts.offset = textOf(std::span(tokens).subspan(3, tokens.size() - 4));
    } else if (!tokens.empty() && (tokens.size() == 1 || tokens[1].text == "+" || tokens[1].text == "-")) {
        parts.buffer = tokens[0].text;
        parts.offset += textOf(std::span(tokens).subspan(1));
    }
    return parts;
}

class ValuePlanner {
public:
    ValuePlanner(Planner& planner, Names& names) : m_planner(planner), m_names(names) {}

    void plan(const ValueSpec& spec, const Type& type, const Leaf& place, const std::string& field) {
        const std::string_view text = trimmed(spec.expression);
        const TextureSpec* texture = findNamed(m_planner.setup.textures, text);
        try {
            if (spec.isTable)
                table(spec, type, place, field);
            else if (type.kind == Type::Kind::Pointer)
                pointer(text, type, place, field);
            else if (texture && type.size == sizeof(std::uint64_t))
                add(Assignment::Kind::Texture, place, {}, texture - m_planner.setup.textures.data());
            else if (type.kind == Type::Kind::Texture && text != "0")
                throw InputError(formatted("a texture is needed here; {}",
                                           alternativesTo(text, namesOf(m_planner.setup.textures), "textures")));
            else
                numbers(spec.expression, type, place, field);
        } catch (const InputError& error) {
            throw FindingError(setupError(field, error.what()));
        }
    }

    std::vector<Assignment> assignments;

private:
    void add(Assignment::Kind kind, const Leaf& place, Formula value, std::ptrdiff_t target) {
        assignments.push_back(
            {.leaf = {.path = place.path, .offset = place.offset, .scalar = Scalar::U64, .isPointer = true},
             .kind = kind,
             .value = std::move(value),
             .target = static_cast<int>(target)});
    }

    /// One expression for every leaf, which `c` tells apart.
    void numbers(const Expr& text, const Type& type, const Leaf& place, const std::string& field) {
        const std::vector<Leaf> leaves = leavesOf(type);
        if (leaves.empty() && type.kind == Type::Kind::Opaque && trimmed(text) != "0")
            throw InputError(formatted("the fields of {} are not known, so it can only be given 0", type.name));
        const Formula value = m_names.formula(text, field);
        const std::optional<Number> known = value.expression.constant();
        if (std::ranges::any_of(leaves, &Leaf::isPointer) && (!known || known->bits != 0))
            throw InputError(formatted("{} holds a pointer, so it needs a table: {{ {} = … }}", type.name,
                                       type.fields.empty() ? "0" : type.fields[0].name));
        int component = 0;
        for (Leaf leaf : leaves) {
            leaf.offset += place.offset;
            leaf.path =
                place.path + (place.path.empty() || leaf.path.empty() || leaf.path[0] == '[' ? "" : ".") + leaf.path;
            if (place.bitCount) {
                leaf.bitCount = place.bitCount;
                leaf.bitOffset = place.bitOffset;
            }
            assignments.push_back({.leaf = leaf, .value = value, .component = component++});
        }
    }

    void pointer(std::string_view text, const Type& type, const Leaf& place, const std::string& field) {
        const PointerText parts = splitPointer(text);
        if (text == "nullptr" || text == "NULL" || text == "0")
            return;
        if (!isIdentifier(parts.buffer) ||
            (findNamed(m_planner.setup.values, parts.buffer) && !findNamed(m_planner.setup.buffers, parts.buffer)))
            throw InputError(formatted("a {} needs a buffer (\"a\", \"a + 16\" or \"nullptr\"), but is given {}",
                                       type.name, text.empty() ? "nothing" : text));
        const int buffer = m_planner.bufferNamed(parts.buffer);
        const BufferLayout& layout = m_planner.layoutOf(buffer);
        Formula offset = m_names.formula(parts.offset, field);
        m_planner.plan.check.values.erase(field);

        const bool wantsRows =
            type.target().kind == Type::Kind::Pointer && layout.type.kind != Type::Kind::Pointer && !parts.isCast;
        if (wantsRows && layout.shape.size() != 2)
            throw InputError(formatted("a {} needs a 2-D buffer, whose rows it points to, but {} is {}-D", type.name,
                                       layout.name, layout.shape.size()));
        const Type& target = wantsRows ? type.target().target() : type.target();
        if (!parts.isCast && !mayPointTo(target, layout.type)) {
            throw FindingError(
                setupError(field,
                           formatted("{} holds {}, but the kernel takes a {} and would misread its bits", layout.name,
                                     layout.type.name, type.name),
                           formatted("change the type of {0} to {1}; if the bits are meant, write \"({2}){0}\"",
                                     layout.name, target.name, type.name)));
        }
        add(wantsRows ? Assignment::Kind::RowTable : Assignment::Kind::Pointer, place, std::move(offset), buffer);
    }

    void table(const ValueSpec& spec, const Type& type, const Leaf& place, const std::string& field) {
        if (type.fields.empty() && type.kind != Type::Kind::Array && !spec.fields.empty())
            throw InputError(formatted("{} has no fields, so it takes one expression and no table", type.name));
        for (const ValueSpec& given : spec.fields) {
            const std::optional<std::int64_t> position = parseInteger(given.name);
            const std::size_t count = type.kind == Type::Kind::Array ? type.count : type.fields.size();
            if (position && static_cast<std::size_t>(*position) >= count)
                throw InputError(formatted("{} takes at most {}", type.name, counted(count, "value")));
            const std::string inner = field + "." + given.name;
            if (position && type.kind == Type::Kind::Array) {
                plan(given, type.target(),
                     {.path = formatted("{}[{}]", place.path, *position),
                      .offset = place.offset + *position * type.target().size},
                     inner);
                continue;
            }
            const Field* member = position ? &type.fields[*position] : findNamed(type.fields, given.name);
            if (!member)
                throw FindingError(setupError(inner, formatted("{} has no field {}", type.name, given.name),
                                              alternativesTo(given.name, namesOf(type.fields), "fields")));
            plan(given, member->type,
                 {.path = place.path.empty() ? member->name : place.path + "." + member->name,
                  .offset = place.offset + member->offset,
                  .bitOffset = member->bitOffset,
                  .bitCount = member->bitCount},
                 inner);
        }
    }

    Planner& m_planner;
    Names& m_names;
};

} // namespace

std::vector<Assignment> planValue(Planner& planner, Names& names, const ValueSpec& spec, const Type& type,
                                  std::size_t offset, const std::string& field) {
    ValuePlanner values(planner, names);
    values.plan(spec, type, {.offset = offset}, field);
    return std::move(values.assignments);
}

} // namespace kp
