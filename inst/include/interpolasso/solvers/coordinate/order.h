// The order in which cycles visit the coordinates, a group of neighbours at a time.
//
// Cycles that go forth and back in a fixed order are the best preconditioner while columns are
// nearly orthogonal. Where many share a direction, a fixed order has slow modes whose number grows
// with the working set, and a fresh order for each cycle needs several times fewer steps.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_ORDER_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_ORDER_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "interpolasso/base/tuning.h"
#include "interpolasso/model/duplicates.h"

namespace interpolasso::lasso::coordinate {

class Order {
 public:
  explicit Order(Index groups) : groups_(index_range(groups)) {}

  void shuffle_from_now() { shuffled_ = true; }
  bool is_shuffled() const { return shuffled_; }

  // Calls visit(group) on each. Cycles go forth and back by turns, and so do the groups unless they
  // are shuffled. `cycle` is left with the violations that this one met.
  template <typename Visit>
  void run(kernels::Cycle& cycle, const Visit& visit) {
    cycle.violation = cycle.strict_violation = {};
    for (const Index group : groups_) visit(group);
    cycle.backward = !cycle.backward;
    std::reverse(groups_.begin(), groups_.end());
    // std::shuffle would give different results with each standard library.
    for (Index k = size_of(groups_); shuffled_ && k > 1; --k) {
      std::swap(groups_[k - 1], groups_[scramble(++draws_) % k]);
    }
  }

 private:
  bool shuffled_ = false;
  Indices groups_;
  std::uint64_t draws_ = 0;
};

// Whether these columns share directions: two power steps on their matrix of correlations, less its
// diagonal, find an eigenvalue that independent columns do not reach. The ridge term counts toward
// each norm.
inline bool are_coupled(const Problem& problem, const Indices& columns, double lambda) {
  const Design& design = problem.design;
  const Index count = size_of(columns);
  Vector square(count), scale(count), product(count), image(problem.y.size());
  for (Index k = 0; k < count; ++k) {
    const Index j = columns[k];
    square[k] = design.norm()[j] * design.norm()[j];
    scale[k] = 1 / std::sqrt(square[k] + lambda * problem.net().ridge[j]);
  }
  Vector vector = fingerprint_probe(count);
  for (int step = 0; step < 2; ++step) {
    vector = scale.cwiseProduct(vector.normalized());
    image.setZero();
    problem.quadratic->add_product(columns, vector, 1, image);
    problem.quadratic->cross(columns, image, product);
    vector = scale.cwiseProduct(product - square.cwiseProduct(vector));
  }
  return vector.norm() > tuning::kIndependentEigenvalue;
}

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_ORDER_H_
