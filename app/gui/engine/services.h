#pragma once

#include "engine/device_catalogue.h"
#include "engine/downloader.h"
#include "engine/pinned_versions.h"
#include "engine/worker_thread.h"

namespace kp::gui {

/// What all open playgrounds share. It has no widgets, and outlives every Tab.
class Services : public QObject {
    Q_OBJECT

public:
    explicit Services(std::filesystem::path program) : kpad(std::move(program)) {
        connect(&downloader, &Downloader::arrived, this, &Services::replaceCompiler);
    }

    /// Takes new workers, which look for NVRTC anew.
    void replaceCompiler() {
        compiler.restart();
        reader.restart();
        Q_EMIT compilerReplaced();
    }

    const std::filesystem::path kpad;
    DeviceCatalogue devices;
    PinnedVersions pins;
    Downloader downloader;
    WorkerThread compiler{kpad};
    /// Reads pastes and studies sources. That is not left to the compiler, which is stopped whenever its source is
    /// outdated. Its process starts with the first paste.
    WorkerThread reader{kpad};

Q_SIGNALS:
    void compilerReplaced();
};

} // namespace kp::gui
