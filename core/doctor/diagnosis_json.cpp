#include "doctor/diagnosis_json.h"

#include "model/finding.h"
#include "platform/child_process.h"
#include "platform/format.h"
#include "platform/programs.h"
#include "syntax/text.h"

#include <nlohmann/json.hpp>

namespace kp {

namespace {

using Json = nlohmann::ordered_json;

/// Reads a version such as "12.9", with a weight for each of its two numbers.
int numberOf(const Json& version, int major, int minor) {
    const std::string text = version.get<std::string>();
    const std::size_t dot = text.find('.');
    return static_cast<int>(major * parseInteger(text.substr(0, dot)).value_or(0) +
                            minor * parseInteger(text.substr(dot + 1)).value_or(0));
}

Json jsonOf(const Diagnosis::Gpu& gpu, const Diagnosis& diagnosis) {
    Json json{{"id", gpu.id}, {"name", gpu.name}, {"compute_capability", capabilityText(gpu.computeCapability)}};
    const std::string reason =
        diagnosis.nvrtc ? whyUnsuited(*diagnosis.nvrtc, gpu, diagnosis.driverVersion) : "There is no NVRTC.";
    json["usable"] = reason.empty();
    if (!reason.empty())
        json["why_not"] = reason;
    return json;
}

Json jsonOf(const NvrtcReach& compiler, const std::string& path) {
    Json json{{"version", compiler.versionText()}, {"path", path}};
    for (const int architecture : compiler.architectures)
        json["compute_capabilities"].push_back(capabilityText(architecture));
    return json;
}

NvrtcReach reachOf(const Json& compiler) {
    NvrtcReach reach{numberOf(compiler.at("version"), 100, 1)};
    for (const Json& capability : compiler.at("compute_capabilities"))
        reach.architectures.push_back(numberOf(capability, 10, 1));
    return reach;
}

Diagnosis diagnosisOf(const Json& json) {
    Diagnosis found{.whyNoNvrtc = json.value("why_no_nvrtc", ""),
                    .whyNoNvcc = json.value("why_no_nvcc", ""),
                    .whyNoConfinement = json.value("why_no_confinement", ""),
                    .whyNoGpu = json.value("why_no_gpu", ""),
                    .lacksPip = !json.value("has_pip", true)};
    if (json.contains("nvrtc")) {
        found.nvrtc = reachOf(json.at("nvrtc"));
        found.nvrtcPath = json.at("nvrtc").value("path", "");
        found.headersPath = json.at("nvrtc").value("headers", "");
    }
    if (json.contains("nvcc")) {
        found.nvcc = reachOf(json.at("nvcc"));
        found.nvccPath = json.at("nvcc").value("path", "");
    }
    if (json.contains("host_compiler"))
        found.hostCompilerPath = json.at("host_compiler").value("path", "");
    if (json.contains("nvdisasm"))
        found.disassemblerPath = json.at("nvdisasm").value("path", "");
    if (json.contains("llvm"))
        found.llvmPath = json.at("llvm").value("path", "");
    if (json.contains("driver"))
        found.driverVersion = numberOf(json.at("driver").at("cuda"), 1000, 10);
    for (const Json& gpu : json.at("gpus"))
        found.gpus.push_back(
            {gpu.value("id", ""), gpu.value("name", ""), numberOf(gpu.at("compute_capability"), 10, 1)});
    return found;
}

} // namespace

std::string diagnosisJson(const Diagnosis& diagnosis) {
    const Advice advice = adviceFor(diagnosis);
    Json json{{"version", KERNELPAD_VERSION},
              {"ready", advice.kernels.text.empty()},
              {"runs_programs", diagnosis.runsPrograms()},
              {"has_pip", !diagnosis.lacksPip}};
    if (diagnosis.nvrtc) {
        json["nvrtc"] = jsonOf(*diagnosis.nvrtc, diagnosis.nvrtcPath);
        if (!diagnosis.headersPath.empty())
            json["nvrtc"]["headers"] = diagnosis.headersPath;
    } else {
        json["why_no_nvrtc"] = diagnosis.whyNoNvrtc;
    }
    if (diagnosis.nvcc)
        json["nvcc"] = jsonOf(*diagnosis.nvcc, diagnosis.nvccPath);
    else
        json["why_no_nvcc"] = diagnosis.whyNoNvcc;
    if (!diagnosis.hostCompilerPath.empty())
        json["host_compiler"]["path"] = diagnosis.hostCompilerPath;
    if (!diagnosis.whyNoConfinement.empty())
        json["why_no_confinement"] = diagnosis.whyNoConfinement;
    if (!diagnosis.disassemblerPath.empty())
        json["nvdisasm"]["path"] = diagnosis.disassemblerPath;
    if (!diagnosis.llvmPath.empty())
        json["llvm"]["path"] = diagnosis.llvmPath;
    if (diagnosis.driverVersion > 0)
        json["driver"]["cuda"] = diagnosis.driverText();
    json["gpus"] = Json::array();
    for (const Diagnosis::Gpu& gpu : diagnosis.gpus)
        json["gpus"].push_back(jsonOf(gpu, diagnosis));
    if (diagnosis.gpus.empty())
        json["why_no_gpu"] = diagnosis.whyNoGpu;
    json["advice"] = advice.steps;
    json["offers"] = Json::array();
    for (const Download* offer : advice.offers)
        json["offers"].push_back(offer->name);
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

Diagnosis diagnoseThrough(const std::filesystem::path& kpad, const std::stop_token& stop) {
    try {
        return diagnosisOf(Json::parse(outputOf(ChildProcess(kpad, {"doctor", "--json"}), stop)));
    } catch (const std::exception& error) {
        throw Unavailable(formatted("{} doctor gave no answer: {}", kpad.string(), error.what()));
    }
}

} // namespace kp
