#include "figure/figure_commands.h"

#include "appearance/widgets.h"
#include "engine/tab.h"

#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPointer>
#include <QPushButton>
#include <QSpinBox>
#include <QThreadPool>
#include <QToolButton>
#include <QToolTip>

namespace kp::gui {
namespace {

/// Asks for a title and a size. The figure keeps the shape that it has on the screen.
class FigureDialog final : public QDialog {
public:
    enum Answer { Cancel = Rejected, Save, Copy };

    FigureDialog(FigureSource source, int width, QWidget* parent)
        : QDialog(parent), m_source(std::move(source)), m_title(new QLineEdit(m_source.title)), m_width(new QSpinBox),
          m_height(plainLabel({}, "dim")) {
        setWindowTitle("Figure");
        m_title->setObjectName("figureTitle");
        m_title->setMaxLength(200);
        m_title->setMinimumWidth(52 * fontMetrics().averageCharWidth());
        m_width->setObjectName("figureWidth");
        m_width->setSuffix(" pixels");
        m_width->setSingleStep(100);
        m_height->setObjectName("figureHeight");
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        QPushButton* save = buttons->addButton("&Save…", QDialogButtonBox::AcceptRole);
        save->setObjectName("saveFigure");
        QPushButton* copy = buttons->addButton("&Copy", QDialogButtonBox::ActionRole);
        copy->setObjectName("copyFigure");
        auto* form = new QFormLayout(this);
        form->addRow("&Title", m_title);
        form->addRow("&Width", m_width);
        form->addRow(QString(), m_height);
        form->addRow(buttons);

        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(save, &QPushButton::clicked, this, [this] { done(Save); });
        connect(copy, &QPushButton::clicked, this, [this] { done(Copy); });
        connect(m_title, &QLineEdit::textChanged, this, &FigureDialog::followTitle);
        connect(m_width, &QSpinBox::valueChanged, this, &FigureDialog::showHeight);
        followTitle();
        m_width->setValue(width);
    }

    QString title() const { return m_title->text(); }
    int chosenWidth() const { return m_width->value(); }

private:
    void followTitle() {
        m_source.title = title();
        const QSizeF size = sizeOfFigure(m_source);
        m_shape = size.height() / size.width();
        m_width->setRange(100, static_cast<int>(longestFigureSide / std::max(m_shape, 1.0)));
        showHeight();
    }

    void showHeight() {
        m_height->setText(QString("A PNG is then %1 high. SVG and PDF can be scaled to any size.")
                              .arg(qRound(m_shape * chosenWidth())));
    }

    FigureSource m_source;
    QLineEdit* m_title;
    QSpinBox* m_width;
    QLabel* m_height;
    double m_shape = 1; ///< Height over width.
};

QString askForFigureFile(QWidget& parent, const QString& folder, const QString& name) {
    QFileDialog dialog(&parent, "Save the figure", folder);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters({"Picture (*.png)", "Scalable drawing (*.svg)", "Document (*.pdf)"});
    dialog.setDefaultSuffix("png");
    dialog.selectFile(name);
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog,
                     [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.section('.', -1).chopped(1)); });
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

} // namespace

FigureCommands::FigureCommands(Tab& tab, QWidget& pane, std::function<FigureSource()> source, Sharpen sharpen)
    : QObject(&pane), m_tab(tab), m_pane(pane), m_source(std::move(source)), m_sharpen(std::move(sharpen)) {}

void FigureCommands::addTo(QMenu& menu) {
    menu.addAction("Save as a fig&ure…", this, &FigureCommands::ask);
    menu.addAction("Cop&y as a figure", this, &FigureCommands::copy);
}

void FigureCommands::ask() {
    if (m_tab.runner.isInLoop())
        m_tab.runner.pacer().setHeld(true);
    const FigureSource source = m_source();
    if (!source.view)
        return;
    FigureDialog dialog(source, m_width, &m_pane);
    const int answer = dialog.exec();
    m_width = dialog.chosenWidth();
    const QString path = answer == FigureDialog::Save
                             ? askForFigureFile(m_pane, qt(m_tab.document.folder()), source.fileName)
                             : QString();
    // The loop may have come to rest an iteration later than the usual title said.
    const QString title = dialog.title() == source.title ? m_source().title : dialog.title();
    if (answer == FigureDialog::Copy || !path.isEmpty())
        make(title, m_width, path);
}

void FigureCommands::copy() {
    if (const FigureSource source = m_source(); source.view)
        make(source.title, 2 * sizeOfFigure(source).width(), {});
}

void FigureCommands::make(const QString& title, int width, const QString& path) {
    const auto record = [this, title, width, path] {
        FigureSource source = m_source();
        source.title = title;
        if (source.view)
            encode(recordFigure(source), title, width, path);
        else
            showError(&m_pane, "The figure was not made: the view has gone.");
    };
    if (const FigureSource source = m_source(); m_sharpen && source.view)
        m_sharpen(static_cast<double>(width) / source.area.width(), record);
    else
        record();
}

void FigureCommands::encode(Drawing figure, const QString& title, int width, const QString& path) {
    QThreadPool::globalInstance()->start([self = QPointer(this), figure = std::move(figure), title, width, path] {
        QImage image;
        QByteArray png; // Qt would otherwise encode it on the window's thread, when it is pasted.
        QString failure;
        try {
            if (path.isEmpty()) {
                image = imageOfFigure(figure, width);
                QBuffer bytes(&png);
                image.save(&bytes, "PNG");
            } else {
                saveFigure(figure, title, width, path);
            }
        } catch (const std::exception& error) {
            failure = qt(error.what());
        }
        const auto finish = [self, image, png, failure, path] {
            if (!failure.isEmpty())
                return showError(self ? &self->m_pane : nullptr, "The figure was not made: " + failure);
            if (path.isEmpty()) {
                auto* data = new QMimeData;
                data->setImageData(image);
                data->setData("image/png", png);
                QGuiApplication::clipboard()->setMimeData(data);
            }
            if (self)
                Q_EMIT self->told(path.isEmpty() ? "Copied the figure" : "Saved " + QFileInfo(path).fileName());
        };
        QMetaObject::invokeMethod(qApp, finish, Qt::QueuedConnection);
    });
}

QToolButton* figureButton(Tab& tab, QWidget& pane, std::function<FigureSource()> source) {
    QToolButton* button = iconButton("save", "Save or copy this as a figure");
    auto* commands = new FigureCommands(tab, pane, std::move(source));
    button->setMenu(new QMenu(button));
    commands->addTo(*button->menu());
    QObject::connect(commands, &FigureCommands::told, button, [button](const QString& text) {
        QToolTip::showText(button->mapToGlobal(QPoint()), "<p>" + text.toHtmlEscaped() + "</p>");
    });
    return button;
}

} // namespace kp::gui
