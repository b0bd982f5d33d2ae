#include "host/order/race_words.h"

#include "model/cell_name.h"
#include "platform/format.h"

namespace kp::host {

namespace {

bool isReading(Touch touch) { return touch == Touch::Read || touch == Touch::Poll; }

std::string_view verbOf(Touch touch) {
    return isReading(touch) ? "reads" : touch == Touch::Update ? "updates" : "writes";
}

std::string subjectOf(const Operation& operation) {
    if (operation.kind == StepKind::Callback)
        return "a callback";
    return operation.kind == StepKind::Launch && !operation.label.empty() ? operation.label : operation.call.function;
}

std::string nameOf(const StreamFacts& stream) {
    if (stream.name.empty())
        return "the default stream";
    return stream.name.find("tream") == std::string::npos ? "stream " + stream.name : stream.name;
}

/// As a call takes it.
std::string argumentFor(const StreamFacts& stream) {
    return stream.name.empty() ? "0" : stream.name.starts_with("stream of ") ? "stream" : stream.name;
}

std::string waitFor(const StreamFacts& stream) {
    return stream.kind == StreamFacts::Kind::Legacy ? "cudaDeviceSynchronize()"
                                                    : formatted("cudaStreamSynchronize({})", argumentFor(stream));
}

/// With the cell, such as "a[7]", as its message.
Finding raceAt(const UsedMemory& memory, const Clash& clash) {
    const Block* block = memory.block;
    const std::int64_t size = block ? static_cast<std::int64_t>(block->layout.type.size) : memory.variable.elementBytes;
    const std::int64_t index = clash.offset / std::max<std::int64_t>(size, 1);
    const std::string& name = block ? block->variable : memory.variable.name;
    const bool isBytes = block ? !block->isTyped : size == 0;
    const bool isOneNumber =
        block ? block->kind == Block::Kind::Variable && block->bytes == size : memory.variable.bytes == size;
    // The index of a pitched block counts its padding.
    const bool isPitched = block && block->layout.pitch != block->layout.columns();
    const std::vector<std::int64_t> shape = isPitched ? std::vector<std::int64_t>()
                                            : block   ? block->layout.shape
                                                      : memory.variable.shape;
    return {.kind = FindingKind::Race,
            .message = isOneNumber ? name
                       : isBytes   ? formatted("byte {} of {}", index, name)
                                   : cellName(name, shape, index),
            .otherLine = clash.earlier->call.line,
            .buffer = block ? block->layout.name : name,
            .index = index};
}

std::string missingOrder(const Context& context, const Operation& earlier, const Operation& later) {
    const StreamFacts& first = *earlier.stream;
    const StreamFacts& second = *later.stream;
    const std::string line = context.describe(earlier.call.line);
    if (earlier.graphLaunch != 0 && earlier.graphLaunch == later.graphLaunch)
        return formatted("a graph's nodes run at once unless one depends on the other: make this one depend on that of "
                         "{}, in a capture through cudaEventRecord and cudaStreamWaitEvent",
                         line);
    if (first.kind == StreamFacts::Kind::Legacy || second.kind == StreamFacts::Kind::Legacy)
        return formatted("{} is non-blocking, so it and the default stream do not wait for each other: call {} "
                         "before this line, or give both the same stream",
                         nameOf(first.kind == StreamFacts::Kind::Legacy ? second : first), waitFor(first));
    return formatted("call cudaEventRecord(event, {}) after {}, and then cudaStreamWaitEvent({}, event) before this "
                     "line; or give both the same stream",
                     argumentFor(first), line, argumentFor(second));
}

} // namespace

Finding raceOfStreams(const Context& context, const UsedMemory& memory, const Clash& clash, const Operation& later,
                      WriteEffect effect) {
    const Operation& earlier = *clash.earlier;
    Finding finding = raceAt(memory, clash);
    const bool isInOneStream = earlier.stream == later.stream;
    const auto whereIs = [&](const Operation& operation) {
        return isInOneStream ? "" : " in " + nameOf(*operation.stream);
    };
    const bool frees = later.call.function.starts_with("cudaFree");
    finding.message =
        formatted("{}{} {} {}, which {}{} {} in {}, and nothing orders the two", subjectOf(later), whereIs(later),
                  frees ? "frees" : verbOf(clash.laterTouch), finding.message, subjectOf(earlier), whereIs(earlier),
                  verbOf(clash.earlierTouch), context.describe(earlier.call.line));
    finding.hint = missingOrder(context, earlier, later);
    finding.line = later.call.line;
    if (later.kind == StepKind::Launch)
        finding.kernel = later.label;
    if (clash.earlierTouch == Touch::Write && clash.laterTouch == Touch::Write && effect != WriteEffect::Some) {
        finding.severity = Severity::Warning;
        finding.message +=
            effect == WriteEffect::None ? "; both write the same values" : "; it matters if their values differ";
    } else if (earlier.allocationsBefore != later.allocationsBefore) {
        finding.severity = Severity::Warning;
        finding.message += " but an allocation between them, for which only some GPUs wait";
    }
    return finding;
}

Finding raceWithHost(const Context& context, const UsedMemory& memory, const Clash& clash, const Operation* callback) {
    const Operation& earlier = *clash.earlier;
    Finding finding = raceAt(memory, clash);
    finding.message =
        formatted("{} {} {} while {} of {} may still be {} it", callback ? "a callback" : "the host",
                  verbOf(clash.laterTouch), finding.message, subjectOf(earlier), context.describe(earlier.call.line),
                  isReading(clash.earlierTouch) ? "reading" : "writing");
    finding.hint = callback
                       ? missingOrder(context, earlier, *callback)
                       : formatted("{} returns before its work is done: call {} before this line",
                                   earlier.graphLaunch != 0                                     ? "cudaGraphLaunch"
                                   : earlier.kind == StepKind::Launch && !earlier.label.empty() ? "a launch"
                                                                                                : earlier.call.function,
                                   waitFor(*earlier.stream));
    finding.line = context.call.line;
    if (callback && earlier.kind == StepKind::Callback) {
        finding.severity = Severity::Warning;
        finding.message += "; today's drivers run one callback at a time, but in any order";
    }
    return finding;
}

Finding outputNeverAwaited(const Operation& launch) {
    return {.kind = FindingKind::Race,
            .message = formatted("the program ends without waiting for {}, so on a GPU what it prints may never appear",
                                 subjectOf(launch)),
            .hint = "a launch returns at once: call cudaDeviceSynchronize() before main() ends",
            .line = launch.call.line,
            .kernel = launch.label};
}

} // namespace kp::host
