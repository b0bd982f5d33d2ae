#include "explain/explainer.h"
#include "model/cell_name.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

using Cause = Incident::Cause;
using Space = ArrayFacts::Space;

namespace {

std::int64_t floorDivide(std::int64_t value, std::int64_t divisor) { return value / divisor - (value % divisor < 0); }

bool isShared(Space space) { return space == Space::Shared || space == Space::DynamicShared; }

/// Nothing where the place is in no cell, or where the array's dimensions are not known.
std::optional<std::string> nameInOwnDimensions(const Incident& incident, const BufferLayout* buffer) {
    const ArrayFacts& array = incident.array;
    if (incident.offset < 0 || incident.offset >= array.bytes || array.row || array.space == Space::RowTable)
        return std::nullopt;
    if (buffer) {
        const std::int64_t stored = incident.offset / std::max<std::int64_t>(buffer->type.size, 1);
        if (buffer->shape.size() < 2 || stored % buffer->pitch >= buffer->columns())
            return std::nullopt;
        return cellName(buffer->name, buffer->shape,
                        stored / buffer->pitch * buffer->columns() + stored % buffer->pitch);
    }
    std::int64_t cells = 1;
    for (const std::int64_t extent : array.shape)
        cells *= extent;
    if (array.shape.size() < 2 || cells < 1 || cells > array.bytes)
        return std::nullopt;
    return cellName(array.name, array.shape, incident.offset / (array.bytes / cells));
}

} // namespace

std::int64_t Explainer::elementBytes() const {
    return m_incident.array.elementBytes ? m_incident.array.elementBytes : std::max(m_incident.accessBytes, 1);
}

std::string Explainer::arrayName() {
    const ArrayFacts& array = m_incident.array;
    m_finding.buffer = m_context.buffer ? m_context.buffer->name : array.name;
    m_finding.row = array.row;
    const std::string name = !m_finding.buffer.empty()    ? m_finding.buffer
                             : array.space == Space::Heap ? "its malloc block"
                                                          : "a local array";
    return array.row ? formatted("{}[{}]", name, *array.row) : name;
}

std::string Explainer::element() {
    m_finding.index = floorDivide(m_incident.offset, elementBytes());
    const std::string name = arrayName();
    if (m_finding.buffer.empty())
        return formatted("element {} of {}", *m_finding.index, name);
    return nameInOwnDimensions(m_incident, m_context.buffer).value_or(formatted("{}[{}]", name, *m_finding.index));
}

std::string Explainer::likelyCauseOfOverrun(std::int64_t index, std::int64_t elements) const {
    const std::int64_t furthest = floorDivide(m_incident.furthestOffset, elementBytes());
    const std::int64_t threads = threadsInLaunch();
    const std::int64_t inBlock = volume(m_context.launch.block);
    const Space space = m_incident.array.space;
    const BufferLayout* buffer = space == Space::Buffer && !m_incident.array.row ? m_context.buffer : nullptr;
    if (space == Space::DynamicShared && m_incident.array.bytes == 0)
        return "the size of an extern __shared__ array is the launch's shared bytes, and this launch gives none";
    if (space == Space::DynamicShared && furthest < m_incident.array.bytes)
        return formatted("the launch's shared size counts bytes, not elements: {0} elements need {0} * {1}",
                         m_incident.array.bytes, elementBytes());
    if (index > UINT32_MAX - 65536 && index <= UINT32_MAX)
        return formatted(
            "that is {} as an unsigned number, which is never below 0: use int, or test before subtracting",
            index - UINT32_MAX - 1);
    if (index < -(1 << 24))
        return "an int overflows at 2,147,483,647 and turns negative: work the index out in long long or size_t";
    if (index < 0)
        return "the threads at the first edge have no neighbour there: guard the access, or clamp the index";
    if (furthest == elements && (!buffer || threads != elements + 1))
        return formatted("indices end at {}, and only the next one is touched: look for > where >= is meant, <= for <, "
                         "or a + 1 at the last edge",
                         withCommas(elements - 1));
    if (buffer && threads > elements && furthest < threads && furthest + 2 >= threads)
        return formatted("{} threads run for {}: guard the access with {}", withCommas(threads),
                         counted(elements, "element"),
                         m_context.launch.block[1] > 1 ? "if (x < width && y < height)" : "if (i < n)");
    if (buffer && buffer->shape.size() == 2) {
        const std::int64_t longer = std::max(buffer->rows(), buffer->columns());
        if (buffer->rows() != buffer->columns() &&
            furthest == (longer - 1) * longer + std::min(buffer->rows(), buffer->columns()) - 1)
            return formatted("{} has {} of {}, and the indices fit the other way round: use row * {} + column",
                             buffer->name, counted(buffer->rows(), "row"), withCommas(buffer->columns()),
                             buffer->pitch);
    }
    if (buffer && elementBytes() > 1 && furthest == (elements - 1) * elementBytes())
        return "the index counts bytes, but a pointer counts elements: leave out the sizeof";
    if (buffer && threads > elements)
        return formatted("{} threads run for {}: check that the guard covers this access, along every axis",
                         withCommas(threads), counted(elements, "element"));
    if (isShared(space) && inBlock > elements)
        return formatted("a block has {}: make the array as large, or the block smaller", counted(inBlock, "thread"));
    return formatted("the index goes up to {}", withCommas(furthest));
}

void Explainer::outsideArray() {
    const std::int64_t elements = m_incident.array.bytes / elementBytes();
    const std::string place = element();
    const bool straddles = *m_finding.index >= 0 && *m_finding.index < elements;
    say(FindingKind::OutOfBounds,
        formatted("{} {}{}, but {} has {}", verbOf(*m_incident.who),
                  straddles ? formatted("{} bytes from ", m_incident.accessBytes) : "", place, arrayName(),
                  counted(elements, m_incident.array.space == Space::RowTable ? "row" : "element")),
        (straddles ? "handle the last elements one by one" : likelyCauseOfOverrun(*m_finding.index, elements)) +
            (m_incident.who->access == AccessKind::Read
                 ? ". A GPU would mostly read other data without a word, and sometimes fail with error 700"
                 : ". A GPU would mostly overwrite other data without a word, and sometimes fail with error 700"));
}

void Explainer::inPadding() {
    const BufferLayout& layout = *m_context.buffer;
    const std::string place = element();
    say(FindingKind::OutOfBounds,
        formatted("{} {}, which is padding: rows of {} lie {} apart", verbOf(*m_incident.who), place,
                  counted(layout.columns(), "element"), withCommas(layout.pitch)),
        formatted("index it as {}[y * {} + x], with the pitch and not the width", layout.name, layout.pitch));
}

void Explainer::misaligned() {
    const std::string place = element();
    say(FindingKind::Misaligned,
        formatted("{} {} bytes at {}, whose address is no multiple of {}", verbOf(*m_incident.who),
                  m_incident.accessBytes, place, m_incident.accessBytes),
        "a pointer that is cast to a larger type must point to a multiple of that type's size: pad the rows, or access "
        "single elements. A GPU fails with error 716");
}

void Explainer::badPointer() {
    const std::string_view verb = verbOf(*m_incident.who);
    const auto invalid = [this](std::string_view deed, std::string hint) {
        say(FindingKind::InvalidPointer, deed, std::move(hint));
    };
    switch (m_incident.cause) {
    case Cause::NullPointer:
        return invalid(
            formatted("{} through a null pointer", verb),
            "pass a buffer for that parameter, or test the pointer before using it. A GPU fails with error 700");
    case Cause::FreedPointer:
        return invalid(formatted("{} memory that was freed", verb), "free it only after its last use");
    case Cause::BadFree: return invalid("frees a pointer that malloc did not give, or that is freed already", "");
    case Cause::BadFunctionPointer:
        return invalid("calls through a pointer that leads to no function",
                       "an object with virtual functions must be constructed in a kernel, not copied from a buffer");
    case Cause::WriteToReadOnly:
        return invalid(formatted("writes {}, which kernels can only read", element()),
                       "declare it __device__ instead of __constant__");
    case Cause::BadTexture:
        return invalid(formatted("{} through a {} that is bound to nothing", verb, m_incident.detail),
                       "in a playground, add it to the set-up's textures; in a program, create or bind it before the "
                       "launch, and free its memory only afterwards");
    default:
        return invalid(
            formatted("{} at {:#x}, which belongs to no array", verb, static_cast<std::uint64_t>(m_incident.offset)),
            "the pointer was never set, or was made from a number. A GPU fails with error 700");
    }
}

void Explainer::outsideTexture() {
    const std::string place = element();
    m_finding.severity = Severity::Warning;
    say(FindingKind::OutOfBounds,
        formatted("fetches {} through a texture, but {} has {}", place, arrayName(),
                  counted(m_incident.array.bytes / elementBytes(), "element")),
        "the fetch gives 0, on a GPU too, and never the nearest element: guard it if that is not meant");
}

void Explainer::outsideSurface() {
    arrayName();
    say(FindingKind::OutOfBounds, formatted("{} a surface at {}", verbOf(*m_incident.who), m_incident.detail),
        "x counts bytes, so multiply it by the size of an element, and guard the access along every axis. A GPU ends "
        "the launch with an error");
}

void Explainer::unwritten() {
    const BufferLayout& layout = *m_context.buffer;
    const std::string first = element();
    const bool isTail = m_incident.count == layout.elements() - *m_finding.index;
    m_finding.kind = FindingKind::UnwrittenOutput;
    m_finding.severity = Severity::Warning;
    m_finding.count = m_incident.count;
    m_finding.message = formatted("{} of the {} of {} {} never written, {} {}", withCommas(m_incident.count),
                                  counted(layout.elements(), "element"), layout.name,
                                  m_incident.count == 1 ? "was" : "were", isTail ? "all from" : "first", first) +
                        (isTail ? " on" : "");
    m_finding.hint = isTail ? "the grid may be too small: n / threads rounds down, and (n + threads - 1) / threads up"
                            : "on a GPU they hold whatever was there before; if the kernel is meant to skip them, give "
                              "the buffer a fill";
}

} // namespace kp
