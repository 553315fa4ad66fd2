// The elastic net, of which the Lasso and ridge are the two ends:
//
//   J(beta) = sum_j weight_j |beta_j| + ridge_j beta_j^2 / 2,   lower <= beta <= upper.
#ifndef INTERPOLASSO_MODEL_ELASTIC_NET_H_
#define INTERPOLASSO_MODEL_ELASTIC_NET_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/kernels/kernels.h"
#include "interpolasso/model/penalty.h"

namespace interpolasso::lasso {

struct Interval {
  double low, high;

  double distance(double value) const { return std::max({value - high, low - value, 0.0}); }
};

// Calls visit(i), in order, wherever value[i] is outside scale [low[i], high[i]].
template <typename Visit>
void for_each_outside(Index count, const double* value, double scale, const double* low,
                      const double* high, const Visit& visit) {
  constexpr Index kStretch = 512;
  Index found[kStretch];
  for (Index first = 0; first < count; first += kStretch) {
    const Index hits = kernels::active().outside(std::min(kStretch, count - first), value + first,
                                                 scale, low + first, high + first, found);
    for (Index k = 0; k < hits; ++k) visit(first + found[k]);
  }
}

class ElasticNet final : public Penalty {
 public:
  // The plain Lasso on columns with these norms. Those of norm 0 are excluded.
  explicit ElasticNet(const Vector& norm)
      : Penalty(norm.size()),
        weight(yardstick),
        ridge(Vector::Zero(norm.size())),
        lower(Vector::Constant(norm.size(), -kInfinity)),
        upper(-lower),
        rise(weight),
        fall(-weight) {
    for (Index j = 0; j < norm.size(); ++j) {
      if (norm[j] == 0) exclude(j);
    }
  }

  void set_column(Index j, double l1_weight, Interval limits) {
    weight[j] = l1_weight;
    lower[j] = limits.low;
    upper[j] = limits.high;
    rise[j] = limits.high > 0 ? l1_weight : kInfinity;
    fall[j] = limits.low < 0 ? -l1_weight : -kInfinity;
  }
  void exclude(Index j) { set_column(j, weight[j], {0, 0}); }
  bool is_excluded(Index j) const { return lower[j] == upper[j]; }
  bool is_unpenalised(Index j) const { return weight[j] == 0 && ridge[j] == 0; }

  // The subdifferential of weight_j |beta| and the limits.
  Interval slopes(Index j, double beta) const {
    return {beta <= lower[j] ? -kInfinity : (beta > 0 ? weight[j] : -weight[j]),
            beta >= upper[j] ? kInfinity : (beta < 0 ? -weight[j] : weight[j])};
  }

  // The stretch on which the penalty stays smooth as beta starts to rise or to fall.
  Interval piece(Index j, double beta, bool rising) const {
    if (weight[j] == 0) return {lower[j], upper[j]};
    const bool positive = beta > 0 || (beta == 0 && rising);
    return positive ? Interval{0, upper[j]} : Interval{lower[j], 0};
  }

  double value(const SparseVector& beta) const override {
    double sum = 0;
    for (Index k = 0; k < size_of(beta.index); ++k) {
      const double size = std::abs(beta.value[k]);
      sum += size * (weight[beta.index[k]] + ridge[beta.index[k]] * size / 2);
    }
    return sum;
  }

  Violations violations(double lambda, const SparseVector& beta,
                        const VectorView& correlation) const override {
    Violations found(beta.index.size());
    for (Index k = 0; k < size_of(found); ++k) {
      const Index j = beta.index[k];
      const double value = beta.value[k], kink = std::copysign(lambda * weight[j], value);
      const double excess = correlation[j] - lambda * ridge[j] * value - kink;
      found[k] = {j, std::max({value < upper[j] ? excess : 0, value > lower[j] ? -excess : 0})};
    }
    if (size_of(found) == correlation.size()) return found;
    auto support = beta.index.begin();
    for_each_outside(correlation.size(), correlation.data(), lambda, fall.data(), rise.data(),
                     [&](Index j) {
                       while (support != beta.index.end() && *support < j) ++support;
                       if (support != beta.index.end() && *support == j) return;
                       found.push_back({j, std::abs(correlation[j]) - lambda * weight[j]});
                     });
    return found;
  }

  void prox(double step, Vector& beta) const override {
    const auto shrunk = beta - beta.cwiseMin(step * weight).cwiseMax(-step * weight);
    beta = (shrunk.array() / (1 + step * ridge.array())).max(lower.array()).min(upper.array());
  }

  const ElasticNet* as_elastic_net() const override { return this; }

  // Change all but `ridge` through set_column(). A zero coefficient is optimal while its
  // correlation over lambda lies in [fall_j, rise_j].
  Vector weight, ridge, lower, upper, rise, fall;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_ELASTIC_NET_H_
