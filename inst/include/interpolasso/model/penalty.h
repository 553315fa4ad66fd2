// A convex penalty J(beta) on the design's scale, which may be infinite outside some limits. Its
// methods take whole vectors, so that a virtual call costs nothing beside their work.
#ifndef INTERPOLASSO_MODEL_PENALTY_H_
#define INTERPOLASSO_MODEL_PENALTY_H_

#include <vector>

#include "interpolasso/base/types.h"

namespace interpolasso::lasso {

struct Violation {
  Index column;
  double size;
};
using Violations = std::vector<Violation>;

class ElasticNet;

class Penalty {
 public:
  explicit Penalty(Index columns) : yardstick(Vector::Ones(columns)) {}
  virtual ~Penalty() = default;

  // J(beta), for a beta within the limits.
  virtual double value(const SparseVector& beta) const = 0;

  // How far `correlation`, the loss's negative gradient, lies from lambda times the subdifferential
  // of J at beta. A column whose distance is 0 may be left out.
  virtual Violations violations(double lambda, const SparseVector& beta,
                                const VectorView& correlation) const = 0;

  // beta <- the z that minimises |z - beta|^2 / 2 + step J(z).
  virtual void prox(double step, Vector& beta) const = 0;

  // Engines that are faster than proximal steps need this form.
  virtual const ElasticNet* as_elastic_net() const { return nullptr; }

  // A column's violation is measured against lambda times this: its penalty factor, or where that
  // is 0 the smallest positive one.
  Vector yardstick;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_PENALTY_H_
