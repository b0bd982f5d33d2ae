#pragma once

#include "inspect/picture.h"
#include "model/device_info.h"
#include "run/run_request.h"
#include "worker/remote/address.h"
#include "worker/worker_process.h"

#include <filesystem>
#include <memory>

namespace kp {

struct Followed;
struct FollowRequest;
struct Paste;
struct PasteRequest;

/// Talks to `kpad serve` processes, so that neither NVRTC nor a kernel can take this process down. It compiles on this
/// machine, and runs on the machine that the device's id names.
///
/// Calls block, and are made one at a time, from any thread but a window's. They throw WorkerLost, Unavailable
/// (no NVRTC, no such device, no login) or InputError (no such buffer, a file that cannot be written).
/// A window uses two: one compiles while the other runs and then holds the buffers.
class WorkerClient {
public:
    /// Starts nothing yet.
    explicit WorkerClient(std::filesystem::path kpad);
    /// Kills its workers. No call may be under way.
    ~WorkerClient();

    /// `kpad` beside the running program.
    static std::filesystem::path defaultProgram();

    DeviceList devices();
    Program compile(const CompileRequest& request);
    Followed follow(const FollowRequest& request);
    Paste readPaste(const PasteRequest& request);
    /// `onProgress` is called on this thread, about ten times a second.
    Report run(const RunRequest& request, const std::function<void(const Progress&)>& onProgress = {});

    /// Goes on with a live run whose last report was that of a pause. Another run() ends it instead.
    Report resume(const Resume& resume, const std::function<void(const Progress&)>& onProgress = {});

    // These read the buffers of the last run.
    Cells cells(const BufferRef& buffer, const Region& region);
    Picture picture(const BufferRef& buffer, const PictureQuery& query, const std::optional<BufferRef>& minus = {});
    /// Writes .npy, .csv or .png on this machine, by the extension.
    void save(const BufferRef& buffer, const std::filesystem::path& path);
    /// Writes the states of a buffer as a GIF.
    void saveAnimation(const std::vector<BufferRef>& frames, const std::filesystem::path& path);

    /// Logs in, unless this process is logged in, and stays so. `name` is as for chooseDevice(), or empty for all.
    /// Also throws KpadMissing.
    DeviceList devicesAt(const RemoteHost& host, const std::string& name = {});
    void copyKpadTo(const RemoteHost& host);
    /// Logs out, for all clients of this process. It may wait for a second.
    static void disconnect(const RemoteHost& host);
    /// It is called on the thread of a call that logs in: with what that waits for, and at last with no text.
    void setOnWaiting(std::function<void(const std::string&)> onWaiting);

    /// Ends the workers, and with them the buffers. The next ones look for NVRTC anew.
    void restart();

    /// Safe from any thread, and returns at once. Ends the call under way, if there is one: a run that can do so
    /// returns its report with `stopped` set; otherwise the worker is killed within half a second.
    void stop();

    /// Of the worker on this machine; 0 while there is none.
    int processId() const;

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace kp
