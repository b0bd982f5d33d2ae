#include "model/apply_fix.h"

#include <algorithm>

namespace kp {

void applyFix(const Finding& finding, Setup& setup) {
    if (!finding.fix)
        return;
    std::ranges::copy_if(finding.fix->edits, std::back_inserter(setup.edits),
                         [](const SourceEdit& edit) { return !edit.file.empty(); });
    for (const NamedExpr& value : finding.fix->values) {
        if (NamedExpr* old = findNamed(setup.values, value.name))
            *old = value;
        else
            setup.values.push_back(value);
    }
    if (!finding.fix->loopCount.empty())
        setup.loop.count = finding.fix->loopCount;
    const std::vector<LaunchSpec*> launches = kernelLaunches(setup);
    if (!finding.launch || static_cast<std::size_t>(*finding.launch) >= launches.size())
        return;
    LaunchSpec& launch = *launches[*finding.launch];
    if (!finding.fix->grid.empty())
        launch.grid = finding.fix->grid;
    if (!finding.fix->block.empty())
        launch.block = finding.fix->block;
}

} // namespace kp
