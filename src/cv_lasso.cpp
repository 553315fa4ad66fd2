// Cross-validation of the Lasso. A fold gives its held-out rows weight 0, so X is never copied.
#include "glue.h"

#include <utility>

#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/support/memory.h"
#include "lasso.h"
#include "scores.h"

namespace interpolasso::glue {
namespace {

struct Fold {
  Indices rows;
  // Only its penalty factors and its start are read.
  LassoOptions own;
  Block predictions;
  WarmStart last;
};

LassoOptions training_options(LassoOptions options, const Fold& fold, Index rows) {
  if (options.weights.size() == 0) options.weights = Vector::Ones(rows);
  for (const Index i : fold.rows) options.weights[i] = 0;
  if (fold.own.penalty_factor.size() > 0) options.penalty_factor = fold.own.penalty_factor;
  options.start = fold.own.start;
  return options;
}

// Renumbers the path's columns from 0, and returns their places in X.
Indices renumber_columns(LassoPath& path, Index columns) {
  Indices used, place(columns, -1);
  for (SparseVector& beta : path.beta) {
    for (Index& j : beta.index) {
      if (place[j] < 0) {
        place[j] = size_of(used);
        used.push_back(j);
      }
      j = place[j];
    }
  }
  return used;
}

Block predict_rows(const Matrix& x, const Indices& rows, LassoPath path, Runtime& runtime) {
  Block result(size_of(rows), size_of(path.beta));
  const double column_entries = x.stored() / static_cast<double>(x.cols());
  if (column_entries < static_cast<double>(rows.size())) {
    // X is so sparse that all its rows hold less than a dense copy of these would.
    Block all(x.rows(), result.cols());
    fill_scores(x, path.intercept, path.beta, all, runtime);
    for (Index i = 0; i < result.rows(); ++i) result.row(i) = all.row(rows[i]);
    return result;
  }
  const Indices used = renumber_columns(path, x.cols());
  Block held(size_of(rows), size_of(used));
  Vector column(x.rows());
  for (Index k = 0; k < held.cols(); ++k) {
    x.copy_column(used[k], column.data());
    for (Index i = 0; i < held.rows(); ++i) held(i, k) = column[rows[i]];
    runtime.poll();
  }
  const DenseMatrix matrix(held.data(), held.rows(), held.cols());
  fill_scores(matrix, path.intercept, path.beta, result, runtime);
  return result;
}

Rcpp::List fold_to_r(const Fold& fold) {
  const SparseVector& beta = fold.last.beta;
  return Rcpp::List::create(
      Rcpp::Named("predictions") = to_r_matrix(fold.predictions),
      Rcpp::Named("start") = Rcpp::List::create(Rcpp::Named("index") = to_one_based(beta.index),
                                                Rcpp::Named("value") = beta.value,
                                                Rcpp::Named("lambda") = fold.last.lambda));
}

}  // namespace
}  // namespace interpolasso::glue

// Each fold is a list of its held-out `rows`, from 1, and optionally its own `penalty_factor` and
// `start`. Returns for each the `predictions` of those rows, and a `start` for a longer grid.
// [[Rcpp::export(rng = false)]]
Rcpp::List cv_lasso_cpp(SEXP x, SEXP y, const Rcpp::List& options, const Rcpp::List& folds,
                        int threads, SEXP progress) {
  using namespace interpolasso;
  const auto matrix = glue::as_matrix(x);
  const auto response = glue::as_vector(y);
  const LassoOptions common = glue::as_lasso_options(options);
  // R holds the predictions, their residuals and their losses.
  require_memory(4 * static_cast<double>(matrix->rows() * common.lambda.size()),
                 "Cross-validation");
  std::vector<glue::Fold> work(folds.size());
  for (Index k = 0; k < size_of(work); ++k) {
    const Rcpp::List fold = folds[k];
    work[k].rows = glue::from_one_based(fold["rows"]);
    work[k].own = glue::as_lasso_options(fold);
  }

  Runtime runtime(threads, glue::monitor(progress));
  runtime.for_each_job(size_of(work), [&](Index k, Runtime& single) {
    glue::Fold& fold = work[k];
    LassoPath path = glue::solve_lasso(
        *matrix, response, glue::training_options(common, fold, matrix->rows()), single);
    fold.last = {path.beta.back(), path.lambda.back()};
    fold.predictions = glue::predict_rows(*matrix, fold.rows, std::move(path), single);
  });

  Rcpp::List result(work.size());
  for (Index k = 0; k < size_of(work); ++k) result[k] = glue::fold_to_r(work[k]);
  return result;
}
