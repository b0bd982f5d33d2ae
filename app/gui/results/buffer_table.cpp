#include "results/buffer_table.h"

#include "appearance/theme.h"
#include "results/buffer_model.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace kp::gui {
namespace {

constexpr qsizetype fewestCharacters = 5;
constexpr qsizetype mostCharacters = 60;

} // namespace

BufferTable::BufferTable(ViewState& state) : m_state(state), m_model(new BufferModel(state, this)) {
    setObjectName("table");
    setAccessibleName("Table");
    QTableView::setModel(m_model);
    setFrameShape(NoFrame);
    setFont(codeFont());
    setWordWrap(false);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setSelectionMode(NoSelection);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setSectionResizeMode(QHeaderView::Fixed);
        header->setSectionsClickable(false);
        header->setMinimumSectionSize(1);
    }
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    connect(&state, &ViewState::changed, this, &BufferTable::followState);
    connect(&state, &ViewState::selectionChanged, this, &BufferTable::followSelection);
    for (const QScrollBar* bar : {horizontalScrollBar(), verticalScrollBar()}) {
        connect(bar, &QScrollBar::valueChanged, this, &BufferTable::fitColumns, Qt::QueuedConnection);
        connect(bar, &QScrollBar::valueChanged, this, &BufferTable::slideWindow, Qt::QueuedConnection);
        connect(bar, &QScrollBar::sliderReleased, this, &BufferTable::slideWindow, Qt::QueuedConnection);
    }
}

const BufferSlice& BufferTable::slice() const { return m_model->slice(); }

void BufferTable::followState() {
    const bool isReshaped = m_model->followState();
    const std::tuple look(m_state.layout.name, m_state.options.format, m_state.contents.minus.has_value());
    if (std::exchange(m_fittedFor, look) != look || isReshaped) {
        const QString lastHeading = slice().columnLabel(slice().region.columns - 1);
        horizontalHeader()->setDefaultSectionSize(widthOf(std::max(fewestCharacters, lastHeading.size() + 1)));
        viewport()->update();
    }
    if (isReshaped) {
        scrollToTop();
        horizontalScrollBar()->setValue(0);
        scrollToCursor();
    }
    fitColumns();
}

void BufferTable::followSelection() {
    const QScopedValueRollback move(m_move, Move::Nothing);
    const bool isSet = !m_state.selection.isEmpty() && m_model->rowCount() > 0;
    const QModelIndex cursor = isSet ? m_model->indexOf(slice().cellOf(m_state.selection.cursor)) : QModelIndex();
    selectionModel()->setCurrentIndex(cursor, QItemSelectionModel::NoUpdate);
    viewport()->update();
}

void BufferTable::scrollToCursor() {
    if (m_state.selection.isEmpty() || m_model->rowCount() == 0)
        return;
    const BufferSlice::Cell cell = slice().cellOf(m_state.selection.cursor);
    if (!m_model->indexOf(cell).isValid())
        m_model->centreWindowOn(cell);
    updateGeometries();
    const bool isInView = viewport()->rect().contains(visualRect(m_model->indexOf(cell)));
    followSelection();
    if (!isInView)
        scrollTo(currentIndex(), PositionAtCenter);
}

/// At an end of a scroll bar, moves the model's window on if the slice goes further.
void BufferTable::slideWindow() {
    const auto isAtEnd = [](const QScrollBar* bar, std::int64_t sections) {
        return sections > BufferModel::mostSections && (bar->value() == 0 || bar->value() == bar->maximum());
    };
    const QModelIndex corner = indexAt({0, 0});
    if (!corner.isValid() || verticalScrollBar()->isSliderDown() || horizontalScrollBar()->isSliderDown() ||
        (!isAtEnd(verticalScrollBar(), slice().region.rows) && !isAtEnd(horizontalScrollBar(), slice().region.columns)))
        return;
    const BufferSlice::Cell cell = m_model->cellOf(corner);
    m_model->centreWindowOn(cell);
    const QModelIndex moved = m_model->indexOf(cell);
    if (moved == corner)
        return;
    followSelection();
    verticalScrollBar()->setValue(moved.row());
    horizontalScrollBar()->setValue(moved.column());
}

void BufferTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    if (m_move != Move::Nothing && current.isValid()) {
        const auto [row, column] = m_model->cellOf(current);
        m_state.moveCursor(slice().nearest(row, column), m_move == Move::Extends);
    }
}

void BufferTable::dataChanged(const QModelIndex&, const QModelIndex&, const QList<int>&) {
    fitColumns();
    for (QWidget* part : {viewport(), horizontalHeader()->viewport(), verticalHeader()->viewport()})
        part->update();
}

void BufferTable::keyPressEvent(QKeyEvent* event) {
    const bool extends = event->modifiers() & Qt::ShiftModifier;
    const bool isToCorner =
        event->modifiers() & Qt::ControlModifier && (event->key() == Qt::Key_Home || event->key() == Qt::Key_End);
    if (isToCorner && m_model->rowCount() > 0) {
        const std::int64_t far = event->key() == Qt::Key_End ? INT64_MAX : 0;
        m_state.moveCursor(slice().nearest(far, far), extends);
        scrollToCursor();
    } else if (event->key() == Qt::Key_Escape) {
        m_state.select({});
    } else {
        const QScopedValueRollback move(m_move, extends ? Move::Extends : Move::Selects);
        // Typing would make Qt search every row for the text.
        if (event->text().isEmpty())
            QTableView::keyPressEvent(event);
        else
            event->ignore();
    }
}

void BufferTable::mousePressEvent(QMouseEvent* event) {
    const QModelIndex index = indexAt(event->position().toPoint());
    if (!index.isValid())
        return;
    const auto [row, column] = m_model->cellOf(index);
    if (event->button() != Qt::RightButton || !slice().isSelected(m_state.selection, {row, column}))
        m_state.moveCursor(slice().nearest(row, column), event->modifiers() & Qt::ShiftModifier);
}

void BufferTable::mouseMoveEvent(QMouseEvent* event) {
    if (!event->buttons().testFlag(Qt::LeftButton) || m_state.selection.isEmpty())
        return;
    const QPoint point = event->position().toPoint();
    // Beyond an edge it is the next cell, which scrolls into view.
    const QModelIndex index = m_model->index(rowAt(point.y()), columnAt(point.x()));
    if (index.isValid()) {
        const auto [row, column] = m_model->cellOf(index);
        m_state.moveCursor(slice().nearest(row, column), true);
    }
}

void BufferTable::showEvent(QShowEvent* event) {
    QTableView::showEvent(event);
    fitColumns();
}

void BufferTable::fitColumns() {
    const QModelIndex first = indexAt({0, 0});
    if (!isVisible() || !first.isValid())
        return;
    const int rows = viewport()->height() / verticalHeader()->defaultSectionSize() + 1;
    const int columns = viewport()->width() / horizontalHeader()->defaultSectionSize() + 1;
    qsizetype longest = 0;
    for (int row = first.row(); row < first.row() + rows; ++row) {
        for (int column = first.column(); column < first.column() + columns; ++column)
            longest = std::max(longest, m_model->index(row, column).data().toString().size());
    }
    if (const int width = widthOf(std::min(longest, mostCharacters));
        width > horizontalHeader()->defaultSectionSize()) {
        const bool showedCursor = viewport()->rect().intersects(visualRect(currentIndex()));
        horizontalHeader()->setDefaultSectionSize(width);
        updateGeometries();
        if (showedCursor)
            scrollTo(currentIndex());
    }
    if (longest > 0)
        fitFold();
}

void BufferTable::fitFold() {
    const QModelIndex corner = indexAt({0, 0});
    if (!corner.isValid() || !slice().isFolded())
        return;
    const std::int64_t firstShown = slice().flatIndex(m_model->cellOf(corner).row, 0);
    const bool showedCursor = viewport()->rect().intersects(visualRect(currentIndex()));
    // The scroll bar always counts, since it may come and go with the fold.
    const int room = width() - verticalHeader()->width() - verticalScrollBar()->sizeHint().width();
    const std::int64_t columns = std::min<std::int64_t>(slice().layout.elements(), 10);
    if (!m_model->setNarrow(room < columns * horizontalHeader()->defaultSectionSize()))
        return;
    updateGeometries();
    followSelection();
    scrollTo(m_model->indexOf(slice().cellOf(firstShown)), PositionAtTop);
    if (showedCursor)
        scrollToCursor();
}

void BufferTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    QMetaObject::invokeMethod(this, &BufferTable::fitColumns, Qt::QueuedConnection);
}

int BufferTable::widthOf(qsizetype characters) const {
    return fontMetrics().horizontalAdvance(QString(characters, '0')) + 9;
}

} // namespace kp::gui
