// Cross-validation of a path. A fold gives its held-out rows weight 0, or is solved from a summary
// of the others, so X is never copied.
#ifndef INTERPOLASSO_VALIDATION_CROSS_VALIDATION_H_
#define INTERPOLASSO_VALIDATION_CROSS_VALIDATION_H_

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "interpolasso/base/errors.h"
#include "interpolasso/validation/fold_summaries.h"
#include "interpolasso/validation/held_out.h"

namespace interpolasso::validation {

// One fold, with what it carries from one part of a grid to the next.
struct Fold {
  Index number = 0;
  // Empty means the factors that all folds share.
  Vector penalty_factor{};
  WarmStart start{};
  Vector start_intercept{};
  // The rows of all other folds, once they have been summarised.
  std::optional<RowSummary> training{};
};

struct FoldScore {
  HeldOut held_out{};
  // The number of held-out rows that have weight.
  Index rows = 0;
  // Why the training rows lack a solution at some lambda. Empty if they have all.
  std::string failure{};
  WorkLog work{};
};

// What the folds fit, and the solvers, which are passed so that they are compiled once.
struct Estimator {
  lasso::Family family{};
  Index predictors = 1;
  // Set for squared loss with the elastic net. It then solves the path, on the response y.
  LassoSolver solve_lasso{};
  std::function<ModelPath(const Matrix&, const lasso::Family&, const ModelOptions&, Runtime&)>
      solve_model{};
  std::function<ModelPath(const Matrix&, const lasso::Family&, const ModelOptions&,
                          const ModelPath&, Runtime&)>
      relax{};
  // A solution with more columns than this gets no refit.
  double most_refit_columns = kInfinity;
};

// The rows of each fold, given each row's fold from 1 up. A row of fold 0 is never held out.
inline std::vector<Indices> rows_by_fold(const int* membership, Index count) {
  Indices sizes(*std::max_element(membership, membership + count) + 1);
  for (Index i = 0; i < count; ++i) ++sizes[membership[i]];
  std::vector<Indices> rows(sizes.size() - 1);
  for (Index k = 0; k < size_of(rows); ++k) rows[k].reserve(sizes[k + 1]);
  for (Index i = 0; i < count; ++i) {
    if (membership[i] > 0) rows[membership[i] - 1].push_back(i);
  }
  return rows;
}

class CrossValidation {
 public:
  // The options have a grid and no `dfmax`. No fold of `held_out` is empty, and for `solve_lasso`
  // they share out the rows. x and y are read in place.
  CrossValidation(const Matrix& x, const VectorView& y, ModelOptions options,
                  std::vector<Indices> held_out, Estimator estimator)
      : x_(x),
        y_(y.data(), y.size()),
        options_(std::move(options)),
        held_out_(std::move(held_out)),
        estimator_(std::move(estimator)) {
    options_.find_rank = false;
    weights_.swap(options_.weights);
    if (weights_.size() > 0) weights_ /= weights_.maxCoeff();
    const auto holds_all = [&, all = weights_.size() > 0 ? (weights_.array() > 0).count()
                                                         : x.rows()](const Indices& rows) {
      return weighted_rows(rows) == all;
    };
    if (std::any_of(held_out_.begin(), held_out_.end(), holds_all)) {
      throw InputError("One fold holds all the rows whose `weights` are above 0.");
    }
  }

  // The weights for a measure. They last as long as this object.
  WeightMap weights() const { return {weights_.data(), weights_.size()}; }

  // Gives the folds their training summaries where that pays, unless they have them. Returns the
  // summary of all rows if it made them.
  std::optional<RowSummary> summarise(std::vector<Fold>& folds, Runtime& runtime) const {
    if (!estimator_.solve_lasso || folds.empty() || folds.front().training) return std::nullopt;
    const bool tall = is_worth_summarising(x_, size_of(held_out_), options_.lambda.size());
    if (!runtime.log().chooses("fold_summaries", tall)) return std::nullopt;
    std::vector<RowSummary> summaries = training_summaries(x_, y_, weights_, held_out_, runtime);
    if (summaries.empty()) return std::nullopt;
    for (Fold& fold : folds) fold.training = std::move(summaries[fold.number]);
    return std::move(summaries.back());
  }

  // Scores the folds on the options' grid. Each is left to start from its last solution.
  std::vector<FoldScore> score(std::vector<Fold>& folds, const Scoring& scoring,
                               Runtime& runtime) const {
    std::vector<FoldScore> scores(folds.size());
    runtime.for_each_job(size_of(folds), [&](Index k, Runtime& single) {
      scores[k] = score_fold(folds[k], scoring, single);
    });
    return scores;
  }

 private:
  Index weighted_rows(const Indices& rows) const {
    if (weights_.size() == 0) return size_of(rows);
    return std::count_if(rows.begin(), rows.end(), [&](Index i) { return weights_[i] > 0; });
  }

  Vector training_weights(const Fold& fold) const {
    Vector weights = weights_;
    if (weights.size() == 0) weights.setOnes(x_.rows());
    for (const Index i : held_out_[fold.number]) weights[i] = 0;
    return weights;
  }

  ModelPath solve_squared(const Fold& fold, ModelOptions& options, Runtime& runtime) const {
    const bool summarised = fold.training && is_well_conditioned(*fold.training);
    runtime.log().note(summarised ? "fold_summaries" : "fold_rows");
    if (!summarised) options.weights = training_weights(fold);
    LassoPath found = summarised ? solve_summary(*fold.training, x_.rows(), options,
                                                 estimator_.solve_lasso, runtime)
                                 : estimator_.solve_lasso(x_, y_, options, runtime);
    ModelPath path{std::move(found.lambda), std::move(found.kkt),         {},
                   std::move(found.beta),   std::move(found.mean_square), found.null_mean_square};
    for (const double value : found.intercept)
      path.intercept.emplace_back(Vector::Constant(1, value));
    return path;
  }

  // Training rows can lack a solution that all rows have, as when they are separable. The path is
  // then the longest start of the grid that has solutions, and `failure` says why.
  ModelPath solve_model(const Fold& fold, ModelOptions& options, std::string& failure,
                        Runtime& runtime) const {
    runtime.log().note("fold_rows");
    options.weights = training_weights(fold);
    const Vector& grid = options_.lambda;
    ModelPath longest;
    for (Index solved = 0, length = grid.size(), too_long = length + 1; length > solved;) {
      options.lambda = grid.head(length);
      try {
        longest = estimator_.solve_model(x_, estimator_.family, options, runtime);
        solved = length;
      } catch (const InputError& error) {
        failure = error.what();
        too_long = length;
      }
      // Most often only lambda = 0 has none.
      const bool failed_at_zero = too_long == length && grid[length - 1] == 0;
      length = failed_at_zero ? length - 1 : (solved + too_long) / 2;
    }
    return longest;
  }

  ModelPath relax(const Fold& fold, ModelOptions& options, ModelPath path, Runtime& runtime) const {
    Indices too_large;
    for (Index l = 0; l < size_of(path.beta); ++l) {
      if (size_of(path.beta[l].index) <= estimator_.most_refit_columns) continue;
      std::set<Index> columns;
      for (const Index j : path.beta[l].index) columns.insert(j % x_.cols());
      if (size_of(columns) <= estimator_.most_refit_columns) continue;
      too_large.push_back(l);
      path.beta[l] = {};
    }
    options.weights = training_weights(fold);
    ModelPath refits = estimator_.relax(x_, estimator_.family, options, path, runtime);
    for (const Index l : too_large) refits.mean_deviance[l] = kMissing;
    return refits;
  }

  FoldScore score_fold(Fold& fold, const Scoring& scoring, Runtime& runtime) const {
    const Indices& rows = held_out_[fold.number];
    FoldScore result{{}, weighted_rows(rows)};
    ModelOptions options = options_;
    if (fold.penalty_factor.size() > 0) options.penalty_factor = fold.penalty_factor;
    options.start = fold.start;
    options.start_intercept = fold.start_intercept;
    ModelPath path = estimator_.solve_lasso ? solve_squared(fold, options, runtime)
                                            : solve_model(fold, options, result.failure, runtime);
    ModelPath refits;
    if (!path.beta.empty()) {
      fold.start = {path.beta.back(), path.lambda.back()};
      fold.start_intercept = path.intercept.back();
      if (scoring.gamma.size() > 1) refits = relax(fold, options, path, runtime);
    }
    result.work = runtime.log();
    result.held_out =
        HeldOutScorer(scoring, rows, options_.offset, options_.lambda.size(), estimator_.predictors)
            .score(x_, std::move(path), std::move(refits), runtime);
    return result;
  }

  const Matrix& x_;
  Eigen::Map<const Vector> y_;
  // Without the weights, so that a copy is cheap.
  ModelOptions options_;
  // Empty, or at most 1, since their sum as given may overflow.
  Vector weights_;
  std::vector<Indices> held_out_;
  Estimator estimator_;
};

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_CROSS_VALIDATION_H_
