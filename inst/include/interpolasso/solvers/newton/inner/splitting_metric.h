// One Gram matrix G for all predictors, under their mean curvature. A step alternates between the
// penalty's proximal map and the inverse of G + rho I, by Peaceman and Rachford's splitting:
//
//   z = prox_h(f),   x = inverse(G + rho I) (force - f + (h + rho) z),   f += (h + rho) (x - z).
//
// An iteration is one dense product, and unlike coordinate descent it is not slowed by columns that
// share directions. With row_terms.h, each lane has its own curvature all the same.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_INNER_SPLITTING_METRIC_H_
#define INTERPOLASSO_SOLVERS_NEWTON_INNER_SPLITTING_METRIC_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "interpolasso/solvers/newton/inner/fixed_point.h"
#include "interpolasso/solvers/newton/inner/increments.h"
#include "interpolasso/solvers/newton/inner/resolvent.h"
#include "interpolasso/solvers/newton/inner/row_terms.h"
#include "interpolasso/solvers/newton/inner/spectrum.h"

namespace interpolasso::lasso::newton {

class SplittingMetric final : public Metric {
 public:
  // `has_rows` is whether it may keep a copy of the columns.
  SplittingMetric(const WorkingSet& set, const Curvature& curvature, bool has_rows,
                  Experience& experience)
      : SplittingMetric(set, mean_weights(set.model, curvature),
                        has_rows && RowTerms::can_hold(set.model, curvature) ? &curvature : nullptr,
                        experience) {}

  bool is_exact() const override {
    return model_.loss.is_quadratic() || (rows_ && rows_->seems_exact());
  }

  void grow() override {
    if (take_in()) factorise(rho_);
  }

  void centre_on(const Step& typical) override {
    bool is_stale = take_in();
    if (resolvent_.cols() == 0) return;
    const Vector stiffness = penalty_stiffness(set_, typical, curvature_);
    for (int round = 0; round < tuning::kMostShiftRounds; ++round) {
      const double rho = spectrum().balanced_shift(stiffness, model_.predictors());
      if (!is_stale && std::max(rho / rho_, rho_ / rho) < tuning::kShiftMismatch) break;
      factorise(rho);
      is_stale = false;
    }
  }

  void take(const std::vector<Step>& steps) override {
    if (rows_) rows_->follow(steps);
    increments_.pose(steps);
    solve(steps);
    if (refines()) refine(steps);
  }

 private:
  SplittingMetric(const WorkingSet& set, const Vector& weights, const Curvature* of_rows,
                  Experience& experience)
      : set_(set),
        model_(set.model),
        curvature_(weights.sum()),
        resolvent_(model_.design, weights / curvature_, of_rows != nullptr),
        position_(model_.design.cols(), -1),
        increments_(set, frame_),
        experience_(experience) {
    frame_.curvature.setConstant(curvature_);
    frame_.total.assign(model_.predictors(), frame_.curvature);
    if (of_rows != nullptr) rows_.emplace(set, weights, *of_rows);
  }

  static Vector mean_weights(const Model& model, const Curvature& curvature) {
    Vector sum = Vector::Zero(model.rows());
    for (Index k = 0; k < model.predictors(); ++k) sum += usable_weights(model, curvature, k);
    if (!model.loss.is_quadratic()) {
      sum += model.design.weigh_and_spread(tuning::kLeastSharedWeight * sum.sum() *
                                           model.design.root_weight());
    }
    const double share = model.loss.is_shift_invariant() ? tuning::kCoupledWeight : 1;
    return share / static_cast<double>(model.predictors()) * sum;
  }

  Index stride() const { return round_up(resolvent_.cols(), kGroup); }

  // Returns whether there are new columns.
  bool take_in() {
    const Penalty& penalty = set_.penalty();
    if (size_of(frame_.place) == set_.size()) return false;
    Indices columns;
    std::vector<double> factors;
    const Index intercepts = count_intercepts(set_);
    for (Index b = intercepts; b < penalty.blocks(); ++b) {
      for (Index j = penalty.start(b); j < penalty.start(b + 1); ++j) {
        const Index column = set_.in_slot(j).column;
        if (position_[column] >= 0) continue;
        position_[column] = resolvent_.cols() + size_of(columns);
        columns.push_back(column);
        factors.push_back(1 / typical_norm(set_, b));
      }
    }
    if (!columns.empty()) resolvent_.append(columns, Vector::Map(factors.data(), size_of(factors)));
    frame_.place.assign(set_.size(), 0);
    frame_.lines = stride() * model_.predictors();
    frame_.mean.resize(frame_.lines);
    for (Index j = intercepts; j < set_.size(); ++j) {
      const auto [column, predictor] = set_.in_slot(j);
      frame_.place[j] = predictor * stride() + position_[column];
      frame_.mean[frame_.place[j]] =
          filled(static_cast<float>(resolvent_.mean()[position_[column]]));
    }
    return !columns.empty();
  }

  Spectrum spectrum() const { return {model_.design.rows(), resolvent_.cols(), experience_.bulk}; }

  void factorise(double rho) {
    double fitted = 0;
    for (; !(fitted > 0) && rho < 1 / rounding::kLeastShift; rho *= rounding::kDampingGrowth) {
      fitted = resolvent_.factorise(rho_ = rho) / static_cast<double>(resolvent_.cols());
    }
    experience_.bulk = spectrum().bulk_for(rho_, fitted);
    h_ = spectrum().loss_stiffness(rho_);
  }

  // On tall data a product with G costs far less than the gradient that it saves.
  bool refines() const {
    return model_.loss.is_quadratic() &&
           static_cast<double>(model_.rows()) >
               tuning::kRefiningRows * static_cast<double>(resolvent_.cols());
  }

  void refine(std::vector<Step> steps) {
    std::vector<Vector> from(steps.size()), correlation(steps.size());
    for (int round = 0; round < tuning::kMostRefinedSteps; ++round) {
      const Block fall = times_hessian(steps);
      for (Index k = 0; k < size_of(steps); ++k) {
        correlation[k] = *steps[k].correlation - steps[k].scale * fall.col(k);
        from[k] = *steps[k].to;
        steps[k].correlation = &correlation[k];
        steps[k].from = &from[k];
      }
      increments_.pose(steps);
      if (increments_.error().maxCoeff() < 1) return;
      solve(steps);
    }
  }

  // M (to - from) for each step, in double precision.
  Block times_hessian(const std::vector<Step>& steps) const {
    const Index predictors = model_.predictors(), intercepts = count_intercepts(set_);
    const auto for_each_slot = [&](const auto& visit) {
      for (Index k = 0; k < size_of(steps); ++k) {
        for (Index j = 0; j < set_.size(); ++j) {
          const auto [column, predictor] = set_.in_slot(j);
          visit(k, j, j < intercepts ? -1 : position_[column], k * predictors + predictor);
        }
      }
    };
    const Vector norm = resolvent_.factor().cwiseInverse();
    Block moves = Block::Zero(resolvent_.cols(), size_of(steps) * predictors);
    Vector level = Vector::Zero(moves.cols());
    for_each_slot([&](Index k, Index j, Index at, Index side) {
      const double move = (*steps[k].to)[j] - (*steps[k].from)[j];
      level[side] += at < 0 ? move : resolvent_.mean()[at] * (moves(at, side) = move * norm[at]);
    });
    const Block images = product(resolvent_.gram(), moves, model_.runtime());
    Block result(set_.size(), size_of(steps));
    for_each_slot([&](Index k, Index j, Index at, Index side) {
      result(j, k) = curvature_ *
                     (at < 0 ? level[side]
                             : norm[at] * (images(at, side) + resolvent_.mean()[at] * level[side]));
    });
    return result;
  }

  double depth_of(const Step& step) const {
    if (!is_exact()) return tuning::kSharedStepDepth;
    if (rows_) return newton_depth(step, increments_.reach()[step.lane]);
    return step.is_guess && !refines() ? tuning::kGuessDepth : tuning::kFloatDepth;
  }

  void solve(const std::vector<Step>& steps) {
    LineDoubles depth = LineDoubles::Ones();
    for (const Step& step : steps) depth[step.lane] = depth_of(step);
    const Index lines = frame_.lines, state = lines + (rows_ ? rows_->lines() : 0);
    constant_ = increments_.lead();
    mix(1 / rho_, increments_.force().data(), 1, constant_.data());
    shrunk_.assign(lines, {});
    experience_.anderson.reset(state, state);
    // A residual r leaves the force (G + rho I) r. The certificate feels G's largest eigenvalues
    // there, but the objective hardly does.
    const double typical = rho_ + spectrum().eigenvalue();
    const LineDoubles largest = increments_.force_norm() / typical;
    const double caution = std::max(1.0, (rho_ + resolvent_.rms_eigenvalue()) / typical);
    const LineDoubles share = depth.max(final_share(increments_.error()) / caution);
    const Convergence end =
        find_fixed_point(experience_, share, largest, model_.runtime(),
                         [&](Line* f, Line* residual) { iterate(f, residual); });
    // With equal curvatures the splitting converges on any problem.
    if (end != Convergence::kReached) h_ = rho_;
    if (end == Convergence::kDiverged) return;
    shrink(experience_.anderson.point());
    for (Index k = 0; rows_ && k < increments_.terms().first; ++k) {
      const Line* q = experience_.anderson.point() + lines + k * rows_->stride();
      increments_.push_intercept(k, rows_->on_intercept(q));
    }
    increments_.apply(steps, shrunk_.data());
  }

  // The force on the rows follows f, and so does its residual.
  void iterate(Line* f, Line* residual) {
    shrink(f);
    std::copy(constant_.begin(), constant_.end(), residual);
    mix(-1 / rho_, f, 1, residual);
    mix(1 + h_ / rho_, shrunk_.data(), 1, residual);
    if (rows_) {
      solve_with_rows(residual, f + frame_.lines, residual + frame_.lines);
    } else {
      for (Index k = 0; k < model_.predictors(); ++k) resolvent_.solve(residual + k * stride());
    }
    mix(-1, shrunk_.data(), 1, residual);
    mix(-1, increments_.lead().data(), 1, residual);
    mix(tuning::kSplittingRelaxation * (h_ + rho_), residual, 1, f);
  }

  void solve_with_rows(Line* x, Line* q, Line* fit) {
    for (Index k = 0; k < model_.predictors(); ++k) {
      const Index first = k * rows_->stride();
      resolvent_.solve(x + k * stride(), q + first, fit + first);
      if (k >= increments_.terms().first) continue;
      rows_->add_intercept(increments_.intercept_force(k) + rows_->on_intercept(q + first),
                           fit + first);
    }
    const double scale = std::sqrt((1 + tuning::kRowStiffness) / (h_ + rho_));
    rows_->update(static_cast<float>(tuning::kSplittingRelaxation), static_cast<float>(scale), fit,
                  q);
  }

  void shrink(const Line* f) {
    kernels::active().blocks.shrink(increments_.terms(), static_cast<float>(h_), f, shrunk_.data());
  }

  // y <- a x + b y.
  void mix(double a, const Line* x, double b, Line* y) const {
    interpolasso::mix(frame_.lines, a, x, b, y);
  }

  const WorkingSet& set_;
  const Model& model_;
  const double curvature_;
  Resolvent resolvent_;
  // Each column's place among the resolvent's, or -1. A predictor that lacks it is held at 0 there.
  Indices position_;
  Frame frame_;
  Increments increments_;
  std::optional<RowTerms> rows_;
  Lines constant_, shrunk_;
  Experience& experience_;
  double rho_ = 1, h_ = 1;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_INNER_SPLITTING_METRIC_H_
