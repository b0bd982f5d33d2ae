#include "support/device_bench.h"

#include "compile/compile.h"
#include "explain/explain.h"
#include "gpu/gpu.h"
#include "platform/format.h"
#include "run/devices.h"
#include "sim/simulator.h"

namespace kp {

DeviceBench::DeviceBench(const std::string& source, const Target& target)
    : info(chooseDevice(target.device)),
      program(compile({.source = source, .computeCapability = info.computeCapability, .forGpu = target.isGpu()})) {
    if (!program.compiled)
        throw std::invalid_argument(program.findings.front().message);
    device = target.isGpu() ? openGpu(info, program, target.checks)
                            : openSimulator(info, program, target.checks, team, target.tuning);
}

std::string DeviceBench::run(const Launch& launch) {
    const Step step = launch;
    last = device->execute({&step, 1}, false, supervision);
    std::string text;
    for (const Incident& incident : last.incidents) {
        const std::int64_t elements = incident.array.bytes / std::max<std::int64_t>(incident.array.elementBytes, 1);
        const BufferLayout buffer{
            .name = formatted("buffer{}", incident.array.tag), .shape = {elements}, .pitch = elements};
        const Finding finding = explain(incident, {.device = &info,
                                                   .launch = {.grid = launch.grid, .block = launch.block},
                                                   .buffer = incident.array.tag >= 0 ? &buffer : nullptr,
                                                   .files = program.files});
        text +=
            formatted("{} at line {}: {} | {}\n", nameOf(finding.kind), finding.line, finding.message, finding.hint);
    }
    return text;
}

} // namespace kp
