// The parts of an exported main() that make, fill and judge the buffers.
#include "formats/data/data_file.h"
#include "model/wording.h"
#include "plan/buffer_uses.h"
#include "platform/format.h"
#include "run/mismatch.h"
#include "share/main_writer.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kp {

namespace {

constexpr std::int64_t mostListedNumbers = 4 << 20;
constexpr std::size_t listWidth = 100;
constexpr std::int64_t shownNumbers = 8;
constexpr std::size_t texturePitchAlignment = 32;

bool isPadded(const BufferLayout& layout) { return layout.pitch != layout.columns(); }

/// A type that holds every number of an element.
Scalar commonScalar(std::span<const Leaf> leaves) {
    const Scalar first = leaves[0].scalar;
    if (std::ranges::all_of(leaves, [&](const Leaf& leaf) { return leaf.scalar == first; }))
        return isFloating(first) && first != Scalar::F64 ? Scalar::F32 : first;
    return std::ranges::any_of(leaves, isFloating, &Leaf::scalar) ? Scalar::F64 : Scalar::I64;
}

std::string listed(Number number, Scalar type) {
    if (type != Scalar::F32 || !std::isfinite(number.real()))
        return cTextOf(type == Scalar::F64   ? Number::of(number.real())
                       : type == Scalar::I64 ? Number::of(number.integer())
                                             : number)
            .text;
    const std::string text = formatNumber(number, Scalar::F32);
    return text + (text.find_first_of(".e") == std::string::npos ? ".f" : "f");
}

} // namespace

std::string MainWriter::bytesOf(int buffer, const std::string& count) const {
    return formatted("{} * sizeof({})", count, m_setup.buffers[buffer].type);
}

std::string MainWriter::storedCount(int buffer) {
    return isPadded(m_plan.buffers[buffer].layout)
               ? formatted("{} * {}", m_formulas.count(buffer, 1), m_formulas.pitch(buffer).within(CText::unary))
               : m_formulas.count(buffer);
}

void MainWriter::allocate(int buffer) {
    const std::string& type = m_setup.buffers[buffer].type;
    const std::string& name = m_formulas.nameOfBuffer("d", buffer);
    line(formatted("{}* {};", type, name));
    line(formatted("KP_CHECK(cudaMalloc(&{}, {}));", name, bytesOf(buffer, storedCount(buffer))));
    if (m_rowTables.contains(buffer))
        line(formatted("{}** {} = kp::rowTable({}, {}, {});", type, m_formulas.nameOfBuffer("rows", buffer), name,
                       m_formulas.rows(buffer).text, m_formulas.pitch(buffer).text));
}

void MainWriter::declareTexture(int texture) {
    const auto& [buffer, settings, reference] = m_plan.textures[texture];
    const BufferLayout& layout = m_plan.buffers[buffer].layout;
    const bool isFlat = settings.dimensions == 1;
    const bool isAligned = layout.pitch * layout.type.size % texturePitchAlignment == 0;
    std::string format;
    for (int channel = 0; channel < 4; ++channel)
        format += formatted("{}, ", channel < settings.channels ? 8 * sizeOf(settings.scalar) : 0);
    const std::string pitch = formatted("(size_t){}", m_formulas.pitch(buffer).within(CText::unary));
    const std::string row =
        isFlat && layout.shape.size() > 1 ? formatted("{} * ({})", pitch, m_formulas.count(buffer, 1)) : pitch;
    const std::string extents =
        isFlat ? row + ", 0"
               : formatted("(size_t){}, (size_t){}", m_formulas.columns(buffer).within(CText::unary),
                           m_formulas.rows(buffer).within(CText::unary));
    constexpr std::string_view modes[] = {"Clamp", "Border", "Wrap", "Mirror"};
    line(formatted("kp::Texture {}{{cudaResourceType{}, {{{}cudaChannelFormatKind{}}},",
                   m_formulas.name("tex_" + m_setup.textures[texture].name),
                   settings.isFetchOnly() ? "Linear"
                   : !isFlat && isAligned ? "Pitch2D"
                                          : "Array",
                   format,
                   isFloating(settings.scalar) ? "Float"
                   : isSigned(settings.scalar) ? "Signed"
                                               : "Unsigned"));
    line(formatted("    {}, {},", extents, bytesOf(buffer, row)));
    line(formatted("    cudaAddressMode{}, cudaFilterMode{}, cudaReadMode{}, {}}};",
                   modes[static_cast<int>(settings.addressing[0])], settings.linearFilter ? "Linear" : "Point",
                   settings.readsAsUnitFloat ? "NormalizedFloat" : "ElementType", settings.normalizedCoordinates));
}

std::string MainWriter::textureHandle(int texture) {
    return formatted("{}.of({})", m_formulas.name("tex_" + m_setup.textures[texture].name),
                     m_formulas.nameOfBuffer("d", m_plan.textures[texture].buffer));
}

void MainWriter::hostArray(std::string_view prefix, int buffer) {
    m_hostArrays.push_back(m_formulas.nameOfBuffer(prefix, buffer));
    line(formatted("{0}* {1} = kp::zeroed<{0}>({2});", m_setup.buffers[buffer].type, m_hostArrays.back(),
                   m_formulas.count(buffer)));
}

void MainWriter::overCells(int buffer, const std::vector<std::string>& statements) {
    const std::string& index = m_formulas.name("i");
    const std::string body = joined(statements, " ");
    const std::vector<Token> tokens = lex(body);
    const auto uses = [&](const std::string& coordinate) {
        const std::string& name = m_formulas.name(coordinate);
        return std::ranges::adjacent_find(tokens, [&](const Token& before, const Token& token) {
                   return before.text != "." && token.text == name;
               }) != tokens.end();
    };
    const std::string columns = m_formulas.columns(buffer).within(CText::unary);
    const std::string rows = m_formulas.rows(buffer).within(CText::unary);
    const bool hasLayers = m_plan.buffers[buffer].layout.shape.size() > 2;
    open(formatted("for (long long {0} = 0; {0} < {1}; ++{0})", index, m_formulas.count(buffer)));
    if (uses("x"))
        line(formatted("const long long {} = {} % {};", m_formulas.name("x"), index, columns));
    if (uses("y"))
        line(formatted("const long long {} = {} / {}{};", m_formulas.name("y"), index, columns,
                       hasLayers ? " % " + rows : ""));
    if (uses("z"))
        line(formatted("const long long {} = {} / {} / {};", m_formulas.name("z"), index, columns, rows));
    for (const std::string& statement : statements)
        line(statement);
    close();
}

void MainWriter::fill(int buffer, const std::string& folder) {
    const BufferPlan& plan = m_plan.buffers[buffer];
    const BufferLayout& layout = plan.layout;
    if (!plan.init && plan.data.empty() && plan.file.empty()) {
        if (plan.isReadByOthers)
            hostArray("h", buffer);
        if (isUnsetOutput(m_plan, buffer))
            line(formatted("KP_CHECK(cudaMemset({}, {:#x}, {})); // So that an unwritten cell shows.",
                           m_formulas.nameOfBuffer("d", buffer), std::to_integer<int>(unwrittenMark),
                           bytesOf(buffer, storedCount(buffer))));
        return;
    }
    section(formatted("Fill {}.", layout.name));
    hostArray("h", buffer);
    if (plan.init) {
        const std::string element = formatted("{}[{}]", m_formulas.nameOfBuffer("h", buffer), m_formulas.name("i"));
        std::vector<std::string> statements;
        statements.reserve(plan.init->size());
        for (const Assignment& assignment : *plan.init)
            statements.push_back(formatted("{} = {};", withPath(element, assignment.leaf),
                                           valueOf(assignment, layout.type, 0, {.buffer = buffer})));
        overCells(buffer, statements);
    } else if (plan.file.empty()) {
        const std::vector<Leaf> leaves = leavesOf(layout.type);
        std::vector<std::byte> elements(layout.denseBytes());
        for (std::size_t at = 0; at < plan.data.size(); ++at)
            storeLeaf(leaves[at % leaves.size()], &elements[at / leaves.size() * layout.type.size], plan.data[at]);
        fillFromNumbers(buffer, elements);
    } else if (layout.elements() * std::ssize(leavesOf(layout.type)) > mostListedNumbers) {
        throw InputError(formatted("{} has over {} numbers, which are too many to write into a program", plan.file,
                                   withCommas(mostListedNumbers)));
    } else {
        fillFromNumbers(buffer, loadDataFile(layout, folder, plan.file));
    }
    upload(buffer);
}

void MainWriter::fillFromNumbers(int buffer, std::span<const std::byte> elements) {
    const Type& type = m_plan.buffers[buffer].layout.type;
    const std::vector<Leaf> leaves = leavesOf(type);
    const Scalar scalar = commonScalar(leaves);
    const std::string& list = m_formulas.nameOfBuffer("data", buffer);
    line(formatted("static const {} {}[] = {{", cNameOf(scalar), list));
    std::string row;
    for (std::size_t offset = 0; offset < elements.size(); offset += type.size) {
        for (const Leaf& leaf : leaves)
            row += formatted(" {},", listed(loadLeaf(leaf, &elements[offset]), scalar));
        if (row.size() > listWidth || offset + type.size == elements.size())
            line("   " + std::exchange(row, {}));
    }
    line("};");
    const std::string& index = m_formulas.name("i");
    std::vector<std::string> statements;
    for (std::size_t at = 0; at < leaves.size(); ++at) {
        const std::string place =
            withPath(formatted("{}[{}]", m_formulas.nameOfBuffer("h", buffer), index), leaves[at]);
        const std::string number = leaves.size() == 1 ? formatted("{}[{}]", list, index)
                                                      : formatted("{}[{} * {} + {}]", list, leaves.size(), index, at);
        const bool mayBeEnum = type.kind == Type::Kind::Struct && !isFloating(leaves[at].scalar);
        if (!leaves[at].isPointer)
            statements.push_back(formatted("{} = {};", place, mayBeEnum ? formatted("kp::cast({})", number) : number));
    }
    overCells(buffer, statements);
}

void MainWriter::upload(int buffer) {
    const std::string& device = m_formulas.nameOfBuffer("d", buffer);
    const std::string& host = m_formulas.nameOfBuffer("h", buffer);
    if (!isPadded(m_plan.buffers[buffer].layout)) {
        line(formatted("KP_CHECK(cudaMemcpy({}, {}, {}, cudaMemcpyHostToDevice));", device, host,
                       bytesOf(buffer, m_formulas.count(buffer))));
        return;
    }
    line(formatted("KP_CHECK(cudaMemcpy2D({0}, {1}, {2}, {3}, {3}, {4}, cudaMemcpyHostToDevice));", device,
                   bytesOf(buffer, m_formulas.pitch(buffer).within(10)), host,
                   bytesOf(buffer, m_formulas.columns(buffer).within(10)), m_formulas.count(buffer, 1)));
}

void MainWriter::download(std::string_view prefix, int buffer) {
    const std::string& device = m_formulas.nameOfBuffer("d", buffer);
    const std::string& host = m_formulas.nameOfBuffer(prefix, buffer);
    if (!isPadded(m_plan.buffers[buffer].layout)) {
        line(formatted("KP_CHECK(cudaMemcpy({}, {}, {}, cudaMemcpyDeviceToHost));", host, device,
                       bytesOf(buffer, m_formulas.count(buffer))));
        return;
    }
    line(formatted("KP_CHECK(cudaMemcpy2D({2}, {3}, {0}, {1}, {3}, {4}, cudaMemcpyDeviceToHost));", device,
                   bytesOf(buffer, m_formulas.pitch(buffer).within(10)), host,
                   bytesOf(buffer, m_formulas.columns(buffer).within(10)), m_formulas.count(buffer, 1)));
}

void MainWriter::copyToSymbol(const SymbolPlan& symbol) {
    // An uninitialised buffer has nothing to give.
    if (std::ranges::count(m_hostArrays, m_formulas.nameOfBuffer("h", symbol.buffer)) == 0)
        return;
    line(formatted("KP_CHECK(cudaMemcpyToSymbol({}, {}, {}));",
                   std::ranges::find(m_program.variables, symbol.symbol, &Variable::symbol)->name,
                   m_formulas.nameOfBuffer("h", symbol.buffer),
                   bytesOf(symbol.buffer, m_formulas.count(symbol.buffer))));
}

void MainWriter::show(int buffer) {
    const BufferLayout& layout = m_plan.buffers[buffer].layout;
    section(formatted("Fetch {}, and show how it begins.", layout.name));
    hostArray("result", buffer);
    download("result", buffer);
    std::vector<Leaf> leaves = leavesOf(layout.type);
    std::erase_if(leaves, [](const Leaf& leaf) { return leaf.isPointer; });
    if (leaves.empty())
        return;
    leaves.resize(std::min<std::size_t>(leaves.size(), shownNumbers));
    const std::string& index = m_formulas.name("i");
    line(formatted(R"(printf("{}:");)", layout.name));
    open(formatted("for (long long {0} = 0; {0} < {1} && {0} < {2}; ++{0})", index, shownNumbers / std::ssize(leaves),
                   m_formulas.count(buffer)));
    for (const Leaf& leaf : leaves) {
        const Scalar type = isFloating(leaf.scalar)      ? Scalar::F64
                            : leaf.scalar == Scalar::U64 ? Scalar::U64
                                                         : Scalar::I64;
        line(formatted(R"(printf(" %{}", ({}){});)",
                       type == Scalar::F64   ? "g"
                       : type == Scalar::U64 ? "llu"
                                             : "lld",
                       cNameOf(type),
                       withPath(formatted("{}[{}]", m_formulas.nameOfBuffer("result", buffer), index), leaf)));
    }
    close();
    line(R"(printf("\n");)");
}

CText MainWriter::conditionOfExpect(int buffer, const Assignment& leaf) {
    const Formula& condition = m_plan.buffers[buffer].expectWhere.value();
    const Scalar own = condition.expression.kind() == Number::Kind::Real ? Scalar::F64 : Scalar::I64;
    return m_formulas.write(condition, own, {.buffer = buffer, .leaf = &leaf});
}

void MainWriter::compare(int buffer) {
    const BufferPlan& plan = m_plan.buffers[buffer];
    if (plan.expect.empty())
        return;
    const std::string element = formatted("{}[{}]", m_formulas.nameOfBuffer("result", buffer), m_formulas.name("i"));
    const std::string_view indent = plan.expectWhere ? "    " : "";
    std::vector<std::string> measurements;
    std::vector<std::string> comparisons;
    for (const Assignment& assignment : plan.expect) {
        const Place place{.buffer = buffer, .leaf = &assignment};
        const Scalar scalar = assignment.leaf.scalar;
        const bool needsSize = isFloating(scalar) && !plan.tolerance;
        if (plan.expectWhere) {
            comparisons.push_back(formatted("if ({})", conditionOfExpect(buffer, assignment).text));
            if (needsSize)
                measurements.push_back(comparisons.back());
        }
        const std::string expected = m_formulas.write(assignment.value, scalar, place).text;
        const Tolerance tolerance = toleranceOf(m_plan, plan, assignment, {});
        std::string allowance = formatted("{}", tolerance.relative);
        if (needsSize) {
            const std::string& size = m_formulas.name("size_of_" + plan.layout.name, "leaf " + assignment.leaf.path);
            line(formatted("kp::TypicalSize {};", size));
            measurements.push_back(formatted("{}{}.add((double)({}));", indent, size, expected));
            const std::optional<CText> rounding =
                m_formulas.writeRoundingError(assignment.value, precisionOf(m_plan, assignment), place);
            const std::string least = formatted("{:.3g}", tolerance.least);
            allowance += formatted(", {}.value(), {}", size,
                                   rounding ? formatted("fmax({}, {})", least, rounding->text) : least);
        }
        const std::string_view type = isFloating(scalar) ? "double" : cNameOf(scalar);
        comparisons.push_back(formatted("{}{} += !kp::agrees<{}>(({}){}, {}, {});", indent,
                                        m_formulas.name("mismatches"), type, type, withPath(element, assignment.leaf),
                                        expected, allowance));
    }
    if (!measurements.empty())
        overCells(buffer, measurements);
    overCells(buffer, comparisons);
}

} // namespace kp
