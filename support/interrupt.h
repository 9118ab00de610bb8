#pragma once

namespace ct {

/// From now on the signals that ask us to stop only raise the flag below, so that work can unwind.
void catchInterrupts();

bool interrupted();
/// By Ctrl-C, and not by a kill or the end of a login.
bool interruptedByUser();

} // namespace ct
