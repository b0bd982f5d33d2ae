// The sections that are a list of names, each with one text: values, defines and symbols.
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "infer/draft/default_arguments.h"
#include "infer/draft/setup_names.h"
#include "launch/rows.h"
#include "launch/section.h"
#include "launch/sections.h"
#include "plan/source_constants.h"

#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

namespace kp::gui {
namespace {

class NamedSection : public Section {
public:
    struct Description {
        QString title;
        std::string key;
        std::vector<NamedExpr> Setup::* entries;
        QString whileEmpty;
    };

    NamedSection(Tab& tab, Description description)
        : Section(tab, description.title, {description.key}), m_description(std::move(description)) {
        setAddAction("new entry", [this](Setup& next) {
            NamedExpr entry = newEntry(next);
            (next.*m_description.entries).push_back(std::move(entry));
        });
    }

protected:
    /// May add what the entry needs to `next`.
    virtual NamedExpr newEntry(Setup& next) const = 0;
    virtual ExpressionEdit* textEdit(const Binding& binding) { return expression(binding); }
    virtual void prepareName(ExpressionEdit&) {}
    virtual void addFootnote(QVBoxLayout& /*rows*/) {}
    virtual void rename(Setup& next, const std::string& from, const std::string& to) const {
        findNamed(next.*m_description.entries, from)->name = to;
    }

private:
    const std::vector<NamedExpr>& entries() const { return setup().*m_description.entries; }
    QString summary() const override { return namesOf(entries()).join(", "); }
    std::string outline() const override { return namesOf(entries()).join('\n').toStdString(); }

    void build(QVBoxLayout& rows) override {
        if (entries().empty())
            rows.addWidget(wrappingLabel(m_description.whileEmpty, "dim"));
        else
            addEntries(rows);
        addFootnote(rows);
    }

    void addEntries(QVBoxLayout& rows) {
        QGridLayout& grid = addGrid(rows, false);
        const auto all = memberOf(m_description.entries);
        int widest = 0;
        for (const NamedExpr& entry : entries())
            widest = std::max(widest, fontMetrics().horizontalAdvance(qt(entry.name)));
        for (std::size_t place = 0; place < entries().size(); ++place) {
            const std::string& name = entries()[place].name;
            const std::string field = m_description.key + "." + name;
            ExpressionEdit* nameLine = nameEdit(
                field, name, [all](Setup& next, const std::string& wanted) { return findNamed(all(next), wanted); },
                [this](Setup& next, const std::string& from, const std::string& to) { rename(next, from, to); });
            nameLine->setMinimumWidth(std::clamp(widest + 14, 40, 140));
            prepareName(*nameLine);
            ExpressionEdit* text = textEdit(bindText(field, memberOf(itemOf(all, place), &NamedExpr::value)));
            addWideRow(grid, sideBySide({{nameLine, 1}, {text, 3}, {removeButton(qt(name), all, place), 0}}));
            addWideRow(grid, notices(field));
        }
    }

    Description m_description;
};

class ValuesSection final : public NamedSection {
public:
    explicit ValuesSection(Tab& tab)
        : NamedSection(tab, {"Values", "values", &Setup::values, "Named numbers that any expression can use."}) {
        connect(&tab.liveCheck, &LiveCheck::compiled, this, &ValuesSection::showConstants);
    }

private:
    void addFootnote(QVBoxLayout& rows) override {
        m_constants = wrappingLabel({}, "dim");
        m_constants->setObjectName("sourceConstants");
        setPlainToolTip(m_constants, "Expressions can use the source's #defines and constants by their names");
        rows.addWidget(m_constants);
        showConstants();
    }

    void showConstants() {
        constexpr std::size_t mostShown = 12;
        if (!m_constants)
            return;
        QStringList parts;
        if (!setup().program) {
            for (const auto& [name, number] : SourceConstants(setup(), tab().liveCheck.files()).known(mostShown))
                parts += qt(name + "\u00A0=\u00A0" + formatNumber(number));
        }
        m_constants->setText("From the source: " + parts.join(", "));
        m_constants->setVisible(!parts.isEmpty());
    }

    NamedExpr newEntry(Setup& next) const override { return {unusedName(next, "value"), "1"}; }
    void rename(Setup& next, const std::string& from, const std::string& to) const override {
        renameValue(next, from, to);
    }

    QLabel* m_constants = nullptr;
};

class DefinesSection final : public NamedSection {
public:
    explicit DefinesSection(Tab& tab)
        : NamedSection(tab, {"Defines", "defines", &Setup::defines, "Macros for the compiler, such as a tile size."}) {}

private:
    NamedExpr newEntry(Setup& next) const override { return {unusedName(next, "TILE"), "16"}; }
};

class SymbolsSection final : public NamedSection {
public:
    explicit SymbolsSection(Tab& tab)
        : NamedSection(tab, {"Symbols", "symbols", &Setup::symbols,
                             "Copies a buffer into a __constant__ or __device__ variable before the run."}) {}

private:
    NamedExpr newEntry(Setup& next) const override {

        for (const Variable& variable : tab().liveCheck.program().variables) {
            if (!findNamed(next.symbols, variable.name))
                return {variable.name, addBufferFor(next, variable)};
        }
        std::string name = "variable";
        while (findNamed(next.symbols, name))
            name += '_';
        return {name, next.buffers.empty() ? "" : next.buffers.back().name};
    }

    ExpressionEdit* textEdit(const Binding& binding) override { return bufferChoice(binding, "buffer"); }
    void prepareName(ExpressionEdit& line) override {
        line.setMinimumWidth(130);
        line.offer([this] { return namesOf(tab().liveCheck.program().variables); });
    }
};

} // namespace

Section* makeValuesSection(Tab& tab) { return new ValuesSection(tab); }
Section* makeDefinesSection(Tab& tab) { return new DefinesSection(tab); }
Section* makeSymbolsSection(Tab& tab) { return new SymbolsSection(tab); }

} // namespace kp::gui
