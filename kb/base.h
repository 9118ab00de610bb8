#pragma once

#include "passes/recipe/recipe.h"
#include "support/files.h"

namespace ct {

/// Counters of the -O0 run by name, each divided by the instructions executed.
using Features = std::map<std::string, double>;

/// A recipe for `hotCode`, with its speedup on fresh pairs. It may name entries and values that
/// this catalogue lacks, which are kept for those who have them: see `usablePart`.
struct Sequence {
  Recipe recipe;
  double speedup = 1, low = 1, high = 1;
};

struct TrainedProgram {
  std::string name;
  Features features;
  std::vector<Sequence> sequences; ///< Best first.
  int64_t evaluations = 0;         ///< Distinct candidates that were run.
  std::string cpu, llvm, command;  ///< Where and how it was measured.
  /// Its speedups with the base's `probes`, by `keyOf`. 0 stands for a refusal.
  std::map<std::string, double> reactions;
};

/// Stored as a document of format 1 with an item for each program, of at most 64 MB.
using KnowledgeBase = std::vector<TrainedProgram>;

llvm::Expected<KnowledgeBase> readBase(const Path &path);
/// Likewise, but a file that does not exist is an empty base.
llvm::Expected<KnowledgeBase> readBaseIfAny(const Path &path);
llvm::Error writeBase(const Path &path, const KnowledgeBase &base);

/// Adds the programs. One whose name is there already adds its sequences and reactions to it.
void merge(KnowledgeBase &base, const KnowledgeBase &added);

/// Without the choices that this catalogue lacks.
Recipe usablePart(Recipe recipe);

/// Each program's best recipe, once: those that all programs are measured with.
std::vector<Recipe> probes(const KnowledgeBase &base);
std::string keyOf(const Recipe &recipe);

llvm::json::Value toJSON(const Sequence &sequence);
bool fromJSON(const llvm::json::Value &value, Sequence &sequence, llvm::json::Path path);
llvm::json::Value toJSON(const TrainedProgram &program);
bool fromJSON(const llvm::json::Value &value, TrainedProgram &program, llvm::json::Path path);

} // namespace ct
