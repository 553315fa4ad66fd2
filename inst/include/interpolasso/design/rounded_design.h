// A dense design rounded to 16-bit integers. It cannot certify a column, but it can prove that one
// is far from violating its condition, at a quarter of the cost. With a = A_j / |A_j|, u = r / |r|
// and their rounded forms a + e and u + f,
//
//   |a'u - (a + e)'(u + f)| <= |e| + |f| + |e| |f|,
//
// and the integers' product has no error of its own.
#ifndef INTERPOLASSO_DESIGN_ROUNDED_DESIGN_H_
#define INTERPOLASSO_DESIGN_ROUNDED_DESIGN_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/design/blocks.h"

namespace interpolasso {

class RoundedDesign {
 public:
  // The correlations that need no attention are lambda times those from `low` to `high`, which
  // include 0 and are typically `typical` times a column's norm.
  RoundedDesign(const Design& design, const Vector& low, const Vector& high, double typical)
      : design_(design),
        length_(ceil_divide(design.rows(), 2)),
        typical_(typical),
        entries_(new std::int16_t[2 * length_ * design.cols()]),
        low_(bounds(low)),
        high_(bounds(high)) {
    constexpr Index kTogether = 8;
    Vector squares = Vector::Zero(design.cols());
    const double cost = product_cost(design.stored(), kTogether);
    design.runtime().split(design.cols(), kTogether, cost, [&](Index begin, Index end) {
      const AlignedBlock block(design.rows(), kTogether, "A block of `x`");
      for (Index first = begin; first < end; first += kTogether) {
        const Index count = std::min(kTogether, end - first);
        design.copy_columns(index_span(first, count), block.view(design.rows(), count));
        for (Index j = first; j < first + count; ++j) {
          squares[j] = round(block.col(j - first), design.norm()[j], &entries_[2 * length_ * j]);
        }
      }
    });
    error_ = std::sqrt(squares.maxCoeff()) / kUnit;
  }

  // About how far a correlation over lambda can be off, as a share of the typical bound.
  static double blur(Index rows, double norm_over_lambda, double typical) {
    // Each of two vectors has errors of variance 1 / 12.
    return 2 * std::sqrt(static_cast<double>(rows) / 12) / kUnit * norm_over_lambda / typical;
  }

  // Flags each column whose correlation with a residual may lie outside its bounds at that
  // residual's lambda. Sets `last_two` to its approximate correlations with the last two residuals.
  std::vector<char> suspects(const BlockView& residuals, const Vector& lambda,
                             BlockSpan last_two) const {
    const Index count = residuals.cols(), cols = design_.cols();
    const Index stride = round_up(count, kernels::RoundedVectors::kWordLanes);
    std::vector<std::int32_t> words(length_ * stride), products(2 * cols);
    std::vector<std::int16_t> shorts(2 * length_);
    std::vector<float> scale(stride), radius(stride);
    const Vector norm = residuals.colwise().norm().transpose().reverse();
    // The last residuals come first.
    for (Index k = 0; k < count; ++k) {
      const double squares = round(residuals.col(count - 1 - k).data(), norm[k], shorts.data());
      for (Index i = 0; i < length_; ++i) {
        std::memcpy(&words[i * stride + k], &shorts[2 * i], sizeof(std::int32_t));
      }
      const double own = std::sqrt(squares) / kUnit,
                   size = norm[k] / lambda[count - 1 - k] / typical_;
      scale[k] = static_cast<float>(size / (kUnit * kUnit));
      radius[k] = static_cast<float>(size * (error_ + own + error_ * own + rounding::kFloatNoise) +
                                     rounding::kLeastFloatBound);
    }
    const kernels::RoundedVectors vectors{words.data(), length_,      count,
                                          stride,       scale.data(), radius.data()};
    std::vector<char> flags(cols);
    ++design_.runtime().log().passes;
    const double cost =
        product_cost(design_.stored() * sizeof(std::int16_t) / sizeof(double), count);
    design_.runtime().split(cols, kSplitUnit, cost, [&](Index begin, Index end) {
      kernels::active().rounded_cross(end - begin, &entries_[2 * length_ * begin], vectors,
                                      &low_[begin], &high_[begin], &flags[begin],
                                      &products[2 * begin]);
    });
    for (Index k = 0; k < 2; ++k) {
      const double unit = norm[k] / (kUnit * kUnit);
      for (Index j = 0; j < cols; ++j)
        last_two(j, 1 - k) = unit * design_.norm()[j] * products[2 * j + k];
    }
    return flags;
  }

 private:
  // Vectors are rounded at this norm. Their entries then fit in 16 bits, and any product in 32.
  static constexpr double kUnit = 32000;

  double round(const double* values, double norm, std::int16_t* out) const {
    out[2 * length_ - 1] = 0;
    return kernels::active().round_to_short(design_.rows(), values, norm > 0 ? kUnit / norm : 0,
                                            out);
  }

  // A little narrower than asked for, which covers their own rounding.
  Eigen::VectorXf bounds(const Vector& values) const {
    constexpr double kLargest = 1e30;
    const auto scaled =
        values.array() / design_.norm().array() * ((1 - rounding::kFloatNoise) / typical_);
    return scaled.min(kLargest).max(-kLargest).cast<float>();
  }

  const Design& design_;
  // Pairs of entries in a column.
  Index length_;
  double typical_;
  std::unique_ptr<std::int16_t[]> entries_;
  Eigen::VectorXf low_, high_;
  // The largest |e|.
  double error_ = 0;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_ROUNDED_DESIGN_H_
