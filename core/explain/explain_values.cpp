// Unset values, and the bounds that only the source or the assembler knows: rows, arrays in structs, and the stack.
#include "explain/explainer.h"
#include "explain/field_path.h"
#include "model/wording.h"
#include "platform/format.h"

namespace kp {

using Cause = Incident::Cause;
using Space = ArrayFacts::Space;

std::string Explainer::unsetPlace() {
    const std::string place = element();
    if (!m_incident.detail.empty())
        return m_incident.detail;
    const Type* type = m_context.buffer ? &m_context.buffer->type : nullptr;
    return type && type->size > 0 ? place + pathTo(*type, m_incident.offset % type->size).text : place;
}

std::string Explainer::outcomeOfUnset() {
    const std::optional<ThreadAt>& other = m_incident.other;
    const bool isElsewhere = other && other->line != m_incident.who->line;
    m_finding.otherLine = isElsewhere ? other->line : 0;
    const std::string where = isElsewhere ? " in " + lineOf(*other) : "";
    switch (m_incident.outcome) {
    case Incident::Outcome::Stored: return isElsewhere ? ", and stores the outcome" + where : "";
    case Incident::Outcome::Branch: return ", and a branch depends on it" + where;
    case Incident::Outcome::Address: return ", and an address depends on it" + where;
    case Incident::Outcome::Printed: return ", and prints the outcome" + where;
    default: return isElsewhere ? ", and goes on to use it" + where : "";
    }
}

void Explainer::unsetVariable() {
    const std::string& name = m_incident.array.name;
    say(FindingKind::UninitializedRead,
        formatted("uses {}, which has not been given a value{}", name.empty() ? "a variable" : name, outcomeOfUnset()),
        "a local variable does not start at 0: set it where it is declared. On a GPU it holds anything, and the "
        "optimiser may drop the code that uses it");
}

void Explainer::uninitializedRead() {
    const std::string place = unsetPlace();
    const std::string outcome = outcomeOfUnset();
    if (m_incident.array.space == Space::Local)
        return say(FindingKind::UninitializedRead,
                   formatted("uses {}, which has not been given a value{}", place, outcome),
                   "a local array, struct or vector does not start at 0: declare it with = {}, or set every part "
                   "first. On a GPU it holds anything");
    std::string hint;
    switch (m_incident.array.space) {
    case Space::Shared:
    case Space::DynamicShared:
        hint = "shared memory does not start at 0: have every cell set, by the spare threads too, and then call "
               "__syncthreads(). On a GPU it holds what an earlier block left";
        break;
    case Space::Heap: hint = "memory from malloc or new does not start at 0: write it first"; break;
    default:
        hint = formatted("like memory from cudaMalloc, {} does not start at 0: give it a fill, or write it first. On a "
                         "GPU it holds what was there before, which is often 0 at first",
                         m_finding.buffer);
    }
    say(FindingKind::UninitializedRead,
        formatted("{} {}, which nothing has written{}", verbOf(*m_incident.who), place, outcome), std::move(hint));
}

void Explainer::unsetFieldCopied() {
    m_finding.severity = Severity::Warning;
    say(FindingKind::UninitializedRead,
        formatted("copies a struct to global memory, but {} has not been given a value", unsetPlace()),
        "on a GPU that field holds anything. If it is needed, set it; if not, start the struct with = {}");
}

void Explainer::outsideInnerArray() {
    const std::string& array = m_incident.detail;
    m_finding.buffer = m_incident.array.name;
    const std::string deed =
        formatted("uses {0}[{1}], but {0} has {2}", array, m_incident.offset, counted(m_incident.limit, "element"));
    if (m_incident.cause == Cause::BeyondFirstRow) {
        m_finding.severity = Severity::Warning;
        return say(FindingKind::OutOfBounds, deed,
                   formatted("if the index is meant to run through all rows, say so with a pointer: (&{}[0])[i]. C++ "
                             "promises nothing for a subscript that leaves its row",
                             array));
    }
    const bool isRow = array.ends_with(']');
    say(FindingKind::OutOfBounds, deed,
        formatted("{}. A GPU would use {} without a word",
                  m_incident.offset < 0 ? "the threads at the first edge have no neighbour there: guard the access, or "
                                          "leave room for a halo"
                                        : formatted("indices end at {}: guard the access, or make {} longer",
                                                    m_incident.limit - 1, isRow ? "the rows" : "the array"),
                  isRow ? "a cell of another row" : "another field"));
}

void Explainer::stackOverflow() {
    const std::string depth = withCommas(m_incident.offset);
    if (m_incident.limit == 0)
        return say(FindingKind::Unsupported,
                   formatted("is {} calls deep, and the simulator has run out of stack", depth),
                   "check that the recursion ends, or write it as a loop");
    say(FindingKind::OutOfBounds,
        formatted("is {} calls deep, and has run out of stack: a thread has {} bytes", depth,
                  withCommas(m_incident.limit)),
        formatted("on a GPU this call takes {} bytes, and the launch fails with error 700 or overwrites other data. "
                  "Check that the recursion ends; then write it as a loop, or have main() raise the limit with "
                  "cudaDeviceSetLimit(cudaLimitStackSize, bytes)",
                  withCommas(m_incident.accessBytes)));
}

} // namespace kp
