#include "inspect/cell_block.h"
#include "inspect/colour_map.h"
#include "inspect/overlays.h"
#include "platform/format.h"
#include "support/input_error.h"
#include "support/playground_run.h"

#include <cmath>
#include <cstring>
#include <numeric>

namespace kp {
namespace {

using testing::ElementsAre;
using Gap = Picture::Gap;

template <class T> Cells cellsOf(const std::vector<T>& values) {
    const auto bytes = std::as_bytes(std::span(values));
    return {{bytes.begin(), bytes.end()}};
}

BufferReader floats(const std::vector<float>& values, const std::vector<std::uint8_t>& known = {}) {
    BufferReader reader{.layout = {.name = "u", .type = *builtinType("float"), .shape = {std::ssize(values)}},
                        .read = [values](std::int64_t first, std::span<std::byte> out) {
                            ASSERT_LE(first + out.size() / sizeof(float), values.size());
                            std::memcpy(out.data(), &values[first], out.size());
                        }};
    if (!known.empty()) {
        reader.readKnown = [known](std::int64_t first, std::span<std::uint8_t> out) {
            std::copy_n(&known[first], out.size(), out.begin());
        };
    }
    return reader;
}

PictureQuery rowOf(std::int64_t cells, int pixels, ValueRange range = {}) {
    return {{.rowLength = cells, .rows = 1, .columns = cells}, 0, pixels, 1, range, true, true};
}

TEST(Survey, StatisticsLeaveOutWhatIsNotFiniteOrNeverWritten) {
    const Picture picture =
        takePicture(floats({1, 3, NAN, 5, -INFINITY, 7, 99, 4}, {1, 1, 1, 1, 1, 1, 0, 1}), rowOf(8, 4));
    EXPECT_THAT(picture.values, ElementsAre(2, testing::IsNan(), -INFINITY, 4));
    EXPECT_EQ(picture.gapAt(3), Gap::Unwritten);
    EXPECT_THAT(picture.highs, ElementsAre(3, 5, 7, 4));
    EXPECT_THAT((std::array{picture.minimum, picture.maximum, picture.mean}), ElementsAre(1, 7, 4));
    EXPECT_THAT((std::array{picture.finite, picture.nonFinite, picture.nans, picture.unwritten}),
                ElementsAre(5, 2, 1, 1));
    EXPECT_EQ(std::reduce(picture.histogram.begin(), picture.histogram.end()), 5);
    EXPECT_THAT((std::array{picture.histogram[0], picture.histogram[32], picture.histogram[63]}), testing::Each(1));

    std::array<std::uint32_t, 4> pixels{};
    paintPicture(picture, ColourMap::Grey, pixels);
    EXPECT_THAT(pixels, ElementsAre(0xFF2A2A2A, nanColour, negativeInfinityColour, 0));
}

TEST(Survey, RangesAreSymmetricLockedOrLogarithmic) {
    const auto axisOf = [](ValueRange range) {
        const Axis axis = takePicture(floats({-2, 0, 0.25, 8}), rowOf(4, 4, range)).axis;
        return std::tuple(axis.low, axis.high, axis.isLog);
    };
    EXPECT_EQ(axisOf({}), std::tuple(-2, 8, false));
    EXPECT_EQ(axisOf({.mode = ValueRange::Mode::Symmetric}), std::tuple(-8, 8, false));
    EXPECT_EQ(axisOf({.isLog = true}), std::tuple(0.25, 8, true));
    EXPECT_EQ(axisOf({.mode = ValueRange::Mode::Locked, .low = 1, .high = 3}), std::tuple(1, 3, false));
}

TEST(Survey, ADifferenceSkipsCellsThatAreNotCovered) {
    const Picture picture = takePicture(floats({5, 6, 7, 8}), rowOf(4, 2), floats({1, 0, 0, 0}, {1, 0, 0, 0}));
    EXPECT_EQ(picture.values[0], 4);
    EXPECT_EQ(picture.gapAt(1), Gap::Uncovered);
    EXPECT_EQ(picture.uncovered, 3);
    EXPECT_THAT([] { takePicture(floats({1, 2}), rowOf(2, 2), floats({1})); }, isRefusedWith("another shape"));
}

TEST(Survey, EveryCellOfALargeRegionCountsOnceForItsPixel) {
    std::vector<float> values(1'500'003);
    std::iota(values.begin(), values.end(), 0.0F);
    for (const Region& region :
         {Region{1000, 0, 0, 1501, 1000}, Region{10'000, 3, 17, 140, 4999}, Region{1'500'003, 0, 5, 1, 1'499'998}}) {
        const Picture picture = takePicture(floats(values), {region, 0, 97, 13});
        std::vector<double> sums(picture.values.size());
        std::vector<double> counts(sums.size());
        for (std::int64_t cell = 0; cell < region.rows * region.columns; ++cell) {
            const auto [column, row, layer] = placeOf(cell, {region.columns, region.rows, 1});
            const std::size_t flat = (region.firstRow + row) * region.rowLength + region.firstColumn + column;
            const auto pixel = row * picture.height / region.rows * 97 + column * 97 / region.columns;
            sums[pixel] += flat < values.size() ? values[flat] : 0;
            counts[pixel] += flat < values.size();
        }
        std::ranges::transform(sums, counts, sums.begin(), std::divides());
        EXPECT_EQ(picture.values, sums);
    }
}

TEST(Survey, AGpuGivesThePictureThatTheHostGives) {
    const Target gpu{.device = "gpu", .checks = false};
    if (const std::string why = whyMissing(gpu); !why.empty())
        GTEST_SKIP() << why;
    constexpr std::string_view source = R"(__global__ void k(float* a) {
        a[70000] = nanf(""); a[200001] = 1 / a[5]; a[300000] = -1 / a[5]; })";
    std::string setup = "[[launch]]\nkernel = 'k'\ngrid = 1\nblock = 1\nargs = ['a']\n"
                        "[buffers.a]\ntype = 'float'\nshape = [700, 801]\npitch = 832\ninit = '(x - 5) * (y + 1)'\n";
    const std::vector<std::string> types{"double", "short2", "uchar3", "half", "long long"};
    for (std::size_t k = 0; k < types.size(); ++k)
        setup += formatted("[buffers.b{}]\ntype = '{}'\nshape = [560123]\ninit = 'i * 7 % 251'\n", k, types[k]);
    const PlaygroundRun run(playground(source, setup), gpu);
    ASSERT_EQ(run.findingsText(), "");
    for (const BufferResult& buffer : run.report.buffers) {
        BufferReader device = run.reader(buffer.layout.name);
        const BufferReader host{device.layout, device.read};
        device.read = [](std::int64_t, std::span<std::byte>) { ADD_FAILURE() << "the cells travelled to the host"; };
        for (const Region& region : {Region{801, 0, 0, 700, 801}, Region{801, 31, 7, 600, 750}}) {
            const PictureQuery query{region, leavesOf(host.layout.type).size() - 1, 61, 37, {.isLog = true}, true,
                                     true};
            const Picture got = takePicture(device, query);
            const Picture wanted = takePicture(host, query);
            EXPECT_THAT(got.values, testing::Pointwise(testing::NanSensitiveDoubleEq(), wanted.values));
            const auto rest = [](const Picture& p) {
                return std::tie(p.gaps, p.lows, p.highs, p.histogram, p.mean, p.axis.low, p.nans, p.nonFinite);
            };
            EXPECT_EQ(rest(got), rest(wanted)) << buffer.layout.name;
            EXPECT_EQ(got.nonFinite, buffer.layout.name == "a" ? 3 : 0);
        }
    }
}

TEST(Overlays, AContourRunsBetweenCellsAndNoiseHasNone) {
    const Region region{.rowLength = 2, .rows = 3, .columns = 2};
    const Picture picture = takePicture(floats({0, 4, 0, 4, 0, NAN}), region, 0, 2, 3);
    const std::vector<Segment> lines = contoursOf(picture, region, std::array{1.0}, 10).value();
    ASSERT_EQ(lines.size(), 1);
    EXPECT_THAT((std::array{lines[0].x1, lines[0].y1, lines[0].x2, lines[0].y2}), ElementsAre(0.75, 0.5, 0.75, 1.5));
    EXPECT_FALSE(contoursOf(picture, region, std::array{1.0, 2.0}, 1));
}

TEST(Overlays, OutlinesFollowBlocksAndWarps) {
    BufferReader buffer = floats(std::vector<float>(32 * 4));
    buffer.layout.shape = {4, 32};
    const Region region{.rowLength = 32, .rows = 4, .columns = 32};
    const auto outline = [&](Dim3 grid, Dim3 block) {
        const Outlines lines = outlinesOf({.grid = grid, .block = block, .evaluated = true}, buffer.layout,
                                          takePicture(buffer, region, 0, 32, 4), region);
        std::string text;
        for (const std::vector<Segment>& kind : {lines.blocks, lines.warps}) {
            for (const Segment& line : kind)
                text += formatted("{:g},{:g}-{:g},{:g} ", line.x1, line.y1, line.x2, line.y2);
            text += "|";
        }
        return text;
    };
    EXPECT_EQ(outline({2, 1, 1}, {16, 4, 1}), "16,0-16,4 |0,2-32,2 |");
    EXPECT_EQ(outline({1, 1, 1}, {64, 1, 1}), "0,2-32,2 |0,1-32,1 |");
}

TEST(CellBlock, WritesDecimalHexDifferencesAndSpreadsheetText) {
    CellBlock block{.region = {.rowLength = 2, .rows = 2, .columns = 2},
                    .elementBytes = 4,
                    .leaves = leavesOf(*builtinType("float")),
                    .cells = cellsOf<float>({1, 1 / 3.0F, -2.5, 0}),
                    .before = cellsOf<float>({1, 0, -2.5, 0})};
    block.cells.known = cellsOf<std::uint8_t>({1, 1, 1, 0}).bytes;
    EXPECT_EQ(block.text(1, {.digits = 3}, 1), "0.333");
    EXPECT_EQ(block.text(0, {.isHex = true}, 1), "0x3f800000");
    EXPECT_FALSE(block.hasChanged(0));
    EXPECT_TRUE(block.hasChanged(1));
    EXPECT_EQ(block.spreadsheetText(4, false, ','), "1\t0,33333334\n-2,5\t\n");

    const CellBlock wide{.elementBytes = 8,
                         .leaves = leavesOf(*builtinType("unsigned long long")),
                         .cells = cellsOf<std::uint64_t>({~0ULL - 1}),
                         .minus = cellsOf<std::uint64_t>({~0ULL})};
    EXPECT_EQ(wide.text(0, {}, 1), "-1");
}

TEST(CellBlock, AnIndexIsFlatOrByDimension) {
    const BufferLayout layout{.name = "u", .shape = {2, 3, 4}};
    EXPECT_EQ(parseIndex("0x11", layout, 0), 17);
    EXPECT_EQ(parseIndex("u[1][2][3]", layout, 0), 23);
    EXPECT_EQ(parseIndex(" 2, 1", layout, 1), 21);
    EXPECT_THAT([&] { parseIndex("3, 1", layout, 0); }, isRefusedWith("row 3 is outside 0 to 2"));
    EXPECT_THAT([&] { parseIndex("1.5", layout, 0); }, isRefusedWith("1.5 is not a whole number"));
    EXPECT_THAT([&] { parseIndex("1 1 1 1", layout, 0); }, isRefusedWith("only 3 dimensions"));
}

} // namespace
} // namespace kp
