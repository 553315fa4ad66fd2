// Predictions a0 + X beta, for any storage of X. Only columns with a nonzero coefficient are read.
#include "scores.h"

#include "glue.h"
#include "interpolasso/base/memory.h"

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

void fill_scores(const Matrix& x, const std::vector<double>& intercept,
                 const std::vector<SparseVector>& beta, BlockSpan out, Runtime& runtime) {
  // Neighbours on a path share most of their columns, so one product serves a run of them.
  constexpr Index kRun = 24;
  Indices place(x.cols(), -1);
  const auto fill_run = [&](Index begin, Index count) {
    Indices used;
    for (Index k = begin; k < begin + count; ++k) {
      for (const Index j : beta[k].index) {
        if (place[j] >= 0) continue;
        place[j] = size_of(used);
        used.push_back(j);
      }
    }
    Block block = Block::Zero(size_of(used), count);
    for (Index k = 0; k < count; ++k) {
      const SparseVector& own = beta[begin + k];
      for (Index i = 0; i < size_of(own.index); ++i) block(place[own.index[i]], k) = own.value[i];
      out.col(begin + k).setConstant(intercept[begin + k]);
      runtime.poll();
    }
    for (const Index j : used) place[j] = -1;
    if (used.empty() || x.rows() == 0) return;
    x.add_product({used.data(), nullptr, size_of(used)}, block, out.middleCols(begin, count),
                  runtime);
    runtime.poll();
  };
  for (Index begin = 0; begin < out.cols(); begin += kRun) {
    const Index count = std::min(kRun, out.cols() - begin);
    fill_run(begin, count);
    if (count == 1 || out.middleCols(begin, count).allFinite()) continue;
    // A missing value must spoil only the solutions that use its column.
    for (Index k = begin; k < begin + count; ++k) fill_run(k, 1);
  }
}

}  // namespace interpolasso::glue

// `columns` gives x's column for each row of beta, from 1. NULL means the same order.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix scores_cpp(SEXP x, const std::vector<double>& a0, SEXP beta, SEXP columns) {
  using namespace interpolasso;
  const auto matrix = glue::as_matrix(x);
  const Index count = size_of(a0);
  std::vector<SparseVector> coefficients = glue::read_coefficients(beta, count);
  for (SparseVector& solution : coefficients) {
    for (Index& j : solution.index) {
      if (columns != R_NilValue) j = INTEGER_ELT(columns, j) - 1;
      if (j >= matrix->cols()) throw InputError("The fit has more coefficients than columns.");
    }
  }
  require_memory(static_cast<double>(matrix->rows()) * static_cast<double>(count), "Prediction");
  Rcpp::NumericMatrix result = Rcpp::no_init(matrix->rows(), count);
  Runtime runtime(1, glue::monitor(R_NilValue));
  glue::fill_scores(*matrix, a0, coefficients,
                    Eigen::Map<Block>(result.begin(), matrix->rows(), count), runtime);
  return result;
}
