#include "experiments/exercises/exercise.h"

#include "experiments/exercises/course.h"
#include "experiments/grading/task_check.h"
#include "platform/format.h"
#include "run/devices.h"
#include "syntax/functions.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/tokens.h"

#include <algorithm>
#include <random>

namespace kp {

namespace {

/// The values that are plain numbers and stand in a buffer's shape.
std::vector<std::pair<std::string, std::int64_t>> sizeValuesOf(const Setup& setup) {
    std::vector<std::pair<std::string, std::int64_t>> sizes;
    for (const NamedExpr& value : setup.values) {
        const auto usesIt = [&](const Expr& extent) { return mentions(lex(extent), value.name); };
        const bool isSize = std::ranges::any_of(
            setup.buffers, [&](const BufferSpec& buffer) { return std::ranges::any_of(buffer.shape, usesIt); });
        if (const std::optional<std::int64_t> number = parseInteger(value.value);
            isSize && number > 1 && number < INT32_MAX)
            sizes.emplace_back(value.name, *number);
    }
    return sizes;
}

} // namespace

std::vector<std::string> launchedNames(const Setup& setup) {
    std::vector<std::string> names;
    for (const auto& launches : {kernelLaunches(setup), functionLaunches(setup)}) {
        for (const LaunchSpec* launch : launches)
            names.push_back(bareFunctionName(launch->callee()));
    }
    return names;
}

DeviceInfo deviceOfExercise(const Setup& setup) {
    return chooseDevice(setup.device.starts_with("sim:") ? setup.device : "sim");
}

ExerciseSpec draftExercise(std::string_view source, const Setup& setup) {
    ExerciseSpec draft{.starter = skeletonOf(source, launchedNames(setup))};
    const auto sizes = sizeValuesOf(setup);
    draft.cases.resize(sizes.empty() ? 1 : 4);
    for (std::int64_t place = 0; place < std::ssize(sizes); ++place) {
        // Unequal ones, so that one size cannot stand for another.
        const auto& [name, own] = sizes[place];
        const std::int64_t numbers[] = {1, 33 + 2 * place, own, (own - own / 4) | 1};
        for (std::size_t each = 0; each < draft.cases.size(); ++each)
            draft.cases[each].values.push_back({name, std::to_string(numbers[each])});
    }
    draft.cases.back().isPrivate = !sizes.empty();
    return draft;
}

void adoptExercise(Setup& setup, const std::string& title, ExerciseSpec exercise) {
    std::random_device chance;
    std::uniform_int_distribution<std::int64_t> nineDigits(100'000'000, 999'999'999);
    if (exercise.id.empty() || courseExercise(exercise.id))
        exercise.id = formatted("exercise-{}", nineDigits(chance));
    Setup next = setup;
    next.title = title;
    next.seed = next.seed != 0 ? next.seed : nineDigits(chance);
    next.exercise = std::move(exercise);
    Task task{.file = {.parsed = {.setup = next}}, .device = deviceOfExercise(next), .sizes = sizesOf(next)};
    checkTaskSetups(task);
    setup = std::move(next);
}

std::vector<NamedExpr> parseSetting(std::string_view text) {
    std::vector<NamedExpr> values;
    const std::vector<Token> tokens = lex(text);
    for (const Tokens part : splitAtCommas(tokens)) {
        if (part.size() < 3 || part[1].text != "=" || !isIdentifier(part[0].text) || findNamed(values, part[0].text))
            throw InputError(formatted("\"{}\" should name each value once, as in n = 33, tile = 16", text));
        values.push_back({std::string(part[0].text), std::string(textOf(part.subspan(2)))});
    }
    return values;
}

} // namespace kp
