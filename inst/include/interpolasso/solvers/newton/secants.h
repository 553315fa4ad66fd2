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
    pair(0).stray = 0;
  }

  // A slot has come to rest, and has this `stiffness`. A step that moved such slots much says
  // little about the others, so it is forgotten with all before it.
  void note_rest(Index slot, double stiffness) {
    for (Index k = 0; k < count_; ++k) {
      Pair& own = pair(k);
      own.stray += stiffness * own.step[slot] * own.step[slot];
      if (own.stray > tuning::kStrayShare * own.curvature) count_ = k;
    }
  }

  // Moves a point along the steps as far as its force asks, and takes from that what they explain.
  void before_step(Vector& point, Vector& force) {
    for (Index k = 0; k < count_; ++k) {
      const Pair& own = pair(k);
      const double multiple = dot(own.step, force) / own.curvature;
      add_to(point, multiple, own.step);
      add_to(force, -multiple, own.change);
    }
  }

  // Makes the step from there conjugate to the others.
  void after_step(Vector& step) {
    for (Index k = count_ - 1; k >= 0; --k) {
      const Pair& own = pair(k);
      add_to(step, -dot(own.change, step) / own.curvature, own.step);
    }
  }

  static double dot(const Vector& a, const Vector& b) {
    return kernels::active().dot(a.size(), a.data(), 0, b.data());
  }

 private:
  static constexpr Index kDepth = tuning::kSecants;

  struct Pair {
    Vector step, change;
    // s'y, and an estimate of its part that is due to slots at rest.
    double curvature = 0, stray = 0;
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
