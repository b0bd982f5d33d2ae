#include "appearance/widgets.h"
#include "engine/tab.h"
#include "infer/draft/setup_names.h"
#include "launch/load_data_file.h"
#include "launch/rows.h"
#include "launch/section.h"
#include "launch/sections.h"
#include "model/wording.h"

#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

namespace kp::gui {
namespace {

/// A buffer has one fill: an expression, a list or a file. Typing one clears the others.
Binding asOnlyFill(Binding binding, const Locator<BufferSpec>& buffer, bool isInit = false) {
    binding.write = [write = binding.write, buffer, isInit](Setup& next, const std::string& typed) {
        if (!isInit)
            buffer(next).init = {};
        buffer(next).data.reset();
        buffer(next).file.clear();
        write(next, typed);
        if (buffer(next).data && buffer(next).data->empty())
            buffer(next).data.reset();
    };
    return binding;
}

class BuffersSection final : public Section {
public:
    explicit BuffersSection(Tab& tab) : Section(tab, "Buffers", {"buffers"}), m_editedBench(tab) {
        setAddAction("new buffer", [this](Setup& next) {
            m_showsAll = true;
            const std::vector<Expr> shape =
                next.buffers.empty() ? std::vector<Expr>{"1000"} : next.buffers.back().shape;
            next.buffers.push_back(
                {.name = unusedName(next, "data"), .type = "float", .shape = shape, .init = {.expression = "0"}});
        });
        connect(&tab.document, &Document::replaced, this, [this] { m_showsAll = false; });
    }

private:
    /// Each keystroke in a buffer's name in the Set-up tab makes the rows anew, at some 3 ms a buffer.
    std::span<const BufferSpec> shownBuffers() const {
        constexpr std::size_t mostUnasked = 20;
        const std::span all(setup().buffers);
        return m_showsAll ? all : all.first(std::min(all.size(), mostUnasked));
    }

    QString summary() const override {
        std::int64_t bytes = 0;
        for (const BufferLayout& layout : tab().liveCheck.check().buffers)
            bytes += static_cast<std::int64_t>(layout.storedBytes());
        return setup().buffers.empty() ? QString() : qt(formatBytes(bytes));
    }

    /// Only a struct changes the rows.
    const Type* structOf(const BufferSpec& buffer) const {
        const NamedType* named = findNamed(tab().liveCheck.program().types, buffer.type);
        return named && named->type.kind == Type::Kind::Struct ? &named->type : nullptr;
    }

    std::string outline() const override {
        std::string text = std::to_string(setup().buffers.size());
        for (const BufferSpec& buffer : shownBuffers()) {
            text += "[" + buffer.name + ":" + outlineOf(buffer.init, structOf(buffer)) + ":" +
                    outlineOf(buffer.expect, structOf(buffer)) + "]";
        }
        return text;
    }

    void build(QVBoxLayout& rows) override {
        if (setup().buffers.empty())
            rows.addWidget(wrappingLabel("The arrays that kernels read and write.", "dim"));
        for (std::size_t place = 0; place < shownBuffers().size(); ++place)
            addBuffer(addGrid(rows, true), place);
        if (shownBuffers().size() == setup().buffers.size())
            return;
        QToolButton* all = linkButton(QString("Show all %1 buffers").arg(setup().buffers.size()));
        all->setObjectName("showAllBuffers");
        connect(all, &QToolButton::clicked, this, [this] {
            m_showsAll = true;
            Q_EMIT m_editedBench.liveCheck.checked();
        });
        rows.addWidget(all, 0, Qt::AlignLeft);
    }

    void addBuffer(QGridLayout& grid, std::size_t place) {
        const BufferSpec& spec = setup().buffers[place];
        const std::string field = "buffers." + spec.name;
        const auto buffer = itemOf(memberOf(&Setup::buffers), place);

        ExpressionEdit* name = nameEdit(field, spec.name, isNameTaken, renameBuffer);
        QFont bold = name->font();
        bold.setBold(true);
        name->setFont(bold);
        ExpressionEdit* type = expression(bindText(field + ".type", memberOf(buffer, &BufferSpec::type)), "type");
        type->offer([this] {
            QStringList names = namesOf(tab().liveCheck.program().types);
            for (const std::string_view common : commonTypeNames())
                names += qt(common);
            return names;
        });
        QToolButton* load = iconButton("open", "Load a file: .npy, .csv or a picture");
        load->setObjectName(qt(field + ".load"));
        // Queued, since the rows may be made anew while its dialogs are open.
        connect(
            load, &QToolButton::clicked, this,
            [this, target = spec.name] { askForDataFile(m_editedBench, target, window()); }, Qt::QueuedConnection);
        QToolButton* more = iconButton("more", "More: tolerance, a list or file to fill from, pitch");
        more->setCheckable(true);
        addWideRow(grid, sideBySide({{name, 1},
                                     {type, 1},
                                     {load, 0},
                                     {more, 0},
                                     {removeButton(qt(spec.name), memberOf(&Setup::buffers), place), 0}}));
        addRow(grid, "Shape",
               expression(bindList(field + ".shape", memberOf(buffer, &BufferSpec::shape)), "rows, columns"),
               "One to three extents with commas between them, the slowest first");
        const auto bindInit = [&](const std::vector<std::string>& path) {
            return asOnlyFill(bindValue(field + ".init", memberOf(buffer, &BufferSpec::init), path), buffer, true);
        };
        for (ExpressionEdit* line : addValueRows(grid, "Fill", spec.init, structOf(spec), bindInit)) {
            line->setPlaceholderText("uninitialised");
            setPlainToolTip(line, "An expression over the flat index i, the column x, the row y, the layer z, "
                                  "the vector component c, other buffers and random()");
            onRefresh([this, line, place] {
                const BufferSpec& now = setup().buffers.at(place);
                line->setPlaceholderText(now.data            ? "from the list"
                                         : !now.file.empty() ? "from the file"
                                         : now.init.empty()  ? "uninitialised"
                                                             : "0");
            });
        }
        const auto bindExpect = [&](const std::vector<std::string>& path) {
            return bindValue(field + ".expect", memberOf(buffer, &BufferSpec::expect), path);
        };
        for (ExpressionEdit* line : addValueRows(grid, "Expect", spec.expect, structOf(spec), bindExpect)) {
            line->setPlaceholderText("anything");
            setPlainToolTip(line, "What each cell should hold after the run, such as a[i] + b[i]");
        }
        addDetails(grid, field, buffer, *more);
        addWideRow(grid, notices(field));
    }

    /// Rows that few buffers need. Each shows while it has a text, or `more` is down.
    void addDetails(QGridLayout& grid, const std::string& field, const Locator<BufferSpec>& buffer, QToolButton& more) {
        const auto add = [&](const QString& label, const Binding& binding, const QString& placeholder,
                             const QString& help) {
            ExpressionEdit* line = expression(binding, placeholder);
            addRow(grid, label, line, help);
            QWidget* name = grid.itemAtPosition(grid.rowCount() - 1, 0)->widget();
            const auto update = [line, name, &more] {
                const bool isWanted = more.isChecked() || !line->text().isEmpty() || line->hasFocus();
                line->setVisible(isWanted);
                name->setVisible(isWanted);
            };
            connect(&more, &QToolButton::toggled, line, update);
            onRefresh(update);
        };
        const auto text = [&](const char* key, std::string BufferSpec::* member) {
            return bindText(field + key, memberOf(buffer, member));
        };
        const Locator<std::vector<Expr>> list = [buffer](Setup& next) -> std::vector<Expr>& {
            return buffer(next).data ? *buffer(next).data : buffer(next).data.emplace();
        };
        add("Where", text(".expect_where", &BufferSpec::expectWhere), "every cell",
            "A condition for the cells that Expect covers");
        add("Tolerance", text(".tolerance", &BufferSpec::tolerance), "by type and size",
            "How far a cell may be from Expect, relative to the larger of 1 and that value");
        add("List", asOnlyFill(bindList(field + ".data", list), buffer), "1, 2, 3", "Numbers to fill the buffer with");
        add("File", asOnlyFill(text(".file", &BufferSpec::file), buffer), "none",
            "A file beside the playground to fill the buffer from");
        add("Pitch", text(".pitch", &BufferSpec::pitch), "no padding", "Elements from one row to the next");
    }

    Tab& m_editedBench;
    bool m_showsAll = false;
};

} // namespace

Section* makeBuffersSection(Tab& tab) { return new BuffersSection(tab); }

} // namespace kp::gui
