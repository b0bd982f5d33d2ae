#include "profile/request_picture.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "model/wording.h"

#include <QMouseEvent>
#include <QPainter>
#include <map>

namespace kp::gui {
namespace {

constexpr double laneHeight = 10;
constexpr double tallestCell = 16;
constexpr double longestLinks = 70;
constexpr double narrowestBytes = 2.5;

} // namespace

RequestPicture::RequestPicture() {
    setObjectName("requestPicture");
    setMouseTracking(true);
    setMinimumHeight(2 * fontMetrics().height() + 76);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
}

void RequestPicture::display(const WarpRequest& request) {
    m_request = request;
    m_accesses = accessesOf(request);
    setAccessibleName(request.isShared ? "Lanes and banks" : "Lanes and sectors");
    update();
}

QRectF RequestPicture::cellAt(int column, double top, double height) const {
    const double step = width() / double{warpSize};
    return {column * step + 0.5, top, step - 1, height};
}

QRectF RequestPicture::laneRect(int lane) const { return cellAt(lane, fontMetrics().height() + 1, laneHeight); }

double RequestPicture::topOfTargets() const {
    const double linksTop = laneRect(0).bottom();
    const double room = height() - linksTop - fontMetrics().height();
    return linksTop + std::min(longestLinks, m_request.isShared ? room / 3 : room - tallestCell - 4);
}

QRect RequestPicture::drawnArea() const {
    const int rows = m_request.isShared ? std::ranges::max(wavefrontsOfLanes(m_accesses)) + 1 : 1;
    const double bottom = topOfTargets() + rows * tallestCell + 3 + fontMetrics().height();
    return rect() & QRect(0, 0, width(), static_cast<int>(bottom) + 1);
}

void RequestPicture::drawCaption(QPainter& painter, double top, const QString& name, const QString& legend) const {
    const QRectF line(0, top, width(), fontMetrics().height());
    const int room = width() - fontMetrics().horizontalAdvance(name + "   ");
    painter.setPen(colours().text);
    painter.drawText(line, Qt::AlignLeft, name);
    painter.setPen(colours().dim);
    painter.drawText(line, Qt::AlignRight, fontMetrics().elidedText(legend, Qt::ElideRight, room));
}

void RequestPicture::paintEvent(QPaintEvent*) {
    if (m_accesses.lanes == 0)
        return;
    const Colours& theme = colours();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    drawCaption(painter, 0, "Lanes 0 to 31",
                m_hovered < 0 ? QString("warp %1 of block %2").arg(m_request.warp).arg(qt(formatPlace(m_request.block)))
                              : describeLane(m_hovered));
    const double linksTop = laneRect(0).bottom();
    const double top = topOfTargets();
    const Targets targets = m_request.isShared ? drawBanks(painter, top) : drawSectors(painter, top);
    for (int lane = 0; lane < warpSize; ++lane) {
        const bool isHovered = lane == m_hovered;
        const QColor ink = isHovered ? theme.text : theme.accent;
        painter.fillRect(laneRect(lane), m_accesses.has(lane) ? ink : theme.border);
        if (!m_accesses.has(lane))
            continue;
        if (isHovered)
            painter.fillRect(targets[lane], ink);
        painter.setOpacity(isHovered ? 1 : 0.5);
        painter.setPen(QPen(ink, isHovered ? 2 : 1));
        painter.drawLine(QLineF(laneRect(lane).center().x(), linksTop, targets[lane].center().x(), top));
        painter.setOpacity(1);
    }
}

RequestPicture::Targets RequestPicture::drawSectors(QPainter& painter, double top) const {
    const Colours& theme = colours();
    std::map<std::int64_t, double> lefts; // By sector, in widths of one.
    for (int lane = 0; lane < warpSize; ++lane) {
        if (m_accesses.has(lane))
            lefts[m_accesses.places[lane] / sectorBytes];
    }
    constexpr double skip = 0.4;
    double end = 0;
    bool skips = false;
    for (auto& [sector, left] : lefts) {
        const bool isApart = end > 0 && !lefts.contains(sector - 1);
        skips |= isApart;
        left = end + (isApart ? skip : 0);
        end = left + 1;
    }
    const double unit = (width() - 1) / std::max(end, 4.0);
    const auto rectOf = [&](std::int64_t place, int bytes) {
        const double inSector = static_cast<double>(place % sectorBytes) / sectorBytes;
        return QRectF(0.5 + unit * (lefts[place / sectorBytes] + inSector), top, unit * bytes / sectorBytes,
                      tallestCell);
    };
    painter.setPen(theme.dim);
    painter.setBrush(theme.warningWash);
    for (const auto& [sector, left] : lefts)
        painter.drawRect(rectOf(sector * sectorBytes, sectorBytes));
    Targets targets;
    for (int lane = 0; lane < warpSize; ++lane) {
        if (!m_accesses.has(lane))
            continue;
        targets[lane] = rectOf(m_accesses.places[lane], m_accesses.bytes);
        targets[lane].setWidth(std::max(targets[lane].width(), narrowestBytes));
        painter.fillRect(targets[lane], theme.accent);
    }
    drawCaption(painter, top + tallestCell + 3, qt(counted(std::ssize(lefts), "sector")),
                skips ? "blue bytes are wanted; gaps are not to scale" : "blue bytes are wanted");
    return targets;
}

RequestPicture::Targets RequestPicture::drawBanks(QPainter& painter, double top) const {
    const Colours& theme = colours();
    const std::array<int, warpSize> wavefronts = wavefrontsOfLanes(m_accesses);
    const int rows = std::ranges::max(wavefronts) + 1;
    const double step = std::min(tallestCell, (height() - top - fontMetrics().height() - 3) / rows);
    const auto rectOf = [&](int bank, int row) {
        return cellAt(bank, top + row * step, step - std::min(step / 4, 1.0));
    };
    for (int cell = 0; cell < rows * bankCount; ++cell)
        painter.fillRect(rectOf(cell % bankCount, cell / bankCount), theme.hover);
    // A part of the warp needs one wavefront anyway. Its further ones are the conflict.
    const int together = lanesServedTogether(m_accesses);
    Targets targets;
    for (int lane = 0, part = -1, needed = 0; lane < warpSize; ++lane) {
        if (!m_accesses.has(lane))
            continue;
        if (std::exchange(part, lane / together) != lane / together)
            needed = wavefronts[lane];
        const int bank = static_cast<int>(m_accesses.places[lane] / bankBytes % bankCount);
        targets[lane] =
            rectOf(bank, wavefronts[lane]) | rectOf(bank + (m_accesses.bytes - 1) / bankBytes, wavefronts[lane]);
        painter.fillRect(targets[lane], wavefronts[lane] == needed ? theme.accent : theme.warning);
    }
    drawCaption(painter, top + rows * step + 3, "Banks 0 to 31", "a row for each wavefront");
    return targets;
}

QString RequestPicture::describeLane(int lane) const {
    if (!m_accesses.has(lane))
        return QString("lane %1 is idle").arg(lane);
    const std::int64_t place = m_accesses.places[lane];
    return QString("lane %1: byte %2, %3")
        .arg(lane)
        .arg(qt(withCommas(m_request.offsets[lane])), m_request.isShared
                                                          ? QString("bank %1").arg(place / bankBytes % bankCount)
                                                          : "sector " + qt(withCommas(place / sectorBytes)));
}

void RequestPicture::mouseMoveEvent(QMouseEvent* event) {
    const bool isOnLanes = event->position().y() < laneRect(0).bottom() + laneHeight;
    m_hovered = isOnLanes ? std::clamp(event->pos().x() * warpSize / width(), 0, warpSize - 1) : -1;
    update();
}

void RequestPicture::leaveEvent(QEvent*) {
    m_hovered = -1;
    update();
}

} // namespace kp::gui
