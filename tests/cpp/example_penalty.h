// An example of a penalty: J(beta) is the sum of the norms of groups of neighbouring columns.
#ifndef INTERPOLASSO_TESTS_EXAMPLE_PENALTY_H_
#define INTERPOLASSO_TESTS_EXAMPLE_PENALTY_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/model/penalty.h"

namespace interpolasso::lasso::tests {

class GroupPenalty final : public Penalty {
 public:
  // `width` divides the number of columns.
  GroupPenalty(Index columns, Index width) : Penalty(columns), width_(width) {}

  double value(const SparseVector& beta) const override {
    Vector dense = to_dense(beta, yardstick.size());
    return groups(dense).colwise().norm().sum();
  }

  Violations violations(double lambda, const SparseVector& beta,
                        const VectorView& correlation) const override {
    const Vector dense = to_dense(beta, yardstick.size());
    Violations found;
    for (Index first = 0; first < dense.size(); first += width_) {
      const auto own = dense.segment(first, width_);
      const auto pull = correlation.segment(first, width_);
      const double distance = own.isZero(0) ? std::max(pull.norm() - lambda, 0.0)
                                            : (pull - lambda * own.normalized()).norm();
      found.push_back({first, distance});
    }
    return found;
  }

  void prox(double step, Vector& beta) const override {
    for (Index g = 0; g < beta.size() / width_; ++g) {
      groups(beta).col(g) *= std::max(1 - step / groups(beta).col(g).norm(), 0.0);
    }
  }

 private:
  Eigen::Map<Block> groups(Vector& beta) const {
    return {beta.data(), width_, beta.size() / width_};
  }

  Index width_;
};

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_EXAMPLE_PENALTY_H_
