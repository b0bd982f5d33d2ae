#include "compile/nvcc.h"
#include "host/library/fourier.h"
#include "host/library/quasi_random.h"
#include "platform/files.h"
#include "platform/format.h"
#include "support/playground_run.h"

#include <bitset>
#include <gmock/gmock.h>
#include <numbers>

namespace kp {
namespace {

using testing::Contains;
using testing::HasSubstr;
using namespace std::string_literals;

std::string fileOf(const std::string& name) {
    return readFile(KERNELPAD_SOURCE_DIR "/tests/libraries/" + name, 1 << 20);
}

std::string programOf(const std::string& name, std::string_view arguments = "") {
    return playground(fileOf(name + ".cu"), formatted("program = true\narguments = [{}]", arguments));
}

class CudaLibraries : public OnTarget {
protected:
    static Report expectNvidiasOutput(const std::string& name) {
        const PlaygroundRun run(programOf(name), GetParam());
        EXPECT_EQ(run.findingsText(), "");
        EXPECT_EQ(run.report.output, fileOf(name + ".txt"));
        EXPECT_EQ(run.report.program.status, 0);
        return run.report;
    }
};

TEST_P(CudaLibraries, CublasGivesNvidiasResultsButNotItsTime) {
    const Report report = expectNvidiasOutput("cublas");
    EXPECT_THAT(report.notes, Contains(HasSubstr("says nothing about cuBLAS")));
    EXPECT_FALSE(report.times.gpuMilliseconds);
}

TEST_P(CudaLibraries, SoDoesItsFirstApi) { expectNvidiasOutput("cublas_legacy"); }

TEST_P(CudaLibraries, CurandGivesNvidiasNumbersOrSaysThatItDoesNot) {
    EXPECT_THAT(expectNvidiasOutput("curand").notes, Contains(HasSubstr("curandGeneratePoisson gives numbers of the")));
}

TEST_P(CudaLibraries, CufftGivesNvidiasResults) { expectNvidiasOutput("cufft"); }

INSTANTIATE_TEST_SUITE_P(, CudaLibraries, testing::Values(Target{"sim"}, Target{"gpu", "gpu"}),
                         testing::PrintToStringParamName());

TEST(CudaLibraryHeaders, DeclareAllThatTheProgramsUseWhereTheToolkitHasNone) {
    const std::string command =
        formatted("cd '" KERNELPAD_SOURCE_DIR "/tests/libraries' && g++ -fsyntax-only -I ../../resources/stand_ins "
                  "-I '{0}/include' -I '{0}/include/cccl' -include cstring -x c++ cublas.cu cublas_legacy.cu cufft.cu "
                  "mistakes.cu",
                  Nvcc::instance().toolkit.string());
    EXPECT_EQ(std::system(command.c_str()), 0); // NOLINT(bugprone-command-processor): a fixed command of the tests.
}

TEST(CudaLibraryMistakes, AreFindingsAtTheLineOfTheCall) {
    using enum FindingKind;
    const struct {
        std::string name;
        FindingKind kind;
        std::string words;
        std::string status; ///< What the call returns; nothing where the program ends.
    } mistakes[] = {
        {"beta of 1", UninitializedRead, "reads 16 elements of C that nothing has written, the first being fresh[0]",
         "0"},
        {"whole matrix", UninitializedRead, "6 elements of A that nothing has written, the first being half[1]", "0"},
        {"short lda", ApiError, "CUBLAS_STATUS_INVALID_VALUE: lda is 2, but A is stored with 4 rows", "7"},
        {"long ldc", OutOfBounds, "writes C (4 × 4 with columns 5 apart) up to fresh[18], but fresh has 16", ""},
        {"huge", OutOfBounds, "but fresh has 16", ""},
        {"long stride", OutOfBounds, "up to ones[17]", ""},
        {"host vector", InvalidPointer, "cublasSaxpy is given the host's onHost as x", ""},
        {"device alpha", InvalidPointer, "the device's ones as alpha", ""},
        {"host table", InvalidPointer, "the host's pointers as C", ""},
        {"freed", InvalidPointer, "gone, which was freed in line", ""},
        {"misaligned", Misaligned, "4 bytes into ones", ""},
        {"no handle", ApiError, "CUBLAS_STATUS_NOT_INITIALIZED", "1"},
        {"long copy", ApiError, "CUBLAS_STATUS_MAPPING_ERROR: ones has room for 16 elements", "11"},
        {"odd normals", ApiError, "CURAND_STATUS_LENGTH_NOT_MULTIPLE", "105"},
        {"bytes for numbers", OutOfBounds, "up to fresh[63]", ""},
        {"host numbers", InvalidPointer, "the host's onHost", ""},
        {"long transform", OutOfBounds, "cufftExecC2C reads idata (9 elements)", ""},
        {"MPI", Unsupported, "MPI_Init", ""},
        {"cuDNN", Unsupported, "cudnnCreate", ""},
        {"OpenGL", Unsupported, "glutInit", ""}};
    const std::string source = fileOf("mistakes.cu");
    for (const auto& [name, kind, words, status] : mistakes) {
        SCOPED_TRACE(name);
        const PlaygroundRun run(programOf("mistakes", formatted("'{}'", name)));
        ASSERT_EQ(run.report.findings.size(), 1) << run.findingsText();
        const Finding& finding = run.report.findings.front();
        EXPECT_EQ(finding.kind, kind);
        EXPECT_THAT(finding.message, HasSubstr(words));
        EXPECT_EQ(finding.line, 1 + std::ranges::count(source.substr(0, source.find('"' + name + '"')), '\n'));
        EXPECT_EQ(run.report.output, status);
    }
}

TEST(CudaLibraryMistakes, AreNotSeenInWhatARoutineLeavesUnreadOrAProgramOnlyIncludes) {
    for (const char* name : {"'beta of 0'", "'other triangle'"}) {
        const PlaygroundRun run(programOf("mistakes", name));
        EXPECT_EQ(run.findingsText(), "") << name;
        EXPECT_EQ(run.report.output, "0");
    }
}

TEST(CudaLibraryWork, ALargeProductIsReusedOnlyWhileItsOperandsStayTheSame) {
    const PlaygroundRun run(playground(R"(#include <cstdio>
#include <cublas_v2.h>
int main() {
    const int n = 600;
    float *a, *c, one = 1;
    cudaMallocManaged(&a, 2 * n * n * sizeof(float));
    c = a + n * n;
    for (int at = 0; at < n * n; ++at)
        a[at] = 1, c[at] = 0;
    cublasHandle_t blas;
    cublasCreate(&blas);
    for (int turn = 0; turn < 3; ++turn) {
        a[n * n - 1] = turn == 2 ? 3 : 1;
        cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &one, c, n);
        cudaDeviceSynchronize();
        printf("%g %g, ", c[0], c[n * n - 1]);
    }
})",
                                       "program = true"));
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.output, "600 600, 1200 1200, 1800 1808, ");
}

TEST(CudaLibraryWork, ATransformOfAPrimeLengthFindsTheOneWaveInIt) {
    constexpr std::int64_t length = 1009;
    std::vector<host::Complex> cells(length);
    for (std::int64_t at = 0; at < length; ++at)
        cells[at] = std::polar(1.0, 2 * std::numbers::pi * 5 * static_cast<double>(at) / length);
    host::transformAlong(cells, length, 1, false, [](double) {});
    for (std::int64_t at = 0; at < length; ++at)
        ASSERT_LT(std::abs(cells[at] - (at == 5 ? double{length} : 0.0)), 1e-8) << at;
}

TEST(CudaLibraryWork, SobolsPointsFallIntoEachCellOfEachDimensionOnce) {
    constexpr unsigned dimensions = 300;
    const host::SobolPoints points(dimensions, true);
    for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
        std::bitset<4096> cells;
        for (std::uint64_t point = 0; point < cells.size(); ++point)
            cells.set(points.coordinate(dimension, point) >> 52);
        ASSERT_TRUE(cells.all()) << dimension;
    }
}

TEST(MissingLibraries, ANameThatKernelpadsHeaderLacksIsUnsupportedAndAnyOtherAMistake) {
    const PlaygroundRun run(playground(
        "#include <helper_gl.h>\nint main() {\n glewIsNowhere();\n glow();\n MPI_Init();}", "program = true"));
    using testing::Field;
    EXPECT_THAT(run.report.findings, testing::ElementsAre(Field(&Finding::kind, FindingKind::Unsupported),
                                                          Field(&Finding::kind, FindingKind::Compile),
                                                          Field(&Finding::kind, FindingKind::Compile)));
    EXPECT_THAT(run.findingsText(), HasSubstr("glewIsNowhere of OpenGL"));
}

/// The pixels of a small PPM file that the run wrote.
std::string pictureOf(const PlaygroundRun& run, const std::string& name) {
    const auto file = std::ranges::find(run.report.program.files, name, &WrittenFile::name);
    return file == run.report.program.files.end() ? "no " + name + run.findingsText()
                                                  : file->bytes.substr(file->bytes.find("255\n") + 4);
}

TEST(BookHelpers, DrawIntoFilesWithTheFirstRowAtTheBottom) {
    EXPECT_EQ(pictureOf(PlaygroundRun(programOf("pictures", "'still'")), "bitmap.ppm"), "\1\0\7\1\0\7\0\0\7\0\0\7"s);
    EXPECT_EQ(pictureOf(PlaygroundRun(programOf("pictures", "'moving'")), "frame_01.ppm"), "\1\1\7\1\1\7\0\1\7\0\1\7"s);

    const PlaygroundRun colours(programOf("pictures", "'colours'"));
    EXPECT_EQ(pictureOf(colours, "frame_01.ppm"), "\0\0\0\xFF\0\0\xFF\xFF\xFF"s);
    EXPECT_THAT(colours.report.output, testing::EndsWith("cleaned up\n"));
    EXPECT_EQ(colours.report.program.status, 0);
}

TEST(BookHelpers, ReadWhatTheyWroteAndTheCommandLine) {
    const PlaygroundRun run(programOf("pictures", "'files', '--SIZE=12'"));
    EXPECT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.report.output, "3 x 1: 0.2, 3: 0.2, size 12, 0 1");
}

} // namespace
} // namespace kp
