// Runs a stream's callback, and tells the worker which bytes it has read and written.
//
// The program's code calls only for watched bytes. So while a callback runs, all that it can reach is watched: managed
// and pinned memory, global variables, and what pointers lead to from those variables and from its argument.
#pragma once

#include "wire.h"

namespace kpad {

/// Afterwards nothing that it could reach is watched for pending work, until the worker says so again.
void runCallback(Mailbox& mailbox, Word function, Word first, Word second, Word third);

/// For an access to watched bytes. False where the worker is not to be asked whether it races.
bool noteForCallbacks(Word address, Word bytes, bool isWrite);
/// This thread's last access, at that address, has turned out to be atomic.
void excuseLastAccess(Word address);

extern bool hasRunCallback;

} // namespace kpad
