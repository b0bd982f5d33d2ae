#pragma once

#include <QFrame>
#include <functional>

class QComboBox;
class QLabel;
class QToolButton;

namespace kp::gui {

class LiveCheck;
class Paster;

/// Says what became of a paste, and offers its other versions and the repairs that were not made unasked.
class PasteBar : public QFrame {
public:
    PasteBar(Paster& paster, const LiveCheck& liveCheck, const std::function<void()>& showRepairs);

private:
    void refresh();
    void showSummary();

    Paster& m_paster;
    const LiveCheck& m_liveCheck;
    QLabel* m_summary;
    QToolButton* m_offer;
    QToolButton* m_showRepairs;
    QComboBox* m_choices;
    bool m_isDismissed = false;
};

} // namespace kp::gui
