#pragma once

#include <QObject>
#include <string_view>
#include <vector>

namespace kp::gui {

class CodeEditor;
class SourceViews;

/// Goes to a definition or an included file, and back.
class SourceNavigation : public QObject {
    Q_OBJECT

public:
    explicit SourceNavigation(SourceViews& views);

    /// Of the name at the caret of the editor in front.
    void goToDefinition();
    void goBack();

Q_SIGNALS:
    /// There was nowhere to go.
    void told(const QString& sentence);

private:
    struct Place {
        CodeEditor* editor;
        std::size_t offset;
    };

    bool openIncluded(std::string_view line);

    SourceViews& m_views;
    std::vector<Place> m_trail; ///< Where the jumps began.
};

} // namespace kp::gui
