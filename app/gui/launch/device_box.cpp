#include "launch/device_box.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "launch/fields.h"
#include "launch/remote_dialog.h"
#include "launch/rows.h"
#include "model/wording.h"

#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

namespace kp::gui {
namespace {

std::string mainLimits(const DeviceInfo& device) {
    return "Up to " + counted(device.maxThreadsPerBlock, "thread") + " and " + formatBytes(device.sharedBytesPerBlock) +
           " of shared memory a block.";
}

std::string allLimits(const DeviceInfo& device) {
    std::string shared = formatBytes(device.sharedBytesPerBlock) + " a block";
    if (device.sharedBytesPerBlockOptIn > device.sharedBytesPerBlock)
        shared += ", or " + formatBytes(device.sharedBytesPerBlockOptIn) + " if dynamic";
    return "Compute capability " + std::to_string(device.computeCapability / 10) + "." +
           std::to_string(device.computeCapability % 10) + ", " + counted(device.multiprocessors, "multiprocessor") +
           "\nBlock: " + counted(device.maxThreadsPerBlock, "thread") + ", within " + formatExtents(device.maxBlock) +
           "\nGrid: " + formatExtents(device.maxGrid) + "\nShared memory: " + shared +
           "\nRegisters: " + withCommas(device.registersPerBlock) + " a block" +
           "\nMemory: " + formatBytes(device.memoryBytes) + ", and " + formatBytes(device.constantBytes) + " constant" +
           (device.hasWatchdog ? "\nA display watchdog ends long launches" : "");
}

} // namespace

DeviceBox::DeviceBox(Tab& tab)
    : m_tab(tab), m_picker(new Picker), m_more(linkButton("Details")), m_limits(wrappingLabel({}, "dim")),
      m_note(wrappingLabel({}, "dim")) {
    m_picker->setObjectName("devicePicker");
    m_picker->setAccessibleName("Device");
    m_more->setObjectName("deviceDetails");
    m_more->setCheckable(true);
    m_limits->setObjectName("deviceLimits");
    m_note->setObjectName("deviceNote");
    QToolButton* remote = linkButton("Remote…");
    remote->setObjectName("deviceRemote");
    remote->setToolTip("Use the GPU of another machine, through ssh");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 2, 0, 2);
    layout->setSpacing(3);
    layout->addWidget(sideBySide({{m_picker, 1}, {remote, 0}, {m_more, 0}}));
    layout->addWidget(m_limits);
    layout->addWidget(m_note);

    connect(m_picker, &QComboBox::activated, this,
            [this] { m_tab.devices.choose(m_picker->currentData().toString().toStdString()); });
    connect(remote, &QToolButton::clicked, this, [this] {
        if (!m_remoteDialog)
            m_remoteDialog = new RemoteDialog(m_tab, this);
        m_remoteDialog->show();
        m_remoteDialog->activateWindow();
    });
    connect(m_more, &QToolButton::toggled, this, &DeviceBox::refresh);
    connect(&tab.liveCheck, &LiveCheck::checked, this, &DeviceBox::refresh);
    refresh();
}

void DeviceBox::refresh() {
    const DeviceChoice& devices = m_tab.devices;
    const DeviceList& list = devices.all().list();
    if (m_picker->count() != std::ssize(list.devices) + 1 ||
        m_picker->itemData(m_picker->count() - 1) != qt(list.devices.back().id)) {
        m_picker->clear();
        m_picker->addItem({}, QString());
        for (const DeviceInfo& device : list.devices)
            m_picker->addItem(qt(device.name), qt(device.id));
    }
    m_picker->setItemText(0, "Auto: " + qt(devices.automatic().name));
    m_picker->setCurrentIndex(std::max(0, m_picker->findData(qt(devices.chosenId()))));
    setPlainToolTip(m_picker, qt(list.whyNoGpu));

    const bool showsAll = m_more->isChecked();
    m_limits->setText(qt(showsAll ? allLimits(devices.current()) : mainLimits(devices.current())));
    QStringList notes{qt(m_tab.liveCheck.program().note)};
    if (!devices.all().isSettled())
        notes += "Looking for a GPU…";
    else if (!list.whyNoGpu.empty() && (showsAll || !devices.all().hasRemote()))
        notes += showsAll ? qt(list.whyNoGpu) : "No usable GPU was found; Details says why.";
    m_note->setText(notes.join('\n').trimmed());
    m_note->setVisible(!m_note->text().isEmpty());
}

} // namespace kp::gui
