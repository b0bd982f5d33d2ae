#pragma once

#include <QPaintDevice>
#include <QSize>
#include <functional>
#include <memory>
#include <vector>

class QPainter;

namespace kp::gui {

/// What was painted, as steps that any thread can paint again on any device and at any scale.
struct Drawing {
    QSize size;
    std::vector<std::function<void(QPainter&)>> steps;
};

/// Paint on it to fill a Drawing. Unlike a QPicture it shares images instead of compressing them, and its steps do
/// what Qt's writer of SVG leaves out: clipping, parts of images, and patterns.
class DrawingRecorder final : public QPaintDevice {
public:
    /// Text is measured as on `screen`.
    DrawingRecorder(Drawing& drawing, const QPaintDevice& screen);
    ~DrawingRecorder() override;

    QPaintEngine* paintEngine() const override;

private:
    class Engine;

    int metric(PaintDeviceMetric which) const override;

    QSize m_size;
    int m_dotsPerInch;
    std::unique_ptr<Engine> m_engine;
};

} // namespace kp::gui
