// The descent at one lambda. It proposes a step in the shared metric, corrected by its own secants,
// and takes it only if the true objective falls. Otherwise it backs up along the step.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_LANE_H_
#define INTERPOLASSO_SOLVERS_NEWTON_LANE_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "interpolasso/solvers/newton/metric.h"
#include "interpolasso/solvers/newton/secants.h"
#include "interpolasso/solvers/newton/tolerance.h"

namespace interpolasso::lasso::newton {

// Vectors have an entry for each slot of the working set.
struct Position {
  Vector beta, correlation, excess;
  double loss = kInfinity, objective = kInfinity;
  // The largest excess over what is allowed.
  double error = kInfinity;
};

class Lane {
 public:
  // A penalty of its `own` takes the place of the working set's, which then must not grow.
  Lane(const WorkingSet& set, Tolerance goal, std::unique_ptr<Penalty> own = nullptr)
      : set_(&set), own_(std::move(own)), tolerance_(goal) {
    set_allowed();
  }

  // The first point to try, where the loss must be finite.
  void start_at(Vector beta) {
    best_ = {};
    origin_ = best_.beta = trial_.beta = std::move(beta);
    has_trial_ = true;
  }

  // Starts from a known point, and first tries a step from a guess at the solution and its
  // correlations.
  void start_from(Position known, Vector guess, Vector correlation) {
    best_ = std::move(known);
    origin_ = best_.beta;
    measure(best_);
    trial_.beta = best_.beta;
    has_trial_ = best_.error <= 1;
    if (has_trial_) return;
    guess_ = std::move(guess);
    force_ = std::move(correlation);
    trial_.beta = guess_;
    penalty().confine(lambda(), best_.beta, trial_.beta);
  }

  double lambda() const { return tolerance_.lambda; }
  const Tolerance& tolerance() const { return tolerance_; }
  const Penalty& penalty() const { return own_ ? *own_ : set_->penalty(); }
  const Position& best() const { return best_; }
  const Vector& origin() const { return origin_; }
  const Vector& trial() const { return trial_.beta; }
  // Whether the best point is the one that was evaluated last.
  bool has_advanced() const { return has_advanced_; }
  bool is_certified() const { return has_advanced_ && best_.error <= 1; }
  bool has_trial() const { return has_trial_; }
  Index rejections() const { return rejections_; }
  // Whether the best point is on the edge of the loss's domain, to rounding.
  bool is_at_edge() const {
    const Model& model = set_->model;
    return model.loss.has_edge() &&
           model.touches_edge(set_->predict(best_.beta), terms(best_.beta));
  }

  // The step from the guess, or from the best point with no correction.
  Step plain_step(Index number) {
    const bool guesses = guess_.size() > 0;
    if (!guesses) trial_.beta = best_.beta;
    const double slack =
        std::max(rounding::kEnteringSlack, guesses ? 0 : rounding::kRoughSlack * best_.error);
    return {number,
            lambda(),
            scale,
            &penalty(),
            guesses ? &guess_ : &best_.beta,
            guesses ? &force_ : &best_.correlation,
            &trial_.beta,
            &allowed_,
            slack,
            guesses};
  }

  // The metric must take this step, and then finish_step() gives the trial.
  Step plan_step(Index number) {
    Step step = plain_step(number);
    if (secants_.empty()) return step;
    base_ = best_.beta;
    force_ = best_.excess;
    secants_.before_step(base_, force_);
    force_ += best_.correlation - best_.excess;
    penalty().add_secant(lambda(), best_.beta, base_, force_.data());
    step.from = &base_;
    step.correlation = &force_;
    return step;
  }

  void finish_step() {
    has_trial_ = true;
    backups_ = 0;
    is_corrected_ = !secants_.empty();
    if (!is_corrected_) return;
    step_ = trial_.beta - base_;
    secants_.after_step(step_);
    step_ += base_;
    penalty().confine(lambda(), trial_.beta, step_);
    trial_.beta.swap(step_);
  }

  void set_rounding_level(double level) {
    tolerance_.level = level;
    set_allowed();
  }

  // The size of the terms of a linear predictor.
  double terms(const Vector& beta) const {
    return set_->model.loss.hidden_term() + set_->norm().dot(beta.cwiseAbs());
  }

  double objective_noise() const {
    return rounding::kObjectiveNoise *
           (std::abs(best_.objective) + set_->model.null_size * terms(best_.beta));
  }

  // Takes the loss at the trial, and its correlations. An exact metric leaves nothing to learn.
  void receive(double loss, const VectorView& correlation, bool learns) {
    const bool was_guess = std::exchange(guess_, Vector()).size() > 0;
    has_trial_ = has_advanced_ = false;
    trial_.loss = loss;
    trial_.correlation = correlation;
    step_ = trial_.beta - best_.beta;
    if (!std::isfinite(loss + correlation.sum())) return reject(tuning::kShortestBackup, was_guess);
    measure(trial_);
    if (std::isinf(best_.objective)) return accept();
    // The objective's rates of fall along the step, at both ends.
    const double first = Secants::dot(step_, best_.excess),
                 last = Secants::dot(step_, trial_.excess);
    const double rise = trial_.objective - best_.objective;
    const double noise = objective_noise();
    // Near the solution, only the rates can show that the objective has fallen.
    const bool seems_lower = rise <= noise && (first + last > 0 || trial_.error < best_.error);
    if (!(rise < -noise || trial_.error <= 1 || last >= 0 || seems_lower)) {
      return reject(first > 0 ? first / (first - last) : 0, was_guess);
    }
    if (learns && !was_guess) learn(first, last);
    accept();
  }

  // Takes in new slots, given their correlations at the best point.
  void grow(const VectorView& correlation) {
    const Index size = set_->size();
    for (Vector* values : {&origin_, &best_.beta, &best_.correlation, &trial_.beta}) {
      values->conservativeResizeLike(Vector::Zero(size));
    }
    best_.correlation.tail(correlation.size()) = correlation;
    secants_.resize(size);
    set_allowed();
    measure(best_);
  }

  // For a new metric.
  void restart() {
    secants_.clear();
    scale = 1;
    has_trial_ = false;
  }

  // Poor steps may have drifted far, or jammed against an edge.
  void start_again() {
    restart();
    set_rounding_level(0);
    start_at(origin_);
  }

  // The largest excess over its unit, for coefficients with the same correlations as the best.
  double kkt(const Vector& beta) const {
    Vector excess(beta.size());
    penalty().excess(lambda(), beta, best_.correlation, excess);
    double worst = 0;
    penalty().for_each_block([&](Index b, Index first, Index count) {
      const double size =
          count == 1 ? std::abs(excess[first]) : excess.segment(first, count).norm();
      if (size > 0) worst = std::max(worst, size / tolerance_.unit(set_->model, set_->blocks()[b]));
    });
    return worst;
  }

  // How much more curvature this lane has met than the metric has.
  double scale = 1;

 private:
  void set_allowed() {
    allowed_.resize(size_of(set_->blocks()));
    for (Index b = 0; b < allowed_.size(); ++b) {
      allowed_[b] = tolerance_.allowed(set_->model, set_->blocks()[b]);
    }
    strictness_ = allowed_.cwiseInverse();
  }

  void measure(Position& at) const {
    at.objective = at.loss + (lambda() > 0 ? lambda() * penalty().value(at.beta) : 0);
    at.excess.resize(at.beta.size());
    penalty().excess(lambda(), at.beta, at.correlation, at.excess);
    if (allowed_.size() == at.excess.size()) {
      at.error = at.excess.cwiseProduct(strictness_).lpNorm<Eigen::Infinity>();
      return;
    }
    double worst = 0;
    penalty().for_each_block([&](Index b, Index first, Index count) {
      double square = 0;
      for (Index j = first; j < first + count; ++j)
        square += std::pow(at.excess[j] * strictness_[b], 2);
      worst = std::max(worst, square);
    });
    at.error = std::sqrt(worst);
  }

  void learn(double first, double last) {
    if (first > 0) {
      const double misfit = (first - last) / first / (backups_ > 0 ? share_ : 1);
      const double bounded =
          std::clamp(misfit, 1 / tuning::kLargestRescaling, tuning::kLargestRescaling);
      scale *= secants_.empty() ? bounded : std::pow(bounded, tuning::kRescalingPower);
    }
    force_ = best_.correlation - trial_.correlation;
    penalty().add_secant(lambda(), best_.beta, trial_.beta, force_.data());
    Indices stopped;
    for (Index j = 0; j < step_.size(); ++j) {
      const double at = trial_.beta[j];
      const bool rests = at == 0 || at == penalty().lower[j] || at == penalty().upper[j];
      if (rests && step_[j] != 0) stopped.push_back(j);
    }
    secants_.add(step_, force_);
    for (const Index j : stopped) {
      secants_.note_rest(j, set_->model.null_curvature * std::pow(set_->norm()[j], 2));
    }
  }

  void accept() {
    std::swap(best_, trial_);
    has_advanced_ = true;
  }

  // A plain step leads downhill, so some share of it will do. Any other gets a few tries.
  void reject(double share, bool was_guess) {
    ++rejections_;
    if (std::isinf(best_.objective)) throw ConvergenceError("The loss is not finite at the start.");
    const bool gives_up = share == 0 || backups_ == tuning::kMostCorrectedBackups;
    if (was_guess || (is_corrected_ && gives_up)) return secants_.clear();
    share = std::clamp(share, tuning::kShortestBackup, tuning::kLongestBackup);
    share_ = backups_++ == 0 ? share : share_ * share;
    trial_.beta = (best_.beta + share * step_).cwiseMax(penalty().lower).cwiseMin(penalty().upper);
    has_trial_ = true;
  }

  const WorkingSet* set_;
  std::unique_ptr<Penalty> own_;
  Tolerance tolerance_;
  // For each block, the excess that is allowed, and its inverse.
  Vector allowed_, strictness_;
  Position best_, trial_;
  Secants secants_;
  Vector origin_, guess_, base_, force_, step_;
  // How often the step has been shortened, and to what share.
  Index backups_ = 0;
  double share_ = 1;
  Index rejections_ = 0;
  bool has_trial_ = false, has_advanced_ = false;
  // Whether secants have shaped the trial.
  bool is_corrected_ = false;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_LANE_H_
