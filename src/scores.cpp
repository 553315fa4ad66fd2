// Predictions a0 + X beta, for any storage of X. Only columns with a nonzero coefficient are read.
#include "glue.h"

#include "interpolasso/base/memory.h"
#include "interpolasso/design/fitted_values.h"

namespace interpolasso::glue {
namespace {

// A dense matrix or a dgCMatrix, column by column.
std::vector<SparseVector> read_coefficients(SEXP beta, Index count) {
  std::vector<SparseVector> result(count);
  if (Rf_isMatrix(beta)) {
    const Index rows = Rf_nrows(beta);
    const auto values = as_vector(beta);
    for (Index k = 0; k < count; ++k) result[k] = nonzeros(values.segment(k * rows, rows));
    return result;
  }
  const Rcpp::S4 sparse(beta);
  const Rcpp::IntegerVector rows = sparse.slot("i"), starts = sparse.slot("p");
  const Rcpp::NumericVector values = sparse.slot("x");
  for (Index k = 0; k < count; ++k) {
    result[k].index.assign(rows.begin() + starts[k], rows.begin() + starts[k + 1]);
    result[k].value.assign(values.begin() + starts[k], values.begin() + starts[k + 1]);
  }
  return result;
}

}  // namespace

}  // namespace interpolasso::glue

// `columns` gives x's column for each row of beta, from 1. NULL means the same order.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix scores_cpp(SEXP x, const std::vector<double>& a0, SEXP beta, SEXP columns) {
  using namespace interpolasso;
  const auto matrix = glue::as_matrix(x);
  const Index count = size_of(a0);
  const std::vector<SparseVector> coefficients = glue::read_coefficients(beta, count);
  const Indices place = columns == R_NilValue ? Indices() : glue::from_one_based(columns);
  for (const SparseVector& solution : coefficients) {
    for (const Index j : solution.index) {
      if ((place.empty() ? j : place.at(j)) >= matrix->cols()) {
        throw InputError("The fit has more coefficients than columns.");
      }
    }
  }
  require_memory(static_cast<double>(matrix->rows()) * static_cast<double>(count), "Prediction");
  Rcpp::NumericMatrix result = Rcpp::no_init(matrix->rows(), count);
  Runtime runtime(1, glue::monitor(R_NilValue));
  predict(*matrix, a0.data(), addresses_of(coefficients), place,
          Eigen::Map<Block>(result.begin(), matrix->rows(), count), runtime);
  return result;
}
