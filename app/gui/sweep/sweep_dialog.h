#pragma once

#include "experiments/sweep.h"

#include <QDialog>
#include <thread>

class QLabel;
class QLineEdit;
class QPushButton;
class QScrollArea;
class QToolButton;

namespace kp::gui {

class SweepTable;
struct Tab;

/// Takes lists for the set-up's values, runs their combinations in a worker of its own, and applies one of them.
class SweepDialog : public QDialog {
public:
    SweepDialog(Tab& tab, QWidget* parent);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void listValues();
    void offerBlockSizes();
    void forget();
    void startOrStop();
    void start();
    void sweepInBackground(Sweep sweep, const std::string& source, const RunRequest& request,
                           const std::stop_token& stop);
    void showState();
    const SweepVariant* selected() const;
    void apply(const SweepVariant* variant);

    Tab& m_tab;
    QScrollArea* m_form;
    std::vector<std::pair<std::string, QLineEdit*>> m_lists; ///< By the name of a value.
    SweepTable* m_table;
    QLabel* m_verdict;
    QToolButton* m_nameBlock;
    QPushButton* m_start;
    QPushButton* m_applySelected;
    QPushButton* m_applyBest;
    Sweep m_sweep;
    std::string m_source; ///< That of `m_sweep`.
    QString m_failure;
    bool m_isRunning = false;
    std::jthread m_thread; ///< Last, since it posts to this object until it has ended.
};

} // namespace kp::gui
