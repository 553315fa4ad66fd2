// Coordinate descent with conjugate directions. Each step cycles forth and back, and then minimises
// over the plane of that move and the step before, among the coefficients that are off their kinks
// and limits. Once those settle this is the conjugate gradient method, preconditioned by symmetric
// Gauss-Seidel. Until then it is an extrapolation that must lower the objective.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_ITERATION_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_ITERATION_H_

#include <algorithm>
#include <vector>

#include "interpolasso/solvers/coordinate/packed.h"

namespace interpolasso::lasso::coordinate {

class Iteration {
 public:
  // Starts from x = 0, which the caller may then change through start_at().
  void reset(const kernels::Objective& objective, Packed& packed) {
    objective_ = objective;
    packed_ = &packed;
    order_ = Order(objective.groups);
    const Index size = objective.groups * kGroup;
    for (Motion* motion : {&motions_.position, &motions_.step, &motions_.previous}) {
      motion->change.assign(size, {});
      motion->image.assign(packed.image_rows(), {});
    }
    step_cut_.resize(size);
    previous_cut_.resize(size);
    marked_.resize(objective.groups);
    length_.setOnes();
  }

  // Calls set(k, x_k) for the first `count` coordinates. It returns whether x_k has changed.
  template <typename Set>
  void start_at(Index count, const Set& set) {
    std::fill(marked_.begin(), marked_.end(), 0);
    for (Index k = 0; k < count; ++k) {
      if (set(k, motions_.position.change[k])) marked_[k / kGroup] |= Members{1} << (k % kGroup);
    }
    add_marked(motions_.position.change, motions_.position);
  }

  // For columns that share directions, where full moves mostly undo each other.
  void shuffle_and_damp() {
    order_.shuffle_from_now();
    objective_.damping = tuning::kCoupledDamping;
  }

  // Returns what the second cycle met.
  kernels::Cycle cycle_twice() {
    kernels::Cycle cycle{
        {},   {}, {}, &objective_, motions_.position.change.data(), motions_.step.change.data(),
        false};
    packed_->take_step(cycle, order_, motions_.position, motions_.step);
    return cycle;
  }

  // Completes the step in the lanes where `moving` is 1, and not in those where it is 0.
  void extrapolate(const LineValues& moving) {
    Motion &position = motions_.position, &step = motions_.step, &jump = motions_.previous;
    const kernels::Plane plane{position.change.data(), step.change.data(),   jump.change.data(),
                               step_cut_.data(),       previous_cut_.data(), marked_.data()};
    kernels::PlaneTerms terms{};
    kernel().free_plane(objective_, plane, terms);
    add_marked(step_cut_, step);
    add_marked(previous_cut_, jump);
    Line along_step{}, along_previous{}, fall{}, taken = filled(1);
    find_minimum(terms, moving * length_, along_step, along_previous);

    kernel().jump(objective_, plane, along_step, along_previous, fall);
    kernel().mix(size_of(jump.image), along_step, step.image.data(), along_previous,
                 jump.image.data());
    // Only a jump that was cut short can raise the objective.
    if (add_marked(previous_cut_, jump)) {
      Products g = packed_->products(motions_);
      const LineValues rise = g(Products::kPrevious, Products::kPosition) +
                              g(Products::kPrevious, Products::kPrevious) / 2 - values(fall);
      values(taken) = (rise <= 0).cast<float>();
    }
    length_ = (values(taken) > 0).select((2 * length_).min(1.0F), length_ / 2);
    for (Lines Motion::*part : {&Motion::change, &Motion::image}) {
      kernel().take_jump(size_of(step.*part), taken, (position.*part).data(), (step.*part).data(),
                         (jump.*part).data());
    }
  }

  // Between steps, this lets the image resolve smaller moves.
  void absorb_image() { packed_->absorb(objective_, motions_.position.image); }

  const Lines& x() const { return motions_.position.change; }

 private:
  // Adds the image of the marked changes, and returns whether there were any.
  bool add_marked(const Lines& changes, Motion& motion) const {
    bool any = false;
    for (Index group = 0; group < size_of(marked_); ++group) {
      if (marked_[group] == 0) continue;
      packed_->add_image(group, marked_[group], &changes[group * kGroup], motion.image);
      any = true;
    }
    return any;
  }

  // The multiples of the two directions that go a `share` of the way to the plane's minimum.
  void find_minimum(const kernels::PlaneTerms& terms, const LineValues& share, Line& along_step,
                    Line& along_previous) const {
    constexpr Index kX = Products::kPosition, kS = Products::kStep, kP = Products::kPrevious;
    Products g = packed_->products(motions_);
    const LineValues s = values(terms.step) - g(kS, kX), p = values(terms.previous) - g(kP, kX);
    const LineValues ss = values(terms.step_step) + g(kS, kS);
    const LineValues sp = values(terms.step_previous) + g(kS, kP);
    const LineValues pp = values(terms.previous_previous) + g(kP, kP);
    for (Index k = 0; k < kLineWidth; ++k) {
      if (!(ss[k] > 0) || share[k] == 0) continue;
      const float overlap = sp[k] / ss[k], across = pp[k] - overlap * sp[k];
      const bool spans = across > rounding::kLeastSquaredSine * std::abs(pp[k]);
      const float previous = spans ? (p[k] - overlap * s[k]) / across : 0;
      along_previous.lane[k] = share[k] * previous;
      along_step.lane[k] = share[k] * (s[k] / ss[k] - overlap * previous);
    }
  }

  kernels::Objective objective_{};
  Packed* packed_ = nullptr;
  Order order_{0};
  Motions motions_;
  Lines step_cut_, previous_cut_;
  std::vector<Members> marked_;
  // The share of the way to the minimum that is tried. It is halved after a jump that failed.
  LineValues length_;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_ITERATION_H_
