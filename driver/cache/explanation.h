#pragma once

#include <llvm/Support/JSON.h>

namespace ct {

/// A speedup with its 95% interval.
struct Figure {
  std::string label;
  double speedup = 1, low = 1, high = 1;

  std::string text() const;
};

/// What `explain` needs to know of a tuning without compiling. It has no effect on any build.
struct Explanation {
  struct Loop {
    int64_t index = 0, line = 0; ///< As in Choice::loop; 0 if it is not known.
    int64_t height = 1;
    std::string note; ///< What became of a loop of a hot nest, and why.
  };
  struct Function {
    std::string name; ///< As the recipe has it.
    std::string unit, file;
    int64_t line = 0;
    double share = 0;
    std::vector<Loop> loops;
  };

  std::vector<Function> functions; ///< The hot ones, hottest first.
  /// How much faster the winner is than itself without one part: `ENTRY=VALUE`, or `merge`.
  std::vector<Figure> worth;
};

llvm::json::Value toJSON(const Figure &figure);
bool fromJSON(const llvm::json::Value &value, Figure &figure, llvm::json::Path path);
llvm::json::Value toJSON(const Explanation::Loop &loop);
bool fromJSON(const llvm::json::Value &value, Explanation::Loop &loop, llvm::json::Path path);
llvm::json::Value toJSON(const Explanation::Function &function);
bool fromJSON(const llvm::json::Value &value, Explanation::Function &function,
              llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, Explanation &explanation, llvm::json::Path path);

} // namespace ct
