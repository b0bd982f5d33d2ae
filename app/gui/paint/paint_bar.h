#pragma once

#include "results/pencil.h"

#include <QFrame>
#include <map>

class QBoxLayout;
class QButtonGroup;
class QComboBox;
class QLineEdit;
class QSpinBox;
class QToolButton;

namespace kp::gui {

class BufferPanel;
struct Tab;

/// The tools with which the user changes the cells of a loop's buffers. It lies above the view while it is open.
class PaintBar : public QFrame {
    Q_OBJECT

public:
    PaintBar(Tab& tab, BufferPanel& panel);

    /// The button that opens and closes it. The panel places it.
    QToolButton* toggle() const { return m_toggle; }
    bool isOpen() const;
    /// Lists the buffers that have the shape of the one in view.
    void offer(const std::vector<BufferResult>& buffers, const BufferLayout& shown);
    /// For another document.
    void forgetChoices();

    /// Nothing while it is closed.
    std::optional<Pencil> pencil();
    /// The buffer that is painted, if that is a mask of whole numbers and another than the one in view; else empty.
    std::string maskName() const;
    /// Asks for a value for the selected cells. `typed` is what the user has typed of it already.
    void askForValue(const QString& typed);

Q_SIGNALS:
    /// The pencil or the mask.
    void changed();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeInk();
    QWidget* makeButtons();
    /// Null where no buffer is in view.
    const BufferLayout* target() const;
    /// Throws InputError.
    Ink inkFor(const BufferLayout& layout, const QString& text) const;
    void followTarget();
    void checkValue();
    void draw(Spot from, Spot to);
    void showState();

    Tab& m_tab;
    BufferPanel& m_panel;
    QToolButton* m_toggle;
    QButtonGroup* m_shapes;
    QSpinBox* m_width;
    QLineEdit* m_value;
    QComboBox* m_target;
    QToolButton* m_undo;
    QToolButton* m_redo;
    QToolButton* m_keep;
    QBoxLayout* m_halves;
    std::vector<BufferLayout> m_targets;
    std::string m_shown;
    QString m_chosenTarget;
    std::map<QString, QString> m_values; ///< What was last painted into each buffer.
};

} // namespace kp::gui
