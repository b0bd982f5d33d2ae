#pragma once

#include <QString>
#include <functional>

class QWidget;

namespace kp::gui {

struct Tab;

/// Makes the painting part of the playground: each painted buffer gets a .npy file beside it, which holds the buffer's
/// start with the strokes on top. No file is replaced, so the document's Undo takes it back. `tell` hears of success.
void keepPainting(Tab& tab, QWidget& pane, const std::function<void(const QString&)>& tell);

} // namespace kp::gui
