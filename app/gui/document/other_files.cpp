#include "document/other_files.h"

#include "syntax/source_edits.h"

#include <algorithm>

namespace kp::gui {

OtherFiles::OtherFiles(const Document& playground) {
    const auto followFolder = [this, &playground] {
        const QDir folder(QString::fromStdString(playground.folder()));
        m_folder = folder.exists() ? QDir(folder.canonicalPath()) : folder;
    };
    connect(&playground, &Document::replaced, this, followFolder);
    connect(&playground, &Document::saved, this, followFolder);
}

QString OtherFiles::pathOf(const std::string& name) const {
    return QDir::cleanPath(m_folder.filePath(QString::fromStdString(name)));
}

std::string OtherFiles::nameOf(const Document& file) const {
    return m_folder.relativeFilePath(file.path()).toStdString();
}

Document* OtherFiles::withPath(const QString& path) const {
    const auto found = std::ranges::find(m_files, path, &Document::path);
    return found == m_files.end() ? nullptr : found->get();
}

Document* OtherFiles::find(const std::string& name) const { return withPath(pathOf(name)); }

Document& OtherFiles::open(const std::string& name) {
    const bool isNewName = m_names.insert(name).second;
    if (Document* known = find(name)) {
        if (isNewName && known->isEdited())
            Q_EMIT changed();
        return *known;
    }
    auto file = std::make_unique<Document>();
    file->open(pathOf(name));
    return adopt(std::move(file));
}

Document& OtherFiles::makeRoomFor(const QString& path) {
    if (Document* known = withPath(path))
        return *known;
    auto file = std::make_unique<Document>();
    file->load("", path);
    return adopt(std::move(file));
}

Document& OtherFiles::adopt(std::unique_ptr<Document> file) {
    Document& kept = *m_files.emplace_back(std::move(file));
    for (const auto signal : {&Document::changed, &Document::saved})
        connect(&kept, signal, this, &OtherFiles::changed);
    Q_EMIT added(kept);
    return kept;
}

std::vector<Document*> OtherFiles::edited() const {
    std::vector<Document*> files;
    for (const std::unique_ptr<Document>& file : m_files) {
        if (file->isEdited())
            files.push_back(file.get());
    }
    return files;
}

std::vector<SourceEdit> OtherFiles::unsavedTexts() const {
    std::vector<SourceEdit> texts;
    for (const Document* file : edited()) {
        std::set names{nameOf(*file)};
        std::ranges::copy_if(m_names, std::inserter(names, names.end()),
                             [&](const std::string& name) { return pathOf(name) == file->path(); });
        for (const std::string& name : names)
            texts.push_back(wholeTextOf({name, file->source()}));
    }
    return texts;
}

} // namespace kp::gui
