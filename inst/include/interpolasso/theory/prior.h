// The law Theta of a true coefficient, for a design with entries from N(0, 1/n): a finite mixture
// of point masses and centred normal distributions.
#ifndef INTERPOLASSO_THEORY_PRIOR_H_
#define INTERPOLASSO_THEORY_PRIOR_H_

#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/base/errors.h"

namespace interpolasso {

class Prior {
 public:
  // A point mass at `mean` where sd is 0, and otherwise N(0, sd^2).
  struct Component {
    double probability;
    double mean;
    double sd;

    bool is_zero() const { return mean == 0 && sd == 0; }
  };

  explicit Prior(std::vector<Component> components) : components_(std::move(components)) {
    double total = 0;
    for (const Component& part : components_) {
      if (!(part.probability >= 0 && part.sd >= 0 && std::isfinite(part.mean + part.sd)) ||
          (part.mean != 0 && part.sd != 0)) {
        throw InputError("`prior` must mix point masses and centred normal distributions.");
      }
      total += part.probability;
      if (!part.is_zero()) nonzero_ += part.probability;
      mean_square_ += part.probability * (part.mean * part.mean + part.sd * part.sd);
    }
    if (!(std::abs(total - 1) <= 1e-8)) throw InputError("`prior`'s probabilities must sum to 1.");
  }

  static Prior sparse(double eps, double value) {
    return Prior({{1 - eps, 0, 0}, {eps, value, 0}});
  }
  static Prior bernoulli_gaussian(double eps, double sd) {
    return Prior({{1 - eps, 0, 0}, {eps, 0, sd}});
  }

  const std::vector<Component>& components() const { return components_; }
  // P(Theta != 0).
  double nonzero() const { return nonzero_; }
  // E Theta^2.
  double mean_square() const { return mean_square_; }

  // The law of factor * Theta, for a factor of at least 0.
  Prior scaled(double factor) const {
    std::vector<Component> parts = components_;
    for (Component& part : parts) part = {part.probability, factor * part.mean, factor * part.sd};
    return Prior(std::move(parts));
  }

 private:
  std::vector<Component> components_;
  double nonzero_ = 0;
  double mean_square_ = 0;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_PRIOR_H_
