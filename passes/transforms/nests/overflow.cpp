#include "passes/transforms/nests/overflow.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include <cmath>
#include <isl/ast.h>
#include <polly/ScopInfo.h>

namespace ct {
namespace {

long limitOf(const llvm::SCEV *parameter) {
  const bool isAddress = llvm::SCEVExprContains(
      parameter, [](const llvm::SCEV *part) { return part->getType()->isPointerTy(); });
  return 1L << (isAddress ? 47 : 32);
}

/// Follows the largest size that each expression can have.
class Sizes {
public:
  explicit Sizes(const polly::Scop &scop) {
    for (const llvm::SCEV *parameter : scop.parameters())
      variables[scop.getIdForParam(parameter).get()] = static_cast<double>(limitOf(parameter));
  }

  void visit(const isl::ast_node &node) {
    isl_ast_node *raw = node.get();
    switch (isl_ast_node_get_type(raw)) {
    case isl_ast_node_for: {
      // The counter starts at one end, and stops a step beyond what the test compares it with.
      isl_id *counter = isl::manage(isl_ast_node_for_get_iterator(raw)).get_id().get();
      variables[counter] = 0;
      const double start = sizeOf(isl_ast_node_for_get_init(raw)),
                   end = sizeOf(isl_ast_node_for_get_cond(raw));
      variables[counter] = note(std::max(start, end) + sizeOf(isl_ast_node_for_get_inc(raw)));
      return visit(isl::manage(isl_ast_node_for_get_body(raw)));
    }
    case isl_ast_node_if:
      sizeOf(isl_ast_node_if_get_cond(raw));
      visit(isl::manage(isl_ast_node_if_get_then_node(raw)));
      if (isl_ast_node_if_has_else_node(raw))
        visit(isl::manage(isl_ast_node_if_get_else_node(raw)));
      return;
    case isl_ast_node_block:
      isl::manage(isl_ast_node_block_get_children(raw)).foreach ([&](const isl::ast_node &child) {
        visit(child);
        return isl::stat::ok();
      });
      return;
    case isl_ast_node_mark:
      return visit(isl::manage(isl_ast_node_mark_get_node(raw)));
    case isl_ast_node_user:
      sizeOf(isl_ast_node_user_get_expr(raw));
      return;
    case isl_ast_node_error:
      note(HUGE_VAL);
    }
  }

  double largest = 0;

private:
  double note(double size) {
    largest = std::max(largest, size);
    return size;
  }

  /// Frees the expression.
  double sizeOf(isl_ast_expr *raw) {
    const isl::ast_expr expression = isl::manage(raw);
    if (isl_ast_expr_get_type(raw) == isl_ast_expr_int)
      return note(std::abs(isl_val_get_d(expression.get_val().get())));
    if (isl_ast_expr_get_type(raw) == isl_ast_expr_id)
      return variables.lookup_or(expression.get_id().get(), HUGE_VAL);
    const isl_ast_expr_op_type operation = isl_ast_expr_op_get_type(raw);
    std::vector<double> sizes;
    for (int index = operation == isl_ast_expr_op_call; index < isl_ast_expr_op_get_n_arg(raw);
         ++index)
      sizes.push_back(note(sizeOf(isl_ast_expr_op_get_arg(raw, index))));
    switch (operation) {
    case isl_ast_expr_op_add:
    case isl_ast_expr_op_sub:
      return note(sizes[0] + sizes[1]);
    case isl_ast_expr_op_mul:
      return note(sizes[0] * sizes[1]);
    // isl divides only by constants.
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_fdiv_q:
    case isl_ast_expr_op_pdiv_q:
      note(sizes[0] + sizes[1]);
      return sizes[0] / sizes[1] + 1;
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
      return sizes[1];
    default:
      return sizes.empty() ? 0 : std::ranges::max(sizes);
    }
  }

  llvm::DenseMap<const isl_id *, double> variables;
};

} // namespace

void limitParameters(polly::Scop &scop) {
  isl::set safe = isl::set::universe(scop.getFullParamSpace());
  for (const llvm::SCEV *parameter : scop.parameters()) {
    const int position = safe.find_dim_by_id(isl::dim::param, scop.getIdForParam(parameter));
    const isl::val limit(scop.getIslCtx(), limitOf(parameter));
    safe = safe.lower_bound_val(isl::dim::param, position, limit.neg())
               .upper_bound_val(isl::dim::param, position, limit);
  }
  scop.addAssumption(polly::WRAPPING, safe, llvm::DebugLoc(), polly::AS_ASSUMPTION, nullptr);
}

bool fitsIn64Bits(const isl::ast_node &loops, const polly::Scop &scop) {
  Sizes sizes(scop);
  sizes.visit(loops);
  return sizes.largest < 0x1p62;
}

} // namespace ct
