// The parts of an exported main() that call the reference, and hold the buffers against what it wrote.
#include "model/wording.h"
#include "plan/buffer_uses.h"
#include "platform/format.h"
#include "run/answers.h"
#include "share/main_writer.h"

#include <algorithm>

namespace kp {

namespace {

bool holdsPointers(const BufferPlan& buffer) {
    return std::ranges::any_of(leavesOf(buffer.layout.type), &Leaf::isPointer);
}

} // namespace

bool canExportReference(const Plan& plan) {
    // Such pointers would lead past the reference's copies, to the buffers themselves.
    return plan.reference && std::ranges::none_of(plan.buffers, holdsPointers) &&
           std::ranges::count(plan.reference->arguments, Assignment::Kind::RowTable, &Assignment::kind) == 0;
}

void MainWriter::callReference() {
    section("Call the reference on copies of the buffers. What it writes is expected.");
    std::set<int> copied;
    for (const Assignment& argument : m_plan.reference->arguments) {
        if (argument.kind == Assignment::Kind::Pointer)
            copied.insert(argument.target);
    }
    const auto exchange = [this](int buffer) {
        line(formatted("std::swap({}, {});", m_formulas.nameOfBuffer("d", buffer),
                       m_formulas.nameOfBuffer("copy", buffer)));
    };
    for (const int buffer : copied) {
        const std::string& device = m_formulas.nameOfBuffer("d", buffer);
        const std::string bytes = bytesOf(buffer, storedCount(buffer));
        if (!isFilled(m_plan.buffers[buffer]))
            line(formatted("KP_CHECK(cudaMemset({}, {:#x}, {})); // So that an unwritten cell shows.", device,
                           std::to_integer<int>(unwrittenMark), bytes));
        line(formatted("{}* {} = kp::managedCopy({}, {});", m_setup.buffers[buffer].type,
                       m_formulas.nameOfBuffer("copy", buffer), device, bytes));
        exchange(buffer);
    }
    entry(*m_plan.reference, *m_setup.reference, {.variables = {""}});
    for (const int buffer : writableBuffersOf(*m_plan.reference)) {
        if (!m_plan.buffers[buffer].expect.empty())
            continue;
        m_answered.insert(buffer);
        hostArray("wanted", buffer);
        download("wanted", buffer);
    }
    for (const int buffer : copied) {
        exchange(buffer);
        line(formatted("KP_CHECK(cudaFree({}));", m_formulas.nameOfBuffer("copy", buffer)));
    }
}

void MainWriter::compareWithReference(int buffer) {
    const BufferPlan& plan = m_plan.buffers[buffer];
    const std::string& wanted = m_formulas.nameOfBuffer("wanted", buffer);
    // A filled buffer that the reference left as it was is no output of it.
    if (isFilled(plan))
        open(formatted("if (memcmp({}, {}, {}) != 0)", wanted, m_formulas.nameOfBuffer("h", buffer),
                       bytesOf(buffer, m_formulas.count(buffer))));
    const std::string cell = formatted("[{}]", m_formulas.name("i"));
    const std::vector<Leaf> leaves = leavesOf(plan.layout.type);
    for (int number = 0; number < std::ssize(leaves); ++number) {
        const Leaf& leaf = leaves[number];
        const std::string expected = withPath(wanted + cell, leaf);
        std::vector<std::string> conditions;
        if (!isFilled(plan))
            conditions.push_back(formatted("kp::isWritten({})", expected));
        if (plan.expectWhere)
            conditions.push_back(conditionOfExpect(buffer, {.leaf = leaf, .component = number}).within(CText::unary));
        const std::string guard = conditions.empty() ? "" : formatted("if ({}) ", joined(conditions, " && "));

        const Tolerance tolerance = toleranceOfAnswer(m_plan, buffer, leaf);
        std::string allowance = formatted("{}", tolerance.relative);
        if (isFloating(leaf.scalar) && !plan.tolerance) {
            const std::string& sizes = m_formulas.name("sizes_of_" + plan.layout.name, "leaf " + leaf.path);
            const std::string& median = m_formulas.name("size_of_" + plan.layout.name, "leaf " + leaf.path);
            line(formatted("kp::MedianSize {}({});", sizes, m_formulas.count(buffer)));
            overCells(buffer, {formatted("{}{}.add((double){});", guard, sizes, expected)});
            line(formatted("const double {} = {}.take();", median, sizes));
            allowance += formatted(", {}, {:.3g}", median, tolerance.least);
        }
        overCells(buffer,
                  {formatted("{0}{1} += !kp::agrees<{2}>(({2}){3}, ({2}){4}, {5});", guard,
                             m_formulas.name("mismatches"), isFloating(leaf.scalar) ? "double" : cNameOf(leaf.scalar),
                             withPath(m_formulas.nameOfBuffer("result", buffer) + cell, leaf), expected, allowance)});
    }
    if (isFilled(plan))
        close();
}

} // namespace kp
