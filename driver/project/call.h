#pragma once

#include "support/process.h"

namespace ct {

/// What an argument means to us.
enum class Role {
  Source,       ///< A C or C++ file.
  Input,        ///< Any other file: an object, an archive, assembly.
  Library,      ///< -l
  LibraryPath,  ///< -L
  LinkerFlags,  ///< -Wl, and -Xlinker
  Link,         ///< Any other flag for the link alone.
  Output,       ///< -o
  CompileOnly,  ///< -c
  Language,     ///< -x
  SideOutput,   ///< Writes another file, such as a depfile. A replay drops it.
  Define,       ///< -D and -U
  Preprocessor, ///< Its whole effect shows in the front end's IR.
  Presentation, ///< Diagnostics and debug info: no effect on the code.
  Code,         ///< Anything else may affect the code.
};

struct Argument {
  Role role;
  Arguments words;      ///< As given.
  Arguments values;     ///< As clang splits them.
  std::string language; ///< For a file: the -x in force, or `none`.
  std::string option; ///< Clang's own name for it, however it was spelt: `-static` for `--static`.
};

/// Whether clang takes it for C or C++.
bool hasSourceExtension(const Path &file);

/// A compiler call, classified by clang's own option table.
struct CompilerCall {
  enum Mode {
    Other,   ///< Makes no object or image that we could tune.
    Compile, ///< -c
    Link,    ///< With or without sources.
  };

  Mode mode = Other;
  bool cxx = false;
  std::vector<Argument> arguments; ///< With response files expanded.
  std::string untunable;           ///< Why its sources get no recipe; empty if they may.
  bool instrumented = false;       ///< By a sanitizer, coverage or profile generation.

  static CompilerCall parse(const Arguments &words, bool cxx);

  /// Every word of the arguments that have one of the roles, or none of them.
  Arguments wordsWith(std::initializer_list<Role> roles) const;
  Arguments wordsWithout(std::initializer_list<Role> roles) const;
  /// The values of the arguments of one role.
  Arguments valuesOf(Role role) const;

  bool has(llvm::StringRef option) const;

  /// The file that the call makes from this source, as clang names it.
  Path outputFor(const Path &source) const;

  /// Whether its object can take part in our ThinLTO.
  bool canMerge() const;
  /// The flags that compile its code once that is optimised bitcode, in any folder.
  Arguments backEndFlags() const;

  /// A hash of the flags that may affect the code.
  std::string flagsDigest() const;
  /// Likewise without those that a tuning carries over.
  std::string essentialFlagsDigest() const;
  /// Tells apart the units of one source, such as its builds with and without -fPIC or a macro.
  std::string variant() const;
};

} // namespace ct
