// Cross-validation of a path, for R.
#include "glue.h"

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "family.h"
#include "interpolasso/validation/cross_validation.h"
#include "lasso.h"
#include "measures.h"
#include "model.h"
#include "stream.h"

using namespace interpolasso;
using Rcpp::Named;
using validation::Fold;
using validation::FoldScore;

namespace {

Fold as_fold(SEXP list, Index columns) {
  LassoOptions own = glue::as_lasso_options(list);
  Fold fold{Rf_asInteger(glue::field(list, "number")) - 1, std::move(own.penalty_factor),
            std::move(own.start),
            glue::as_vector(glue::field(glue::field(list, "start"), "intercept"))};
  SEXP training = glue::field(list, "training");
  if (training != R_NilValue) fold.training = glue::as_summary(training, columns);
  return fold;
}

Rcpp::List fold_to_r(const Fold& fold, const FoldScore& score) {
  const SparseVector& beta = fold.start.beta;
  return Rcpp::List::create(
      Named("scores") = glue::to_r(score.held_out.scores),
      Named("rows") = static_cast<double>(score.rows),
      Named("predictions") = glue::to_r_matrix(score.held_out.predictions),
      Named("failure") = score.failure, Named("work") = glue::to_r(score.work),
      Named("start") =
          Rcpp::List::create(Named("index") = glue::to_one_based(beta.index),
                             Named("value") = beta.value, Named("lambda") = fold.start.lambda,
                             Named("intercept") = glue::to_r(fold.start_intercept)),
      Named("training") = R_NilValue, Named("whole") = R_NilValue);
}

validation::Estimator as_estimator(SEXP model, SEXP y, bool relaxed) {
  const bool plain = Rf_asLogical(glue::field(model, "plain")) == 1;
  // A family copies y, which the plain solver can do without.
  return {plain && !relaxed ? nullptr : glue::as_family(glue::field(model, "spec"), y),
          Rf_asInteger(glue::field(model, "predictors")),
          plain ? glue::solve_lasso : nullptr,
          glue::solve_model,
          glue::relax_model,
          Rf_asReal(glue::field(model, "maxp"))};
}

}  // namespace

// `membership` gives each row's fold, from 1, or 0 for none, and leaves no fold empty. Each of
// `folds` is a list of such a `number`, and optionally its own `penalty_factor`, `start` and
// `training` summary. `model` has the `spec` of its loss, its number of `predictors`, `maxp`, and
// whether it is the `plain` Gaussian one. `scoring` has the `measure`, `gamma` and `keep`.
//
// Returns for each fold the parts of its FoldScore, and a `start` for a longer grid. If `options`
// has `may_grow` and summaries were made, each fold also has its `training` summary, and fold 1 has
// that of the `whole`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cv_lasso_cpp(const Rcpp::List& folds, SEXP x, SEXP y,
                        const Rcpp::IntegerVector& membership, const Rcpp::List& options,
                        const Rcpp::List& model, const Rcpp::List& scoring, int threads,
                        SEXP progress) {
  const std::unique_ptr<Matrix> matrix = glue::as_matrix(x);
  const Rcpp::List spec = glue::field(model, "spec");
  const auto gamma = Rcpp::as<std::vector<double>>(glue::field(scoring, "gamma"));
  const validation::CrossValidation task(
      *matrix, glue::as_vector(y), glue::as_model_options(options, matrix->rows()),
      validation::rows_by_fold(membership.begin(), membership.size()),
      as_estimator(model, y, gamma.size() > 1));
  const validation::Scoring how{
      glue::as_measure(glue::field(scoring, "measure"), spec, y, task.weights()), gamma,
      Rf_asLogical(glue::field(scoring, "keep")) == 1};
  std::vector<Fold> share;
  for (SEXP fold : folds) share.push_back(as_fold(fold, matrix->cols()));

  Runtime runtime = glue::steered_runtime(glue::calls_back(spec) ? 1 : threads, progress);
  const std::optional<RowSummary> whole = task.summarise(share, runtime);
  const std::vector<FoldScore> scores = task.score(share, how, runtime);

  const bool may_grow = Rf_asLogical(glue::field(options, "may_grow")) == 1;
  Rcpp::List result(share.size());
  for (Index k = 0; k < size_of(share); ++k) {
    Rcpp::List fold = fold_to_r(share[k], scores[k]);
    const std::optional<RowSummary> training = std::move(share[k].training);
    if (may_grow && whole && training) {
      fold["training"] = glue::to_r(*training);
      if (share[k].number == 0) fold["whole"] = glue::to_r(*whole);
    }
    result[k] = fold;
  }
  return result;
}

// As lasso_path_cpp() on a given grid, from the summary of n rows of p columns. It holds the
// weights, so `options` has none.
// [[Rcpp::export(rng = false)]]
Rcpp::List summarised_path_cpp(const Rcpp::List& summary, double n, int p,
                               const Rcpp::List& options, int threads) {
  LassoOptions given = glue::as_lasso_options(options);
  given.find_rank = false;
  Runtime runtime = glue::steered_runtime(threads, R_NilValue);
  return glue::to_r(validation::solve_summary(glue::as_summary(summary, p), static_cast<Index>(n),
                                              given, glue::solve_lasso, runtime));
}
