#include "results/buffer_model.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"

#include <QBrush>
#include <QTimer>

namespace kp::gui {
namespace {

constexpr int tileRows = 64;
constexpr int tileColumns = 32;
constexpr std::size_t mostTiles = 64;
constexpr std::size_t mostTilesInView = 16;
constexpr std::size_t mostLeavesShown = 16;

/// For those who cannot tell the colour of a mismatch from that of a change.
QVariant underlinedCodeFont() {
    QFont font = codeFont();
    font.setUnderline(true);
    return font;
}

} // namespace

BufferModel::BufferModel(ViewState& state, QObject* parent)
    : QAbstractTableModel(parent), m_state(state), m_fetcher(state, [this] { fetch(); }) {}

bool BufferModel::followState() {
    BufferSlice slice = m_state.hasBuffer() ? BufferSlice::forTable(m_state.layout, m_state.axis, m_state.layer,
                                                                    m_state.options.foldWidth, m_isNarrow)
                                            : BufferSlice();
    const bool isReshaped = !slice.hasGridOf(m_slice);
    if (isReshaped || slice.layout.name != m_slice.layout.name) {
        m_tiles.clear();
        m_wanted.clear();
        ++m_serial;
    }
    if (isReshaped) {
        beginResetModel();
        m_corner = {0, 0};
    }
    m_slice = std::move(slice);
    if (isReshaped)
        endResetModel();
    // What was wanted between two runs is still to be fetched.
    QTimer::singleShot(0, this, &BufferModel::fetch);
    return isReshaped;
}

void BufferModel::centreWindowOn(Cell cell) {
    m_corner = {std::clamp<std::int64_t>(cell.row - mostSections / 2, 0, m_slice.region.rows - rowCount()),
                std::clamp<std::int64_t>(cell.column - mostSections / 2, 0, m_slice.region.columns - columnCount())};
    Q_EMIT headerDataChanged(Qt::Vertical, 0, 0);
    Q_EMIT headerDataChanged(Qt::Horizontal, 0, 0);
    announceCells();
}

QModelIndex BufferModel::indexOf(Cell cell) const {
    const auto section = [](std::int64_t offset) {
        return static_cast<int>(std::clamp<std::int64_t>(offset, -1, mostSections));
    };
    return index(section(cell.row - m_corner.row), section(cell.column - m_corner.column));
}

int BufferModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(std::min<std::int64_t>(m_slice.region.rows, mostSections));
}

int BufferModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(std::min<std::int64_t>(m_slice.region.columns, mostSections));
}

QVariant BufferModel::data(const QModelIndex& index, int role) const {
    const auto [row, column] = cellOf(index);
    if (!index.isValid() || !m_slice.holds(row, column))
        return {};
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::BackgroundRole && m_slice.isSelected(m_state.selection, {row, column}))
        return QBrush(colours().selection);
    const TilePlace place{row / tileRows, column / tileColumns};
    const auto tile = m_tiles.find(place);
    const bool isCurrent = tile != m_tiles.end() && tile->second.generation == m_state.generation;
    if (!isCurrent)
        const_cast<BufferModel*>(this)->want(place); // The tiles are a cache, and Qt asks through a const function.
    if (role == isCurrentRole)
        return isCurrent;
    if (tile == m_tiles.end())
        return {};
    const CellBlock& block = tile->second.block;
    return dataOf(block, row % tileRows * block.region.columns + column % tileColumns, role);
}

QVariant BufferModel::dataOf(const CellBlock& block, std::size_t cell, int role) const {
    const bool isGap = block.gapAt(cell) != Picture::Gap::None;
    switch (role) {
    case Qt::DisplayRole: return isGap ? "–" : qt(block.text(cell, m_state.options.format, mostLeavesShown));
    case exactRole: return qt(block.text(cell, {.digits = 0}, block.leaves.size()));
    case hasChangedRole: return block.hasChanged(cell);
    case isMismatchRole: return block.isMismatch(cell);
    case Qt::BackgroundRole:
        if (block.isMismatch(cell))
            return QBrush(colours().errorWash);
        // Beside mismatches, a second tint would only hide them.
        return block.hasChanged(cell) && !block.mismatches ? QBrush(colours().warningWash) : QVariant();
    case Qt::FontRole: return block.isMismatch(cell) ? underlinedCodeFont() : QVariant();
    case Qt::ForegroundRole:
        if (block.isMismatch(cell))
            return QBrush(colours().error);
        if (isGap)
            return QBrush(colours().dim);
        return block.isFinite(cell) ? QVariant() : QBrush(colours().error);
    default: return {};
    }
}

QVariant BufferModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    return orientation == Qt::Vertical ? m_slice.rowLabel(m_corner.row + section)
                                       : m_slice.columnLabel(m_corner.column + section);
}

void BufferModel::want(TilePlace place) {
    if (std::ranges::find(m_wanted, place) != m_wanted.end())
        return;
    // The oldest have been scrolled past.
    if (m_wanted.size() == mostTilesInView)
        m_wanted.erase(m_wanted.begin());
    m_wanted.push_back(place);
    // Later, so that all the tiles in view go in one request.
    QTimer::singleShot(0, this, &BufferModel::fetch);
}

void BufferModel::fetch() {
    if (!m_fetcher.isReady())
        return;
    std::map<TilePlace, Region> regions;
    for (const TilePlace& place : std::exchange(m_wanted, {})) {
        if (const auto tile = m_tiles.find(place);
            tile != m_tiles.end() && tile->second.generation == m_state.generation)
            continue;
        const Cell first{place.first * tileRows, place.second * tileColumns};
        regions[place] =
            m_slice.regionBetween(first, {std::min(first.row + tileRows, m_slice.region.rows) - 1,
                                          std::min(first.column + tileColumns, m_slice.region.columns) - 1});
    }
    if (regions.empty())
        return;
    m_fetcher.ask(
        [regions, contents = m_state.contents, type = m_slice.layout.type,
         generation = m_state.generation](WorkerClient& client) {
            std::map<TilePlace, Tile> tiles;
            for (const auto& [place, region] : regions)
                tiles[place] = {contents.read(client, type, region), generation};
            return tiles;
        },
        [this, serial = m_serial](std::map<TilePlace, Tile> tiles) {
            if (serial != m_serial)
                return;
            if (m_tiles.size() < mostTiles)
                tiles.merge(m_tiles);
            m_tiles = std::move(tiles);
            announceCells();
        });
}

void BufferModel::announceCells() {
    Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1), {Qt::DisplayRole});
}

} // namespace kp::gui
