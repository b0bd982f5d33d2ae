#pragma once

#include "platform/descriptor.h"

#include <QDateTime>
#include <QThreadPool>
#include <QTimer>

namespace kp::gui {

class Document;

/// Unsaved edits of a window that is no more.
struct LeftWork {
    QString id;
    QString name;
    QString path; ///< Empty where it had no file.
    QDateTime time;
    QString playground; ///< For a header or a further source: the file that it was open beside.
};

/// Keeps a record of the document's unsaved edits on disk, for as long as it has any. A lock tells other windows that
/// the record is in use. docs/format.md has its form.
class Recovery : public QObject {
    Q_OBJECT

public:
    /// `playground` is null unless the document is one of its other files.
    Recovery(Document& document, const Document* playground, QObject* parent);
    ~Recovery() override;

    static QString folder();
    /// The newest first.
    static std::vector<LeftWork> leftWork();

    /// Puts the work into the document, whose own edits are dropped. False where it is no longer to be had.
    bool take(const LeftWork& work);
    /// Brings the record up to date, and waits for that.
    void flush();
    /// Removes the record, until the next edit.
    void forget();

Q_SIGNALS:
    /// Only for the first failure. Writing is still tried.
    void failed(const QString& cause);

private:
    void schedule();
    void update();
    void noteFailure(const QString& cause);

    Document& m_document;
    const Document* m_playground;
    QString m_id;
    Descriptor m_lock; ///< Held while there may be a record. While a write is under way, it is the writer's.
    QTimer m_due;
    bool m_hasFailed = false;
    QThreadPool m_writer; ///< A slow disk must not hold up typing.
};

} // namespace kp::gui
