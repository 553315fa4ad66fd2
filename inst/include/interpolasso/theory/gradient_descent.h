// The loss of gradient descent on a quadratic with curvatures h, from unit error in each direction:
//
//   L(s) = sum h |1 - rate h|^(2s) / sum h.
//
// For h_i = 1 / i with i <= dim, H = sum h and x = 2 rate s / dim, H L is about E1(x), which is
// -log(x) - gamma early on and exp(-x) / x late.
#ifndef INTERPOLASSO_THEORY_GRADIENT_DESCENT_H_
#define INTERPOLASSO_THEORY_GRADIENT_DESCENT_H_

#include <algorithm>
#include <boost/math/constants/constants.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/expint.hpp>
#include <boost/math/special_functions/lambert_w.hpp>
#include <cmath>
#include <utility>

#include "interpolasso/base/runtime.h"
#include "interpolasso/base/types.h"
#include "interpolasso/theory/newton.h"

namespace interpolasso {

// The root of a falling convex function of the number of steps, from a start below it.
template <typename Function>
double steps_root(double start, const Function& function) {
  const auto is_root = [](double steps, Tangent at) {
    return at.value <= 0 || at.value <= -4 * kEpsilon * steps * at.slope;
  };
  return convex_root(function, start, is_root, "The number of steps was not found.");
}

class GradientDescentLoss {
 public:
  // The curvatures are positive, and rate h < 2 for each.
  GradientDescentLoss(Vector curvatures, double rate, Runtime& runtime)
      : share_(std::move(curvatures)), decay_(share_.size()), runtime_(runtime) {
    for (Index i = 0; i < share_.size(); ++i) {
      if (i % kPollEvery == 0) runtime_.poll();
      const double step = rate * share_[i];
      decay_[i] = 2 * (step < 1 ? std::log1p(-step) : std::log(step - 1));
    }
    slowest_ = decay_.maxCoeff();
    share_ /= share_.maxCoeff();
    share_ /= share_.sum();
  }

  double operator()(double steps) const {
    if (steps == 0) return 1;
    return std::isinf(slowest_) ? 0 : std::exp(log_loss(steps).value);
  }

  // The first step can remove a whole direction, so it reaches every loss that it passes.
  double steps_to(double loss) const {
    if (loss >= 1) return 0;
    if (std::isinf(slowest_)) return 1;
    return steps_root(1, [&](double steps) {
      const auto [value, slope] = log_loss(steps);
      return Tangent{value - std::log(loss), slope};
    });
  }

 private:
  static constexpr Index kPollEvery = 1 << 16;

  // log L and its slope. Terms are taken relative to the slowest, so that not all underflow.
  Tangent log_loss(double steps) const {
    constexpr double kUnderflow = -700;
    double sum = 0, slope = 0;
    for (Index i = 0; i < share_.size(); ++i) {
      if (i % kPollEvery == 0) runtime_.poll();
      const double exponent = steps * (decay_[i] - slowest_);
      if (exponent < kUnderflow) continue;
      const double term = share_[i] * std::exp(exponent);
      sum += term;
      slope += term * decay_[i];
    }
    return {steps * slowest_ + std::log(sum), slope / sum};
  }

  Vector share_, decay_;
  double slowest_;
  Runtime& runtime_;
};

enum class LossRegime { kIntegral, kEarly, kLate };

class HarmonicLoss {
 public:
  HarmonicLoss(double dim, double rate, LossRegime regime)
      : harmonic_(boost::math::digamma(dim + 1) + kEuler),
        unit_(dim / (2 * rate)),
        regime_(regime) {}

  double operator()(double steps) const {
    const double x = steps / unit_;
    if (x == 0) return kInfinity;
    if (regime_ == LossRegime::kEarly) return (-std::log(x) - kEuler) / harmonic_;
    if (regime_ == LossRegime::kLate) return std::exp(-x) / x / harmonic_;
    return boost::math::expint(1, x) / harmonic_;
  }

  double steps_to(double loss) const {
    const double target = loss * harmonic_;
    if (regime_ == LossRegime::kLate) return unit_ * boost::math::lambert_w0(1 / target);
    // E1 lies above its early form, so this is also a start below E1's root.
    const double early = std::exp(-target - kEuler);
    if (regime_ == LossRegime::kEarly || early < kEpsilon) return unit_ * early;
    return unit_ * steps_root(early, [&](double x) {
             const double integral = boost::math::expint(1, x);
             return Tangent{std::log(integral / target), -std::exp(-x) / (x * integral)};
           });
  }

 private:
  static constexpr double kEuler = boost::math::double_constants::euler;

  double harmonic_, unit_;
  LossRegime regime_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_GRADIENT_DESCENT_H_
