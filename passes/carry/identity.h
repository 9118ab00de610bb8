#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include <map>

namespace ct {

/// Hashes of what single functions do: their operations, constants, offsets, callees and target.
/// The rest of the unit, source positions, and flags that only add attributes have no part in one.
/// It changes with `recipeRevision` and with LLVM's minor version.
class Identities {
public:
  /// `module` is fresh from the front end. A function that was renamed counts by its earlier name.
  explicit Identities(const llvm::Module &module,
                      std::map<std::string, std::string> earlierNames = {});

  std::string of(llvm::StringRef function);

private:
  void addInstruction(const llvm::Instruction &instruction);
  void addValue(const llvm::Value &value);
  void addConstant(const llvm::Constant &constant);
  void addType(llvm::Type &type);
  void add(const llvm::Twine &word);

  std::unique_ptr<llvm::Module> module;
  std::map<std::string, std::string> earlierNames;
  /// Of the function that is being hashed.
  std::string text;
  llvm::DenseMap<const llvm::Value *, size_t> numbers;
};

} // namespace ct
