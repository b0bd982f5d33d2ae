#include "ptx/declarations.h"

#include "syntax/text.h"

#include <bit>
#include <charconv>

namespace kp::ptx {

namespace {

void parseAddress(Scanner& in, Variable& variable, std::size_t size, int shift) {
    Relocation address{
        .offset = variable.initial.size(), .size = size, .generic = in.accept("generic"), .shift = shift};
    if (address.generic)
        in.expect("(");
    address.symbol = in.take();
    if (address.generic)
        in.expect(")");
    if (in.accept("+") || in.peek() == "-")
        address.addend = in.integer();
    variable.relocations.push_back(std::move(address));
}

void parseInitialiser(Scanner& in, Variable& variable) {
    const std::size_t size = sizeOfType(variable.type);
    int depth = 0;
    do {
        while (in.accept("{"))
            ++depth;
        std::uint64_t bits = 0;
        if (in.atNumber() || in.peek() == "-")
            bits = bitsOfLiteral(parseLiteral(in), variable.type);
        else if (in.peek() != "}")
            parseAddress(in, variable, size, 0);
        if (in.accept("(")) { // The number was a mask, as in 0xFF00(address).
            parseAddress(in, variable, size, std::countr_zero(bits) % 64);
            in.expect(")");
        }
        for (std::size_t k = 0; k < size; ++k)
            variable.initial.push_back(static_cast<std::byte>(k < 8 ? bits >> 8 * k : 0));
        while (depth > 0 && in.accept("}"))
            --depth;
    } while (depth > 0 && in.accept(","));
}

} // namespace

std::optional<Space> spaceOfDirective(std::string_view directive) {
    constexpr std::pair<std::string_view, Space> spaces[] = {{".global", Space::Global},
                                                             {".shared", Space::Shared},
                                                             {".local", Space::Local},
                                                             {".const", Space::Constant},
                                                             {".param", Space::Parameter}};
    for (const auto& [name, space] : spaces) {
        if (name == directive)
            return space;
    }
    return std::nullopt;
}

Variable parseVariable(Scanner& in, Space space) {
    Variable variable{.space = space};
    std::size_t lanes = 1;
    bool describesTarget = false; // After .ptr, an alignment is that of what is pointed to.
    while (in.peek().starts_with('.')) {
        const std::string_view word = in.take().substr(1);
        if (word == "align") {
            const std::int64_t alignment = in.integer();
            if (alignment < 1 || alignment > 1 << 20)
                in.fail("the alignment is out of range");
            variable.alignment = describesTarget ? variable.alignment : alignment;
        } else if (word == "attribute") {
            in.skipPast(")");
        } else if (word == "v2" || word == "v4") {
            lanes = word[1] - '0';
        } else if (sizeOfType(word) > 0) {
            variable.type = word;
        }
        describesTarget |= word == "ptr";
    }
    if (variable.type.empty())
        in.fail("expected the type of a variable");
    variable.name = in.take();
    variable.size = lanes * sizeOfType(variable.type);
    variable.alignment = std::max(variable.alignment, variable.size);
    while (in.accept("[")) {
        const std::int64_t extent = in.peek() == "]" ? 0 : in.integer();
        if (extent < 0 || __builtin_mul_overflow(variable.size, extent, &variable.size) || variable.size >> 48)
            in.fail("the array is too large");
        in.expect("]");
    }
    if (in.accept("="))
        parseInitialiser(in, variable);
    variable.size = std::max(variable.size, variable.initial.size());
    return variable;
}

Operand parseLiteral(Scanner& in) {
    const bool negative = in.accept("-");
    const std::string_view text = in.peek();
    const char form = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : ' ';
    Operand literal{.kind = form == 'f' ? Operand::Kind::Single : Operand::Kind::Real};
    std::uint64_t bits = 0;
    if (form == 'f' || form == 'd') {
        std::from_chars(text.data() + 2, text.data() + text.size(), bits, 16);
    } else if (const auto real = form != 'x' && text.find_first_of(".eE") != std::string_view::npos ? parseReal(text)
                                                                                                    : std::nullopt) {
        bits = std::bit_cast<std::uint64_t>(*real);
    } else {
        bits = in.integer();
        return {.kind = Operand::Kind::Integer, .value = static_cast<std::int64_t>(negative ? -bits : bits)};
    }
    in.take();
    literal.value = static_cast<std::int64_t>(bits ^ std::uint64_t{negative} << (form == 'f' ? 31 : 63));
    return literal;
}

std::uint64_t bitsOfLiteral(const Operand& literal, std::string_view type) {
    if (type == "f32" && literal.kind == Operand::Kind::Real)
        return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(literal.value)));
    if (type == "f64" && literal.kind == Operand::Kind::Single)
        return std::bit_cast<std::uint64_t>(double{std::bit_cast<float>(static_cast<std::uint32_t>(literal.value))});
    return literal.value;
}

Section parseSection(Scanner& in) {
    Section section;
    in.expect("{");
    while (!in.accept("}")) {
        const std::string_view word = in.take();
        if (in.accept(":"))
            continue;
        const std::size_t size = sizeOfType(word.substr(1));
        if (size == 0 || size > 8)
            in.fail("expected data");
        do {
            std::uint64_t value = 0;
            if (in.atNumber() || in.peek() == "-") {
                value = in.integer();
            } else {
                section.labelsAt[section.bytes.size()] = in.take();
                if (in.accept("+"))
                    value = in.integer();
                else if (in.accept("-"))
                    in.take();
            }
            for (std::size_t k = 0; k < size; ++k)
                section.bytes.push_back(static_cast<std::uint8_t>(value >> 8 * k));
        } while (in.accept(","));
    }
    return section;
}

} // namespace kp::ptx
