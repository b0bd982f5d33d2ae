#pragma once

#include "engine/services.h"
#include "paste/paste.h"

namespace kp::gui {

class Document;
class LiveCheck;

/// Has a worker make a playground of pasted text, and puts that into the document as a step that can be undone.
class Paster : public QObject {
    Q_OBJECT

public:
    Paster(Document& document, LiveCheck& liveCheck, Services& services);

    /// Takes the document's source for a paste.
    void readSource();
    /// Declines a repair or takes an offer, or takes that back.
    void reverse(const Repair& repair);
    void choose(int choice);

    bool isBusy() const { return m_awaitedSource.has_value(); }
    /// Null where the document is no paste.
    const Paste* paste() const { return m_readings.empty() ? nullptr : &m_readings[m_shown].paste; }
    int choice() const { return m_readings.empty() ? 0 : m_readings[m_shown].request.choice; }
    /// Whether the source is no longer that of paste().
    bool isEdited() const { return m_isEdited; }
    /// Why the worker gave no answer; else empty.
    const std::string& failure() const { return m_failure; }

Q_SIGNALS:
    void changed();
    /// The document has taken a new text, or another choice from it.
    void arrived();

private:
    struct Reading {
        PasteRequest request;
        Paste paste;
    };

    /// Reads again what the old one could not.
    void tryNewCompiler();
    void ask(const PasteRequest& request);
    void take(Reading reading);
    void followDocument();
    void passOnFindings();
    void endWait();
    void forget();

    Document& m_document;
    LiveCheck& m_liveCheck;
    std::vector<Reading> m_readings; ///< Of one text, so that the list can follow Undo and Redo.
    std::size_t m_shown = 0;
    bool m_isEdited = false;
    bool m_isOpenedFile = false;
    std::optional<std::string> m_awaitedSource; ///< The source that the answer under way is to replace.
    int m_serial = 0;
    std::string m_failure;
    WorkerThread& m_worker;
};

} // namespace kp::gui
