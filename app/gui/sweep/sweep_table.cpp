#include "sweep/sweep_table.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "experiments/sweep.h"
#include "experiments/timing.h"
#include "model/wording.h"
#include "platform/format.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace kp::gui {
namespace {

using Status = SweepVariant::Status;

/// The times are shares of the bar's room.
enum Role { MedianRole = Qt::UserRole, LowerQuartileRole, UpperQuartileRole, IsBestRole, IsWrongRole };

class BarDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        if (!index.data(MedianRole).isValid())
            return;
        const QRect room = option.rect.adjusted(4, 5, -6, -5);
        const auto across = [&](Role role) { return std::max(qRound(index.data(role).toDouble() * room.width()), 1); };
        painter->fillRect(room.x(), room.y(), across(MedianRole), room.height(),
                          index.data(IsBestRole).toBool()    ? colours().good
                          : index.data(IsWrongRole).toBool() ? colours().error
                                                             : colours().accent);
        if (index.data(LowerQuartileRole).isValid())
            painter->fillRect(room.x() + across(LowerQuartileRole) - 1, room.center().y(),
                              across(UpperQuartileRole) - across(LowerQuartileRole) + 2, 2, colours().text);
    }
};

QIcon iconOf(Status status) {
    switch (status) {
    case Status::Passed: return themedIcon("good", &Colours::good);
    case Status::Skipped: return themedIcon("warning", &Colours::dim);
    case Status::Differs:
    case Status::Failed: return themedIcon("error", &Colours::error);
    case Status::NotRun: break;
    }
    return {};
}

QString resultOf(const SweepVariant& variant) {
    const char* start = variant.status == Status::Skipped  ? "skipped: "
                        : variant.status == Status::Failed ? "failed: "
                                                           : "";
    return qt(start + variant.remark);
}

} // namespace

SweepTable::SweepTable() : QTableWidget(0, ColumnCount) {
    setObjectName("variants");
    setAccessibleName("The variants of the sweep");
    setHorizontalHeaderLabels({"Values", "Occupancy", "Time", "", "Bandwidth", "Result"});
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setShowGrid(false);
    setIconSize({16, 16});
    setItemDelegateForColumn(Bar, new BarDelegate(this));
    setColumnWidth(Bar, 160);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setStretchLastSection(true);
}

QTableWidgetItem& SweepTable::cell(int row, Column column) {
    if (!item(row, column)) {
        auto* fresh = new QTableWidgetItem;
        if (column != Values && column != Result)
            fresh->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        setItem(row, column, fresh);
    }
    return *item(row, column);
}

void SweepTable::display(const Sweep& sweep) {
    setRowCount(static_cast<int>(sweep.variants.size()));
    setColumnHidden(Bandwidth, sweep.device.kind != DeviceKind::Gpu);
    double longest = 0;
    for (const SweepVariant& variant : sweep.variants)
        longest = std::max(longest, variant.timing ? summarise(*variant.timing).upperQuartile
                                                   : variant.milliseconds().value_or(0));
    const SweepVariant* best = sweep.best();
    for (int row = 0; row < rowCount(); ++row) {
        const SweepVariant& variant = sweep.variants[row];
        cell(row, Values).setText(qt(variant.setting()));
        if (variant.status != Status::NotRun && cell(row, Result).text().isEmpty()) {
            cell(row, Result).setText(resultOf(variant));
            cell(row, Result).setIcon(iconOf(variant.status));
            cell(row, Result).setToolTip("<p>" + resultOf(variant).toHtmlEscaped() + "</p>");
        }
        if (variant.occupancy) {
            cell(row, Occupied).setText(qt(formatOccupancy(*variant.occupancy)));
            cell(row, Occupied).setToolTip(qt(describeOccupancy(*variant.occupancy)));
        }
        const std::optional<double> time = variant.milliseconds();
        if (!time)
            continue;
        cell(row, Time).setText(qt(variant.formattedTime()));
        QTableWidgetItem& bar = cell(row, Bar);
        bar.setData(MedianRole, *time / longest);
        bar.setData(IsBestRole, &variant == best);
        bar.setData(IsWrongRole, variant.status != Status::Passed);
        if (!variant.timing)
            continue;
        const TimingSummary summary = summarise(*variant.timing);
        if (summary.gigabytesPerSecond)
            cell(row, Bandwidth).setText(qt(formatBandwidth(*summary.gigabytesPerSecond)));
        bar.setData(LowerQuartileRole, summary.lowerQuartile / longest);
        bar.setData(UpperQuartileRole, summary.upperQuartile / longest);
        bar.setToolTip(qt(describeTiming(*variant.timing, sweep.device).notes.front()));
    }
    for (const Column column : {Values, Occupied, Time, Bandwidth})
        resizeColumnToContents(column);
}

} // namespace kp::gui
