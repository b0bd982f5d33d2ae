#include "gpu/context.h"

#include "syntax/text.h"

#include <map>

namespace kp::gpu {

namespace {

/// By the GPU's id. It is never destroyed, since ending a context waits for a kernel that may never end.
std::map<std::string, std::shared_ptr<ContextTag>>& keptContexts() {
    static auto* const contexts = new std::map<std::string, std::shared_ptr<ContextTag>>;
    return *contexts;
}

} // namespace

std::shared_ptr<ContextTag> enterContextOf(const DeviceInfo& info) {
    constexpr std::string_view opening = "opening the GPU";
    std::shared_ptr<ContextTag>& kept = keptContexts()[info.id];
    if (!kept) {
        int device = 0;
        ContextTag* context = nullptr;
        check(driver().deviceGet(&device, static_cast<int>(parseInteger(info.id.substr(4)).value_or(0))), opening);
        check(driver().primaryCtxRetain(&context, device), opening);
        kept = {context, [device](ContextTag*) { driver().primaryCtxRelease(device); }};
    }
    check(driver().ctxSetCurrent(kept.get()), opening);
    return kept;
}

void stopKeepingContextOf(const DeviceInfo& info) { keptContexts().erase(info.id); }

} // namespace kp::gpu
