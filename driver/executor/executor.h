#pragma once

#include "support/json.h"
#include "support/time.h"

#include <cmath>
#include <memory>

namespace ct {

/// A piece of timed work that needs a machine to itself, as data that can travel.
using Task = llvm::json::Value;
using Worker = llvm::Expected<llvm::json::Value> (*)(const Task &task);

struct Batch {
  std::vector<Task> tasks;

  Deadline deadline = never; ///< Tasks that have not ended by then are dropped.
};

class Executor {
public:
  virtual ~Executor() = default;
  using Receiver = llvm::function_ref<llvm::Error(size_t task, const llvm::json::Value &result)>;

  /// Hands each task's result to `receive` once, in any order. All come from one model of CPU.
  virtual llvm::Error run(const Batch &batch, Receiver receive) = 0;
};

/// In this process, one after another.
std::unique_ptr<Executor> makeLocalExecutor(Worker worker);

/// The field of a task or result that we wrote ourselves.
template <typename T>
llvm::Expected<T> fieldOf(const llvm::json::Value &message, llvm::StringLiteral name) {
  T value{};
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper fields(message, root);
  if (!fields || !fields.map(name, value))
    return fail("a task or its result is damaged: {}", llvm::toString(root.getError()));
  return value;
}

} // namespace ct
