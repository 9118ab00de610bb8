#pragma once

#include <isl/isl-noexceptions.h>
#include <vector>

namespace polly {
class ScopStmt;
}

namespace ct {

using Statements = std::vector<polly::ScopStmt *>;
/// A loop, as the value that its counter has for each instance of a statement.
using Counter = isl::union_pw_aff;

isl::union_map asMap(const Counter &loop);
isl::union_set instancesOf(const Statements &statements);

/// The statements with the most loops around them, which do nearly all the work.
Statements deepest(const Statements &statements);

/// The dependences between instances that share an iteration of all these loops.
isl::union_map withinOneIteration(isl::union_map dependences, const std::vector<Counter> &loops);

/// Whether no dependence goes to an earlier iteration. Such loops may be nested in any order.
bool onlyForward(const isl::union_map &dependences, const Counter &loop);

/// The finest split into groups that can run one after another, in an order that allows it.
std::vector<Statements> distribute(const Statements &statements, const isl::union_map &dependences);

/// A loop like `for (j) a[j] = min(a[j], a[k] + b[j])` has dependences only to and from one
/// iteration, here j = k. Returns the instances before, at and after it, each free of dependences;
/// nothing for any other loop. `outer` maps the instances to the loops around this one.
std::vector<isl::union_set> splitAtPivot(const isl::union_map &dependences,
                                         const isl::union_map &outer, const Counter &loop);

/// How an access moves through memory when one loop steps and the others stand still.
enum class Stride { None, Unit, Far };

struct Access {
  bool writes;
  std::vector<Stride> strides; ///< For each loop.
};

/// The array accesses of the statements, which `outer` and then `loops` surround.
std::vector<Access> accessesOf(const Statements &statements, const isl::union_map &outer,
                               const std::vector<Counter> &loops);

} // namespace ct
