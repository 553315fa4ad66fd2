// What soft thresholding does to a signal in Gaussian noise. With m = Theta / tau, U = m + Z and
// eta(U; a) = sign(U) (|U| - a)+,
//
//   E (eta(U; a) - m)^2 = (1 + a^2) P(|U| > a) + E[m^2; |U| <= a] - a density - growth.
//
// Each term keeps its relative accuracy for a near 0, for huge m and far into the tails.
#ifndef INTERPOLASSO_THEORY_SOFT_THRESHOLD_H_
#define INTERPOLASSO_THEORY_SOFT_THRESHOLD_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/theory/prior.h"

namespace interpolasso {

struct ThresholdMoments {
  // P(|U| > a), and its complement.
  double kept = 0, zeroed = 0;
  // The density of |U| at a.
  double density = 0;
  // The derivative of `kept` in the logarithm of m's scale.
  double growth = 0;
  // E[m^2; |U| <= a].
  double missed = 0;
  // E (eta(U; a) - m)^2.
  double error = 0;
  // P(|U| > a and m != 0), and P(|U| > a and m = 0).
  double true_kept = 0, false_kept = 0;
};

namespace soft_threshold_detail {

inline constexpr double kRootHalf = 0.70710678118654752440;
inline constexpr double kNormalPeak = 0.39894228040143267794;
// Where the continued fraction below is exact.
inline constexpr double kFarTail = 10;

// Both see the same rounded argument, exactly, since it is their small difference that counts.
inline double density(double u) {
  const double x = std::min(std::abs(u) * kRootHalf, 30.0), square = x * x;
  return kNormalPeak * std::exp(-square) * (1 - std::fma(x, x, -square));
}
inline double upper_tail(double u) { return std::erfc(u * kRootHalf) / 2; }

// E (Z - u)+^k / E (Z - u)+^(k - 1), by Laplace's continued fraction.
inline double excess_ratio(double u, int k) {
  double ratio = 0;
  for (int level = 16; level >= k; --level) ratio = level / (u + ratio);
  return ratio;
}

inline ThresholdMoments with_error(ThresholdMoments at, double a) {
  at.error = (at.kept + a * (a * at.kept - at.density) - at.growth) + at.missed;
  return at;
}

inline ThresholdMoments of_zero(double a) {
  ThresholdMoments at;
  at.kept = 2 * upper_tail(a);
  at.zeroed = a < 1 ? std::erf(a * kRootHalf) : 1 - at.kept;
  at.density = 2 * density(a);
  if (a < kFarTail) return with_error(at, a);
  at.error = at.kept * excess_ratio(a, 1) * excess_ratio(a, 2);
  return at;
}

inline ThresholdMoments of_point(double m, double a) {
  ThresholdMoments at;
  const double near_tail = upper_tail(std::abs(a - m)), far_tail = upper_tail(a + m);
  at.kept = (m < a ? near_tail : 1 - near_tail) + far_tail;
  at.zeroed = (m < a ? 1 - near_tail : near_tail) - far_tail;
  if (a * (1 + m) < 1e-3) {
    // The two tails nearly cancel, so the short interval is integrated by its Taylor series.
    at.zeroed = 2 * a * density(m) * (1 + (a * m - a) * (a * m + a) / 6);
  }
  const double near = density(a - m), gap = -near * std::expm1(-2 * a * m);
  at.density = 2 * near - gap;
  at.growth = m * gap;
  at.missed = m * (m * at.zeroed);
  return with_error(at, a);
}

// m is N(0, sd^2), so that U is N(0, width^2).
inline ThresholdMoments of_normal(double sd, double a) {
  const double width = std::hypot(1, sd), share = (sd / width) * (sd / width), b = a / width;
  ThresholdMoments at = of_zero(b);
  // E[Z^2; |Z| <= b], by its series where the closed form cancels.
  double inner = at.zeroed - b * at.density;
  if (b < 0.05) {
    const double square = b * b;
    inner = at.density * b * square / 3 * (1 + square / 5 * (1 + square / 7 * (1 + square / 9)));
  }
  at.growth = b * at.density * share;
  at.density /= width;
  at.missed = share * (at.zeroed + sd * (sd * inner));
  return with_error(at, a);
}

}  // namespace soft_threshold_detail

// For the noise level tau > 0 and the threshold alpha * tau.
inline ThresholdMoments threshold_moments(const Prior& prior, double tau, double alpha) {
  namespace detail = soft_threshold_detail;
  ThresholdMoments sum;
  for (const Prior::Component& part : prior.components()) {
    const ThresholdMoments at = part.is_zero() ? detail::of_zero(alpha)
                                : part.sd > 0  ? detail::of_normal(part.sd / tau, alpha)
                                               : detail::of_point(std::abs(part.mean) / tau, alpha);
    (part.is_zero() ? sum.false_kept : sum.true_kept) += part.probability * at.kept;
    sum.zeroed += part.probability * at.zeroed;
    sum.density += part.probability * at.density;
    sum.growth += part.probability * at.growth;
    sum.missed += part.probability * at.missed;
    sum.error += part.probability * at.error;
  }
  sum.kept = sum.true_kept + sum.false_kept;
  return sum;
}

// Whether a lies far beyond all of U. The moments may then underflow, but far_tails() does not.
inline bool is_far_tail(const Prior& prior, double tau, double a) {
  const auto& parts = prior.components();
  return std::all_of(parts.begin(), parts.end(), [&](const Prior::Component& part) {
    return a * tau - std::abs(part.mean) >
           soft_threshold_detail::kFarTail * std::hypot(tau, part.sd);
  });
}

// All three share an unknown positive factor. `excess` is a P(|U| > a) - density, which is half
// the derivative of the error in a.
struct FarTails {
  double true_kept = 0, false_kept = 0, excess = 0;
};

inline FarTails far_tails(const Prior& prior, double tau, double a) {
  FarTails sum;
  double largest = -HUGE_VAL;
  // One tail, which starts at a - shift. Its density there is exp(log_height) times that at a.
  const auto add = [&](const Prior::Component& part, double shift, double width) {
    if (part.probability == 0) return;
    const double u = a - shift, log_height = shift * (a + u) / 2;
    const double shrink = std::exp(std::min(largest - log_height, 0.0));
    sum = {sum.true_kept * shrink, sum.false_kept * shrink, sum.excess * shrink};
    largest = std::max(largest, log_height);
    const double mean_excess = soft_threshold_detail::excess_ratio(u, 1);
    const double tail = part.probability * std::exp(log_height - largest) / (u + mean_excess);
    (part.is_zero() ? sum.false_kept : sum.true_kept) += tail;
    sum.excess += tail * (shift * (part.sd > 0 ? 1 + 1 / width : 1) - mean_excess / width);
  };
  for (const Prior::Component& part : prior.components()) {
    const double m = part.mean / tau, sd = part.sd / tau, width = std::hypot(1, sd);
    const double narrowing = a * (sd / width) * (sd / (1 + width));
    add(part, narrowing + m, width);
    add(part, narrowing - m, width);
  }
  return sum;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_SOFT_THRESHOLD_H_
