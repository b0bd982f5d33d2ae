#include "window/notice.h"

#include "appearance/widgets.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace kp::gui {

Notice::Notice(const QString& name) : m_text(wrappingLabel()) {
    setProperty("role", "notice");
    m_text->setObjectName(name);
    QToolButton* close = iconButton("close", "Close this message");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 3, 4, 3);
    row->addWidget(m_text, 1);
    row->addWidget(close);
    hide();
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
}

void Notice::display(const QString& severity, const QString& text, const std::vector<Offer>& offers) {
    for (QWidget* old : std::exchange(m_offers, {})) {
        old->setObjectName({});
        old->hide();
        old->deleteLater(); // Its click may have led here.
    }
    auto* row = static_cast<QHBoxLayout*>(layout());
    for (const Offer& offer : offers) {
        QToolButton* button = linkButton(offer.text);
        button->setObjectName(offer.text);
        connect(button, &QToolButton::clicked, this, offer.act, Qt::QueuedConnection);
        row->insertWidget(row->count() - 1, button);
        m_offers.push_back(button);
    }
    m_text->setText(text);
    setStyleProperty(this, "severity", severity);
    show();
}

} // namespace kp::gui
