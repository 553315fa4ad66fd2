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

struct RandomDesign {
  EntryLaw law = EntryLaw::kGaussian;
  // If set, it fills x in place of `law`, with rows of any covariance.
  std::function<void(BlockSpan x)> custom;
  // With `custom`: at least one new row of the same columns, on which to score fits to `training`.
  std::function<Block(const Block& training)> held_out;

  void fill(BlockSpan x, Random& random, Runtime& runtime) const {
    if (custom) return custom(x);
    random.fill(x, law, 1 / std::sqrt(static_cast<double>(x.rows())), runtime);
  }
};

// There are more than p where the model leaves part of its signal unobserved.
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

inline Vector signal_of(const BlockView& x, const Vector& theta) {
  Vector signal = Vector::Zero(x.rows());
  for (Index j = 0; j < theta.size(); ++j) {
    if (theta[j] != 0) signal += theta[j] * x.col(j);
  }
  return signal;
}

// Fills x, which has a column for each coefficient, and returns y.
inline Vector draw_data(const Vector& theta, double sigma, const RandomDesign& design, BlockSpan x,
                        Random& random, Runtime& runtime) {
  Vector noise(x.rows());
  random.fill(noise, EntryLaw::kGaussian, sigma, runtime);
  design.fill(x, random, runtime);
  return signal_of(x, theta) + noise;
}

inline Scores run_replicate(const Model& model, Index n, Index p, const RandomDesign& design,
                            const Comparison& comparison, Random& random, Runtime& runtime) {
  const Vector theta = draw_coefficients(model, n, p, random);
  Block x(n, theta.size());
  const Vector y = draw_data(theta, model.sigma, design, x, random, runtime);
  // The covariance of a custom design is unknown, so its errors are measured on new rows.
  const Block fresh = design.custom ? design.held_out(x) : Block();
  const auto excess_risk = [&](const LinearFits& fits) -> Vector {
    if (design.custom) {
      const DenseMatrix observed(fresh.data(), fresh.rows(), p);
      return mean_square_errors(observed, signal_of(fresh, theta), fits, runtime);
    }
    const Vector errors = (fits.beta.colwise() - theta.head(p)).colwise().squaredNorm();
    const double unobserved = theta.tail(theta.size() - p).squaredNorm();
    return (errors.array() + unobserved) / static_cast<double>(n) + fits.intercept.array().square();
  };
  const auto risk_of = [&](const LinearFits& fits) -> Vector {
    return excess_risk(fits).array() + model.sigma * model.sigma;
  };
  std::vector<LinearFits> fits;
  return run_comparison(comparison, DenseMatrix(x.data(), n, p), y, risk_of, fits, runtime);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SIMULATION_REPLICATE_H_
