// One draw of y = X theta + z from a model, and the risk of fits to it. With entries of X of
// variance 1 / n, the risk of beta is sigma^2 + |beta - theta|^2 / n.
#ifndef INTERPOLASSO_SIMULATION_REPLICATE_H_
#define INTERPOLASSO_SIMULATION_REPLICATE_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "interpolasso/simulation/experiment.h"
#include "interpolasso/simulation/random.h"
#include "interpolasso/theory/model.h"

namespace interpolasso {

// x and theta go on past the p observed columns where the model leaves part of its signal out.
struct Sample {
  Block x;
  Vector y, theta;
};

struct RandomDesign {
  EntryLaw law = EntryLaw::kGaussian;
  // If set, it fills x in place of `law`, with rows of any covariance.
  std::function<void(BlockSpan x)> custom;

  Block draw(Index n, Index p, Random& random, Runtime& runtime) const {
    Block x(n, p);
    if (custom) {
      custom(x);
    } else {
      random.fill(x, law, 1 / std::sqrt(static_cast<double>(n)), runtime);
    }
    return x;
  }
};

inline Vector draw_coefficients(const Model& model, Index n, Index p, Random& random) {
  const auto rows = static_cast<double>(n);
  if (model.s_over_n > 0) {
    const double s = std::nearbyint(rows * model.s_over_n);
    Vector theta = Vector::Zero(std::max(p, static_cast<Index>(s)));
    theta.head(static_cast<Index>(s)).setConstant(std::sqrt(model.signal * rows / s));
    return theta;
  }
  return draw_from(model.prior(static_cast<double>(p) / rows), p, random);
}

inline Vector signal_of(const Block& x, const Vector& theta) {
  Vector signal = Vector::Zero(x.rows());
  for (Index j = 0; j < theta.size(); ++j) {
    if (theta[j] != 0) signal += theta[j] * x.col(j);
  }
  return signal;
}

inline Sample draw_sample(const Model& model, Index n, Index p, const RandomDesign& design,
                          Random& random, Runtime& runtime) {
  Sample sample{{}, Vector(n), draw_coefficients(model, n, p, random)};
  random.fill(sample.y, EntryLaw::kGaussian, model.sigma, runtime);
  sample.x = design.draw(n, sample.theta.size(), random, runtime);
  sample.y += signal_of(sample.x, sample.theta);
  return sample;
}

inline Scores run_replicate(const Model& model, Index n, Index p, const RandomDesign& design,
                            const Contest& contest, Random& random, Runtime& runtime) {
  const Sample sample = draw_sample(model, n, p, design, random, runtime);
  const Vector& theta = sample.theta;
  // The covariance of a custom design is unknown, so its errors are measured on new rows.
  const Block fresh = design.custom ? design.draw(n, theta.size(), random, runtime) : Block();
  const auto excess_risk = [&](const LinearFits& fits) -> Vector {
    if (design.custom) {
      const DenseMatrix x(fresh.data(), n, p);
      return mean_square_errors(x, signal_of(fresh, theta), fits, runtime);
    }
    const Vector errors = (fits.beta.colwise() - theta.head(p)).colwise().squaredNorm();
    const double unobserved = theta.tail(theta.size() - p).squaredNorm();
    return (errors.array() + unobserved) / static_cast<double>(n) + fits.intercept.array().square();
  };
  const auto risk_of = [&](const LinearFits& fits) -> Vector {
    return excess_risk(fits).array() + model.sigma * model.sigma;
  };
  std::vector<LinearFits> fits;
  return run_contest(contest, DenseMatrix(sample.x.data(), n, p), sample.y, risk_of, fits, runtime);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SIMULATION_REPLICATE_H_
