#pragma once

#include "document/document.h"
#include "document/other_files.h"
#include "engine/auto_run.h"
#include "engine/device_choice.h"
#include "engine/idle_release.h"
#include "engine/live_check.h"
#include "engine/runner.h"
#include "engine/services.h"
#include "paste/paster.h"

namespace kp::gui {

/// Everything behind the panes of one open playground. It has no widgets.
struct Tab {
    explicit Tab(Services& shared)
        : services(shared), runWorker(std::make_unique<WorkerThread>(shared.kpad)), devices(document, shared.devices),
          liveCheck(document, otherFiles, devices, shared),
          runner(document, devices, liveCheck, *runWorker, shared.kpad), autoRun(document, liveCheck, runner),
          paster(document, liveCheck, shared) {
        // The worker that will run gets to load the driver, which spares its first run the wait.
        shared.devices.lookForGpus(*runWorker);
    }
    /// A run under way reports its progress to `runner`, so its thread must end first.
    ~Tab() {
        runner.abandonSeries();
        runWorker.reset();
    }

    Services& services;
    Document document;
    OtherFiles otherFiles{document};
    std::unique_ptr<WorkerThread> runWorker; ///< Runs, and then holds the buffers, so each tab has its own.
    DeviceChoice devices;
    LiveCheck liveCheck;
    Runner runner;
    IdleRelease idleRelease{runner, *runWorker};
    AutoRun autoRun;
    Paster paster;
};

} // namespace kp::gui
