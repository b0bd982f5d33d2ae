#include "versions/version_list.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "experiments/versions/version_sizes.h"
#include "formats/playground_file.h"
#include "formats/setup_comments.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "worker/worker_engine.h"

#include <algorithm>

namespace kp::gui {

namespace {

constexpr const char* nameOfPresent = "Now";

void appendRows(const Snapshot& snapshot, const std::string& name, std::size_t number, bool isAlone,
                std::vector<Version>& rows) {
    for (Version row : snapshot.rows) {
        // The row of a rival has the name of its kernel.
        const bool isRival = snapshot.rows.size() > 1;
        row.name = !isRival ? name : isAlone ? row.name : formatted("{}: {}", name, row.name);
        row.playground = number;
        rows.push_back(std::move(row));
    }
}

std::vector<SourceFile> withoutMainSource(std::vector<SourceFile> files) {
    std::erase_if(files, [](const SourceFile& file) { return file.name.empty(); });
    return files;
}

} // namespace

VersionList::VersionList(Tab& tab) : m_tab(tab), m_pins(tab.services.pins) {
    connect(&m_pins, &PinnedVersions::changed, this, &VersionList::changed);
    connect(&tab.runner, &Runner::outcomeChanged, this, &VersionList::takeOutcome);
    connect(this, &VersionList::changed, this, [this] { m_isShownAsEdited = isEditedSinceRun(); });
    connect(&tab.document, &Document::changed, this, [this] {
        if (isEditedSinceRun() != m_isShownAsEdited)
            Q_EMIT changed();
    });
    connect(&tab.document, &Document::replaced, this, [this] {
        stop();
        m_present = {};
        Q_EMIT changed();
    });
}

std::vector<Version> VersionList::rows() const {
    std::vector<Version> all;
    const std::vector<Snapshot>& pins = m_pins.all();
    for (std::size_t number = 0; number < pins.size(); ++number)
        appendRows(pins[number], pins[number].name, number, false, all);
    if (pins.empty() || !pins.back().hasTextOf(m_present))
        appendRows(m_present, isEditedSinceRun() ? "Last run" : nameOfPresent, pins.size(), pins.empty(), all);
    return all;
}

bool VersionList::isEditedSinceRun() const {
    return m_present.source != m_tab.document.source() || m_present.setupText != m_tab.document.setupText();
}

const Snapshot* VersionList::pinOf(const Version& row) const {
    return row.playground < m_pins.all().size() ? &m_pins.all()[row.playground] : nullptr;
}

const Version* VersionList::present() const {
    return m_present.hasTextOf(ofDocument()) && m_present.rows.size() == 1 ? &m_present.rows.front() : nullptr;
}

Snapshot VersionList::ofDocument() const {
    const Document& document = m_tab.document;
    std::vector<SourceFile> others = withoutMainSource(m_tab.liveCheck.program().files);
    for (SourceFile& file : others) {
        // The last compile may be some keys behind.
        const Document* open = m_tab.otherFiles.find(file.name);
        if (open && std::ranges::count(document.setup().edits, file.name, &SourceEdit::file) == 0)
            file.text = open->source();
    }
    return {.name = nameOfPresent,
            .source = document.source(),
            .setupText = document.setupText(),
            .folder = document.folder(),
            .otherFiles = std::move(others),
            .rows = {{.source = document.source()}}};
}

void VersionList::restore(const Snapshot& pin) {
    if (!pin.otherFiles.empty() && pin.folder != m_tab.document.folder())
        throw InputError(formatted("{} has headers in {}. Open a playground of that folder, and restore it there.",
                                   pin.name, pin.folder));
    // All are opened first, so that one which is missing leaves nothing half restored.
    for (const SourceFile& file : pin.otherFiles)
        m_tab.otherFiles.open(file.name);
    const std::vector<SourceEdit> edits = parseSetup(pin.setupText).setup.edits;
    const QString step = "Restore " + qt(pin.name);
    for (const SourceFile& file : pin.otherFiles) {
        Document& open = m_tab.otherFiles.open(file.name);
        const bool holdsEditsOfSetup = std::ranges::count(edits, file.name, &SourceEdit::file) > 0;
        if (open.source() != file.text && !holdsEditsOfSetup)
            open.editBoth(file.text, open.setupText(), step);
    }
    m_tab.document.editBoth(pin.source, pin.setupText, step);
}

void VersionList::takeOutcome() {
    const EndedRun* run = m_tab.runner.outcome();
    if (!run || run->report.paused || run->report.stopped || run->awkward || !run->report.estimate || m_isComparing)
        return;
    // The report of a mere estimate has no buffers.
    const SetupCheck check = checkSetup(run->setup, &m_tab.liveCheck.program(), run->device);
    Version row{.source = run->source,
                .figures = figuresOf(*run->report.estimate),
                .size = sizeOfProblem(run->setup, check.buffers)};
    const std::vector<Finding>& findings = run->report.findings;
    if (const auto error = std::ranges::find(findings, Severity::Error, &Finding::severity); error != findings.end()) {
        row.result = Version::Result::Fails;
        row.remark = error->message;
    }
    Snapshot ran{.name = nameOfPresent,
                 .source = run->source,
                 .setupText = run->setupText,
                 .folder = m_tab.document.folder(),
                 .otherFiles = withoutMainSource(run->files),
                 .rows = {row}};
    // A comparison has found out more about the same playground.
    const bool isKnown = ran.hasTextOf(m_present) && m_present.rows.front().figures && row.figures &&
                         m_present.rows.front().figures->device == row.figures->device;
    if (!isKnown)
        m_present = std::move(ran);
    Q_EMIT changed();
}

void VersionList::pin() {
    const Document& document = m_tab.document;
    if (!document.setupParses() || document.setupText().empty())
        throw InputError("Only a playground whose set-up has no errors can be pinned.");
    Snapshot snapshot = ofDocument();
    if (!m_pins.all().empty() && m_pins.all().back().hasTextOf(snapshot))
        return;
    if (snapshot.hasTextOf(m_present))
        snapshot.rows = m_present.rows;
    const std::string& title = document.setup().title;
    const auto isTaken = [&] { return std::ranges::count(m_pins.all(), snapshot.name, &Snapshot::name) > 0; };
    snapshot.name = title.empty() ? "Version 1" : title;
    for (int number = 2; isTaken(); ++number)
        snapshot.name = title.empty() ? formatted("Version {}", number) : formatted("{} ({})", title, number);
    const bool lacksFigures = !snapshot.rows.front().figures;
    m_pins.add(std::move(snapshot));
    if (lacksFigures)
        compare();
}

void VersionList::resizePins() {
    if (!m_tab.document.setupParses())
        throw InputError("Mend the set-up's errors under Problems first.");
    for (const Snapshot& pin : std::vector(m_pins.all())) {
        const ParsedSetup parsed = parseSetup(pin.setupText);
        Setup resized = parsed.setup;
        takeSizes(resized, m_tab.document.setup());
        if (resized != parsed.setup)
            m_pins.setSetup(pin.id, rewriteSetup(pin.setupText, parsed, resized));
    }
    compare();
}

void VersionList::compare() {
    if (m_isComparing)
        return;
    std::vector<Snapshot> snapshots = m_pins.all();
    const bool hasPlayground = m_tab.document.setupParses() && !m_tab.document.setupText().empty();
    if (hasPlayground && (snapshots.empty() || !snapshots.back().hasTextOf(ofDocument())))
        snapshots.push_back(ofDocument());
    m_tab.runner.stop(); // A loop that goes on would spoil the times.
    m_isComparing = true;
    m_failure.clear();
    m_thread = std::jthread(
        [this, snapshots, device = m_tab.devices.current(), kpad = m_tab.services.kpad](const std::stop_token& stop) {
            QString failure;
            try {
                std::vector<Version> playgrounds(snapshots.size());
                std::ranges::transform(snapshots, playgrounds.begin(), &Snapshot::whole);
                compareVersionsInWorker(kpad, playgrounds, device, std::nullopt, stop,
                                        [&](std::span<const Version> versions) {
                                            QMetaObject::invokeMethod(
                                                this,
                                                [this, snapshots, now = std::vector(versions.begin(), versions.end())] {
                                                    take(snapshots, now);
                                                },
                                                Qt::QueuedConnection);
                                        });
            } catch (const std::exception& error) {
                failure = qt(error.what());
            }
            const auto finish = [this, failure] {
                m_isComparing = false;
                m_failure = failure;
                Q_EMIT changed();
            };
            QMetaObject::invokeMethod(this, finish, Qt::QueuedConnection);
        });
    Q_EMIT changed();
}

void VersionList::take(const std::vector<Snapshot>& compared, const std::vector<Version>& versions) {
    for (std::size_t number = 0; number < compared.size(); ++number) {
        Snapshot snapshot = compared[number];
        snapshot.rows.clear();
        std::ranges::copy_if(versions, std::back_inserter(snapshot.rows),
                             [&](const Version& row) { return row.playground == number; });
        for (Version& row : snapshot.rows)
            row.name = row.kernel;
        if (snapshot.id.isEmpty())
            m_present = std::move(snapshot);
        else
            m_pins.setRows(snapshot);
    }
    Q_EMIT changed();
}

} // namespace kp::gui
