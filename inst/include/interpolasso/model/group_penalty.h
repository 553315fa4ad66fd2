// The group Lasso and its elastic net:
//
//   J(beta) = sum_b weight_b |beta_b| + ridge_b |beta_b|^2 / 2,   lower <= beta <= upper.
#ifndef INTERPOLASSO_MODEL_GROUP_PENALTY_H_
#define INTERPOLASSO_MODEL_GROUP_PENALTY_H_

#include <algorithm>
#include <cmath>
#include <memory>

#include "interpolasso/model/penalty.h"

namespace interpolasso::lasso {

class GroupPenalty final : public Penalty {
 public:
  // `starts` has the first coefficient of each block, and then their number.
  explicit GroupPenalty(const Indices& starts) : Penalty(size_of(starts) - 1, starts) {}

  std::unique_ptr<Penalty> restricted(const Indices& blocks) const override {
    auto part = std::make_unique<GroupPenalty>(Indices{0});
    part->keep(*this, blocks);
    return part;
  }

  double value(const Vector& beta) const override {
    double sum = 0;
    for (Index b = 0; b < blocks(); ++b) {
      const double norm = norm_of(b, beta);
      sum += norm * (weight[b] + ridge[b] * norm / 2);
    }
    return sum;
  }

  void excess(double lambda, const Vector& beta, const Vector& correlation,
              Vector& out) const override {
    for (Index b = 0; b < blocks(); ++b) {
      const double norm = norm_of(b, beta), shrinking = norm > 0 ? lambda * stiffness(b, norm) : 0;
      for (Index j = start(b); j < start(b + 1); ++j) {
        out[j] = unresisted(j, beta[j], correlation[j] - shrinking * beta[j]);
      }
      if (norm > 0) continue;
      const double pull = norm_of(b, out), slope = lambda * weight[b];
      const double left = pull > slope ? 1 - slope / pull : 0;
      for (Index j = start(b); j < start(b + 1); ++j) out[j] *= left;
    }
  }

  void pulls(const Indices& blocks, const double* correlation, double* out) const override {
    for (const Index b : blocks) {
      *out++ = pull_of(b, correlation);
      correlation += size(b);
    }
  }

  void prox(Index first, Index last, double lambda, const Vector& step,
            Vector& beta) const override {
    for (Index b = first; b < last; ++b) {
      const double share = prox_share(b, lambda * step[b], beta);
      for (Index j = start(b); j < start(b + 1); ++j) beta[j] = clamp(j, share * beta[j]);
    }
  }

  void add_secant(double lambda, const Vector& from, const Vector& to,
                  double* change) const override {
    for (Index b = 0; b < blocks(); ++b) {
      const double before = norm_of(b, from), after = norm_of(b, to);
      const bool is_smooth = before > 0 && after > 0;
      const double old_rate = is_smooth ? stiffness(b, before) : ridge[b];
      const double new_rate = is_smooth ? stiffness(b, after) : ridge[b];
      for (Index j = start(b); j < start(b + 1); ++j) {
        change[j] += lambda * (new_rate * to[j] - old_rate * from[j]);
      }
    }
  }

  void add_curvature(Index block, double lambda, const Vector& beta,
                     BlockSpan hessian) const override {
    hessian.diagonal().array() += lambda * ridge[block];
    if (lambda * weight[block] == 0) return;
    const double norm = norm_of(block, beta), across = lambda * weight[block] / norm;
    const Vector direction = beta.segment(start(block), size(block)) / norm;
    hessian.diagonal().array() += across;
    for (Index k = 0; k < direction.size(); ++k) {
      hessian.col(k) -= across * direction[k] * direction;
    }
  }

  // Whether a block of several coefficients has a limit.
  bool limits_a_group() const {
    bool found = false;
    for_each_block([&](Index /*b*/, Index first, Index count) {
      found |= count > 1 && (lower.segment(first, count).maxCoeff() > -kInfinity ||
                             upper.segment(first, count).minCoeff() < kInfinity);
    });
    return found;
  }

 private:
  double clamp(Index j, double value) const {
    return std::min(std::max(value, lower[j]), upper[j]);
  }

  // The gradient of a block's term is this times its coefficients.
  double stiffness(Index block, double norm) const { return weight[block] / norm + ridge[block]; }

  double norm_of(Index block, const Vector& values) const {
    double square = 0;
    for (Index j = start(block); j < start(block + 1); ++j) square += values[j] * values[j];
    return std::sqrt(square);
  }

  double pull_of(Index block, const double* force) const {
    double square = 0;
    for (Index j = start(block); j < start(block + 1); ++j) {
      const double free = unresisted(j, 0, *force++);
      square += free * free;
    }
    return std::sqrt(square);
  }

  // The proximal point is t z, cut off at the limits, where t (1 + step stiffness) = 1.
  double prox_share(Index block, double step, const Vector& z) const {
    const double pull = pull_of(block, &z[start(block)]);
    if (pull <= step * weight[block]) return 0;
    const double unlimited = (1 - step * weight[block] / pull) / (1 + step * ridge[block]);
    bool is_cut = false;
    for (Index j = start(block); j < start(block + 1); ++j) {
      const double within = clamp(j, unlimited * z[j]);
      is_cut |= within != unlimited * z[j] && within != 0;
    }
    if (!is_cut) return unlimited;
    double low = 0, high = unlimited;
    for (double t = high / 2; low < t && t < high; t = (low + high) / 2) {
      double square = 0;
      for (Index j = start(block); j < start(block + 1); ++j)
        square += std::pow(clamp(j, t * z[j]), 2);
      (t * (1 + step * stiffness(block, std::sqrt(square))) > 1 ? high : low) = t;
    }
    return high;
  }
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_GROUP_PENALTY_H_
