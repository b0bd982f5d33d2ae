#pragma once

#include <QString>

namespace kp::gui {

/// Whether ssh has started this program to put a question to the user, such as for a password.
bool isAskedBySsh();

/// Shows the question, and prints the answer for ssh. Returns the program's exit status.
int answerSsh(const QString& question);

} // namespace kp::gui
