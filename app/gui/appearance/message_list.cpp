#include "appearance/message_list.h"

#include "appearance/theme.h"

#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTextLayout>
#include <QtMath>
#include <algorithm>

namespace kp::gui {
namespace {

class MessageDelegate final : public QStyledItemDelegate {
public:
    explicit MessageDelegate(QListWidget& list) : QStyledItemDelegate(&list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        const int width = m_list.viewport()->width();
        return {width, layOut(index, QRect(0, 0, width, 0), nullptr) + 2 * padding.y()};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, colours().selection);
        else if (option.state.testFlags(QStyle::State_MouseOver | QStyle::State_Enabled))
            painter->fillRect(option.rect, colours().hover);
        const QPoint iconCorner = option.rect.topLeft() + padding + QPoint(0, (option.fontMetrics.height() - side) / 2);
        iconOf(index).paint(painter, QRect(iconCorner, QSize(side, side)));
        painter->save();
        layOut(index, option.rect, painter);
        painter->restore();
    }

private:
    static constexpr QPoint padding{8, 6};
    static constexpr int side = 16; ///< Of an icon.

    static QIcon iconOf(const QModelIndex& index) { return index.data(Qt::DecorationRole).value<QIcon>(); }

    /// Returns the height of the text, and draws it if there is a `painter`.
    int layOut(const QModelIndex& index, const QRect& row, QPainter* painter) const {
        constexpr int gapBeforeDetail = 2;
        const int left = padding.x() + (iconOf(index).isNull() ? 0 : side + padding.x());
        QTextOption wrapping;
        wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        double height = 0;
        for (const QString& paragraph : index.data().toString().split('\n')) {
            const bool isDetail = height > 0;
            height += isDetail ? gapBeforeDetail : 0;
            QTextLayout text(paragraph, m_list.font());
            text.setTextOption(wrapping);
            text.beginLayout();
            for (QTextLine line = text.createLine(); line.isValid(); line = text.createLine()) {
                line.setLineWidth(std::max(row.width() - left - padding.x(), side));
                line.setPosition({0, height});
                height += qCeil(line.height());
            }
            text.endLayout();
            if (painter) {
                // Dim text is hard to read on the selection's colour.
                const bool isDim = (isDetail && !m_list.selectionModel()->isSelected(index)) ||
                                   !index.flags().testFlag(Qt::ItemIsEnabled);
                painter->setPen(isDim ? colours().dim : colours().text);
                text.draw(painter, row.topLeft() + QPoint(left, padding.y()));
            }
        }
        return qCeil(height);
    }

    const QListWidget& m_list;
};

} // namespace

QListWidget* makeMessageList() {
    auto* list = new QListWidget;
    list->setItemDelegate(new MessageDelegate(*list));
    list->setFrameShape(QFrame::NoFrame);
    list->setWordWrap(true); // It has the rows measured again when the width changes.
    list->setResizeMode(QListView::Adjust);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    return list;
}

} // namespace kp::gui
