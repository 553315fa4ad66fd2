// Cross-validation of the Lasso. A fold gives its held-out rows weight 0, or is solved from a
// summary of the others, so X is never copied.
#ifndef INTERPOLASSO_VALIDATION_CROSS_VALIDATION_H_
#define INTERPOLASSO_VALIDATION_CROSS_VALIDATION_H_

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/base/tuning.h"
#include "interpolasso/design/fitted_values.h"
#include "interpolasso/validation/fold_summaries.h"
#include "interpolasso/validation/held_out_loss.h"

namespace interpolasso::validation {

// One fold, with what it carries from one part of a grid to the next.
struct Fold {
  Index number = 0;
  // Empty means the factors that all folds share.
  Vector penalty_factor{};
  WarmStart start{};
  // The rows of all other folds, once they have been summarised.
  std::optional<RowSummary> training{};
};

struct FoldScore {
  HeldOutLoss loss;
  // A row for each held-out row. Empty unless they are kept.
  Block predictions{};
  WorkLog work{};
};

// The rows of each fold, given each row's fold from `first` up.
inline std::vector<Indices> rows_by_fold(const int* membership, Index count, int first) {
  Indices sizes(*std::max_element(membership, membership + count) - first + 1);
  for (Index i = 0; i < count; ++i) ++sizes[membership[i] - first];
  std::vector<Indices> rows(sizes.size());
  for (Index k = 0; k < size_of(rows); ++k) rows[k].reserve(sizes[k]);
  for (Index i = 0; i < count; ++i) rows[membership[i] - first].push_back(i);
  return rows;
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
    return for_each_row_block(x, rows, used, solutions, runtime, score);
  }
  // X is so sparse that all its rows hold less than a dense copy of these would.
  Block all(x.rows(), std::min(tuning::kSparseFoldRun, solutions));
  for (Index first = 0; first < solutions; first += tuning::kSparseFoldRun) {
    const Index end = std::min(first + tuning::kSparseFoldRun, solutions);
    predict(x, &path.intercept[first], {betas.begin() + first, betas.begin() + end}, {},
            all.leftCols(end - first), runtime);
    scores.resize(size_of(rows), end - first);
    for (Index k = 0; k < scores.cols(); ++k) scores.col(k) = row_values(all.col(k), rows);
    visit(rows, first, scores);
  }
}

class CrossValidation {
 public:
  // `held_out` shares out the rows, and leaves no fold empty. x and y are read in place.
  CrossValidation(const Matrix& x, const VectorView& y, LassoOptions options,
                  std::vector<Indices> held_out, LassoSolver solve_lasso)
      : x_(x),
        y_(y.data(), y.size()),
        options_(std::move(options)),
        held_out_(std::move(held_out)),
        solve_lasso_(std::move(solve_lasso)) {
    options_.find_rank = false;
    weights_.swap(options_.weights);
    if (weights_.size() > 0) weights_ /= weights_.maxCoeff();
    const auto has_weight = [&](const Indices& rows) {
      return weights_.size() == 0 || row_values(weights_, rows).maxCoeff() > 0;
    };
    if (std::count_if(held_out_.begin(), held_out_.end(), has_weight) < 2) {
      throw InputError("One fold holds all the rows whose `weights` are above 0.");
    }
  }

  // Gives the folds their training summaries where that pays, unless they have them. Returns the
  // summary of all rows if it made them.
  std::optional<RowSummary> summarise(std::vector<Fold>& folds, Runtime& runtime) const {
    if (folds.empty() || folds.front().training) return std::nullopt;
    const bool tall = is_worth_summarising(x_, size_of(held_out_), options_.lambda.size());
    if (!runtime.log().chooses("fold_summaries", tall)) return std::nullopt;
    std::vector<RowSummary> summaries = training_summaries(x_, y_, weights_, held_out_, runtime);
    if (summaries.empty()) return std::nullopt;
    for (Fold& fold : folds) fold.training = std::move(summaries[fold.number]);
    return std::move(summaries.back());
  }

  // Scores the folds on the options' grid. Each is left to start from its last solution.
  std::vector<FoldScore> score(std::vector<Fold>& folds, Measure measure, bool keep_predictions,
                               Runtime& runtime) const {
    std::vector<FoldScore> scores(folds.size(), {HeldOutLoss(measure, options_.lambda.size())});
    runtime.for_each_job(size_of(folds), [&](Index k, Runtime& single) {
      score_fold(folds[k], keep_predictions, scores[k], single);
    });
    return scores;
  }

 private:
  LassoPath solve(const Fold& fold, Runtime& runtime) const {
    LassoOptions options = options_;
    if (fold.penalty_factor.size() > 0) options.penalty_factor = fold.penalty_factor;
    options.start = fold.start;
    if (fold.training && is_well_conditioned(*fold.training)) {
      runtime.log().note("fold_summaries");
      return solve_summary(*fold.training, x_.rows(), options, solve_lasso_, runtime);
    }
    runtime.log().note("fold_rows");
    options.weights = weights_;
    if (options.weights.size() == 0) options.weights.setOnes(x_.rows());
    for (const Index i : held_out_[fold.number]) options.weights[i] = 0;
    return solve_lasso_(x_, y_, options, runtime);
  }

  void score_fold(Fold& fold, bool keep, FoldScore& result, Runtime& runtime) const {
    const Indices& rows = held_out_[fold.number];
    const LassoPath path = solve(fold, runtime);
    fold.start = {path.beta.back(), path.lambda.back()};
    result.work = runtime.log();
    if (keep) result.predictions.resize(size_of(rows), size_of(path.beta));
    const auto add = [&](const Indices& part, Index first, const Block& scores) {
      result.loss.add(row_values(y_, part), row_values(weights_, part), scores, first);
      if (!keep) return;
      const Index top = std::lower_bound(rows.begin(), rows.end(), part.front()) - rows.begin();
      result.predictions.block(top, first, scores.rows(), scores.cols()) = scores;
    };
    predict_rows(x_, rows, path, runtime, add);
  }

  const Matrix& x_;
  Eigen::Map<const Vector> y_;
  // Without the weights, so that a copy is cheap.
  LassoOptions options_;
  // Empty, or at most 1, since their sum as given may overflow.
  Vector weights_;
  std::vector<Indices> held_out_;
  LassoSolver solve_lasso_;
};

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_CROSS_VALIDATION_H_
