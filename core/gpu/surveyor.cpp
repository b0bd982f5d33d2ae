#include "gpu/surveyor.h"

#include "inspect/survey.h"

#include <bit>

namespace kp::gpu {

namespace {

constexpr std::int64_t warpsPerBlock = 8;
constexpr std::string_view doing = "making a picture of a buffer";

static_assert(sizeof(Tally) == 80 && Survey::bins == 64, "resources/gpu/survey.ptx counts on these");

bool kernelCanDo(const BufferLayout& layout, const Leaf& leaf, const Survey& survey) {
    const Region& region = survey.region;
    const std::size_t size = sizeOf(leaf.scalar);
    const bool isPlainNumber = leaf.bitCount == 0 && leaf.offset % size == 0 && layout.type.size % size == 0;
    const bool hasEvenRows = layout.pitch == layout.columns() || region.rowLength == layout.columns();
    // One warp goes through a whole patch, and must be done long before a watchdog's time.
    const bool hasSmallPatches = survey.columnOf(1) * survey.rowOf(1) <= std::int64_t{1} << 24;
    return isPlainNumber && hasEvenRows && hasSmallPatches && region.firstColumn + region.columns <= region.rowLength;
}

} // namespace

bool Surveyor::survey(Address address, const BufferLayout& layout, const Survey& survey, SurveyResult& result,
                      StreamTag* stream) {
    const Leaf leaf = leavesOf(layout.type).at(survey.leaf);
    const Region& region = survey.region;
    const bool isHistogram = !survey.edges.empty();
    const std::int64_t patches = std::int64_t{survey.width} * survey.height;
    const std::size_t answerBytes = isHistogram ? sizeof(Histogram) : patches * sizeof(Tally);
    const std::size_t size = layout.type.size;
    const std::size_t edgeBytes = survey.edges.size() * sizeof(double);
    const bool isWorthwhile = region.rows * region.columns * size > std::max<std::size_t>(answerBytes, 1 << 18);
    if (!isWorthwhile || !kernelCanDo(layout, leaf, survey) || !reserve(answerBytes + edgeBytes))
        return false;

    BuiltIn& code = m_code[leaf.scalar];
    if (!code.function)
        code = loadBuiltIn("survey", leaf.scalar, doing);
    const Address answer = m_scratch.back().get();
    const Address edges = isHistogram ? answer + answerBytes : 0;
    if (isHistogram) {
        check(driver().memcpyHtoD(edges, survey.edges.data(), edgeBytes), doing);
        check(driver().memsetD8Async(answer, 0, answerBytes, stream), doing);
    }
    const std::size_t rowBytes = (layout.pitch == layout.columns() ? region.rowLength : layout.pitch) * size;
    const std::array<std::uint64_t, 10> arguments{address + region.firstRow * rowBytes + region.firstColumn * size +
                                                      leaf.offset,
                                                  address + layout.storedBytes(),
                                                  rowBytes,
                                                  size,
                                                  static_cast<std::uint64_t>(region.rows),
                                                  static_cast<std::uint64_t>(region.columns),
                                                  static_cast<std::uint64_t>(survey.width),
                                                  static_cast<std::uint64_t>(survey.height),
                                                  edges,
                                                  answer};
    check(launch(code.function, {divideRoundingUp(patches, warpsPerBlock), 1, 1}, {warpsPerBlock * warpSize, 1, 1}, 0,
                 std::as_bytes(std::span(arguments)), stream),
          doing);
    result.patches.resize(isHistogram ? 0 : patches);
    void* destination = isHistogram ? static_cast<void*>(result.histogram.data()) : result.patches.data();
    check(driver().memcpyDtoH(destination, answer, answerBytes), doing);
    return true;
}

/// The buffers may have left no room, and can still be read then.
bool Surveyor::reserve(std::size_t bytes) {
    if (bytes <= m_scratchBytes)
        return true;
    const std::size_t size = std::bit_ceil(bytes);
    Address address = 0;
    if (driver().memAlloc(&address, size) != success)
        return false;
    m_scratch.emplace_back(address);
    m_scratchBytes = size;
    return true;
}

} // namespace kp::gpu
