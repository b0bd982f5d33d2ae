#include "engine/tab.h"
#include "inspect/cell_marks.h"
#include "paint/paint_bar.h"
#include "results/buffer_panel.h"
#include "results/buffer_picker.h"
#include "results/buffer_table.h"
#include "results/copy_cells.h"
#include "results/heat_map.h"
#include "results/picture_view.h"
#include "results/prompt_bar.h"
#include "worker/worker_engine.h"

#include <QKeyEvent>
#include <QMenu>

namespace kp::gui {

const BufferSlice& BufferPanel::shownSlice() const { return pictureView() ? pictureView()->slice() : m_table->slice(); }

void BufferPanel::reveal(const std::string& buffer, std::int64_t flatIndex, std::optional<View> inView) {
    if (!m_picker->showCell(buffer, flatIndex))
        return;
    if (inView)
        chooseView(*inView);
    m_state.moveCursor(flatIndex, false);
    scrollToCursor();
}

void BufferPanel::scrollToCursor() {
    if (PictureView* picture = pictureView())
        picture->scrollToCursor();
    else
        m_table->scrollToCursor();
}

void BufferPanel::askForIndex() {
    if (!m_state.hasBuffer())
        return;
    const std::array examples{"index", "row, column or a flat index", "z, row, column or a flat index"};
    m_prompt->ask("Go to", {}, examples.at(m_state.layout.shape.size() - 1), [this](const QString& text) {
        if (m_state.hasBuffer())
            reveal(std::string(m_state.layout.name),
                   parseIndex(text.toStdString(), m_state.layout, m_state.layer, m_state.axis));
    });
}

void BufferPanel::goToMismatch(bool forwards) {
    if (!m_state.isReadable || !m_state.hasBuffer())
        return;
    const bool staysInBuffer = offers(BufferRef::Version::Mismatches);
    const auto searched = std::ranges::find_if(m_picker->buffers(), [&](const BufferResult& buffer) {
        return staysInBuffer ? buffer.layout.name == m_state.layout.name : buffer.mismatches > 0;
    });
    if (searched == m_picker->buffers().end()) {
        Q_EMIT told("No cell was found to differ from expect");
        return;
    }
    m_state.worker.ask(
        this,
        [layout = layoutOfMarks(searched->layout), from = staysInBuffer ? m_state.selection.cursor : -1,
         forwards](WorkerClient& client) {
            return nextMarked(WorkerEngine(client).reader(layout, BufferRef::Version::Mismatches), from, forwards);
        },
        [this, name = searched->layout.name](std::optional<std::int64_t> cell) {
            if (!cell || !m_state.isReadable)
                return;
            if (m_runner.shownFrame())
                m_runner.showFrame(m_runner.outcome()->report.loop.iterations);
            Q_EMIT m_state.pointedAt(-1);
            const bool showsCells = !pictureView() || pictureView()->showsCells();
            reveal(name, *cell, showsCells ? std::nullopt : std::optional(View::HeatMap));
        },
        [this](const WorkerFailure& failure) { Q_EMIT told(QString::fromStdString(failure.message)); });
}

void BufferPanel::offerProfiles(QMenu& menu) {
    QMenu* profiles = menu.addMenu("Pro&file");
    const auto cursor = [this] { return shownSlice().cellOf(m_state.selection.cursor); };
    QAction* row = profiles->addAction("Along this &row", this, [this, cursor] {
        showProfile({cursor().row, 0}, {cursor().row, shownSlice().region.columns - 1});
    });
    QAction* column = profiles->addAction("Along this &column", this, [this, cursor] {
        showProfile({0, cursor().column}, {shownSlice().region.rows - 1, cursor().column});
    });
    profiles->addAction("Along a &line that you draw", this, [this] {
        m_awaitsProfileLine = true;
        chooseView(View::HeatMap);
        choosePencil();
        Q_EMIT told("Drag a line across the heat map");
    });
    QAction* remove = profiles->addAction("Re&move the line", this, [this] {
        m_state.options.profileLine.reset();
        applyOptions();
    });
    connect(&menu, &QMenu::aboutToShow, this, [this, profiles, row, column, remove] {
        profiles->menuAction()->setVisible(m_state.layout.shape.size() > 1);
        row->setEnabled(!m_state.selection.isEmpty());
        column->setEnabled(!m_state.selection.isEmpty());
        remove->setEnabled(m_state.options.profileLine.has_value());
    });
}

void BufferPanel::showProfile(Spot from, Spot to) {
    m_awaitsProfileLine = false;
    choosePencil();
    if (from == to)
        return;
    m_state.options.profileLine = {from, to};
    chooseView(View::Profile);
}

void BufferPanel::choosePencil() {
    if (m_awaitsProfileLine)
        m_heatMap->setPencil(Pencil{.draw = [this](Spot from, Spot to) { showProfile(from, to); }});
    else
        m_heatMap->setPencil(m_paintBar->pencil());
}

void BufferPanel::copy() {
    if (m_state.hasBuffer())
        copyCells(m_state, shownSlice(), [this](const QString& text) { Q_EMIT told(text); });
}

void BufferPanel::selectAll() {
    if (m_state.hasBuffer())
        m_state.select({shownSlice().nearest(INT64_MAX, INT64_MAX), shownSlice().nearest(0, 0)});
}

std::function<void()> BufferPanel::commandFor(const QKeyEvent& key, bool isInTable) {
    const bool isPlain = !(key.modifiers() & (Qt::ControlModifier | Qt::AltModifier));
    const bool startsNumber =
        isInTable && isPlain && key.text().size() == 1 && QString("0123456789-.").contains(key.text());
    const bool isRedo = key.matches(QKeySequence::Redo) || key.keyCombination() == (Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
    if (key.matches(QKeySequence::Copy))
        return [this] { copy(); };
    if (key.matches(QKeySequence::SelectAll))
        return [this] { selectAll(); };
    if (!isInTable && isPlain && (key.key() == Qt::Key_PageUp || key.key() == Qt::Key_PageDown))
        return [this, steps = key.key() == Qt::Key_PageUp ? 1 : -1] { m_picker->stepLayer(steps); };
    if (startsNumber || key.key() == Qt::Key_F2)
        return [this, typed = startsNumber ? key.text() : QString()] { m_paintBar->askForValue(typed); };
    // These keys are the document's, unless there is painting. They are not passed on while an undo is under way.
    if (key.matches(QKeySequence::Undo) && (isPainting() || m_runner.canUndoPainting()))
        return [this] { m_runner.undoPainting(); };
    if (isRedo && (isPainting() || m_runner.canRedoPainting()))
        return [this] { m_runner.redoPainting(); };
    return {};
}

bool BufferPanel::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Resize)
        QMetaObject::invokeMethod(this, &BufferPanel::showStatistics, Qt::QueuedConnection);
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
        return false;
    const std::function<void()> command = commandFor(*static_cast<QKeyEvent*>(event), watched == m_table);
    if (!command)
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress)
        command();
    return true;
}

} // namespace kp::gui
