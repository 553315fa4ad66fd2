// The latest steps s and changes y of the gradient, by which limited-memory BFGS corrects a metric:
// before a step in it, and after.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_SECANTS_H_
#define INTERPOLASSO_SOLVERS_NEWTON_SECANTS_H_

#include <algorithm>
#include <array>

#include "interpolasso/base/tuning.h"
#include "interpolasso/base/types.h"
#include "interpolasso/kernels/kernels.h"

namespace interpolasso::lasso::newton {

class Secants {
 public:
  bool empty() const { return count_ == 0; }
  void clear() { count_ = 0; }

  // New slots have not moved.
  void resize(Index size) {
    for (Index k = 0; k < count_; ++k) {
      pair(k).step.conservativeResizeLike(Vector::Zero(size));
      pair(k).change.conservativeResizeLike(Vector::Zero(size));
    }
  }

  // Takes both vectors, unless they show no curvature, and leaves others in their place.
  void add(Vector& step, Vector& change) {
    const double curvature = dot(step, change);
    if (!(curvature > 0)) return;
    newest_ = (newest_ + kDepth - 1) % kDepth;
    count_ = std::min(count_ + 1, kDepth);
    pair(0).step.swap(step);
    pair(0).change.swap(change);
    pair(0).curvature = curvature;
  }

  // Takes from a force what the secants explain.
  void before_step(Vector& force) {
    for (Index k = 0; k < count_; ++k) {
      Pair& own = pair(k);
      own.multiple = dot(own.step, force) / own.curvature;
      add_to(force, -own.multiple, own.change);
    }
  }

  // Completes the step that the rest of the force gave.
  void after_step(Vector& step) {
    for (Index k = count_ - 1; k >= 0; --k) {
      const Pair& own = pair(k);
      add_to(step, own.multiple - dot(own.change, step) / own.curvature, own.step);
    }
  }

  static double dot(const Vector& a, const Vector& b) {
    return kernels::active().dot(a.size(), a.data(), 0, b.data());
  }

 private:
  static constexpr Index kDepth = tuning::kSecants;

  struct Pair {
    Vector step, change;
    double curvature = 0, multiple = 0;
  };

  static void add_to(Vector& sum, double factor, const Vector& term) {
    kernels::active().axpy(sum.size(), factor, term.data(), 0, sum.data());
  }

  // The k-th newest.
  Pair& pair(Index k) { return pairs_[(newest_ + k) % kDepth]; }

  std::array<Pair, kDepth> pairs_;
  Index newest_ = 0, count_ = 0;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_SECANTS_H_
