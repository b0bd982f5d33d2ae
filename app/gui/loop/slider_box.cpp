#include "loop/slider_box.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "plan/live_values.h"

#include <QSlider>

namespace kp::gui {
namespace {

constexpr int finestSteps = 1000;

/// Deaf to the wheel until it has the focus, so that scrolling the panel changes no value.
class PanelSlider : public QSlider {
public:
    PanelSlider() : QSlider(Qt::Horizontal) { setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override {
        if (hasFocus())
            QSlider::wheelEvent(event);
        else
            event->ignore();
    }
};

} // namespace

class SliderBox::Row : public QWidget {
public:
    Row(Tab& tab, const Slider& slider)
        : m_tab(tab), m_slider(slider), m_handle(new PanelSlider), m_number(plainLabel()),
          m_restore(iconButton("undo", {})) {
        const QString name = qt(slider.name);
        m_handle->setObjectName("slider." + name);
        m_handle->setAccessibleName(name);
        m_restore->setObjectName("restore." + name);
        m_number->setMinimumWidth(fontMetrics().horizontalAdvance("-0.00000"));
        m_number->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        QLabel* label = plainLabel(name);
        label->setMinimumWidth(fontMetrics().horizontalAdvance("centre_x"));
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(8, 0, 0, 0);
        for (QWidget* part : QList<QWidget*>{label, m_handle, m_number, m_restore})
            row->addWidget(part, part == m_handle ? 1 : 0);

        connect(m_handle, &QSlider::valueChanged, this, [this](int place) { write(textAt(place)); });
        connect(m_handle, &QSlider::sliderReleased, this, [this] { m_tab.autoRun.followSlider(false); });
        connect(m_restore, &QToolButton::clicked, this, [this] { write(m_typed); });
    }

    const std::string& name() const { return m_slider.name; }

    void display(const Slider& slider) {
        const Expr& text = findNamed(m_tab.document.setup().values, name())->value;
        if (text != m_written)
            m_typed = text;
        // A range that follows from the value must not run away under the pointer.
        if (slider.hasGivenRange || text != m_written)
            m_slider = slider;
        m_number->setText(QString::number(slider.value, 'g', 6));
        m_restore->setEnabled(text != m_typed);
        setPlainToolTip(m_restore, qt("Back to " + m_typed));
        if (m_handle->isSliderDown())
            return;
        const QSignalBlocker blocker(m_handle);
        const auto placeOf = [&](double value) {
            return std::clamp((value - first()) / step(), 0.0, 10.0 * finestSteps);
        };
        m_handle->setMaximum(static_cast<int>(placeOf(m_slider.high) + 1e-6));
        m_handle->setSingleStep(std::max(1, m_handle->maximum() / 100));
        m_handle->setPageStep(std::max(1, m_handle->maximum() / 10));
        m_handle->setValue(static_cast<int>(std::round(placeOf(slider.value))));
    }

private:
    /// A power of ten, so that the values stay short.
    double step() const {
        const double power = std::pow(10, std::ceil(std::log10((m_slider.high - m_slider.low) / finestSteps / 5)));
        return m_slider.isInteger ? std::max(1.0, power) : power;
    }
    double first() const { return std::ceil(m_slider.low / step() - 1e-6) * step(); }

    Expr textAt(int place) const {
        const int decimals = m_slider.isInteger ? 0 : std::max(1, static_cast<int>(std::round(-std::log10(step()))));
        QString text = QString::number(first() + place * step() + 0.0, 'f', decimals);
        while (decimals > 0 && text.endsWith('0') && !text.endsWith(".0"))
            text.chop(1);
        return text.toStdString();
    }

    void write(const Expr& text) {
        m_written = text;
        m_tab.document.editSetup(
            qt("Change " + name()), [this](Setup& setup) { findNamed(setup.values, name())->value = m_written; },
            qt("slider " + name()));
        m_tab.autoRun.followSlider(m_handle->isSliderDown());
    }

    Tab& m_tab;
    Slider m_slider;
    Expr m_typed;   ///< What the user last wrote, which may be a formula.
    Expr m_written; ///< What this slider last wrote.
    QSlider* m_handle;
    QLabel* m_number;
    QToolButton* m_restore;
};

SliderBox::SliderBox(Tab& tab) : m_tab(tab) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 4, 0, 2);
    column->setSpacing(2);
    connect(&tab.liveCheck, &LiveCheck::checked, this, &SliderBox::refresh);
    connect(&tab.document, &Document::replaced, this, [this] { qDeleteAll(std::exchange(m_rows, {})); });
    hide();
}

void SliderBox::refresh() {
    setEnabled(m_tab.document.setupParses());
    if (!isEnabled())
        return;
    const std::vector<Slider> sliders = slidersOf(m_tab.document.setup(), m_tab.liveCheck.check());
    if (!std::ranges::equal(sliders, m_rows, {}, &Slider::name, &Row::name)) {
        // The row that is being dragged may be the cause.
        for (Row* row : std::exchange(m_rows, {})) {
            row->hide();
            row->deleteLater();
        }
        for (const Slider& slider : sliders)
            layout()->addWidget(m_rows.emplace_back(new Row(m_tab, slider)));
    }
    for (std::size_t place = 0; place < sliders.size(); ++place)
        m_rows[place]->display(sliders[place]);
    setVisible(!sliders.empty());
}

} // namespace kp::gui
