// Coordinate descent with conjugate directions. Each step sweeps forward and back, and then
// minimises over the plane of that move and the step before, among the coefficients that are off
// zero and their limits. Once those settle this is the conjugate gradient method, preconditioned
// by symmetric Gauss-Seidel; until then it is an extrapolation that must lower the objective.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_ITERATION_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_ITERATION_H_

#include <algorithm>
#include <array>

#include "interpolasso/solvers/coordinate/sweeper.h"

namespace interpolasso::lasso::coordinate {

class Iteration {
 public:
  // Starts from coordinates.beta.
  Iteration(const Sweeper& sweeper, Coordinates& coordinates)
      : sweeper_(sweeper), x_(coordinates), order_(coordinates.size()) {
    x_.damping = 1;
    for (Motion* motion : {&travelled_, &swept_, &previous_}) {
      motion->change = Panel(x_.size());
      motion->image = Panel(sweeper.image_rows());
    }
    for (Index j = 0; j < x_.size(); ++j) {
      const PanelRow change = x_.beta[j] - x_.base[j];
      if (change.abs().maxCoeff() > 0) changes_.add(j, change);
    }
    sweeper_.add_image(changes_, travelled_.image);
  }

  // For columns that share directions, where full moves mostly undo each other.
  void shuffle_and_damp() {
    order_.shuffle_from_now();
    x_.damping = 2.5;
  }

  // Returns true, without extrapolating, once no lane's violation is above its target.
  bool step(const PanelRow& target) {
    swept_.change = x_.beta;
    swept_.image = travelled_.image;
    for (int pass = 0; pass < 2; ++pass) {
      x_.violation.setZero();
      sweeper_.sweep(x_, order_, travelled_.image);
      order_.advance();
    }
    if ((x_.violation <= target).all()) return true;
    for (Index j = 0; j < x_.size(); ++j) {
      swept_.change[j] = x_.beta[j] - swept_.change[j];
      travelled_.change[j] = x_.beta[j] - x_.base[j];
    }
    for (Index i = 0; i < swept_.image.rows(); ++i) {
      swept_.image[i] = travelled_.image[i] - swept_.image[i];
    }
    drop_pinned();
    // The moves of a lane that has converged would soon be rounding noise.
    extrapolate(best_in_plane((x_.violation > 0.1 * target).cast<double>() * trust_));
    return false;
  }

 private:
  struct Motion {
    Panel change, image;
  };
  struct Plane {
    PanelRow swept, previous;
  };
  template <std::size_t kCount>
  using Sums = std::array<PanelRow, kCount>;

  // With the images, these give products of changes under A'A.
  const Panel& left(const Motion& motion) const {
    return sweeper_.images_are_gram_products() ? motion.change : motion.image;
  }

  // Runs add(i, sums) over the rows of the images, of which the last counts negatively.
  template <std::size_t kCount, typename Add>
  Sums<kCount> sum_rows(const Add& add) const {
    Sums<kCount> sums;
    sums.fill(PanelRow::Zero());
    const Index last = sweeper_.image_rows() - 1;
    if (!sweeper_.images_are_gram_products()) add(last, sums);
    for (PanelRow& sum : sums) sum = -sum;
    for (Index i = 0; i < last; ++i) add(i, sums);
    return sums;
  }

  // Takes out of both directions the coefficients that sit at a kink or a limit.
  void drop_pinned() {
    changes_.clear();
    other_changes_.clear();
    for (Index j = 0; j < x_.size(); ++j) {
      const Coordinate& c = x_.column[j];
      const PanelRow beta = x_.beta[j];
      PanelRow room = (beta - c.lower).min(c.upper - beta);
      if (c.weight > 0) room = room.min(beta.abs());
      if (room.minCoeff() > 0) continue;
      const auto drop = [&](Motion& motion, Changes& changes) {
        const PanelRow excess = (room > 0).select(PanelRow::Zero(), -motion.change[j]);
        if (excess.abs().maxCoeff() == 0) return;
        motion.change[j] += excess;
        changes.add(j, excess);
      };
      drop(swept_, changes_);
      drop(previous_, other_changes_);
    }
    sweeper_.add_image(changes_, swept_.image);
    sweeper_.add_image(other_changes_, previous_.image);
  }

  // The objective's derivative in a coefficient that is off zero, but for A_j'A (beta - base).
  EIGEN_ALWAYS_INLINE PanelRow base_slope(Index j) const {
    const PanelRow kink = x_.column[j].weight * x_.threshold;
    return (x_.beta[j] * kSteep).min(kink).max(-kink) - x_.base_correlation[j] +
           x_.column[j].ridge * x_.lambda * x_.beta[j];
  }

  Plane best_in_plane(const PanelRow& scale) const {
    const Panel &s = left(swept_), &p = left(previous_);
    auto [s_slope, p_slope, ss, sp, pp] = sum_rows<5>([&](Index i, Sums<5>& sums) {
      sums[0] += s[i] * travelled_.image[i];
      sums[1] += p[i] * travelled_.image[i];
      sums[2] += s[i] * swept_.image[i];
      sums[3] += p[i] * swept_.image[i];
      sums[4] += p[i] * previous_.image[i];
    });
    for (Index j = 0; j < x_.size(); ++j) {
      const PanelRow slope = base_slope(j);
      if (x_.column[j].ridge > 0) {
        const PanelRow l2 = x_.column[j].ridge * x_.lambda;
        ss += l2 * swept_.change[j].square();
        sp += l2 * swept_.change[j] * previous_.change[j];
        pp += l2 * previous_.change[j].square();
      }
      s_slope += slope * swept_.change[j];
      p_slope += slope * previous_.change[j];
    }
    Plane best{PanelRow::Zero(), PanelRow::Zero()};
    for (Index k = 0; k < kPanelWidth; ++k) {
      if (!(ss[k] > 0) || scale[k] == 0) continue;
      const double overlap = sp[k] / ss[k], across = pp[k] - overlap * sp[k];
      if (across > 1e-10 * std::abs(pp[k])) {
        best.previous[k] = (overlap * s_slope[k] - p_slope[k]) / across;
      }
      best.swept[k] = -s_slope[k] / ss[k] - overlap * best.previous[k];
    }
    return {scale * best.swept, scale * best.previous};
  }

  // Moves along the plane, stopping each coefficient at zero or its limit, in the lanes where that
  // lowers the objective.
  void extrapolate(const Plane& plane) {
    Motion& jump = previous_;
    PanelRow rise = PanelRow::Zero();
    changes_.clear();
    landing_.resize(x_.size());
    for (Index j = 0; j < x_.size(); ++j) {
      const Coordinate& c = x_.column[j];
      const PanelRow beta = x_.beta[j];
      const PanelRow wanted = plane.swept * swept_.change[j] + plane.previous * jump.change[j];
      PanelRow lower = PanelRow::Constant(c.lower), upper = PanelRow::Constant(c.upper);
      if (c.weight > 0) {
        lower = lower.max((beta * kSteep).min(0.0));
        upper = upper.min((beta * kSteep).max(0.0));
      }
      const PanelRow free = beta + wanted, landing = free.max(lower).min(upper);
      if ((landing - free).abs().maxCoeff() > 0) changes_.add(j, landing - free);
      landing_[j] = landing;
      const PanelRow change = wanted + (landing - free);
      jump.change[j] = change;
      rise += change * (base_slope(j) + 0.5 * c.ridge * x_.lambda * change);
    }
    for (Index i = 0; i < jump.image.rows(); ++i) {
      jump.image[i] = plane.swept * swept_.image[i] + plane.previous * jump.image[i];
    }
    sweeper_.add_image(changes_, jump.image);
    const Panel& move = left(jump);
    rise += sum_rows<1>([&](Index i, Sums<1>& sums) {
      sums[0] += move[i] * (travelled_.image[i] + 0.5 * jump.image[i]);
    })[0];

    const PanelRow taken = (rise < 0).cast<double>();
    trust_ = (rise > 0).select(0.5 * trust_, (2 * trust_).min(1.0));
    for (Index j = 0; j < x_.size(); ++j) {
      x_.beta[j] = taken * landing_[j] + (1 - taken) * x_.beta[j];
      previous_.change[j] = swept_.change[j] + taken * jump.change[j];
    }
    for (Index i = 0; i < jump.image.rows(); ++i) {
      travelled_.image[i] += taken * jump.image[i];
      previous_.image[i] = swept_.image[i] + taken * jump.image[i];
    }
  }

  // Scaling by this and clamping takes a sign without a branch.
  static constexpr double kSteep = 1e300;

  const Sweeper& sweeper_;
  Coordinates& x_;
  Order order_;
  // From the base to beta; the last two sweeps; and the whole step before them.
  Motion travelled_, swept_, previous_;
  Panel landing_;
  Changes changes_, other_changes_;
  // The share of the best step that is tried, which falls after a step that failed.
  PanelRow trust_ = PanelRow::Ones();
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_ITERATION_H_
