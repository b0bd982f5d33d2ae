#include "formats/data/data_file.h"

#include "formats/data/csv.h"
#include "formats/data/data_fit.h"
#include "formats/data/image.h"
#include "formats/data/npy.h"
#include "formats/extension.h"
#include "model/wording.h"
#include "platform/format.h"
#include "platform/large_files.h"
#include "platform/system.h"

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <climits>
#include <cmath>
#include <map>
#include <utility>

namespace kp {

namespace {

constexpr std::size_t maxFileBytes = std::size_t{2} << 30;
constexpr std::size_t maxTextBytes = 256 << 20;
/// An outline is made in the window's own process.
constexpr std::size_t maxOutlinedText = 64 << 20;

enum class Format { Npy, Text, Image };

Format formatOf(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    if (extension == ".npy")
        return Format::Npy;
    if (extension == ".csv" || extension == ".tsv" || extension == ".txt")
        return Format::Text;
    if (extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".bmp" ||
        extension == ".pgm" || extension == ".ppm" || extension == ".pnm")
        return Format::Image;
    throw InputError("only .npy, .csv, .png, .jpg, .bmp, .pgm and .ppm files can be read");
}

/// Opening a pipe or a device could wait for ever. For a missing file, reading it gives the error.
std::size_t sizeOfOrdinaryFile(const std::filesystem::path& path) {
    std::error_code unknown;
    const std::size_t size = std::filesystem::file_size(path, unknown);
    if (unknown && std::filesystem::exists(path, unknown))
        throw InputError("it is no ordinary file");
    return std::filesystem::exists(path, unknown) ? size : 0;
}

void requireMemory(std::size_t bytes) {
    if (const std::int64_t free = availableMemoryBytes(); std::cmp_greater(bytes, free / 2))
        throw InputError(formatted("reading it may take {} of memory, and half of what this computer has free is {}",
                                   formatBytes(static_cast<std::int64_t>(bytes)), formatBytes(free / 2)));
}

std::string readWhole(const std::filesystem::path& path, Format format) {
    const std::size_t size = sizeOfOrdinaryFile(path);
    const std::size_t most = format == Format::Text ? maxTextBytes : maxFileBytes;
    if (size > most)
        throw InputError(formatted("it is larger than {}{}", formatBytes(static_cast<std::int64_t>(most)),
                                   format == Format::Text ? "; save it as .npy" : ""));
    requireMemory(size * (format == Format::Text ? 12 : 3));
    return readFileStart(path, size);
}

/// The numbers of an element are one more axis.
Shape shapeOfNumbers(const BufferLayout& layout, const std::vector<Leaf>& leaves) {
    Shape shape = layout.shape;
    if (leaves.size() > 1)
        shape.push_back(std::ssize(leaves));
    return shape;
}

[[noreturn]] void refuseNumber(const NumberTable& table, std::size_t index, Number number, Scalar precision,
                               const Leaf& leaf, const Type& type) {
    std::vector<std::string> indices(table.shape.size());
    for (std::size_t axis = indices.size(), rest = index; axis-- > 0; rest /= table.shape[axis])
        indices[axis] = std::to_string(rest % table.shape[axis]);
    const bool isText = !table.scalars.empty();
    const std::string place = isText ? formatted("in column {} of its row {} of numbers", index % table.shape[1] + 1,
                                                 index / table.shape[1] + 1)
                                     : formatted("at [{}]", joined(indices, ", "));
    throw InputError(
        formatted("it has {} {}, but {}", formatNumber(number, precision), place, whyItDoesNotFit(number, leaf, type)));
}

/// Puts a text's columns in the order of the leaves, where its headings are their names in another order.
NumberTable withColumnsByName(NumberTable table, const std::vector<Leaf>& leaves) {
    const auto sameLetter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    std::vector<std::size_t> columns;
    for (const Leaf& leaf : leaves) {
        const auto isNamed = [&](const std::string& heading) {
            return std::ranges::equal(heading, leaf.path, sameLetter);
        };
        if (table.headings.size() != leaves.size() || std::ranges::count_if(table.headings, isNamed) != 1)
            return table;
        columns.push_back(std::ranges::find_if(table.headings, isNamed) - table.headings.begin());
    }
    const NumberTable written = table;
    const std::size_t size = sizeOf(table.leaf.scalar);
    for (std::size_t index = 0; index < table.count(); ++index) {
        const std::size_t from = index - index % columns.size() + columns[index % columns.size()];
        table.scalars[index] = written.scalars[from];
        std::copy_n(&written.bytes[from * size], size, &table.bytes[index * size]);
    }
    return table;
}

/// Gives the numbers the meaning that their kind of file has for such a buffer.
NumberTable adapted(NumberTable table, Format format, const std::vector<Leaf>& leaves) {
    const auto allAre = [&](Scalar scalar) {
        return std::ranges::count(leaves, scalar, &Leaf::scalar) == std::ssize(leaves);
    };
    // NumPy has no bfloat16, so it is saved as its bits.
    if (format == Format::Npy && table.leaf.scalar == Scalar::U16 && allAre(Scalar::BF16))
        table.leaf.scalar = Scalar::BF16;
    // A mask is drawn in black and white.
    if (format == Format::Image && allAre(Scalar::Bool))
        std::ranges::replace_if(table.bytes, [](std::byte shade) { return shade != std::byte{0}; }, std::byte{1});
    return table;
}

NumberTable readTable(const std::filesystem::path& path, const BufferLayout& layout, const std::vector<Leaf>& leaves) {
    const Format format = formatOf(path);
    const std::string file = readWhole(path, format);
    if (format == Format::Npy)
        return adapted(readNpy(file), format, leaves);
    if (format == Format::Text)
        return withColumnsByName(readCsv(file, layout.elements() * std::ssize(leaves)), leaves);
    const std::int64_t channels =
        leaves.size() == 1 && layout.shape.size() == 3 ? layout.columns() : std::ssize(leaves);
    if (channels < 1 || channels > 4)
        throw InputError(formatted("a pixel has 1 to 4 numbers, and this buffer has room for {}; its shape must be "
                                   "[height, width] or [height, width, channels]",
                                   channels));
    // A small file can hold a huge picture, so it is measured before it is unpacked.
    const NumberTable header = readImageHeader(file);
    requireShape({header.shape[0], header.shape[1], channels}, shapeOfNumbers(layout, leaves), "numbers", true);
    requireMemory(3 * header.shape[0] * header.shape[1] * std::max(header.shape[2], channels) *
                  sizeOf(header.leaf.scalar));
    return adapted(readImage(file, static_cast<int>(channels), sizeOf(leaves.front().scalar) > 1), format, leaves);
}

/// For each of the buffer's leaves, the field with its name or, unless all have one, the field in its place.
std::vector<Leaf> matchFields(const std::vector<Leaf>& fields, const std::vector<Leaf>& leaves) {
    std::map<std::string_view, const Leaf*> byPath;
    for (const Leaf& field : fields)
        byPath[field.path] = &field;
    std::vector<Leaf> matched;
    for (const Leaf& leaf : leaves) {
        if (!byPath.contains(leaf.path))
            return fields;
        matched.push_back(*byPath[leaf.path]);
    }
    return matched;
}

std::vector<std::byte> convertStructs(NumberTable table, const BufferLayout& layout, const std::vector<Leaf>& leaves) {
    const std::size_t count = table.bytes.size() / table.structSize;
    requireShape(table.shape, layout.shape, "structs");
    // NumPy has neither bit fields nor unions, so only the bytes of these can be meant.
    const auto overlap = [](const Leaf& a, const Leaf& b) { return b.offset < a.offset + sizeOf(a.scalar); };
    const bool sharesStorage =
        std::ranges::any_of(leaves, &Leaf::bitCount) || std::ranges::adjacent_find(leaves, overlap) != leaves.end();
    if (sharesStorage && table.structSize == layout.type.size)
        return std::move(table.bytes);
    const std::vector<Leaf> fields = matchFields(table.fields, leaves);
    if (fields.size() != leaves.size())
        throw InputError(formatted("each of its structs holds {}, but a {} holds {}",
                                   counted(std::ssize(fields), "number"), layout.type.name, leaves.size()));
    std::vector<std::byte> elements(layout.denseBytes());
    for (std::size_t index = 0; index < count; ++index) {
        for (std::size_t k = 0; k < leaves.size(); ++k) {
            Leaf field = fields[k];
            if (field.scalar == Scalar::U16 && leaves[k].scalar == Scalar::BF16)
                field.scalar = Scalar::BF16;
            const Number number = loadLeaf(field, &table.bytes[index * table.structSize]);
            if (!fits(number, leaves[k]))
                refuseNumber(table, index, number, field.scalar, leaves[k], layout.type);
            storeLeaf(leaves[k], &elements[index * layout.type.size], number);
        }
    }
    return elements;
}

std::vector<std::byte> convert(NumberTable table, const BufferLayout& layout, const std::vector<Leaf>& leaves) {
    if (table.holdsStructs())
        return convertStructs(std::move(table), layout, leaves);
    requireShape(table.shape, shapeOfNumbers(layout, leaves), "numbers");
    const bool isPlain = layout.type.kind == Type::Kind::Scalar || layout.type.kind == Type::Kind::Vector;
    if (isPlain && table.scalars.empty() && layout.type.scalar == table.leaf.scalar &&
        table.bytes.size() == layout.denseBytes())
        return std::move(table.bytes);
    std::vector<std::byte> elements(layout.denseBytes());
    std::size_t index = 0;
    for (std::size_t at = 0; at < elements.size(); at += layout.type.size) {
        for (const Leaf& leaf : leaves) {
            // A picture has many millions of bytes, which need no general way of loading, and fit any wider type.
            const bool isByte = table.leaf.scalar == Scalar::U8;
            const Number number =
                isByte ? Number::of(std::to_integer<std::int64_t>(table.bytes[index])) : table.at(index);
            const bool surelyFits = isByte && leaf.scalar >= Scalar::U8 && leaf.bitCount == 0;
            if (!surelyFits && !fits(number, leaf))
                refuseNumber(table, index, number, table.leaf.scalar, leaf, layout.type);
            storeLeaf(leaf, &elements[at], number);
            ++index;
        }
    }
    return elements;
}

/// Text has no type of its own, so it gets the usual one for its numbers.
DataFileOutline outlineText(const NumberTable& table) {
    DataFileOutline outline{.shape = table.shape, .scalar = isFloating(table.leaf.scalar) ? Scalar::F32 : Scalar::I32};
    for (std::size_t index = 0; index < table.count(); ++index) {
        const double size = std::abs(table.at(index).real());
        if (std::isfinite(size) && size > (isFloating(table.leaf.scalar) ? FLT_MAX : double{INT_MAX}))
            outline.scalar = table.leaf.scalar;
    }
    if (table.shape[0] == 1 || table.shape[1] == 1)
        outline.shape = {static_cast<std::int64_t>(table.count())};
    return outline;
}

} // namespace

std::filesystem::path locateDataFile(const std::string& folder, const std::string& name) {
    if (folder.empty())
        throw InputError(formatted("{} must lie beside the playground, so save the playground first", name));
    const std::optional<std::filesystem::path> path = pathInside(folder, name);
    if (!path)
        throw InputError(formatted("{} lies outside the playground's folder", name));
    return *path;
}

std::vector<std::byte> loadDataFile(const BufferLayout& layout, const std::string& folder, const std::string& name) {
    const std::filesystem::path path = locateDataFile(folder, name);
    const std::vector<Leaf> leaves = leavesOf(layout.type);
    try {
        return convert(readTable(path, layout, leaves), layout, leaves);
    } catch (const FileError& error) {
        throw InputError(error.what());
    } catch (const InputError& error) {
        throw InputError(formatted("{}: {}", name, error.what()));
    }
}

DataFileOutline outlineDataFile(const std::string& path, std::int64_t likelyCount) {
    try {
        const Format format = formatOf(path);
        if (sizeOfOrdinaryFile(path) > maxOutlinedText && format == Format::Text)
            throw InputError(formatted("a table of more than {} takes too much memory to measure. Save it as .npy, "
                                       "or type its shape and name into the buffer's fields",
                                       formatBytes(maxOutlinedText)));
        if (format == Format::Text)
            return outlineText(readCsv(readWhole(path, format), likelyCount));
        // A photograph's size comes after its thumbnails and colour profile.
        const std::string start = readFileStart(path, 16 << 20);
        const NumberTable header = format == Format::Npy ? readNpyHeader(start) : readImageHeader(start);
        return {header.shape, header.leaf.scalar, header.fields.size(), format == Format::Image};
    } catch (const FileError& error) {
        throw InputError(error.what());
    }
}

} // namespace kp
