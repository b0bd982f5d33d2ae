// The part of Section that edits a call of a host function, or of a reference.
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "infer/function_calls.h"
#include "launch/rows.h"
#include "launch/section.h"

#include <QGridLayout>
#include <QMenu>
#include <QToolButton>
#include <algorithm>

namespace kp::gui {
namespace {

/// It stays in its phase, and as often repeated.
void replaceCall(LaunchSpec& call, LaunchSpec next) {
    next.repeat = std::move(call.repeat);
    next.phase = call.phase;
    call = std::move(next);
}

} // namespace

const std::vector<FunctionText>& Section::functions() const {
    if (const std::string& source = tab().document.source(); source != m_studiedSource) {
        m_studiedSource = source;
        m_functions = functionsOf(source);
    }
    return m_functions;
}

ExpressionEdit* Section::calleeEdit(const std::string& field, const Locator<LaunchSpec>& call, bool withKernels) {
    const auto read = [call](Setup& next) { return call(next).callee(); };
    const auto write = [this, call, withKernels](Setup& next, const std::string& name) {
        const FunctionText* text = findNamed(functions(), bareFunctionName(name));
        if (text && (withKernels || !text->isKernel))
            replaceCall(call(next), callOf(*text, functions(), next));
        if (!name.empty())
            (call(next).kernel.empty() ? call(next).function : call(next).kernel) = name;
    };
    Setup scratch = setup();
    ExpressionEdit* line =
        lateExpression({field + (call(scratch).kernel.empty() ? ".function" : ".kernel"), read, write});
    line->offer([this, withKernels] {
        QStringList names;
        for (const FunctionText& function : functions()) {
            if (withKernels ? !function.usesDevice : !function.isKernel)
                names += qt(function.name);
        }
        return names;
    });
    return line;
}

void Section::addCallArguments(QGridLayout& grid, const std::string& field, const Locator<LaunchSpec>& call) {
    Setup scratch = setup();
    const LaunchSpec& spec = call(scratch);
    const Kernel* callee = findCallee(tab().liveCheck.program(), spec);
    const std::size_t parameters = callee ? callee->parameters.size() : 0;
    for (std::size_t index = 0; index < std::max(parameters, spec.args.size()); ++index) {
        const Locator<ValueSpec> argument = [call, index](Setup& next) -> ValueSpec& {
            std::vector<ValueSpec>& args = call(next).args;
            args.resize(std::max(args.size(), index + 1));
            return args[index];
        };
        const Parameter* parameter = index < parameters ? &callee->parameters[index] : nullptr;
        const auto bind = [&](const std::vector<std::string>& path) {
            return bindValue(field + ".args." + std::to_string(index), argument, path);
        };
        addValueRows(
            grid, parameter ? qt(parameter->type.name + " " + parameter->name) : QString("Argument %1").arg(index + 1),
            index < spec.args.size() ? spec.args[index] : ValueSpec{}, parameter ? &parameter->type : nullptr, bind);
    }
    addWideRow(grid, notices(field));

    QToolButton* complete = button(linkButton("Match the arguments to the parameters"), "matching of the arguments",
                                   [this, call](Setup& next) {
                                       if (const Kernel* now = findCallee(tab().liveCheck.program(), call(next)))
                                           completeCall(next, call(next), *now);
                                   });
    complete->setObjectName("complete:" + qt(field));
    grid.addWidget(complete, grid.rowCount(), 0, 1, 2, Qt::AlignLeft);
    onRefresh([this, complete, call] {
        Setup present = setup();
        const std::vector<ValueSpec>& args = call(present).args;
        const Kernel* now = findCallee(tab().liveCheck.program(), call(present));
        complete->setVisible(now &&
                             (args.size() != now->parameters.size() || std::ranges::any_of(args, &ValueSpec::empty)));
    });
}

void Section::addCalleeSwitches(QMenu& menu, const Locator<LaunchSpec>& launch) {
    Setup scratch = setup();
    const bool toKernel = !launch(scratch).function.empty();
    QMenu* choices = menu.addMenu(toKernel ? "Launch a kernel instead" : "Call a host function instead");
    connect(choices, &QMenu::aboutToShow, this, [this, choices, launch, toKernel] {
        choices->clear();
        for (const FunctionText& function : functions()) {
            if (toKernel ? !function.isKernel : !function.usesDevice)
                continue;
            choices->addAction(qt(function.name) + "()", this, [this, launch, function] {
                edit("change of the launches",
                     [&](Setup& next) { replaceCall(launch(next), callOf(function, functions(), next)); });
            });
        }
        if (choices->isEmpty())
            choices->addAction(toKernel ? "The source has no kernel" : "No function of the source launches a kernel")
                ->setEnabled(false);
    });
}

} // namespace kp::gui
