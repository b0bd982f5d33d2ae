#pragma once

#include "results/fetcher.h"

#include <QAbstractTableModel>
#include <map>
#include <utility>

namespace kp::gui {

/// A buffer as a table. The buffer stays in the worker, and the model fetches the tiles that are looked at.
class BufferModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using Cell = BufferSlice::Cell;

    /// Qt's headers keep a record for each row and column, so a larger slice is seen through a window of this size.
    static constexpr int mostSections = 200'000;

    enum Role {
        exactRole = Qt::UserRole, ///< A cell with all its digits, where the table may show fewer.
        isCurrentRole,            ///< False while a cell is missing, or shows what it held before.
        hasChangedRole,
        isMismatchRole
    };

    BufferModel(ViewState& state, QObject* parent);

    /// Returns whether the table has another shape now.
    bool followState();
    /// See BufferSlice::forTable(). Returns as followState() does.
    bool setNarrow(bool isNarrow) { return std::exchange(m_isNarrow, isNarrow) != isNarrow && followState(); }
    const BufferSlice& slice() const { return m_slice; }

    /// Puts a cell in the middle of the window, as far as the slice allows. Indices then mean other cells.
    void centreWindowOn(Cell cell);
    Cell cellOf(const QModelIndex& index) const {
        return {m_corner.row + index.row(), m_corner.column + index.column()};
    }
    /// Invalid outside the window.
    QModelIndex indexOf(Cell cell) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    using TilePlace = std::pair<std::int64_t, std::int64_t>;
    struct Tile {
        CellBlock block;
        std::int64_t generation = 0;
    };

    void want(TilePlace place);
    void fetch();
    void announceCells();
    QVariant dataOf(const CellBlock& block, std::size_t cell, int role) const;

    ViewState& m_state;
    Fetcher m_fetcher;
    BufferSlice m_slice;
    bool m_isNarrow = false;
    Cell m_corner{0, 0};
    std::map<TilePlace, Tile> m_tiles;
    std::vector<TilePlace> m_wanted; ///< The latest last.
    int m_serial = 0;                ///< Of the slice, so that a late answer about another is dropped.
};

} // namespace kp::gui
