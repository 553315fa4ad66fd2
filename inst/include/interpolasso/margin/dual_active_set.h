// The l2 hard margin by Goldfarb and Idnani's dual method, on a QR factorisation of the active
// constraints n_i'w = h_i. It never forms a Gram matrix, so it resolves margins that are 1e-12 of
// the points' size. It judges rounding in each coordinate against that column's own scale.
//
// Without an intercept, n_i = y_i x_i and h_i = 1. With one, an active point a is the anchor and
// fixes b = y_a - x_a'w, which leaves n_i = y_i (x_i - x_a) and h_i = 1 - y_i y_a.
#ifndef INTERPOLASSO_MARGIN_DUAL_ACTIVE_SET_H_
#define INTERPOLASSO_MARGIN_DUAL_ACTIVE_SET_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/linalg/products.h"
#include "interpolasso/linalg/updated_qr.h"
#include "interpolasso/margin/separator.h"

namespace interpolasso {

class DualActiveSet {
 public:
  // How the factors lose a constraint. Rotations leave its rounding errors behind, and in a large
  // column where the others are 0, those can pass for data. Rebuilding is far slower.
  enum class Removal : char { kRotate, kRebuild };

  DualActiveSet(const LabelledPoints& points, Runtime& runtime, Removal removal = Removal::kRotate)
      : points_(points),
        removal_(removal),
        runtime_(runtime),
        qr_(points.x.cols(), points.x.rows(), "The max-margin problem", runtime),
        scales_(column_scales(points.x)),
        sizes_(Vector::Zero(points.x.rows())),
        w_(Vector::Zero(points.x.cols())),
        u_(Vector::Zero(points.x.rows())),
        anchor_(points.intercept ? 0 : kNone) {
    for (Index j = 0; j < scales_.size(); ++j) {
      sizes_ += (points.x.col(j) * (1 / scales_[j])).cwiseAbs2();
      runtime.poll();
    }
    sizes_ = sizes_.cwiseSqrt();
  }

  Separator solve() {
    const Index most_rounds = 50 * (u_.size() + 10);
    for (Index round = 0; round < most_rounds && !overlaps_; ++round) {
      if (admit_violators()) continue;
      refine();
      if (!admit_violators()) break;
    }
    return {overlaps_ ? Vector() : w_, u_};
  }

 private:
  static constexpr Index kNone = -1;
  // One pass over the points pays for this many candidates.
  static constexpr Index kCandidates = 8;
  static constexpr double kFeasible = 1e-11;

  Index count() const { return size_of(active_); }
  double label(Index i) const { return points_.y[i]; }
  double anchor_label() const { return anchor_ == kNone ? 0 : label(anchor_); }
  double target(Index i) const { return 1 - label(i) * anchor_label(); }
  double size(Index i) const { return sizes_[i] + (anchor_ == kNone ? 0 : sizes_[anchor_]); }

  Vector normal(Index i) const {
    Vector result = points_.x.row(i);
    if (anchor_ != kNone) result -= points_.x.row(anchor_);
    return label(i) * result;
  }

  // n_i'w - h_i for every point.
  Vector slacks() const {
    const Vector scores = product(points_.x, w_, runtime_);
    const double b = anchor_ == kNone ? 0 : anchor_label() - scores[anchor_];
    return points_.y.array() * (scores.array() + b) - 1;
  }

  bool admit_violators() {
    Vector slack = slacks();
    for (const Index i : active_) slack[i] = 0;
    bool admitted = false;
    for (const Index i : lowest_below(slack, -kFeasible, kCandidates)) {
      const Vector n = normal(i);
      const double rounding = 4 * kEpsilon * n.cwiseAbs().dot(w_.cwiseAbs());
      if (n.dot(w_) - target(i) >= -kFeasible - rounding) continue;
      admit(i);
      admitted = true;
      if (overlaps_) break;
    }
    return admitted;
  }

  // The second is the size of its products with the points, where even a tiny entry counts if its
  // column is large.
  Eigen::Array2d squared_lengths(const Vector& vector) const {
    return {vector.squaredNorm(), vector.cwiseProduct(scales_).squaredNorm()};
  }

  // Takes from `vector` its part in the span of Q, and returns the coordinates of that part.
  Vector orthogonalise(Vector& vector) const {
    constexpr int kMostPasses = 20;
    double rounding = 2 * kEpsilon * vector.cwiseQuotient(scales_).lpNorm<Eigen::Infinity>();
    Vector coordinates = Vector::Zero(count());
    for (int pass = 0; pass < kMostPasses; ++pass) {
      // Rebuilt factors are clean, so the errors that the active points bring can be bounded too.
      if (pass == 1 && removal_ == Removal::kRebuild) {
        const Vector rates = qr_.solve(coordinates);
        rounding += 2 * kEpsilon * rates.cwiseAbs().dot(pick(sizes_, active_));
      }
      // What cancellation leaves of a large column would outweigh all of a small one.
      if (pass > 0) vector = (vector.array().abs() > rounding * scales_.array()).select(vector, 0);
      const Eigen::Array2d before = squared_lengths(vector);
      coordinates += qr_.project_out(vector);
      if ((squared_lengths(vector) >= before / 2).all()) break;
    }
    return coordinates;
  }

  // Raises u_i until its constraint holds, dropping each point whose multiplier reaches 0.
  void admit(Index i) {
    while (true) {
      runtime_.report(static_cast<double>(count()) / static_cast<double>(qr_.most()));
      Vector direction = normal(i);
      const double violation = std::max(target(i) - direction.dot(w_), 0.0);
      const Vector coordinates = orthogonalise(direction);
      const Vector rates = qr_.solve(coordinates);
      double noise = size(i), anchor_rate = anchor_label() * label(i);
      double step = kInfinity;
      Index leaving = kNone;
      const auto stop_step_at = [&](Index point, double rate, Index position) {
        if (!(rate > 0 && std::max(u_[point], 0.0) < step * rate)) return;
        step = std::max(u_[point], 0.0) / rate;
        leaving = position;
      };
      for (Index k = 0; k < count(); ++k) {
        noise += std::abs(rates[k]) * size(active_[k]);
        anchor_rate -= anchor_label() * label(active_[k]) * rates[k];
      }
      noise *= 8 * kEpsilon;
      const double length = direction.norm();
      const bool independent =
          count() < qr_.most() && direction.cwiseQuotient(scales_).norm() > noise;
      if (independent) step = violation / (length * length);
      // A rate that is only rounding would give a huge step where the answer is "not separable".
      const auto beyond_noise = [&](Index point, double rate) {
        return independent || rate * size(point) > noise ? rate : 0;
      };
      for (Index k = 0; k < count(); ++k) {
        stop_step_at(active_[k], beyond_noise(active_[k], rates[k]), k);
      }
      if (anchor_ != kNone && count() > 0) {
        stop_step_at(anchor_, beyond_noise(anchor_, anchor_rate), count());
      }
      // Multipliers that can grow without end prove the overlap, by their direction alone.
      overlaps_ = !std::isfinite(step);
      if (overlaps_) {
        u_.setZero();
        step = 1;
      }

      if (independent) w_ += step * direction;
      u_[i] += step;
      for (Index k = 0; k < count(); ++k) u_[active_[k]] -= step * rates[k];
      if (anchor_ != kNone) u_[anchor_] -= step * anchor_rate;
      if (overlaps_) return;
      ++runtime_.log().pivots;
      if (leaving == kNone) return append(i, coordinates, direction);
      leaving == count() ? drop_anchor() : drop(leaving);
    }
  }

  // Makes point i active, given the parts of its normal within and outside the span of Q.
  void append(Index i, const Vector& coordinates, const Vector& outside) {
    qr_.append(coordinates, outside);
    active_.push_back(i);
  }

  // The first active point takes over.
  void drop_anchor() {
    u_[anchor_] = 0;
    anchor_ = active_[0];
    for (Index k = 1; k < count(); ++k) qr_.subtract_first(k, label(active_[k]) * anchor_label());
    remove_column(0);
  }

  void drop(Index position) {
    u_[active_[position]] = 0;
    remove_column(position);
  }

  void remove_column(Index position) {
    if (removal_ == Removal::kRotate) {
      qr_.remove(position);
      active_.erase(active_.begin() + position);
      return;
    }
    const Indices later(active_.begin() + position + 1, active_.end());
    active_.resize(position);
    qr_.truncate(position);
    for (const Index i : later) {
      runtime_.poll();
      Vector outside = normal(i);
      const Vector coordinates = orthogonalise(outside);
      append(i, coordinates, outside);
    }
  }

  // Removes the drift of many steps: w and u are solved afresh, and corrected against the data.
  void refine() {
    Vector errors(count()), coordinates = Vector::Zero(count());
    w_.setZero();
    // Columns that differ much in scale can need many passes.
    constexpr int kFewestPasses = 3, kMostPasses = 20;
    for (int pass = 0; pass < kMostPasses; ++pass) {
      errors = -pick(slacks(), active_);
      if (pass >= kFewestPasses && (errors.array().abs() <= kFeasible).all()) break;
      errors = qr_.solve_transposed(errors);
      qr_.add_combination(errors, 1, w_);
      coordinates += errors;
    }
    u_.setZero();
    add_multipliers(coordinates);
    for (int pass = 0; pass < 2; ++pass) {
      Vector residual = w_ - cross(points_.x, u_.cwiseProduct(points_.y), runtime_);
      add_multipliers(orthogonalise(residual));
    }
  }

  // Adds to u the weights of the active normals whose sum has these coordinates in Q.
  void add_multipliers(const Vector& coordinates) {
    const Vector weights = qr_.solve(coordinates);
    for (Index k = 0; k < count(); ++k) u_[active_[k]] += weights[k];
    if (anchor_ != kNone) u_[anchor_] -= anchor_label() * points_.y.dot(u_);
  }

  const LabelledPoints& points_;
  Removal removal_;
  Runtime& runtime_;
  UpdatedQr qr_;
  // A point's size is its norm with each column divided by its scale.
  Vector scales_, sizes_, w_, u_;
  Indices active_;
  Index anchor_;
  bool overlaps_ = false;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_MARGIN_DUAL_ACTIVE_SET_H_
