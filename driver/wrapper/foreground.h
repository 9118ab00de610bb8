#pragma once

#include "support/process.h"

namespace ct {

/// Runs a command in our place: signals sent to us reach it. Returns its wait status.
int runInForeground(const Command &command, const std::function<void()> &inChild = {});

/// Runs the driver in a process group of its own. However we are killed, it gets SIGTERM, and can
/// still stop the workload and put the user's files back. If it is killed, another does that.
int runDriver(const Arguments &arguments, const Path &directory = {}, bool toStderr = false);

/// The file name of the program that ran us, itself or through shells.
std::string callingProgram();

/// Whether a signal has come that asks us to stop.
bool askedToStop();

/// Ends this process the way the wait status says, by the same signal if there was one.
[[noreturn]] void endLike(int waitStatus);

/// Replaces this process.
[[noreturn]] void become(const Arguments &arguments);

} // namespace ct
