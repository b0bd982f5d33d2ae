#pragma once

#include "model/setup.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace kp::gui {

struct Tab;

/// Says that the set-up holds guesses, and offers a stencil its loop. It is hidden where neither applies.
class GuessBox : public QFrame {
public:
    explicit GuessBox(Tab& tab);

private:
    void refresh();
    void display();

    Tab& m_tab;
    QLabel* m_note;
    QPushButton* m_offer;
    std::optional<Setup> m_looped; ///< For the document as it is now, once that is known.
    int m_serial = 0;
};

} // namespace kp::gui
