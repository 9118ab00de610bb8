#pragma once

#include "passes/recipe/request.h"
#include "support/process.h"

namespace ct {

/// Hands recipes to the plugin in a compiler call and hears which it took. The wrapper and `tune`
/// both compile through this, so that what was measured is what ships.
class PluginCall {
public:
  static llvm::Expected<PluginCall> create(Request request);

  /// `command` runs clang; it gains the plugin and the request.
  Command extend(Command command) const;

  /// After the call: what became of the source, named as on the command line.
  Reply replyFor(const std::string &source) const;

private:
  PluginCall(MemoryFile request, MemoryFile replies)
      : request(std::move(request)), replies(std::move(replies)) {}
  MemoryFile request, replies;
};

} // namespace ct
