#pragma once

#include "experiments/versions/roofline.h"

#include <QWidget>

namespace kp::gui {

/// The versions as numbered points under the roofs of their card, on logarithmic axes.
class RooflineView : public QWidget {
public:
    RooflineView();

    void display(Roofline roofline, int selectedVersion);
    const Roofline& roofline() const { return m_roofline; }

    QSize sizeHint() const override { return {330, 190}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Roofline m_roofline;
    int m_selected = -1;
};

} // namespace kp::gui
