#include "experiments/exercises/handout.h"

#include "experiments/exercises/exercise.h"
#include "experiments/grading/submission.h"
#include "experiments/grading/task_check.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/functions.h"

#include <algorithm>

namespace kp {

namespace {

std::string sourceOfHandout(const LoadedPlayground& exercise) {
    const Setup& setup = exercise.parsed.setup;
    const std::string& starter = setup.exercise->starter.empty() ? exercise.text.source : setup.exercise->starter;
    if (!setup.reference)
        return starter;
    // The teacher's own kernel may be the reference, and the starter code has one of that name.
    const std::string name = bareFunctionName(setup.reference->callee());
    return std::ranges::count(launchedNames(setup), name) > 0 ? starter : withoutFunction(starter, name);
}

void refuseStarterThatPasses(const Task& task, const std::string& starter, Engine& engine,
                             const std::stop_token& stop) {
    Submission submission(task, {.text = splitPlayground(starter), .folder = task.file.folder}, engine);
    std::vector<GradedRun> runs = task.plannedRuns();
    for (std::size_t size = 0; size < runs.size(); ++size) {
        submission.run(size, runs[size], stop);
        if (runs[size].verdict != Grade::Passed)
            return;
    }
    throw InputError("the starter code passes every case, so the handout would hold a solution; give the exercise a "
                     "starter without it");
}

/// Wrong results are let through, since the teacher's source may be no more than a skeleton beside the reference.
void refuseGoalThatSolutionMisses(const Task& task, Engine& engine, const std::stop_token& stop) {
    Submission solution(task, task.file, engine);
    std::vector<GradedRun> runs = task.plannedRuns();
    for (std::size_t size = 0; size < runs.size(); ++size) {
        GradedRun& run = runs[size];
        if (!run.goals.empty())
            solution.run(size, run, stop);
        if (run.verdict == Grade::MissedGoal)
            throw InputError(formatted("your own solution misses a goal{}: {}; improve it, or loosen the goal",
                                       run.values.empty() ? "" : " with " + run.setting(), run.message));
    }
}

} // namespace

std::string makeHandout(LoadedPlayground exercise, Engine& engine, const std::stop_token& stop) {
    checkTaskFile(exercise);
    Setup& own = exercise.parsed.setup;
    if (!own.exercise)
        throw InputError("it is no exercise; give its set-up an [exercise] with a statement and cases");
    std::vector<CaseSpec>& cases = own.exercise->cases;
    if (hasRecordedAnswers(own))
        throw InputError("it is a handout already; use the file that it was made from");
    if (cases.empty())
        cases.emplace_back();
    if (std::ranges::all_of(cases, &CaseSpec::isPrivate))
        throw InputError("all its cases are private, so a student could check nothing");
    own.seed = own.seed == 1 ? 2 : 1; // This tells nothing of the teacher's.

    const Task task = preparedTask(exercise, deviceOfExercise(own), {.stop = stop, .recordsFormulas = true}, engine);
    const std::string starter = sourceOfHandout(exercise);
    refuseStarterThatPasses(task, starter, engine, stop);
    // Otherwise the source is the starter code, which may be slow on purpose.
    if (!own.exercise->starter.empty() && own.exercise->starter != exercise.text.source)
        refuseGoalThatSolutionMisses(task, engine, stop);

    Setup handout = own;
    dropExpectations(handout);
    handout.comments.clear();
    handout.guesses.clear();
    handout.exercise = {.id = own.exercise->id, .statement = own.exercise->statement, .hints = own.exercise->hints};
    for (const TaskSize& size : task.sizes) {
        if (!size.isPrivate)
            handout.exercise->cases.push_back({.values = size.setup.values,
                                               .goals = size.goalTexts,
                                               .answers = size.setup.exercise->cases.at(0).answers});
    }
    if (!answeredCase(handout))
        handout.values = handout.exercise->cases.front().values;
    std::string text = joinPlayground(starter, writeSetup(handout));
    if (text.size() > maxPlaygroundBytes)
        throw InputError(
            formatted("with its answers the handout has {}, and a playground can hold {}; make the large cases private",
                      formatBytes(std::ssize(text)), formatBytes(maxPlaygroundBytes)));
    return text;
}

} // namespace kp
