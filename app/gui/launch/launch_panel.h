#pragma once

#include <QScrollArea>
#include <string>
#include <vector>

namespace kp::gui {

class Notices;
class Section;
struct Tab;

/// The device, and the whole set-up as a form.
class LaunchPanel : public QScrollArea {
public:
    explicit LaunchPanel(Tab& tab);

    /// Scrolls to a Finding::field and gives it the focus. Returns false where the panel has no place for it.
    bool reveal(const std::string& field);

    /// The titles of the sections that are unfolded.
    /// Lets the rest of a new tab be drawn first.
    void fillLater();

    QStringList openSections() const;
    void setOpenSections(const QStringList& titles);

private:
    void refresh();

    Tab& m_tab;
    Notices* m_notices;
    Section* m_program;               ///< It stands above the launches that main() made, and begins open.
    std::vector<Section*> m_sections; ///< That one first.
    bool m_isWaiting = false;
};

} // namespace kp::gui
