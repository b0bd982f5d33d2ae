#include "results/buffer_picker.h"

#include "appearance/widgets.h"
#include "explain/run_words.h"
#include "inspect/colour_map.h"
#include "model/wording.h"
#include "results/run_summary.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QSpinBox>

namespace kp::gui {
namespace {

const QString coloursEntry = "Picture";

QString describe(const BufferLayout& layout) {
    QString text = qt(layout.name + "   " + layout.type.name);
    for (const std::int64_t extent : layout.shape)
        text += '[' + QString::number(extent) + ']';
    return text;
}

/// Leaves a box alone that has these entries already, since its list may be open while frames arrive.
void setEntries(QComboBox& box, const QStringList& texts) {
    bool isSame = box.count() == texts.size();
    for (int k = 0; isSame && k < box.count(); ++k)
        isSame = box.itemText(k) == texts[k];
    if (!isSame) {
        box.clear();
        box.addItems(texts);
    }
}

} // namespace

BufferPicker::BufferPicker()
    : m_names(new QComboBox), m_leaves(new QComboBox), m_axis(new QComboBox), m_layer(new QSpinBox),
      m_layerSlider(new QSlider(Qt::Horizontal)), m_sliceBar(makeSliceBar()), m_comparison(plainLabel()) {
    m_names->setObjectName("shownBuffer");
    m_names->setAccessibleName("Buffer");
    m_names->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_names->setMinimumWidth(60);
    m_leaves->setObjectName("shownLeaf");
    m_leaves->setAccessibleName("Component or field");
    m_leaves->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_leaves->setMinimumWidth(48);
    m_comparison->setObjectName("comparison");
    m_comparison->setIndent(4);
    m_comparison->installEventFilter(this);
    m_comparison->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    for (QWidget* widget : QList<QWidget*>{m_names, m_leaves, m_comparison})
        row->addWidget(widget, widget == m_comparison ? 1 : 0);

    connect(m_names, &QComboBox::activated, this, [this] {
        m_chosen = m_names->currentData().toString();
        showBuffer();
        Q_EMIT changed();
    });
    connect(m_leaves, &QComboBox::activated, this, [this] {
        m_chosenLeaf = m_leaves->currentText();
        Q_EMIT changed();
    });
}

QWidget* BufferPicker::makeSliceBar() {
    m_axis->setObjectName("sliceAxis");
    m_axis->setAccessibleName("Axis to slice along");
    m_axis->addItems({"z", "y", "x"}); // By SliceAxis.
    m_layer->setObjectName("shownLayer");
    m_layer->setAccessibleName("Layer");
    m_layerSlider->setFocusPolicy(Qt::NoFocus); // The keyboard has the box beside it.
    auto* bar = new QFrame;
    bar->setProperty("role", "titleBar");
    bar->hide();
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 2, 12, 2);
    for (QWidget* widget :
         QList<QWidget*>{plainLabel("Slice at", "dim"), m_axis, plainLabel("=", "dim"), m_layer, m_layerSlider})
        row->addWidget(widget, widget == m_layerSlider ? 1 : 0);

    connect(m_layerSlider, &QSlider::valueChanged, m_layer, &QSpinBox::setValue);
    connect(this, &BufferPicker::changed, this, &BufferPicker::moveSlider);
    connect(m_axis, &QComboBox::activated, this, [this] {
        showBuffer();
        Q_EMIT changed();
    });
    connect(m_layer, &QSpinBox::valueChanged, this, &BufferPicker::changed);
    return bar;
}

void BufferPicker::moveSlider() {
    const QSignalBlocker blocker(m_layerSlider);
    m_layerSlider->setMaximum(m_layer->maximum());
    m_layerSlider->setValue(m_layer->value());
}

void BufferPicker::offer(const std::vector<BufferResult>& buffers, const std::string& preferred) {
    m_buffers = buffers;
    QStringList texts;
    for (const BufferResult& offered : buffers)
        texts += describe(offered.layout);
    setEntries(*m_names, texts);
    for (int k = 0; k < m_names->count(); ++k)
        m_names->setItemData(k, qt(buffers[k].layout.name));
    const int chosen = m_names->findData(m_chosen);
    m_names->setCurrentIndex(chosen >= 0 ? chosen : std::max(0, m_names->findData(qt(preferred))));
    showBuffer();
}

void BufferPicker::forgetChoice() {
    m_chosen.clear();
    m_axis->setCurrentIndex(0);
    m_slicing = {};
}

bool BufferPicker::showCell(const std::string& buffer, std::int64_t flatIndex) {
    const int index = m_names->findData(qt(buffer));
    if (index < 0 || flatIndex < 0 || flatIndex >= m_buffers[index].layout.elements())
        return false;
    m_chosen = qt(buffer);
    m_names->setCurrentIndex(index);
    showBuffer();
    const BufferLayout& layout = m_buffers[index].layout;
    const QSignalBlocker blocker(m_layer);
    const BufferLayout turned = turnedLayout(layout, axis());
    m_layer->setValue(static_cast<int>(turnedIndex(layout, axis(), flatIndex) / (turned.rows() * turned.columns())));
    Q_EMIT changed();
    return true;
}

void BufferPicker::stepLayer(int steps) { m_layer->setValue(m_layer->value() + steps); }

const BufferResult* BufferPicker::buffer() const {
    return m_buffers.empty() ? nullptr : &m_buffers.at(m_names->currentIndex());
}

SliceAxis BufferPicker::axis() const {
    return buffer()->layout.shape.size() == 3 ? static_cast<SliceAxis>(m_axis->currentIndex()) : SliceAxis::Z;
}

std::int64_t BufferPicker::layer() const { return buffer()->layout.shape.size() == 3 ? m_layer->value() : 0; }

std::optional<std::size_t> BufferPicker::leaf() const {
    if (m_leaves->currentText() == coloursEntry)
        return std::nullopt;
    return std::max(0, m_leaves->currentIndex() - (m_leaves->itemText(0) == coloursEntry));
}

void BufferPicker::showBuffer() {
    const BufferResult& shown = *buffer();
    const QSignalBlocker blocker(m_layer);
    const bool hasLayers = shown.layout.shape.size() == 3;
    // A new shape opens in its middle, since the outer layers are mostly its boundary.
    if (const std::pair slicing(shown.layout.shape, axis());
        hasLayers && std::exchange(m_slicing, slicing) != slicing) {
        const std::int64_t layers = std::min<std::int64_t>(turnedLayout(shown.layout, axis()).layers(), INT_MAX);
        m_layer->setMaximum(static_cast<int>(layers - 1));
        m_layer->setValue(static_cast<int>(layers / 2));
    }
    moveSlider();
    m_sliceBar->setVisible(hasLayers);
    m_comparison->setMinimumWidth(shown.comparedCells > 0 ? fontMetrics().height() + 2 : 0); // For the tick.
    fitComparison();
    setPlainToolTip(m_comparison, qt(describeMatch(shown)) + qt(". Compared: " + counted(shown.comparedCells, "cell")) +
                                      (shown.mismatches > 0 ? ". Ctrl+E goes to the next that differs." : ""));
    setStyleProperty(m_comparison, "role", shown.mismatches == 0 ? "good" : "error");
}

bool BufferPicker::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize && buffer())
        fitComparison();
    return false;
}

/// Where the words have no room, their tick or cross stands alone.
void BufferPicker::fitComparison() {
    const QString verdict = qt(describeMatch(*buffer()));
    const QString brief = verdict.section(" from ", 0, 0).remove(" expect");
    const auto fits = [this](const QString& text) {
        return fontMetrics().horizontalAdvance(text) + m_comparison->indent() <= m_comparison->width();
    };
    m_comparison->setText(fits(verdict) ? verdict : fits(brief) ? brief : verdict.left(1));
}

void BufferPicker::listLeaves(bool isShown, bool withColours) {
    const Type& type = buffer()->layout.type;
    QStringList texts;
    if (withColours && holdsColours(type))
        texts += coloursEntry;
    for (const Leaf& one : leavesOf(type))
        texts += '.' + qt(one.path);
    setEntries(*m_leaves, texts);
    m_leaves->setCurrentIndex(std::max(0, m_leaves->findText(m_chosenLeaf)));
    m_leaves->setVisible(isShown && texts.size() > 1);
}

} // namespace kp::gui
