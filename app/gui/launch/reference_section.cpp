// The function or kernel whose results are the expected ones.
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "infer/function_calls.h"
#include "launch/rows.h"
#include "launch/section.h"
#include "launch/sections.h"

#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

namespace kp::gui {
namespace {

class ReferenceSection final : public Section {
public:
    explicit ReferenceSection(Tab& tab) : Section(tab, "Reference", {"reference"}) {
        offerToAdd("reference", [this] {
            const std::vector<LaunchSpec> fitting = offers();
            addWith("choice of a reference", [&](Setup& next) {
                if (!next.reference)
                    next.reference = fitting.empty() ? LaunchSpec{.function = "reference"} : fitting.front();
            });
        });
    }

private:
    std::vector<LaunchSpec> offers() const { return fittingReferences(functions(), setup()); }

    QString summary() const override {
        if (setup().reference)
            return qt(setup().reference->callee());
        const std::vector<LaunchSpec> fitting = offers();
        return fitting.empty() ? "" : qt(fitting.front().callee()) + "() fits";
    }

    std::string outline() const override {
        std::string text;
        if (const std::optional<LaunchSpec>& reference = setup().reference) {
            text = reference->kernel.empty() ? "[function" : "[kernel";
            const Kernel* callee = findCallee(tab().liveCheck.program(), *reference);
            for (const Parameter& parameter : callee ? callee->parameters : std::vector<Parameter>())
                text += "," + parameter.name + ":" + outlineOf({}, &parameter.type);
            for (const ValueSpec& argument : reference->args)
                text += ";" + outlineOf(argument, nullptr);
            return text;
        }
        for (const LaunchSpec& offer : offers())
            text += offer.callee() + ",";
        return text;
    }

    void build(QVBoxLayout& rows) override {
        if (!setup().reference)
            return addOffers(rows);
        const Locator<LaunchSpec> call = [](Setup& next) -> LaunchSpec& {
            return next.reference ? *next.reference : next.reference.emplace();
        };
        const bool isKernel = !setup().reference->kernel.empty();
        QGridLayout& grid = addGrid(rows, true);
        addRow(grid, isKernel ? "Kernel" : "Function",
               sideBySide({{calleeEdit("reference", call, true), 1},
                           {removeButton("the reference", [](Setup& next) { next.reference.reset(); }), 0}}));
        if (isKernel) {
            addRow(grid, "Grid", expression(bindList("reference.grid", memberOf(call, &LaunchSpec::grid))),
                   "x, y and z, with commas between them");
            addRow(grid, "Block", expression(bindList("reference.block", memberOf(call, &LaunchSpec::block))),
                   "x, y and z, with commas between them");
            addRow(grid, "Shared",
                   expression(bindText("reference.shared", memberOf(call, &LaunchSpec::shared)), "0 bytes"));
        }
        addCallArguments(grid, "reference", call);
    }

    void addOffers(QVBoxLayout& rows) {
        rows.addWidget(wrappingLabel("A plain C++ function or another kernel can run on copies of the buffers. What it "
                                     "writes is then expected of the launches.",
                                     "dim"));
        for (const LaunchSpec& offer : offers()) {
            const std::string name = offer.callee();
            // The arguments may have changed since the button was made.
            const auto choose = [this, name](Setup& next) {
                if (const FunctionText* function = findNamed(functions(), name))
                    next.reference = callOf(*function, functions(), next);
            };
            QToolButton* link = button(linkButton("Check against " + qt(name) + "()"), "choice of a reference", choose);
            link->setObjectName("offer:" + qt(name));
            rows.addWidget(link, 0, Qt::AlignLeft);
        }
    }
};

} // namespace

Section* makeReferenceSection(Tab& tab) { return new ReferenceSection(tab); }

} // namespace kp::gui
