#pragma once

#include <QFrame>
#include <functional>

class QLabel;

namespace kp::gui {

/// A message in a bar, which does not interrupt the user. It is hidden until it has something to say.
class Notice : public QFrame {
public:
    struct Offer {
        QString text;
        std::function<void()> act;
    };

    /// `name` is the object name of its label.
    explicit Notice(const QString& name);

    void tell(const QString& text, const std::vector<Offer>& offers = {}) { display("info", text, offers); }
    void warn(const QString& text, const std::vector<Offer>& offers = {}) { display("warning", text, offers); }

private:
    void display(const QString& severity, const QString& text, const std::vector<Offer>& offers);

    QLabel* m_text;
    std::vector<QWidget*> m_offers;
};

} // namespace kp::gui
