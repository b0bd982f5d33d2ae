#include "gpu/touch_sample.h"

#include "gpu/instrument/load_runs.h"
#include "platform/format.h"

namespace kp::gpu {

namespace {

constexpr int firstThreads = 4096;
constexpr int lastThreads = 1024;
/// A thread has this many notes for reads, and as many for the rest. Further accesses in the code share them.
constexpr int notesOfEachKind = 8;
constexpr int bytesOfThread = 2 * notesOfEachKind * 8;

/// A note is an address, with the touch and the size in its top bits.
constexpr int touchShift = 60;
constexpr int sizeShift = 52;

} // namespace

std::size_t touchSampleBytes() { return 8 + std::size_t{firstThreads + lastThreads} * bytesOfThread; }

bool needsTouchSample(const Program& program) {
    return !program.executable.empty() &&
           mentionsAny(program, {"cudaStream", "cudaGraph", "Managed", "__managed__", "HostAlloc", "MallocHost",
                                 "HostRegister", "universal_"});
}

std::string TouchSampler::prologue() {
    return formatted(R"(.reg .pred %kpIsSampled, %kpNotes; .reg .b64 %kpNotesAt, %kpNote;
{{ .reg .b32 a, b, c, inBlock, ofBlock; .reg .b64 place, all; .reg .pred isFirst;
mov.u32 a, %tid.z; mov.u32 b, %ntid.y; mov.u32 c, %tid.y; mad.lo.u32 inBlock, a, b, c;
mov.u32 a, %ntid.x; mov.u32 c, %tid.x; mad.lo.u32 inBlock, inBlock, a, c;
mov.u32 c, %ntid.z; mul.lo.u32 ofBlock, a, b; mul.lo.u32 ofBlock, ofBlock, c;
mov.u32 a, %ctaid.z; mov.u32 b, %nctaid.y; mov.u32 c, %ctaid.y; mad.lo.u32 c, a, b, c;
mov.u32 a, %nctaid.z; mul.lo.u32 b, a, b;
mov.u32 a, %ctaid.x; cvt.u64.u32 place, a; mov.u32 a, %nctaid.x; mad.wide.u32 place, c, a, place; mul.wide.u32 all, a, b;
cvt.u64.u32 %kpNote, ofBlock; mul.lo.u64 all, all, %kpNote; mul.lo.u64 place, place, %kpNote;
cvt.u64.u32 %kpNote, inBlock; add.u64 place, place, %kpNote;
sub.u64 all, all, place; add.u64 all, all, {0}; setp.le.u64 isFirst, place, {0}; selp.u64 place, place, all, isFirst;
ld.global.u32 a, [{1}]; setp.ne.u32 %kpIsSampled, a, 0; setp.lt.and.u64 %kpIsSampled, place, {2}, %kpIsSampled;
mov.u64 %kpNotesAt, {1}; mad.lo.u64 %kpNotesAt, place, {3}, %kpNotesAt; }}
)",
                     firstThreads - 1, touchSampleSymbol, firstThreads + lastThreads, bytesOfThread);
}

std::string TouchSampler::noteOf(const ptx::Statement& access, const std::string& address, std::int64_t offset,
                                 const std::string& guard) {
    const AccessKind kind = accessKindOf(access);
    const bool isVolatile =
        access.has("volatile") || access.has("relaxed") || access.has("acquire") || access.has("release");
    const std::uint64_t label = std::uint64_t{static_cast<std::uint8_t>(touchOf(kind, isVolatile))} << touchShift |
                                static_cast<std::uint64_t>(accessBytesOf(access)) << sizeShift;
    const int note =
        kind == AccessKind::Read ? m_reads++ % notesOfEachKind : notesOfEachKind + m_changes++ % notesOfEachKind;
    // No branch, which would keep the GPU from overlapping loads.
    return formatted(
        "\n{}\nmov.u64 %kpNote, {}; add.s64 %kpNote, %kpNote, {}; @%kpNotes st.global.u64 [%kpNotesAt+{}], "
        "%kpNote;\n",
        guard.empty()
            ? "mov.pred %kpNotes, %kpIsSampled;"
            : formatted("setp.eq.and.u32 %kpNotes, 0, 0, {}; and.pred %kpNotes, %kpNotes, %kpIsSampled;", guard),
        address, static_cast<std::int64_t>(label) + offset, 8 + 8 * note);
}

std::vector<SampledTouch> readTouchSample(std::span<const std::uint64_t> sample) {
    std::vector<SampledTouch> touches;
    for (const std::uint64_t note : sample.subspan(1)) {
        if (note != 0 && note >> touchShift < allTouches.size())
            touches.push_back({note & ((std::uint64_t{1} << sizeShift) - 1),
                               static_cast<std::int64_t>(note >> sizeShift & 0xFF), allTouches[note >> touchShift]});
    }
    return touches;
}

} // namespace kp::gpu
