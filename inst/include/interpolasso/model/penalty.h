// A convex penalty J(beta) on the design's scale, which is infinite outside some limits. It is a
// sum over blocks of neighbouring coefficients, and a block's term is smooth except at 0. Methods
// take many blocks at once, so that a virtual call costs nothing beside their work.
#ifndef INTERPOLASSO_MODEL_PENALTY_H_
#define INTERPOLASSO_MODEL_PENALTY_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <type_traits>
#include <utility>

#include "interpolasso/base/types.h"

namespace interpolasso::lasso {

class ElasticNet;

class Penalty {
 public:
  virtual ~Penalty() = default;

  // The penalty of these blocks alone, in this order.
  virtual std::unique_ptr<Penalty> restricted(const Indices& blocks) const = 0;

  // J(beta), for a beta within the limits.
  virtual double value(const Vector& beta) const = 0;

  // out = `correlation`, the loss's negative gradient, less the nearest point of lambda times the
  // subdifferential of J at beta. It is 0 at a solution.
  virtual void excess(double lambda, const Vector& beta, const Vector& correlation,
                      Vector& out) const = 0;

  // For each of the blocks, the part of its correlation that would move it from 0, as a norm. It
  // moves once that exceeds lambda times its weight. The correlations follow each other with no
  // gap.
  virtual void pulls(const Indices& blocks, const double* correlation, double* out) const = 0;

  // For the blocks [first, last), beta_b <- the z that minimises
  // |z - beta_b|^2 / 2 + lambda step_b J_b(z).
  virtual void prox(Index first, Index last, double lambda, const Vector& step,
                    Vector& beta) const = 0;

  // change += the rise in the gradient of lambda J between two points, leaving out its kinks.
  virtual void add_secant(double lambda, const Vector& from, const Vector& to,
                          double* change) const = 0;

  // hessian += that of lambda J_b, for a block that is not at its kink.
  virtual void add_curvature(Index block, double lambda, const Vector& beta,
                             BlockSpan hessian) const = 0;

  // The fastest methods need this form.
  virtual const ElasticNet* as_elastic_net() const { return nullptr; }

  Index blocks() const { return weight.size(); }
  // The first coefficient of a block, or of the one that would follow the last.
  Index start(Index block) const { return starts_.empty() ? block : starts_[block]; }
  Index size(Index block) const { return start(block + 1) - start(block); }
  bool is_unpenalised(Index block) const { return weight[block] == 0 && ridge[block] == 0; }

  // Calls visit(block, start, size) on each. Single coefficients get a loop of their own.
  template <typename Visit>
  void for_each_block(const Visit& visit) const {
    const Index count = blocks();
    if (starts_.empty()) {
      for (Index b = 0; b < count; ++b) visit(b, b, std::integral_constant<Index, 1>());
    } else {
      for (Index b = 0; b < count; ++b) visit(b, starts_[b], starts_[b + 1] - starts_[b]);
    }
  }

  // Takes beta back to where the penalty is smooth on the way from `guide`: what rests there on a
  // kink or a limit stays on it, and a block that has turned round stops at 0.
  void confine(double lambda, const Vector& guide, Vector& beta) const {
    for_each_block([&](Index b, Index first, auto count) {
      double along = 0;
      for (Index j = first; j < first + count; ++j) along += guide[j] * beta[j];
      const double kept = along > 0 || lambda * weight[b] == 0 ? 1 : 0;
      for (Index j = first; j < first + count; ++j) {
        const bool rests = guide[j] == lower[j] || guide[j] == upper[j];
        beta[j] = rests ? guide[j] : std::min(std::max(kept * beta[j], lower[j]), upper[j]);
      }
    });
  }

  // For each block: the slope of its term at 0, and the curvature of its ridge term.
  Vector weight, ridge;
  // A block's violation is measured against lambda times this: its penalty factor, or where that is
  // 0 the smallest positive one.
  Vector yardstick;
  // For each coefficient. They include 0.
  Vector lower, upper;

 protected:
  // Blocks of weight 1 and no limits. Empty `starts` give each a single coefficient.
  Penalty(Index blocks, Indices starts)
      : weight(Vector::Ones(blocks)),
        ridge(Vector::Zero(blocks)),
        yardstick(weight),
        lower(Vector::Constant(starts.empty() ? blocks : starts.back(), -kInfinity)),
        upper(-lower),
        starts_(std::move(starts)) {}

  // Becomes these blocks of another penalty.
  void keep(const Penalty& whole, const Indices& blocks) {
    weight = pick(whole.weight, blocks);
    ridge = pick(whole.ridge, blocks);
    yardstick = pick(whole.yardstick, blocks);
    Indices members;
    starts_.assign(whole.starts_.empty() ? 0 : 1, 0);
    for (const Index b : blocks) {
      for (Index j = whole.start(b); j < whole.start(b + 1); ++j) members.push_back(j);
      if (!starts_.empty()) starts_.push_back(size_of(members));
    }
    lower = pick(whole.lower, members);
    upper = pick(whole.upper, members);
  }

  // What is left of a force on coefficient j once its limits have held it back.
  double unresisted(Index j, double beta, double force) const {
    return std::min(std::max(force, beta > lower[j] ? -kInfinity : 0),
                    beta < upper[j] ? kInfinity : 0);
  }

 private:
  Indices starts_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_PENALTY_H_
