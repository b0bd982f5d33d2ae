// Properties that hold for any input. Those of playground files and pastes stand with their other tests.
#include "expression/expression.h"
#include "formats/data/csv.h"
#include "formats/data/npy.h"
#include "platform/format.h"
#include "support/property.h"
#include "worker/encoding.h"

#include <cmath>

namespace kp {
namespace {

int anyBelow(int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); }
std::uint64_t anyBits() { return *rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()); }

struct AnyBuffer {
    BufferLayout layout;
    std::vector<std::byte> bytes;
};

AnyBuffer anyBuffer() {
    constexpr const char* types[] = {"char",   "uint16_t", "int",    "unsigned", "long long",
                                     "__half", "float",    "double", "uchar3",   "float2"};
    AnyBuffer buffer{{.type = *builtinType(types[anyBelow(std::size(types))])}};
    for (int axes = 1 + anyBelow(3); axes > 0; --axes)
        buffer.layout.shape.push_back(1 + anyBelow(3));
    buffer.bytes.resize(buffer.layout.denseBytes());
    for (std::byte& byte : buffer.bytes)
        byte = static_cast<std::byte>(anyBelow(256));
    return buffer;
}

TEST(RoundTrip, AnyBufferComesBackFromNpy) {
    expectAlways([] {
        const auto [layout, bytes] = anyBuffer();
        NumberTable table =
            readNpy(npyHeader(layout).append(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
        RC_ASSERT_FALSE(table.bytes != bytes);
        RC_ASSERT_FALSE(table.leaf.scalar != layout.type.scalar);
        table.shape.resize(table.shape.size() - (layout.type.kind == Type::Kind::Vector));
        RC_ASSERT(table.shape == layout.shape);
    });
}

TEST(RoundTrip, AnyBufferComesBackFromCsv) {
    expectAlways([] {
        const auto [layout, bytes] = anyBuffer();
        const std::vector<Leaf> leaves = leavesOf(layout.type);
        const std::string text = writeCsv(layout, bytes);
        RC_LOG(text);
        const NumberTable table = readCsv(text, layout.elements() * std::ssize(leaves));
        RC_ASSERT(table.count() == layout.elements() * leaves.size());
        std::vector<std::byte> element(layout.type.size);
        for (std::size_t index = 0; index < table.count(); ++index) {
            const Leaf& leaf = leaves[index % leaves.size()];
            const Number saved = loadLeaf(leaf, &bytes[index / leaves.size() * layout.type.size]);
            storeLeaf(leaf, element.data(), table.at(index));
            const Number read = loadLeaf(leaf, element.data());
            RC_ASSERT(read.bits == saved.bits || (std::isnan(read.real()) && std::isnan(saved.real())));
        }
    });
}

TEST(RoundTrip, AnyReportComesBackFromAWorker) {
    expectAlways([] {
        Report sent{.output = *rc::gen::arbitrary<std::string>(),
                    .loop = {.iterations = static_cast<std::int64_t>(anyBits())}};
        sent.times.kernelMilliseconds = *rc::gen::arbitrary<double>();
        sent.findings.resize(anyBelow(4));
        for (Finding& finding : sent.findings) {
            finding.message = *rc::gen::arbitrary<std::string>();
            if (anyBelow(2) == 0)
                finding.thread = *rc::gen::arbitrary<Dim3>();
        }
        const Report received = std::get<Report>(worker::decode(worker::encode(sent)));
        RC_ASSERT(received.output == sent.output);
        RC_ASSERT(received.loop.iterations == sent.loop.iterations);
        RC_ASSERT(received.times.kernelMilliseconds == sent.times.kernelMilliseconds);
        RC_ASSERT(std::ranges::equal(received.findings, sent.findings, [](const Finding& a, const Finding& b) {
            return a.message == b.message && a.thread == b.thread;
        }));
    });
}

/// An expression, and what this compiler makes of it.
struct Worked {
    std::string text;
    std::int64_t value = 0;
    int precedence = 100;
};

struct Operator {
    const char* text;
    int precedence;
    std::int64_t (*apply)(std::int64_t, std::int64_t);
};

#define OPERATOR(mark, precedence)                                                                                     \
    Operator {                                                                                                         \
        #mark, precedence, [](std::int64_t a, std::int64_t b) -> std::int64_t { return a mark b; }                     \
    }
constexpr Operator operators[] = {OPERATOR(||, 1), OPERATOR(&&, 2), OPERATOR(|, 3), OPERATOR(^, 4),  OPERATOR(&, 5),
                                  OPERATOR(==, 6), OPERATOR(!=, 6), OPERATOR(<, 7), OPERATOR(>=, 7), OPERATOR(+, 8),
                                  OPERATOR(-, 8),  OPERATOR(*, 9),  OPERATOR(/, 9), OPERATOR(%, 9)};
#undef OPERATOR

/// With only the brackets that C needs. Sixteen numbers below ten cannot overflow.
Worked anyExpression(int depth, std::int64_t i) {
    const auto operand = [&](int precedence) {
        Worked inner = anyExpression(depth - 1, i);
        inner.text = inner.precedence < precedence ? "(" + inner.text + ")" : inner.text;
        return inner;
    };
    const int form = depth == 0 ? anyBelow(2) : 2 + anyBelow(8);
    if (form == 0)
        return {"i", i};
    if (form == 1) {
        const int digit = anyBelow(10);
        return {std::to_string(digit), digit};
    }
    if (form == 2) {
        const Worked inner = operand(10);
        return {"- " + inner.text, -inner.value, 10};
    }
    if (form == 3) {
        const Worked test = operand(1), first = operand(0), second = operand(0);
        return {formatted("{} ? {} : {}", test.text, first.text, second.text), test.value ? first.value : second.value,
                0};
    }
    const Operator& mark = operators[anyBelow(std::size(operators))];
    const Worked left = operand(mark.precedence), right = operand(mark.precedence + 1);
    if (right.value == 0 && mark.precedence == 9)
        return {"(" + left.text + ")", left.value};
    return {formatted("{} {} {}", left.text, mark.text, right.text), mark.apply(left.value, right.value),
            mark.precedence};
}

TEST(RoundTrip, AnyIntegerExpressionMeansWhatItMeansInC) {
    expectAlways([] {
        const std::int64_t i = anyBelow(19) - 9;
        const Worked expected = anyExpression(4, i);
        RC_LOG(expected.text);
        const Expression parsed =
            Expression::parse(expected.text, {.value = [](std::string_view) { return Expression::variable(0); }});
        RC_ASSERT(parsed.evaluate({.columns = {{i}}}).integer() == expected.value);
    });
}

} // namespace
} // namespace kp
