#include "appearance/widgets.h"
#include "engine/tab.h"
#include "infer/draft/default_arguments.h"
#include "infer/draft/fit_grid.h"
#include "infer/draft/setup_names.h"
#include "infer/follow_edits.h"
#include "launch/launch_fold.h"
#include "launch/occupancy_view.h"
#include "launch/rows.h"
#include "launch/section.h"
#include "launch/sections.h"
#include "model/wording.h"

#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QToolButton>
#include <algorithm>

namespace kp::gui {
namespace {

constexpr std::array phaseNames{"before the loop", "in the loop", "after the loop"};
/// With more, they all begin folded.
constexpr std::size_t mostOpenLaunches = 2;

/// Where one entry stands among the launches.
struct Entry {
    Locator<std::vector<LaunchSpec>> siblings;
    std::size_t place = 0;
    std::string field;
    bool isNested = false;
    std::size_t siblingCount = 0; ///< Itself included.

    Locator<LaunchSpec> launch() const { return itemOf(siblings, place); }
};

QString describeThreads(const LaunchSummary& launch) {
    const auto isPositive = [](std::int64_t extent) { return extent > 0; };
    if (!launch.evaluated || !std::ranges::all_of(launch.grid, isPositive) ||
        !std::ranges::all_of(launch.block, isPositive))
        return {};
    const std::int64_t threads = volume(launch.block);
    const std::int64_t total = volume({volume(launch.grid), threads, 1});
    if (total == INT64_MAX)
        return "Too many threads to count";
    const std::int64_t idle = (warpSize - threads % warpSize) % warpSize;
    return qt(counted(total, "thread") + " · " + counted(divideRoundingUp<std::int64_t>(threads, warpSize), "warp") +
              " a block · " + (idle == 0 ? "no idle lanes" : counted(idle, "idle lane") + " in the last"));
}

QString describeResources(const Kernel& kernel) {
    std::string text = counted(kernel.registers, "register") + " a thread";
    if (kernel.spilledBytes > 0)
        text += " · " + formatBytes(kernel.spilledBytes) + " spilled";
    if (kernel.staticSharedBytes > 0)
        text += " · " + formatBytes(kernel.staticSharedBytes) + " static shared";
    if (kernel.launchBound > 0)
        text += " · at most " + counted(kernel.launchBound, "thread");
    return qt(text);
}

std::string unusedIndex(const Setup& setup, const LaunchSpec& launch) {
    std::string name = unusedName(setup, "j");
    for (int number = 2; findNamed(launch.repeat, name); ++number)
        name = unusedName(setup, "j" + std::to_string(number));
    return name;
}

class LaunchesSection final : public Section {
public:
    explicit LaunchesSection(Tab& tab) : Section(tab, "Launches", {"launch"}) {
        connect(&tab.document, &Document::replaced, this, [this] { m_choices.clear(); });
        offerToAdd("new launch", [this, &tab] {
            if (program().kernels.empty() && program().kernelTemplates.empty())
                return addWith("new launch", [](Setup& next) { next.launches.push_back(placeholderLaunch("kernel")); });
            tab.liveCheck.guessLaunch(tab.document.setup(), [section = QPointer(this)](const Setup& guessed) {
                if (section)
                    section->addWith("new launch", [&](Setup& next) { next = guessed; });
            });
        });
    }

private:
    const Program& program() const { return tab().liveCheck.program(); }
    const Kernel* kernelOf(const LaunchSpec& launch) const { return findCallee(program(), launch); }

    QString summary() const override {
        const std::size_t count = kernelLaunches(setup()).size();
        return count > 1 ? QString::number(count) : QString();
    }

    std::string outline() const override { return outlineOfAll(setup().launches); }

    std::string outlineOfAll(const std::vector<LaunchSpec>& launches) const {
        std::string text;
        for (const LaunchSpec& launch : launches) {
            text += "[" + std::to_string(static_cast<int>(launch.phase));
            text += launch.function.empty() ? "" : " function";
            for (const NamedExpr& index : launch.repeat)
                text += " for " + index.name;
            const Kernel* kernel = kernelOf(launch);
            const std::size_t parameters = kernel ? kernel->parameters.size() : 0;
            for (std::size_t index = 0; index < std::max(parameters, launch.args.size()); ++index) {
                const Parameter* parameter = index < parameters ? &kernel->parameters[index] : nullptr;
                text += "," + (parameter ? parameter->name : "") + ":" +
                        outlineOf(index < launch.args.size() ? launch.args[index] : ValueSpec{},
                                  parameter ? &parameter->type : nullptr);
            }
            text += outlineOfAll(launch.nested) + "]";
        }
        return text;
    }

    void build(QVBoxLayout& rows) override {
        m_folds.clear();
        if (setup().launches.empty())
            rows.addWidget(wrappingLabel("A launch appears here once the source has a kernel that compiles.", "dim"));
        std::size_t number = 0;
        for (std::size_t place = 0; place < setup().launches.size(); ++place) {
            addEntry(
                rows,
                {memberOf(&Setup::launches), place, "launch." + std::to_string(place), false, setup().launches.size()},
                setup().launches[place], number);
        }
    }

    /// `number` counts kernelLaunches().
    void addEntry(QVBoxLayout& rows, const Entry& entry, const LaunchSpec& launch, std::size_t& number) {
        QGridLayout& grid = addGrid(rows, true);
        if (launch.nested.empty() && !launch.function.empty()) {
            addRow(grid, "Function",
                   sideBySide({{calleeEdit(entry.field, entry.launch(), false), 1}, {entryMenu(entry, launch), 0}}));
            addRepetition(grid, entry, launch);
            addCallArguments(grid, entry.field, entry.launch());
            return;
        }
        if (launch.nested.empty()) {
            QToolButton* fold = addFold(rows, *grid.parentWidget(), entry.field, number);
            addRow(grid, "Kernel",
                   sideBySide({{kernelEdit(entry, number), 1}, {entryMenu(entry, launch), 0}, {fold, 0}}));
            addRepetition(grid, entry, launch);
            addGeometry(grid, entry, number);
            addArguments(grid, entry, launch, number++);
            return;
        }
        addWideRow(grid, sideBySide({{plainLabel("Group of launches"), 1}, {entryMenu(entry, launch), 0}}));
        addRepetition(grid, entry, launch);
        addWideRow(grid, notices(entry.field));
        auto* inside = new QVBoxLayout;
        grid.addLayout(inside, grid.rowCount(), 0, 1, 2);
        for (std::size_t place = 0; place < launch.nested.size(); ++place) {
            const Entry nested{memberOf(entry.launch(), &LaunchSpec::nested), place,
                               entry.field + ".launch." + std::to_string(place), true, launch.nested.size()};
            addEntry(*inside, nested, launch.nested[place], number);
        }
    }

    /// Returns the button that folds the card.
    QToolButton* addFold(QVBoxLayout& rows, QWidget& card, const std::string& field, std::size_t number) {
        auto* fold = new LaunchFold(card, qt(field), [this, field](bool isFolded) { m_choices[field] = isFolded; });
        rows.addWidget(fold);
        m_folds.push_back(fold);
        onRefresh([this, fold, field, number] {
            const SetupCheck& check = tab().liveCheck.check();
            const std::vector<const LaunchSpec*> launches = kernelLaunches(setup());
            const bool hasError = std::ranges::any_of(check.findings, [&](const Finding& finding) {
                return finding.severity == Severity::Error && (finding.field + '.').starts_with(field + '.');
            });
            fold->display(*launches.at(number),
                          number < check.launches.size() ? check.launches[number] : LaunchSummary{}, hasError);
            const auto choice = m_choices.find(field);
            fold->setFolded(choice == m_choices.end() ? launches.size() > mostOpenLaunches : choice->second);
        });
        return fold->foldButton();
    }

    void unfoldTo(QWidget& control) override {
        for (LaunchFold* fold : m_folds)
            fold->unfoldTo(control);
    }

    ExpressionEdit* kernelEdit(const Entry& entry, std::size_t number) {
        Binding binding = bindText(entry.field + ".kernel", memberOf(entry.launch(), &LaunchSpec::kernel));
        binding.write = [this, number](Setup& next, const std::string& name) {
            if (!name.empty())
                switchKernel(next, number, name, program());
        };
        ExpressionEdit* line = lateExpression(binding);
        line->offer([this] {
            QStringList names = namesOf(program().kernels);
            for (const std::string& name : program().kernelTemplates)
                names += qt(name) + "<>";
            names.removeDuplicates();
            return names;
        });
        return line;
    }

    QToolButton* entryMenu(const Entry& entry, const LaunchSpec& launch) {
        QToolButton* opener = iconButton("more", "Repeat, move or remove this launch");
        opener->setObjectName("menu:" + qt(entry.field));
        auto* menu = new QMenu(opener);
        opener->setMenu(menu);
        using ListChange = std::function<void(Setup&, std::vector<LaunchSpec>&, std::size_t)>;
        const auto add = [&](QMenu* to, const QString& text, const ListChange& change) {
            return to->addAction(text, this, [this, entry, change] {
                edit("change of the launches", [&](Setup& next) { change(next, entry.siblings(next), entry.place); });
            });
        };
        add(menu, "Repeat with an index", [](Setup& next, auto& all, std::size_t at) {
            all[at].repeat.push_back({unusedIndex(next, all[at]), "2"});
        });
        add(menu, "Put in a repeated group", [](Setup& next, auto& all, std::size_t at) {
            LaunchSpec group{
                .repeat = {{unusedIndex(next, all[at]), "2"}}, .nested = {all[at]}, .phase = all[at].phase};
            group.nested.front().phase = Phase::Loop;
            all[at] = std::move(group);
        });
        if (!entry.isNested) {
            QMenu* phases = menu->addMenu("Run");
            for (const Phase phase : {Phase::Before, Phase::Loop, Phase::After}) {
                QAction* action = add(phases, phaseNames.at(static_cast<int>(phase)),
                                      [phase](Setup&, auto& all, std::size_t at) { all[at].phase = phase; });
                action->setCheckable(launch.phase == phase);
                action->setChecked(true);
                action->setEnabled(launch.phase != phase);
            }
        }
        if (launch.nested.empty())
            addCalleeSwitches(*menu, entry.launch());
        menu->addSeparator();

        add(menu, "Duplicate",
            [](Setup&, auto& all, std::size_t at) { all.insert(all.begin() + at, LaunchSpec(all[at])); });
        add(menu, "Move up", [](Setup&, auto& all, std::size_t at) {
            std::swap(all[at], all[at - 1]);
        })->setEnabled(entry.place > 0);
        add(menu, "Move down", [](Setup&, auto& all, std::size_t at) {
            std::swap(all[at], all[at + 1]);
        })->setEnabled(entry.place + 1 < entry.siblingCount);
        if (!launch.nested.empty()) {
            add(menu, "Ungroup", [](Setup&, auto& all, std::size_t at) {
                LaunchSpec group = all[at];
                for (LaunchSpec& member : group.nested)
                    member.phase = group.phase;
                all.insert(all.erase(all.begin() + at), group.nested.begin(), group.nested.end());
            });
        }
        add(menu, "Remove", [](Setup&, auto& all, std::size_t at) {
            all.erase(all.begin() + at);
        })->setEnabled(entry.siblingCount > 1);
        return opener;
    }

    void addRepetition(QGridLayout& grid, const Entry& entry, const LaunchSpec& launch) {
        if (launch.phase != Phase::Loop)
            addRow(grid, "Runs", plainLabel(QString("once, ") + phaseNames.at(static_cast<int>(launch.phase)), "dim"));
        const auto indices = memberOf(entry.launch(), &LaunchSpec::repeat);
        for (std::size_t place = 0; place < launch.repeat.size(); ++place) {
            const std::string& name = launch.repeat[place].name;
            const std::string field = entry.field + ".for." + name;
            ExpressionEdit* index = nameEdit(
                field, name,
                [indices](Setup& next, const std::string& wanted) {
                    return findNamed(indices(next), wanted) != nullptr;
                },
                [entry](Setup& next, const std::string& from, const std::string& to) {
                    renameIndex(entry.launch()(next), from, to);
                });
            ExpressionEdit* count = expression(bindText(field, memberOf(itemOf(indices, place), &NamedExpr::value)));
            addRow(grid, "For",
                   sideBySide({{index, 1},
                               {plainLabel("from 0, below", "dim"), 0},
                               {count, 1},
                               {removeButton("this repetition", indices, place), 0}}));
        }
    }

    void addGeometry(QGridLayout& grid, const Entry& entry, std::size_t number) {
        const auto heading = [](const char* text) {
            QLabel* label = plainLabel(text, "dim");
            label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
            return label;
        };
        addRow(grid, {}, sideBySide({{heading(" Grid, in blocks"), 13}, {heading(" Block, in threads"), 7}}));
        const auto gridExtents = memberOf(entry.launch(), &LaunchSpec::grid);
        const auto blockExtents = memberOf(entry.launch(), &LaunchSpec::block);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            addRow(grid, QChar("xyz"[axis]),
                   sideBySide({{expression(bindExtent(entry.field + ".grid", gridExtents, axis), "1"), 13},
                               {expression(bindExtent(entry.field + ".block", blockExtents, axis), "1"), 7}}));
        }
        ExpressionEdit* shared =
            expression(bindText(entry.field + ".shared", memberOf(entry.launch(), &LaunchSpec::shared)), "0 bytes");
        setPlainToolTip(shared, "Dynamic shared memory for each block, in bytes");
        addRow(grid, "Shared", sideBySide({{shared, 1}, {fitButton(entry), 0}}));
        addWideRow(grid, notices(entry.field));

        QLabel* facts = wrappingLabel({}, "dim");
        facts->setObjectName("facts:" + qt(entry.field));
        addWideRow(grid, facts);
        auto* occupancy = new OccupancyView("occupancy:" + qt(entry.field));
        addWideRow(grid, occupancy);
        onRefresh([this, facts, occupancy, number] {
            const std::vector<LaunchSummary>& launches = tab().liveCheck.check().launches;
            const LaunchSummary launch = number < launches.size() ? launches[number] : LaunchSummary{};
            const Kernel* kernel = kernelOf(*kernelLaunches(setup()).at(number));
            occupancy->display(launch, kernel, tab().devices.current());
            QStringList lines{describeThreads(launch)};
            if (kernel)
                lines += describeResources(*kernel);
            facts->setText(lines.join('\n').trimmed());
        });
    }

    QToolButton* fitButton(const Entry& entry) {
        QToolButton* opener = linkButton("Fit grid to buffer");
        opener->setObjectName("fit:" + qt(entry.field));
        setPlainToolTip(opener, "Write the grid that gives each cell of a buffer a thread");
        auto* menu = new QMenu(opener);
        opener->setMenu(menu);
        connect(menu, &QMenu::aboutToShow, this, [this, menu, entry] {
            menu->clear();
            for (const BufferSpec& buffer : setup().buffers) {
                QString text = qt(buffer.name);
                for (const Expr& extent : buffer.shape)
                    text += '[' + qt(extent) + ']';
                menu->addAction(withoutMnemonics(text), this, [this, entry, shape = buffer.shape] {
                    edit("fitting of the grid", [&](Setup& next) {
                        LaunchSpec& launch = entry.launch()(next);
                        launch.grid = gridCovering(shape, launch);
                    });
                });
            }
        });
        onRefresh([this, opener] { opener->setEnabled(!setup().buffers.empty()); });
        return opener;
    }

    void addArguments(QGridLayout& card, const Entry& entry, const LaunchSpec& launch, std::size_t number) {
        auto* holder = new QVBoxLayout;
        card.addLayout(holder, card.rowCount(), 0, 1, 2);
        QGridLayout& grid = addGrid(*holder, false);
        grid.setContentsMargins(0, 2, 0, 0);
        const Kernel* kernel = kernelOf(launch);
        const std::size_t parameters = kernel ? kernel->parameters.size() : 0;
        const auto args = memberOf(entry.launch(), &LaunchSpec::args);
        for (std::size_t index = 0; index < std::max(parameters, launch.args.size()); ++index) {
            const Locator<ValueSpec> argument = [args, index](Setup& next) -> ValueSpec& {
                args(next).resize(std::max(args(next).size(), index + 1));
                return args(next)[index];
            };
            const Type* type = index < parameters ? &kernel->parameters[index].type : nullptr;
            const QString label =
                type ? qt(type->name + " " + kernel->parameters[index].name) : QString("Argument %1").arg(index + 1);
            const auto bind = [&](const std::vector<std::string>& path) {
                return bindValue(entry.field + ".args." + std::to_string(index), argument, path);
            };
            const auto lines =
                addValueRows(grid, label, index < launch.args.size() ? launch.args[index] : ValueSpec{}, type, bind);
            if (type && type->kind == Type::Kind::Texture)
                lines.front()->offer([this] { return namesOf(setup().textures); });
        }
        addWideRow(grid, notices(entry.field + ".args"));

        QToolButton* complete = button(linkButton("Match the arguments to the kernel"), "matching of the arguments",
                                       [this, number](Setup& next) { completeArguments(next, number, program()); });
        complete->setObjectName("complete:" + qt(entry.field));
        grid.addWidget(complete, grid.rowCount(), 0, 1, 2, Qt::AlignLeft);
        onRefresh([this, complete, number] {
            const LaunchSpec& now = *kernelLaunches(setup()).at(number);
            const Kernel* launched = kernelOf(now);
            complete->setVisible(launched && (now.args.size() != launched->parameters.size() ||
                                              std::ranges::any_of(now.args, &ValueSpec::empty)));
        });
    }

    std::vector<LaunchFold*> m_folds;
    std::map<std::string, bool> m_choices; ///< Whether the user has folded a launch or unfolded it, by its field.
};

} // namespace

Section* makeLaunchesSection(Tab& tab) { return new LaunchesSection(tab); }

} // namespace kp::gui
