#include "passes/transforms/nests/overflow.h"

#include <isl/mat.h>
#include <polly/ScopInfo.h>

namespace ct {
namespace {

/// The wrapping of a 32-bit counter gives coefficients up to this.
constexpr double largest = 0x1p32;

bool hasHugeCoefficient(isl_mat *constraints) {
  bool found = false;
  for (int row = 0; row < isl_mat_rows(constraints); ++row)
    for (int column = 1; column < isl_mat_cols(constraints); ++column) {
      const isl::val value = isl::manage(isl_mat_get_element_val(constraints, row, column));
      found |= std::abs(isl_val_get_d(value.get())) > largest;
    }
  isl_mat_free(constraints);
  return found;
}

bool hasHugeCoefficient(const isl::set &domain) {
  bool found = false;
  domain.foreach_basic_set([&](const isl::basic_set &part) {
    for (const auto constraints :
         {isl_basic_set_equalities_matrix, isl_basic_set_inequalities_matrix})
      found |= hasHugeCoefficient(
          constraints(part.get(), isl_dim_cst, isl_dim_param, isl_dim_set, isl_dim_div));
    return isl::stat::ok();
  });
  return found;
}

} // namespace

bool keepIfBoundsMayOverflow(polly::Scop &scop) {
  const bool mayOverflow = llvm::any_of(scop, [](const polly::ScopStmt &statement) {
    return hasHugeCoefficient(statement.getDomain());
  });
  if (mayOverflow)
    scop.invalidate(polly::WRAPPING, llvm::DebugLoc());
  return mayOverflow;
}

} // namespace ct
