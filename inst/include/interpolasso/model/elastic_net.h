// The elastic net, of which the Lasso and ridge are the two ends:
//
//   J(beta) = sum_j weight_j |beta_j| + ridge_j beta_j^2 / 2,   lower <= beta <= upper.
#ifndef INTERPOLASSO_MODEL_ELASTIC_NET_H_
#define INTERPOLASSO_MODEL_ELASTIC_NET_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "interpolasso/kernels/kernels.h"
#include "interpolasso/model/penalty.h"

namespace interpolasso::lasso {

struct Violation {
  Index column;
  double size;
};
using Violations = std::vector<Violation>;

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
  explicit ElasticNet(const Vector& norm) : Penalty(norm.size(), {}), rise(weight), fall(-weight) {
    for (Index j = 0; j < norm.size(); ++j) {
      if (norm[j] == 0) exclude(j);
    }
  }

  // Its blocks must be single coefficients.
  static ElasticNet with_terms_of(const Penalty& other) {
    ElasticNet net(Vector::Ones(other.blocks()));
    net.ridge = other.ridge;
    net.yardstick = other.yardstick;
    for (Index j = 0; j < other.blocks(); ++j) {
      net.set_column(j, other.weight[j], {other.lower[j], other.upper[j]});
    }
    return net;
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

  std::unique_ptr<Penalty> restricted(const Indices& blocks) const override {
    auto part = std::make_unique<ElasticNet>(Vector());
    part->keep(*this, blocks);
    part->rise = pick(rise, blocks);
    part->fall = pick(fall, blocks);
    return part;
  }

  double value(const Vector& beta) const override {
    const auto size = beta.array().abs();
    return (size * (weight.array() + ridge.array() * size * 0.5)).sum();
  }

  void excess(double lambda, const Vector& beta, const Vector& correlation,
              Vector& out) const override {
    for (Index j = 0; j < beta.size(); ++j) out[j] = excess_of(j, lambda, beta[j], correlation[j]);
  }

  // excess() for a sparse beta, as sizes. A column that has none may be left out.
  Violations violations(double lambda, const SparseVector& beta,
                        const VectorView& correlation) const {
    Violations found(beta.index.size());
    for (Index k = 0; k < size_of(found); ++k) {
      const Index j = beta.index[k];
      found[k] = {j, std::abs(excess_of(j, lambda, beta.value[k], correlation[j]))};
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

  void pulls(const Indices& blocks, const double* correlation, double* out) const override {
    for (Index k = 0; k < size_of(blocks); ++k) {
      out[k] = std::abs(unresisted(blocks[k], 0, correlation[k]));
    }
  }

  void prox(Index first, Index last, double lambda, const Vector& step,
            Vector& beta) const override {
    const auto part = [=](const Vector& all) { return all.segment(first, last - first).array(); };
    const auto threshold = lambda * part(step) * part(weight);
    const auto shrunk = part(beta) - part(beta).min(threshold).max(-threshold);
    beta.segment(first, last - first) =
        (shrunk / (1 + lambda * part(step) * part(ridge))).max(part(lower)).min(part(upper));
  }

  void add_secant(double lambda, const Vector& from, const Vector& to,
                  double* change) const override {
    Vector::Map(change, to.size()) += lambda * ridge.cwiseProduct(to - from);
  }

  void add_curvature(Index block, double lambda, const Vector& /*beta*/,
                     BlockSpan hessian) const override {
    hessian(0, 0) += lambda * ridge[block];
  }

  const ElasticNet* as_elastic_net() const override { return this; }

  // Change weights and limits through set_column(). A zero coefficient is optimal while its
  // correlation over lambda lies in [fall_j, rise_j].
  Vector rise, fall;

 private:
  double excess_of(Index j, double lambda, double beta, double correlation) const {
    const double force = correlation - lambda * ridge[j] * beta, slope = lambda * weight[j];
    const double kink = std::copysign(slope, beta),
                 within = std::min(std::max(force, -slope), slope);
    return unresisted(j, beta, force - (beta != 0 ? kink : within));
  }
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_ELASTIC_NET_H_
