#include "passes/transforms/nests/blocking.h"

#include "passes/transforms/nests/nest.h"

#include <polly/DependenceInfo.h>
#include <polly/ScheduleTreeTransform.h>
#include <polly/ScopInfo.h>

namespace ct {
namespace {

using Node = isl::schedule_node;
using Counters = std::vector<Counter>;

Counter dividedBy(const Counter &loop, int size) {
  return isl::manage(isl_union_pw_aff_floor(
      isl_union_pw_aff_scale_down_val(loop.copy(), isl::val(loop.ctx(), size).release())));
}

Counter remainderBy(const Counter &loop, int size) {
  return isl::manage(isl_union_pw_aff_mod_val(loop.copy(), isl::val(loop.ctx(), size).release()));
}

Counters allBut(Counters loops, size_t index) {
  loops.erase(loops.begin() + index);
  return loops;
}

/// `splitAtPivot` for a loop that is yet to be placed inside `others`.
std::vector<isl::union_set> splitWithin(const isl::union_map &dependences, isl::union_map outer,
                                        const Counters &others, const Counter &loop) {
  for (const Counter &other : others)
    outer = outer.flat_range_product(asMap(other));
  return splitAtPivot(withinOneIteration(dependences, others), outer, loop);
}

/// Puts loops above a leaf, and returns the leaf.
Node addLoops(Node leaf, const Counters &loops, const char *options = "{}") {
  for (const Counter &loop : loops)
    leaf = leaf.insert_partial_schedule(isl::multi_union_pw_aff(loop))
               .as<isl::schedule_node_band>()
               .set_ast_build_options(isl::union_set(leaf.ctx(), options))
               .child(0);
  return leaf;
}

/// Runs the parts one after another, and fills the leaf of each. With fewer than two there is
/// nothing to split.
Node forEachPart(const Node &leaf, const std::vector<isl::union_set> &parts,
                 llvm::function_ref<Node(const Node &, size_t)> fill) {
  if (parts.size() < 2)
    return fill(leaf, 0);
  isl::union_set_list filters(leaf.ctx(), static_cast<int>(parts.size()));
  for (const isl::union_set &part : parts)
    filters = filters.add(part);
  Node sequence = leaf.insert_sequence(filters);
  for (int i = 0; i < static_cast<int>(parts.size()); ++i)
    sequence = fill(sequence.child(i).child(0), i).parent().parent();
  return sequence;
}

/// Whether there are no loops at or below the node.
bool isLoopBody(const Node &node) {
  if (node.isa<isl::schedule_node_band>())
    return false;
  for (unsigned i = 0, count = node.n_children().release(); i < count; ++i)
    if (!isLoopBody(node.child(i)))
      return false;
  return true;
}

/// The loops from the node down, if they form a perfect nest.
Counters perfectNestAt(Node node) {
  Counters loops;
  for (; node.isa<isl::schedule_node_band>() || node.isa<isl::schedule_node_mark>();
       node = node.child(0))
    if (node.isa<isl::schedule_node_band>()) {
      isl::multi_union_pw_aff band = node.as<isl::schedule_node_band>().get_partial_schedule();
      for (unsigned i = 0, count = band.size().release(); i < count; ++i)
        loops.push_back(band.at(i));
    }
  return isLoopBody(node) ? loops : Counters();
}

/// A rough time for one iteration with this loop innermost.
int costOfInnermost(const std::vector<Access> &accesses, size_t loop, bool vectorises) {
  int cost = vectorises ? 0 : 8;
  for (const Access &access : accesses) {
    // Jamming shares a gathered value among the copies that do not move it.
    bool shared = !access.writes && llvm::is_contained(access.strides, Stride::None);
    if (access.strides[loop] == Stride::Unit)
      cost += vectorises ? 1 : 4;
    else if (access.strides[loop] == Stride::Far)
      cost += shared ? 6 : 20;
  }
  return cost;
}

/// What one group of statements does with the loops of its nest.
struct LoopOrder {
  std::vector<size_t> order; ///< Indices of the loops, outermost first.
  std::vector<int> jams;     ///< By index.
  std::vector<Access> accesses;
};

class Blocker {
public:
  Blocker(polly::Scop &scop, const isl::union_map &dependences, const Blocking &blocking)
      : scop(scop), allDependences(dependences), blocking(blocking) {}

  /// Like the methods below, it returns the node at the position that it was given.
  Node visit(Node node) {
    if (Counters loops = perfectNestAt(node); loops.size() >= 2)
      return blockNest(node, loops);
    for (unsigned i = 0, count = node.n_children().release(); i < count; ++i)
      node = visit(node.child(i)).parent();
    return node;
  }

private:
  using Fill = llvm::function_ref<Node(Node, const Statements &)>;

  static Node backTo(const Node &node, const Node &position) {
    return node.ancestor(node.tree_depth().release() - position.tree_depth().release());
  }

  Statements statementsAt(const Node &node) const {
    Statements found;
    isl::union_set domain = node.get_domain();
    for (polly::ScopStmt &statement : scop)
      if (!domain.intersect(statement.getDomain()).is_empty())
        found.push_back(&statement);
    return found;
  }

  /// Those that the loops around the node do not already satisfy.
  isl::union_map dependencesAt(const Node &node) const {
    isl::union_set domain = node.get_domain();
    return allDependences.intersect_domain(domain).intersect_range(domain).eq_at(
        node.get_prefix_schedule_multi_union_pw_aff());
  }

  /// Gives each group that can run by itself a leaf, and fills it.
  Node forEachGroup(const Node &leaf, const Statements &statements, Fill fill) const {
    if (statements.size() == 1)
      return fill(leaf, statements);
    std::vector<Statements> groups = distribute(statements, dependencesAt(leaf));
    std::vector<isl::union_set> parts;
    llvm::transform(groups, std::back_inserter(parts), instancesOf);
    return forEachPart(leaf, parts, [&](const Node &at, size_t i) { return fill(at, groups[i]); });
  }

  Node blockNest(const Node &top, Counters loops) const {
    Statements statements = statementsAt(top);
    Counters fixed;
    isl::union_map dependences = dependencesAt(top);
    while (!llvm::all_of(loops, [&](const Counter &l) { return onlyForward(dependences, l); })) {
      fixed.push_back(loops.front());
      loops.erase(loops.begin());
      dependences = withinOneIteration(dependences, {fixed.back()});
    }
    if (loops.size() < 2 || statements.empty())
      return top;

    Node leaf = addLoops(isl::manage(isl_schedule_node_cut(top.copy())), fixed);
    isl::union_map outer = leaf.get_prefix_schedule_union_map();
    auto planFor = [&](const Statements &group) { return plan(group, outer, loops, dependences); };
    if (blocking.tiles)
      leaf = addLoops(leaf, tilesOf(loops, planFor(statements)));
    leaf = forEachGroup(leaf, statements, [&](const Node &place, const Statements &group) {
      return addTileBody(place, group, loops, planFor(group));
    });
    return backTo(leaf, top);
  }

  LoopOrder plan(const Statements &group, const isl::union_map &outer, const Counters &loops,
                 const isl::union_map &dependences) const {
    Statements main = deepest(group);
    LoopOrder plan{{}, std::vector(loops.size(), 1), accessesOf(main, outer, loops)};
    isl::union_set instances = instancesOf(main);
    isl::union_map own = dependences.intersect_domain(instances).intersect_range(instances);
    auto vectorises = [&](size_t loop) {
      isl::union_map inner = withinOneIteration(own, allBut(loops, loop));
      return llvm::all_of(distribute(main, inner), [&](const Statements &part) {
        isl::union_map left =
            inner.intersect_domain(instancesOf(part)).intersect_range(instancesOf(part));
        return left.is_subset(withinOneIteration(left, {loops[loop]}));
      });
    };
    auto moves = [&](size_t loop) {
      return llvm::any_of(plan.accesses,
                          [&](const Access &a) { return a.strides[loop] != Stride::None; });
    };

    size_t innermost = loops.size() - 1;
    if (blocking.innermost > 0) {
      innermost -= std::min<size_t>(blocking.innermost - 1, innermost);
    } else {
      int best = INT_MAX;
      for (size_t loop = 0; loop < loops.size(); ++loop)
        if (int cost = costOfInnermost(plan.accesses, loop, vectorises(loop));
            moves(loop) && cost <= best)
          std::tie(best, innermost) = std::pair(cost, loop);
    }
    for (size_t loop = 0; loop < loops.size(); ++loop)
      if (loop != innermost)
        plan.order.push_back(loop);
    plan.order.push_back(innermost);

    bool serial = !vectorises(innermost);
    // Jammed copies could each have a pivot of their own, and then the loop could not be split.
    bool hasPivot =
        serial && !splitWithin(own, outer, allBut(loops, innermost), loops[innermost]).empty();
    for (size_t distance = 1; distance <= std::min<size_t>(2, loops.size() - 1); ++distance) {
      size_t loop = plan.order[loops.size() - 1 - distance];
      int chosen = blocking.jams[2 - distance];
      if (moves(loop) && (chosen || !hasPivot))
        plan.jams[loop] = chosen ? chosen : usualJam(plan, loop, serial && distance == 1);
    }
    return plan;
  }

  /// Jamming pays if the copies share a value, or if they overlap chains that are each serial.
  static int usualJam(const LoopOrder &plan, size_t loop, bool hidesLatency) {
    int jam = hidesLatency ? 4 : 1;
    for (const Access &access : plan.accesses)
      if (Stride inner = access.strides[plan.order.back()];
          access.strides[loop] == Stride::None && inner != Stride::None)
        jam = std::max(jam, inner == Stride::Far ? 8 : 4);
    return jam;
  }

  Counters tilesOf(const Counters &loops, const LoopOrder &plan) const {
    constexpr std::array usualSizes = {32, 32, 512};
    Counters tiles;
    for (size_t loop = 0; loop < loops.size(); ++loop) {
      int role = loop == plan.order.back() ? 2 : loop == plan.order.front() ? 0 : 1;
      int size = blocking.tileSizes[role] ? blocking.tileSizes[role] : usualSizes[role];
      tiles.push_back(dividedBy(loops[loop], size));
    }
    return tiles;
  }

  Node addTileBody(const Node &place, const Statements &group, const Counters &loops,
                   const LoopOrder &plan) const {
    Counters blocks;
    std::vector<size_t> jammed;
    for (size_t loop : llvm::drop_end(plan.order)) {
      blocks.push_back(dividedBy(loops[loop], plan.jams[loop]));
      if (plan.jams[loop] > 1)
        jammed.push_back(loop);
    }
    // Copies that update one element go side by side, so that no other store hides the reuse.
    auto keepsTarget = [&](size_t loop) {
      return llvm::any_of(plan.accesses, [&](const Access &access) {
        return access.writes && access.strides[loop] == Stride::None;
      });
    };
    if (jammed.size() == 2 && keepsTarget(jammed[0]))
      std::swap(jammed[0], jammed[1]);

    Counters copies;
    std::vector<int> sizes;
    for (size_t loop : jammed) {
      copies.push_back(remainderBy(loops[loop], plan.jams[loop]));
      sizes.push_back(plan.jams[loop]);
    }
    const Counter &innermost = loops[plan.order.back()];
    auto addInnermost = [&](const Node &at, const Statements &part) {
      Node leaf = addLoops(addLoops(at, {innermost}), copies, "{ unroll[x] }");
      isl::union_set regular = regularIterations(leaf, part, sizes);
      leaf = forEachGroup(leaf, part, [](const Node &end, const Statements &) { return end; });
      return Node(backTo(leaf, at).as<isl::schedule_node_band>().set_ast_build_options(regular));
    };
    Node body =
        forEachGroup(addLoops(place, blocks), group, [&](const Node &at, const Statements &part) {
          std::vector<isl::union_set> ranges =
              splitAtPivot(dependencesAt(at), at.get_prefix_schedule_relation(), innermost);
          return forEachPart(at, ranges,
                             [&](const Node &leaf, size_t) { return addInnermost(leaf, part); });
        });
    return backTo(body, place);
  }

  /// The option that gives a loop of their own, free of tests, to those iterations of the innermost
  /// loop in which all copies of the main statements run and nothing else does.
  static isl::union_set regularIterations(const Node &leaf, const Statements &statements,
                                          const std::vector<int> &jams) {
    isl::union_map schedule = leaf.get_prefix_schedule_relation();
    unsigned depth = isl_schedule_node_get_schedule_depth(leaf.get()) - jams.size();
    isl::set regular = isl::set::universe(isl::space(leaf.ctx(), 0, depth));
    Statements main = deepest(statements);
    for (polly::ScopStmt *statement : statements) {
      isl::union_set reached = schedule.intersect_domain(statement->getDomain()).range();
      if (reached.is_empty())
        continue;
      isl::set points(reached);
      if (!llvm::is_contained(main, statement)) {
        regular = regular.subtract(points.project_out(isl::dim::set, depth, jams.size()));
        continue;
      }
      for (unsigned corner = 0; corner < 1U << jams.size(); ++corner) {
        isl::set copy = points;
        for (auto [i, size] : llvm::enumerate(jams))
          copy = copy.fix_si(isl::dim::set, depth + i, corner >> i & 1 ? size - 1 : 0);
        regular = regular.intersect(copy.project_out(isl::dim::set, depth, jams.size()));
      }
    }
    if (jams.empty() && statements.size() == 1)
      return isl::union_set::empty(leaf.ctx());
    return polly::getIsolateOptions(regular.coalesce(), 1)
        .unite(polly::getDimOptions(leaf.ctx(), "atomic"));
  }

  polly::Scop &scop;
  isl::union_map allDependences;
  const Blocking &blocking;
};

} // namespace

void blockNests(polly::Scop &scop, const polly::Dependences &dependences,
                const Blocking &blocking) {
  using polly::Dependences;
  if (!dependences.hasValidDependences() || scop.hasDisableHeuristicsHint())
    return;
  Blocker blocker(scop,
                  dependences.getDependences(Dependences::TYPE_RAW | Dependences::TYPE_WAR |
                                             Dependences::TYPE_WAW),
                  blocking);
  isl::schedule blocked = blocker.visit(scop.getScheduleTree().get_root()).get_schedule();
  if (blocked.is_null() || !dependences.isValidSchedule(scop, blocked))
    return;
  scop.setScheduleTree(blocked);
  scop.markAsOptimized();
}

} // namespace ct
