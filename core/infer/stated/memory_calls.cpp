#include "infer/stated/host_arithmetic.h"
#include "infer/stated/host_calls.h"
#include "infer/stated/python/python_values.h"
#include "platform/format.h"
#include "syntax/characters.h"
#include "syntax/text.h"

namespace kp::infer {

namespace {

/// cudaMallocPitch(&pointer, &pitch, rowBytes, rows), which aligns rows to 512 bytes on today's GPUs.
void allocatePitched(HostState& host, const HostCall& call) {
    const Expr rowBytes = numberOf(call[2]);
    host.set(call.variableAt(1), statedNumber(formatted("({} + 511) / 512 * 512", rowBytes)));
    const StatedValue pitch = host.named(call.variableAt(1));
    host.set(call.variableAt(0), host.addMemory({.isOnDevice = true,
                                                 .bytes = combined("*", pitch, call[3]).text,
                                                 .fill = StatedMemory::Fill::Unknown,
                                                 .pitch = numberOf(pitch),
                                                 .rowBytes = rowBytes,
                                                 .rows = numberOf(call[3])}));
}

/// cudaMemcpyToSymbol(symbol, source…), cudaBindTextureToArray(texture, source) and cudaBindTexture(&offset, texture,
/// source…)
void bindVariable(HostState& host, const HostCall& call) {
    const std::size_t place = call.name.starts_with("cudaBind") && !call.name.ends_with("Array") ? 1 : 0;
    const StatedValue& source = call[place + 1];
    if (source.kind == StatedValue::Kind::Memory)
        host.facts.bindings.emplace(call.nodes[place]->text, source.memory);
    else if (source.kind == StatedValue::Kind::Number)
        host.facts.numbers[call.nodes[place]->text] = source.text;
}

} // namespace

void followCopy(HostState& host, const StatedValue& target, const StatedValue& source) {
    host.showsCopies = true;
    const StatedValue given = unwrapped(source);
    StatedMemory* to = host.memoryOf(unwrapped(target));
    StatedMemory* from = host.memoryOf(given);
    // What is copied back shows as which type the script takes it.
    if (to && to->isNumPy && !to->isOnDevice && from && from->type.empty()) {
        from->type = to->type;
        from->isNumPy = true;
    }
    if (!to || to->wasLaunched)
        return;
    const Layout* layout = source.view && source.view->layout ? &*source.view->layout : nullptr;
    const bool isFromStart = given.text.empty() && (!layout || layout->offset == 0);
    const bool isKnown = from && from->fill == StatedMemory::Fill::Known && !from->wasLaunched && isFromStart;
    // A number is copied by its address, as in cudaMemcpy(counter, &zero, …).
    host.setFill(unwrapped(target), isKnown ? from->init : given.kind == StatedValue::Kind::Number ? given.text : "");
    if (isKnown && !from->data.empty()) {
        to->fill = StatedMemory::Fill::Known;
        to->data = from->data;
    }
    if (from && from->isNumPy && to->type.empty()) {
        to->type = from->type;
        to->isNumPy = true;
    }
    // The bytes are copied as they lie, so the kernel meets the array's order.
    if (layout && layout->isDense())
        to->copiedView = source.view;
}

std::optional<StatedValue> followMemoryCall(HostState& host, const HostCall& call) {
    using Fill = StatedMemory::Fill;
    const std::string& name = call.name;
    const std::size_t count = call.arguments.size();
    const Expr last = numberOf(call[count - 1]);
    if (name == "mem_alloc" || name == "malloc")
        return host.addMemory(
            {.isOnDevice = name == "mem_alloc", .bytes = last, .fill = name == "malloc" ? Fill::Unknown : Fill::None});
    if (name == "calloc")
        return host.addMemory({.bytes = combined("*", call[0], call[1]).text, .fill = Fill::Known, .init = "0"});

    // Kernels can reach pinned memory too.
    if (count >= 2 && isOneOf(name, {"cudaMalloc", "cuMemAlloc", "cudaMallocAsync", "cudaMallocManaged",
                                     "cudaMallocHost", "cudaHostAlloc"})) {
        host.set(call.variableAt(0), host.addMemory({.isOnDevice = true, .bytes = numberOf(call[1])}));
    } else if (count == 4 && name == "cudaMallocPitch" && !numberOf(call[2]).empty() && !last.empty()) {
        allocatePitched(host, call);
    } else if (count >= 2 && (name.starts_with("cudaMemcpyToSymbol") || name.starts_with("cudaBindTexture"))) {
        bindVariable(host, call);
    } else if (contains(lowerCase(name), "memcpy")) {
        checkPyCudaCopy(host, call);
        followCopy(host, call[0], call[contains(name, "2D") ? 2 : 1]);
    } else if (contains(lowerCase(name), "memset")) {
        host.setFill(call[0], numberOf(call[1]) == "0" ? "0" : ""); // Any other byte makes no useful number.
    } else if (name == "swap" && count == 2) {
        host.variables[call.variableAt(0)] = call[1];
        host.variables[call.variableAt(1)] = call[0];
    } else {
        return std::nullopt;
    }
    return StatedValue{};
}

} // namespace kp::infer
