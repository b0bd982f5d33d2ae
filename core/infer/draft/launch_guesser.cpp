#include "infer/draft/launch_guesser.h"

#include "infer/formulas.h"
#include "platform/format.h"
#include "syntax/characters.h"

namespace kp::infer {

SetupSoFar withLaunch(const SetupSoFar& before, const WantedLaunch& wanted, Trials& trials) {
    // Defines and template arguments are numbers to the compiler, but symbols to the walk where they can still change.
    std::vector<Symbol> open;
    bool typesAreGuessed = !wanted.templateParameters.empty() && !contains(wanted.launch.kernel, "<");
    for (const NamedExpr& define : before.setup.defines) {
        typesAreGuessed |= builtinType(define.value).has_value();
        if (const std::optional<Number> number = evaluateFormula(define.value, before.setup.values))
            open.push_back(
                {define.name, Symbol::Kind::Define, number->kind == Number::Kind::Real ? Scalar::F32 : Scalar::I32});
    }
    std::string constants;
    for (const TemplateParameter& parameter : wanted.templateParameters) {
        if (parameter.isOpenNumber)
            open.push_back({parameter.name, Symbol::Kind::TemplateArgument});
        else if (evaluateFormula(parameter.argument, {}))
            constants += formatted("int {} = {};", parameter.name, parameter.argument);
    }
    std::vector<Node> statements = parseStatements(lex(constants));
    statements.insert(statements.end(), wanted.statements.begin(), wanted.statements.end());

    const KernelFacts facts = studyKernel(statements, wanted.program, wanted.kernel, open);
    const Roles roles = rolesIn(facts);
    return trials.settle({wanted.program, wanted.kernel, facts, roles, wanted.stated, wanted.launch,
                          wanted.templateParameters, typesAreGuessed},
                         before, wanted.isAlone);
}

} // namespace kp::infer
