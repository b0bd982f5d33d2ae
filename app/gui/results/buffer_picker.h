#pragma once

#include "inspect/slicing.h"
#include "model/report.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QSlider;
class QSpinBox;

namespace kp::gui {

/// Chooses a buffer, a component and a slice, and says whether the buffer matches its `expect`.
class BufferPicker : public QWidget {
    Q_OBJECT

public:
    BufferPicker();

    /// The row that chooses the slice of a 3-D buffer, and is hidden for others. The panel places it.
    QWidget* sliceBar() const { return m_sliceBar; }

    /// Keeps what the user chose where it can, and else takes `preferred`. There must be a buffer.
    void offer(const std::vector<BufferResult>& buffers, const std::string& preferred);
    void forgetChoice();
    /// As if the user had. Returns false where there is no such cell.
    bool showCell(const std::string& buffer, std::int64_t flatIndex);
    void stepLayer(int steps);
    /// Lists those of buffer(), which depend on the view: a table shows whole elements, and only a heat map colours.
    void listLeaves(bool isShown, bool withColours);

    const std::vector<BufferResult>& buffers() const { return m_buffers; }
    /// Null before the first offer.
    const BufferResult* buffer() const;
    /// Z, unless the buffer has three dimensions.
    SliceAxis axis() const;
    std::int64_t layer() const;
    /// Nothing for the colours of a uchar3 or uchar4.
    std::optional<std::size_t> leaf() const;

Q_SIGNALS:
    void changed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makeSliceBar();
    void moveSlider();
    void fitComparison();
    void showBuffer();

    std::vector<BufferResult> m_buffers;
    QComboBox* m_names;
    QComboBox* m_leaves;
    QComboBox* m_axis;
    QSpinBox* m_layer;
    QSlider* m_layerSlider;
    QWidget* m_sliceBar;
    QLabel* m_comparison;
    QString m_chosen;
    QString m_chosenLeaf;
    std::pair<std::vector<std::int64_t>, SliceAxis> m_slicing; ///< The shape and the axis that the layer is of.
};

} // namespace kp::gui
