#include "inspect/stored_buffer.h"

#include "model/number.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace kp {

namespace {

template <class T> double numberAt(const std::byte* place) {
    T number;
    std::memcpy(&number, place, sizeof number);
    return number;
}

} // namespace

StoredBuffer::StoredBuffer(const BufferReader& source) : m_contents(std::make_shared<Contents>()) {
    m_contents->layout = source.layout;
    // Huge pages are much faster to get, but would nearly double what a smaller buffer takes.
    const std::size_t bytes = source.layout.denseBytes();
    m_contents->elements = Pages(bytes, bytes >= 4 << 20 ? Pages::Use::Dense : Pages::Use::Sparse, 0);
    source.read(0, {m_contents->elements.data(), bytes});
    if (!source.readKnown)
        return;
    std::vector<std::uint8_t> known(source.layout.elements());
    source.readKnown(0, known);
    if (std::ranges::count(known, 0) > 0)
        m_contents->known = std::move(known);
}

BufferReader StoredBuffer::reader() const {
    BufferReader reader{
        .layout = layout(), .read = [contents = m_contents](std::int64_t first, std::span<std::byte> out) {
            std::copy_n(&contents->elements.data()[first * contents->layout.type.size], out.size(), out.begin());
        }};
    if (!m_contents->known.empty()) {
        reader.readKnown = [contents = m_contents](std::int64_t first, std::span<std::uint8_t> out) {
            std::copy_n(contents->known.begin() + first, out.size(), out.begin());
        };
    }
    return reader;
}

double StoredBuffer::distanceTo(const StoredBuffer& other) const {
    const Contents& a = *m_contents;
    const Contents& b = *other.m_contents;
    const std::size_t size = a.layout.type.size;
    const std::int64_t elements = a.layout.elements();
    double largest = 0;
    const auto measure = [&](auto load) {
        for (std::int64_t index = 0; index < elements; ++index) {
            const double distance =
                std::abs(load(&a.elements.data()[index * size]) - load(&b.elements.data()[index * size]));
            if ((distance > largest || std::isnan(distance)) && (a.known.empty() || a.known[index]) &&
                (b.known.empty() || b.known[index]))
                largest = distance;
        }
    };
    for (const Leaf& leaf : leavesOf(a.layout.type)) {
        if (leaf.scalar == Scalar::F32)
            measure([&](const std::byte* element) { return numberAt<float>(element + leaf.offset); });
        else if (leaf.scalar == Scalar::F64)
            measure([&](const std::byte* element) { return numberAt<double>(element + leaf.offset); });
        else if (!leaf.isPointer)
            measure([&](const std::byte* element) { return loadLeaf(leaf, element).real(); });
    }
    return largest;
}

} // namespace kp
