#pragma once

#include "launch/binding.h"
#include "launch/fields.h"
#include "model/setup.h"
#include "model/type.h"
#include "syntax/functions.h"

class QGridLayout;
class QMenu;
class QToolButton;

namespace kp::gui {

struct Tab;

/// A part of the panel that folds away. A subclass says which rows there are; this class keeps them in step with the
/// document, and marks those that a finding names.
///
/// Rows are made anew only when outline() changes, so that typing never loses the cursor.
class Section : public QWidget {
public:
    /// `keys` are the set-up's top-level keys that it edits.
    Section(Tab& tab, const QString& title, std::vector<std::string> keys);

    bool covers(const std::string& field) const;
    /// `findings` are those that it covers.
    void refresh(const std::vector<Finding>& findings);
    /// Unfolds, and returns the control that is nearest to the field.
    QWidget* reveal(const std::string& field);

    bool isOpen() const;
    void setOpen(bool open);
    /// `reveal` gets the field of a value that a fix has added, for the user to fill in.
    void setOnValueAdded(std::function<void(const std::string& field)> reveal) { m_onValueAdded = std::move(reveal); }

protected:
    using Change = std::function<void(Setup&)>;
    using Rename = std::function<void(Setup&, const std::string& from, const std::string& to)>;

    /// Any text that differs where the rows must.
    virtual std::string outline() const = 0;
    virtual void build(QVBoxLayout& rows) = 0;
    /// A few words beside the title, so that a folded section still tells what it holds.
    virtual QString summary() const = 0;
    /// For a section whose rows fold too: it must show this control.
    virtual void unfoldTo(QWidget& /*control*/) {}

    const Tab& tab() const { return m_tab; }
    const Setup& setup() const;
    void edit(const QString& label, const Change& change);
    /// Shows an "Add" button beside the title.
    void setAddAction(const QString& label, const Change& change);
    // Its two halves, for an entry that takes time to make.
    void offerToAdd(const QString& label, const std::function<void()>& onClick);
    void addWith(const QString& label, const Change& change);

    /// Edits the set-up at every keystroke.
    ExpressionEdit* expression(const Binding& binding, const QString& placeholder = {});
    /// Edits it when the user has finished, for a text that decides which rows there are.
    ExpressionEdit* lateExpression(const Binding& binding);
    /// The name is a TOML key, so one that is empty or taken is put back.
    ExpressionEdit* nameEdit(const std::string& field, const std::string& name,
                             const std::function<bool(Setup&, const std::string&)>& isTaken, const Rename& rename);
    Picker* picker(const Binding& binding, const QStringList& choices);
    QToolButton* button(QToolButton* look, const QString& label, const Change& change);
    /// Shows the findings at and below `field` that no other notices are nearer to.
    Notices* notices(const std::string& field);
    /// Runs after every check, until the rows are made anew.
    void onRefresh(std::function<void()> update);

    /// Makes the binding for a value, or with a path, for a field of its table.
    using ValueBinder = std::function<Binding(const std::vector<std::string>& path)>;
    /// One row for a value or, where it is a struct or a table, one for each field. `type` may be null.
    std::vector<ExpressionEdit*> addValueRows(QGridLayout& grid, const QString& label, const ValueSpec& given,
                                              const Type* type, const ValueBinder& bind,
                                              const std::vector<std::string>& path = {});

    template <class Item>
    QToolButton* removeButton(const QString& what, const Locator<std::vector<Item>>& items, std::size_t index) {
        return removeButton(what, [items, index](Setup& setup) { items(setup).erase(items(setup).begin() + index); });
    }
    QToolButton* removeButton(const QString& what, const Change& change);

    /// An expression() that offers the buffers' names.
    ExpressionEdit* bufferChoice(const Binding& binding, const QString& placeholder = {});

    // For a host function or a reference; see call_rows.cpp.
    /// Those of the source as it is now.
    const std::vector<FunctionText>& functions() const;
    /// Offers the host functions and, with `withKernels`, the kernels. Choosing one guesses its arguments.
    ExpressionEdit* calleeEdit(const std::string& field, const Locator<LaunchSpec>& call, bool withKernels);
    void addCallArguments(QGridLayout& grid, const std::string& field, const Locator<LaunchSpec>& call);
    /// Entries that make a launch of a kernel a call of a host function, or the other way round.
    void addCalleeSwitches(QMenu& menu, const Locator<LaunchSpec>& launch);

private:
    struct Control {
        QWidget* widget;
        Binding binding;
        std::optional<std::string> shown; ///< What the set-up held when the control last agreed with it.
    };

    ExpressionEdit* addExpressionEdit(const Binding& binding);
    void commit(std::size_t control, const QString& text, const QString& gesture);
    void rebuild();
    void showValues();
    void showFindings(const std::vector<Finding>& findings);

    Tab& m_tab;
    std::vector<std::string> m_keys;
    QToolButton* m_heading;
    QLabel* m_summary;
    QToolButton* m_add;
    QWidget* m_body;
    std::optional<std::string> m_outline;
    std::vector<Control> m_controls;
    std::vector<std::pair<std::string, Notices*>> m_notices;
    std::vector<std::function<void()>> m_updates;
    std::function<void(const std::string&)> m_onValueAdded;
    std::optional<std::size_t> m_committing;
    int m_gesture = 0;
    mutable std::string m_studiedSource;
    mutable std::vector<FunctionText> m_functions;
};

template <class Items> QStringList namesOf(const Items& items) {
    QStringList names;
    for (const auto& item : items)
        names += QString::fromStdString(item.name);
    return names;
}

/// What decides the rows of addValueRows(), for an outline.
std::string outlineOf(const ValueSpec& value, const Type* type);

} // namespace kp::gui
