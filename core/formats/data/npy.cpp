#include "formats/data/npy.h"

#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <cstring>

namespace kp {

namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t maxHeaderBytes = 1 << 20;
/// As in NumPy.
constexpr std::size_t maxAxes = 64;

// In the order of Scalar.
constexpr std::string_view typeCodes[] = {"b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "u2", "f4", "f8"};

std::string describeScalar(Scalar scalar) {
    return formatted("'{}{}'", sizeOf(scalar) == 1 ? '|' : '<', typeCodes[static_cast<int>(scalar)]);
}

std::string tuple(const std::vector<std::int64_t>& extents) {
    std::vector<std::string> numbers(extents.size());
    std::ranges::transform(extents, numbers.begin(), [](std::int64_t extent) { return std::to_string(extent); });
    return formatted("({}{})", joined(numbers, ", "), extents.size() == 1 ? "," : "");
}

/// Vectors and arrays add their extents to `axes`.
std::string describe(const Type& type, std::vector<std::int64_t>& axes) {
    if (type.kind == Type::Kind::Vector || type.kind == Type::Kind::Array)
        axes.push_back(static_cast<std::int64_t>(type.count));
    if (type.kind == Type::Kind::Array)
        return describe(type.target(), axes);
    if (type.kind != Type::Kind::Struct && type.kind != Type::Kind::Opaque)
        return describeScalar(type.scalar);

    std::vector<std::string> fields;
    std::size_t end = 0;
    const auto padTo = [&](std::size_t offset) {
        if (offset > end)
            fields.push_back(formatted("('', '|V{}')", offset - end));
    };
    for (const Field& field : type.fields) {
        // NumPy has neither unions nor bit fields: the first member of their storage stands for it.
        if (field.offset < end)
            continue;
        padTo(field.offset);
        std::vector<std::int64_t> inner;
        const std::string description = describe(field.type, inner);
        fields.push_back(formatted("('{}', {}{})", field.name, description, inner.empty() ? "" : ", " + tuple(inner)));
        end = field.offset + field.type.size;
    }
    padTo(type.size);
    return formatted("[{}]", joined(fields, ", "));
}

/// A Python literal: a string or word, or the items of a tuple, list or dictionary, whose keys and values alternate.
struct Literal {
    std::string_view text;
    std::vector<Literal> items;
    bool isGroup = false;
};

[[noreturn]] void refuseHeader() { throw InputError("its header is damaged"); }

Literal takeLiteral(std::string_view& text, int depth = 0) {
    const auto skipGap = [&] { text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n,:"), text.size())); };
    skipGap();
    if (text.empty() || depth > 64)
        refuseHeader();
    Literal literal;
    if (const std::size_t bracket = std::string_view("([{").find(text[0]); bracket != std::string_view::npos) {
        literal.isGroup = true;
        text.remove_prefix(1);
        for (skipGap(); !text.starts_with(")]}"[bracket]); skipGap())
            literal.items.push_back(takeLiteral(text, depth + 1));
        text.remove_prefix(1);
        return literal;
    }
    const std::size_t quotes = text[0] == '\'' || text[0] == '"';
    const std::size_t end = quotes ? text.find(text[0], 1) : text.find_first_of(" ,:)]}");
    if (end == std::string_view::npos || end == 0)
        refuseHeader();
    literal.text = text.substr(quotes, end - quotes);
    text.remove_prefix(end + quotes);
    return literal;
}

const Literal& valueOf(const Literal& dictionary, std::string_view key) {
    for (std::size_t k = 0; k + 1 < dictionary.items.size(); k += 2) {
        if (dictionary.items[k].text == key)
            return dictionary.items[k + 1];
    }
    throw InputError(formatted("its header has no {}", key));
}

std::vector<std::int64_t> readShape(const Literal& extents) {
    std::vector<std::int64_t> shape;
    for (const Literal& item : extents.isGroup ? std::span(extents.items) : std::span(&extents, 1)) {
        const auto extent = parseInteger(item.text.substr(0, item.text.find('L'))); // Python 2 wrote 3L.
        if (!extent || *extent < 0 || shape.size() == maxAxes)
            throw InputError("its header has no valid shape");
        shape.push_back(*extent);
    }
    return shape;
}

std::int64_t product(const std::vector<std::int64_t>& extents) {
    std::int64_t count = 1;
    for (const std::int64_t extent : extents)
        count = volume({count, extent, 1});
    return count;
}

/// How one element lies in the file.
struct Element {
    std::vector<Leaf> leaves;
    std::vector<Leaf> bigEndian;
    std::size_t size = 0;

    void add(const Literal& description, const std::string& path) {
        if (!description.isGroup) {
            addNumbers(description.text, path);
            return;
        }
        for (const Literal& field : description.items) {
            if (field.items.size() < 2)
                refuseHeader();
            const std::string name = formatted("{}{}{}", path, path.empty() ? "" : ".", field.items[0].text);
            countPart(name);
            const bool isArray = field.items.size() > 2;
            const std::int64_t count = isArray ? product(readShape(field.items[2])) : 1;
            for (std::int64_t k = 0; k < count; ++k) {
                countPart(name);
                add(field.items[1], isArray ? formatted("{}[{}]", name, k) : name);
            }
        }
    }

private:
    static constexpr int mostParts = 1 << 18;
    static constexpr std::size_t mostNameBytes = 16 << 20;

    /// Arrays of arrays let a short header describe any number of fields.
    void countPart(const std::string& name) {
        m_nameBytes += name.size();
        if (++m_parts > mostParts || m_nameBytes > mostNameBytes)
            throw InputError("its structs have too many fields");
    }

    void addNumbers(std::string_view text, const std::string& path) {
        std::string_view code = text.substr(std::min(text.find_first_not_of("<>|="), text.size()));
        if (const auto padding = code.starts_with('V') ? parseInteger(code.substr(1)) : std::nullopt;
            padding && *padding >= 0 && *padding <= 1 << 20) {
            size += *padding;
            return;
        }
        const bool isComplex = code == "c8" || code == "c16";
        if (isComplex)
            code = code == "c8" ? "f4" : "f8";
        const auto* known = std::ranges::find(typeCodes, code);
        if (known == std::end(typeCodes))
            throw InputError(formatted("its elements have the type {}; bools, integers, and floats of up to 64 bits "
                                       "can be read, so convert it with astype()",
                                       printable(code)));
        for (int part = 0; part <= int{isComplex}; ++part) {
            leaves.push_back({.path = isComplex ? formatted("{}.{}", path, "xy"[part]) : path,
                              .offset = size,
                              .scalar = static_cast<Scalar>(known - std::begin(typeCodes))});
            if (text.starts_with('>'))
                bigEndian.push_back(leaves.back());
            size += sizeOf(leaves.back().scalar);
        }
    }

    int m_parts = 0;
    std::size_t m_nameBytes = 0;
};

struct Header {
    std::vector<std::int64_t> shape;
    Element element;
    bool holdsStructs = false;
    bool isFortranOrder = false;
    std::size_t end = 0;

    NumberTable emptyTable() const {
        if (holdsStructs)
            return {.shape = shape, .fields = element.leaves, .structSize = element.size};
        NumberTable table{.shape = shape, .leaf = element.leaves.front()};
        if (element.leaves.size() > 1)
            table.shape.push_back(std::ssize(element.leaves));
        return table;
    }
};

Header readHeader(std::string_view file) {
    if (!file.starts_with(magic) || file.size() < 12)
        throw InputError("it is no .npy file: NumPy's signature is missing");
    if (file[6] < 1 || file[6] > 3)
        throw InputError(formatted("it has version {} of the .npy format; 1 to 3 can be read", int{file[6]}));
    const std::size_t start = file[6] == 1 ? 10 : 12;
    std::uint32_t size = 0;
    std::memcpy(&size, &file[8], start - 8);
    if (size > file.size() - start)
        throw InputError("it ends inside its header");
    if (size > maxHeaderBytes)
        throw InputError(formatted("its header is larger than {}", formatBytes(maxHeaderBytes)));
    std::string_view text = file.substr(start, size);
    const Literal dictionary = takeLiteral(text);
    const Literal& description = valueOf(dictionary, "descr");
    Header header{.shape = readShape(valueOf(dictionary, "shape")),
                  .holdsStructs = description.isGroup,
                  .isFortranOrder = valueOf(dictionary, "fortran_order").text == "True",
                  .end = start + size};
    header.element.add(description, "");
    if (header.element.leaves.empty())
        throw InputError("its elements hold no numbers");
    return header;
}

std::vector<std::byte> inRowOrder(std::span<const std::byte> data, const Header& header) {
    if (!header.isFortranOrder)
        return {data.begin(), data.end()};
    const std::size_t size = header.element.size;
    std::vector<std::byte> ordered(data.size());
    for (std::size_t from = 0; from < ordered.size() / size; ++from) {
        std::size_t to = 0;
        std::size_t rest = from;
        for (const std::int64_t extent : header.shape) {
            to = to * extent + rest % extent;
            rest /= extent;
        }
        std::memcpy(&ordered[to * size], &data[from * size], size);
    }
    return ordered;
}

} // namespace

NumberTable readNpyHeader(std::string_view start) { return readHeader(start).emptyTable(); }

NumberTable readNpy(std::string_view file) {
    const Header header = readHeader(file);
    const std::span<const std::byte> data = std::as_bytes(std::span(file.substr(header.end)));
    const std::size_t size = header.element.size;
    const std::size_t count = product(header.shape);
    if (data.size() / size < count)
        throw InputError(
            formatted("it is cut off: its header promises {} elements, and {} follow", count, data.size() / size));
    NumberTable table = header.emptyTable();
    table.bytes = inRowOrder(data.first(count * size), header);
    for (const Leaf& leaf : header.element.bigEndian) {
        for (std::size_t at = leaf.offset; at < table.bytes.size(); at += size)
            std::ranges::reverse(std::span(table.bytes).subspan(at, sizeOf(leaf.scalar)));
    }
    return table;
}

std::string npyHeader(const BufferLayout& layout) {
    std::vector<std::int64_t> axes = layout.shape;
    const std::string description = describe(layout.type, axes);
    std::string header = formatted("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", description, tuple(axes));
    const bool longHeader = header.size() > 65000;
    const std::size_t start = longHeader ? 12 : 10;
    header.resize(roundUp<std::size_t>(start + header.size() + 1, 64) - start, ' ');
    header.back() = '\n';

    std::string file(magic);
    file += longHeader ? '\2' : '\1';
    file += '\0';
    for (std::size_t k = 0; k < start - 8; ++k)
        file += static_cast<char>(header.size() >> 8 * k);
    return file + header;
}

} // namespace kp
