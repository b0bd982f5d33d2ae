#include "manual/manual_pane.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "manual/manual.h"
#include "window/keyboard.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QScrollBar>
#include <QTextBrowser>
#include <QTextTable>
#include <QToolButton>

namespace kp::gui {
namespace {

constexpr int pageMargin = 14;
constexpr std::size_t mostResults = 40;

class ManualText final : public QTextBrowser {
public:
    QVariant loadResource(int /*type*/, const QUrl& name) override {
        const QImage picture(":/docs/" + name.path());
        if (picture.isNull())
            return {};
        const int room = width() - 3 * pageMargin;
        QImage fitted = picture.scaledToWidth(qRound(room * devicePixelRatioF()), Qt::SmoothTransformation);
        fitted.setDevicePixelRatio(devicePixelRatioF());
        return fitted;
    }
};

void ruleRows(QTextTable& table) {
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(0);
    format.setCellPadding(4);
    format.setTopMargin(6);
    format.setBottomMargin(6);
    table.setFormat(format);
    QTextTableCellFormat ruled;
    ruled.setBottomBorder(1);
    ruled.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    ruled.setBottomBorderBrush(colours().border);
    for (int row = 0; row < table.rows(); ++row) {
        for (int column = 0; column < table.columns(); ++column)
            table.cellAt(row, column).setFormat(ruled);
    }
}

/// Qt's own look for Markdown has crowded tables, and code lines that run out of the pane.
void restyle(QTextDocument& document) {
    QTextCursor batch(&document);
    batch.beginEditBlock();
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame))
            ruleRows(*table);
    }
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        if (format.hasProperty(QTextFormat::BlockCodeLanguage)) {
            format.setNonBreakableLines(false);
            format.setBackground(colours().window);
            QTextCursor(block).setBlockFormat(format);
        }
    }
    batch.endEditBlock();
}

} // namespace

ManualPane::ManualPane(QWidget* parent)
    : QFrame(parent), m_back(iconButton("undo", "Back")), m_search(new QLineEdit), m_results(new QListWidget),
      m_text(new ManualText) {
    setObjectName("manual");
    m_back->setObjectName("manualBack");
    m_search->setObjectName("manualSearch");
    m_search->setPlaceholderText("Search the manual");
    m_search->setAccessibleName("Search the manual");
    m_results->setObjectName("manualResults");
    m_results->setAccessibleName("Sections that were found");
    m_results->setFrameShape(NoFrame);
    m_text->setObjectName("manualText");
    m_text->setAccessibleName("Manual");
    m_text->setFrameShape(NoFrame);
    m_text->setOpenLinks(false);
    m_text->document()->setDocumentMargin(pageMargin);
    QToolButton* contents = linkButton("Contents");
    contents->setObjectName("manualContents");
    QToolButton* close = iconButton("close", "Close the manual (Esc)");

    auto* bar = new QFrame;
    bar->setProperty("role", "titleBar");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(6, 4, 4, 4);
    row->addWidget(m_back);
    row->addWidget(contents);
    row->addWidget(m_search, 1);
    row->addWidget(close);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(bar);
    column->addWidget(m_results, 1);
    column->addWidget(m_text, 1);

    connect(m_back, &QToolButton::clicked, this, [this] {
        if (m_results->isHidden())
            m_trail.pop_back();
        showLastTopic();
    });
    connect(contents, &QToolButton::clicked, this, [this] { open({}); });
    connect(close, &QToolButton::clicked, this, &ManualPane::dismissed);
    connect(m_search, &QLineEdit::textEdited, this, &ManualPane::search);
    connect(m_search, &QLineEdit::returnPressed, this, [this] { openResult(m_results->currentRow()); });
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(m_results, signal, this, [this](const QListWidgetItem* item) { openResult(m_results->row(item)); });
    connect(m_text, &QTextBrowser::anchorClicked, this, &ManualPane::follow);
}

void ManualPane::open(const ManualTopic& topic) {
    if (!m_trail.empty() && m_trail.back().link == topic.link)
        m_trail.pop_back();
    m_trail.push_back(topic);
    m_search->setFocus();
    m_search->selectAll();
    showLastTopic();
}

void ManualPane::showLastTopic() {
    const ManualTopic& topic = m_trail.back();
    const ManualSection* section = findManualSection(topic.link);
    m_results->hide();
    m_text->show();
    m_back->setEnabled(m_trail.size() > 1);
    layout()->activate();
    // It is laid out once, when all is in place.
    QTextDocument& document = *m_text->document();
    document.setLayoutEnabled(false);
    document.setMarkdown(section ? markdownToShow(*section) : manualContents(),
                         QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                             QTextDocument::MarkdownNoHTML);
    restyle(document);
    document.setLayoutEnabled(true);
    m_text->moveCursor(QTextCursor::Start);
    markWords(topic.words);
}

void ManualPane::markWords(const QStringList& words) {
    QList<QTextEdit::ExtraSelection> marks;
    QTextCharFormat wash;
    wash.setBackground(colours().selection);
    for (const QString& word : words) {
        for (QTextCursor at = m_text->document()->find(word); !at.isNull(); at = m_text->document()->find(word, at))
            marks += {at, wash};
    }
    m_text->setExtraSelections(marks);
    if (marks.isEmpty())
        return;
    if (const QRect first = m_text->cursorRect(marks.front().cursor); first.bottom() > m_text->height() * 2 / 3)
        m_text->verticalScrollBar()->setValue(first.top() - m_text->height() / 4);
}

void ManualPane::follow(const QUrl& link) {
    const QString page = link.path().isEmpty() ? m_trail.back().link.section('#', 0, 0) : link.path();
    const QString topic = link.hasFragment() ? page + '#' + link.fragment() : page;
    if (link.scheme() == "https")
        QDesktopServices::openUrl(link);
    else if (findManualSection(topic) || findManualSection(page))
        open({findManualSection(topic) ? topic : page});
}

void ManualPane::search() {
    const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
    if (words.isEmpty())
        return showLastTopic();
    m_results->clear();
    std::vector<const ManualSection*> found = searchManual(words);
    found.resize(std::min(found.size(), mostResults));
    for (const ManualSection* section : found) {
        auto* item =
            new QListWidgetItem((section->anchor.isEmpty() ? "" : section->pageTitle + " › ") + section->title);
        item->setData(Qt::UserRole, section->topic());
        m_results->addItem(item);
    }
    if (found.empty())
        (new QListWidgetItem("No section has all of these words.", m_results))->setFlags(Qt::NoItemFlags);
    m_results->setCurrentRow(found.empty() ? -1 : 0);
    m_text->hide();
    m_results->show();
    m_back->setEnabled(true);
}

void ManualPane::openResult(int row) {
    if (const QListWidgetItem* item = m_results->item(row); item && item->data(Qt::UserRole).isValid())
        open({item->data(Qt::UserRole).toString(), m_search->text().split(' ', Qt::SkipEmptyParts)});
}

/// The focus can stay in the search field, while the arrows choose a result or scroll the text.
void ManualPane::keyPressEvent(QKeyEvent* event) {
    const bool moves = QList<int>{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}.contains(event->key());
    if (event->key() == Qt::Key_Escape) {
        Q_EMIT dismissed();
    } else if (moves && m_search->hasFocus()) {
        QKeyEvent key(QEvent::KeyPress, event->key(), Qt::NoModifier);
        // Not by sendEvent(), which would bring a key that is ignored back here.
        (m_results->isHidden() ? static_cast<QObject*>(m_text->verticalScrollBar()) : m_results)->event(&key);
    }
}

bool ManualPane::focusNextPrevChild(bool next) { return moveFocus(*this, next); }

void ManualPane::changeEvent(QEvent* event) {
    QFrame::changeEvent(event);
    if (event->type() == QEvent::StyleChange && !m_trail.empty())
        QMetaObject::invokeMethod(this, &ManualPane::showLastTopic, Qt::QueuedConnection);
}

} // namespace kp::gui
