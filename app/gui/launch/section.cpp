#include "launch/section.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "launch/rows.h"
#include "model/apply_fix.h"
#include "model/guesses.h"
#include "model/wording.h"
#include "platform/format.h"

#include <QApplication>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>
#include <algorithm>
#include <utility>

namespace kp::gui {
namespace {

bool isAtOrBelow(const std::string& field, const std::string& ancestor) {
    return ancestor.empty() || field == ancestor || field.starts_with(ancestor + ".");
}

/// A finding about "launch.0.block" marks each extent that is given, but one about "launch.0" marks nothing.
bool marks(const Finding& finding, const std::string& field, bool isEmpty) {
    const bool isExtents = finding.field.ends_with(".grid") || finding.field.ends_with(".block");
    return isAtOrBelow(finding.field, field) || (isExtents && !isEmpty && isAtOrBelow(field, finding.field));
}

QString shortText(Number value) {
    return qt(value.kind == Number::Kind::Real ? formatted("{:.7g}", value.real()) : formatNumber(value));
}

QString valueOf(const SetupCheck& check, const std::string& field) {
    if (const auto value = check.values.find(field); value != check.values.end())
        return shortText(value->second);
    // A list, such as a shape.
    QStringList parts;
    for (int index = 0; check.values.contains(field + "." + std::to_string(index)); ++index)
        parts += shortText(check.values.at(field + "." + std::to_string(index)));
    return parts.join(" × ");
}

void markGuess(QWidget* control, const NamedExpr* guess) {
    if (!control->property("ownTip").isValid())
        control->setProperty("ownTip", control->toolTip());
    // The reason comes from a file, and a tip would take it for markup.
    control->setToolTip(guess ? "<p>A guess: " + qt(guess->value).toHtmlEscaped() + "</p>"
                              : control->property("ownTip").toString());
    setStyleProperty(control, "origin", guess ? "guess" : "");
}

struct ValuePart {
    std::string name;
    ValueSpec given;
    const Type* type; ///< Null where the value names a field that its type lacks.
};

/// The fields that get a row each; none where the value is one expression.
std::vector<ValuePart> partsOf(const ValueSpec& value, const Type* type) {
    std::vector<ValuePart> parts;
    if (type && (value.isTable || (type->kind == Type::Kind::Struct && value.empty()))) {
        for (const Field& member : type->fields) {
            const ValueSpec* given = findNamed(value.fields, member.name);
            parts.push_back({member.name, given ? *given : ValueSpec{}, &member.type});
        }
    }
    for (const ValueSpec& given : value.fields) {
        if (!findNamed(parts, given.name))
            parts.push_back({given.name, given, nullptr});
    }
    return parts;
}

} // namespace

Section::Section(Tab& tab, const QString& title, std::vector<std::string> keys)
    : m_tab(tab), m_keys(std::move(keys)), m_heading(new QToolButton), m_summary(elidingLabel("dim")),
      m_add(linkButton("Add")), m_body(new QWidget) {
    setObjectName(title);
    m_heading->setText(title);
    m_heading->setProperty("role", "heading");
    m_heading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_heading->setIconSize({12, 12});
    m_heading->setCheckable(true);
    m_add->setObjectName("add" + title);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(sideBySide({{m_heading, 0}, {m_summary, 1}, {m_add, 0}}));
    layout->addWidget(m_body);
    m_add->hide();
    connect(m_heading, &QToolButton::clicked, this, &Section::setOpen);
    setOpen(false);
}

bool Section::covers(const std::string& field) const {
    return std::ranges::any_of(m_keys, [&](const std::string& key) { return isAtOrBelow(field, key); });
}

bool Section::isOpen() const { return m_heading->isChecked(); }

void Section::setOpen(bool open) {
    m_heading->setChecked(open);
    m_heading->setIcon(themedIcon(open ? "down" : "right", &Colours::dim));
    m_body->setVisible(open);
}

void Section::refresh(const std::vector<Finding>& findings) {
    if (const std::string wanted = outline(); wanted != m_outline) {
        m_outline = wanted;
        rebuild();
    }
    showValues();
    showFindings(findings);
    for (const auto& update : m_updates)
        update();
}

QWidget* Section::reveal(const std::string& field) {
    setOpen(true);
    const auto nearest = std::ranges::find_if(m_controls, [&](const Control& control) {
        return isAtOrBelow(control.binding.field, field) || isAtOrBelow(field, control.binding.field);
    });
    if (nearest == m_controls.end())
        return m_heading;
    unfoldTo(*nearest->widget);
    return nearest->widget;
}

void Section::rebuild() {
    QWidget* focused = QApplication::focusWidget();
    const bool hadFocus = m_body->isAncestorOf(focused);
    const auto focusPlace = std::ranges::find(m_controls, focused, &Control::widget) - m_controls.begin();
    if (hadFocus) {
        focused->blockSignals(true);
        m_heading->setFocus(); // Else Qt would pass it to some far control, and scroll there.
    }
    m_controls.clear();
    m_notices.clear();
    m_updates.clear();
    m_committing.reset();

    auto* body = new QWidget;
    auto* rows = new QVBoxLayout(body);
    rows->setContentsMargins(4, 0, 0, 4);
    rows->setSpacing(5);
    build(*rows);
    rows->addWidget(notices(""));
    delete layout()->replaceWidget(m_body, body);
    discard(std::exchange(m_body, body));
    body->setVisible(isOpen());

    if (hadFocus && std::cmp_less(focusPlace, m_controls.size()))
        m_controls[focusPlace].widget->setFocus();
}

void Section::showValues() {
    Setup scratch = setup();
    for (std::size_t index = 0; index < m_controls.size(); ++index) {
        Control& control = m_controls[index];

        const std::string text = control.binding.read(scratch);
        // What is being typed stays as it is, though the set-up may hold a tidier form of it.
        const bool mustShow = text != control.shown && index != m_committing;
        control.shown = text;
        markGuess(control.widget, text.empty() ? nullptr : guessAt(setup(), control.binding.field));
        if (auto* line = dynamic_cast<ExpressionEdit*>(control.widget)) {
            if (mustShow)
                line->showText(qt(text));
            line->setValue(valueOf(m_tab.liveCheck.check(), line->objectName().toStdString()));
        } else if (auto* choice = dynamic_cast<Picker*>(control.widget)) {
            choice->setCurrentIndex(choice->findText(qt(text)));
        }
    }
}

void Section::showFindings(const std::vector<Finding>& findings) {
    for (const Control& control : m_controls) {
        const auto finding = std::ranges::find_if(findings, [&](const Finding& candidate) {
            return marks(candidate, control.widget->objectName().toStdString(), control.shown->empty());
        });
        setStyleProperty(control.widget, "severity", finding == findings.end() ? "" : qt(nameOf(finding->severity)));
    }
    std::map<Notices*, std::vector<Finding>> shown;
    for (const Finding& finding : findings) {
        const auto nearness = [&](const auto& entry) {
            return isAtOrBelow(finding.field, entry.first) ? entry.first.size() + 1 : 0;
        };
        shown[std::ranges::max(m_notices, {}, nearness).second].push_back(finding);
    }
    for (const auto& [field, box] : m_notices)
        box->setFindings(shown[box]);
    m_summary->setText(findings.empty() ? summary() : qt(counted(std::ssize(findings), "problem")));
    setStyleProperty(m_summary, "role", hasErrors(findings) ? "error" : "dim");
}

const Setup& Section::setup() const { return m_tab.document.setup(); }

void Section::edit(const QString& label, const Change& change) { m_tab.document.editSetup(label, change); }

void Section::setAddAction(const QString& label, const Change& change) {
    offerToAdd(label, [this, label, change] { addWith(label, change); });
}

void Section::offerToAdd(const QString& label, const std::function<void()>& onClick) {
    m_add->show();
    m_add->setAccessibleName(label);
    connect(m_add, &QToolButton::clicked, this, onClick);
}

void Section::addWith(const QString& label, const Change& change) {
    setOpen(true);
    const std::size_t firstNew = m_controls.size();
    edit(label, change);
    if (firstNew < m_controls.size()) {
        unfoldTo(*m_controls[firstNew].widget);
        focusAndScrollTo(m_controls[firstNew].widget);
    }
}

void Section::commit(std::size_t control, const QString& text, const QString& gesture) {
    const Binding binding = m_controls.at(control).binding;
    m_committing = control;
    m_tab.document.editSetup(
        "change of the set-up", [&](Setup& next) { binding.write(next, text.toStdString()); }, gesture);
    m_committing.reset();
}

ExpressionEdit* Section::addExpressionEdit(const Binding& binding) {
    auto* line = new ExpressionEdit;
    line->setObjectName(qt(binding.field));
    line->setAccessibleName(qt(binding.field));
    m_controls.push_back({line, binding});
    return line;
}

ExpressionEdit* Section::expression(const Binding& binding, const QString& placeholder) {
    const std::size_t index = m_controls.size();
    ExpressionEdit* line = addExpressionEdit(binding);
    line->setPlaceholderText(placeholder);
    connect(line, &QLineEdit::textEdited, this, [this, line, index](const QString& text) {
        commit(index, text, line->objectName() + '/' + QString::number(m_gesture));
    });
    connect(line, &QLineEdit::editingFinished, this, [this] { ++m_gesture; });
    return line;
}

ExpressionEdit* Section::lateExpression(const Binding& binding) {
    const std::size_t index = m_controls.size();
    ExpressionEdit* line = addExpressionEdit(binding);
    const auto finish = [this, line, index] {
        const auto isPresent = [&] { return index < m_controls.size() && m_controls[index].widget == line; };
        if (isPresent() && !line->isReadOnly() && line->text() != qt(*m_controls[index].shown))
            commit(index, line->text(), {});
        if (isPresent())
            line->showText(qt(*m_controls[index].shown));
    };
    // Queued, so that the focus has arrived where it is going before the rows are made anew.
    connect(line, &QLineEdit::editingFinished, line, finish, Qt::QueuedConnection);
    line->beforeShortcuts(finish);
    return line;
}

ExpressionEdit* Section::nameEdit(const std::string& field, const std::string& name,
                                  const std::function<bool(Setup&, const std::string&)>& isTaken,
                                  const Rename& rename) {
    const auto write = [name, isTaken, rename](Setup& next, const std::string& typed) {
        const std::string wanted = qt(typed).trimmed().toStdString();
        if (!wanted.empty() && !isTaken(next, wanted))
            rename(next, name, wanted);
    };
    return lateExpression({"name:" + field, [name](Setup&) { return name; }, write});
}

Picker* Section::picker(const Binding& binding, const QStringList& choices) {
    auto* choice = new Picker;
    choice->setObjectName(qt(binding.field));
    choice->addItems(choices);
    connect(choice, &QComboBox::textActivated, this,
            [this, index = m_controls.size()](const QString& text) { commit(index, text, {}); });
    m_controls.push_back({choice, binding});
    return choice;
}

QToolButton* Section::button(QToolButton* look, const QString& label, const Change& change) {
    connect(look, &QToolButton::clicked, this, [this, label, change] { edit(label, change); });
    return look;
}

QToolButton* Section::removeButton(const QString& what, const Change& change) {
    return button(iconButton("close", "Remove " + what), "removal", change);
}

Notices* Section::notices(const std::string& field) {
    auto* box = new Notices([this](const Finding& finding) {
        edit("fix", [&](Setup& next) { applyFix(finding, next); });
        if (const std::string_view name = finding.complaint.undefinedName(); !name.empty())
            m_onValueAdded("values." + std::string(name));
    });
    m_notices.emplace_back(field, box);
    return box;
}

void Section::onRefresh(std::function<void()> update) { m_updates.push_back(std::move(update)); }

std::vector<ExpressionEdit*> Section::addValueRows(QGridLayout& grid, const QString& label, const ValueSpec& given,
                                                   const Type* type, const ValueBinder& bind,
                                                   const std::vector<std::string>& path) {
    const std::vector<ValuePart> parts = partsOf(given, type);
    if (parts.empty()) {
        ExpressionEdit* line = expression(bind(path), path.empty() ? "" : "0");
        if (type && type->kind == Type::Kind::Pointer)
            line->offer([this] { return namesOf(setup().buffers) << "nullptr"; });
        addRow(grid, label, line);
        return {line};
    }
    std::vector<ExpressionEdit*> lines;
    for (const ValuePart& part : parts) {
        std::vector<std::string> deeper = path;
        deeper.push_back(part.name);
        std::ranges::copy(addValueRows(grid, label + '.' + qt(part.name), part.given, part.type, bind, deeper),
                          std::back_inserter(lines));
    }
    return lines;
}

ExpressionEdit* Section::bufferChoice(const Binding& binding, const QString& placeholder) {
    ExpressionEdit* line = expression(binding, placeholder);
    line->offer([this] { return namesOf(setup().buffers); });
    return line;
}

std::string outlineOf(const ValueSpec& value, const Type* type) {
    std::string outline = type ? type->name : "";
    for (const ValuePart& part : partsOf(value, type))
        outline += "{" + part.name + " " + outlineOf(part.given, part.type) + "}";
    return outline;
}

} // namespace kp::gui
