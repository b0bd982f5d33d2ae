// The words for races between the threads of a launch.
#include "explain/explainer.h"
#include "model/wording.h"
#include "platform/format.h"

namespace kp {

using Hazard = Incident::Hazard;
using Reach = Incident::Reach;

namespace {

constexpr std::string_view mayChange = ". On a GPU the result can change from run to run";

std::string barrierFor(Reach reach) {
    switch (reach) {
    case Reach::Grid:
        return "this happens between blocks, which run in any order, and __syncthreads() binds only one: write to a "
               "second buffer, or use a second launch";
    case Reach::Block:
        return "this happens between the warps of a block, which run in any order: put a __syncthreads() between the "
               "two accesses";
    default:
        return "the lanes of a warp need not run in step, and volatile does not make them: put a __syncwarp() between "
               "the two accesses";
    }
}

std::string fenceFor(Reach reach, std::string_view where) {
    return reach == Reach::Grid
               ? formatted("put a __threadfence() {}; between blocks, __threadfence_block() is not enough", where)
               : formatted("put a __threadfence_block() {}", where);
}

} // namespace

std::string Explainer::flawOfRace() const {
    switch (m_incident.hazard) {
    case Hazard::NextTurn: return "in another turn of the loop, and nothing orders the two";
    case Hazard::NarrowAtomic: return "and an atomic with the scope of a block does not bind other blocks";
    case Hazard::WriterFence: return "and the flag or lock between them lacks a fence before it";
    case Hazard::ReaderFence: return "and the flag or lock between them lacks a fence after it";
    case Hazard::CopyInFlight: return "by an asynchronous copy that nothing has waited for";
    case Hazard::StaleCache: return formatted("and the read goes through {}", m_incident.detail);
    case Hazard::Aliased: return formatted("and {} both lead there in spite of __restrict__", m_incident.detail);
    case Hazard::InLibrary: return "within one call of Thrust or CUB";
    default: return "and nothing orders the two";
    }
}

std::string Explainer::remedyForRace() const {
    const ThreadAt& who = *m_incident.who;
    const ThreadAt& other = *m_incident.other;
    const bool isMild = m_incident.cause == Incident::Cause::MildRace;
    switch (m_incident.hazard) {
    case Hazard::EqualWrites:
        return "the result is right as long as the values are equal; an atomic, or one writer, would say so";
    case Hazard::NextTurn:
        return formatted(
            "the next turn of the loop in {} overwrites {} while slower threads still read it: put a second "
            "__syncthreads() at the end of that loop's body, after {}{}",
            describeLine(m_incident.loopLine, m_context.files),
            m_finding.buffer.empty() ? "the tile" : m_finding.buffer,
            lineOf(who.access == AccessKind::Read ? who : other), mayChange);
    case Hazard::NarrowAtomic:
        return "where several blocks share a cell, leave out the _block, as in atomicAdd(), or use "
               "cuda::thread_scope_device. A GPU may lose updates";
    case Hazard::WriterFence:
        return "another thread can see a flag before the data that was written first, volatile or not: " +
               fenceFor(m_incident.reach, "before the flag is set or the lock is opened") + std::string(mayChange);
    case Hazard::ReaderFence:
        return "the reading side needs a fence too: " +
               fenceFor(m_incident.reach, "after the flag has been seen or the lock taken") +
               (isMild ? ". Today's GPUs get this right, unless the multiprocessor has read nearby cells before"
                       : ". A GPU may take an old value from its cache");
    case Hazard::DecidingRead:
        return "the read only decides a branch, but may get an old value. The result is right if that merely costs "
               "work, as before atomicMax(); if not, decide by the value that an atomic returns";
    case Hazard::CopyInFlight:
        return "the copy may take until its wait, and __syncthreads() is none: call __pipeline_wait_prior(), or the "
               "wait of the pipeline or barrier, and only then let the block meet" +
               std::string(mayChange);
    case Hazard::StaleCache:
        return "such a read has a cache that writes of the same launch do not reach, whatever the barriers: write to a "
               "second buffer. On a GPU it gets the old value or the new";
    case Hazard::Aliased:
        return std::string("__restrict__ promises that no other pointer leads to what is changed: pass separate "
                           "buffers, or remove it. ") +
               (isMild ? "The optimiser may put the read after the write, unless the value written depends on it"
                       : "Optimised code may keep an old value in a register, or swap the two accesses");
    case Hazard::InLibrary:
        return who.access == other.access
                   ? "a library handles its elements in any order, so no output index may occur twice: make the "
                     "indices "
                     "unique, or combine the values first, as reduce_by_key() does"
                   : "a library handles its elements in any order, so no element's output may be another's input: "
                     "write to a second buffer, and look for an index that occurs twice";
    case Hazard::Unordered: break;
    }
    if (isMild)
        return "whoever waits for this word sees one of the values, and which is left to chance; an atomic would say "
               "so";
    // The last steps of a reduction in one warp touch few cells often too, and need no atomic.
    const bool isWarpsOwn = m_incident.reach == Reach::Warp && who.access == AccessKind::Read;
    const bool crowdsFewCells = who.line == other.line && !isWarpsOwn &&
                                m_incident.count > 16 * (m_incident.furthestOffset / elementBytes() + 1);
    return (crowdsFewCells ? "where many threads update one cell, some updates get lost: use an atomic such as "
                             "atomicAdd()"
                           : barrierFor(m_incident.reach)) +
           std::string(mayChange);
}

void Explainer::race() {
    const ThreadAt& who = *m_incident.who;
    const ThreadAt& other = *m_incident.other;
    const std::string place = element();
    const std::string rival = who.block != other.block     ? nameOf(other)
                              : who.thread != other.thread ? "thread " + formatPlace(other.thread)
                                                           : "the same thread";
    m_finding.severity = m_incident.cause == Incident::Cause::MildRace ? Severity::Warning : Severity::Error;
    say(FindingKind::Race,
        formatted("{} {}, which {} {} {}{}, {}", verbOf(who), place, rival, verbOf(other),
                  m_incident.hazard == Hazard::EqualWrites ? "with the same value " : "",
                  who.line == other.line ? "in the same line" : "in " + lineOf(other), flawOfRace()),
        remedyForRace());
}

} // namespace kp
