// The path of any loss. Each step hands the loss's local quadratic to an engine, and moves toward
// its solution for as long as the true objective falls. The certificate is from the loss's own
// gradient.
#ifndef INTERPOLASSO_PATH_NEWTON_H_
#define INTERPOLASSO_PATH_NEWTON_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <sstream>
#include <utility>

#include "interpolasso/model/local_quadratic.h"
#include "interpolasso/model/loss.h"
#include "interpolasso/path/engines.h"

namespace interpolasso::lasso {

class NewtonPath {
 public:
  NewtonPath(const Design& design, const Loss& loss, std::shared_ptr<const Penalty> penalty,
             double tol)
      : design_(design),
        loss_(loss),
        penalty_(std::move(penalty)),
        tol_(tol),
        weights_(design.weigh_and_spread(design.root_weight())),
        at_{Vector::Zero(design.cols()), 0, Vector::Zero(design.rows())} {}

  // Goes on from the solution before. Its mean_square is twice the loss.
  Solution solve(double lambda) {
    for (int steps = 0; steps < rounding::kMostNewtonSteps; ++steps) {
      const Vector eta = predictor(at_);
      Vector diagonal =
          on_design_rows(loss_.curvature(eta, weights_)).cwiseQuotient(design_.root_weight());
      // Engines take the design's norms for the Hessian's, so the problem is scaled to match them.
      const double unit =
          std::max(diagonal.dot(design_.root_weight().cwiseAbs2()), rounding::kLeastCurvature);
      diagonal /= unit;
      const Vector u = on_design_rows(loss_.residual(eta, weights_)) / unit;
      const Curvature curvature(design_, diagonal.cwiseMax(rounding::kLeastCurvature));
      // The mean is rounded, and so is eta, which the curvature magnifies.
      const auto spread =
          design_.root_weight().array() * (1 + std::abs(at_.intercept)) + at_.fit.array().abs();
      const double size = u.norm() + (diagonal.array() * spread).matrix().norm();
      Problem problem(std::make_shared<LocalQuadratic>(design_, curvature, u, at_.fit, size),
                      penalty_, tol_);
      Iterate exact{{lambda / unit, nonzeros(at_.beta)}, u, cross(design_, u)};
      if (judge(problem, exact).empty() && fits_intercept(problem, exact)) {
        return {lambda, std::move(exact.solution.beta), exact.solution.kkt,
                2 * loss_.value(eta, weights_)};
      }
      problem.tol *= rounding::kNewtonShare;
      Point target = minimise(problem, exact.solution, lambda);
      target.intercept =
          at_.intercept +
          curvature.intercept_step(u - curvature.diagonal().cwiseProduct(target.fit - at_.fit));
      move_toward(target, lambda);
    }
    refuse(lambda);
  }

  // That of the latest solution, on the design's scale.
  double intercept() const { return at_.intercept; }

 private:
  struct Point {
    Vector beta;
    double intercept;
    // A beta.
    Vector fit;
  };

  [[noreturn]] static void refuse(double lambda) {
    std::ostringstream message;
    message << "Newton's method could not certify a solution at lambda = " << lambda << ".";
    throw ConvergenceError(message.str());
  }

  Vector predictor(const Point& point) const {
    Vector eta = Vector::Zero(loss_.rows());
    for (Index i = 0; i < design_.rows(); ++i) {
      eta[design_.kept_rows()[i]] = point.intercept + point.fit[i] / design_.root_weight()[i];
    }
    return eta;
  }

  // From a derivative in eta to one in A beta.
  Vector on_design_rows(const Vector& derivative) const {
    return pick(derivative, design_.kept_rows()).cwiseQuotient(design_.root_weight());
  }

  double objective(const Point& point, double lambda) const {
    return loss_.value(predictor(point), weights_) + lambda * penalty_->value(nonzeros(point.beta));
  }

  // The intercept is judged as an unpenalised column of norm 1 would be.
  bool fits_intercept(const Problem& problem, const Iterate& exact) const {
    const double allowed = std::max(tol_ * exact.solution.lambda * penalty_->yardstick.minCoeff(),
                                    kRoundingLevel * residual_scale(problem, exact.solution.beta));
    return !design_.is_centred() || std::abs(design_.root_weight().dot(exact.residual)) <= allowed;
  }

  Point minimise(const Problem& problem, const Solution& from, double lambda) const {
    Start start = make_start(problem, from);
    PathProgress path{{from.lambda}, design_.cols(), false, {}};
    active_set::ActiveSet exact;
    if (!follow_grid(problem, start, path, exact)) refuse(lambda);
    const SparseVector& beta = path.solutions[0].beta;
    Point point{to_dense(beta, design_.cols()), 0, Vector::Zero(design_.rows())};
    design_.add_product(beta.index, Vector::Map(beta.value.data(), size_of(beta.value)), 1,
                        point.fit);
    return point;
  }

  // Near the solution the objective changes by less than its rounding, and the full step is taken.
  void move_toward(Point target, double lambda) {
    const double before = objective(at_, lambda);
    for (int halvings = 0; halvings < rounding::kMostHalvings; ++halvings) {
      if (objective(target, lambda) <= before + rounding::kObjectiveNoise * std::abs(before)) {
        at_ = std::move(target);
        return;
      }
      target = {(at_.beta + target.beta) / 2, (at_.intercept + target.intercept) / 2,
                (at_.fit + target.fit) / 2};
    }
    refuse(lambda);
  }

  const Design& design_;
  const Loss& loss_;
  std::shared_ptr<const Penalty> penalty_;
  double tol_;
  // For each row of X.
  Vector weights_;
  Point at_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_NEWTON_H_
