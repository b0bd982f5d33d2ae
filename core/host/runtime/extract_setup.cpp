#include "host/runtime/extract_setup.h"

#include "model/number.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::host {

namespace {

/// A longer list would make the set-up's text slow to edit.
constexpr std::size_t mostListedNumbers = 4096;
constexpr std::int64_t mostElementsLookedAt = 1 << 22;

Expr textOf(Number number, Scalar scalar) {
    if (const double real = number.real(); !std::isfinite(real))
        return std::isnan(real) ? "sqrt(-1.0)" : real > 0 ? "1e308 * 10" : "-1e308 * 10";
    return formatNumber(number, scalar);
}

/// "2 + 0.5 * i", where that gives every number exactly.
std::optional<Expr> straightLineThrough(const std::vector<Number>& numbers, Scalar scalar) {
    const double first = numbers[0].real();
    const double step = numbers.size() > 1 ? numbers[1].real() - first : 0;
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        const double expected = first + step * static_cast<double>(at);
        if ((scalar == Scalar::F32 ? static_cast<float>(expected) : expected) != numbers[at].real())
            return std::nullopt;
    }
    if (step == 0)
        return textOf(numbers[0], scalar);
    return (first == 0 ? "" : formatted("{} + ", first)) + (step == 1 ? "i" : formatted("{} * i", step));
}

class Extraction {
public:
    Extraction(Allocations& allocations, const Textures& textures) : m_allocations(allocations), m_textures(textures) {}

    Setup of(const Launch& launch) {
        const auto extentsOf = [](const Dim3& extents) {
            std::vector<Expr> texts{std::to_string(extents[0]), std::to_string(extents[1]), std::to_string(extents[2])};
            texts.resize(extents[2] > 1 ? 3 : extents[1] > 1 ? 2 : 1);
            return texts;
        };
        LaunchSpec spec{.kernel = launch.kernel->name,
                        .grid = extentsOf(launch.grid),
                        .block = extentsOf(launch.block),
                        .shared = launch.sharedBytes ? std::to_string(launch.sharedBytes) : ""};
        for (const Parameter& parameter : launch.kernel->parameters)
            spec.args.push_back(valueOf(parameter.type, &launch.arguments[parameter.offset]));
        m_setup.launches.push_back(std::move(spec));
        for (const Block& block : m_allocations.blocks()) {
            if (block.kind == Block::Kind::Variable && !m_textures.references().contains(block.variable))
                m_setup.symbols.push_back({block.variable, bufferFor(block)});
        }
        for (const auto& [name, handle] : m_textures.references())
            addTexture(name, handle);
        return std::move(m_setup);
    }

private:
    ValueSpec valueOf(const Type& type, const std::byte* bytes) {
        if (!type.fields.empty()) {
            ValueSpec table{.isTable = true};
            for (const Field& field : type.fields) {
                if (field.type.kind != Type::Kind::Array && field.bitCount == 0)
                    table.fields.emplace_back(valueOf(field.type, bytes + field.offset)).name = field.name;
            }
            return table;
        }
        if (type.kind == Type::Kind::Scalar)
            return {textOf(loadLeaf({.scalar = type.scalar}, bytes), type.scalar)};
        if (type.size != sizeof(Address))
            return {.isTable = true};
        const Address word = loadLeaf({.scalar = Scalar::U64}, bytes).bits;
        if (type.kind == Type::Kind::Texture)
            return {addTexture(formatted("texture{}", m_setup.textures.size() + 1), word)};
        const Block* block = m_allocations.find(word);
        if (!block || block->isFreed || !block->onDevice)
            return {"nullptr"};
        const std::size_t offset = (word - block->onDevice) / block->layout.type.size;
        return {bufferFor(*block) + (offset ? formatted(" + {}", offset) : "")};
    }

    std::string addTexture(const std::string& name, std::uint64_t handle) {
        const Textures::Made* made = m_textures.find(handle);
        if (!made || made->block->isFreed)
            return "0";
        const TextureSettings& settings = made->settings;
        m_setup.textures.push_back(
            {.name = name,
             .buffer = bufferFor(*made->block),
             .dims = std::to_string(settings.dimensions),
             .address = std::array{"clamp", "border", "wrap", "mirror"}[static_cast<int>(settings.addressing[0])],
             .filter = settings.linearFilter ? "linear" : "point",
             .normalized = settings.normalizedCoordinates});
        return name;
    }

    std::string bufferFor(const Block& block) {
        if (m_names.contains(&block))
            return m_names[&block];
        std::string name = block.layout.name;
        std::ranges::replace_if(name, [](char c) { return !std::isalnum(static_cast<unsigned char>(c)); }, '_');
        m_names[&block] = name;

        BufferSpec spec{.name = name, .type = block.layout.type.name};
        const std::vector<const Block*> parts = rowsOf(block);
        const BufferLayout& layout = parts.front()->layout;
        if (parts.front() != &block) {
            spec.type = layout.type.name;
            spec.shape = {std::to_string(parts.size())};
        }
        for (const std::int64_t extent : layout.shape)
            spec.shape.push_back(std::to_string(extent));
        spec.pitch = layout.pitch != layout.columns() ? std::to_string(layout.pitch) : "";
        fill(spec, parts);
        m_setup.buffers.push_back(std::move(spec));
        return name;
    }

    /// The equal blocks that a table of pointers leads to; else the block itself.
    std::vector<const Block*> rowsOf(const Block& block) {
        std::vector<Address> pointers(block.layout.type.kind == Type::Kind::Pointer ? block.layout.elements() : 0);
        m_allocations.reader(block).read(0, std::as_writable_bytes(std::span(pointers)));
        std::vector<const Block*> rows;
        for (const Address pointer : pointers) {
            const Block* row = rows.emplace_back(m_allocations.find(pointer));
            if (!row || row->isFreed || row->onDevice != pointer || row->bytes != rows.front()->bytes)
                return {&block};
        }
        return rows.empty() ? std::vector{&block} : rows;
    }

    void fill(BufferSpec& spec, const std::vector<const Block*>& parts) {
        const BufferLayout& layout = parts.front()->layout;
        const std::vector<Leaf> leaves = leavesOf(layout.type);
        const std::int64_t elements = std::min(layout.elements(), mostElementsLookedAt / std::ssize(parts) + 1);
        std::vector<std::byte> bytes(elements * layout.type.size);
        std::vector<std::uint8_t> known(elements, 1);
        std::vector<Number> numbers;
        for (const Block* part : parts) {
            const BufferReader reader = m_allocations.reader(*part);
            reader.read(0, bytes);
            if (reader.readKnown)
                reader.readKnown(0, known);
            for (std::size_t at = 0; at < bytes.size(); at += layout.type.size)
                std::ranges::transform(leaves, std::back_inserter(numbers),
                                       [&](const Leaf& leaf) { return loadLeaf(leaf, &bytes[at]); });
        }
        if (numbers.empty() || std::ranges::count(known, 0) == elements)
            return;
        const bool hasPointers = std::ranges::any_of(leaves, &Leaf::isPointer);
        if (const auto line = leaves.size() == 1 ? straightLineThrough(numbers, leaves[0].scalar) : std::nullopt) {
            spec.init = {*line};
        } else if (numbers.size() <= mostListedNumbers && !hasPointers) {
            spec.data.emplace();
            for (const Number number : numbers)
                spec.data->push_back(textOf(number, leaves[spec.data->size() % leaves.size()].scalar));
        } else {
            const auto [least, most] = std::ranges::minmax(numbers, {}, &Number::real);
            spec.init =
                layout.type.kind == Type::Kind::Struct
                    ? valueOf(layout.type, bytes.data())
                    : ValueSpec{formatted("{:.6g} + {:.6g} * random()", least.real(), most.real() - least.real())};
            if (numbers.size() > leaves.size())
                m_setup.guesses.push_back(
                    {formatted("buffers.{}.init", spec.name), "the program's own numbers are too many to list"});
        }
    }

    Allocations& m_allocations;
    const Textures& m_textures;
    Setup m_setup;
    std::map<const Block*, std::string> m_names;
};

} // namespace

Setup extractSetup(const Launch& launch, Allocations& allocations, const Textures& textures) {
    return Extraction(allocations, textures).of(launch);
}

} // namespace kp::host
