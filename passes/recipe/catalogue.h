#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace ct {

/// What a choice of an entry is attached to.
enum class Scope { Unit, Function, Loop };

/// What the code at a site must be like for an entry to be worth a candidate there.
enum class Suits { Anything, Loops, LoopNests, InnerLoops, Branches, Calls };

/// What code a choice may be applied to.
enum class Reach {
  VerifiedCode, ///< A transformation of ours, or a pass where clang has none.
  EditedCode,   ///< It only steers clang's own passes, as a flag, pragma or attribute does.
};

/// How the plugin carries out a choice.
struct Effect {
  enum Means {
    Code,          ///< The plugin knows the entry by name.
    UnitOption,    ///< The settings are LLVM options, for the rest of the compile.
    PollyOption,   ///< The settings are LLVM options, while Polly works on the function.
    Attribute,     ///< The settings are function attributes, added after inlining.
    EarlyLoopHint, ///< The settings are `llvm.loop.` metadata, added before any optimisation.
    LoopHint,      ///< Likewise after inlining. At function scope, for all its loops.
    PollyLoopHint, ///< Likewise for the innermost loops that Polly generates.
    ClangPass,     ///< Runs the passes, which are all in clang's own pipeline.
  };

  Means means = Code;
  /// Words of the form `name=value`, where `{}` stands for the chosen value.
  llvm::StringRef settings;
  /// In the syntax of `opt -passes`.
  llvm::StringRef passes;
};

/// One thing that a recipe can change. A recipe names entries and their listed values and nothing
/// else, which is what makes a cache data.
struct Entry {
  enum Kind {
    Pass,    ///< Runs a pass; the value says where. Passes at one place run in recipe order.
    Setting, ///< Anything else.
  };

  llvm::StringRef name;
  Kind kind;
  /// A pass of function scope may also be chosen for the unit: then it runs on every function
  /// that the workload ran. A pass of unit scope runs only under `pipeline=replace`.
  Scope scope;
  /// Clang's own behaviour is the absence of a choice. Numbers are in rising order.
  std::vector<llvm::StringRef> values;
  /// The entry that must be chosen for the same function for this one to have an effect.
  llvm::StringRef needs;
  Suits suits;
  /// How often the search tries it, relative to the others. 0 keeps it out of the default space.
  int weight;
  llvm::StringRef summary;
  Effect effect;
  Reach reach = Reach::VerifiedCode;
};

llvm::ArrayRef<Entry> catalogue();

/// Null if there is none of that name.
const Entry *findEntry(llvm::StringRef name);

/// Whether an earlier release had this entry. Stored recipes may name it, and are used without it.
bool isRetired(llvm::StringRef name);

/// Entries that the driver has to know by name.
namespace entries {
inline constexpr const char *pipeline = "pipeline"; ///< Unit: `replace`.
inline constexpr const char *profile = "profile";   ///< Unit: use the workload's counts.
inline constexpr const char *prefetchHashed = "prefetch-hashed"; ///< Function: a distance.
inline constexpr const char *clone = "clone";                    ///< Function: `avx2` or `avx512`.
inline constexpr const char *conditions = "conditions"; ///< Function: `select` or `branch`.
inline constexpr const char *polly = "polly";           ///< Function: `on`.
inline constexpr const char *widen = "widen";           ///< Function: `on`.
} // namespace entries

/// Ends the name of a function's copy that is for long loops on any CPU. Others end in their level.
inline constexpr const char *anyCpuSuffix = "tuned";

/// The values of a pass entry.
namespace places {
inline constexpr const char *early = "early"; ///< Before inlining.
inline constexpr const char *beforeVectorizer = "before-vectorizer";
inline constexpr const char *last = "last";
} // namespace places

/// Whether this CPU can run the code that the value makes, so that it can be checked here.
bool runsOnThisCpu(const Entry &entry, llvm::StringRef value);

} // namespace ct
