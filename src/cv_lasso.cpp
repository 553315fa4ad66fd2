// Cross-validation of the Lasso. A fold gives its held-out rows weight 0, or is solved from a
// summary of the others, so X is never copied.
#include "glue.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "interpolasso/design/fitted_values.h"
#include "interpolasso/validation/fold_summaries.h"
#include "interpolasso/validation/held_out_loss.h"
#include "lasso.h"

namespace interpolasso::glue {
namespace {

using validation::HeldOutLoss;
using validation::Measure;
using validation::row_values;

// What all folds share.
struct Task {
  std::unique_ptr<Matrix> x;
  Eigen::Map<const Vector> y;
  // Without the weights, so that a copy is cheap.
  LassoOptions options;
  // Empty, or at most 1, since their sum as given may overflow.
  Vector weights;
  std::vector<Indices> held_out;
  // One for each fold, or none.
  std::vector<RowSummary> training;
};

struct Fold {
  Index number;
  // Only its penalty factors and its start are read.
  LassoOptions own;
  HeldOutLoss loss;
  // Empty unless they are kept.
  Block predictions{};
  WarmStart last{};
  WorkLog work{};
};

Task read_task(SEXP x, SEXP y, const Rcpp::List& options) {
  Task task{as_matrix(x), as_vector(y), as_lasso_options(options), {}, {}, {}};
  task.options.find_rank = false;
  task.weights.swap(task.options.weights);
  if (task.weights.size() > 0) task.weights /= task.weights.maxCoeff();
  return task;
}

std::vector<Indices> rows_by_fold(const Rcpp::IntegerVector& membership) {
  Indices counts(*std::max_element(membership.begin(), membership.end()));
  for (const int number : membership) ++counts[number - 1];
  std::vector<Indices> rows(counts.size());
  for (Index k = 0; k < size_of(rows); ++k) rows[k].reserve(counts[k]);
  for (Index i = 0; i < membership.size(); ++i) rows[membership[i] - 1].push_back(i);
  return rows;
}

void require_training_weight(const Task& task) {
  const auto has_weight = [&](const Indices& rows) {
    return task.weights.size() == 0 || row_values(task.weights, rows).maxCoeff() > 0;
  };
  if (std::count_if(task.held_out.begin(), task.held_out.end(), has_weight) < 2) {
    throw InputError("One fold holds all the rows whose `weights` are above 0.");
  }
}

LassoPath solve_fold(const Task& task, const Fold& fold, Runtime& runtime) {
  LassoOptions options = task.options;
  if (fold.own.penalty_factor.size() > 0) options.penalty_factor = fold.own.penalty_factor;
  options.start = fold.own.start;
  if (!task.training.empty() && validation::is_well_conditioned(task.training[fold.number])) {
    runtime.log().note("fold_summaries");
    return validation::solve_summary(task.training[fold.number], task.x->rows(), options,
                                     solve_lasso, runtime);
  }
  runtime.log().note("fold_rows");
  options.weights = task.weights;
  if (options.weights.size() == 0) options.weights.setOnes(task.x->rows());
  for (const Index i : task.held_out[fold.number]) options.weights[i] = 0;
  return solve_lasso(*task.x, task.y, options, runtime);
}

// Calls visit(part, first, scores) until each of `rows` has had its score from each solution.
// The scores are those of the rows `part`, from the solution `first` on.
template <typename Visit>
void predict_rows(const Matrix& x, const Indices& rows, const LassoPath& path, Runtime& runtime,
                  const Visit& visit) {
  const Index solutions = size_of(path.beta);
  const SparseVectors betas = addresses_of(path.beta);
  Block scores;
  if (x.stored() >= static_cast<double>(x.cols() * size_of(rows))) {
    const Indices used = support_union(betas);
    Indices place(x.cols());
    for (Index k = 0; k < size_of(used); ++k) place[used[k]] = k;
    const auto score = [&](const Indices& part, const Matrix& block) {
      scores.resize(block.rows(), solutions);
      predict(block, path.intercept.data(), betas, place, scores, runtime);
      visit(part, 0, scores);
    };
    return validation::for_each_row_block(x, rows, used, solutions, runtime, score);
  }
  // X is so sparse that all its rows hold less than a dense copy of these would.
  constexpr Index kRun = 8;
  Block all(x.rows(), std::min(kRun, solutions));
  for (Index first = 0; first < solutions; first += kRun) {
    const Index end = std::min(first + kRun, solutions);
    predict(x, &path.intercept[first], {betas.begin() + first, betas.begin() + end}, {},
            all.leftCols(end - first), runtime);
    scores.resize(size_of(rows), end - first);
    for (Index k = 0; k < scores.cols(); ++k) scores.col(k) = row_values(all.col(k), rows);
    visit(rows, first, scores);
  }
}

void run_fold(const Task& task, bool keep, Fold& fold, Runtime& runtime) {
  const Indices& rows = task.held_out[fold.number];
  const LassoPath path = solve_fold(task, fold, runtime);
  fold.last = {path.beta.back(), path.lambda.back()};
  fold.work = runtime.log();
  if (keep) fold.predictions.resize(size_of(rows), size_of(path.beta));
  const auto score = [&](const Indices& part, Index first, const Block& scores) {
    fold.loss.add(row_values(task.y, part), row_values(task.weights, part), scores, first);
    if (!keep) return;
    const Index top = std::lower_bound(rows.begin(), rows.end(), part.front()) - rows.begin();
    fold.predictions.block(top, first, scores.rows(), scores.cols()) = scores;
  };
  predict_rows(*task.x, rows, path, runtime, score);
}

Rcpp::List fold_to_r(const Fold& fold) {
  using Rcpp::Named;
  const SparseVector& beta = fold.last.beta;
  return Rcpp::List::create(
      Named("mean") = to_r(fold.loss.mean()), Named("variance") = to_r(fold.loss.variance()),
      Named("weight") = fold.loss.weight(), Named("rows") = static_cast<double>(fold.loss.rows()),
      Named("predictions") = to_r_matrix(fold.predictions), Named("work") = to_r(fold.work),
      Named("start") =
          Rcpp::List::create(Named("index") = to_one_based(beta.index), Named("value") = beta.value,
                             Named("lambda") = fold.last.lambda));
}

}  // namespace
}  // namespace interpolasso::glue

// `membership` gives each row's fold, from 1, and leaves none empty. Each of `folds` is a list of
// such a `number`, and optionally its own `penalty_factor` and `start`. Returns for each the parts
// of its HeldOutLoss, with `keep` its `predictions`, its `work`, and a `start` for a longer grid.
// [[Rcpp::export(rng = false)]]
Rcpp::List cv_lasso_cpp(const Rcpp::List& folds, SEXP x, SEXP y,
                        const Rcpp::IntegerVector& membership, const Rcpp::List& options,
                        const std::string& measure, bool keep, int threads, SEXP progress) {
  using namespace interpolasso;
  glue::Task task = glue::read_task(x, y, options);
  task.held_out = glue::rows_by_fold(membership);
  glue::require_training_weight(task);
  const Index solutions = task.options.lambda.size();
  const glue::HeldOutLoss loss(
      measure == "mae" ? glue::Measure::kAbsoluteError : glue::Measure::kSquaredError, solutions);
  std::vector<glue::Fold> work;
  for (SEXP fold : folds) {
    const Index number = Rf_asInteger(glue::field(fold, "number"));
    work.push_back({number - 1, glue::as_lasso_options(fold), loss});
  }

  Runtime runtime = glue::steered_runtime(threads, progress);
  const bool tall = validation::is_worth_summarising(*task.x, size_of(task.held_out), solutions);
  if (runtime.log().chooses("fold_summaries", tall)) {
    task.training =
        validation::training_summaries(*task.x, task.y, task.weights, task.held_out, runtime);
  }
  runtime.for_each_job(size_of(work), [&](Index k, Runtime& single) {
    glue::run_fold(task, keep, work[k], single);
  });

  Rcpp::List result(work.size());
  for (Index k = 0; k < size_of(work); ++k) result[k] = glue::fold_to_r(work[k]);
  return result;
}

// As lasso_path_cpp() on a given grid, from a summary of the rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List summarised_path_cpp(SEXP x, SEXP y, const Rcpp::List& options, int threads) {
  using namespace interpolasso;
  const glue::Task task = glue::read_task(x, y, options);
  Runtime runtime = glue::steered_runtime(threads, R_NilValue);
  RowSummary summary = validation::empty_summary(task.x->cols());
  add_rows(summary, *task.x, task.y, task.weights, 1, runtime);
  return glue::to_r(
      validation::solve_summary(summary, task.x->rows(), task.options, glue::solve_lasso, runtime));
}
