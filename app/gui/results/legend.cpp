#include "results/legend.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "model/wording.h"

#include <QPainter>
#include <cmath>

namespace kp::gui {
namespace {

constexpr QRgb gapColour = 0xFFA08F78;
constexpr QRgb gapStripeColour = 0xFF75664F;

QString brief(double value, int digits) {
    const bool isWhole = std::abs(value) < 1e8 && value == std::trunc(value);
    // 'g' would write 30740.2 as 3.07e+04, above a tick that says 25000.
    const bool isWide = std::abs(value) < 1e6 && std::abs(value) >= std::pow(10, digits);
    return isWhole || isWide ? QString::number(std::llround(value)) : QString::number(value, 'g', digits);
}

QString swatch(QRgb colour) { return "<span style='color: " + QColor(colour).name() + "'>■</span>"; }

} // namespace

QBrush gapBrush() {
    constexpr int side = 8;
    QImage tile(side, side, QImage::Format_RGB32);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x)
            tile.setPixel(x, y, (x + y) % side < 3 ? gapStripeColour : gapColour);
    }
    return tile;
}

void paintColourBar(QPainter& painter, const QRect& bar, ColourMap map) {
    QImage column(1, 256, QImage::Format_RGB32);
    for (int y = 0; y < column.height(); ++y)
        column.setPixel(0, y, colourAt(map, 1 - y / 255.0));
    painter.drawImage(bar, column);
    painter.setPen(colours().border);
    painter.drawRect(bar.adjusted(-1, -1, 0, 0));
}

int valueLabelWidth(const QFontMetrics& metrics) { return metrics.horizontalAdvance("-0.00e+00"); }

std::vector<double> paintValueLabels(QPainter& painter, const QRect& area, const Axis& axis, Qt::Alignment side) {
    const int line = painter.fontMetrics().height();
    const auto label = [&](double y, const QString& text) {
        painter.drawText(QRectF(area.left(), y - line / 2.0, area.width(), line),
                         static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip, text);
    };
    const auto heightOf = [&](double value) { return area.top() + (1 - axis.positionOf(value)) * area.height(); };
    // A narrow range far from 0 needs more digits to tell its ends apart.
    int digits = 3;
    while (axis.low != axis.high && digits < 9 && brief(axis.low, digits) == brief(axis.high, digits))
        ++digits;
    painter.setPen(colours().dim);
    label(heightOf(axis.low), brief(axis.low, digits));
    if (axis.low == axis.high)
        return {};
    label(heightOf(axis.high), brief(axis.high, digits));
    std::vector<double> heights;
    for (const Axis::Tick& tick : axis.ticks(area.height() * 2 / (3 * line))) {
        const double y = heightOf(tick.value);
        if (y >= area.top() + line && y <= area.bottom() - line) {
            label(y, qt(tick.label));
            heights.push_back(y);
        }
    }
    return heights;
}

QRect plotArea(const QFontMetrics& metrics, QSize size, int right) {
    const int line = metrics.height();
    const int left = line + valueLabelWidth(metrics) + legendGap;
    return {left, line * 3 / 4, std::max(1, size.width() - left - right), std::max(1, size.height() - 3 * line - 4)};
}

void paintPlotFrame(QPainter& painter, const QRect& area, const Axis& axis, const QString& across, const QString& up) {
    const QFontMetrics metrics = painter.fontMetrics();
    const int line = metrics.height();
    const QRect labels(0, area.top(), area.left() - legendGap, area.height());
    for (const double y : paintValueLabels(painter, labels, axis, Qt::AlignRight))
        painter.fillRect(area.left(), qRound(y), area.width(), 1, colours().hover);
    painter.drawText(QRect(area.left(), area.bottom() + line + 4, area.width(), line), Qt::AlignCenter,
                     metrics.elidedText(across, Qt::ElideMiddle, area.width()));
    painter.save();
    painter.translate(2, area.bottom());
    painter.rotate(-90);
    painter.drawText(QRect(0, 0, area.height(), line), Qt::AlignCenter,
                     metrics.elidedText(up, Qt::ElideMiddle, area.height()));
    painter.restore();
    painter.setPen(colours().border);
    painter.drawRect(area);
}

void paintHistogram(QPainter& painter, const QRect& area, const Picture& picture, Qt::Edge base) {
    const std::vector<double>& counts = picture.histogram;
    if (counts.empty() || area.isEmpty())
        return;
    const double most = *std::ranges::max_element(counts);
    const auto edge = [&](std::size_t bin) {
        return area.bottom() + 1 - static_cast<int>(bin * area.height() / counts.size());
    };
    QColor colour = colours().dim;
    colour.setAlpha(150);
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        if (counts[bin] == 0)
            continue;
        // The root keeps rare values in sight beside a common one.
        const int length = static_cast<int>(std::ceil(std::sqrt(counts[bin] / most) * area.width()));
        painter.fillRect(base == Qt::LeftEdge ? area.left() : area.right() + 1 - length, edge(bin + 1), length,
                         std::max(1, edge(bin) - edge(bin + 1)), colour);
    }
}

QString describeBin(const Picture& picture, const QRect& area, int y) {
    const auto bins = std::ssize(picture.histogram);
    if (bins == 0 || area.height() == 0)
        return {};
    const auto bin = std::clamp<std::int64_t>((area.bottom() - y) * bins / area.height(), 0, bins - 1);
    const auto edge = [&](std::int64_t k) { return brief(picture.axis.valueAt(static_cast<double>(k) / bins), 4); };
    return edge(bin) + " to " + edge(bin + 1) + ": " + qt(counted(std::llround(picture.histogram[bin]), "cell"));
}

QString describeValues(const Picture& picture) {
    if (picture.finite == 0)
        return {};
    return "min " + brief(picture.minimum, 5) + " · max " + brief(picture.maximum, 5) + " · mean " +
           brief(picture.mean, 5);
}

QString describeOddCells(const Picture& picture, std::int64_t mismatches) {
    QStringList parts;
    const auto add = [&](const QString& key, std::int64_t count, const char* what) {
        if (count > 0)
            parts += key + ' ' + qt(withCommas(count)) + ' ' + what;
    };
    add(swatch(mismatchColour), mismatches, "not as expected");
    add(swatch(nanColour), picture.nans, "NaN");
    add(swatch(infinityColour) + swatch(negativeInfinityColour), picture.nonFinite - picture.nans, "±inf");
    add(swatch(gapColour), picture.unwritten, "never written");
    add(swatch(gapColour), picture.uncovered, "not compared");
    return parts.join(" · ");
}

std::vector<std::int64_t> roundIndices(std::int64_t first, std::int64_t last, int most) {
    // Powers of two, since warps and blocks start there.
    std::int64_t step = 1;
    while ((last - first + 1) / step > std::max(most, 1))
        step *= 2;
    std::vector<std::int64_t> indices;
    for (std::int64_t index = roundUp(first, step); index <= last; index += step)
        indices.push_back(index);
    return indices;
}

} // namespace kp::gui
