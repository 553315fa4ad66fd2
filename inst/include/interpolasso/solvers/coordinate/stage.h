// One stage of iterative refinement: base <- base + the correction that single precision finds.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_STAGE_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_STAGE_H_

#include <algorithm>
#include <limits>

#include "interpolasso/solvers/coordinate/correction.h"
#include "interpolasso/solvers/coordinate/iteration.h"

namespace interpolasso::lasso::coordinate {

enum class StageEnd { kAtAim, kAtPrecision, kOutOfTime };

class Stages {
 public:
  Stages(const Problem& problem, const WorkingSet& set)
      : problem_(problem), set_(set), correction_(problem, set) {}

  // Each batch of lambdas has as long as the exact engine would need to take over.
  void begin_batch() {
    spent_ = 0;
    tested_ = false;
  }

  // Aims at a kkt of `aim` within the working set. Starts from `guess`, unless that is empty. The
  // base's correlations are then out of date.
  StageEnd run(Base& base, const Block& guess, double aim) {
    if (set_.size() == 0) return StageEnd::kAtAim;
    correction_.pose(base);
    iteration_.reset(correction_.objective(), set_.packed());
    iteration_.start_at(guess.rows(), [&](Index k, Line& x) {
      for (Index lane = 0; lane < guess.cols(); ++lane) {
        x.lane[lane] = correction_.to_x(k, guess(k, lane) - base.beta(k, lane));
      }
      return (values(x) != 0).any();
    });
    const StageEnd end = iterate(correction_.strict_level(aim * base.lambda), base.lambda[0]);
    correction_.apply(iteration_.x(), base.beta);
    return base.beta.allFinite() ? end : StageEnd::kOutOfTime;
  }

 private:
  // The exact engine would form the working set's Gram matrix, and invert it.
  double affordable_steps() const {
    const auto m = static_cast<double>(set_.size());
    const double takeover = gram_cost(*problem_.quadratic, m) + m * m * m;
    const double lines = m + static_cast<double>(set_.packed().image_rows());
    return tuning::kLeastSteps + takeover / (set_.packed().cost() + tuning::kLineCost * lines);
  }

  StageEnd iterate(const Line& aim, double lambda) {
    const double share = 1 / affordable_steps();
    const auto noise = values(correction_.noise());
    float least = std::numeric_limits<float>::infinity();
    Index stalled = 0;
    // The size of the moves that the image holds.
    LineValues imaged;
    spent_ += tuning::kStepsPerStage * share;
    for (Index steps = 1; spent_ < 1; ++steps, spent_ += share) {
      if (steps == tuning::kQuickSteps && !tested_ && !coupled_) {
        tested_ = true;
        coupled_ = are_coupled(problem_, set_.columns(), lambda);
      }
      if (coupled_) iteration_.shuffle_and_damp();
      const kernels::Cycle met = iteration_.cycle_twice();
      const auto violation = values(met.violation);
      // Each lane's violation over what is enough, and over what single precision can resolve.
      const auto ratio = [](const LineValues& size, const LineValues& level) {
        return LineValues((size > 0).select(size / level, 0));
      };
      // Moves that are too small for x to hold would pass for none.
      const LineValues unseen = rounding::kFloatResolution * values(met.distance);
      const LineValues to_aim = ratio(values(met.strict_violation).max(unseen), values(aim))
                                    .min(ratio(violation.max(unseen), noise));
      const LineValues to_end =
          to_aim.min(ratio(violation, tuning::kStageDepth * values(met.distance)));
      const float worst = to_end.maxCoeff();
      stalled = worst < least ? 0 : stalled + 1;
      least = std::min(least, worst);
      if (worst <= 1 || stalled > tuning::kStalledSteps) {
        return (to_aim <= 1).all() ? StageEnd::kAtAim : StageEnd::kAtPrecision;
      }
      // The moves of a lane that is well past its end would soon be rounding noise.
      const LineValues moving = (to_end > tuning::kSettledShare).cast<float>();
      iteration_.extrapolate(moving);
      if (steps == 1) imaged = values(met.distance);
      if ((violation < tuning::kImagedFall * moving * imaged).any()) {
        iteration_.absorb_image();
        imaged = violation;
      }
      problem_.runtime().poll();
    }
    return StageEnd::kOutOfTime;
  }

  const Problem& problem_;
  const WorkingSet& set_;
  Correction correction_;
  Iteration iteration_;
  // The share of affordable_steps() that this batch has used.
  double spent_ = 0;
  // What are_coupled() has found, and whether this batch has asked it.
  bool coupled_ = false, tested_ = false;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_STAGE_H_
