#include "infer/draft/launch_draft.h"

#include "infer/draft/argument_maker.h"
#include "infer/draft/launch_geometry.h"
#include "infer/draft/number_chooser.h"
#include "infer/draft/python_misfits.h"
#include "model/guesses.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::infer {

const StatedValue* LaunchFacts::statedArgument(const std::string& name) const {
    const std::size_t count = launch.arguments ? std::min(launch.arguments->size(), kernel.parameters.size()) : 0;
    for (std::size_t place = 0; place < count; ++place) {
        if (parameterName(kernel, place) == name)
            return &(*launch.arguments)[place];
    }
    return nullptr;
}

const StatedMemory* LaunchFacts::statedMemory(const std::string& name) const {
    if (const auto bound = stated.bindings.find(name); bound != stated.bindings.end())
        return &stated.memories[bound->second];
    const StatedValue* argument = statedArgument(name);
    return argument && argument->kind == StatedValue::Kind::Memory ? &stated.memories[argument->memory] : nullptr;
}

Polynomial LaunchFacts::mainExtent() const {
    Polynomial product = 1;
    for (int number = 0; number < roles.rank; ++number) {
        const Axis& axis = roles.axes[number];
        const Polynomial blocks = facts.readsBlock[number] ? Polynomial::factor(gridSymbol(number)) : 1;
        product = product * (!axis.extent.isZero() ? axis.extent : Polynomial::factor(blockSymbol(number)) * blocks);
    }
    return product;
}

void LaunchDraft::markLaunchGuess(std::string_view key, std::string why) {
    markAsGuess(setup, formatted("launch.{}.{}", setup.launches.size() - 1, key), std::move(why));
}

std::string instanceName(const std::string& kernel, const std::vector<TemplateParameter>& parameters) {
    std::vector<std::string> arguments;
    std::ranges::transform(parameters, std::back_inserter(arguments), &TemplateParameter::argument);
    return arguments.empty() ? kernel
                             : formatted("{}<{}>", kernel.substr(0, kernel.find('<')), joined(arguments, ", "));
}

LaunchDraft draftLaunch(const LaunchFacts& known, const SetupSoFar& before, const Variation& variation) {
    LaunchDraft draft{before};
    draft.setup.launches.emplace_back();
    SymbolValues values(known, draft);
    for (const auto& [name, number] : variation.numbers) {
        if (values.openSymbol(name))
            values.guess(name, std::to_string(number), "a trial run was clean with it");
    }
    const ArraySizer sizer(known, variation, values);
    LaunchGeometry geometry(known, variation, values, draft);
    NumberChooser numbers(known, variation, values, sizer, draft);

    // Each step uses the numbers of those before it: sizes suit the block, the grid covers the sizes, and so on.
    geometry.chooseBlock();
    numbers.chooseSizes();
    geometry.chooseGrid();
    numbers.chooseRest();
    geometry.chooseSharedBytes(sizer);
    ArgumentMaker(known, variation, values, sizer, draft).makeAll();
    std::ranges::move(misfitsIn(known, values), std::back_inserter(draft.findings));

    std::vector<TemplateParameter> parameters = known.templateParameters;
    for (TemplateParameter& parameter : parameters) {
        if (parameter.isOpenNumber)
            parameter.argument = std::to_string(values.numberOf(Polynomial::factor(parameter.name)));
    }
    draft.launch().kernel = instanceName(known.kernel.name, parameters);
    if (!parameters.empty() && known.kernel.name != known.launch.kernel)
        draft.markLaunchGuess("kernel", "the text does not give the template's arguments");
    return draft;
}

} // namespace kp::infer
