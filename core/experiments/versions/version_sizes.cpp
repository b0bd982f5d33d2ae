#include "experiments/versions/version_sizes.h"

#include "experiments/kept_results.h"
#include "model/guesses.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <set>

namespace kp {

namespace {

/// Scratch buffers differ from version to version, so they count only where there is nothing else.
bool setsTheSize(const BufferSpec& buffer, const Setup& setup) {
    return isInput(buffer) || std::ranges::none_of(setup.buffers, isInput);
}

void gatherValues(const Expr& expression, const Setup& setup, std::set<const NamedExpr*>& values) {
    for (const Token& token : lex(expression)) {
        const NamedExpr* value = findNamed(setup.values, token.text);
        if (value && values.insert(value).second)
            gatherValues(value->value, setup, values);
    }
}

} // namespace

std::int64_t sizeOfProblem(const Setup& setup, std::span<const BufferLayout> buffers) {
    std::int64_t cells = 0;
    for (const BufferLayout& layout : buffers) {
        if (const BufferSpec* buffer = findNamed(setup.buffers, layout.name); buffer && setsTheSize(*buffer, setup))
            cells = std::max(cells, layout.elements());
    }
    return cells;
}

void takeSizes(Setup& setup, const Setup& model) {
    std::set<const NamedExpr*> sizes;
    for (const BufferSpec& buffer : model.buffers) {
        for (const Expr& extent : setsTheSize(buffer, model) ? buffer.shape : std::vector<Expr>())
            gatherValues(extent, model, sizes);
    }
    const Setup before = setup;
    for (const NamedExpr* size : sizes) {
        if (NamedExpr* own = findNamed(setup.values, size->name))
            own->value = size->value;
    }
    forgetEditedGuesses(before, setup);
}

} // namespace kp
