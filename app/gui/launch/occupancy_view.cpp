#include "launch/occupancy_view.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "model/wording.h"
#include "perf/occupancy.h"

#include <QBoxLayout>
#include <QHelpEvent>
#include <QLabel>
#include <QPainter>
#include <QToolTip>

namespace kp::gui {

/// A bar for each number of warps in a block, as high as its occupancy.
class OccupancyView::Curve : public QWidget {
public:
    Curve() {
        setAccessibleName("Occupancy by block size");
        setFixedSize(32 * barPitch, 26 + QFontMetrics(smallFont()).height());
    }

    void display(std::vector<Occupancy> points, std::int64_t threads) {
        m_points = std::move(points);
        m_chosen = divideRoundingUp<std::int64_t>(threads, warpSize) - 1;
        update();
    }

protected:
    bool event(QEvent* event) override {
        if (event->type() != QEvent::ToolTip || m_points.empty())
            return QWidget::event(event);
        const auto* help = static_cast<QHelpEvent*>(event);
        const Occupancy& point = m_points[std::clamp<std::int64_t>(help->pos().x() * std::ssize(m_points) / width(), 0,
                                                                   std::ssize(m_points) - 1)];
        QToolTip::showText(
            help->globalPos(),
            qt("Blocks of " + counted(point.threadsPerBlock, "thread") + " reach " + describeOccupancy(point)), this);
        return true;
    }

    void paintEvent(QPaintEvent*) override {
        if (m_points.empty())
            return;
        QPainter painter(this);
        painter.setFont(smallFont());
        const int floor = height() - painter.fontMetrics().height();
        const auto count = static_cast<int>(m_points.size());
        QColor others = colours().dim;
        others.setAlpha(110);
        for (int place = 0; place < count; ++place) {
            const int left = place * width() / count;
            const int across = (place + 1) * width() / count - left - 1;
            const int filled = qRound(m_points[place].fraction() * floor);
            painter.fillRect(left, 0, across, floor, colours().hover);
            painter.fillRect(left, floor - filled, across, filled, place == m_chosen ? colours().accent : others);
        }
        painter.setPen(colours().dim);
        painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft, QString::number(warpSize));
        painter.drawText(rect(), Qt::AlignBottom | Qt::AlignHCenter, "block size");
        painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight, QString::number(m_points.back().threadsPerBlock));
    }

private:
    static constexpr int barPitch = 5;

    QFont smallFont() const {
        QFont small = font();
        small.setPointSizeF(0.8 * small.pointSizeF());
        return small;
    }

    std::vector<Occupancy> m_points;
    std::int64_t m_chosen = -1;
};

OccupancyView::OccupancyView(const QString& name) : m_words(wrappingLabel({}, "dim")), m_curve(new Curve) {
    m_words->setObjectName(name);
    m_words->setToolTip("How many warps a multiprocessor holds at once, of the most that it can. "
                        "While some wait for memory, the others can run.");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_words, 1);
    row->addWidget(m_curve);
}

void OccupancyView::display(const LaunchSummary& launch, const Kernel* kernel, const DeviceInfo& device) {
    setHidden(!kernel || !launch.evaluated);
    if (isHidden())
        return;
    const std::optional<Occupancy> occupancy = occupancyOf(launch, kernel, device);
    m_words->setText(occupancy ? qt("Occupancy " + describeOccupancy(*occupancy))
                               : "No occupancy: the device refuses this launch");
    m_curve->display(occupancyCurve(*kernel, launch.sharedBytes, device), occupancy ? occupancy->threadsPerBlock : 0);
}

} // namespace kp::gui
