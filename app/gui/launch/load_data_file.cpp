#include "launch/load_data_file.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "infer/draft/fit_to_file.h"
#include "platform/files.h"
#include "window/saving.h"

#include <QFileDialog>
#include <QLabel>
#include <QMessageBox>
#include <QProgressDialog>
#include <QPushButton>
#include <QThreadPool>
#include <QTimer>
#include <future>

namespace kp::gui {
namespace {

using namespace std::chrono_literals;

constexpr const char* fileFilters =
    "Arrays, tables and pictures (*.npy *.csv *.tsv *.txt *.png *.jpg *.jpeg *.bmp *.pgm *.ppm);;"
    "All files (*)";

/// Does `work` on another thread and, unless it ends at once, waits behind a dialog. Nothing where the user gave up.
template <class Result>
std::optional<Result> waitFor(QWidget* window, const QString& text, std::function<Result()> work) {
    const auto task = std::make_shared<std::packaged_task<Result()>>(std::move(work));
    std::future<Result> result = task->get_future();
    QThreadPool::globalInstance()->start([task] { (*task)(); });
    const auto isReady = [&](auto patience) { return result.wait_for(patience) == std::future_status::ready; };
    if (!isReady(20ms)) {
        QProgressDialog dialog({}, "Cancel", 0, 0, window);
        dialog.setWindowTitle("Kernelpad");
        dialog.setLabel(plainLabel(text));
        QTimer poll;
        poll.callOnTimeout([&] {
            if (isReady(0ms))
                dialog.accept();
        });
        poll.start(20ms);
        if (dialog.exec() != QDialog::Accepted)
            return std::nullopt;
    }
    return result.get();
}

bool agrees(QWidget* window, const QString& text, const QString& action) {
    QMessageBox question(QMessageBox::Question, "Kernelpad", text, QMessageBox::Ok | QMessageBox::Cancel, window);
    question.setTextFormat(Qt::PlainText);
    question.button(QMessageBox::Ok)->setText(action);
    return question.exec() == QMessageBox::Ok;
}

QString unusedFileName(const QDir& folder, const QFileInfo& file) {
    QString name = file.fileName();
    for (int number = 2; folder.exists(name); ++number)
        name = file.completeBaseName() + "-" + QString::number(number) + "." + file.suffix();
    return name;
}

/// The file's name from the playground's folder, once it lies there. Nothing where the user gave up.
std::optional<QString> bringBesidePlayground(Document& document, const QFileInfo& file, QWidget* window) {
    const QString rule = "A playground reads only files in its own folder, ";
    if (document.path().isEmpty()) {
        const QString text = rule + "and this one has none yet. Save it first, best beside " + file.fileName() + ".";
        if (!agrees(window, text, "Save…") || !askWhereToSave(document, window, file.path()))
            return std::nullopt;
    }
    const QDir folder(QDir(qt(document.folder())).canonicalPath());
    if (const auto inside = pathInside(document.folder(), file.absoluteFilePath().toStdString()))
        return folder.relativeFilePath(qt(inside->string()));

    const QString name = unusedFileName(folder, file);
    if (!agrees(window,
                rule + "so that the two can be passed on together. Copy the file to " + folder.filePath(name) + "?",
                "Copy"))
        return std::nullopt;
    return waitFor<QString>(
        window, "Copying " + name + "…", [from = file.filePath(), to = folder.filePath(name), name] {
            if (QFile source(from); !source.copy(to))
                throw InputError(("it cannot be copied to " + to + ": " + source.errorString()).toStdString());
            return QString(name);
        });
}

void loadDataFile(Tab& tab, const std::string& buffer, const QFileInfo& file, QWidget* window) {
    std::optional<Type> type;
    std::int64_t count = 0;
    if (const BufferLayout* layout = findNamed(tab.liveCheck.check().buffers, buffer)) {
        type = layout->type;
        count = layout->elements() * std::ssize(leavesOf(layout->type));
    }
    const auto outline = waitFor<DataFileOutline>(
        window, "Reading " + file.fileName() + "…",
        [path = file.filePath().toStdString(), count] { return outlineDataFile(path, count); });
    if (!outline)
        return;
    const auto fit = [&](Setup& next, const QString& name) {
        if (BufferSpec* spec = findNamed(next.buffers, buffer))
            fitBufferToFile(next, *spec, type ? &*type : nullptr, name.toStdString(), *outline);
    };
    // A file that does not fit is refused before anything is saved or copied for it.
    Setup trial = tab.document.setup();
    fit(trial, file.fileName());
    if (const auto name = bringBesidePlayground(tab.document, file, window))
        tab.document.editSetup("load " + *name, [&](Setup& next) { fit(next, *name); });
}

} // namespace

void askForDataFile(Tab& tab, const std::string& buffer, QWidget* window) {
    const QString path =
        QFileDialog::getOpenFileName(window, "Load a file into " + qt(buffer), qt(tab.document.folder()), fileFilters);
    if (path.isEmpty())
        return;
    const auto refuse = [&](const QString& cause) {
        showError(window, QFileInfo(path).fileName() + " cannot be loaded: " + cause);
    };
    try {
        loadDataFile(tab, buffer, QFileInfo(path), window);
    } catch (const InputError& error) {
        refuse(error.what());
    } catch (const std::bad_alloc&) {
        refuse("it is too large for this machine's memory");
    }
}

} // namespace kp::gui
