// Max-margin classifiers as n and p grow, for x from N(0, I) and P(y = 1 | x) = logistic(signal
// x'theta). With V = y x'theta and a standard normal Z, a classifier whose parts along and across
// theta are as a to 1 has the margins aV + Z. Gordon's min-max theorem ties its margin k to the
// shortfall S = (k - aV - Z)+, where gamma = p/n:
//
//   l2:  E S^2 = gamma, and a maximises k / sqrt(1 + a^2).
//   l1:  the classifier is T = shrink(G + bW, s) for a normal G and W = sqrt(p) theta_j. With
//        P = P(T != 0) and c^2 = E T^2 - (E WT)^2, it has a = E WT / c, and
//        c^2 E S^2 = gamma P^2,   P(S > 0) = gamma P,   b = E WT + c E VS / (gamma P).
//
// The middle equation says that there are as many support vectors as nonzero coefficients.
#ifndef INTERPOLASSO_THEORY_MARGIN_H_
#define INTERPOLASSO_THEORY_MARGIN_H_

#include <algorithm>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "interpolasso/base/norm.h"
#include "interpolasso/base/runtime.h"
#include "interpolasso/base/types.h"
#include "interpolasso/theory/newton.h"
#include "interpolasso/theory/soft_threshold.h"

namespace interpolasso {

// The l1 margin is multiplied by sqrt(p). Classes that cannot be separated leave the defaults.
struct MarginSummary {
  double margin = 0;
  double cosine = std::numeric_limits<double>::quiet_NaN();
  double error = cosine;
};

namespace margin {

using soft_threshold_detail::density;

inline constexpr char kUnsolved[] = "The margin's equations could not be solved.";

// Moments of a variable that is never negative.
struct PositivePart {
  double share = 0, mean = 0, square = 0;
};

// Of (mean + Z)+.
inline PositivePart positive_part(double mean) {
  const double share = soft_threshold_detail::upper_tail(-mean);
  const double first = mean * share + density(mean);
  return {share, first, mean * first + share};
}

// Where a function without a known derivative falls from positive to negative. A root below the
// tolerance counts as 0.
template <typename Function>
double falling_root(const Function& function, double guess) {
  constexpr double kTolerance = 1e-13, kLargest = 1e13;
  double low = std::max(guess, kTolerance), high = low, at_low = function(low), at_high = at_low;
  for (double reach = 1.02; at_low <= 0 || at_high > 0; reach = std::min(reach * reach, 1.6)) {
    if (low < kTolerance) return 0;
    if (high > kLargest) break;
    if (at_high > 0) {
      low = std::exchange(high, high * reach);
      at_low = std::exchange(at_high, function(high));
    } else {
      high = std::exchange(low, low / reach);
      at_high = std::exchange(at_low, function(low));
    }
  }
  if (!(at_low > 0 && at_high <= 0)) throw ConvergenceError(kUnsolved);
  std::uintmax_t most = 200;
  const auto close = [](double a, double b) { return b - a <= kTolerance * (1 + b); };
  return boost::math::tools::toms748_solve(function, low, high, at_low, at_high, close, most)
      .second;
}

}  // namespace margin

class MarginTheory {
 public:
  explicit MarginTheory(double signal) : signal_(signal) {
    if (!(signal >= 0)) throw InputError("`signal` must be at least 0.");
    if (std::isinf(signal)) return;
    const auto slope = [&](double a) { return shortfall(0, a).along; };
    threshold_ = shortfall(0, margin::falling_root(slope, signal)).square;
  }

  // The p/n above which the classes can be separated.
  double threshold() const { return threshold_; }

  // Of a classifier whose parts along and across theta are as a to 1.
  double test_error(double a) const { return shortfall(0, a).share; }

  // Only the shape of the prior matters, and only to the l1 norm.
  MarginSummary asymptote(double gamma, Norm norm, const Prior& prior, Runtime& runtime) const {
    if (!(gamma > threshold_)) return {};
    if (norm == Norm::kL2) return l2_asymptote(gamma);
    if (prior.mean_square() == 0) throw InputError("`prior` must not be 0 everywhere.");
    return l1_asymptote(gamma, prior.scaled(1 / std::sqrt(prior.mean_square())), runtime);
  }

 private:
  struct Shortfall : margin::PositivePart {
    double level = 0;
    // E VS.
    double along = 0;
  };

  struct Classifier {
    double nonzero = 0, absolute = 0, along = 0, across = 0;
  };

  // The integrand is smooth between these: the logistic turns at 0, and S at k / a.
  std::vector<double> panel_ends(double k, double a) const {
    constexpr double kReach = 9, kWidth = 1.5;
    std::vector<double> ends;
    for (int i = -6; i <= 6; ++i) {
      ends.push_back(i * kWidth);
      if (std::abs(a) > 1) ends.push_back((k + i * kWidth) / a);
      if (i != 0 && signal_ > 1)
        ends.push_back(std::copysign(std::ldexp(1, std::abs(i)), i) / signal_);
    }
    for (double& end : ends) end = std::clamp(end, -kReach, kReach);
    std::sort(ends.begin(), ends.end());
    ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
    return ends;
  }

  Shortfall shortfall(double k, double a) const {
    using Rule = boost::math::quadrature::gauss<double, 10>;
    Shortfall sum;
    sum.level = k;
    const auto add = [&](double v, double weight) {
      weight *= 2 * margin::density(v) / (1 + std::exp(-signal_ * v));
      const margin::PositivePart part = margin::positive_part(k - a * v);
      sum.share += weight * part.share;
      sum.mean += weight * part.mean;
      sum.square += weight * part.square;
      sum.along += weight * part.mean * v;
    };
    const std::vector<double> ends = panel_ends(k, a);
    for (Index i = 1; i < size_of(ends); ++i) {
      const double middle = (ends[i] + ends[i - 1]) / 2, half = (ends[i] - ends[i - 1]) / 2;
      for (Index node = 0; node < size_of(Rule::abscissa()); ++node) {
        add(middle - half * Rule::abscissa()[node], half * Rule::weights()[node]);
        add(middle + half * Rule::abscissa()[node], half * Rule::weights()[node]);
      }
    }
    return sum;
  }

  // At the k where E S^2 = square. Its root is convex in k, so Newton's method cannot fail.
  Shortfall shortfall_of_size(double square, double a, double& k) const {
    constexpr double kUnderflow = 1e-200, kSettled = 1e-13;
    Shortfall at;
    const auto excess = [&](double level) -> Tangent {
      at = shortfall(level, a);
      // Far below the root nothing is left of S, and the search starts again from 0.
      if (!(at.square > kUnderflow)) return {level, 1};
      const double root = std::sqrt(at.square);
      return {root - std::sqrt(square), at.mean / root};
    };
    const auto is_root = [](double level, Tangent tangent) {
      return std::abs(tangent.value / tangent.slope) <= kSettled * (1 + std::abs(level));
    };
    k = convex_root(excess, k, is_root, margin::kUnsolved);
    return at;
  }

  MarginSummary summary(double value, double a) const {
    return {std::max(value, 0.0), a / std::hypot(1, a), test_error(a)};
  }

  MarginSummary l2_asymptote(double gamma) const {
    double k = 0;
    // Has the sign of the margin's slope in a, since dk/da = E VS / E S.
    const auto slope = [&](double a) {
      const Shortfall at = shortfall_of_size(gamma, a, k);
      return at.along * (1 + a * a) / at.mean - a * std::max(k, 0.0);
    };
    const double a = margin::falling_root(slope, std::min(signal_, 1.0));
    return summary(shortfall_of_size(gamma, a, k).level / std::hypot(1, a), a);
  }

  static Classifier classifier(const Prior& prior, double b, double s) {
    Classifier sum;
    for (const Prior::Component& part : prior.components()) {
      const double sd = std::hypot(1, b * part.sd);
      for (const double sign : {-1.0, 1.0}) {
        const margin::PositivePart tail = margin::positive_part((sign * b * part.mean - s) / sd);
        sum.nonzero += part.probability * tail.share;
        sum.absolute += part.probability * sd * tail.mean;
        sum.across += part.probability * sd * sd * tail.square;
        sum.along += part.probability *
                     (sign * part.mean * sd * tail.mean + b * part.sd * part.sd * tail.share);
      }
    }
    sum.across = std::sqrt(sum.across - sum.along * sum.along);
    return sum;
  }

  // The search in b must be the inner one: for a fixed b, the equation in s can have many roots.
  MarginSummary l1_asymptote(double gamma, const Prior& prior, Runtime& runtime) const {
    double k = 0, b = std::min(signal_, 1.0);
    Classifier t;
    Shortfall at;
    const auto spare_nonzeros = [&](double s) {
      const auto excess = [&](double trial) {
        runtime.poll();
        t = classifier(prior, trial, s);
        at = shortfall_of_size(gamma * std::pow(t.nonzero / t.across, 2), t.along / t.across, k);
        return t.along + t.across * at.along / (gamma * t.nonzero) - trial;
      };
      excess(b = margin::falling_root(excess, b));
      return std::log(gamma * t.nonzero / at.share);
    };
    spare_nonzeros(margin::falling_root(spare_nonzeros, std::min(gamma - threshold_, 1.0)));
    return summary(k * t.across / t.absolute, t.along / t.across);
  }

  double signal_;
  double threshold_ = 0;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_MARGIN_H_
