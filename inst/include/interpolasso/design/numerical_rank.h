// The rank at which every estimator solves lambda = 0. With D the columns' norms, take the SVD
// U S V' of A inverse(D), and keep the singular values above 1e-13 of the largest. The fit is the
// beta of least penalty with
//
//   V'D beta = inverse(S) U'b.
//
// These constraints are orthonormal however ill-conditioned A is, and neither they nor the rank
// depend on the columns' units.
#ifndef INTERPOLASSO_DESIGN_NUMERICAL_RANK_H_
#define INTERPOLASSO_DESIGN_NUMERICAL_RANK_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "interpolasso/base/rounding.h"
#include "interpolasso/design/blocks.h"
#include "interpolasso/linalg/cholesky.h"
#include "interpolasso/linalg/dense_svd.h"
#include "interpolasso/linalg/householder.h"

namespace interpolasso {

// These define the rank, so every estimator uses them.
using rounding::kExcessShare;
using rounding::kRankCut;
using rounding::kReferenceCut;
using rounding::kRegular;

// A column's entry of D. Centring cannot remove the error with which a large mean was rounded, so
// there the unit grows, until that error lies well under the cut.
inline double rank_unit(double norm, double mean) {
  return std::max(norm, rounding::kUnitShareOfMean * std::abs(mean));
}

inline double rank_unit(const Design& design, Index j) {
  return rank_unit(design.norm()[j], design.scaled_centre(j));
}

// Whether a column's mean dwarfs its spread, and so sets the size of its rounding errors.
inline bool has_large_mean(const Design& design, Index j) {
  return std::abs(design.scaled_centre(j)) > rounding::kOrdinaryMean * design.norm()[j];
}

// The part of that SVD above the cut.
struct RowSpace {
  // The columns of A that take part, and their entries of D.
  Indices columns;
  Vector unit;
  // S, falling; V, with a row for each of those columns; and U'b.
  Vector singular;
  Block right;
  Vector rotated;

  Index rank() const { return singular.size(); }

  // What least squares at the reference cut explains of |b|^2.
  double reference_squares() const {
    const Index count = rank() == 0 ? 0 : (singular.array() > kReferenceCut * singular[0]).count();
    return rotated.head(count).squaredNorm();
  }

  // The most that a fit may leave of |b|^2.
  double allowed_squares(double b_squares) const {
    return (1 + kExcessShare) * b_squares - reference_squares();
  }
};

// The same without the vectors of a long side.
struct ReducedSpace {
  // It lacks V if the design is wide, and then `left` is U.
  RowSpace space;
  Block left;
  // Otherwise V S, in which each row has only the rounding error of its own column of A.
  Block rows;
};

// A square matrix T whose columns are already divided by their units, factorised only as far as
// its rank. `floor` stands in for the largest singular value where that is smaller.
class RankedSquare {
 public:
  RankedSquare(const Block& square, double floor, Runtime& runtime)
      : qr_(square, runtime),
        largest_(std::max(floor, estimated_norm(square, runtime))),
        floor_(floor),
        runtime_(runtime) {
    for (Index spare = rounding::kPivotsPastRounding; qr_.rank() < square.cols() && spare > 0;) {
      const Vector distances = qr_.distances();
      Index farthest = 0;
      const double distance = distances.maxCoeff(&farthest);
      if (distance > kRegular * largest_) {
        ++regular_;
      } else if (qr_.rank() == regular_) {
        remainder_ = distances.norm();
        next_distance_ = distance;
      }
      if (distance <= kEpsilon * kEpsilon) break;
      if (distance <= rounding::kPivotError * largest_) --spare;
      qr_.eliminate(farthest);
    }
  }

  // The rank, if T is regular. A column within `noise` of the span of others lies in it.
  std::optional<Index> regular_rank(double noise = 0) const {
    if (remainder_ > kRankCut * largest_ && next_distance_ > noise) return std::nullopt;
    return regular_condition() * kRegular < 1 ? std::optional(regular_) : std::nullopt;
  }

  // About the condition number of the pivots above kRegular.
  double regular_condition() const {
    if (regular_ == 0) return 1;
    return largest_ /
           std::sqrt(cholesky::least_eigenvalue(qr_.upper().topLeftCorner(regular_, regular_)));
  }

  // (Q'[T b])' for the first `count` pivots: a row for each column of T, and then one for b.
  Block rotated_rows(const Vector& b, Index count) const {
    Block rows = Block::Zero(b.size() + 1, count);
    for (Index k = 0; k < b.size(); ++k) {
      const Index filled = std::min(k + 1, count);
      rows.row(qr_.order()[k]).head(filled) = qr_.upper().col(k).head(filled);
    }
    rows.row(b.size()) = qr_.rotated(b).head(count);
    return rows;
  }

  // For at most `most` singular values above the cut: S, then (U'[T b])' as `left`, and V.
  Factors singular_factors(const Vector& b, Index most) const {
    const Block rows = rotated_rows(b, qr_.rank());
    const Factors svd = dense_svd(rows.topRows(b.size()), Sides::kBoth, runtime_);
    const Index rank = std::min(most, count_above_cut(svd.values));
    return {svd.values.head(rank), product(rows, svd.right.leftCols(rank), runtime_),
            svd.left.leftCols(rank)};
  }

  // Rows with the cross products of [T b], but for what lies beyond `count` pivots. The last row
  // holds only what the others leave of b.
  Block equivalent_rows(const Vector& b, Index count) const {
    const Index side = b.size();
    count = std::min(count, qr_.rank());
    const Block rows = rotated_rows(b, count);
    Block result = Block::Zero(count + 1, side + 1);
    result.topRows(count) = rows.leftCols(count).transpose();
    result(count, side) = qr_.reflected(b).tail(side - count).norm();
    return result;
  }

 private:
  Index count_above_cut(const Vector& singular) const {
    if (singular.size() == 0) return 0;
    return (singular.array() > kRankCut * std::max(singular[0], floor_)).count();
  }

  static double estimated_norm(const Block& square, Runtime& runtime) {
    if (square.size() == 0) return 0;
    Index longest = 0;
    square.colwise().squaredNorm().maxCoeff(&longest);
    Vector image = square.col(longest);
    for (int step = 0; step < rounding::kPowerSteps; ++step) {
      image = product(square, cross(square, image, runtime).normalized(), runtime);
    }
    return image.norm();
  }

  Householder qr_;
  double largest_, floor_;
  Runtime& runtime_;
  // The number of pivots above kRegular. Then what they leave: its norm, and its longest column.
  Index regular_ = 0;
  double remainder_ = 0, next_distance_ = 0;
};

// Reduces some columns of a design, none of them 0, to the square factor of their shorter side.
class NumericalRank {
 public:
  NumericalRank(const Design& design, Indices columns, Vector b)
      : design_(design),
        columns_(std::move(columns)),
        b_(std::move(b)),
        unit_(units()),
        wide_(design.rows() < unit_.size()),
        square_(reduce(),
                wide_ ? std::sqrt(static_cast<double>(unit_.size()) /
                                  static_cast<double>(design.rows()))
                      : 1,
                design.runtime()) {}

  // The rank, if the design is regular. It costs less than the row space.
  std::optional<Index> regular_rank() const { return square_.regular_rank(); }
  double regular_condition() const { return square_.regular_condition(); }

  ReducedSpace reduced_space() const {
    const Index side = reduced_b_.size();
    const Factors svd = square_.singular_factors(reduced_b_, design_.rank_bound());
    if (wide_) {
      return {{columns_, unit_, svd.values, {}, cross(svd.right, b_, design_.runtime())},
              svd.right,
              {}};
    }
    return {
        {columns_, unit_, svd.values, svd.right, svd.left.row(side)}, {}, svd.left.topRows(side)};
  }

  RowSpace row_space() const {
    ReducedSpace reduced = reduced_space();
    RowSpace& space = reduced.space;
    // V is taken from U'A, so that its errors are those of rounding each column of A once more.
    if (!wide_) {
      space.right = reduced.rows * space.singular.cwiseInverse().asDiagonal();
      return std::move(space);
    }
    require_memory(2 * static_cast<double>(unit_.size() * space.rank()), "The row space of `x`");
    Block right(unit_.size(), space.rank());
    design_.cross(columns_, reduced.left, right);
    space.right =
        unit_.cwiseInverse().asDiagonal() * right * space.singular.cwiseInverse().asDiagonal();
    return std::move(space);
  }

 private:
  Vector units() const {
    Vector unit(size_of(columns_));
    for (Index k = 0; k < unit.size(); ++k) unit[k] = rank_unit(design_, columns_[k]);
    return unit;
  }

  // The triangular factor of the scaled columns, with b beside them, or else of their transpose.
  Block reduce() {
    Runtime& runtime = design_.runtime();
    runtime.log().note("numerical_rank");
    ++runtime.log().passes;
    const Index side = std::min(design_.rows(), unit_.size());
    const Index length = std::max(design_.rows(), unit_.size());
    require_memory(4 * static_cast<double>(side * side), "The numerical rank of `x`");
    Block r = Block::Zero(side + 1, side + 1);
    const AlignedBlock storage(std::min(length, kPanelRows), side + 1, "A block of `x`");
    for (Index first = 0; first < length; first += kPanelRows) {
      BlockSpan panel = storage.view(std::min(length - first, kPanelRows), side + 1);
      fill(first, panel);
      absorb_rows(r, panel, runtime);
    }
    reduced_b_ = r.col(side).head(side);
    return r.topLeftCorner(side, side);
  }

  void fill(Index first, BlockSpan panel) const {
    const Index side = panel.cols() - 1, count = panel.rows();
    if (wide_) {
      Block columns(side, count);
      design_.copy_columns({columns_.begin() + first, columns_.begin() + first + count}, columns);
      panel.leftCols(side) =
          unit_.segment(first, count).cwiseInverse().asDiagonal() * columns.transpose();
      panel.col(side).setZero();
      return;
    }
    design_.copy_rows(first, columns_, panel.leftCols(side));
    for (Index k = 0; k < side; ++k) panel.col(k) *= 1 / unit_[k];
    panel.col(side) = b_.segment(first, count);
  }

  const Design& design_;
  Indices columns_;
  Vector b_, unit_, reduced_b_;
  bool wide_;
  RankedSquare square_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_NUMERICAL_RANK_H_
