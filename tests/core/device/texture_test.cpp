// Textures and surfaces over CUDA arrays. Known answers are asked of both devices, and many more of the simulator
// and a GPU side by side.
#include "platform/format.h"
#include "support/device_bench.h"

#include <gmock/gmock.h>
#include <numeric>
#include <random>

namespace kp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using enum TextureSettings::Addressing;

const std::string textureKernels =
    R"(__global__ void sample(float* out, const float4* points, cudaTextureObject_t t, int way) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x, layer = points[i].w;
    const float x = points[i].x, y = points[i].y, z = points[i].z;
    switch (way) {
    case 0: out[i] = tex1D<float>(t, x); break;
    case 1: out[i] = tex2D<float>(t, x, y); break;
    case 2: out[i] = tex3D<float>(t, x, y, z); break;
    case 3: out[i] = tex1DLayered<float>(t, x, layer); break;
    case 4: out[i] = tex2DLayered<float>(t, x, y, layer); break;
    case 5: out[i] = texCubemap<float>(t, x, y, z); break;
    case 6: out[i] = texCubemapLayered<float>(t, x, y, z, layer); break;
    case 7: { const float4 four = tex2Dgather<float4>(t, x, y); out[i] = (&four.x)[layer & 3]; break; }
    case 8: out[i] = tex2DLod<float>(t, x, y, z); break;
    }
}
__global__ void negate(cudaSurfaceObject_t s) {
    surf3Dwrite(-surf3Dread<float>(s, 4 * threadIdx.x, 1, 2), s, 4 * threadIdx.x, 1, 2);
}
__global__ void edges(float* out, cudaSurfaceObject_t s) {
    out[0] = surf2DLayeredread<float>(s, 400, -1, 1, cudaBoundaryModeClamp);
    out[1] = surf2DLayeredread<float>(s, 4, 4, 1, cudaBoundaryModeZero);
    surf2DLayeredwrite(-1.f, s, -4, 1, 0, cudaBoundaryModeZero);
    surf2DLayeredwrite(-2.f, s, -4, 2, 0, cudaBoundaryModeClamp);
}
__global__ void crowd(cudaSurfaceObject_t s) { surf2Dwrite((float)threadIdx.x, s, threadIdx.x / 2 * 4, 0); }
)";

enum Way { Line, Plane, Volume, LayeredLine, LayeredPlane, Cube, LayeredCube, Gather, WithLevel };
using Point = std::array<float, 4>; ///< The last is the layer, or which of four gathered texels.

/// Four texels wide and high.
TextureSettings settingsFor(Way way) {
    const bool isLine = way == Line || way == LayeredLine;
    constexpr std::int64_t depths[] = {1, 1, 4, 3, 3, 6, 12, 1, 1};
    return {.dimensions = isLine          ? 1
                          : way == Volume ? 3
                                          : 2,
            .isArray = true,
            .shape = Allocation{.elementBytes = 4, .columns = 4, .pitch = 4, .rows = isLine ? 1 : 4},
            .depth = depths[way],
            .isLayered = way == LayeredLine || way == LayeredPlane || way == LayeredCube,
            .isCubemap = way == Cube || way == LayeredCube};
}

/// Each texel holds its own index.
Address uploadIndices(DeviceBench& bench) {
    std::vector<float> texels(4 * 4 * 12);
    std::iota(texels.begin(), texels.end(), 0.0F);
    return bench.upload(texels);
}

std::vector<float> sample(DeviceBench& bench, Address memory, Way way, const TextureSettings& settings,
                          const std::vector<Point>& points) {
    const Address out = bench.allocate<float>(std::ssize(points));
    EXPECT_EQ(bench.run(bench.launchOf("sample", std::ssize(points), 1, out, bench.upload(points),
                                       bench.device->makeTexture(memory, settings), static_cast<int>(way))),
              "");
    return bench.download<float>(out, points.size());
}

class Textures : public OnTarget {};

TEST_P(Textures, EachShapeFindsItsTexels) {
    DeviceBench bench(textureKernels, GetParam());
    const auto at = [&](Way way, const std::vector<Point>& points) {
        return sample(bench, uploadIndices(bench), way, settingsFor(way), points);
    };
    EXPECT_THAT(at(Volume, {{1.5, 2.5, 3.5}, {9, -1, 1}}), ElementsAre(57, 19));
    EXPECT_THAT(at(LayeredLine, {{1.5, 0, 0, 2}, {0, 0, 0, 7}}), ElementsAre(9, 8));
    EXPECT_THAT(at(LayeredPlane, {{1.5, 2.5, 0, 1}}), ElementsAre(25));
    EXPECT_THAT(at(Cube, {{1, 0.9F, 0.9F}, {0.1F, -2, -1.9F}}), ElementsAre(0, 62));
    EXPECT_THAT(at(LayeredCube, {{0.9F, 0.9F, -1, 1}}), ElementsAre(176));
    EXPECT_THAT(at(Gather, {{2, 1, 0, 0}, {2, 1, 0, 1}, {2, 1, 0, 2}, {2, 1, 0, 3}}), ElementsAre(5, 6, 2, 1));
}

TEST_P(Textures, EachDimensionHasItsOwnAddressMode) {
    DeviceBench bench(textureKernels, GetParam());
    TextureSettings settings = settingsFor(Volume);
    settings.addressing = {Wrap, Mirror, Border};
    settings.normalizedCoordinates = true;
    settings.borderColour = {-8};
    const Address memory = uploadIndices(bench);
    EXPECT_THAT(sample(bench, memory, Volume, settings, {{1.125, 1.125, 0.125}, {0, 0, 1.125}}), ElementsAre(12, -8));
    settings.linearFilter = true;
    EXPECT_THAT(sample(bench, memory, Volume, settings, {{0.25, 0.25, 0.25}, {0.125, 0.125, 0}}),
                ElementsAre(10.5, -4));
}

TEST_P(Textures, ASurfaceTheHostAndATextureSeeOneArray) {
    DeviceBench bench(textureKernels, GetParam());
    const Address memory = uploadIndices(bench);
    TextureSettings surface = settingsFor(Volume);
    surface.isSurface = true;
    const Launch negate = bench.launchOf("negate", 1, 2, bench.device->makeTexture(memory, surface));
    EXPECT_EQ(bench.run(negate), "");
    EXPECT_THAT(bench.download<float>(memory + 4 * 36, 3), ElementsAre(-36, -37, 38));
    bench.device->copy(memory + 4 * 36, memory + 4 * 5, 4);
    EXPECT_EQ(bench.run(negate), "");
    EXPECT_THAT(sample(bench, memory, Volume, settingsFor(Volume), {{0, 1, 2}, {1, 1, 2}}), ElementsAre(-5, 37));
}

TEST_P(Textures, ASurfaceClampsOrGivesZeroWhereItIsAskedTo) {
    DeviceBench bench(textureKernels, GetParam());
    const Address memory = uploadIndices(bench);
    TextureSettings surface = settingsFor(LayeredPlane);
    surface.isSurface = true;
    const Address out = bench.allocate<float>(2);
    EXPECT_EQ(bench.run(bench.launchOf("edges", 1, 1, out, bench.device->makeTexture(memory, surface))), "");
    EXPECT_THAT(bench.download<float>(out, 2), ElementsAre(19, 0));
    EXPECT_THAT(bench.download<float>(memory + 4 * 3, 6), ElementsAre(3, 4, 5, 6, 7, -2));
}

INSTANTIATE_TEST_SUITE_P(Devices, Textures, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

TEST(Surfaces, AreCheckedAsMemoryIs) {
    DeviceBench bench(textureKernels, {});
    const auto surfaceOf = [&](Address memory, Way way) {
        TextureSettings settings = settingsFor(way);
        settings.isSurface = true;
        return bench.device->makeTexture(memory, settings);
    };
    EXPECT_THAT(bench.run(bench.launchOf("negate", 1, 5, surfaceOf(uploadIndices(bench), Volume))),
                AllOf(HasSubstr("out-of-bounds at line 17: thread (4,0,0)"),
                      HasSubstr("x = 16 bytes, y = 1, z = 2, but it has 4 slices of 4 rows of 16 bytes")));
    EXPECT_THAT(bench.run(bench.launchOf("negate", 1, 4, surfaceOf(bench.allocate<float>(64), Volume))),
                HasSubstr("uninitialized-read at line 17"));
    EXPECT_THAT(bench.run(bench.launchOf("crowd", 1, 8, surfaceOf(uploadIndices(bench), Plane))), HasSubstr("race"));
    const std::uint64_t texture = bench.device->makeTexture(uploadIndices(bench), settingsFor(Plane));
    EXPECT_THAT(bench.run(bench.launchOf("crowd", 1, 1, texture)), HasSubstr("a surface that is bound to nothing"));
    EXPECT_THROW(surfaceOf(bench.allocate<float>(63), Volume), FindingError);
}

class SimulatedTextures : public OnTarget {};

TEST_P(SimulatedTextures, AgreeWithHardware) {
    DeviceBench gpu(textureKernels, GetParam());
    DeviceBench simulator(textureKernels, {});
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
    const auto between = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    std::vector<float> texels(4 * 4 * 12);
    std::ranges::generate(texels, [&] { return between(0, 1); });
    for (int trial = 0; trial < 9 * 16; ++trial) {
        const auto way = static_cast<Way>(trial % 9);
        TextureSettings settings = settingsFor(way);
        settings.linearFilter = trial / 9 % 2 == 1;
        settings.normalizedCoordinates = trial / 18 % 2 == 1;
        for (TextureSettings::Addressing& addressing : settings.addressing)
            addressing = static_cast<TextureSettings::Addressing>(random() % 4);
        settings.borderColour = {2};
        const float size = settings.normalizedCoordinates ? 1 : 4;
        std::vector<Point> points(500);
        for (Point& point : points)
            point = {between(-size, 2 * size), between(-size, 2 * size), between(-size, 2 * size), between(-2, 5)};
        const std::vector<float> real = sample(gpu, gpu.upload(texels), way, settings, points);
        const std::vector<float> simulated = sample(simulator, simulator.upload(texels), way, settings, points);
        int differences = 0;
        std::string example;
        for (std::size_t place = 0; place < points.size(); ++place) {
            const auto [x, y, z, layer] = points[place];
            if (std::abs(real[place] - simulated[place]) > 1e-6 && ++differences == 1)
                example = formatted("({}, {}, {}, {}) is {} and not {}", x, y, z, layer, real[place], simulated[place]);
        }
        // Hardware divides a direction by its longest part only roughly, which now and then tips a weight.
        EXPECT_LE(differences, settings.isCubemap ? 5 : 0) << formatted(
            "way {}, filter {}, normalised {}, modes {} {} {}: {}", static_cast<int>(way), settings.linearFilter,
            settings.normalizedCoordinates, static_cast<int>(settings.addressing[0]),
            static_cast<int>(settings.addressing[1]), static_cast<int>(settings.addressing[2]), example);
    }
}

INSTANTIATE_TEST_SUITE_P(Devices, SimulatedTextures, testing::Values(Target{"gpu", "gpu"}),
                         testing::PrintToStringParamName());

} // namespace
} // namespace kp
