// The half of Document that deals with its file.
#include "compile/source_files.h"
#include "document/document.h"
#include "document/text_style.h"
#include "paste/paste.h"
#include "platform/files.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <QFileInfo>
#include <QUndoStack>

namespace kp::gui {
namespace {

/// More than splitPlayground() takes, so that it is the one to refuse.
constexpr qint64 mostBytesRead = 64 << 20;

std::string bytesOf(const QString& path) {
    if (const QFileInfo info(path); info.exists() && !info.isFile())
        throw InputError("it is not a file");
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(file.errorString().toStdString());
    return file.read(std::min(file.size(), mostBytesRead)).toStdString();
}

bool holdsNewerFormat(const QString& path) {
    try {
        const PlaygroundText text = splitPlayground(bytesOf(path));
        return text.setup && parseSetup(*text.setup).newerFormat;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

Document::State Document::stateOf(std::string_view bytes) {
    PlaygroundText text = splitPlayground(bytes);
    if (text.setup && parseSetup(*text.setup).newerFormat)
        throw InputError("it was written by a newer Kernelpad. Update Kernelpad to open it");
    // A post that quotes a playground is a paste like any other.
    if (const std::string post = decodeText(bytes); text.setup && isPaste(post)) {
        State whole;
        for (const std::string_view line : splitLines(post))
            whole.source.append(line) += '\n';
        return whole;
    }
    return {.source = std::move(text.source), .setupText = text.setup.value_or("")};
}

void Document::load(std::string_view bytes, const QString& path) {
    m_state = stateOf(bytes);
    m_parsed = m_state.setupText.empty() ? ParsedSetup{} : parseSetup(m_state.setupText);
    m_path = path;
    m_history->clear();
    setSaved(std::string(bytes), m_state);
    Q_EMIT replaced();
    Q_EMIT changed();
}

void Document::open(const QString& path) { load(bytesOf(path), QFileInfo(path).absoluteFilePath()); }

void Document::reload() {
    std::string bytes = bytesOf(m_path);
    const State read = stateOf(bytes);
    State next = read;
    // A source that is edited in another program goes on with the set-up that it was given here.
    if (read.setupText.empty() && m_savedState.setupText.empty()) {
        next = m_state;
        next.source = read.source;
    }
    setSaved(std::move(bytes), read);
    push(std::move(next), "the reload", {});
    Q_EMIT saved();
}

void Document::saveAs(const QString& path) {
    if (const QFileInfo info(path); info.exists() && !info.isFile())
        throw InputError("it is not a file");
    if (holdsNewerFormat(path))
        throw InputError("it was written by a newer Kernelpad, and saving over it would lose what that added");
    if (m_parsed.newerFormat)
        throw InputError(formatted("it could not be opened again. Set format = {} in the set-up", playgroundFormat));
    const bool withSetup = savesSetupIn(path);
    std::string bytes = bytesToSave(withSetup);
    try {
        writeFileAtomically(QFile::encodeName(path).toStdString(), bytes);
    } catch (const FileError& error) {
        throw InputError(error.what());
    }
    m_path = QFileInfo(path).absoluteFilePath();
    setSaved(std::move(bytes), !withSetup ? State{.source = source()} : isEdited() ? m_state : m_savedState);
    Q_EMIT saved();
}

bool Document::savesSetupIn(const QString& path) const {
    const bool hadOne = QFileInfo(path).absoluteFilePath() == m_path && !m_savedState.setupText.empty();
    return hadOne || !isHeaderName(path.toStdString());
}

std::string Document::bytesToSave(bool withSetup) const {
    if (!isEdited() && (withSetup || m_savedState.setupText.empty()))
        return m_savedBytes;
    return inStyleOf(m_savedBytes,
                     !withSetup || trimmed(setupText()).empty() ? source() : joinPlayground(source(), setupText()));
}

void Document::setSaved(std::string bytes, State state) {
    m_savedBytes = std::move(bytes);
    m_savedState = std::move(state);
    m_history->setClean(); // Ends the gesture under way, so that undo can return to what was saved.
    setFileState(FileState::AsSaved);
}

FileState Document::lookAtFile() {
    if (m_path.isEmpty())
        return m_fileState;
    try {
        std::string bytes = bytesOf(m_path);
        if (bytes == m_savedBytes) {
            setFileState(FileState::AsSaved);
        } else if (const bool withSetup = savesSetupIn(m_path); bytes == bytesToSave(withSetup)) {
            setSaved(std::move(bytes), withSetup ? m_state : State{.source = source()});
            Q_EMIT saved();
        } else {
            setFileState(FileState::Changed);
        }
    } catch (const InputError&) {
        setFileState(QFileInfo::exists(m_path) ? FileState::Changed : FileState::Gone);
    }
    return m_fileState;
}

void Document::setFileState(FileState state) {
    if (std::exchange(m_fileState, state) != state)
        Q_EMIT fileStateChanged();
}

UnsavedEdits Document::unsavedEdits() const {
    return {m_path, m_savedBytes, source(), setupText(), m_state.setupIsSuggested, m_state.setupIsInferred};
}

void Document::restore(const UnsavedEdits& edits) {
    {
        // Nobody is to start on the saved text.
        const QSignalBlocker quiet(this);
        load(edits.savedBytes, edits.path);
        push({.source = edits.source,
              .setupText = edits.setupText,
              .setupIsSuggested = edits.setupIsSuggested,
              .setupIsInferred = edits.setupIsInferred},
             "the recovered edits", {});
        lookAtFile();
    }
    Q_EMIT replaced();
    Q_EMIT changed();
    Q_EMIT fileStateChanged();
}

} // namespace kp::gui
