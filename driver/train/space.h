#pragma once

#include "driver/evaluate/candidate.h"

#include <memory>

namespace ct {

/// The candidates that training draws from, with the genetic operators on them.
class Space {
public:
  virtual ~Space() = default;
  virtual Candidate draw() = 0;
  virtual Candidate cross(const Candidate &parent, const Candidate &mate) = 0;
  virtual void mutate(Candidate &candidate) = 0;
};

/// `full` is all that `tune` searches. `paper` is that of Xavier and da Silva: 40 distinct passes
/// of -O3 in any order, in place of clang's pipeline.
std::vector<std::string> spaceNames();
std::unique_ptr<Space> makeSpace(llvm::StringRef name, const HotCode &code, uint64_t seed);

} // namespace ct
