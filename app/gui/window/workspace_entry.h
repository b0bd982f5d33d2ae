#pragma once

#include "engine/tab.h"
#include "window/main_window.h"
#include "window/workspace.h"

namespace kp::gui {

struct Workspace::Entry {
    QString origin; ///< As in StoredTabs; empty for a playground that came from neither a file nor a sample.
    std::unique_ptr<Tab> tab;
    std::unique_ptr<MainWindow> page; ///< After the tab, which its panes use to the last.
};

} // namespace kp::gui
