// State evolution beside a run of AMP. Lambda and the thresholds go to the theory's scale by
// the typical norm of A's columns.
#ifndef INTERPOLASSO_AMP_FORECAST_H_
#define INTERPOLASSO_AMP_FORECAST_H_

#include <cmath>
#include <optional>

#include "interpolasso/design/design.h"
#include "interpolasso/theory/lambda_scale.h"
#include "interpolasso/theory/state_evolution.h"

namespace interpolasso::amp {

// The root mean square of each column of X, once centred if there is an intercept.
inline Vector column_sizes(const Design& design) {
  return (design.norm().array() > 0).select(design.norm().cwiseQuotient(design.factor()), 0);
}

class Forecast {
 public:
  // The prior is that of the coefficients of X as given. A must have a column that is not 0.
  Forecast(const Design& design, const Prior& prior, double sigma, bool gives_thresholds)
      : runtime_(design.runtime()),
        delta_(static_cast<double>(design.rows()) /
               static_cast<double>((design.norm().array() > 0).count())),
        sigma_(sigma),
        least_free_share_(2 / std::sqrt(static_cast<double>(design.rows()))),
        to_theory_(theory_lambda_ratio(
            Norm::kL1, static_cast<double>(design.rows()),
            static_cast<double>(design.rows()) / delta_ / design.norm().squaredNorm())),
        prior_(prior.scaled(std::sqrt(delta_) * column_sizes(design).norm())),
        risk_(null_risk(prior_, delta_, sigma)),
        gives_thresholds_(gives_thresholds) {}

  // Takes a step, and returns the threshold alpha(lambda) tau. On finite data that leads to the
  // Lasso only near lambda, so once the recursion settles this gives nothing, and follows AMP's own
  // rule instead. It does so too where the support is within sampling error of n, since AMP then
  // drifts away from any thresholds that are fixed beforehand.
  std::optional<double> step(double lambda) {
    constexpr double kSettled = 1e-10;
    constexpr Index kMostSteps = 200;
    if (!(risk_ > 0 && std::isfinite(risk_))) return std::nullopt;
    const double last = risk_, tau = std::sqrt(last);
    // Past these bounds lambda acts as 0 or as infinity, and its ratio to tau may not be a double.
    const double penalty = std::clamp(lambda * to_theory_, 1e-30 * tau, 1e30 * tau);
    if (gives_thresholds_ && lambda != lambda_) {
      lambda_ = lambda;
      const FixedPoint end = state_evolution(prior_, delta_, sigma_, penalty, runtime_);
      const bool follows = 1 - end.support / delta_ > least_free_share_ && end.alpha > 0;
      if (follows) alpha_ = end.alpha;
      steps_left_ = follows ? kMostSteps : 0;
    }
    const bool given = steps_left_ > 0;
    if (!given) {
      const double pull = delta_ * penalty / tau;
      alpha_ = state_evolution_detail::calibrate(prior_, delta_, tau, pull, alpha_);
    }
    risk_ = next_risk(prior_, delta_, sigma_, last, alpha_);
    steps_left_ = std::abs(risk_ - last) <= kSettled * last ? 0 : steps_left_ - 1;
    return given ? std::optional(alpha_ * tau / to_theory_) : std::nullopt;
  }

  // tau^2 - sigma^2.
  double excess_risk() const { return risk_ - sigma_ * sigma_; }

 private:
  Runtime& runtime_;
  double delta_, sigma_, least_free_share_, to_theory_;
  Prior prior_;
  double risk_, lambda_ = 0, alpha_ = 1;
  bool gives_thresholds_;
  Index steps_left_ = 0;
};

}  // namespace interpolasso::amp

#endif  // INTERPOLASSO_AMP_FORECAST_H_
