#include "formats/data/csv.h"
#include "formats/data/data_file.h"
#include "formats/data/exif.h"
#include "formats/data/image.h"
#include "formats/data/jpeg_tables.h"
#include "formats/data/npy.h"
#include "support/input_error.h"
#include "support/scratch_folder.h"

#include <cmath>

namespace kp {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> numbersOf(const NumberTable& table) {
    std::vector<double> numbers(table.count());
    for (std::size_t k = 0; k < numbers.size(); ++k)
        numbers[k] = table.at(k).real();
    return numbers;
}

BufferLayout layoutOf(std::string_view type, std::vector<std::int64_t> shape) {
    return {.type = *builtinType(type), .shape = std::move(shape)};
}

/// Version 1, by the format's specification.
std::string npyFile(const std::string& header, const std::string& data) {
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

TEST(Npy, IsWrittenAsNumPySpecifies) {
    const std::vector<float> values{1, 2, 3, 4, 5, 6};
    const std::string file =
        npyHeader(layoutOf("float2", {3})).append(reinterpret_cast<const char*>(values.data()), 24);
    EXPECT_THAT(file,
                testing::StartsWith("\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }"s));
    EXPECT_EQ(file.size(), 128 + 24);
    EXPECT_EQ(file[127], '\n');
    EXPECT_THAT(numbersOf(readNpy(file)), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Npy, AStructKeepsItsPadding) {
    const Type pair{.kind = Type::Kind::Struct,
                    .size = 16,
                    .fields = {{"tag", 0, *builtinType("char")}, {"mass", 8, *builtinType("double")}}};
    const std::string file = npyHeader({.type = pair, .shape = {2}}) + std::string(32, '\0');
    EXPECT_THAT(file, HasSubstr("[('tag', '|i1'), ('', '|V7'), ('mass', '<f8')]"));
    EXPECT_TRUE(readNpy(file).holdsStructs());
    EXPECT_EQ(readNpy(file).bytes.size(), 32);
}

TEST(Npy, ReadsBigEndianAndFortranOrder) {
    const NumberTable table = readNpy(
        npyFile("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n", "\0\1\0\4\0\2\0\5\1\0\xFF\xFF"s));
    EXPECT_THAT(table.shape, ElementsAre(2, 3));
    EXPECT_THAT(numbersOf(table), ElementsAre(1, 2, 256, 4, 5, -1));
}

TEST(Npy, AComplexNumberIsOneMoreAxis) {
    const NumberTable table =
        readNpy(npyFile("{'descr': '>c8', 'fortran_order': False, 'shape': (1,), }\n", "\x3F\x80\0\0\xC0\0\0\0"s));
    EXPECT_THAT(table.shape, ElementsAre(1, 2));
    EXPECT_THAT(numbersOf(table), ElementsAre(1, -2));
}

TEST(Npy, StructsAreConvertedByTheNamesOfTheirFieldsOrElseByPlace) {
    const ScratchFolder folder;
    const auto load = [&](const std::string& fields) {
        folder.write("a.npy", npyFile("{'descr': [" + fields + "], 'fortran_order': False, 'shape': (2,), }\n",
                                      "\1\0\2\0\3\4"s));
        return numbersOf(
            {.leaf = {.scalar = Scalar::F32}, .bytes = loadDataFile(layoutOf("float2", {2}), folder.path(), "a.npy")});
    };
    EXPECT_THAT(load("('y', '>i2'), ('x', '|u1')"), ElementsAre(2, 256, 4, 3));
    EXPECT_THAT(load("('', '|V1'), ('v', '|u1', (2,))"), ElementsAre(0, 2, 3, 4));
    EXPECT_THAT([&] { load("('v', '|u1', (3,))"); }, isRefusedWith("holds 3 numbers, but a float2 holds 2"));
}

TEST(Npy, DamageIsNamed) {
    const auto header = [](const std::string& type, const std::string& shape) {
        return npyFile("{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + "), }\n", "12345678");
    };
    const std::pair<std::string, const char*> damaged[] = {
        {"1,2,3\n4,5,6\n7,8,9\n", "no .npy file"},
        {header("<f4", "3,"), "cut off"},
        {header("<f4", "4611686018427387904, 4"), "cut off"},
        {header("<f4", "-1,"), "no valid shape"},
        {header("<U2", "1,"), "type U2"},
        {header("<f4", "[2,"), "header is damaged"},
        {header("<f4", "2,").substr(0, 30), "ends inside its header"},
    };
    for (const auto& [file, words] : damaged)
        EXPECT_THAT([&] { readNpy(file); }, isRefusedWith(words)) << words;
}

TEST(Csv, GivesTheSameNumbersHoweverItWasSaved) {
    for (const std::string_view file : {
             "1.5,-2,1200\n4,0.25,6\n",
             "\uFEFF1.5,-2,1200\r\n4,0.25,6",
             "1,5;-2;1200\n4;0,25;6\n",
             "1,5;-2;1.200,0\n4;0,25;6\n",
             "```csv\n1.5,-2,1200\n4,0.25,6\n```\n",
             "1.5\t-2\t1200\n4\t0.25\t6\n",
             "  1.5  -2  1.2e3\n  4  .25  +6\n",
             "Plate, run 3\n\nleft,middle,right\n1.5, -2, \"1,200\"\n,,\n4,0.25,6,\n\n",
             ",0,1,2\n0,1.5,-2,1200\n1,4,0.25,6\n",
             "\"\";\"V1\";\"V2\";\"V3\"\n\"1\";1,5;-2;1200\n\"2\";4;0,25;6\n",
             "sep=;\n# measured\n;1.5;\u22122;1200\n;4;0.25;6\n",
         }) {
        const NumberTable table = readCsv(file, 6);
        EXPECT_THAT(table.shape, ElementsAre(2, 3)) << file;
        EXPECT_THAT(numbersOf(table), ElementsAre(1.5, -2, 1200, 4, 0.25, 6)) << file;
    }
}

TEST(Csv, TheBuffersSizeTellsADecimalCommaFromASeparator) {
    EXPECT_THAT(numbersOf(readCsv("1,5\n2,25\n", 2)), ElementsAre(1.5, 2.25));
    EXPECT_THAT(numbersOf(readCsv("1,5\n2,25\n", 4)), ElementsAre(1, 5, 2, 25));
}

TEST(Csv, WhatIsDoubtfulOrBrokenIsRefusedWithItsLine) {
    const std::pair<const char*, const char*> files[] = {
        {"1;2\n1.234;4\n", "line 2: the mark in 1.234"},
        {"1,2\n3,x\n", "line 2, column 2: x is not a number"},
        {"1,2\n,4\n", "line 2, column 1: the cell is empty"},
        {"1,2\n\n3\n", "line 3 has 1 number"},
        {"N/A,2\n3,4\n", "line 1 counts as a header, because N/A is not a number"},
        {"1,2\n#DIV/0!,4\n", "line 2, column 1: #DIV/0! is not a number"},
        {"a,b\n", "no row"},
    };
    for (const auto& [file, words] : files)
        EXPECT_THAT([&] { readCsv(file, 4); }, isRefusedWith(words)) << file;
}

TEST(Csv, WhatIsWrittenReadsBackExactly) {
    const std::vector<float> values{0.1F, -1e-30F, 16777216, -INFINITY};
    const std::string file = writeCsv(layoutOf("float", {2, 2}), std::as_bytes(std::span(values)));
    EXPECT_THAT(file, testing::StartsWith("0.1,-1e-30\n"));
    const std::vector<double> numbers = numbersOf(readCsv(file, 4));
    EXPECT_EQ(std::vector<float>(numbers.begin(), numbers.end()), values);
    EXPECT_EQ(readCsv("9007199254740993\n", 1).at(0).integer(), 9007199254740993);
}

TEST(Image, APngReadsBackAsColourOrGrey) {
    const std::vector<std::uint32_t> pixels{0xFF102030, 0xFFFFFFFF};
    const std::string file = writePng(2, 1, pixels);
    EXPECT_THAT(readImage(file, 3).shape, ElementsAre(1, 2, 3));
    EXPECT_THAT(numbersOf(readImage(file, 4)), ElementsAre(0x10, 0x20, 0x30, 255, 255, 255, 255, 255));
    EXPECT_THAT(numbersOf(readImage(file, 1)), ElementsAre(29, 255));
    EXPECT_THAT([&] { readImage(file.substr(0, 40), 3); }, isRefusedWith("cannot be read as"));
}

TEST(Image, SixteenBitsAreKeptUnlessTheBufferHoldsBytes) {
    const ScratchFolder folder;
    // Two grey pixels, 258 and 65535.
    folder.write(
        "deep.png",
        "\x89\x50\x4E\x47\x0D\x0A\x1A\x0A\x00\x00\x00\x0D\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00\x00\x01\x10\x00\x00\x00\x00\x81\xD9\xFC\x15\x00\x00\x00\x0D\x49\x44\x41\x54\x78\x9C\x63\x60\x64\xFA\xFF\x1F\x00\x03\x0C\x02\x02\x1B\x01\xAD\xB7\x00\x00\x00\x00\x49\x45\x4E\x44\xAE\x42\x60\x82"s);
    EXPECT_THAT(numbersOf({.leaf = {.scalar = Scalar::F32},
                           .bytes = loadDataFile(layoutOf("float", {1, 2}), folder.path(), "deep.png")}),
                ElementsAre(258, 65535));
    EXPECT_THAT(numbersOf({.bytes = loadDataFile(layoutOf("uint8_t", {1, 2}), folder.path(), "deep.png")}),
                ElementsAre(1, 255));
    EXPECT_EQ(outlineDataFile(folder.pathOf("deep.png"), 0).scalar, Scalar::U16);
}

/// The buffer's numbers as text, from a file with this name and content.
std::vector<std::string> loaded(const std::string& name, const std::string& file, const BufferLayout& layout) {
    const ScratchFolder folder;
    folder.write(name, file);
    const std::vector<std::byte> bytes = loadDataFile(layout, folder.path(), name);
    std::vector<std::string> elements;
    for (std::size_t at = 0; at < bytes.size(); at += layout.type.size)
        elements.push_back(formatElement(leavesOf(layout.type), &bytes[at]));
    return elements;
}

TEST(DataFile, NumbersThatDoNotFitTheTypeAreRefused) {
    const std::array<const char*, 4> cases[] = {
        {"unsigned char", "255", "256", "it has 256 in column 2 of its row 1 of numbers, but the buffer's type"},
        {"unsigned", "4294967295", "-1", "holds 0 to 4294967295"},
        {"int", "-2147483648.0", "2147483648", "holds -2147483648 to 2147483647"},
        {"int", "1e3", "0.5", "only whole numbers"},
        {"short", "-0", "nan", "only whole numbers"},
        {"long long", "9223372036854775807", "9223372036854775808", "holds -9223372036854775808 to"},
        {"bool", "1", "2", "holds 0 to 1"},
        {"float", "inf", "1e39", "nothing so large"},
        {"__half", "65504", "70000", "nothing so large"}};
    for (const auto& [type, fitting, other, words] : cases) {
        const BufferLayout layout = layoutOf(type, {2});
        EXPECT_EQ(loaded("a.csv", "0,"s + fitting, layout).size(), 2) << type;
        EXPECT_THAT([&] { loaded("a.csv", "0,"s + other, layout); }, isRefusedWith(words)) << type << ' ' << other;
    }
    const std::string shorts = npyFile("{'descr': '<i2', 'fortran_order': False, 'shape': (1, 2), }\n", "\1\0\1\1"s);
    EXPECT_THAT([&] { loaded("a.npy", shorts, layoutOf("uchar2", {1})); }, isRefusedWith("it has 257 at [0, 1]"));
}

TEST(DataFile, AxesMayBeJoinedButNotComeInAnotherOrder) {
    const auto load = [](const std::string& shape, const BufferLayout& layout) {
        return loaded(
            "a.npy",
            npyFile("{'descr': '|u1', 'fortran_order': False, 'shape': (" + shape + "), }\n", std::string(72, '\1')),
            layout);
    };
    for (const char* shape : {"4, 6, 3", "24, 3", "4, 18", "72,", "1, 4, 6, 3", "9, 8"})
        EXPECT_EQ(load(shape, layoutOf("uchar3", {4, 6})).size(), 24) << shape;
    for (const char* shape : {"3, 4, 6", "6, 4, 3", "3, 24", "1, 3, 4, 6"}) {
        for (const BufferLayout& layout : {layoutOf("uchar3", {4, 6}), layoutOf("float", {4, 6, 3})})
            EXPECT_THAT([&] { load(shape, layout); }, isRefusedWith("the axes are in another order")) << shape;
    }
    EXPECT_THAT([&] { load("3, 4, 6", layoutOf("uchar3", {24})); }, isRefusedWith("another order"));
}

TEST(Csv, KeepsEveryDigitOfAnInteger) {
    EXPECT_THAT(
        loaded("a.csv", "18446744073709551615\n9007199254740993\n9007199254740995.0\n1e3\n", layoutOf("uint64_t", {4})),
        ElementsAre("18446744073709551615", "9007199254740993", "9007199254740995", "1000"));
    EXPECT_EQ(readCsv("0.5,-9007199254740993\n", 2).at(1).integer(), -9007199254740993);
}

TEST(Csv, HeadingsThatNameTheFieldsDecideTheirOrder) {
    const BufferLayout points = layoutOf("float2", {2});
    EXPECT_THAT(loaded("a.csv", "Y,X\n1,2.5\n3,4\n", points), ElementsAre("{2.5, 1}", "{4, 3}"));
    EXPECT_THAT(loaded("a.csv", "y,t\n1,2.5\n3,4\n", points), ElementsAre("{1, 2.5}", "{3, 4}"));
}

TEST(Image, IsTurnedAsItsExifDataSay) {
    const std::string png =
        writePng({.shape = {2, 3, 1},
                  .bytes = {std::byte{1}, std::byte{2}, std::byte{3}, std::byte{4}, std::byte{5}, std::byte{6}}});
    const auto tiff = [](char tag) { return "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + tag + "\0\0\0"s; };
    const std::vector<double> shown[] = {{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                         {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                         {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
    for (char tag = 1; tag <= 8; ++tag) {
        const std::string file = std::string(png).insert(33, "\0\0\0\x16"s + "eXIf" + tiff(tag) + "sum!");
        EXPECT_EQ(numbersOf(readImage(file, 1)), shown[tag - 1]) << int{tag};
        EXPECT_EQ(readImageHeader(file).shape[0], tag < 5 ? 2 : 3);
    }
    const std::string jpeg = "\xFF\xD8\xFF\xE0\0\4ab\xFF\xE1\0\x1E"s + "Exif\0\0"s + tiff(6);
    EXPECT_TRUE(orientationOf(jpeg).transposes);
    for (std::size_t length = 0; length < jpeg.size() - 4; ++length)
        EXPECT_FALSE(orientationOf(jpeg.substr(0, length)).transposes);
}

TEST(Image, AJpegWithTooManyCodesIsRefused) {
    const std::string table = "\xFF\xC4\0\x13\0"s + std::string(16, '\xF0');
    EXPECT_THAT([&] { readImageHeader("\xFF\xD8" + table); }, isRefusedWith("a table of its codes is damaged"));
    EXPECT_THAT([&] { readImage("\xFF\xD8" + table, 1); }, isRefusedWith("a table of its codes is damaged"));
    // The same bytes mean nothing in a comment.
    EXPECT_FALSE(hasOverlongHuffmanTable("\xFF\xD8\xFF\xFE\0\x17"s + table));
}

TEST(Image, PgmAndPpmAreReadAsBytesOrAsText) {
    for (const std::string& file :
         {"P5 2 1 255\n\n\xC8"s, "P5\r\n2 1\r\n255\r\n\n\xC8"s, "P2\n# by hand\n2 1\n255\n10 200\n"s,
          "P6\n2 1\n255\n\n\n\n\xC8\xC8\xC8"s, "P3 2 1 1023 40 40 40 802 802 802"s})
        EXPECT_THAT(loaded("a.pgm", file, layoutOf("uint8_t", {1, 2})), ElementsAre("10", "200")) << file;
    EXPECT_THAT(loaded("a.pgm", "P5 1 1 65535\n\1\2", layoutOf("float", {1, 1})), ElementsAre("258"));
    EXPECT_THAT(loaded("a.ppm", "P3 1 1 255 1 2 3", layoutOf("uchar4", {1, 1})), ElementsAre("{1, 2, 3, 255}"));
    for (const auto& [file, words] : {std::pair{"P5 2 1 255\nx", "cut off"},
                                      {"P2 2 1 255 1", "cut off"},
                                      {"P2 2 1 9 1 10", "not from 0 to 9"},
                                      {"P5 2 one 255\n", "needs a height"}})
        EXPECT_THAT([&] { loaded("a.pgm", file, layoutOf("uint8_t", {1, 2})); }, isRefusedWith(words)) << file;
}

} // namespace
} // namespace kp
