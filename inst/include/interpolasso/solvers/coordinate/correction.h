// The problem of correcting a base, at up to 16 lambdas, in the form of kernels/coordinate.h:
//
//   beta_j = base_j + unit scale_j x_j.
//
// The base's correlations come from the data, and the penalty's slopes are taken from them in
// double precision. So single precision rounds relative to the distance moved, and not to beta.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_CORRECTION_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_CORRECTION_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/model/certificate.h"
#include "interpolasso/solvers/coordinate/working_set.h"

namespace interpolasso::lasso::coordinate {

// Coefficients of the working set and their correlations, with a column for each lambda.
struct Base {
  Vector lambda;
  Block beta, correlation;
};

class Correction {
 public:
  Correction(const Problem& problem, const WorkingSet& set)
      : problem_(problem), net_(problem.net()), set_(set) {}

  void pose(const Base& base) {
    const Index lanes = base.lambda.size(), padded = round_up(set_.size(), kGroup);
    set_units(base);
    const bool limited = std::any_of(set_.columns().begin(), set_.columns().end(), [&](Index j) {
      return std::isfinite(net_.lower[j]) || std::isfinite(net_.upper[j]);
    });
    // Spare lanes and coordinates are all 0, and so stay at rest.
    kinked_.assign(padded, {});
    limits_.assign(limited ? padded : 0, {});
    diagonal_.assign(padded, {1, 0, 0});
    const double reference = problem_.has_ridge() ? set_.scaled_lambda() : base.lambda[0];
    objective_ = {filled(1),
                  padded / kGroup,
                  kinked_.data(),
                  diagonal_.data(),
                  limited ? limits_.data() : nullptr,
                  1};
    values(objective_.lambda).head(lanes) = (base.lambda / reference).cast<float>();
    LineDoubles lambda = LineDoubles::Zero(), beta = lambda, correlation = lambda;
    lambda.head(lanes) = base.lambda;
    const LineDoubles threshold =
        lambda * (1 + std::min(rounding::kTieShareOfTol * problem_.tol, rounding::kTieShare));
    for (Index k = 0; k < set_.size(); ++k) {
      const Index j = set_.columns()[k];
      for (Index lane = 0; lane < lanes; ++lane) {
        beta[lane] = base.beta(k, lane);
        correlation[lane] = base.correlation(k, lane);
      }
      const double scale = set_.scale()[k], norm = scale * problem_.design.norm()[j];
      const double to_slope = scale / unit_, to_x = 1 / (scale * unit_);
      const LineDoubles smooth = correlation - net_.ridge[j] * lambda * beta;
      narrow((smooth - net_.weight[j] * threshold) * to_slope, kinked_[k].rising);
      narrow((smooth + net_.weight[j] * threshold) * to_slope, kinked_[k].falling);
      narrow(net_.weight[j] > 0 ? LineDoubles(-beta * to_x) : LineDoubles::Constant(-kInfinity),
             kinked_[k].kink);
      if (limited) {
        narrow((net_.lower[j] - beta) * to_x, limits_[k].low);
        narrow((net_.upper[j] - beta) * to_x, limits_[k].high);
      }
      diagonal_[k] = {static_cast<float>(set_.packed().square(k, norm * norm)),
                      static_cast<float>(reference * net_.ridge[j] * scale * scale),
                      static_cast<float>(strictness(k) / strictest_)};
    }
  }

  const kernels::Objective& objective() const { return objective_; }

  // The strict violations that amount to these multiples of a column's yardstick.
  Line strict_level(const Vector& violation) const {
    LineDoubles level = LineDoubles::Zero();
    level.head(violation.size()) = violation / strictest_ / unit_;
    Line line{};
    narrow(level, line);
    return line;
  }
  // The violation that is rounding error in the certificate.
  const Line& noise() const { return noise_; }

  // The x of a change in the coefficient at position k.
  float to_x(Index k, double change) const {
    return static_cast<float>(change / (set_.scale()[k] * unit_));
  }

  // A coefficient that is on its kink or a limit in single precision is put there exactly.
  void apply(const Lines& x, Block& beta) const {
    for (Index k = 0; k < set_.size(); ++k) {
      const Index j = set_.columns()[k];
      const double to_beta = set_.scale()[k] * unit_, lower = net_.lower[j], upper = net_.upper[j];
      for (Index lane = 0; lane < beta.cols(); ++lane) {
        const float at = x[k].lane[lane];
        const auto off_kink = static_cast<double>(at != kinked_[k].kink.lane[lane]);
        double value = off_kink * (beta(k, lane) + to_beta * at) + 0.0;
        if (!limits_.empty()) {
          if (at <= limits_[k].low.lane[lane]) value = lower;
          if (at >= limits_[k].high.lane[lane]) value = upper;
          value = std::clamp(value, lower, upper);
        }
        beta(k, lane) = value;
      }
    }
  }

 private:
  double strictness(Index k) const {
    return 1 / (set_.scale()[k] * problem_.penalty->yardstick[set_.columns()[k]]);
  }

  void set_units(const Base& base) {
    const Vector norm = pick(problem_.design.norm(), set_.columns());
    // Where the ridge term dwarfs every column, the scaled correlations are as much smaller.
    double longest = 0;
    strictest_ = 0;
    for (Index k = 0; k < set_.size(); ++k) {
      longest = std::max(longest, norm[k] * set_.scale()[k]);
      strictest_ = std::max(strictest_, strictness(k));
    }
    LineDoubles terms = LineDoubles::Zero();
    for (Index lane = 0; lane < base.beta.cols(); ++lane) {
      terms[lane] = longest * (problem_.y_norm + norm.dot(base.beta.col(lane).cwiseAbs()));
    }
    unit_ = terms.maxCoeff() > 0 ? rounding::kFloatUnit * terms.maxCoeff() : 1;
    narrow(rounding::kCycleNoiseShare * kRoundingLevel * terms / unit_, noise_);
  }

  const Problem& problem_;
  const ElasticNet& net_;
  const WorkingSet& set_;
  double unit_ = 1, strictest_ = 1;
  AlignedVector<kernels::Kinked> kinked_;
  AlignedVector<kernels::Limits> limits_;
  std::vector<kernels::Diagonal> diagonal_;
  kernels::Objective objective_{};
  Line noise_{};
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_CORRECTION_H_
