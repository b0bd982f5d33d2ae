#include "formats/data/csv.h"
#include "formats/data/image.h"
#include "formats/data/npy.h"
#include "inspect/colour_map.h"
#include "inspect/save_animation.h"
#include "inspect/save_buffer.h"
#include "inspect/save_plot.h"
#include "support/input_error.h"
#include "support/kpad_process.h"

#include <cmath>
#include <gif_lib.h>

namespace kp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// `number` gives each number of the buffer, by its flat index over all components.
BufferReader bufferOf(std::string_view type, std::vector<std::int64_t> shape,
                      const std::function<double(std::int64_t)>& number) {
    const BufferLayout layout{.type = *builtinType(type), .shape = std::move(shape)};
    return {layout, [layout, number, leaves = leavesOf(layout.type)](std::int64_t first, std::span<std::byte> out) {
                EXPECT_LE(out.size(), 4 << 20) << "a buffer is to be read in pieces";
                std::int64_t index = first * std::ssize(leaves);
                for (std::size_t at = 0; at < out.size(); at += layout.type.size) {
                    for (const Leaf& leaf : leaves)
                        storeLeaf(leaf, &out[at], Number::of(number(index++)));
                }
            }};
}

class Gif {
public:
    explicit Gif(const std::string& path) : m_file(DGifOpenFileName(path.c_str(), nullptr)) {
        if (!m_file || DGifSlurp(m_file) != GIF_OK)
            throw std::runtime_error(path + " is no GIF");
    }
    Gif(const Gif&) = delete;
    ~Gif() { DGifCloseFile(m_file, nullptr); }

    int frames() const { return m_file->ImageCount; }
    std::pair<int, int> size() const { return {m_file->SWidth, m_file->SHeight}; }
    std::uint32_t pixel(int frame, int x, int y) const {
        const SavedImage& image = m_file->SavedImages[frame];
        const GifColorType colour = image.ImageDesc.ColorMap->Colors[image.RasterBits[y * m_file->SWidth + x]];
        return 0xFF000000 | colour.Red << 16 | colour.Green << 8 | colour.Blue;
    }

private:
    GifFileType* m_file;
};

class Saving : public testing::Test {
protected:
    /// How many pixels of a PNG have the colour 0xRRGGBB.
    int pixelsWith(const std::string& name, std::int64_t colour) const {
        const NumberTable image = readImage(folder.read(name), 3);
        int count = 0;
        for (std::size_t at = 0; at < image.count(); at += 3)
            count +=
                (image.at(at).integer() << 16 | image.at(at + 1).integer() << 8 | image.at(at + 2).integer()) == colour;
        return count;
    }

    ScratchFolder folder;
};

TEST_F(Saving, ALargeBufferIsWrittenInPieces) {
    const BufferReader buffer = bufferOf("double", {601, 1001}, [](std::int64_t i) { return static_cast<double>(i); });
    saveBuffer(buffer, folder.pathOf("a.npy"));
    saveBuffer(buffer, folder.pathOf("a.csv"));
    for (const NumberTable& table : {readNpy(folder.read("a.npy")), readCsv(folder.read("a.csv"), 0)}) {
        ASSERT_THAT(table.shape, ElementsAre(601, 1001));
        for (std::size_t i = 0; i < table.count(); i += 97)
            ASSERT_EQ(table.at(i).integer(), i);
    }
}

TEST_F(Saving, AFailedSaveLeavesTheOldFileAndNoOther) {
    folder.write("a.npy", "old");
    const BufferReader lost = bufferOf("int", {4}, [](std::int64_t) -> double { throw InputError("gone"); });
    EXPECT_THAT([&] { saveBuffer(lost, folder.pathOf("a.npy")); }, isRefusedWith("gone"));
    EXPECT_EQ(folder.read("a.npy"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Saving, APngHasOneColourRangeThatNaNsDoNotWiden) {
    saveBuffer(bufferOf("float", {600, 2}, [](std::int64_t i) { return i < 600    ? NAN
                                                                       : i < 1100 ? 5
                                                                                  : 7; }),
               folder.pathOf("a.png"));
    EXPECT_EQ(pixelsWith("a.png", heatColour(0, 0, 1) & 0xFFFFFF), 500);
    EXPECT_EQ(pixelsWith("a.png", heatColour(1, 0, 1) & 0xFFFFFF), 100);
}

TEST_F(Saving, AnImageIsSavedAsItIs) {
    struct Case {
        const char* type;
        std::vector<std::int64_t> shape;
        const char* name;
        int channels;
        double step;
    };
    for (const Case& saved : {Case{"unsigned char", {2, 3}, "a.png", 1, 7},
                              {"unsigned short", {2, 3}, "a.png", 1, 999},
                              {"unsigned char", {2, 3, 3}, "a.png", 3, 7},
                              {"float", {2, 3}, "a.pgm", 1, 7},
                              {"int", {2, 3}, "a.pgm", 1, 999},
                              {"uchar3", {2, 3}, "a.ppm", 3, 7}}) {
        saveBuffer(
            bufferOf(saved.type, saved.shape, [&](std::int64_t i) { return 5 + saved.step * static_cast<double>(i); }),
            folder.pathOf(saved.name));
        EXPECT_THAT(readImageHeader(folder.read(saved.name)).shape, ElementsAre(2, 3, saved.channels)) << saved.type;
        const NumberTable image = readImage(folder.read(saved.name), saved.channels, true);
        for (std::size_t i = 0; i < image.count(); ++i)
            EXPECT_EQ(image.at(i).real(), 5 + saved.step * i) << saved.type << ' ' << saved.name;
    }
}

TEST_F(Saving, WhatMakesNoPgmIsRefused) {
    const auto save = [&](const char* type, const std::vector<std::int64_t>& shape, double number) {
        return [=, this] {
            saveBuffer(bufferOf(type, shape, [=](std::int64_t) { return number; }), folder.pathOf("a.pgm"));
        };
    };
    EXPECT_THAT(save("uchar3", {2, 2}, 1), isRefusedWith("save it as .ppm"));
    EXPECT_THAT(save("int", {4}, 1), isRefusedWith("no rows and columns"));
    EXPECT_THAT(save("int", {2, 2}, -1), isRefusedWith("holds -1"));
    EXPECT_THAT(save("float", {2, 2}, 0.5), isRefusedWith("multiply them by 255"));
}

TEST_F(Saving, AnAnimationHasOneColourRangeForAllFrames) {
    const BufferReader frames[] = {
        bufferOf("float", {1, 2}, [](std::int64_t i) { return 5.0 * static_cast<double>(i); }),
        bufferOf("float", {1, 2}, [](std::int64_t i) { return i == 0 ? NAN : 10; })};
    saveAnimation(frames, folder.pathOf("a.gif"));
    const Gif gif(folder.pathOf("a.gif"));
    ASSERT_EQ(gif.frames(), 2);
    ASSERT_EQ(gif.size(), std::pair(512, 256));
    EXPECT_EQ(gif.pixel(0, 255, 0), heatColour(0, 0, 10));
    EXPECT_EQ(gif.pixel(0, 256, 255), heatColour(5, 0, 10));
    EXPECT_EQ(gif.pixel(1, 0, 0), heatColour(NAN, 0, 10));
    EXPECT_EQ(gif.pixel(1, 511, 0), heatColour(10, 0, 10));
    EXPECT_THAT([&] { saveAnimation({}, folder.pathOf("a.gif")); }, isRefusedWith("no frames"));
}

TEST_F(Saving, AnAnimationOfAPictureKeepsItsProportionsAndColours) {
    // Red grows to the right and green downwards, in more shades than a palette holds.
    const auto shade = [](std::int64_t i) {
        const std::int64_t channels[] = {i / 3 % 1024 / 4, i / 3 / 1024, 0};
        return static_cast<double>(channels[i % 3]);
    };
    const BufferReader frames[] = {bufferOf("uchar3", {256, 1024}, shade)};
    saveAnimation(frames, folder.pathOf("a.gif"));
    const Gif gif(folder.pathOf("a.gif"));
    ASSERT_EQ(gif.size(), std::pair(512, 128));
    EXPECT_NEAR(gif.pixel(0, 400, 25) >> 16 & 0xFF, 200, 16);
    EXPECT_NEAR(gif.pixel(0, 400, 25) >> 8 & 0xFF, 50, 16);
}

TEST_F(Saving, APlotHasAColumnAndAColourForEachRun) {
    const NamedCurves runs[] = {
        {"n = 9, ω = 1", {.measure = {{1, 0.5}, {2, 0.25}}, .error = {{0, 1}, {2, 0.75}}, .until = 0.3}},
        {"b", {.measure = {{1, 2}, {2, 0}, {3, INFINITY}}}}};
    savePlot(runs, folder.pathOf("p.csv"));
    EXPECT_EQ(folder.read("p.csv"), "iterations,\"measure (n = 9, ω = 1)\",\"error (n = 9, ω = 1)\",measure (b)\n"
                                    "0,,1,\n1,0.5,,2\n2,0.25,0.75,0\n3,,,inf\n");
    savePlot(runs, folder.pathOf("p.png"));
    EXPECT_GT(pixelsWith("p.png", 0x0072B2), 300);
    EXPECT_GT(pixelsWith("p.png", 0xD55E00), 300);
    EXPECT_THAT([&] { savePlot({}, folder.pathOf("p.png")); }, isRefusedWith("no iteration"));
}

class KpadSaving : public Saving, public testing::WithParamInterface<const char*> {
protected:
    void SetUp() override {
        folder.write("a.cu", R"(__global__ void halve(float* u) { u[threadIdx.x] /= 2; }
//| format = 1
//| buffers.u = { type = "float", shape = [1, 2], init = "8 * x", expect = 0, tolerance = 1 }
//| launch = [{ kernel = "halve", grid = 1, block = 2, args = ["u"] }]
//| loop = { count = 99, watch = "u", until = 0.75 }
)");
        if (kpad("check a.cu").status == 3)
            GTEST_SKIP() << "there is no such device";
    }

    KpadResult kpad(const std::string& words) const { return runKpad(folder, words + " --device " + GetParam()); }
};

TEST_P(KpadSaving, TheRunAndItsPlot) {
    const KpadResult result = kpad("run --save u=run.gif --plot p.csv --plot p.png a.cu");
    ASSERT_EQ(result.status, 0) << result.diagnostics;
    EXPECT_EQ(folder.read("p.csv"), "iterations,measure,error\n0,,8\n1,4,4\n2,2,2\n3,1,1\n4,0.5,0.5\n");
    EXPECT_EQ(readImageHeader(folder.read("p.png")).shape[1], 960);
    const Gif gif(folder.pathOf("run.gif"));
    ASSERT_EQ(gif.frames(), 5);
    EXPECT_EQ(gif.pixel(0, 500, 0), heatColour(8, 0, 8));
    EXPECT_EQ(gif.pixel(1, 500, 0), heatColour(4, 0, 8));
}

TEST_P(KpadSaving, APlotThatCannotBeMadeIsRefused) {
    const std::pair<const char*, const char*> cases[] = {
        {"a.cu --plot p.svg", "must end in .png or .csv"},
        {"a.cu --plot nowhere/p.png", "cannot write nowhere/p.png"},
        {"'" KERNELPAD_SOURCE_DIR "/samples/vector_add.cu' --plot p.png", "nothing to plot"}};
    for (const auto& [words, cause] : cases) {
        const KpadResult result = kpad(std::string("run ") + words);
        EXPECT_EQ(result.status, 2) << words;
        EXPECT_THAT(result.diagnostics, HasSubstr(cause));
    }
}

INSTANTIATE_TEST_SUITE_P(, KpadSaving, testing::Values("sim", "gpu"),
                         [](const testing::TestParamInfo<const char*>& device) { return device.param; });

} // namespace
} // namespace kp
