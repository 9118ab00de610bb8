#pragma once

#include "driver/cache/plugin_call.h"
#include "driver/cache/tuning.h"
#include "driver/project/call.h"

namespace ct {

/// A compile with cached tunings on offer.
class TunedCompile {
public:
  /// `makesObjects` is false where clang links the objects and removes them.
  static llvm::Expected<TunedCompile> create(const CompilerCall &call, std::vector<Tuning> tunings,
                                             bool makesObjects);

  Command extend(Command command) const { return plugin.extend(std::move(command)); }

  /// After the call: the tuning that the source took, or null. Gives its object a rider if it is
  /// due one.
  const Tuning *finish(const std::string &source, const Path &object) const;

private:
  TunedCompile(PluginCall plugin, std::vector<Tuning> tunings, Arguments flags,
               std::map<std::string, MemoryFile> bitcode)
      : plugin(std::move(plugin)), tunings(std::move(tunings)), flags(std::move(flags)),
        bitcode(std::move(bitcode)) {}

  PluginCall plugin;
  std::vector<Tuning> tunings;
  Arguments flags;
  std::map<std::string, MemoryFile> bitcode; ///< By the digest of the code.
};

} // namespace ct
