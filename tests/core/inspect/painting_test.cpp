#include "inspect/cell_marks.h"
#include "inspect/field.h"
#include "inspect/plot.h"
#include "model/cell_name.h"
#include "model/number.h"
#include "support/input_error.h"

#include <cstring>
#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::ElementsAre;

/// Each cell holds its flat index.
BufferReader counting(const std::vector<std::int64_t>& shape, const char* type = "int") {
    return {.layout = {"u", *builtinType(type), shape, shape.back()},
            .read = [](std::int64_t first, std::span<std::byte> out) {
                for (std::size_t at = 0; at < out.size(); at += sizeof(int)) {
                    const auto index = static_cast<int>(first++);
                    std::memcpy(&out[at], &index, sizeof index);
                }
            }};
}

std::vector<int> intsOf(std::span<const std::byte> bytes) {
    std::vector<int> numbers(bytes.size() / sizeof(int));
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    return numbers;
}

std::string drawnAlong(Spot from, Spot to, int width) {
    const Region slice{.rowLength = 7, .rows = 5, .columns = 7};
    std::string cells(35, '.');
    for (const CellRun& run : runsOf(counting({5, 7}).layout, regionsAlong(slice, from, to, width)))
        cells.replace(run.first, run.count, run.count, '#');
    for (const int end : {28, 21, 14, 7})
        cells.insert(end, " ");
    return cells;
}

TEST(CellNames, HaveASubscriptForEachDimension) {
    const std::int64_t shape[] = {2, 3, 4};
    EXPECT_EQ(cellName("u", shape, 23), "u[1][2][3]");
    EXPECT_EQ(cellName("u", shape, 24), "u[24]");
    EXPECT_EQ(cellName("u", shape, -1), "u[-1]");
    EXPECT_EQ(cellName("u", {}, 0), "u[0]");
}

TEST(Slices, GoAlongAnyAxis) {
    const BufferReader cube = counting({2, 3, 4});
    const Region alongY{.rowLength = 4, .firstRow = 2, .rows = 2, .columns = 4, .axis = SliceAxis::Y};
    EXPECT_THAT(intsOf(readCells(cube, alongY)), ElementsAre(4, 5, 6, 7, 16, 17, 18, 19));
    const Region alongX{.rowLength = 3, .firstRow = 6, .rows = 2, .columns = 3, .axis = SliceAxis::X};
    EXPECT_THAT(takePicture(cube, alongX, 0, 9, 9).values, ElementsAre(3, 7, 11, 15, 19, 23));
    for (const SliceAxis axis : {SliceAxis::Y, SliceAxis::X}) {
        for (int cell = 0; cell < 24; ++cell)
            EXPECT_EQ(unturnedIndex(cube.layout, axis, turnedIndex(cube.layout, axis, cell)), cell);
    }
}

TEST(Strokes, ABrushIsRoundAndLeavesNoGaps) {
    EXPECT_EQ(drawnAlong({2, 3}, {2, 3}, 5), "..###.. .#####. .#####. .#####. ..###..");
    EXPECT_EQ(drawnAlong({0, 6}, {0, 6}, 3), ".....## .....## ....... ....... .......");
    EXPECT_EQ(drawnAlong({1, 1}, {1, 3}, 2), "....... .####.. .####.. ....... .......");
    EXPECT_EQ(drawnAlong({4, 0}, {0, 4}, 1), "....#.. ...#... ..#.... .#..... #......");
    EXPECT_EQ(drawnAlong({0, 0}, {1, 5}, 1), "###.... ...###. ....... ....... .......");
}

TEST(Strokes, PaintASliceOrOneComponent) {
    const BufferReader cube = counting({2, 2, 2});
    const Region face{.rowLength = 2, .firstRow = 2, .rows = 2, .columns = 2, .axis = SliceAxis::X};
    const Stroke stroke{cube.layout, runsOf(cube.layout, {&face, 1}), parseInk("-1", cube.layout.type, {})};
    std::vector<std::byte> bytes(24);
    withStrokes(cube, {stroke}).read(2, bytes);
    EXPECT_THAT(intsOf(bytes), ElementsAre(2, -1, 4, -1, 6, -1));
    EXPECT_FALSE(stroke.fits(counting({2, 4}).layout));

    const BufferReader pairs = counting({3}, "int2");
    std::vector<int> written;
    applyStroke({pairs.layout, {{0}}, parseInk("9", pairs.layout.type, 1)}, pairs,
                [&](std::int64_t, std::span<const std::byte> elements) { written = intsOf(elements); });
    EXPECT_THAT(written, ElementsAre(0, 9));
    EXPECT_FALSE((Stroke{pairs.layout, {{2, 2}}, parseInk("9", pairs.layout.type, 1)}.fits(pairs.layout)));
}

TEST(Strokes, TakeOnlyWhatTheTypeCanHold) {
    const auto parse = [](const char* text, const char* type) { return parseInk(text, *builtinType(type), {}); };
    EXPECT_THAT(intsOf(parse("{max(1, 2), 3}", "int2").element), ElementsAre(2, 3));
    EXPECT_THAT([&] { parse("256", "unsigned char"); }, isRefusedWith("unsigned char cannot hold 256"));
    EXPECT_THAT([&] { parse("1e40", "float"); }, isRefusedWith("float cannot hold 1e40"));
    EXPECT_THAT([&] { parse("0,5", "float"); }, isRefusedWith("a point before its decimals"));
    EXPECT_THAT([&] { parse("", "float"); }, isRefusedWith("give a number"));
}

TEST(CellMarks, TheNextIsFoundInBothDirectionsAndRoundTheEnd) {
    const BufferLayout layout = counting({100'000}).layout;
    CellMarks marks;
    EXPECT_FALSE(nextMarked(marks.reader(layout), -1, true));
    const std::uint8_t flags[] = {0, 1};
    marks.add(layout, 6, flags);
    EXPECT_EQ(nextMarked(marks.reader(layout), 7, true), 7);
    marks.add(layout, 99'998, flags);
    const BufferReader reader = marks.reader(layout);
    EXPECT_EQ(nextMarked(reader, -1, true), 7);
    EXPECT_EQ(nextMarked(reader, 7, true), 99'999);
    EXPECT_EQ(nextMarked(reader, 99'999, true), 7);
    EXPECT_EQ(nextMarked(reader, 7, false), 99'999);
    EXPECT_EQ(nextMarked(reader, 99'999, false), 7);
}

TEST(Fields, ArrowsPointUphillAndAProfileFollowsItsLine) {
    const Region all{.rowLength = 4, .rows = 4, .columns = 4};
    const Picture ramp = takePicture(counting({4, 4}), all, 0, 4, 4);
    const std::vector<Segment> arrows = gradientArrowsOf(ramp, all, 2);
    ASSERT_EQ(arrows.size(), 4);
    for (const Segment& arrow : arrows) {
        EXPECT_GT(arrow.x2, arrow.x1);
        EXPECT_NEAR(arrow.y2 - arrow.y1, 4 * (arrow.x2 - arrow.x1), 1e-9);
    }
    const auto valueIs = [](double value) { return testing::Field(&ProfilePoint::value, value); };
    EXPECT_THAT(profileOf(ramp, {3, 0}, {0, 3}), ElementsAre(valueIs(12), valueIs(9), valueIs(6), valueIs(3)));
    const std::vector<Facet> facets = facetsOf(ramp, {.turn = 0});
    ASSERT_EQ(facets.size(), 9);
    EXPECT_LT(facets.front().height, facets.back().height) << "the first row is the furthest";
}

TEST(Plots, PlaceEachCurveByWhatItsIterationsCost) {
    const Curves cheap{.measure = {{100, 1}}, .threadsOfIteration = 10, .millisecondsOfIteration = 0.5};
    const Curves dear{.measure = {{5, 1}}, .threadsOfIteration = 50, .millisecondsOfIteration = 20};
    const Curves unknown{.measure = {{1000, 1}}};
    const auto plot = [&](Abscissa abscissa) {
        return Plot({{&cheap, 0}, {&dear, 0}, {&unknown, 0}}, {.right = 100}, abscissa);
    };
    EXPECT_DOUBLE_EQ(plot({}).xOf(cheap, 100), 10);
    EXPECT_DOUBLE_EQ(plot({Abscissa::Kind::Work}).xOf(dear, 5), 25);
    EXPECT_DOUBLE_EQ(plot({Abscissa::Kind::Time}).xOf(cheap, 100), 50);
    EXPECT_EQ(plot({Abscissa::Kind::Time}).iterationsAt(dear, 100), 5);
    EXPECT_NEAR(plot({.isLog = true}).xOf(cheap, 100), 200 / 3.0, 1e-9);
}

} // namespace
} // namespace kp
