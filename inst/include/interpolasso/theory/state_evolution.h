// The Lasso's risk as n / p -> delta. For y = X theta + z, with entries of X from
// N(0, 1/n), of theta from Theta and of z from N(0, sigma^2), the minimiser of
// RSS / 2 + lambda |theta|_1 behaves as eta(Theta + tau Z; alpha tau) and has risk tau^2, where
//
//   tau^2  = sigma^2 + E (eta(Theta + tau Z; alpha tau) - Theta)^2 / delta,
//   lambda = alpha tau (1 - P(|Theta + tau Z| > alpha tau) / delta).
#ifndef INTERPOLASSO_THEORY_STATE_EVOLUTION_H_
#define INTERPOLASSO_THEORY_STATE_EVOLUTION_H_

#include <algorithm>
#include <cmath>
#include <limits>

#include "interpolasso/base/runtime.h"
#include "interpolasso/theory/newton.h"
#include "interpolasso/theory/phase_transition.h"
#include "interpolasso/theory/prior.h"
#include "interpolasso/theory/soft_threshold.h"

namespace interpolasso {

// A field is NaN where it has no meaning, as alpha under exact recovery.
struct FixedPoint {
  double lambda, alpha, tau;
  // tau^2, and the squared error of one coefficient.
  double risk, mse;
  // The share of nonzero estimates, the true positive and the false discovery proportion.
  double support, tpp, fdp;
};

namespace state_evolution_detail {

inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

inline void check(double delta, double sigma, double lambda) {
  if (!(delta > 0 && sigma >= 0 && lambda >= 0 && std::isfinite(delta + sigma + lambda))) {
    throw InputError("`delta` must be above 0, `sigma` and `lambda` at least 0, and all finite.");
  }
}

inline double if_any_signal(const Prior& prior, double value) {
  return prior.nonzero() > 0 ? value : kUndefined;
}

inline bool recovers_exactly(const Prior& prior, double delta, double sigma, double lambda) {
  if (sigma > 0) return false;
  return prior.nonzero() == 0 ||
         (lambda == 0 && (delta >= 1 || prior.nonzero() <= phase_transition(delta).eps));
}

inline FixedPoint exact_recovery(const Prior& prior, double lambda) {
  return {lambda, kUndefined, 0, 0, 0, prior.nonzero(), if_any_signal(prior, 1), 0};
}

inline FixedPoint describe(const Prior& prior, double lambda, double alpha, double tau) {
  const ThresholdMoments at = threshold_moments(prior, tau, alpha);
  double fdp = at.false_kept / at.kept;
  if (is_far_tail(prior, tau, alpha)) {
    const FarTails far = far_tails(prior, tau, alpha);
    fdp = far.false_kept / (far.false_kept + far.true_kept);
  }
  const double tpp = if_any_signal(prior, at.true_kept / prior.nonzero());
  return {lambda, alpha, tau, tau * tau, tau * tau * at.error, at.kept, tpp, fdp};
}

// P(|U| > alpha) - delta, also where both are near 1.
inline double surplus(const ThresholdMoments& at, double delta) {
  return at.kept > 0.5 ? (1 - delta) - at.zeroed : at.kept - delta;
}

// The second equation's alpha for a given tau. `pull` is delta lambda / tau.
inline double calibrate(const Prior& prior, double delta, double tau, double pull, double guess) {
  const auto imbalance = [&](double alpha) -> Tangent {
    const ThresholdMoments at = threshold_moments(prior, tau, alpha);
    const double total = at.kept + pull / alpha;
    const double log_ratio = total > delta / 2
                                 ? std::log1p((surplus(at, delta) + pull / alpha) / delta)
                                 : std::log(total / delta);
    return {-log_ratio, (at.density + pull / alpha / alpha) / total};
  };
  return positive_root(imbalance, guess);
}

// The alpha with the least error for a given tau. The error has only one minimum in alpha.
inline double best_threshold(const Prior& prior, double tau, double guess) {
  const auto error_slope = [&](double alpha) -> Tangent {
    if (is_far_tail(prior, tau, alpha)) return {far_tails(prior, tau, alpha).excess, 0};
    const ThresholdMoments at = threshold_moments(prior, tau, alpha);
    const double ratio = alpha * at.kept / at.density;
    return {std::log(ratio), 1 / alpha - at.density / at.kept + alpha - at.growth / at.density};
  };
  // Where no coefficient is near 0, the best alpha is about this density, and may underflow.
  if (threshold_moments(prior, tau, 0).density < 1e-290) return 0;
  return positive_root(error_slope, guess > 0 ? guess : 1);
}

}  // namespace state_evolution_detail

// The risk of estimating 0, where the recursion starts.
inline double null_risk(const Prior& prior, double delta, double sigma) {
  return sigma * sigma + prior.mean_square() / delta;
}

inline FixedPoint state_evolution(const Prior& prior, double delta, double sigma, double lambda,
                                  Runtime& runtime) {
  namespace detail = state_evolution_detail;
  detail::check(delta, sigma, lambda);
  if (detail::recovers_exactly(prior, delta, sigma, lambda)) {
    return detail::exact_recovery(prior, lambda);
  }
  if (lambda == 0 && delta >= 1) {
    const double risk = sigma * sigma * (delta / (delta - 1));
    const double tpp = detail::if_any_signal(prior, 1);
    return {0, 0, std::sqrt(risk), risk, risk, 1, tpp, std::max(1 - prior.nonzero(), 0.0)};
  }

  // The first equation is nearly linear in the precision 1 / tau^2.
  double last = 1 / null_risk(prior, delta, sigma), drift = 0;
  double alpha = lambda * std::sqrt(last);
  if (delta < 1)
    alpha += std::min(1.25 * (1 - delta) / delta, 0.8 * std::sqrt(-2 * std::log(delta)));
  const auto follow = [&](double precision) {
    const double tau = 1 / std::sqrt(precision);
    const double guess = alpha + drift * (std::sqrt(precision / last) - 1);
    alpha = detail::calibrate(prior, delta, tau, delta * lambda / tau, std::max(guess, alpha / 4));
    last = precision;
    return tau;
  };
  const auto imbalance = [&](double precision) -> Tangent {
    runtime.poll();
    const double tau = follow(precision);
    const ThresholdMoments at = threshold_moments(prior, tau, alpha);
    const double slack = delta * lambda / tau / alpha, noise = delta * sigma * sigma * precision;
    const double excess = alpha * at.kept - at.density;
    const double moves = (at.growth + slack) / (at.density + slack / alpha);
    drift = moves < alpha * 1e3 ? moves : 0;
    // The difference of the two equations, in which nothing cancels as delta nears 1.
    return {noise + at.missed + alpha * excess - at.growth - slack,
            (noise + at.missed + excess * moves) / precision};
  };
  const double tau = follow(positive_root(imbalance, last));
  return detail::describe(prior, lambda, alpha, tau);
}

// The fixed point at the lambda of least risk. Without any signal that lambda is infinite.
inline FixedPoint optimal_lambda(const Prior& prior, double delta, double sigma, Runtime& runtime) {
  namespace detail = state_evolution_detail;
  detail::check(delta, sigma, 0);
  if (detail::recovers_exactly(prior, delta, sigma, 0)) return detail::exact_recovery(prior, 0);
  if (prior.nonzero() == 0) {
    return {HUGE_VAL, HUGE_VAL, sigma, sigma * sigma, 0, 0, detail::kUndefined, 0};
  }
  double alpha = 1, tau = 0, slack = 0;
  const auto imbalance = [&](double precision) -> Tangent {
    runtime.poll();
    tau = 1 / std::sqrt(precision);
    alpha = detail::best_threshold(prior, tau, alpha);
    const ThresholdMoments at = threshold_moments(prior, tau, alpha);
    const double noise = delta * sigma * sigma * precision;
    // At the best threshold the first equation says that this is delta - P(|U| > alpha).
    slack = noise + at.missed - at.growth;
    return {slack + detail::surplus(at, delta), (noise + at.missed) / precision};
  };
  imbalance(positive_root(imbalance, 1 / null_risk(prior, delta, sigma)));
  return detail::describe(prior, alpha * tau * slack / delta, alpha, tau);
}

// The threshold, in units of tau, with which AMP converges to the Lasso at lambda. Under exact
// recovery the fixed point does not determine it, and the phase transition's one serves.
inline double amp_alpha(const Prior& prior, double delta, double sigma, double lambda,
                        Runtime& runtime) {
  const double alpha = state_evolution(prior, delta, sigma, lambda, runtime).alpha;
  return std::isnan(alpha) ? phase_transition(delta).alpha : alpha;
}

// One step of the recursion: the next tau^2, after thresholding at alpha * tau.
inline double next_risk(const Prior& prior, double delta, double sigma, double risk, double alpha) {
  if (risk == 0) return 0;
  return sigma * sigma + risk * threshold_moments(prior, std::sqrt(risk), alpha).error / delta;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_STATE_EVOLUTION_H_
