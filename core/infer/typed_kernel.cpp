#include "infer/typed_kernel.h"

#include "device/profiles.h"
#include "infer/draft.h"
#include "plan/plan_check.h"
#include "suggest/defaults.h"

#include <algorithm>
#include <ranges>

namespace kp {

Setup setupForTypedKernel(const Program& program) {
    using namespace infer;
    if (program.kernels.empty() || !hasUnplacedSizes(program.kernels.front()))
        return suggestSetup(program);
    std::vector<Token> tokens;
    for (const SourceFile& file : program.files | std::views::reverse) // Headers come before their user.
        std::ranges::copy(lex(file.text), std::back_inserter(tokens));
    const std::vector<Node> statements = parseStatements(expandMacros(tokens));
    const Kernel& kernel = program.kernels.front();
    const KernelFacts facts = studyKernel(statements, program, kernel, {});
    const Roles roles = rolesIn(facts);
    Setup setup = draftLaunch({program, kernel, facts, roles, {}, {.kernel = kernel.name}, {}}, {}, {}).setup;
    setup.guesses.clear(); // They are defaults like any other, and no paste left them open.
    const bool isSound =
        !roles.footprints.empty() && !hasErrors(checkSetup(setup, &program, simulatorProfiles().front()).findings);
    return isSound ? setup : suggestSetup(program);
}

} // namespace kp
