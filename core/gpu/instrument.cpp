#include "gpu/instrument.h"

#include "gpu/instrument/function_instrumenter.h"
#include "gpu/touch_sample.h"
#include "platform/format.h"
#include "platform/resources.h"

#include <algorithm>

namespace kp::gpu {

Instrumented instrument(const Program& program, const DeviceInfo& device) {
    const std::string& original = program.optimisedPtx;
    const ptx::Module module = ptx::parse(original);
    Instrumented result{.samplesTouches = needsTouchSample(program),
                        .marksFreedBlocks = module.findFunction("malloc") && module.findFunction("free")};
    for (const ptx::Variable& variable : module.variables)
        numberOfArray(variable, program, result);
    std::vector<Edit> edits;
    for (const ptx::Function& function : module.functions) {
        if (function.isDefined)
            FunctionInstrumenter(program, module, function, result, edits).instrument(device);
    }
    // What the checks call and keep goes right after the module's heading.
    edits.push_back(
        {original.find('\n', original.find(".address_size")),
         formatted("\n.visible .global .align 8 .b8 kp_state[{}];\n{}",
                   stateHeaderBytes + siteRecordBytes * result.sites.size(), resource("resources/gpu/checks.ptx"))});
    if (result.samplesTouches)
        edits.back().text +=
            formatted(".visible .global .align 8 .b8 {}[{}];\n", touchSampleSymbol, touchSampleBytes());
    if (result.marksFreedBlocks) {
        // These two call malloc and free, so they are defined at the end, after the module has declared those.
        edits.back().text += ".global .u32 kp_any_freed;\n.func (.param .b64 result) kp_malloc(.param .b64 wanted);\n"
                             ".func kp_free(.param .b64 pointer);\n";
        edits.push_back({original.rfind('\n') + 1, std::string(resource("resources/gpu/heap.ptx"))});
    }

    std::ranges::stable_sort(edits, {}, &Edit::at);
    std::size_t copied = 0;
    for (const Edit& edit : edits) {
        result.ptx.append(original, copied, edit.at - copied).append(edit.text);
        copied = edit.at + edit.removed;
    }
    result.ptx.append(original, copied);
    return result;
}

} // namespace kp::gpu
