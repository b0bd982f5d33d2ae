#pragma once

#include "inspect/picture.h"
#include "model/device_info.h"
#include "run/run_request.h"

#include <filesystem>
#include <memory>

namespace kp {

struct Paste;
struct PasteRequest;

/// The worker process ended before it answered. The next call starts a new one.
struct WorkerLost : std::runtime_error {
    WorkerLost(const std::string& what, bool onRequest) : std::runtime_error(what), wasStopped(onRequest) {}
    bool wasStopped; ///< Through stop(); else it crashed, and the text says how.
};

/// Talks to a `kpad serve` child, so that neither NVRTC nor a kernel can take this process down.
///
/// Calls block, and are made one at a time, from any thread but a window's. They throw WorkerLost, Unavailable
/// (no NVRTC, no such device) or InputError (no such buffer, a file that cannot be written).
/// A window uses two: one compiles while the other runs and then holds the buffers.
class WorkerClient {
public:
    /// Starts nothing yet.
    explicit WorkerClient(std::filesystem::path kpad);
    /// Kills the child. No call may be under way.
    ~WorkerClient();

    /// `kpad` beside the running program.
    static std::filesystem::path defaultProgram();

    DeviceList devices();
    Program compile(const CompileRequest& request);
    Paste readPaste(const PasteRequest& request);
    /// `onProgress` is called on this thread, about ten times a second.
    Report run(const RunRequest& request, const std::function<void(const Progress&)>& onProgress = {});

    /// Goes on with a live run whose last report was that of a pause. Another run() ends it instead.
    Report resume(const Resume& resume, const std::function<void(const Progress&)>& onProgress = {});

    // These read the buffers of the last run.
    Cells cells(const BufferRef& buffer, const Region& region);
    Picture picture(const BufferRef& buffer, const PictureQuery& query, const std::optional<BufferRef>& minus = {});
    /// Writes .npy, .csv or .png, by the extension.
    void save(const BufferRef& buffer, const std::filesystem::path& path);
    /// Writes some of Report::frames as a GIF.
    void saveAnimation(const std::string& buffer, const std::vector<std::int64_t>& frames,
                       const std::filesystem::path& path);

    /// Safe from any thread, and returns at once. Ends the call under way, if there is one: a run that can do so
    /// returns its report with `stopped` set; otherwise the child is killed within half a second.
    void stop();

    /// Ends the children, so that the next call starts one that loads NVRTC anew. No other call may be under way.
    void restart();

    /// Of the child; 0 while there is none.
    int processId() const;

private:
    class Connection;
    std::unique_ptr<Connection> m_connection;
};

} // namespace kp
