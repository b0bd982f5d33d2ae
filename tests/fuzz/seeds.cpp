// fuzz_seeds FOLDER PLAYGROUND...: writes first inputs for each fuzzer, from real compiles and runs.

#include "compile/compile.h"
#include "compile/nvcc.h"
#include "compile/program/toolbox.h"
#include "device/profiles.h"
#include "formats/data/csv.h"
#include "formats/data/image.h"
#include "formats/data/netpbm.h"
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
#include <stb/stb_image_write.h>

namespace kp {

namespace {

using namespace std::string_literals;

/// Each of its macros brings in the mistakes that one of the tools finds.
constexpr const char* faultyProgram = R"(#include <vector>
#ifdef HEADER
#include <missing.h>
#endif
__device__ int counter;
template <class T> __device__ T twice(T x) { return x + x; }
void onHost();
__global__ void fill(float* out, int n) {
    __shared__ float tile[8][8];
    int unused;
    out[n] = tile[threadIdx.y][threadIdx.x];
#ifdef DEVICE
    onHost(); twice(out); out[N] = __shfl(n, 0); atomicAdd(out[0], 1)
#endif
}
int main() {
    counter = 1;
    onHost();
#ifdef HOST
    std::vector<int> v = 1; fill(0, 1); cv::Mat m;
#endif
}
)";

/// A picture of 8 × 4 pixels, as one of stb's writers saves it.
std::string savedBy(auto write, auto... more) {
    const std::string pixels(faultyProgram, 96);
    const auto append = [](void* file, void* bytes, int count) {
        static_cast<std::string*>(file)->append(static_cast<char*>(bytes), count);
    };
    std::string file;
    write(append, &file, 8, 4, 3, pixels.data(), more...);
    return file;
}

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

    void addPictures() {
        const std::string turned = "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0"s;
        const std::string png = savedBy(stbi_write_png_to_func, 0);
        const std::string jpeg = savedBy(stbi_write_jpg_to_func, 50);
        constexpr std::size_t afterPngHeader = 33;
        for (const std::string& file :
             {png, jpeg, savedBy(stbi_write_bmp_to_func), writeNetpbm(readImage(png, 3)),
              writePng({.shape = {2, 2, 1}, .leaf = {.scalar = Scalar::U16}, .bytes = std::vector<std::byte>(8)}),
              std::string(png).insert(afterPngHeader, "\0\0\0\x16"s + "eXIf" + turned + "sum."),
              std::string(jpeg).insert(2, "\xFF\xE1\0\x1E"s + "Exif\0\0"s + turned)})
            add("image", '\x06' + file);
    }

    void addLogs() {
        const std::string name = ptx::nameOfUserFile(0);
        const NamedExpr files[] = {{name, faultyProgram}};
        const Toolbox toolbox(Nvcc::instance(), files);
        for (const char* mistakes : {"-DHEADER", "-DDEVICE", "-DHOST", "-DLINKER"})
            add("log", joinParts(toolbox.nvcc({name, mistakes, "-g", "-Xptxas", "-v"}).log, files[0].value));
        add("log", joinParts(toolbox.hostCompiler({"-c", "-x", "c++", "-DHOST", name}).log, files[0].value));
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
        seeds.addPictures();
        seeds.addLogs();
        for (int at = 2; at < count; ++at)
            seeds.addPlayground(words[at]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "fuzz_seeds: %s\n", error.what());
        return 1;
    }
}
