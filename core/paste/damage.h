#pragma once

#include "paste/repaired_text.h"

// Repairs that need no compiler. Each changes only what cannot be C++, so it may be given prose as well.
namespace kp::paste {

/// HTML entities, tags, fences, backticks, the marks of a quotation, and line numbers.
void removeMarkup(RepairedText& post);

/// Frees kernels from the string literals of Python, Java and C++.
void unwrapStrings(RepairedText& post);

/// Curly quotes, dashes, odd spaces and Markdown's backslashes.
void restoreCharacters(RepairedText& post);

/// The underscores, #, *, [i] and chevrons that Markdown, BBCode and HTML take for their own.
void restoreEatenMarks(RepairedText& post);

/// Ends the directives and comments of code that has lost its line breaks, and joins a macro that has gained some.
void restoreLineEnds(RepairedText& post);

/// Frees a kernel from a comment that holds the only code, or a question that the code below it answers. Returns
/// whether there was one. Clean C++ may have such a comment, so this is no part of repairDamage().
bool unwrapComments(RepairedText& post);

/// The same for the # of Python. A kernel that is not wanted becomes a comment of C++, so that it is not taken for
/// code.
bool unwrapHashComments(RepairedText& post);

/// Each repair relies on those before it: no string can be found while its quotes are &quot;.
inline void repairDamage(RepairedText& post) {
    for (const auto repair : {removeMarkup, unwrapStrings, restoreCharacters, restoreLineEnds, restoreEatenMarks})
        repair(post);
}

} // namespace kp::paste
