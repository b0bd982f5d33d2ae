#pragma once

#include "document/document.h"

#include <QDir>
#include <memory>
#include <set>

namespace kp::gui {

/// The headers and further sources that are open beside a playground. Each is a document with a history of its own,
/// and stays for as long as this object does. A name is a SourceFile::name.
class OtherFiles : public QObject {
    Q_OBJECT

public:
    explicit OtherFiles(const Document& playground);

    /// Null where it is not open.
    Document* find(const std::string& name) const;
    /// Reads the file, unless it is open. Throws InputError.
    Document& open(const std::string& name);
    /// For recovered edits to go into, whether or not the file is still there.
    Document& makeRoomFor(const QString& path);
    std::string nameOf(const Document& file) const;

    /// Those with edits that are not saved.
    std::vector<Document*> edited() const;
    /// Their texts, to go before a set-up's own `edits`.
    std::vector<SourceEdit> unsavedTexts() const;

Q_SIGNALS:
    void added(kp::gui::Document& file);
    /// One was edited, saved or loaded.
    void changed();

private:
    QString pathOf(const std::string& name) const;
    Document* withPath(const QString& path) const;
    Document& adopt(std::unique_ptr<Document> file);

    QDir m_folder; ///< The playground's, with links resolved, so that ".." leads where it does for the compiler.
    std::vector<std::unique_ptr<Document>> m_files;
    std::set<std::string> m_names; ///< All that were asked for. An #include may take a detour, as "../lab/own.h" does.
};

} // namespace kp::gui
