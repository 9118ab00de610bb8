#include "driver/cache/plugin_call.h"

#include "support/installation.h"
#include "support/json.h"

#include <llvm/ADT/StringExtras.h>

namespace ct {

llvm::Expected<PluginCall> PluginCall::create(Request request) {
  CT_TRY(replies, MemoryFile::create());
  request.replyPath = replies.path();
  CT_TRY(file, MemoryFile::create(toJsonText(request)));
  return PluginCall(std::move(file), std::move(replies));
}

Command PluginCall::extend(Command command) const {
  command.arguments.insert(command.arguments.begin() + 1,
                           {"-fpass-plugin=" + pluginPath().string(), "-fno-crash-diagnostics"});
  command.environment[requestVariable] = request.path();
  return command;
}

Reply PluginCall::replyFor(const std::string &source) const {
  const std::string lines = llvm::expectedToOptional(readFile(replies.path())).value_or("");
  for (const llvm::StringRef line : llvm::split(lines, '\n'))
    if (const std::optional<Reply> reply = llvm::expectedToOptional(llvm::json::parse<Reply>(line));
        reply && (reply->bound >= 0 || reply->carried >= 0) &&
        reply->source == llvm::json::fixUTF8(source))
      return *reply;
  return {};
}

} // namespace ct
