// fuzz_seeds FOLDER PLAYGROUND...: writes first inputs for each fuzzer, from real compiles and runs.

#include "compile/compile.h"
#include "device/profiles.h"
#include "formats/data/csv.h"
#include "formats/data/npy.h"
#include "formats/loaded_playground.h"
#include "plan/plan_check.h"
#include "platform/files.h"
#include "platform/format.h"
#include "ptx/module.h"
#include "run/session.h"
#include "two_parts.h"
#include "worker/encoding.h"

#include <cstdio>

namespace kp {

namespace {

class Seeds {
public:
    explicit Seeds(std::filesystem::path folder) : m_folder(std::move(folder)) {}

    void addPlayground(const std::filesystem::path& path) {
        const LoadedPlayground loaded = loadPlayground(path);
        const Setup& setup = loaded.parsed.setup;
        const CompileRequest request =
            compileRequestFor(loaded.text.source, setup, simulatorProfiles().front(), loaded.folder);
        Program program = compile(request);
        add("ptx", program.optimisedPtx);
        add("ptx", program.debugPtx);
        ptx::Module module = ptx::parse(program.debugPtx);
        add("dwarf", joinParts(module.sections[".debug_abbrev"].bytes, module.sections[".debug_info"].bytes));

        const Report report =
            Session({.setup = setup, .program = program, .folder = loaded.folder, .timeoutSeconds = 0.2}).run();
        for (const BufferResult& buffer : report.buffers)
            addBuffer(buffer.layout);
        program.debugPtx = program.optimisedPtx = program.cubin = program.executable = "";
        addMessage(RunRequest{.setup = setup, .program = program});
        addMessage(report);
    }

    template <std::size_t... Kinds> void addEmptyMessages(std::index_sequence<Kinds...>) {
        (addMessage(worker::Message(std::in_place_index<Kinds>)), ...);
    }

private:
    void addBuffer(BufferLayout layout) {
        std::ranges::fill(layout.shape, 2);
        const std::string elements(layout.denseBytes(), '@');
        add("npy", npyHeader(layout) + elements);
        add("csv", static_cast<char>(layout.elements()) + writeCsv(layout, std::as_bytes(std::span(elements))));
    }

    void addMessage(const worker::Message& message) {
        const worker::EncodedMessage encoded = worker::encode(message);
        add("message", joinParts(encoded.structure, encoded.raw));
    }

    void add(std::string_view fuzzer, std::string_view bytes) {
        std::filesystem::create_directories(m_folder / fuzzer);
        writeFileAtomically(m_folder / fuzzer / formatted("{:x}", std::hash<std::string_view>()(bytes)), bytes);
    }

    std::filesystem::path m_folder;
};

} // namespace

} // namespace kp

int main(int count, char** words) {
    try {
        kp::Seeds seeds(count > 1 ? words[1] : ".");
        seeds.addEmptyMessages(std::make_index_sequence<std::variant_size_v<kp::worker::Message>>());
        for (int at = 2; at < count; ++at)
            seeds.addPlayground(words[at]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "fuzz_seeds: %s\n", error.what());
        return 1;
    }
}
