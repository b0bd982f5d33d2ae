#pragma once

#include "results/view_state.h"

#include <QTableView>

namespace kp::gui {

class BufferModel;

/// A slice as numbers, in columns as wide as they need. It keeps its place from one run to the next.
///
/// The selection is the state's, and the model paints it: Qt's own takes time in proportion to its size.
class BufferTable : public QTableView {
public:
    explicit BufferTable(ViewState& state);

    const BufferSlice& slice() const;
    void scrollToCursor();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void dataChanged(const QModelIndex& first, const QModelIndex& last, const QList<int>& roles) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    /// What a move of Qt's current cell does to the selection. Only keys select that way.
    enum class Move { Selects, Extends, Nothing };

    void followState();
    void followSelection();
    void slideWindow();
    /// Looks at the cells in view, which also has the model fetch those that are out of date.
    void fitColumns();
    /// Folds a 1-D buffer so that no cells lie beyond the right edge.
    void fitFold();
    int widthOf(qsizetype characters) const;

    ViewState& m_state;
    BufferModel* m_model;
    Move m_move = Move::Nothing;
    std::tuple<std::string, NumberFormat, bool> m_fittedFor; ///< A buffer, its format, and whether of differences.
};

} // namespace kp::gui
