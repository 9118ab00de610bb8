#pragma once

namespace ct {

/// From now on SIGINT, SIGTERM and SIGHUP only raise the flag below, so that work can unwind.
void catchInterrupts();

bool interrupted();

} // namespace ct
