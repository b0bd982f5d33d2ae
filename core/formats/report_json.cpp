#include "formats/report_json.h"

#include "formats/streams_json.h"
#include "model/kernel_name.h"
#include "model/verdict.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace kp {

namespace {

using Json = nlohmann::ordered_json;

/// All in ASCII, so that no byte of a kernel's output can steer a terminal.
std::string textOf(const Json& json) { return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n'; }

void addIfGiven(Json& json, const char* key, const std::string& text) {
    if (!text.empty())
        json[key] = text;
}

void addIfGiven(Json& json, const char* key, int number) {
    if (number != 0)
        json[key] = number;
}

template <class T> void addIfGiven(Json& json, const char* key, const std::optional<T>& value) {
    if (value)
        json[key] = *value;
}

using Files = std::span<const SourceFile>;

/// `json` with "line", and with "file" where that is not the main source.
Json withLine(Json json, int line, Files files) {
    json["line"] = ownLineOf(line);
    addIfGiven(json, "file", fileNameOf(line, files));
    return json;
}

double toMicrosecond(double milliseconds) { return std::round(1000 * milliseconds) / 1000; }

Json jsonOf(const SourceEdit& edit) {
    Json json{{"line", edit.line}, {"column", edit.column}, {"before", edit.before}, {"after", edit.after}};
    addIfGiven(json, "file", edit.file);
    return json;
}

Json jsonOf(const Fix& fix) {
    Json json{{"label", fix.label}};
    if (!fix.grid.empty())
        json["grid"] = fix.grid;
    if (!fix.block.empty())
        json["block"] = fix.block;
    for (const SourceEdit& edit : fix.edits)
        json["edits"].push_back(jsonOf(edit));
    for (const NamedExpr& value : fix.values)
        json["values"][value.name] = value.value;
    addIfGiven(json, "loop_count", fix.loopCount);
    return json;
}

Json jsonOf(const Finding& finding) {
    Json json{{"kind", nameOf(finding.kind)}, {"severity", nameOf(finding.severity)}};
    addIfGiven(json, "file", finding.file);
    addIfGiven(json, "line", finding.line);
    addIfGiven(json, "column", finding.column);
    addIfGiven(json, "other_file", finding.otherFile);
    addIfGiven(json, "other_line", finding.otherLine);
    addIfGiven(json, "field", finding.field);
    addIfGiven(json, "kernel", shortKernelName(finding.kernel));
    addIfGiven(json, "launch", finding.launch);
    addIfGiven(json, "iteration", finding.iteration);
    addIfGiven(json, "block", finding.block);
    addIfGiven(json, "thread", finding.thread);
    addIfGiven(json, "buffer", finding.buffer);
    addIfGiven(json, "row", finding.row);
    addIfGiven(json, "index", finding.index);
    addIfGiven(json, "count", finding.count);
    addIfGiven(json, "cuda_error", finding.cudaError);
    addIfGiven(json, "projected_seconds", finding.projectedSeconds);
    json["message"] = finding.message;
    addIfGiven(json, "hint", finding.hint);
    if (finding.fix)
        json["fix"] = jsonOf(*finding.fix);
    return json;
}

Json jsonOf(const Repair& repair) {
    Json json{{"line", repair.line}, {"message", repair.message}, {"applied", repair.isApplied}};
    addIfGiven(json, "file", repair.file);
    if (repair.kind != Repair::Kind::Note) {
        json["before"] = repair.before;
        json["after"] = repair.after;
    }
    return json;
}

Json jsonOf(const LaunchSummary& launch) {
    Json json{{"kernel", shortKernelName(launch.kernel)}};
    if (launch.evaluated)
        json.update({{"grid", launch.grid}, {"block", launch.block}, {"shared", launch.sharedBytes}});
    return json;
}

Json jsonOf(const Kernel& kernel, Files files) {
    Json json = withLine({{"name", shortKernelName(kernel.name)}}, kernel.line, files);
    json.update({{"registers", kernel.registers},
                 {"static_shared", kernel.staticSharedBytes},
                 {"local", kernel.localBytes},
                 {"spilled", kernel.spilledBytes}});
    return json;
}

Json jsonOf(const WrittenFile& file) { return {{"name", file.name}, {"bytes", file.bytes.size()}}; }

Json jsonOf(const BufferResult& buffer) {
    return {{"name", buffer.layout.name},
            {"type", buffer.layout.type.name},
            {"shape", buffer.layout.shape},
            {"compared", buffer.comparedCells},
            {"mismatches", buffer.mismatches}};
}

Json jsonOf(const LineProfile& line, Files files) {
    Json json = withLine({}, line.line, files);
    json.update({{"instructions", line.instructions},
                 {"thread_instructions", line.threadInstructions},
                 {"branches", line.branches},
                 {"divergent_branches", line.divergentBranches},
                 {"global_requests", line.globalRequests},
                 {"global_sectors", line.globalSectors},
                 {"ideal_global_sectors", line.idealGlobalSectors},
                 {"shared_requests", line.sharedRequests},
                 {"shared_wavefronts", line.sharedWavefronts},
                 {"ideal_shared_wavefronts", line.idealSharedWavefronts}});
    return json;
}

Json identityOf(const DeviceInfo& device) {
    return {{"name", device.name}, {"kind", device.kind == DeviceKind::Gpu ? "gpu" : "sim"}, {"id", device.id}};
}

Json jsonOf(const DeviceInfo& device) {
    Json json = identityOf(device);
    json["compute_capability"] = formatted("{}.{}", device.computeCapability / 10, device.computeCapability % 10);
    json["memory"] = device.memoryBytes;
    json["multiprocessors"] = device.multiprocessors;
    json["clock_khz"] = device.clockKilohertz;
    json["memory_clock_khz"] = device.memoryKilohertz;
    json["memory_bus_bits"] = device.memoryBusBits;
    json["l2_cache"] = device.l2CacheBytes;
    json["max_threads_per_block"] = device.maxThreadsPerBlock;
    json["max_block"] = device.maxBlock;
    json["max_grid"] = device.maxGrid;
    json["shared_per_block"] = device.sharedBytesPerBlock;
    json["shared_per_block_optin"] = device.sharedBytesPerBlockOptIn;
    json["registers_per_block"] = device.registersPerBlock;
    json["constant"] = device.constantBytes;
    json["watchdog"] = device.hasWatchdog;
    return json;
}

template <class Items> Json arrayOf(const Items& items, const auto&... context) {
    Json array = Json::array();
    for (const auto& item : items)
        array.push_back(jsonOf(item, context...));
    return array;
}

/// A library brings many more kernels than a program launches.
Json kernelsOf(const Outcome& outcome) {
    Json array = Json::array();
    for (const Kernel& kernel : outcome.program.kernels) {
        if (!kernel.isLibrarys || std::ranges::count(outcome.report.launches, kernel.name, &LaunchSummary::kernel) > 0)
            array.push_back(jsonOf(kernel, outcome.program.files));
    }
    return array;
}

Json launchesOf(const Outcome& outcome) {
    Json array = arrayOf(outcome.report.launches);
    for (std::size_t number = 0; number < std::min(array.size(), outcome.report.program.recorded.size()); ++number) {
        const RecordedLaunch& recorded = outcome.report.program.recorded[number];
        array[number] = withLine(array[number], recorded.line, outcome.program.files);
        array[number]["times"] = recorded.times;
    }
    return array;
}

Json summaryOf(const Report& report) {
    const RunVerdict verdict = verdictOf(report);
    const Coverage& coverage = report.coverage;
    Json json{{"verdict", nameOf(verdict.kind)},
              {"text", verdict.headline},
              {"limits", verdict.limits},
              {"launches", coverage.launches},
              {"compared", comparedCellsOf(report)},
              {"guessed", coverage.hadGuesses},
              {"main_left_out", coverage.leftOutMain}};
    if (const std::optional<SimulatedPass>& pass = coverage.simulatedPass)
        json["simulated_pass"] = {{"whole", pass->isWhole}, {"launches", pass->launches}};
    return json;
}

Json timesOf(const Outcome& outcome) {
    Json json{{"compile", toMicrosecond(outcome.program.milliseconds)},
              {"kernels", toMicrosecond(outcome.report.times.kernelMilliseconds)},
              {"total", toMicrosecond(outcome.totalMilliseconds)}};
    if (outcome.report.times.gpuMilliseconds)
        json["gpu"] = toMicrosecond(*outcome.report.times.gpuMilliseconds);
    return json;
}

Json jsonOf(const CellHistory& history, Files files) {
    Json json{{"cell", history.cell},
              {"value", history.value},
              {"earlier_writes", history.earlierWrites},
              {"writes", Json::array()}};
    for (const CellWrite& write : history.writes) {
        const Deed& deed = write.deed;
        Json entry{{"kernel", shortKernelName(write.kernel)}, {"launch", deed.launch.number}};
        addIfGiven(entry, "iteration", deed.launch.iteration);
        entry.update(withLine({{"block", deed.block}, {"thread", deed.thread}}, deed.line, files));
        entry.update({{"cell", write.cell}, {"atomic", write.isAtomic}});
        addIfGiven(entry, "before", write.before);
        entry.update({{"after", write.after}, {"earlier_reads", write.earlierReads}, {"reads", Json::array()}});
        for (const CellRead& read : write.reads)
            entry["reads"].push_back(withLine({{"cell", read.cell}, {"value", read.value}}, read.line, files));
        json["writes"].push_back(entry);
    }
    return json;
}

} // namespace

std::string outcomeJson(const Outcome& outcome, std::string_view error, std::span<const Repair> repairs) {
    const Report& report = outcome.report;
    Json json;
    json["device"] = identityOf(outcome.device);
    json["summary"] = summaryOf(report);
    json["findings"] = arrayOf(report.findings);
    json["repairs"] = arrayOf(repairs);
    json["kernels"] = kernelsOf(outcome);
    json["launches"] = launchesOf(outcome);
    json["buffers"] = arrayOf(report.buffers);
    json["output"] = report.output;
    json["files"] = arrayOf(report.program.files);
    if (!report.program.streams.steps.empty())
        json["streams"] = streamsJson(report.program.streams, outcome.program.files);
    json["notes"] = report.notes;
    json["iterations"] = report.loop.iterations;
    addIfGiven(json, "measure", report.loop.measure);
    addIfGiven(json, "program_status", report.program.status);
    if (report.history())
        json["history"] = jsonOf(*report.history(), outcome.program.files);
    json["converged"] = report.loop.converged;
    json["stopped"] = report.stopped;
    json["time_ms"] = timesOf(outcome);
    if (!report.lines().empty())
        json["lines"] = arrayOf(report.lines(), outcome.program.files);
    addIfGiven(json, "note", outcome.program.note);
    addIfGiven(json, "error", std::string(error));
    return textOf(json);
}

std::string devicesJson(const DeviceList& list) {
    Json json;
    json["devices"] = arrayOf(list.devices);
    addIfGiven(json, "why_no_gpu", list.whyNoGpu);
    return textOf(json);
}

std::string errorJson(std::string_view error) { return textOf({{"error", error}}); }

std::string lastFindingJson(const Finding& finding) {
    return textOf({{"findings", arrayOf(std::span(&finding, 1))}, {"error", finding.message}});
}

} // namespace kp
