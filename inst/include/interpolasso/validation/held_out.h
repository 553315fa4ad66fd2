// Scores a fold's path on its held-out rows, a block at a time, so that no prediction has to be
// kept. A relaxed path is scored at each blend gamma eta + (1 - gamma) eta_refit.
#ifndef INTERPOLASSO_VALIDATION_HELD_OUT_H_
#define INTERPOLASSO_VALIDATION_HELD_OUT_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/path/model_options.h"
#include "interpolasso/validation/measure.h"
#include "interpolasso/validation/predictors.h"

namespace interpolasso::validation {

struct Scoring {
  Measure measure;
  // The first is 1, the path itself.
  std::vector<double> gamma{1};
  bool keep_predictions = false;
};

// Blend g of solution l has the place g + l G. It is NaN where it does not exist.
struct HeldOut {
  std::vector<Score> scores{};
  // A row for each held-out row, and K columns for each place. Empty unless they are kept.
  Block predictions{};
};

class HeldOutScorer {
 public:
  // `offset` is empty or has all rows. The grid has `solutions` values, and the model K predictors.
  HeldOutScorer(const Scoring& scoring, const Indices& rows, const Block& offset, Index solutions,
                Index predictors)
      : scoring_(scoring), rows_(rows), offset_(offset), predictors_(predictors) {
    const Index places = solutions * size_of(scoring.gamma);
    result_.scores.assign(places, {0, kMissing, kMissing});
    if (!scoring.keep_predictions) return;
    result_.predictions.setConstant(size_of(rows), places * predictors, kMissing);
  }

  // The path may end before the grid does. `refits` is empty unless there is a gamma below 1.
  HeldOut score(const Matrix& x, ModelPath path, ModelPath refits, Runtime& runtime) && {
    const Predictors all = join(std::move(path), std::move(refits), x.cols());
    const Reach reach = scoring_.measure.reach;
    const Indices every = index_range(reach == Reach::kAllRows ? x.rows() : 0);
    if (reach != Reach::kAnyRows) scorer_ = scoring_.measure.on_rows(rows_);
    const auto visit = [&](const Indices& part, Index first, Block& eta) {
      if (reach == Reach::kAnyRows) scorer_ = scoring_.measure.on_rows(part);
      if (offset_.size() > 0)
        eta += row_block(offset_, part).replicate(1, eta.cols() / predictors_);
      for (Index k = 0; k * all.width < eta.cols(); ++k) {
        add_solution(part, first + k, eta.middleCols(k * all.width, all.width));
        runtime.poll();
      }
    };
    predict_rows(x, every.empty() ? rows_ : every, reach != Reach::kAnyRows, all, runtime, visit);
    return std::move(result_);
  }

 private:
  // Each solution's predictors, and then its refit's.
  Predictors join(ModelPath path, ModelPath refits, Index p) {
    const bool relaxed = !refits.beta.empty();
    Predictors all{relaxed ? 2 * predictors_ : predictors_};
    for (Index l = 0; l < size_of(path.beta); ++l) {
      all.append(path.intercept[l], std::move(path.beta[l]), p);
      if (relaxed) all.append(refits.intercept[l], std::move(refits.beta[l]), p);
      const bool has_refit = relaxed && !std::isnan(refits.mean_deviance[l]);
      blends_.push_back(has_refit ? size_of(scoring_.gamma) : 1);
      std::fill_n(result_.scores.begin() + l * size_of(scoring_.gamma), blends_.back(), Score());
    }
    return all;
  }

  void add_solution(const Indices& part, Index solution, const BlockView& eta) {
    const Index place = solution * size_of(scoring_.gamma);
    add(part, place, eta.leftCols(predictors_));
    for (Index g = 1; g < blends_[solution]; ++g) {
      const double gamma = scoring_.gamma[g];
      blend_ = gamma * eta.leftCols(predictors_) + (1 - gamma) * eta.rightCols(predictors_);
      add(part, place + g, blend_);
    }
  }

  void add(const Indices& part, Index place, const BlockView& eta) {
    pool(result_.scores[place], scorer_(eta));
    if (!scoring_.keep_predictions) return;
    auto kept = result_.predictions.middleCols(place * predictors_, predictors_);
    if (scoring_.measure.reach == Reach::kAllRows) {
      kept = row_block(eta, rows_);
    } else {
      const Index top = std::lower_bound(rows_.begin(), rows_.end(), part.front()) - rows_.begin();
      kept.middleRows(top, eta.rows()) = eta;
    }
  }

  const Scoring& scoring_;
  const Indices& rows_;
  const Block& offset_;
  Index predictors_;
  // How many of each solution's blends exist.
  Indices blends_;
  Scorer scorer_;
  Block blend_;
  HeldOut result_;
};

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_HELD_OUT_H_
