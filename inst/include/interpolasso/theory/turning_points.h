// The local minima and maxima of a model's risk as a function of gamma = p / n.
#ifndef INTERPOLASSO_THEORY_TURNING_POINTS_H_
#define INTERPOLASSO_THEORY_TURNING_POINTS_H_

#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <vector>

#include "interpolasso/theory/model.h"

namespace interpolasso {

struct TurningPoint {
  double gamma, risk;
  bool is_minimum;
};

// The minimum within `reach` of 0. Comparing values finds only half the digits of a smooth one, and
// a Newton step on wide differences adds more. A kink, which does not curve evenly, needs none.
template <typename Function>
double locate_minimum(const Function& f, double reach) {
  const auto [x, least] = boost::math::tools::brent_find_minima(f, -reach, reach, 30);
  const double h = reach / 16;
  const double far_left = f(x - 2 * h), left = f(x - h), right = f(x + h), far_right = f(x + 2 * h);
  const double bend = left + right - 2 * least, far_bend = far_left + far_right - 2 * least;
  if (!(std::abs(far_bend / bend - 4) < 0.1)) return x;
  return x - h * (8 * (right - left) - (far_right - far_left)) / (12 * bend);
}

// Those between `lowest` and `highest`, without the pole that lambda = 0 has at gamma = 1.
inline std::vector<TurningPoint> turning_points(const Model& model, Norm penalty, double lambda,
                                                double lowest, double highest, Runtime& runtime) {
  // The scan is even in u, where log gamma = kFinest sinh(u), and so finest around gamma = 1.
  constexpr double kFinest = 1e-6, kSpacing = 0.02;
  // A smaller relative change of the risk could be rounding.
  constexpr double kNoise = 1e-11;
  const auto gamma_at = [](double u) { return std::exp(kFinest * std::sinh(u)); };
  const auto risk_at = [&](double u) {
    return model_risk(model, gamma_at(u), penalty, lambda, runtime).risk;
  };
  const double first = std::asinh(std::log(lowest) / kFinest) - 2 * kSpacing;
  const double last = std::asinh(std::log(highest) / kFinest) + 2 * kSpacing;

  std::vector<TurningPoint> points;
  // The most extreme point since the curve last turned, and whether it has been rising.
  double best_u = first, best_risk = risk_at(first), direction = 0;
  for (double u = first + kSpacing; u <= last; u += kSpacing) {
    runtime.report((u - first) / (last - first));
    const double risk = risk_at(u), change = risk - best_risk;
    if (!(direction * change > 0)) {
      if (!(std::abs(change) > kNoise * std::min(risk, best_risk))) continue;
      const bool is_pole = lambda == 0 && std::abs(best_u) < kSpacing;
      if (direction != 0 && !is_pole) {
        const auto depth = [&](double offset) { return -direction * risk_at(best_u + offset); };
        const double turn = best_u + locate_minimum(depth, kSpacing), gamma = gamma_at(turn);
        if (gamma >= lowest && gamma <= highest) {
          points.push_back({gamma, risk_at(turn), direction < 0});
        }
      }
      direction = change > 0 ? 1 : -1;
    }
    best_u = u;
    best_risk = risk;
  }
  return points;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_TURNING_POINTS_H_
