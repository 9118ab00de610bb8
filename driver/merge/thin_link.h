// Merging is LLVM's distributed ThinLTO:
//
//   each member's pre-link bitcode -> lld resolves the symbols and chooses what to import
//     -> LLVM imports -> clang compiles each module with a recipe -> the user's linker
//
// Only the last two steps depend on a candidate.
#pragma once

#include "driver/replay/link.h"

namespace ct {

/// A member's code, or a part of it, with what it imports. It compiles by itself.
struct LinkedModule {
  UnitId unit{};
  Path bitcode;
  std::set<std::string> sites; ///< The functions whose choices can change it.
  bool isHot = true;           ///< Otherwise the choices for its whole unit pass it by.
  size_t instructions = 0;
};

struct ThinLink {
  std::vector<LinkedModule> modules;
  TakenMembers taken;

  /// `bitcode` is the members', and `objects` stand in for recorded ones that do not count. The
  /// modules are written to `folder`.
  static llvm::Expected<ThinLink> run(const Image &image, const std::map<UnitId, Path> &bitcode,
                                      const std::map<UnitId, Path> &objects, TakenMembers taken,
                                      const Path &folder, const Limits &limits);

  /// Adds to a link the objects of the modules, which come in their order. A member in several
  /// parts is joined in `folder`.
  llvm::Error addTo(LinkChanges &changes, const std::vector<Path> &objects, const Path &folder,
                    const Limits &limits) const;
};

} // namespace ct
