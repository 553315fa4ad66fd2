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
#include "interpolasso/model/coupling.h"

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

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_ORDER_H_
