// Newton's method for the theory's equations in one unknown. Boost's is not used because it must be
// given a finite bracket.
#ifndef INTERPOLASSO_THEORY_NEWTON_H_
#define INTERPOLASSO_THEORY_NEWTON_H_

#include <algorithm>
#include <cmath>
#include <limits>

#include "interpolasso/base/errors.h"

namespace interpolasso {

struct Tangent {
  double value;
  double slope;
};

// The root of a monotone convex function. From the second step on Newton's method cannot overshoot
// it, so no bracket is needed. Returns the first x that is_root(x, tangent) accepts.
template <typename Function, typename Test>
double convex_root(const Function& function, double x, const Test& is_root, const char* failure) {
  constexpr int kMostSteps = 1000;
  for (int step = 0; step < kMostSteps; ++step) {
    const Tangent at = function(x);
    if (is_root(x, at)) return x;
    x -= at.value / at.slope;
  }
  throw ConvergenceError(failure);
}

// The root of a function of x > 0 that is negative below it and positive above it, from any guess.
// Newton's steps are taken while they shrink; otherwise the bracket grows or halves on a log scale.
// A slope that is not a positive number is ignored.
template <typename Function>
double positive_root(const Function& function, double x) {
  // Newton's method squares the error, so the step after one this small is lost in rounding.
  constexpr double kLastStep = 1e-9, kLastWidth = 1e-15, kLargestReach = 1e8;
  constexpr double kUnbounded = std::numeric_limits<double>::infinity();
  double low = 0, high = kUnbounded, reach = 4, last = kUnbounded, before_last = kUnbounded;
  for (int iteration = 0; iteration < 400 && x > 0 && x < kUnbounded; ++iteration) {
    const Tangent at = function(x);
    if (std::isnan(at.value)) break;
    if (at.value == 0) return x;
    (at.value < 0 ? low : high) = x;
    if (high - low <= kLastWidth * low) return x;

    const bool has_slope = at.slope > 0 && at.slope < kUnbounded;
    double next = has_slope ? x - at.value / at.slope : 0;
    if (std::abs(next - x) <= kLastStep * x) return next;
    const auto relative_step = [&] { return std::abs(next - x) / std::min(next, x); };
    const bool bracketed = low > 0 && high < kUnbounded;
    if (!(next > low && next < high && relative_step() <= before_last / 2 &&
          (bracketed || relative_step() <= reach))) {
      next = bracketed ? std::sqrt(low) * std::sqrt(high) : (low > 0 ? x * reach : x / reach);
      reach = std::min(reach * reach, kLargestReach);
    }
    before_last = last;
    last = relative_step();
    x = next;
  }
  throw ConvergenceError("The root of the asymptotic equations was not found.");
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_NEWTON_H_
