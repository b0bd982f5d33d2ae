#pragma once

#include <QWidget>
#include <vector>

namespace kp::gui {

struct Tab;

/// A slider for each of slidersOf(). It edits the value in the document, which a running loop then takes up.
class SliderBox : public QWidget {
public:
    explicit SliderBox(Tab& tab);

private:
    class Row;

    void refresh();

    Tab& m_tab;
    std::vector<Row*> m_rows;
};

} // namespace kp::gui
