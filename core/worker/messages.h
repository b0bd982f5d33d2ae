#pragma once

#include "infer/follow_program.h"
#include "inspect/picture.h"
#include "model/device_info.h"
#include "paste/paste.h"
#include "run/run_request.h"

#include <variant>

// What a client and `kpad serve` say to each other. A new message needs its place in Message and a line in fields.h.
namespace kp::worker {

/// The build derives it from the files that define the messages (packaging/cmake/protocol_version.cmake).
extern const int protocolVersion;

struct DevicesRequest {
    std::string name; ///< As for chooseDevice(); empty for all.
};

struct CellsRequest {
    BufferRef buffer;
    Region region;
};

struct PictureRequest {
    BufferRef buffer;
    PictureQuery query;
    std::optional<BufferRef> minus;
};

struct SaveRequest {
    BufferRef buffer;
    std::string path;
};

struct AnimationRequest {
    std::vector<BufferRef> frames;
    std::string path;
};

/// Part of a file on its way to or from a remote worker. One at offset 0 begins the file anew.
struct FilePiece {
    std::string name; ///< Within the worker's own folder. One that ends in a slash is a folder to make.
    std::int64_t offset = 0;
    std::vector<std::byte> bytes;
};

/// Gets a FilePiece. The first one without bytes removes the file.
struct FileRequest {
    std::string name;
    std::int64_t offset = 0;
};

/// Loads the driver for `device` or, where that is empty, the compiler. It gets no answer.
struct WarmUp {
    std::string device;
};

/// Ends the request with the same id early, if it can be. It gets no answer of its own.
struct Stop {};

/// The first thing said about a request. A worker that ends before saying it did not die of that request.
struct Accepted {};

struct Saved {};

/// An exception, in place of the answer.
struct Failure {
    enum class Kind { Input, Unavailable, DriverTooOld, Internal };

    Kind kind = Kind::Internal;
    std::string text;
};

using Message = std::variant<
    // From the client.
    DevicesRequest, CompileRequest, RunRequest, Resume, CellsRequest, PictureRequest, SaveRequest, AnimationRequest,
    WarmUp, Stop, PasteRequest, FollowRequest, FileRequest,
    // In both directions.
    FilePiece,
    // Events before an answer.
    Accepted, Progress,
    // Answers.
    DeviceList, Program, Report, Cells, Picture, Saved, Failure, Paste, Followed>;

struct Envelope {
    std::uint64_t id = 0; ///< Of the request, which its events and its answer repeat.
    Message message;
};

} // namespace kp::worker
