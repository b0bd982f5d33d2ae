#include "results/cell_readout.h"

#include "appearance/widgets.h"
#include "model/cell_name.h"

namespace kp::gui {
namespace {

constexpr std::size_t mostLeavesTold = 16;

QString describe(const CellBlock& block, bool isHex) {
    switch (block.gapAt(0)) {
    case Picture::Gap::Unwritten: return " was never written";
    case Picture::Gap::Uncovered: return " has nothing to be compared with";
    default: break;
    }
    const QString value = qt(block.text(0, {.digits = 0}, mostLeavesTold));
    if (block.minus)
        return " differs by " + value;
    return " = " + value + (isHex ? " = " + qt(block.text(0, {.isHex = true}, mostLeavesTold)) : QString());
}

} // namespace

CellReadout::CellReadout(ViewState& state) : m_state(state), m_fetcher(state, [this] { follow(); }) {
    connect(&state, &ViewState::changed, this, &CellReadout::follow);
    connect(&state, &ViewState::selectionChanged, this, &CellReadout::follow);
    connect(&state, &ViewState::pointedAt, this, [this](qint64 cell) {
        m_pointed = cell;
        follow();
    });
}

void CellReadout::follow() {
    const std::int64_t cell = m_pointed >= 0 ? m_pointed : m_state.selection.cursor;
    if (cell < 0 || !m_state.hasBuffer() || cell >= m_state.layout.elements()) {
        m_asked = {-1, 0, false};
        setText({});
        return;
    }
    const bool isHex = m_state.options.format.isHex;
    const std::tuple wanted(cell, m_state.generation, isHex);
    if (!m_fetcher.isReady() || std::exchange(m_asked, wanted) == wanted)
        return;
    const Contents contents{m_state.contents.buffer, m_state.contents.minus, {}, m_state.contents.mismatches};
    m_fetcher.ask(
        [contents, layout = m_state.layout, cell, isHex](WorkerClient& client) {
            const Region one{.firstRow = cell, .rows = 1, .columns = 1};
            const CellBlock block = contents.read(client, layout.type, one);
            QString text = qt(cellName(layout.name, layout.shape, cell)) + describe(block, isHex);
            if (block.isMismatch(0) && !block.minus) {
                const Contents expected{{layout.name, BufferRef::Version::Expected}};
                text += ", but " + qt(expected.read(client, layout.type, one).text(0, {.digits = 0}, mostLeavesTold)) +
                        " is expected";
            }
            return text;
        },
        [this](const QString& text) { setText(text); });
}

void CellReadout::setText(const QString& text) {
    if (std::exchange(m_text, text) != text)
        Q_EMIT textChanged();
}

} // namespace kp::gui
