// The relaxed fit: for each solution of a path, the unpenalised fit of its active columns. A lane
// at lambda = 0 makes each, with the other columns of the working set excluded.
#ifndef INTERPOLASSO_PATH_RELAXED_PATH_H_
#define INTERPOLASSO_PATH_RELAXED_PATH_H_

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "interpolasso/path/model_path.h"

namespace interpolasso {

namespace lasso {

class Refits {
 public:
  Refits(const ModelSetup& setup, const newton::Model& model, const ModelPath& path)
      : setup_(setup),
        model_(model),
        path_(path),
        width_(std::min(most_lanes(model), size_of(path.beta))),
        batch_(model, width_) {
    for (const SparseVector& beta : path.beta) supports_.push_back(setup.columns_of(beta));
  }

  ModelPath solve() {
    for (Index next = 0; next < size_of(supports_); next = size_of(refits_.beta)) {
      model_.runtime().report(static_cast<double>(next) / static_cast<double>(supports_.size()));
      if (is_repeat(next)) {
        repeat_last();
      } else if (is_hopeless(next)) {
        append_none();
      } else {
        solve_batch(next);
      }
    }
    refits_.lambda = path_.lambda;
    return std::move(refits_);
  }

 private:
  static bool includes(const Indices& all, const Indices& some) {
    return std::includes(all.begin(), all.end(), some.begin(), some.end());
  }

  bool is_repeat(Index k) const { return k > 0 && supports_[k] == supports_[k - 1]; }

  // Columns that separate the data still do so among others.
  bool is_hopeless(Index k) const {
    return size_of(supports_[k]) > setup_.design.rank_bound() ||
           (!separating_.empty() && includes(supports_[k], separating_));
  }

  void repeat_last() {
    refits_.kkt.push_back(refits_.kkt.back());
    refits_.mean_deviance.push_back(refits_.mean_deviance.back());
    refits_.intercept.push_back(refits_.intercept.back());
    refits_.beta.push_back(refits_.beta.back());
  }

  void append_none() {
    constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
    refits_.kkt.push_back(kNone);
    refits_.mean_deviance.push_back(kNone);
    refits_.intercept.emplace_back(Vector::Constant(setup_.predictors(), kNone));
    refits_.beta.emplace_back();
  }

  static bool holds(const Indices& support, Index column) {
    return column == newton::kOnes || std::binary_search(support.begin(), support.end(), column);
  }

  void choose_working_set(const Indices& solutions) {
    Indices columns, blocks;
    for (const Index k : solutions)
      columns.insert(columns.end(), supports_[k].begin(), supports_[k].end());
    sort_uniquely(columns);
    batch_.metrics.grow_older();
    if (!batch_.metrics.serves_on(size_of(solutions), size_of(columns) * setup_.predictors())) {
      batch_.metrics.discard();
      set_ = std::make_unique<newton::WorkingSet>(model_, Indices());
    }
    for (Index c = 0; c < model_.size(); ++c) {
      if (!set_->holds(c) && holds(columns, model_.coordinates[c].column)) blocks.push_back(c);
    }
    set_->admit(blocks);
  }

  newton::Lane start_lane(Index k) const {
    auto net = std::make_unique<ElasticNet>(*set_->penalty().as_elastic_net());
    for (Index slot = 0; slot < set_->size(); ++slot) {
      if (!holds(supports_[k], set_->in_slot(slot).column)) net->exclude(slot);
    }
    Vector beta = Vector::Zero(model_.size());
    setup_.rescale(model_, path_.beta[k], path_.intercept[k], beta);
    newton::Lane lane(*set_, {0, setup_.options.tol}, std::move(net));
    lane.start_at(pick(beta, set_->coordinates()));
    return lane;
  }

  void solve_batch(Index first) {
    using newton::Outcome;
    Indices solutions;
    for (Index k = first; k < size_of(supports_) && size_of(solutions) < width_ && !is_hopeless(k);
         ++k) {
      if (!is_repeat(k)) solutions.push_back(k);
    }
    choose_working_set(solutions);
    std::vector<newton::Lane> lanes;
    for (const Index k : solutions) lanes.push_back(start_lane(k));
    std::vector<Outcome> outcomes = batch_.run(*set_, lanes, nullptr);
    // If some columns have a fit, so has any part of them.
    const Indices* fitted = nullptr;
    for (Index l = size_of(lanes) - 1; l >= 0; --l) {
      const Indices& support = supports_[solutions[l]];
      if (fitted != nullptr && includes(*fitted, support)) continue;
      outcomes[l] = confirmed(*set_, lanes[l], outcomes[l]);
      if (outcomes[l] == Outcome::kCertified) fitted = &support;
      if (outcomes[l] == Outcome::kUnbounded) separating_ = support;
    }
    for (Index l = 0; l < size_of(lanes); ++l) {
      while (size_of(refits_.beta) < solutions[l]) repeat_last();
      outcomes[l] == Outcome::kCertified ? append_lane(setup_, *set_, lanes[l], refits_)
                                         : append_none();
    }
  }

  const ModelSetup& setup_;
  const newton::Model& model_;
  const ModelPath& path_;
  std::vector<Indices> supports_;
  // The columns that were last found to have no fit.
  Indices separating_;
  Index width_;
  newton::Batch batch_;
  std::unique_ptr<newton::WorkingSet> set_;
  ModelPath refits_;
};

}  // namespace lasso

// The refits of a path that has this family and these options. A solution has none if its columns
// outnumber the rows, if their likelihood has no maximum, or if that could not be certified.
inline ModelPath relaxed_path(const Matrix& x, const lasso::Family& family,
                              const ModelOptions& options, const ModelPath& path,
                              Runtime& runtime) {
  const lasso::ModelSetup setup(x, family, options, runtime);
  const lasso::NullFit null(setup);
  lasso::newton::Model model = setup.ungrouped_model();
  null.set_units(model);
  ModelPath refits = lasso::Refits(setup, model, path).solve();
  refits.null_mean_deviance = 2 * null.loss();
  return refits;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_PATH_RELAXED_PATH_H_
