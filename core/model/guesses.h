#pragma once

#include "model/finding.h"
#include "model/setup.h"

// What a paste left open is chosen for it, and stays marked as a guess until somebody changes it.
namespace kp {

/// What the set-up holds in a field that can be a guess; nothing where there is no such field.
std::optional<std::string> textOfField(const Setup& setup, std::string_view field);

/// The guess at this field or at one around it, or null.
const NamedExpr* guessAt(const Setup& setup, std::string_view field);

void markAsGuess(Setup& setup, const std::string& field, std::string why);
void forgetGuess(Setup& setup, std::string_view field);

/// Drops the guesses whose fields no longer hold what they held `before`.
void forgetEditedGuesses(const Setup& before, Setup& after);

/// Adds to the finding's hint which guesses it rests on, if any.
void noteGuesses(const Setup& setup, Finding& finding);

} // namespace kp
