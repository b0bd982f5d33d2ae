#include "figure/drawing.h"

#include <QFontInfo>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>
#include <algorithm>

namespace kp::gui {
namespace {

/// The part of a line inside a rectangle, after Liang and Barsky. Null for none.
QLineF partWithin(const QLineF& line, const QRectF& area) {
    double first = 0;
    double last = 1;
    const std::pair<double, double> edges[] = {{-line.dx(), line.x1() - area.left()},
                                               {line.dx(), area.right() - line.x1()},
                                               {-line.dy(), line.y1() - area.top()},
                                               {line.dy(), area.bottom() - line.y1()}};
    for (const auto& [towards, distance] : edges) {
        if (towards == 0 && distance < 0)
            return {};
        if (towards < 0)
            first = std::max(first, distance / towards);
        else if (towards > 0)
            last = std::min(last, distance / towards);
    }
    return first < last ? QLineF(line.pointAt(first), line.pointAt(last)) : QLineF();
}

/// Draws `area` as one image, which `paint` fills. Viewers blur an image that they enlarge, so it has fine pixels.
void drawAsImage(QPainter& painter, const QRectF& area, double pixelsPerUnit,
                 const std::function<void(QPainter&)>& paint) {
    QImage image((area.size() * pixelsPerUnit).toSize().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    {
        QPainter inside(&image);
        inside.scale(image.width() / area.width(), image.height() / area.height());
        inside.translate(-area.topLeft());
        paint(inside);
    }
    // In a PDF, an image would be as transparent as the pen and the brush that came before it.
    painter.setPen(Qt::black);
    painter.setBrush(Qt::black);
    painter.drawImage(area, image);
}

} // namespace

/// Its steps count in the drawing's own coordinates. Only text may be turned.
class DrawingRecorder::Engine final : public QPaintEngine {
public:
    explicit Engine(Drawing& drawing) : QPaintEngine(AllFeatures), m_drawing(drawing) {}

    bool begin(QPaintDevice*) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState&) override {}

    void drawPath(const QPainterPath& path) override {
        QPainterPath placed = state->transform().map(path);
        const QRectF area = clip();
        if (!area.intersects(placed.boundingRect().adjusted(-1, -1, 1, 1)))
            return;
        if (state->brush() != Qt::NoBrush && !area.contains(placed.boundingRect())) {
            QPainterPath window;
            window.addRect(area);
            placed = placed.intersected(window);
        }
        add([placed, pen = scalablePen(), brush = state->brush()](QPainter& painter) {
            if (brush.style() == Qt::TexturePattern) {
                drawAsImage(painter, placed.boundingRect(), leastFineness,
                            [&](QPainter& inside) { inside.fillPath(placed, brush); });
                return;
            }
            // Smooth edges would leave seams between areas that touch.
            painter.setRenderHint(QPainter::Antialiasing, pen != Qt::NoPen);
            painter.setPen(pen);
            painter.setBrush(brush);
            painter.drawPath(placed);
        });
    }

    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
        QPainterPath path;
        path.addPolygon(QPolygonF(QList<QPointF>(points, points + count)));
        if (mode != PolylineMode) {
            path.closeSubpath();
            return drawPath(path);
        }
        const QPainterPath placed = state->transform().map(path);
        if (!clip().adjusted(-1, -1, 1, 1).contains(placed.boundingRect().adjusted(-0.1, -0.1, 0.1, 0.1))) {
            std::vector<QLineF> pieces;
            for (int k = 1; k < count; ++k)
                pieces.emplace_back(points[k - 1], points[k]);
            return drawLines(pieces.data(), static_cast<int>(pieces.size()));
        }
        add([placed, pen = scalablePen()](QPainter& painter) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.strokePath(placed, pen);
        });
    }

    using QPaintEngine::drawLines;
    void drawLines(const QLineF* lines, int count) override {
        const QRectF area = clip();
        QPainterPath path;
        for (int k = 0; k < count; ++k) {
            if (const QLineF line = partWithin(state->transform().map(lines[k]), area); !line.isNull()) {
                path.moveTo(line.p1());
                path.lineTo(line.p2());
            }
        }
        add([path, pen = scalablePen()](QPainter& painter) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.strokePath(path, pen);
        });
    }

    void drawPixmap(const QRectF& target, const QPixmap& pixmap, const QRectF& source) override {
        drawImage(target, pixmap.toImage(), source, {});
    }

    void drawImage(const QRectF& target, const QImage& image, const QRectF& source, Qt::ImageConversionFlags) override {
        const QRectF placed = state->transform().mapRect(target);
        const QRectF seen = placed.intersected(clip());
        if (seen.isEmpty())
            return;
        add([placed, seen, image, source](QPainter& painter) {
            const double fineness =
                std::max({leastFineness, source.width() / placed.width(), painter.transform().m11()});
            drawAsImage(painter, seen, fineness, [&](QPainter& inside) { inside.drawImage(placed, image, source); });
        });
    }

    void drawTextItem(const QPointF& start, const QTextItem& item) override {
        // A number that is cut off would read as another.
        const QRectF ink(start.x(), start.y() - 0.7 * item.ascent(), item.width(), 0.7 * item.ascent());
        if (!clip().adjusted(-3, -3, 3, 3).contains(state->transform().mapRect(ink)))
            return;
        QFont font = item.font();
        const QFontInfo found(font);
        font.setFamily(found.family()); // A viewer of SVG knows nothing of Qt's "Sans Serif".
        font.setPixelSize(found.pixelSize());
        font.setHintingPreference(QFont::PreferNoHinting);
        add([start, text = item.text(), font, pen = state->pen(), placing = state->transform()](QPainter& painter) {
            painter.save();
            painter.setTransform(placing, true);
            painter.setFont(font);
            painter.setPen(pen);
            painter.drawText(start, text);
            painter.restore();
        });
    }

private:
    static constexpr double leastFineness = 3;

    void add(std::function<void(QPainter&)> step) { m_drawing.steps.push_back(std::move(step)); }

    QRectF clip() const {
        QRectF area(QPointF(), m_drawing.size);
        if (!systemClip().isEmpty())
            area &= systemClip().boundingRect();
        return painter()->hasClipping() ? area & state->transform().mapRect(painter()->clipBoundingRect()) : area;
    }

    /// A hairline would stay one dot wide however large the figure is.
    QPen scalablePen() const {
        QPen pen = state->pen();
        if (pen.style() == Qt::NoPen)
            return Qt::NoPen;
        pen.setWidthF(std::max(pen.widthF(), 1.0));
        pen.setCosmetic(false);
        return pen;
    }

    Drawing& m_drawing;
};

DrawingRecorder::DrawingRecorder(Drawing& drawing, const QPaintDevice& screen)
    : m_size(drawing.size), m_dotsPerInch(screen.logicalDpiY()), m_engine(std::make_unique<Engine>(drawing)) {}

DrawingRecorder::~DrawingRecorder() = default;

QPaintEngine* DrawingRecorder::paintEngine() const { return m_engine.get(); }

int DrawingRecorder::metric(PaintDeviceMetric which) const {
    switch (which) {
    case PdmWidth: return m_size.width();
    case PdmHeight: return m_size.height();
    case PdmWidthMM: return qRound(m_size.width() * 25.4 / m_dotsPerInch);
    case PdmHeightMM: return qRound(m_size.height() * 25.4 / m_dotsPerInch);
    case PdmNumColors: return INT_MAX;
    case PdmDepth: return 32;
    case PdmDpiX:
    case PdmDpiY:
    case PdmPhysicalDpiX:
    case PdmPhysicalDpiY: return m_dotsPerInch;
    case PdmDevicePixelRatio: return 1;
    default: return QPaintDevice::metric(which);
    }
}

} // namespace kp::gui
