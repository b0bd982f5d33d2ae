#include "worker/remote/file_transfer.h"

#include "formats/data/data_file.h"
#include "platform/format.h"
#include "platform/large_files.h"
#include "worker/remote/link.h"
#include "worker/remote/program_inputs.h"

#include <cstring>
#include <fstream>

namespace kp::worker {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t pieceBytes = 4 << 20;
constexpr const char* dataFolder = "data";

fs::path inOwnFolder(const std::string& name) {
    const std::optional<fs::path> path = pathInside(".", name);
    if (!path)
        throw InputError(formatted("{} lies outside the worker's folder", name));
    return *path;
}

/// Empty at the end of the file.
std::vector<std::byte> readPiece(const fs::path& path, std::int64_t offset) {
    std::ifstream file(path, std::ios::binary);
    std::vector<std::byte> bytes(pieceBytes);
    if (!file.seekg(offset) || file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).bad())
        throw InputError(formatted("cannot read {}: {}", path.string(), std::strerror(errno)));
    bytes.resize(file.gcount());
    return bytes;
}

/// A series of quick calls would otherwise outlast any stop.
void heed(const std::stop_token& stop) {
    if (stop.stop_requested())
        throw WorkerLost("The transfer was stopped.", true);
}

/// Does nothing where the remote machine has the file as it is now.
void sendFile(const fs::path& path, const fs::path& remoteName, remote::Link& link, Connection& connection,
              const std::stop_token& stop) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error)
        throw InputError(formatted("cannot read {}: {}", path.string(), error.message()));
    const std::string version =
        formatted("{} {} {}", path.string(), size, fs::last_write_time(path, error).time_since_epoch().count());
    link.ensureFile(remoteName, version, [&] {
        std::int64_t offset = 0;
        do {
            heed(stop);
            connection.call<Saved>(FilePiece{remoteName, offset, readPiece(path, offset)}, stop);
            offset += pieceBytes;
        } while (std::cmp_less(offset, size));
    });
}

/// Returns the name within `dataFolder`.
std::string sendDataFile(const std::string& folder, const std::string& name, remote::Link& link, Connection& connection,
                         const std::stop_token& stop) {
    const fs::path path = locateDataFile(folder, name);
    std::error_code error;
    const fs::path within = path.lexically_relative(fs::canonical(folder, error));
    sendFile(path, dataFolder / within, link, connection, stop);
    return within;
}

} // namespace

void storePiece(const FilePiece& piece) {
    const fs::path path = inOwnFolder(piece.name);
    std::error_code ignored;
    const bool isFolder = piece.name.ends_with('/');
    fs::create_directories(isFolder ? path : path.parent_path(), ignored);
    if (isFolder)
        return;
    std::ofstream file(path, std::ios::binary | (piece.offset == 0 ? std::ios::trunc : std::ios::app));
    if (!file.write(reinterpret_cast<const char*>(piece.bytes.data()), std::ssize(piece.bytes)).flush())
        throw InputError(formatted("the remote machine cannot write {}: {}", path.string(), std::strerror(errno)));
}

FilePiece takePiece(const FileRequest& request) {
    const fs::path path = inOwnFolder(request.name);
    FilePiece piece{request.name, request.offset, readPiece(path, request.offset)};
    if (std::error_code ignored; piece.bytes.empty())
        fs::remove(path, ignored);
    return piece;
}

void sendDataFiles(RunRequest& request, remote::Link& link, Connection& connection, const std::stop_token& stop) {
    for (BufferSpec& buffer : request.setup.buffers) {
        try {
            if (!buffer.file.empty())
                buffer.file = sendDataFile(request.folder, buffer.file, link, connection, stop);
        } catch (const InputError& error) {
            throw FindingError({.message = error.what(), .field = formatted("buffers.{}.file", buffer.name)});
        }
    }
    request.folder = dataFolder;
}

std::vector<std::string> sendProgramInputs(RunRequest& request, remote::Link& link, Connection& connection,
                                           const std::stop_token& stop) {
    if (request.folder.empty())
        return {};
    const ProgramInputs inputs = findProgramInputs(request);
    // Each set of names has its own folder, so that no program finds a file of another, or one that has been deleted.
    std::string names;
    for (const auto& [name, file] : inputs.entries)
        names += name.string() + (file.empty() ? "/\n" : "\n");
    const fs::path remoteFolder = formatted("program-{:x}", std::hash<std::string>()(names));
    for (const auto& [name, file] : inputs.entries) {
        heed(stop);
        try {
            if (const std::string folder = remoteFolder / name / ""; file.empty())
                link.ensureFile(folder, "folder", [&] { connection.call<Saved>(FilePiece{folder}, stop); });
            else if (std::ifstream(file)) // Of one that cannot be read, the program learns when it tries.
                sendFile(file, remoteFolder / name, link, connection, stop);
        } catch (const InputError& error) {
            throw FindingError({.message = error.what()});
        }
    }
    request.folder = remoteFolder;
    return inputs.note.empty() ? std::vector<std::string>() : std::vector{inputs.note};
}

void fetchFile(const std::string& name, const fs::path& path, Connection& connection, const std::stop_token& stop) {
    try {
        FileDraft file(path);
        for (std::int64_t offset = 0;;) {
            heed(stop);
            const std::vector<std::byte> bytes = connection.call<FilePiece>(FileRequest{name, offset}, stop).bytes;
            if (bytes.empty())
                break;
            file.append(bytes);
            offset += std::ssize(bytes);
        }
        file.finish();
    } catch (const FileError& error) {
        throw InputError(error.what());
    }
}

} // namespace kp::worker
