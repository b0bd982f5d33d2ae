#include "results/picture_view.h"

#include "appearance/theme.h"
#include "results/legend.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <cmath>

namespace kp::gui {
namespace {

constexpr double widestCell = 160;

} // namespace

PictureView::PictureView(ViewState& state) : m_state(state), m_fetcher(state, [this] { fetch(); }) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(160, 70);
    connect(&state, &ViewState::changed, this, &PictureView::followState);
    connect(&state, &ViewState::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&state, &ViewState::viewportChanged, this, [this] {
        fetch();
        update();
    });
}

const Picture& PictureView::picture() const {
    static const Picture none;
    return m_scene ? m_scene->whole.picture() : none;
}

bool PictureView::isCurrent() const { return m_scene && m_scene->request == neededScene(devicePixelRatioF()); }

BufferSlice PictureView::makeSlice() const {
    return BufferSlice::forPicture(m_state.layout, m_state.axis, m_state.layer, m_state.options.foldWidth);
}

void PictureView::followState() {
    BufferSlice slice = m_state.hasBuffer() ? makeSlice() : BufferSlice();
    // The old picture of this buffer stays up until the new one comes, so that nothing flickers.
    if (slice.layout.name != m_slice.layout.name || slice.layout.type.name != m_slice.layout.type.name ||
        !slice.hasGridOf(m_slice)) {
        m_scene.reset();
        ++m_serial;
        update();
        Q_EMIT sceneChanged();
    }
    m_slice = std::move(slice);
    fetch();
}

SceneRequest PictureView::neededScene(double pixelRatio) const {
    const auto queryFor = [&](const Region& region, QSizeF size) {
        // Never more pixels than the screen gives them, or drawing would drop some, and a lone NaN with them.
        const auto pixels = [&](double length, std::int64_t cells) {
            return static_cast<int>(std::clamp<double>(length * pixelRatio + 1e-6, 1, std::min<double>(cells, 4096)));
        };
        return PictureQuery{region, m_state.leaf, pixels(size.width(), region.columns),
                            pixels(size.height(), region.rows), m_state.colouring().range};
    };
    const Region& all = m_slice.region;
    const QSizeF fitted = cellSize(1);
    SceneRequest request{.generation = m_state.generation,
                         .contents = m_state.contents,
                         .whole = queryFor(all, {fitted.width() * all.columns, fitted.height() * all.rows})};
    request.whole.withHistogram = m_state.options.showsHistogram;
    if (m_state.viewport.zoom > 1 && (request.whole.maxWidth < all.columns || request.whole.maxHeight < all.rows))
        request.detail = queryFor(visibleCells(), areaOf(visibleCells()).size());
    complete(request);
    return request;
}

void PictureView::fetch() {
    if (!isVisible() || m_slice.region.rows == 0 || !m_fetcher.isReady() || isCurrent())
        return;
    m_fetcher.ask(
        [layout = m_slice.layout, request = neededScene(devicePixelRatioF()), former = m_scene](WorkerClient& client) {
            return std::make_shared<const Scene>(makeScene(client, layout, request, former.get()));
        },
        [this, serial = m_serial](std::shared_ptr<const Scene> scene) {
            if (serial != m_serial)
                return;
            m_scene = std::move(scene);
            update();
            Q_EMIT sceneChanged();
        });
}

void PictureView::withSharperScene(double scale, const std::function<void()>& use) {
    if (!m_state.isReadable || m_slice.region.rows == 0)
        return use();
    constexpr double mostPixels = 2048;
    const double ratio = std::max(1.0, std::min(scale, mostPixels / std::max(room().width(), room().height())));
    m_state.worker.ask(
        this,
        [layout = m_slice.layout, request = neededScene(ratio)](WorkerClient& client) {
            return std::make_shared<const Scene>(makeScene(client, layout, request, nullptr));
        },
        [this, use, serial = m_serial](const std::shared_ptr<const Scene>& sharp) {
            const QScopedValueRollback shown(m_scene, serial == m_serial ? sharp : m_scene);
            use();
        },
        [use](const WorkerFailure&) { use(); });
}

void PictureView::setRestingCursor(Qt::CursorShape shape) {
    if (std::exchange(m_restingCursor, shape) != shape)
        setCursor(shape);
}

QPointF PictureView::origin() const {
    const auto along = [](double start, double room, double length, double centre) {
        const double wanted = start + room / 2 - centre * length;
        return std::round(length <= room ? start + (room - length) / 2
                                         : std::clamp(wanted, start + room - length, start));
    };
    const QRect area = room();
    const QSizeF cell = cellSize();
    const QPointF centre = m_state.viewport.centre;
    return {along(area.left(), area.width(), cell.width() * m_slice.region.columns, centre.x()),
            along(area.top(), area.height(), cell.height() * m_slice.region.rows, centre.y())};
}

void PictureView::placeOrigin(QPointF corner) {
    const QSizeF size = areaOf(m_slice.region).size();
    const QPointF offset = QRectF(room()).center() - corner;
    m_state.viewport.centre = {offset.x() / size.width(), offset.y() / size.height()};
    Q_EMIT m_state.viewportChanged();
}

QRectF PictureView::areaOf(const Region& region) const {
    const QSizeF cell = cellSize();
    // The row within its layer, since a scene of the layer before may still be up.
    const std::int64_t row = region.firstRow % m_slice.region.rows;
    return {origin() + QPointF(region.firstColumn * cell.width(), row * cell.height()),
            QSizeF(region.columns * cell.width(), region.rows * cell.height())};
}

QRect PictureView::mapArea() const {
    return m_slice.region.rows == 0 ? QRect() : areaOf(m_slice.region).intersected(room()).toRect();
}

BufferSlice::Cell PictureView::cellAround(QPointF point) const {
    const QPointF offset = point - origin();
    const auto along = [](double place, std::int64_t cells) {
        return static_cast<std::int64_t>(std::clamp<double>(place, 0, cells - 1));
    };
    return {along(offset.y() / cellSize().height(), m_slice.region.rows),
            along(offset.x() / cellSize().width(), m_slice.region.columns)};
}

std::int64_t PictureView::cellAt(QPointF point) const {
    if (!m_scene || !showsCells() || !mapArea().contains(point.toPoint()))
        return -1;
    const auto [row, column] = cellAround(point);
    return m_slice.holds(row, column) ? m_slice.flatIndex(row, column) : -1;
}

Region PictureView::visibleCells() const {
    const QRectF area = room();
    return m_slice.regionBetween(cellAround(area.topLeft()), cellAround(area.bottomRight()));
}

QRectF PictureView::cursorArea() const {
    const BufferSlice::Cell cell = m_slice.cellOf(m_state.selection.cursor);
    return areaOf(m_slice.regionBetween(cell, cell));
}

void PictureView::zoomBy(double factor, QPointF fixed) {
    if (m_slice.region.rows == 0 || !showsCells())
        return;
    const QSizeF before = cellSize();
    const QPointF offset = fixed - origin();
    double& zoom = m_state.viewport.zoom;
    const double most = std::max(1.0, zoom * widestCell / std::min(before.width(), before.height()));
    zoom = std::clamp(zoom * factor, 1.0, most);
    const QSizeF after = cellSize();
    placeOrigin(fixed -
                QPointF(offset.x() * after.width() / before.width(), offset.y() * after.height() / before.height()));
}

void PictureView::zoomBy(double factor) {
    const bool seesCursor = m_scene && !m_state.selection.isEmpty() && QRectF(room()).contains(cursorArea().center());
    zoomBy(factor, seesCursor ? cursorArea().center() : QRectF(room()).center());
}

void PictureView::scrollToCursor() {
    if (m_slice.region.rows == 0 || m_state.selection.isEmpty() || !showsCells())
        return;
    if (const QRectF area = room(); !area.contains(cursorArea().center()))
        placeOrigin(origin() + area.center() - cursorArea().center());
}

void PictureView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), colours().base);
    if (m_scene)
        paintScene(painter, *m_scene);
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(colours().accent);
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
}

void PictureView::paintColumnLabels(QPainter& painter, int top) const {
    const Region visible = visibleCells();
    const QRect area = mapArea();
    const std::int64_t last = visible.firstColumn + visible.columns - 1;
    const int spacing = fontMetrics().horizontalAdvance(m_slice.columnLabel(last) + "000");
    painter.setPen(colours().dim);
    for (const std::int64_t column : roundIndices(visible.firstColumn, last, area.width() / spacing)) {
        const double x = origin().x() + (column + 0.5) * cellSize().width();
        if (x >= area.left() && x <= area.right() + 1)
            painter.drawText(QRectF(x - spacing, top, 2 * spacing, fontMetrics().height()), Qt::AlignCenter,
                             m_slice.columnLabel(column));
    }
}

void PictureView::resizeEvent(QResizeEvent*) { fetch(); }

void PictureView::showEvent(QShowEvent*) { fetch(); }

} // namespace kp::gui
