#pragma once

namespace ct::runtime {

/// Starts counting an event by its libpfm4 name, in this thread and all that it starts. Returns a
/// descriptor, or -1 if the machine lacks the event.
int openPerfEvent(const char *name);

/// The count, scaled up for the time that the event had to wait for a counter; -1 if it never had
/// one.
long long readPerfEvent(int descriptor);

/// Programs close descriptors that they did not open, and then get the numbers for their own files.
bool isPerfEvent(int descriptor);

} // namespace ct::runtime
