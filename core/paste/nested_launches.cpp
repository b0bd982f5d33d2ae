#include "paste/nested_launches.h"

#include "device/profiles.h"
#include "model/guesses.h"
#include "paste/mender.h"
#include "paste/pieces.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "share/export_program.h"
#include "syntax/device_code.h"

namespace kp::paste {

namespace {

/// How far a child indexes what it is handed is not followed, so a buffer of unknown size gets this many elements.
constexpr int roomForChildren = 1 << 16;

/// They turn each launch in device code into a call that does nothing.
std::vector<TextEdit> withoutLaunches(const Scan& scan) {
    std::vector<TextEdit> edits;
    for (const Piece& piece : piecesOf(scan)) {
        for (std::size_t at = piece.first; at < piece.end && piece.isForDevice(); ++at) {
            if (scan[at] != "<<<")
                continue;
            std::size_t first = at;
            std::size_t last = at;
            while (first > piece.first && !scan.is(first - 1, {";", "{", "}", ")", "else"}))
                --first;
            while (last + 1 < piece.end && scan[last] != ">>>")
                ++last;
            edits.push_back(scan.replace(first, last, "KernelpadChild()"));
        }
    }
    return edits;
}

} // namespace

bool launchesFromDevice(std::string_view source) { return !withoutLaunches(Scan(source)).empty(); }

std::optional<Setup> appendInferredMain(RepairedText& post, const Clues& clues, const std::string& folder,
                                        const Compiler& compile) {
    if (hasMain(post.text()))
        return std::nullopt;
    const PasteRequest everyRepair;
    const std::string parents =
        "struct KernelpadChild { template <class... T> __device__ void operator()(T...) {} };\n" +
        deviceCodeOf(edited(post.text(), withoutLaunches(Scan(post.text()))));
    Mender mender(RepairedText(parents, everyRepair), clues, folder, compile);
    if (!mender.mend(Mender::Scope::Source).compiled)
        return std::nullopt;
    const std::string& source = mender.post().text();
    const auto compileHere = [&](CompileRequest request) {
        request.folder = folder;
        return compile(request);
    };
    Setup setup = inferSetup(source, mender.setup(), clues, compileHere).setup;
    for (BufferSpec& buffer : setup.buffers) {
        if (buffer.shape.size() == 1 && guessAt(setup, "buffers." + buffer.name + ".shape"))
            buffer.shape[0] = formatted("max({}, {})", buffer.shape[0], roomForChildren);
    }

    const DeviceInfo& device = simulatorProfiles().front();
    const std::optional<std::string> main =
        mainFor(source, setup, compile(compileRequestFor(source, setup, device, folder)), device);
    RepairedText whole = post;
    if (!main || !whole.apply({{"added a main(), since kernels can launch kernels only in a whole program; what the "
                                "post leaves open is guessed",
                                {{post.text().size(), 0, '\n' + *main}}}}))
        return std::nullopt;
    Setup program{.program = true,
                  .values = setup.defines.empty() ? std::vector<NamedExpr>{} : setup.values,
                  .defines = setup.defines};
    // The guesses are now written into main(), where they have no fields of their own.
    if (!setup.guesses.empty())
        markAsGuess(program, "program",
                    "main() was added, with guesses for the sizes and data that the post leaves open");
    if (!compile(compileRequestFor(whole.text(), program, device, folder)).compiled)
        return std::nullopt;
    post = whole;
    return program;
}

} // namespace kp::paste
