#include "inspect/picture.h"
#include "support/input_error.h"

#include <cmath>
#include <cstring>

namespace kp {
namespace {

using testing::ElementsAre;

BufferReader readerOf(const std::vector<float>& values) {
    return {.layout = {.name = "u", .type = *builtinType("float"), .shape = {std::ssize(values)}},
            .read = [values](std::int64_t first, std::span<std::byte> out) {
                ASSERT_LE(first + out.size() / sizeof(float), values.size());
                std::memcpy(out.data(), &values[first], out.size());
            }};
}

TEST(Picture, ShrinksToMeansAndKeepsTheTrueRange) {
    const Picture picture =
        takePicture(readerOf({1, 3, 10, 20, 5, 7, 30, 40}), {.rowLength = 4, .rows = 2, .columns = 4}, 0, 2, 1);
    EXPECT_THAT(picture.values, ElementsAre(4, 25));
    EXPECT_EQ(picture.minimum, 1);
    EXPECT_EQ(picture.maximum, 40);
}

TEST(Picture, ALoneNanSurvivesShrinking) {
    std::vector<float> values(10'000, 1);
    values.back() = NAN;
    const Picture picture = takePicture(readerOf(values), {.rowLength = 100, .rows = 100, .columns = 100}, 0, 2, 2);
    EXPECT_THAT(picture.values, ElementsAre(1, 1, 1, testing::IsNan()));
    EXPECT_EQ(picture.nonFinite, 1);
}

TEST(Picture, CellsPastTheEndAreZeroAndNegativeOnesRefused) {
    const BufferReader buffer = readerOf({1, 2, 3, 4, 5});
    const std::vector<std::byte> bytes = readCells(buffer, {.rowLength = 3, .firstColumn = 1, .rows = 2, .columns = 2});
    std::array<float, 4> cells{};
    ASSERT_EQ(bytes.size(), sizeof cells);
    std::memcpy(cells.data(), bytes.data(), bytes.size());
    EXPECT_THAT(cells, ElementsAre(2, 3, 5, 0));
    EXPECT_THAT([&] { readCells(buffer, {.firstRow = -1}); }, isRefusedWith("outside"));
}

} // namespace
} // namespace kp
