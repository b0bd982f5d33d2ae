#include "document/document.h"

#include "formats/setup_comments.h"
#include "model/apply_fix.h"
#include "model/guesses.h"
#include "syntax/device_code.h"
#include "syntax/source_edits.h"
#include "syntax/text.h"

#include <QFileInfo>
#include <QUndoStack>

namespace kp::gui {
namespace {

constexpr int historySteps = 1000;

bool isBlank(const std::string& text) { return trimmed(text).empty(); }

} // namespace

class Document::Edit final : public QUndoCommand {
public:
    Edit(Document& document, State next, const QString& label, QString gesture)
        : QUndoCommand(label), m_document(document), m_other(std::move(next)), m_gesture(std::move(gesture)) {}

    void redo() override { m_document.exchange(m_other); }
    void undo() override { redo(); }
    int id() const override { return m_gesture.isEmpty() ? -1 : 1; }

    bool mergeWith(const QUndoCommand* next) override {
        if (static_cast<const Edit*>(next)->m_gesture != m_gesture)
            return false;
        setObsolete(m_other.hasTextOf(m_document.m_state));
        return true;
    }

private:
    Document& m_document;
    State m_other; ///< Whichever state is not the present one.
    QString m_gesture;
};

Document::Document() : m_history(new QUndoStack(this)) { m_history->setUndoLimit(historySteps); }

std::string Document::folder() const { return m_path.isEmpty() ? "" : QFileInfo(m_path).path().toStdString(); }

QString Document::displayName() const {
    if (!m_path.isEmpty())
        return QFileInfo(m_path).fileName();
    if (!setup().title.empty())
        return QString::fromStdString(setup().title);
    const std::vector<const LaunchSpec*> calls = allCalls(setup());
    const bool hasCallee = !calls.empty() && !calls.front()->callee().empty();
    return hasCallee ? QString::fromStdString(calls.front()->callee()) : "Untitled";
}

bool Document::hasOwnSetup() const {
    return !m_state.setupIsSuggested && !m_state.setupIsInferred && !isBlank(m_state.setupText);
}

bool Document::isEdited() const {
    const bool onlyGainedDefaults =
        !hasOwnSetup() && m_state.source == m_savedState.source && isBlank(m_savedState.setupText);
    return !m_state.hasTextOf(m_savedState) && !onlyGainedDefaults;
}

void Document::editSource(std::string text, const QString& gesture) {
    State next = m_state;
    next.source = std::move(text);
    push(std::move(next), "typing", gesture);
}

void Document::editSetupText(std::string text, const QString& gesture) {
    push({.source = m_state.source, .setupText = std::move(text), .signatures = m_state.signatures}, "typing", gesture);
}

void Document::editBoth(std::string source, std::string setupText, const QString& label) {
    push({.source = std::move(source), .setupText = std::move(setupText), .setupIsInferred = true}, label, {});
}

void Document::adoptSetup(std::string setupText) {
    State next{.source = m_state.source, .setupText = std::move(setupText), .setupIsInferred = true};
    exchange(next);
}

void Document::editSetup(const QString& label, const std::function<void(Setup&)>& change, const QString& gesture) {
    if (!setupParses())
        return;
    Setup next = setup();
    change(next);
    forgetEditedGuesses(setup(), next);
    if (next != setup())
        push({.source = m_state.source,
              .setupText = rewriteSetup(setupText(), m_parsed, next),
              .signatures = m_state.signatures},
             label, gesture);
}

void Document::applyFix(const Finding& finding) {
    if (!setupParses() || !finding.fix)
        return;
    State next = m_state;
    try {
        next.source = textAfter(finding.fix->edits, {.text = source()});
    } catch (const InputError&) {
        return;
    }
    Setup fixed = setup();
    kp::applyFix(finding, fixed);
    forgetEditedGuesses(setup(), fixed);
    if (fixed != setup())
        next = {.source = std::move(next.source),
                .setupText = rewriteSetup(setupText(), m_parsed, fixed),
                .signatures = m_state.signatures};
    if (!next.hasTextOf(m_state))
        push(std::move(next), "fix", {});
}

bool Document::isOpenToSuggestion() const { return m_state.setupIsSuggested || isBlank(m_state.setupText); }

bool Document::hasYetToFollow() const { return m_state.signatures.empty() || isBlank(m_state.setupText); }

std::optional<FollowRequest> Document::requestToFollow(const Program& program) const {
    using enum FollowRequest::Wish;
    FollowRequest request{isOpenToSuggestion() ? Suggest : KeepInStep, setup(), m_state.signatures, program,
                          hasMain(source())};
    return setupParses() && isWorthFollowing(request) ? std::optional(std::move(request)) : std::nullopt;
}

void Document::follow(const Followed& followed) {
    State next = m_state;
    next.signatures = followed.signatures;
    next.setupIsSuggested = isOpenToSuggestion();
    if (followed.setup == setup()) {
        m_state = std::move(next);
        return;
    }
    next.setupText = followed.setup == Setup{} ? "" : rewriteSetup(setupText(), m_parsed, followed.setup);
    exchange(next);
}

void Document::push(State next, const QString& label, const QString& gesture) {
    if (!next.hasTextOf(m_state))
        m_history->push(new Edit(*this, std::move(next), label, gesture));
}

void Document::exchange(State& other) {
    std::swap(m_state, other);
    if (m_state.setupText != other.setupText)
        m_parsed = isBlank(m_state.setupText) ? ParsedSetup{} : parseSetup(m_state.setupText);
    Q_EMIT changed();
}

} // namespace kp::gui
