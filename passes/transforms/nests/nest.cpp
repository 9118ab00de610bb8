#include "passes/transforms/nests/nest.h"

#include <polly/ScopInfo.h>

namespace ct {
namespace {

/// From each instance to the one that follows when only `loops[moving]` steps.
isl::union_map successors(const isl::union_map &outer, const std::vector<Counter> &loops,
                          size_t moving) {
  isl::union_map from = outer, to = outer;
  for (size_t i = 0; i < loops.size(); ++i) {
    isl::union_map value = asMap(loops[i]);
    to = to.flat_range_product(value);
    if (i == moving)
      value = value.apply_range(isl::union_map(outer.ctx(), "{ [x] -> [x + 1] }"));
    from = from.flat_range_product(value);
  }
  return from.apply_range(to.reverse());
}

Stride strideOf(const isl::map &elements, const isl::union_map &successors) {
  isl::union_set moves = successors.apply_domain(elements).apply_range(elements).deltas();
  if (moves.is_empty())
    return Stride::None;
  isl::set steps(moves);
  int dimensions = steps.tuple_dim().release();
  isl::set near = isl::set::universe(steps.get_space());
  for (int i = 0; i + 1 < dimensions; ++i)
    near = near.fix_si(isl::dim::set, i, 0);
  if (dimensions == 0 || steps.is_subset(near.fix_si(isl::dim::set, dimensions - 1, 0)))
    return Stride::None;
  isl::set neighbours = near.fix_si(isl::dim::set, dimensions - 1, -1)
                            .unite(near.fix_si(isl::dim::set, dimensions - 1, 1));
  return steps.is_subset(neighbours) ? Stride::Unit : Stride::Far;
}

} // namespace

isl::union_map asMap(const Counter &loop) {
  return isl::manage(isl_union_map_from_union_pw_aff(loop.copy()));
}

isl::union_set instancesOf(const Statements &statements) {
  isl::union_set all = isl::union_set::empty(statements.front()->getIslCtx());
  for (const polly::ScopStmt *statement : statements)
    all = all.unite(isl::set::universe(statement->getDomainSpace()));
  return all;
}

Statements deepest(const Statements &statements) {
  unsigned depth = 0;
  for (const polly::ScopStmt *statement : statements)
    depth = std::max(depth, statement->getNumIterators());
  Statements found = statements;
  std::erase_if(found, [&](polly::ScopStmt *s) { return s->getNumIterators() < depth; });
  return found;
}

isl::union_map withinOneIteration(isl::union_map dependences, const std::vector<Counter> &loops) {
  for (const Counter &loop : loops)
    dependences = dependences.eq_at(isl::multi_union_pw_aff(loop));
  return dependences;
}

bool onlyForward(const isl::union_map &dependences, const Counter &loop) {
  return isl::manage(isl_union_map_lex_gt_at_multi_union_pw_aff(
                         dependences.copy(), isl::multi_union_pw_aff(loop).release()))
      .is_empty();
}

std::vector<Statements> distribute(const Statements &statements,
                                   const isl::union_map &dependences) {
  size_t count = statements.size();
  std::vector reaches(count, std::vector<bool>(count));
  for (size_t from = 0; from < count; ++from) {
    isl::union_map leaving = dependences.intersect_domain(instancesOf({statements[from]}));
    for (size_t to = 0; to < count; ++to)
      reaches[from][to] =
          from == to || !leaving.intersect_range(instancesOf({statements[to]})).is_empty();
  }
  for (size_t via = 0; via < count; ++via)
    for (size_t from = 0; from < count; ++from)
      for (size_t to = 0; to < count; ++to)
        if (reaches[from][via] && reaches[via][to])
          reaches[from][to] = true;

  // A group has more ancestors than any group that it depends on. Its first member names it.
  std::map<std::pair<size_t, size_t>, Statements> groups;
  for (size_t member = 0; member < count; ++member) {
    size_t ancestors = 0, first = member;
    for (size_t other = 0; other < count; ++other) {
      ancestors += reaches[other][member];
      if (reaches[other][member] && reaches[member][other])
        first = std::min(first, other);
    }
    groups[{ancestors, first}].push_back(statements[member]);
  }
  auto ordered = llvm::make_second_range(groups);
  return {ordered.begin(), ordered.end()};
}

std::vector<isl::union_set> splitAtPivot(const isl::union_map &dependences,
                                         const isl::union_map &outer, const Counter &loop) {
  isl::union_map carried = dependences.subtract(withinOneIteration(dependences, {loop}));
  if (carried.is_empty())
    return {};
  isl::union_map iteration = outer.range_product(asMap(loop));
  isl::union_set sources = carried.domain().apply(iteration);
  isl::union_set targets = carried.range().apply(iteration);
  isl::union_set pivots = sources.intersect(targets);
  if (pivots.is_empty() || !pivots.unwrap().is_single_valued())
    return {};
  auto instancesIn = [&](const isl::union_set &iterations) {
    return iteration.intersect_range(iterations).domain().coalesce();
  };
  return {instancesIn(iteration.range().subtract(targets)), instancesIn(pivots),
          instancesIn(targets.subtract(sources))};
}

std::vector<Access> accessesOf(const Statements &statements, const isl::union_map &outer,
                               const std::vector<Counter> &loops) {
  std::vector<Access> accesses;
  for (polly::ScopStmt *statement : statements) {
    std::vector<isl::union_map> steps;
    steps.reserve(loops.size());
    for (size_t i = 0; i < loops.size(); ++i)
      steps.push_back(successors(outer.intersect_domain(statement->getDomain()), loops, i));
    for (polly::MemoryAccess *memory : *statement) {
      if (!memory->isLatestArrayKind())
        continue;
      Access &access = accesses.emplace_back(Access{memory->isWrite(), {}});
      for (const isl::union_map &step : steps)
        access.strides.push_back(strideOf(memory->getLatestAccessRelation(), step));
    }
  }
  return accesses;
}

} // namespace ct
