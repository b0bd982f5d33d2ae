#include "explain/explainer.h"
#include "explain/source_hints.h"
#include "model/wording.h"
#include "platform/format.h"

namespace kp {

using Cause = Incident::Cause;

Explainer::Explainer(const Incident& incident, const IncidentContext& context)
    : m_incident(incident), m_context(context) {
    if (incident.who) {
        m_finding.line = incident.who->line;
        m_finding.block = incident.who->block;
        m_finding.thread = incident.who->thread;
        m_finding.count = incident.count;
    }
    m_finding.otherLine = incident.other ? incident.other->line : 0;
    m_finding.affected = incident.affected;
    m_finding.affected.isPartial = incident.isCountPartial;
}

Finding Explainer::explain() {
    switch (m_incident.cause) {
    case Cause::OutsideArray: outsideArray(); break;
    case Cause::InPadding: inPadding(); break;
    case Cause::Misaligned: misaligned(); break;
    case Cause::UninitializedRead: uninitializedRead(); break;
    case Cause::UnsetVariable: unsetVariable(); break;
    case Cause::UnsetFieldCopied: unsetFieldCopied(); break;
    case Cause::OutsideInnerArray:
    case Cause::BeyondFirstRow: outsideInnerArray(); break;
    case Cause::StackOverflow: stackOverflow(); break;
    case Cause::Race:
    case Cause::MildRace: race(); break;
    case Cause::OutsideTexture: outsideTexture(); break;
    case Cause::OutsideSurface: outsideSurface(); break;
    case Cause::Unwritten: unwritten(); break;
    case Cause::NullPointer:
    case Cause::WildPointer:
    case Cause::FreedPointer:
    case Cause::BadFree:
    case Cause::BadFunctionPointer:
    case Cause::WriteToReadOnly:
    case Cause::BadTexture: badPointer(); break;
    case Cause::Timeout: timeout(); break;
    case Cause::Watchdog: watchdog(); break;
    case Cause::DriverError:
        m_finding = explainDriverError(m_incident.detail, m_incident.errorNumber,
                                       m_context.launch.evaluated ? "running " + m_context.launch.kernel
                                                                  : "running one of several launches");
        break;
    case Cause::Unsupported:
        m_finding.kind = FindingKind::Unsupported;
        m_finding.message = formatted("the simulator does not have {}", m_incident.detail);
        m_finding.hint = "run it on a GPU; docs/simulator.md lists what is missing";
        break;
    default: aboutThreads();
    }
    const bool isAboutMemory =
        m_finding.kind == FindingKind::OutOfBounds || m_finding.kind == FindingKind::InvalidPointer;
    if (isAboutMemory && m_incident.who && m_incident.who->line == 0)
        m_finding.hint = "this is a library's code, which does as it is told: check the pointers, iterators and sizes "
                         "that it was given, and that they lead to memory of the device";
    if (std::string hint = hintFromSource(m_finding, m_context); !hint.empty())
        m_finding.hint = std::move(hint);
    m_finding.kernel = m_context.launch.kernel;
    return m_finding;
}

void Explainer::aboutThreads() {
    const std::optional<ThreadAt>& other = m_incident.other;
    switch (m_incident.cause) {
    case Cause::DifferentBarriers:
        return say(FindingKind::BarrierDivergence,
                   other ? formatted("waits at this barrier, while thread {} waits at another, in {}",
                                     formatPlace(other->thread), lineOf(*other))
                         : "waits at a barrier that the others never reach",
                   "every thread of a block must reach the same __syncthreads(), so move it out of the branch; a GPU "
                   "may hang, or go on with wrong data");
    case Cause::LeftBeforeBarrier:
        m_finding.severity = Severity::Warning;
        return say(FindingKind::BarrierDivergence, "has left the kernel before this barrier",
                   "today's GPUs do not wait for it, but older ones may hang; guard the work with an if, and let every "
                   "thread reach the barrier");
    case Cause::WarpDeadlock:
        return say(FindingKind::WarpSync,
                   other ? formatted("waits for lanes that its mask names, but thread {} waits in {}",
                                     formatPlace(other->thread), lineOf(*other))
                         : "waits for lanes that its mask names, but they never make the same call with the same mask",
                   "name only the lanes that make the call, with a mask from __ballot_sync() before the branch; a GPU "
                   "may hang");
    case Cause::NotInOwnMask:
        return say(FindingKind::WarpSync,
                   formatted("makes a *_sync call whose mask, {:#010x}, leaves out its own lane", m_incident.offset),
                   "the mask must name every lane that makes the call: 0xffffffff for a whole warp. On a GPU the "
                   "result is undefined");
    case Cause::ShuffleFromExited:
        return say(
            FindingKind::WarpSync,
            formatted("shuffles from lane {}, which its mask names but which has skipped the call", m_incident.offset),
            "let all lanes make the call, and give the spare ones a neutral value such as 0. On a GPU the value is "
            "undefined");
    case Cause::PartialWarp:
        return say(FindingKind::WarpSync, "multiplies matrices without the rest of its warp",
                   "all 32 lanes must make the same call, since each holds a part of every matrix");
    case Cause::GridSyncInOrdinaryLaunch:
        return say(FindingKind::BarrierDivergence, "waits for the whole grid, but the launch is not cooperative",
                   "grid.sync() needs all blocks to run at once: launch the kernel with cudaLaunchCooperativeKernel() "
                   "and not with <<<…>>>, or split it into two launches. A GPU ends the launch with an error");
    case Cause::AssertFailed:
        return say(FindingKind::Assert, formatted("fails assert({})", m_incident.detail),
                   "on a GPU this ends the launch, and every later call fails with cudaErrorAssert");
    case Cause::DivisionByZero:
        return say(FindingKind::DivisionByZero, "divides a whole number by zero",
                   "test the divisor first; a GPU reports nothing, and gives a result with all bits set, such as -1");
    case Cause::UnknownConversion:
        m_finding.severity = Severity::Warning;
        return say(FindingKind::PrintfFormat,
                   formatted("prints with {}, which a GPU's printf does not know", m_incident.detail),
                   "a GPU may print rubbish for it and for what follows; for a size_t use %llu, and write a precision "
                   "into the format");
    default:
        return say(FindingKind::Assert, "reaches a trap",
                   "the optimiser also puts one where it can prove that a pointer is null; the simulator with checks "
                   "tells which");
    }
}

void Explainer::timeout() {
    m_finding.kind = FindingKind::Timeout;
    m_finding.count.reset();
    m_finding.message = formatted("the {} passed its time limit of {} s", m_context.limitIsPerLaunch ? "launch" : "run",
                                  m_context.limitSeconds);
    if (m_incident.who)
        m_finding.message += formatted("; {} was at this line", nameOf(*m_incident.who));
    m_finding.hint = "check that its loops end and its locks are released; if it is merely long, use a smaller size or "
                     "raise the limit";
}

void Explainer::watchdog() {
    m_finding.kind = FindingKind::Watchdog;
    m_finding.severity = Severity::Warning;
    const double seconds = m_incident.seconds;
    m_finding.message =
        formatted("by an estimate, this launch of {} takes {} {} s on this card, whose display watchdog ends a launch "
                  "after about 2 s",
                  m_context.launch.kernel, m_incident.detail,
                  seconds < 10 ? formatted("{:.1f}", seconds) : withCommas(static_cast<std::int64_t>(seconds)));
    m_finding.hint = "the driver is then reset, and the program sees error 702 or 719; split the work into shorter "
                     "launches, or do less of it";
}

void Explainer::say(FindingKind kind, std::string_view deed, std::string hint) {
    m_finding.kind = kind;
    m_finding.message = formatted("{} {}", nameOf(*m_incident.who), deed);
    // A thread ends at a fault, but can repeat anything else.
    if (const std::int64_t others = m_incident.count - 1;
        others > 0 && (m_incident.endsRun() || m_incident.cause == Cause::LeftBeforeBarrier))
        m_finding.message +=
            formatted("; {} more {} the same", withCommas(others), others == 1 ? "thread does" : "threads do");
    else if (others > 0)
        m_finding.message += formatted("; this happens {}{} in the launch",
                                       m_incident.isCountPartial ? "at least " : "", counted(m_incident.count, "time"));
    m_finding.hint = std::move(hint);
}

std::string Explainer::nameOf(const ThreadAt& thread) {
    return formatted("thread {} of block {}", formatPlace(thread.thread), formatPlace(thread.block));
}

std::string Explainer::lineOf(const ThreadAt& thread) const {
    return thread.line == 0 ? "a library's code" : describeLine(thread.line, m_context.files);
}

std::string_view Explainer::verbOf(const ThreadAt& thread) {
    return thread.access == AccessKind::Read ? "reads" : thread.access == AccessKind::Write ? "writes" : "updates";
}

std::int64_t Explainer::threadsInLaunch() const {
    return volume({volume(m_context.launch.grid), volume(m_context.launch.block), 1});
}

bool repeats(const Finding& finding, const Finding& earlier) {
    return earlier.kind == finding.kind && earlier.severity == finding.severity && earlier.line == finding.line &&
           earlier.buffer == finding.buffer && (finding.line != 0 || earlier.launch == finding.launch);
}

Finding explain(const Incident& incident, const IncidentContext& context) {
    return Explainer(incident, context).explain();
}

} // namespace kp
