#include "engine/live_check.h"

#include "document/document.h"
#include "document/other_files.h"
#include "engine/device_choice.h"

namespace kp::gui {
namespace {

constexpr int pauseMilliseconds = 250;
/// nvcc takes seconds of all cores, which a mere hesitation in the typing should not set off.
constexpr int programPauseMilliseconds = 700;
/// Stopping a compile costs a new worker, so an outdated one may finish if it is quick.
constexpr int patienceMilliseconds = 700;

} // namespace

bool haveSameOtherFiles(std::span<const SourceFile> a, std::span<const SourceFile> b) {
    return std::ranges::equal(a.subspan(a.empty() ? 0 : 1), b.subspan(b.empty() ? 0 : 1));
}

LiveCheck::LiveCheck(Document& document, const OtherFiles& otherFiles, const DeviceChoice& devices, Services& services)
    : m_document(document), m_otherFiles(otherFiles), m_devices(devices), m_folderWatch(document),
      m_worker(services.compiler) {
    connect(&services, &Services::compilerReplaced, this, &LiveCheck::tryNewCompiler);
    m_pause.setSingleShot(true);
    m_patience.setInterval(patienceMilliseconds);
    connect(&m_pause, &QTimer::timeout, this, &LiveCheck::startCompile);
    connect(&m_patience, &QTimer::timeout, this, [this] {
        if (m_underWay != m_wanted)
            m_worker.stop(this);
    });
    connect(&document, &Document::replaced, this, &LiveCheck::forget);
    connect(&document, &Document::changed, this, &LiveCheck::recheck);
    connect(&document, &Document::saved, this, [this] {
        m_holdsPaste = false;
        recheck(); // The folder may be another.
    });
    connect(&otherFiles, &OtherFiles::changed, this, &LiveCheck::followOtherFiles);
    connect(&devices, &DeviceChoice::changed, this, &LiveCheck::recheck);
    connect(&m_folderWatch, &FolderWatch::changed, this, [this] {
        outdateCompile();
        if (m_isInFront)
            startCompile();
        Q_EMIT checked();
    });
}

Setup LiveCheck::withUnsavedFiles(Setup setup) const {
    const std::vector<SourceEdit> texts = m_otherFiles.unsavedTexts();
    setup.edits.insert(setup.edits.begin(), texts.begin(), texts.end());
    return setup;
}

void LiveCheck::setInFront(bool isInFront) {
    if (!std::exchange(m_isInFront, isInFront) && isInFront)
        startCompile();
}

/// A run is outdated from the first key on, and not only once the compiler has seen the edit.
void LiveCheck::followOtherFiles() {
    std::vector<SourceFile> files = m_files;
    for (const SourceEdit& text : m_otherFiles.unsavedTexts()) {
        if (SourceFile* file = findNamed(files, text.file); file && std::ranges::count(m_wanted.edits, text) == 0)
            file->text = text.after;
    }
    const bool hasChanged = files != m_files;
    setFiles(std::move(files));
    if (hasChanged)
        outdateCompile();
    recheck();
}

bool LiveCheck::hasErrors() const {
    return !m_document.setupParses() || kp::hasErrors(m_compileFindings) || kp::hasErrors(m_check.findings) ||
           kp::hasErrors(m_pasteFindings);
}

void LiveCheck::compileNow() {
    if (m_compilerFailed)
        m_answered.reset();
    const bool hasKernels = !kp::hasErrors(m_compileFindings) && !m_program.kernels.empty() && !m_wanted.withHost;
    if (isCurrent() && hasKernels && m_document.hasYetToFollow() && m_document.setupParses()) {
        m_underWay = std::exchange(m_answered, {});
        m_patience.start();
        follow(m_program);
    }
    m_pause.stop();
    startCompile();
}

void LiveCheck::compileForRun() {
    // What a failed compile lacked may have been put into a folder that is not watched.
    const bool mayLackFile = isCurrent() && !m_document.path().isEmpty() && kp::hasErrors(m_compileFindings);
    if (mayLackFile || m_folderWatch.hasChanged())
        outdateCompile();
    compileNow();
}

void LiveCheck::tryNewCompiler() {
    outdateCompile();
    compileNow();
}

void LiveCheck::outdateCompile() {
    m_answered.reset();
    // No request equals this one, so the answer that is under way counts as outdated.
    if (m_underWay)
        m_underWay.emplace();
}

void LiveCheck::setFiles(std::vector<SourceFile> files) {
    m_files.swap(files);
    if (!haveSameOtherFiles(files, m_files))
        Q_EMIT otherFilesChanged();
}

void LiveCheck::setHeld(bool held) {
    m_isHeld = held;
    if (held)
        return;
    QTimer::singleShot(0, this, [this] {
        compileNow();
        Q_EMIT checked();
    });
}

void LiveCheck::notePaste() {
    m_holdsPaste = true;
    recheck();
}

void LiveCheck::setPasteFindings(std::vector<Finding> findings) {
    if (findings.empty() && m_pasteFindings.empty())
        return;
    m_pasteFindings = std::move(findings);
    Q_EMIT checked();
}

void LiveCheck::forget() {
    m_holdsPaste = false;
    m_program = {};
    m_checked.reset();
    m_compileFindings.clear();
    m_answered.reset();
    m_wanted = {};
    setFiles({});
    QTimer::singleShot(0, this, &LiveCheck::compileNow);
}

void LiveCheck::recheck() {
    const DeviceInfo& device = m_devices.current();
    CompileRequest wanted =
        compileRequestFor(m_document.source(), withUnsavedFiles(m_document.setup()), device, m_document.folder());
    wanted.keepsToFolder = m_holdsPaste;
    if (m_document.setupParses()) {
        // A playground that is still empty lacks a launch, which is not worth a complaint.
        const bool awaitsDefaults = m_document.setupText().empty() && m_program.kernels.empty();
        // Typing in the source changes nothing that the check looks at.
        if (std::pair subject(m_document.setupText(), device.id); subject != m_checked) {
            m_checked = std::move(subject);
            m_check = awaitsDefaults ? SetupCheck{} : checkSetupOn(device);
        }
    } else {
        // Half-typed TOML must not take the defines away from the source.
        m_check = {};
        m_checked.reset();
        wanted.defines = m_wanted.defines;
    }
    if (wanted != m_wanted) {
        m_wanted = std::move(wanted);
        const int forKernels = m_isEager ? 0 : pauseMilliseconds;
        m_pause.start(m_wanted.withHost ? programPauseMilliseconds : forKernels);
    }
    Q_EMIT checked();
}

SetupCheck LiveCheck::checkSetupOn(const DeviceInfo& device) const {
    if (m_program.compiled)
        return checkSetup(m_document.setup(), &m_program, device);
    // The set-up can use the constants of a source that does not compile.
    const Program uncompiled{.files =
                                 m_files.empty() ? std::vector<SourceFile>{{.text = m_document.source()}} : m_files};
    return checkSetup(m_document.setup(), &uncompiled, device);
}

void LiveCheck::startCompile() {
    if (m_isHeld || m_underWay || m_answered == m_wanted)
        return;
    m_underWay = m_wanted;
    m_folderWatch.noteFolder();
    m_patience.start();
    m_worker.ask(
        this, [request = m_wanted](WorkerClient& client) { return client.compile(request); },
        [this](const Program& program) { follow(program); },
        [this](const WorkerFailure& failure) {
            if (failure.wasStopped)
                m_underWay.reset();
            finishCompile({.findings = {{.kind = FindingKind::Compile, .message = failure.message}}}, true);
        });
}

/// The program is shown together with the set-up that goes with it, so that the two never seem to disagree.
void LiveCheck::follow(const Program& program) {
    std::optional<FollowRequest> request = m_underWay == m_wanted ? m_document.requestToFollow(program) : std::nullopt;
    if (!request)
        return finishCompile(program, false);
    m_worker.ask(
        this, [request = std::move(*request)](WorkerClient& client) { return client.follow(request); },
        [this, program, asked = m_document.setupText()](const Followed& followed) {
            if (asked == m_document.setupText())
                finishCompile(program, false, followed);
            else
                follow(program);
        },
        [this, program](const WorkerFailure& failure) {
            if (failure.wasStopped)
                m_underWay.reset();
            finishCompile(program, false);
        });
}

void LiveCheck::guessLaunch(const Setup& setup, const std::function<void(const Setup&)>& use) {
    const FollowRequest request{.wish = FollowRequest::Wish::AddLaunch, .setup = setup, .program = m_program};
    const auto end = [this] {
        --m_guessesUnderWay;
        Q_EMIT checked();
    };
    ++m_guessesUnderWay;
    m_worker.ask(
        this, [request](WorkerClient& client) { return client.follow(request); },
        [this, use, end, asked = m_document.setupText()](const Followed& followed) {
            if (asked == m_document.setupText())
                use(followed.setup);
            end();
        },
        [end](const WorkerFailure&) { end(); });
}

void LiveCheck::finishCompile(Program program, bool compilerFailed, const std::optional<Followed>& followed) {
    m_patience.stop();
    const bool isOutdated = m_underWay != m_wanted;
    m_underWay.reset();
    if (isOutdated) {
        if (!m_pause.isActive())
            startCompile();
        return;
    }
    m_answered = m_wanted;
    m_compilerFailed = compilerFailed;
    m_compileFindings = program.findings;
    nameFiles(m_compileFindings, program.files);
    m_folderWatch.follow(program.files, m_wanted.edits);
    setFiles(program.files);
    if (program.compiled)
        m_program = std::move(program);
    m_checked.reset();
    if (followed)
        m_document.follow(*followed);
    recheck();
    Q_EMIT compiled();
}

} // namespace kp::gui
