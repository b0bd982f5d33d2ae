#pragma once

#include "model/report.h"
#include "model/setup.h"

#include <QToolButton>
#include <functional>

namespace kp::gui {

/// The one line that stands for a launch's card while that is folded. A click unfolds it.
class LaunchFold : public QToolButton {
public:
    /// `onChoice` hears when the user folds or unfolds the card.
    LaunchFold(QWidget& card, const QString& field, std::function<void(bool isFolded)> onChoice);

    /// For the card to adopt.
    QToolButton* foldButton() const { return m_fold; }
    void display(const LaunchSpec& launch, const LaunchSummary& evaluated, bool hasError);
    void setFolded(bool isFolded);
    /// Does nothing unless the control is on the card.
    void unfoldTo(const QWidget& control);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void choose(bool isFolded);
    void fitText();

    QWidget& m_card;
    QToolButton* m_fold;
    std::function<void(bool)> m_onChoice;
    QString m_summary;
    std::optional<bool> m_showsError;
};

} // namespace kp::gui
