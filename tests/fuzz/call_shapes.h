#pragma once

#include <string_view>

// What a sound program's calls look like, so that most of a fuzzer's calls get past the first check of their arguments.
// An operation that is missing here is still fuzzed, but only once the fuzzer has spelled its name.
namespace kp {

/// Each letter of `arguments` stands for a word:
///
///     0-9  that number       e  one of three modes      n  a count         b  bytes          l  a leading dimension
///     h    host memory       t  a text there            a  any memory      d  a direction    r  a real number
///     K    a kernel          V  a variable              w  a stream or a node
///     y    a cudaDataType    f  a cufftType             q  a type or an ordering of cuRAND's
///
/// These point to what the host has written: T to Texels, Z to a Sampling, N to nodes, W to Watched, I to sizes.
///
/// These are results of earlier calls: m memory, s a stream, v an event, g a graph, o a node, c a condition, x a
/// texture, B a handle of cuBLAS, R one of cuRAND, F one of cuFFT.
struct CallShape {
    std::string_view operation;
    std::string_view arguments;
    char result = 0; ///< A library stores it where its first argument points.
    std::string_view function = "cudaMalloc";
};

constexpr CallShape callShapes[] = {
    {"allocate", "heb100", 'm'},
    {"allocate", "h0bnh0", 'm', "cudaMallocPitch"},
    {"allocate", "h0b10w", 'm', "cudaMallocAsync"},
    {"allocateArray", "hT", 'm'},
    {"free", "me3"},
    {"free", "m0w"},
    {"register", "hb"},
    {"unregister", "h"},
    {"requireManaged", "mb"},
    {"memoryType", "a"},
    {"touch", "m", 0, ""},
    {"fetch", "mb", 0, ""},
    {"reset", ""},
    {"graphBytes", ""},
    {"copy", "al0al0l11dw", 0, "cudaMemcpy"},
    {"copy", "albalbnnndw", 0, "cudaMemcpy2D"},
    {"fill", "mb0n1b11w", 0, "cudaMemset"},
    {"fill", "mlbnnnnnw", 0, "cudaMemset2D"},

    {"launch", "Kn11n110h30"},
    {"launch", "Knn1nn1bhwe"},
    {"addKernel", "Kt"},
    {"describeKernel", "Kh"},
    {"allowShared", "Kb"},
    {"activeBlocks", "Knb"},
    {"availableShared", "Knn"},
    {"addVariable", "Vtb"},
    {"addManagedVariable", "tb", 'm'},
    {"symbolAddress", "V", 'm'},
    {"symbolBytes", "t"},
    {"makeTexture", "TZ", 'x', "cudaCreateTextureObject"},
    {"makeTexture", "T0", 'x'},
    {"bindTexture", "VTe"},
    {"destroyTexture", "x"},
    {"attributes", "h"},
    {"describeDevice", "hb"},
    {"setLimit", "db"},

    {"createStream", "hen", 's'},
    {"destroyStream", "s"},
    {"synchronizeDevice", ""},
    {"synchronize", "s"},
    {"queryStream", "s"},
    {"takeTurn", "w"},
    {"callHost", "whh00"},
    {"createEvent", "e", 'v'},
    {"destroyEvent", "v"},
    {"recordEvent", "vwe"},
    {"synchronizeEvent", "v"},
    {"queryEvent", "v"},
    {"waitForEvent", "vw"},
    {"nanosecondsBetween", "vv"},

    {"beginCapture", "s0"},
    {"beginCapture", "sg"},
    {"endCapture", "s", 'g'},
    {"capturedGraph", "s", 'g'},
    {"listLastNodes", "shn"},
    {"continueAfter", "sNee"},
    {"launchGraph", "gw"},
    {"launchGraph", "gs"},
    {"createGraph", "", 'g'},
    {"cloneGraph", "g", 'g'},
    {"updateGraph", "gg"},
    {"destroyGraph", "g"},
    {"addNode", "gNe", 'o'},
    {"listNodes", "ghn"},
    {"copyOfNode", "og", 'o'},
    {"enableNode", "oe"},
    {"addEdge", "oo"},
    {"removeEdge", "oo"},
    {"listEarlier", "ohn"},
    {"destroyNode", "o"},
    {"addCondition", "gee", 'c'},
    {"addBody", "oce", 'g'},

    {"usesWatched", "aneh", 0, ""},
    {"callbackUsed", "We", 0, ""},
    {"readsUnset", "an", 0, ""},
    {"fault", "dtaenh", 0, ""},
    {"fault", "8000", 0, ""},
    {"passesExtent", "ttn", 0, ""},
    {"usesUnset", "t", 0, ""},
    {"command", "t", 0, ""},
    {"refuse", "ntt"},
    {"gap", "t", 0, ""},

    {"cublas", "h", 'B', "cublasCreate"},
    {"cublas", "B", 0, "cublasDestroy"},
    {"cublas", "Bs", 0, "cublasSetStream"},
    {"cublas", "Be", 0, "cublasSetPointerMode"},
    {"cublas", "nnnalal3", 0, "cublasSetMatrix"},
    {"cublas", "Bnamnmn", 0, "cublasSaxpy"},
    {"cublas", "Bnmnmna", 0, "cublasZdotc"},
    {"cublas", "Bnmna", 0, "cublasIsamax"},
    {"cublas", "Bnmynay", 0, "cublasNrm2Ex"},
    {"cublas", "Baaaa", 0, "cublasDrotg"},
    {"cublas", "Bennnnamlmnamn", 0, "cublasSgbmv"},
    {"cublas", "Bennamlmnamn", 0, "cublasChbmv"},
    {"cublas", "Beeenmmn", 0, "cublasStpsv"},
    {"cublas", "Benamnmnml", 0, "cublasCher2"},
    {"cublas", "Beennnamlmlaml", 0, "cublasSgemm"},
    {"cublas", "Beennnamlmlamln", 0, "cublasSgemmBatched"},
    {"cublas", "Beennnamylnmylnamylnny", 0, "cublasGemmStridedBatchedEx"},
    {"cublas", "Beennamlaml", 0, "cublasCherk"},
    {"cublas", "Beeeennamlml", 0, "cublasDtrsm"},
    {"cublas", "Beennamlamlml", 0, "cublasSgeam"},
    {"cublas", "Bennmlmnml", 0, "cublasSdgmm"},
    {"cublas", "Bnmlmmn", 0, "cublasSgetrfBatched"},
    {"cublas", "Bnmlmmlmn", 0, "cublasSgetriBatched"},
    {"cublas", "Bennmlmmlhn", 0, "cublasSgetrsBatched"},

    {"curand", "hq", 'R', "curandCreateGenerator"},
    {"curand", "hq", 'R', "curandCreateGeneratorHost"},
    {"curand", "Rb", 0, "curandSetGeneratorOffset"},
    {"curand", "Rq", 0, "curandSetGeneratorOrdering"},
    {"curand", "Rn", 0, "curandSetQuasiRandomGeneratorDimensions"},
    {"curand", "Ran", 0, "curandGenerate"},
    {"curand", "Ran", 0, "curandGenerateLongLong"},
    {"curand", "Ranrr", 0, "curandGenerateLogNormalDouble"},
    {"curand", "Ranr", 0, "curandGeneratePoisson"},

    {"cufft", "hnfn", 'F', "cufftPlan1d"},
    {"cufft", "hnnnf", 'F', "cufftPlan3d"},
    {"cufft", "heIInnInnfn", 'F', "cufftPlanMany"},
    {"cufft", "Fnnfh", 0, "cufftMakePlan2d"},
    {"cufft", "Fmm1", 0, "cufftExecC2C"},
    {"cufft", "Fmm", 0, "cufftExecR2C"},
    {"cufft", "Fmm", 0, "cufftExecC2R"},
};

} // namespace kp
