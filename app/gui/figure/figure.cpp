#include "figure/figure.h"

#include "appearance/theme.h"
#include "model/finding.h"
#include "platform/files.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>
#include <QTextDocument>
#include <QWidget>

namespace kp::gui {
namespace {

constexpr int figureMargin = 8;
constexpr int figureDotsPerInch = 96;

/// Centred lines of text above or below the view.
class TextBand {
public:
    TextBand(const QString& html, const FigureSource& source) {
        m_text.setDefaultFont(source.view->font());
        m_text.setDefaultTextOption(QTextOption(Qt::AlignHCenter));
        m_text.setHtml(html);
        m_text.setTextWidth(source.area.width());
    }

    int height() const { return m_text.toPlainText().trimmed().isEmpty() ? 0 : qRound(m_text.size().height()); }

    void paint(QPainter& painter, int top) const {
        QAbstractTextDocumentLayout::PaintContext context;
        context.palette.setColor(QPalette::Text, colours().text);
        painter.save();
        painter.translate(figureMargin, top);
        m_text.documentLayout()->draw(&painter, context);
        painter.restore();
    }

private:
    QTextDocument m_text;
};

QString richTitleOf(const FigureSource& source) { return "<b>" + source.title.toHtmlEscaped() + "</b>"; }

void play(const Drawing& figure, QPaintDevice& device, QSizeF size) {
    QPainter painter(&device);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.scale(size.width() / figure.size.width(), size.height() / figure.size.height());
    for (const auto& step : figure.steps)
        step(painter);
}

void writeSvg(const Drawing& figure, const QString& title, QIODevice& out) {
    QBuffer text;
    QSvgGenerator svg;
    svg.setOutputDevice(&text);
    svg.setResolution(figureDotsPerInch);
    svg.setSize(figure.size);
    svg.setViewBox(QRect({}, figure.size));
    // Some versions of Qt escape a title and some do not, so it gets nothing that needs that.
    svg.setTitle(QString(title).replace('&', '+').remove('<').remove('>'));
    svg.setDescription("Made with Kernelpad");
    play(figure, svg, figure.size);
    // A viewer that lacks the font would otherwise fall back on one with serifs.
    const QRegularExpression family(R"re((font-family="[^"<>]*)")re");
    out.write(QString::fromUtf8(text.data()).replace(family, R"(\1, sans-serif")").toUtf8());
}

void writePdf(const Drawing& figure, const QString& title, QIODevice& out) {
    QPdfWriter pdf(&out);
    pdf.setTitle(title);
    pdf.setCreator("Kernelpad");
    pdf.setResolution(figureDotsPerInch);
    const QSize points = figure.size * (72.0 / figureDotsPerInch);
    pdf.setPageSize(QPageSize(points, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    play(figure, pdf, QSizeF(points) * (figureDotsPerInch / 72.0));
}

} // namespace

QSize sizeOfFigure(const FigureSource& source) {
    const int text = TextBand(richTitleOf(source), source).height() + TextBand(source.caption, source).height();
    return source.area.size() + QSize(2 * figureMargin, 2 * figureMargin + text);
}

Drawing recordFigure(const FigureSource& source) {
    const TextBand title(richTitleOf(source), source);
    const TextBand caption(source.caption, source);
    const int viewTop = figureMargin + title.height();
    Drawing figure{sizeOfFigure(source)};
    // The ring that shows the focus is no part of the figure.
    const bool hadFocus = source.view->hasFocus();
    source.view->clearFocus();
    {
        DrawingRecorder recorder(figure, *source.view);
        QPainter painter(&recorder);
        painter.fillRect(QRect({}, figure.size), colours().base);
        title.paint(painter, figureMargin);
        caption.paint(painter, viewTop + source.area.height());
        source.view->render(&painter, {figureMargin, viewTop}, source.area, QWidget::DrawChildren);
    }
    if (hadFocus)
        source.view->setFocus();
    return figure;
}

QImage imageOfFigure(const Drawing& figure, int width) {
    const int height = qRound(static_cast<double>(width) * figure.size.height() / figure.size.width());
    QImage image(width, std::max(height, 1), QImage::Format_RGB32);
    if (image.isNull())
        throw InputError("there is too little memory for a picture of this size");
    play(figure, image, image.size());
    return image;
}

void saveFigure(const Drawing& figure, const QString& title, int width, const QString& path) {
    const QString extension = QFileInfo(path).suffix().toLower();
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (extension == "svg")
        writeSvg(figure, title, bytes);
    else if (extension == "pdf")
        writePdf(figure, title, bytes);
    else if (extension != "png")
        throw InputError("the name must end in .png, .svg or .pdf");
    else if (!imageOfFigure(figure, width).save(&bytes, "PNG"))
        throw InputError("the picture could not be encoded");
    try {
        writeFileAtomically(path.toStdString(), {bytes.data().constData(), static_cast<std::size_t>(bytes.size())});
    } catch (const FileError& error) {
        throw InputError(error.what());
    }
}

} // namespace kp::gui
