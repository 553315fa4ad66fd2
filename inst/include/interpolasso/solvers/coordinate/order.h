// The order in which sweeps visit the coordinates, a block of neighbours at a time.
//
// Sweeps that go forth and back in a fixed order are the best preconditioner while columns are
// nearly orthogonal. Where many share a direction, a fixed order has slow modes whose number grows
// with the working set, and a fresh order for each sweep needs several times fewer steps.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_ORDER_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_ORDER_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "interpolasso/model/duplicates.h"

namespace interpolasso::lasso::coordinate {

class Order {
 public:
  static constexpr Index kBlock = 48;

  explicit Order(Index size)
      : size_(size),
        blocks_(index_range(ceil_divide(size, kBlock))),
        within_(index_range(kBlock)) {}

  void shuffle_from_now() { shuffled_ = true; }

  void advance() {
    for (Indices* values : {&blocks_, &within_}) {
      if (!shuffled_) std::reverse(values->begin(), values->end());
      // std::shuffle would give different results with each standard library.
      for (Index k = size_of(*values); shuffled_ && k > 1; --k) {
        std::swap((*values)[k - 1], (*values)[scramble(++draws_) % k]);
      }
    }
  }

  // Calls visit(first, count) on each block.
  template <typename Visit>
  void for_each_block(const Visit& visit) const {
    for (const Index block : blocks_) {
      visit(block * kBlock, std::min(kBlock, size_ - block * kBlock));
    }
  }

  // Positions within a block. The last block is shorter, and must skip some.
  const Indices& within() const { return within_; }

 private:
  Index size_;
  bool shuffled_ = false;
  Indices blocks_, within_;
  std::uint64_t draws_ = 0;
};

// Whether these columns share directions: two power steps on their matrix of correlations, less its
// diagonal, find an eigenvalue that independent columns do not reach. The ridge term counts toward
// each norm.
inline bool are_coupled(const Problem& problem, const Indices& columns, double lambda) {
  constexpr double kIndependent = 3.5;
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
  return vector.norm() > kIndependent;
}

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_ORDER_H_
