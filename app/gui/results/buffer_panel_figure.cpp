// The part of BufferPanel that makes a figure of the view in front.
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "figure/figure_commands.h"
#include "model/wording.h"
#include "results/buffer_panel.h"
#include "results/buffer_table.h"
#include "results/picture_view.h"

#include <QHeaderView>
#include <QLabel>
#include <QStackedWidget>

namespace kp::gui {

FigureCommands* BufferPanel::makeFigureCommands() {
    const auto sharpen = [this](double scale, const std::function<void()>& record) {
        if (PictureView* picture = pictureView())
            picture->withSharperScene(scale, record);
        else
            record();
    };
    auto* commands = new FigureCommands(m_tab, *this, [this] { return figureSource(); }, sharpen);
    connect(commands, &FigureCommands::told, this, &BufferPanel::told);
    return commands;
}

FigureSource BufferPanel::figureSource() const {
    if (!m_state.hasBuffer() || m_views->currentWidget() == m_message)
        return {};
    QStringList parts{m_state.valueTitle()};
    if (m_state.layout.shape.size() == 3)
        parts += QString("%1 = %2").arg(coordinatesOf(m_state.axis)[0]).arg(m_state.layer);
    const EndedRun* run = m_runner.outcome();
    if (run && run->report.loop.mostIterations > 1)
        parts += "iteration " + qt(withCommas(m_runner.shownFrame().value_or(run->report.loop.iterations)));
    const QSize headers(m_table->verticalHeader()->width(), m_table->horizontalHeader()->height());
    return {.view = m_views->currentWidget(),
            .area = pictureView() ? pictureView()->drawnArea() : QRect({}, m_table->viewport()->size() + headers),
            .title = (run ? qt(run->title) + ": " : QString()) + parts.join(", "),
            .caption = m_statistics->isVisible() ? m_statistics->text() : QString(),
            .fileName = qt(m_state.layout.name)};
}

} // namespace kp::gui
