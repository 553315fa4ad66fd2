// The Lasso solver, compiled once, and its options and results as R lists.
#ifndef INTERPOLASSO_SRC_LASSO_H_
#define INTERPOLASSO_SRC_LASSO_H_

#include "glue.h"

#include "interpolasso/path/options.h"

namespace interpolasso::glue {

// Touches no R object, so any thread may call it.
LassoPath solve_lasso(const Matrix& x, const VectorView& y, const LassoOptions& options,
                      Runtime& runtime);

// The list has the fields' names. One that is absent or NULL keeps its default.
LassoOptions as_lasso_options(const Rcpp::List& list);

// The slots i, p and x of a dgCMatrix with these columns.
struct SparseSlots {
  explicit SparseSlots(const std::vector<SparseVector>& columns);

  Rcpp::IntegerVector rows, starts;
  Rcpp::NumericVector values;
};

Rcpp::List to_r(const LassoPath& path);

inline int rank_to_r(std::optional<Index> rank) {
  return rank ? static_cast<int>(*rank) : NA_INTEGER;
}

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_LASSO_H_
