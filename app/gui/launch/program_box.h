#pragma once

#include "model/report.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace kp::gui {

class OccupancyView;
struct Tab;

/// For a source with a main(): whether that is run, and the launches that it has made, held against the device.
class ProgramBox : public QWidget {
public:
    explicit ProgramBox(Tab& tab);

private:
    void refresh();
    QWidget* makeCard(const Report& report, std::size_t number, std::vector<Finding> refusals);
    void extract(std::size_t number);
    void switchOver();

    Tab& m_tab;
    QLabel* m_heading;
    QToolButton* m_switch;
    std::vector<QWidget*> m_cards;
    std::vector<OccupancyView*> m_occupancies; ///< One on each card.
    std::string m_shown;                       ///< All that the cards say, but for their counts.
};

} // namespace kp::gui
