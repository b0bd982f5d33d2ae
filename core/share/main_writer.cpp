#include "share/main_writer.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

namespace {

constexpr std::int64_t sharedBytesWithoutAsking = 48 << 10;

void noteRowTables(const std::vector<Assignment>& assignments, std::set<int>& buffers) {
    for (const Assignment& assignment : assignments) {
        if (assignment.kind == Assignment::Kind::RowTable)
            buffers.insert(assignment.target);
    }
}

void noteRowTables(const std::vector<LaunchPlan>& launches, std::set<int>& buffers) {
    for (const LaunchPlan& launch : launches) {
        noteRowTables(launch.arguments, buffers);
        noteRowTables(launch.nested, buffers);
    }
}

const Type& leafTypeAt(const Type& type, std::size_t offset) {
    if (type.kind == Type::Kind::Array)
        return leafTypeAt(type.target(), offset % type.target().size);
    for (const Field& field : type.fields) {
        if (offset >= field.offset && offset < field.offset + field.type.size)
            return leafTypeAt(field.type, offset - field.offset);
    }
    return type; // NOLINT(bugprone-return-const-ref-from-parameter): the types belong to the program.
}

} // namespace

MainWriter::MainWriter(const Setup& setup, const Program& program, const Plan& plan, std::string_view source)
    : m_setup(setup), m_program(program), m_plan(plan), m_formulas(setup, program, plan, source) {
    noteRowTables(plan.launches, m_rowTables);
    for (const BufferPlan& buffer : plan.buffers)
        noteRowTables(buffer.init.value_or(std::vector<Assignment>{}), m_rowTables);
    // A table follows its memory through the swaps.
    for (std::size_t round = 0; round < plan.loop.swaps.size(); ++round) {
        for (const auto& [first, second] : plan.loop.swaps) {
            if (m_rowTables.contains(first) || m_rowTables.contains(second))
                m_rowTables.insert({first, second});
        }
    }
}

std::string MainWriter::write(const std::string& folder) {
    const auto buffers = static_cast<int>(m_plan.buffers.size());
    section("Allocate device memory.");
    for (int buffer = 0; buffer < buffers; ++buffer)
        allocate(buffer);
    for (int texture = 0; texture < std::ssize(m_plan.textures); ++texture)
        declareTexture(texture);
    for (const int buffer : m_plan.fillOrder)
        fill(buffer, folder);
    for (const SymbolPlan& symbol : m_plan.symbols)
        copyToSymbol(symbol);
    if (canExportReference(m_plan))
        callReference();

    section("Launch.");
    phase(Phase::Before);
    loop();
    phase(Phase::After);
    line("KP_CHECK(cudaDeviceSynchronize());");

    const bool expects = !m_answered.empty() || std::ranges::any_of(m_plan.buffers, [](const BufferPlan& buffer) {
        return !buffer.expect.empty();
    });
    if (expects)
        line(formatted("long long {} = 0;", m_formulas.name("mismatches")));
    for (int buffer = 0; buffer < buffers; ++buffer) {
        show(buffer);
        m_answered.contains(buffer) ? compareWithReference(buffer) : compare(buffer);
    }

    section("Give the memory back.");
    for (int buffer = 0; buffer < buffers; ++buffer)
        line(formatted("KP_CHECK(cudaFree({}));", m_formulas.nameOfBuffer("d", buffer)));
    for (const int buffer : m_rowTables)
        line(formatted("KP_CHECK(cudaFree({}));", m_formulas.nameOfBuffer("rows", buffer)));
    for (const std::string& array : m_hostArrays)
        line(formatted("free({});", array));
    if (expects)
        line(formatted(R"(printf("%lld mismatches\n", {});)", m_formulas.name("mismatches")));
    line(expects ? formatted("return {} != 0;", m_formulas.name("mismatches")) : "return 0;");

    std::string values;
    for (const std::string& declaration : m_formulas.declarations())
        values += formatted("    {}\n", declaration);
    return formatted("int main() {{\n{}{}}}\n", values, m_text.substr(values.empty()));
}

void MainWriter::line(std::string_view text) { m_text.append(std::size_t{4} * m_depth, ' ').append(text) += '\n'; }

void MainWriter::section(std::string_view comment) {
    m_text += '\n';
    line(formatted("// {}", comment));
}

void MainWriter::open(const std::string& head) {
    line(head.empty() ? "{" : head + " {");
    ++m_depth;
}

void MainWriter::close() {
    --m_depth;
    line("}");
}

void MainWriter::loop() {
    const LoopPlan& plan = m_plan.loop;
    const bool watches = plan.watch && plan.until && !plan.measure;
    if (watches) {
        hostArray("now", *plan.watch);
        hostArray("before", *plan.watch);
        download("before", *plan.watch);
    }
    const std::string& iteration = m_formulas.name("iteration", "slot 0");
    const bool repeats = plan.count != 1 || plan.launchesVary || plan.until || plan.measure;
    if (repeats) {
        const CText count = m_formulas.write(m_setup.loop.count.empty() ? "1" : m_setup.loop.count, Scalar::I64);
        open(formatted("for (long long {0} = 0; {0} < {1}; ++{0})", iteration, count.within(8)));
    }
    phase(Phase::Loop);
    for (const auto& [first, second] : plan.swaps) {
        for (const std::string_view prefix : {"d", "rows"}) {
            if (prefix == "d" || m_rowTables.contains(first))
                line(formatted("std::swap({}, {});", m_formulas.nameOfBuffer(prefix, first),
                               m_formulas.nameOfBuffer(prefix, second)));
        }
    }
    if (watches || plan.measure) {
        const std::string measure = watches ? measureChange(*plan.watch) : m_formulas.name("measure");
        if (!watches)
            line(formatted("const double {} = {};", measure,
                           m_formulas.write(*plan.measure, Scalar::F64, {.variables = {"iteration"}}).text));
        const std::string below =
            plan.until ? formatted("{} < {} || ", measure, m_formulas.write(m_setup.loop.until, Scalar::F64).within(8))
                       : "";
        open(formatted("if ({}!isfinite({}))", below, measure));
        line(formatted(R"(printf("%g after %lld iterations\n", {}, {} + 1);)", measure, iteration));
        line("break;");
        close();
    }
    if (repeats)
        close();
}

std::string MainWriter::measureChange(int buffer) {
    const std::string& change = m_formulas.name("change");
    const std::string& now = m_formulas.nameOfBuffer("now", buffer);
    const std::string& before = m_formulas.nameOfBuffer("before", buffer);
    const std::string cell = formatted("[{}]", m_formulas.name("i"));
    download("now", buffer);
    line(formatted("double {} = 0;", change));
    std::vector<std::string> statements;
    for (const Leaf& leaf : leavesOf(m_plan.buffers[buffer].layout.type)) {
        if (!leaf.isPointer)
            statements.push_back(formatted("{0} = kp::largerChange({0}, (double){1}, (double){2});", change,
                                           withPath(now + cell, leaf), withPath(before + cell, leaf)));
    }
    overCells(buffer, statements);
    line(formatted("std::swap({}, {});", now, before));
    return change;
}

void MainWriter::phase(Phase which) {
    for (std::size_t place = 0; place < m_plan.launches.size(); ++place) {
        if (m_plan.launches[place].phase == which)
            entry(m_plan.launches[place], m_setup.launches[place],
                  {.variables = {which == Phase::Loop ? "iteration" : ""}});
    }
}

void MainWriter::entry(const LaunchPlan& plan, const LaunchSpec& spec, Place place) {
    for (std::size_t level = 0; level < plan.repeats.size(); ++level) {
        const CText count = m_formulas.write(plan.repeats[level], Scalar::I64, place);
        const std::string& index =
            m_formulas.name(spec.repeat[level].name, formatted("slot {}", place.variables.size()));
        place.variables.push_back(spec.repeat[level].name);
        if (plan.repeats[level].expression.buffersRead().empty())
            open(formatted("for (long long {0} = 0; {0} < {1}; ++{0})", index, count.within(8)));
        else
            open(formatted("for (long long {0} = 0, {2} = {1}; {0} < {2}; ++{0})", index, count.text,
                           m_formulas.name(index + "_count")));
    }
    if (plan.isFunction)
        call(plan, spec, place);
    else if (plan.nested.empty())
        launch(plan, spec, place);
    for (std::size_t inner = 0; inner < plan.nested.size(); ++inner)
        entry(plan.nested[inner], spec.nested[inner], place);
    for (std::size_t level = 0; level < plan.repeats.size(); ++level)
        close();
}

void MainWriter::launch(const LaunchPlan& plan, const LaunchSpec& spec, const Place& place) {
    const auto extents = [&](const std::array<Formula, 3>& formulas, std::size_t count) {
        std::vector<std::string> texts(count);
        for (std::size_t axis = 0; axis < count; ++axis)
            texts[axis] = m_formulas.write(formulas[axis], Scalar::I64, place).text;
        return count == 1 ? texts[0] : formatted("dim3({})", joined(texts, ", "));
    };
    std::string geometry = extents(plan.grid, spec.grid.size());
    geometry += ", " + extents(plan.block, spec.block.size());
    if (!spec.shared.empty()) {
        const std::string bytes = m_formulas.write(plan.shared, Scalar::I64, place).text;
        const std::optional<Number> known = plan.shared.expression.constant();
        if (!known || known->integer() + plan.kernel->staticSharedBytes > sharedBytesWithoutAsking)
            line(formatted("KP_CHECK(cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {}));",
                           spec.kernel, bytes));
        geometry += ", " + bytes;
    }
    bindReferences();
    line(formatted("{}<<<{}>>>({});", spec.kernel, geometry, argumentList(plan, place)));
    line("KP_CHECK(cudaGetLastError());");
}

void MainWriter::call(const LaunchPlan& plan, const LaunchSpec& spec, const Place& place) {
    line(formatted("{}({});", spec.function, argumentList(plan, place)));
    line("KP_CHECK(cudaGetLastError());");
    line("KP_CHECK(cudaDeviceSynchronize()); // It may have used streams of its own.");
}

std::string MainWriter::argumentList(const LaunchPlan& plan, const Place& place) {
    std::vector<std::string> arguments;
    arguments.reserve(plan.kernel->parameters.size());
    for (const Parameter& parameter : plan.kernel->parameters)
        arguments.push_back(argument(plan, parameter, place));
    return joined(arguments, ", ");
}

std::string MainWriter::argument(const LaunchPlan& plan, const Parameter& parameter, const Place& place) {
    const Type& type = parameter.type;
    const bool isPlain =
        type.kind == Type::Kind::Scalar || type.kind == Type::Kind::Pointer || type.kind == Type::Kind::Texture;
    std::string whole = type.kind == Type::Kind::Pointer ? "nullptr" : "0";
    if (!isPlain) {
        whole = m_formulas.name(parameter.name.empty() ? "argument" : parameter.name,
                                formatted("{} {}", plan.field, parameter.offset));
        line(formatted("kp::Zeroed<{}> {};", type.name, whole));
    }
    for (const Assignment& assignment : plan.arguments) {
        if (assignment.leaf.offset < parameter.offset || assignment.leaf.offset >= parameter.offset + type.size)
            continue;
        std::string value = valueOf(assignment, type, parameter.offset, place);
        if (isPlain)
            return value;
        line(formatted("{}->{} = {};", whole, assignment.leaf.path, value));
    }
    return isPlain ? whole : "*" + whole;
}

std::string MainWriter::valueOf(const Assignment& assignment, const Type& whole, std::size_t offset, Place place) {
    const Type& type = leafTypeAt(whole, assignment.leaf.offset - offset);
    place.leaf = &assignment;
    if (assignment.kind == Assignment::Kind::Texture)
        return textureHandle(assignment.target);
    if (assignment.kind == Assignment::Kind::Number) {
        if (type.kind == Type::Kind::Pointer)
            return "nullptr";
        const std::string number = m_formulas.write(assignment.value, assignment.leaf.scalar, place).text;
        return builtinType(type.name) || isFloating(type.scalar) ? number : formatted("kp::cast({})", number);
    }
    const bool isTable = assignment.kind == Assignment::Kind::RowTable;
    std::string pointer = m_formulas.nameOfBuffer(isTable ? "rows" : "d", assignment.target);
    if (const CText distance = m_formulas.write(assignment.value, Scalar::I64, place); distance.text != "0")
        pointer += " + " + distance.within(10);
    const Type& target = isTable ? type.target().target() : type.target();
    const bool fits = target.name == m_setup.buffers[assignment.target].type && !(isTable && target.isConst);
    return fits ? pointer : formatted("kp::cast({})", pointer);
}

void MainWriter::bindReferences() {
    for (int texture = 0; texture < std::ssize(m_plan.textures); ++texture) {
        if (m_plan.textures[texture].referenceSymbol.empty())
            continue;
        const std::string& name = m_setup.textures[texture].name;
        line(textureHandle(texture) + ";");
        line(formatted("KP_CHECK(cudaMemcpyToSymbol({}, &{}.object, sizeof(cudaTextureObject_t)));", name,
                       m_formulas.name("tex_" + name)));
    }
}

} // namespace kp
