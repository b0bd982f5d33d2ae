#include "paste/old_forms.h"

#include "paste/scan.h"
#include "platform/format.h"

namespace kp::paste {

namespace {

/// Empty for what is not old.
std::string adviceAt(const Scan& scan, std::size_t at) {
    const std::string_view word = scan[at];
    const bool isCalled = scan[at + 1] == "(";
    if ((word == "texture" && scan[at + 1] == "<") || word.starts_with("cudaBindTexture") ||
        (isCalled && scan.is(at, {"tex1Dfetch", "tex1D", "tex2D", "tex3D"})))
        return "texture references were removed in CUDA 12; today a kernel takes a cudaTextureObject_t, and reads it "
               "as in "
               "tex1Dfetch<float>(texture, i)";
    if (!isCalled || scan.definesMacro(word))
        return {};
    if (scan.is(at, {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"}))
        return formatted("{0} is gone from today's GPUs; write {0}_sync, with a mask such as 0xffffffff first", word);
    if (scan.is(at, {"cudaThreadSynchronize", "cudaThreadExit"}))
        return formatted("{} is called {} today", word,
                         word.ends_with("Exit") ? "cudaDeviceReset" : "cudaDeviceSynchronize");
    if (scan.is(at, {"__mul24", "__umul24"}))
        return formatted("{} was faster than * only on the first CUDA GPUs; today * is", word);
    if (word.starts_with("CUT_") || word.starts_with("cutil") || word == "CUDA_SAFE_CALL")
        return "cutil.h left the toolkit with CUDA 5; today a program checks each call's cudaError_t itself";
    if (scan.is(at, {"checkCudaErrors", "getLastCudaError"}))
        return "helper_cuda.h belongs to NVIDIA's samples, not to the toolkit; elsewhere, check each call's "
               "cudaError_t";
    if (word == "atomicAdd" && scan[at - 1] == "double" && scan[at + 2] == "double")
        return "atomicAdd for double is built in since compute capability 6.0, so this definition can go";
    return {};
}

} // namespace

void noteOldForms(RepairedText& post) {
    const Scan scan(post.text());
    std::set<std::string> given;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        if (std::string advice = adviceAt(scan, at); !advice.empty() && given.insert(advice).second)
            post.note(scan.line(at), std::move(advice));
    }
}

} // namespace kp::paste
