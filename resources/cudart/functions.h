// For a program whose functions a set-up calls. A reference works on copies of the buffers, which lie here.
//
// A copy has pages of its own, and they are read-only until the first write. So a copy is known to have been written
// even where that left it as it was.
#pragma once

#include "wire.h"

namespace kpad {

/// 0 where there is no room.
Word makeCopy(Word bytes);
void watchCopy(Word address, bool watchesUnset);
bool wasCopyWritten(Word address);
/// After a fault. False where the address lies in no copy.
bool admitWriteToCopy(Word address);

} // namespace kpad
