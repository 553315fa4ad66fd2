// A quick way to the l2 hard margin of fewer points than dimensions. With w = X'v, the support
// vectors S satisfy (XX')_SS v_S + b = y_S, and with an intercept sum v = 0. Each round solves
// this, and then exchanges every point that is on the wrong side of S. A few rounds usually do.
#ifndef INTERPOLASSO_MARGIN_BLOCK_EXCHANGE_H_
#define INTERPOLASSO_MARGIN_BLOCK_EXCHANGE_H_

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "interpolasso/base/memory.h"
#include "interpolasso/design/blocks.h"
#include "interpolasso/linalg/cholesky.h"
#include "interpolasso/margin/separator.h"

namespace interpolasso {

class BlockExchange {
 public:
  // The points are the rows of a wide design.
  BlockExchange(const Design& design, const VectorView& y)
      : design_(design),
        y_(y),
        intercept_(design.rank_bound() < design.rows()),
        support_(index_range(design.rows())) {
    const auto count = static_cast<double>(design.rows());
    require_memory(2 * count * count, "The max-margin problem");
    gram_ = upper_gram(design);
    factor_.resize(gram_.rows(), gram_.cols());
    for (Index j = 0; j < gram_.cols(); ++j) {
      const Index below = gram_.rows() - j - 1;
      gram_.col(j).tail(below) = gram_.row(j).tail(below).transpose();
      factor_.col(j).setZero();
      design.runtime().poll();
    }
  }

  // Gives nothing if the exchanges cycle, or the Gram matrix has too few digits.
  std::optional<Separator> solve() {
    constexpr int kMostRounds = 30;
    for (int round = 0; round < kMostRounds && factorise(); ++round) {
      double b = 0;
      const Vector v = correction(y_, b);
      const Vector slack = slacks(product(gram_, v, design_.runtime()), b);
      Indices next;
      for (Index i = 0; i < v.size(); ++i) {
        if (v[i] != 0 ? v[i] * y_[i] > 0 : slack[i] < -kSettled) next.push_back(i);
      }
      if (next == support_) return refined(v, b);
      if (next.empty()) break;
      Indices moved;
      std::set_symmetric_difference(support_.begin(), support_.end(), next.begin(), next.end(),
                                    std::back_inserter(moved));
      design_.runtime().log().pivots += size_of(moved);
      support_ = std::move(next);
    }
    return std::nullopt;
  }

 private:
  static constexpr double kSettled = 1e-10;

  Vector slacks(const Vector& scores, double b) const {
    return y_.array() * (scores.array() + b) - 1;
  }

  bool factorise() {
    // Duplicate points need a ridge, which refinement undoes. Centred points need curvature along
    // the ones, where v has no part.
    const double typical = gram_.diagonal().mean(), ridge = 1e-11 * typical;
    const double common = intercept_ ? typical / static_cast<double>(gram_.rows()) : 0;
    const Index count = size_of(support_);
    for (Index j = 0; j < count; ++j) {
      for (Index i = 0; i <= j; ++i) factor_(i, j) = gram_(support_[i], support_[j]) + common;
      factor_(j, j) += ridge;
      design_.runtime().poll();
    }
    return cholesky::factorise(factor_.topLeftCorner(count, count), ridge / 2, design_.runtime());
  }

  // The change in v that moves the support's scores by `wanted`. The intercept's is added to b.
  Vector correction(const Vector& wanted, double& b) const {
    Vector part(size_of(support_));
    for (Index k = 0; k < part.size(); ++k) part[k] = wanted[support_[k]];
    const BlockView factor = factor_.topLeftCorner(part.size(), part.size());
    cholesky::solve(factor, part);
    if (intercept_) {
      Vector ones = Vector::Ones(part.size());
      cholesky::solve(factor, ones);
      const double shift = part.sum() / ones.sum();
      part -= shift * ones;
      b += shift;
    }
    Vector whole = Vector::Zero(wanted.size());
    for (Index k = 0; k < part.size(); ++k) whole[support_[k]] = part[k];
    return whole;
  }

  std::optional<Separator> refined(Vector v, double b) const {
    constexpr int kMostPasses = 4;
    for (int pass = 0; pass < kMostPasses; ++pass) {
      const Vector w = cross(design_, v);
      const Vector slack = slacks(product(design_, w), b);
      const Vector u = v.cwiseProduct(y_);
      const bool optimal = slack.minCoeff() >= -kSettled && u.minCoeff() >= -kSettled * u.mean() &&
                           u.dot(slack) <= kSettled * u.sum();
      if (optimal && pass > 0) return Separator{w.normalized(), u};
      v += correction(-slack.cwiseProduct(y_), b);
    }
    return std::nullopt;
  }

  const Design& design_;
  Vector y_;
  bool intercept_;
  Indices support_;
  Block gram_, factor_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_MARGIN_BLOCK_EXCHANGE_H_
