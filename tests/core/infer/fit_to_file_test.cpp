#include "formats/playground_file.h"
#include "infer/draft/fit_to_file.h"
#include "model/wording.h"
#include "support/input_error.h"

namespace kp {
namespace {

/// The type, the shape and the values, after a buffer that a launch uses (or not) is fitted to a file.
std::string fitted(const std::string& type, const std::string& shape, const DataFileOutline& file, bool isUsed = true) {
    Setup setup =
        parseSetup("format = 1\nvalues = { m = 1, n = 1 }\nbuffers.a = { type = '" + type + "', shape = [" + shape +
                   "], init = 0 }\nlaunch = [{ kernel = 'k', args = [" + (isUsed ? "'a'" : "") + "] }]\n")
            .setup;
    BufferSpec& buffer = setup.buffers.at(0);
    const Type present = builtinType(type).value();
    fitBufferToFile(setup, buffer, &present, "data", file);
    EXPECT_TRUE(buffer.init.empty());
    EXPECT_EQ(buffer.file, "data");
    return buffer.type + "[" + joined(buffer.shape, ",") + "] m=" + setup.values[0].value +
           " n=" + setup.values[1].value;
}

TEST(FitToFile, NamedExtentsFollowTheFile) {
    EXPECT_EQ(fitted("float", "'m', 'n'", {{3, 4}}), "float[m,n] m=3 n=4");
    EXPECT_EQ(fitted("float", "'n', 'n'", {{4, 4}}), "float[n,n] m=1 n=4");
    EXPECT_EQ(fitted("float", "'n', 'n'", {{3, 4}}), "float[3,4] m=1 n=1");
    EXPECT_EQ(fitted("float", "'n'", {{3, 4}}), "float[n] m=1 n=12");
    EXPECT_EQ(fitted("float", "9", {{2, 3, 4, 5}}), "float[6,4,5] m=1 n=1");
}

TEST(FitToFile, ATypeThatALaunchUsesStaysWhereItCan) {
    EXPECT_EQ(fitted("float", "9", {{5}, Scalar::F64}), "float[5] m=1 n=1");
    EXPECT_EQ(fitted("float", "9", {{5}, Scalar::F64}, false), "double[5] m=1 n=1");
    EXPECT_EQ(fitted("int", "9", {{5}, Scalar::F64}), "double[5] m=1 n=1");
    EXPECT_EQ(fitted("float2", "9", {{5, 2}}), "float2[5] m=1 n=1");
    EXPECT_EQ(fitted("float2", "9", {{5, 3}}), "float[5,3] m=1 n=1");
}

TEST(FitToFile, APicturesChannelsAreNoAxis) {
    const DataFileOutline picture{.shape = {3, 4, 3}, .scalar = Scalar::U8, .isImage = true};
    EXPECT_EQ(fitted("float", "9", picture), "float[3,4] m=1 n=1");
    EXPECT_EQ(fitted("float", "9", picture, false), "uchar4[3,4] m=1 n=1");
    EXPECT_EQ(fitted("float", "'m', 'n', 4", picture), "float[m,n,4] m=3 n=4");
}

TEST(FitToFile, WhatCannotFitIsRefused) {
    EXPECT_THAT([] { fitted("float", "9", {.shape = {5}, .structFields = 3}); }, isRefusedWith("structs of 3 numbers"));
    EXPECT_THAT([] { fitted("float", "9", {{0, 3}}); }, isRefusedWith("no numbers"));
}

} // namespace
} // namespace kp
