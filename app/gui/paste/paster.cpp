#include "paste/paster.h"

#include "document/document.h"
#include "engine/live_check.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::gui {

Paster::Paster(Document& document, LiveCheck& liveCheck, Services& services)
    : m_document(document), m_liveCheck(liveCheck), m_worker(services.reader) {
    connect(&services, &Services::compilerReplaced, this, &Paster::tryNewCompiler);
    connect(&document, &Document::changed, this, &Paster::followDocument);
    connect(&document, &Document::changed, this, &Paster::passOnFindings);
    connect(this, &Paster::changed, this, &Paster::passOnFindings);
    connect(&document, &Document::replaced, this, [this] {
        forget();
        if (!m_document.path().isEmpty() && !trimmed(m_document.source()).empty() && m_document.setupText().empty()) {
            m_isOpenedFile = true;
            ask({.text = m_document.source(), .folder = m_document.folder()});
        }
    });
}

void Paster::readSource() {
    forget();
    ask({.text = m_document.source(), .folder = m_document.folder(), .keepsToFolder = true});
    m_liveCheck.notePaste();
}

void Paster::reverse(const Repair& repair) {
    PasteRequest request = m_readings[m_shown].request;
    if (std::erase(request.reversed, repair.key()) == 0)
        request.reversed.push_back(repair.key());
    ask(request);
}

void Paster::choose(int choice) {
    PasteRequest request = m_readings[m_shown].request;
    request.choice = choice;
    ask(request);
}

void Paster::tryNewCompiler() {
    if (!m_failure.empty() && m_readings.empty())
        ask({.text = m_document.source(), .folder = m_document.folder(), .keepsToFolder = !m_isOpenedFile});
}

void Paster::ask(const PasteRequest& request) {
    m_awaitedSource = m_document.source();
    m_failure.clear();
    m_liveCheck.setHeld(true);
    const int serial = ++m_serial;
    m_worker.ask(
        this, [request](WorkerClient& client) { return client.readPaste(request); },
        [this, serial, request](Paste paste) {
            if (serial == m_serial)
                take({request, std::move(paste)});
        },
        [this, serial](const WorkerFailure& failure) {
            if (serial != m_serial)
                return;
            m_failure = failure.message;
            endWait();
        });
    Q_EMIT changed();
}

void Paster::take(Reading reading) {
    const bool isFirst = m_readings.empty();
    const bool isNew = isFirst || reading.request.choice != choice();
    m_awaitedSource.reset();
    m_shown = m_readings.size();
    const Paste& paste = m_readings.emplace_back(std::move(reading)).paste;
    const bool isUnchanged = paste.source == m_document.source();
    if (isFirst && m_isOpenedFile && isUnchanged)
        m_document.adoptSetup(paste.setupText);
    else if (isFirst && m_document.hasOwnSetup() && !splitPlayground(m_document.source()).setup &&
             paste.canKeep(m_document.setup()))
        m_document.editSource(paste.source);
    else
        m_document.editBoth(paste.source, paste.setupText, isFirst ? "the repairs" : "the change of the repairs");
    m_isEdited = false;
    endWait();
    if (isNew)
        Q_EMIT arrived();
}

void Paster::followDocument() {
    // What the user types meanwhile counts for more than the answer.
    if (m_awaitedSource && m_awaitedSource != m_document.source())
        endWait();
    if (m_readings.empty())
        return;
    const std::pair before(m_shown, m_isEdited);
    for (std::size_t at = m_readings.size(); at-- > 0 && paste()->source != m_document.source();) {
        if (m_readings[at].paste.source == m_document.source())
            m_shown = at;
    }
    m_isEdited = paste()->source != m_document.source();
    if (before != std::pair(m_shown, m_isEdited))
        Q_EMIT changed();
}

void Paster::passOnFindings() {
    m_liveCheck.setPasteFindings(paste() ? paste()->findingsFor(m_document.source(), m_document.setup())
                                         : std::vector<Finding>());
}

void Paster::endWait() {
    ++m_serial;
    m_worker.dropWaiting(this);
    m_awaitedSource.reset();
    m_liveCheck.setHeld(false);
    Q_EMIT changed();
}

void Paster::forget() {
    m_readings.clear();
    m_failure.clear();
    m_isOpenedFile = false;
    if (isBusy())
        endWait();
    Q_EMIT changed();
}

} // namespace kp::gui
