// The design at a numerical rank (numerical_rank.h) is U M, with M = S V' D. If M = W diag(d) Z',
// then (U W) diag(d) Z' is its Decomposition.
#ifndef INTERPOLASSO_RIDGE_TRUNCATED_H_
#define INTERPOLASSO_RIDGE_TRUNCATED_H_

#include <algorithm>
#include <optional>
#include <utility>

#include "interpolasso/design/numerical_rank.h"
#include "interpolasso/ridge/graded.h"

namespace interpolasso {

class TruncatedDesign {
 public:
  // With an empty response b, only singular values are wanted.
  TruncatedDesign(const Design& design, const VectorView& b)
      : design_(design),
        runtime_(design.runtime()),
        with_vectors_(b.size() > 0),
        reduced_(NumericalRank(design, nonzero_columns(design),
                               with_vectors_ ? Vector(b) : Vector::Zero(design.rows()))
                     .reduced_space()),
        b_squares_(b.squaredNorm()) {
    if (is_wide()) remove_mean_direction(design, reduced_.left);
  }

  Index rank() const { return space().rank(); }

  // The next rank to try where fits at `rank` fail, or 0 if any lower one would fit too poorly.
  Index rank_below(Index rank) const {
    constexpr double kStep = 2;
    const Index lower = (space().singular.array() > kStep * space().singular[rank - 1]).count();
    return lead(space().rotated.head(lower)) > -kExcessShare * b_squares_ ? lower : 0;
  }

  // By an SVD whose errors are a few eps d_0. Gives nothing where the units make that too coarse.
  std::optional<Decomposition> plain(Index rank) const {
    // The leave-one-out error at lambda = 0 can lose the square of the condition number.
    constexpr double kHarmless = 2e4, kMostFromUnits = 1e3, kLargest = 1e14;
    Factors svd = plain_factors(rank);
    const double condition = svd.values[0] / svd.values[rank - 1];
    const double bearable = std::clamp(kMostFromUnits * unit_condition(rank), kHarmless, kLargest);
    if (!runtime_.log().chooses("plain_svd", condition < bearable)) return std::nullopt;
    return assemble(std::move(svd), rank, condition);
  }

  // Keeps the digits of every column.
  Decomposition graded(Index rank) const {
    require_graded_memory(rank);
    graded::Svd found = graded::decompose(transposed_m(rank).transpose(), noise(), runtime_);
    Decomposition svd = assemble(std::move(found.factors), rank, unit_condition(rank));
    if (svd.rank() < rank) runtime_.log().note("lower_rank");
    for (const Index k : found.independent) svd.independent.push_back(space().columns[k]);
    svd.basic = std::move(found.basic);
    return svd;
  }

  // Of M with the rows tau D under it, where tau is this share of the reference cut: see damped.h.
  Decomposition damped(double share) const {
    const Index cols = size_of(space().columns);
    require_graded_memory(rank() + cols);
    const double tau = share * reference_cut();
    Block stacked(rank() + cols, cols);
    stacked.topRows(rank()) = transposed_m(rank()).transpose();
    stacked.bottomRows(cols) = (tau * space().unit).asDiagonal();
    Factors m = graded::decompose(std::move(stacked), noise(), runtime_).factors;
    m.left.conservativeResize(rank(), Eigen::NoChange);
    Decomposition svd = assemble(m, rank(), unit_condition(rank()));
    svd.damping = std::move(m.left);
    svd.tau = tau;
    return svd;
  }

 private:
  const RowSpace& space() const { return reduced_.space; }
  bool is_wide() const { return reduced_.left.rows() > 0; }
  double unit_condition(Index rank) const {
    return space().singular[0] / space().singular[rank - 1];
  }
  // Where every column has a large mean, all of S is far under 1, and a share of its largest would
  // ask for directions that no intercept can hold. The well-conditioned ones are still asked for.
  double reference_cut() const {
    const double largest = space().singular[0];
    return std::max(kReferenceCut * largest, std::min(kReferenceCut, kWellConditioned * largest));
  }
  double lead(const VectorView& rotated) const {
    const Index count = (space().singular.array() > reference_cut()).count();
    return rotated.squaredNorm() - space().rotated.head(count).squaredNorm();
  }

  void require_graded_memory(Index rows) const {
    require_memory(8 * static_cast<double>(rows * size_of(space().columns)),
                   "Decomposing an `x` whose columns differ this much in scale");
  }

  // The rounding error of each column. Centring cannot remove that of a large mean.
  Vector noise() const {
    constexpr double kRounding = 32 * kEpsilon;
    const Vector norm = pick(design_.norm(), space().columns);
    return (space().unit.array() > norm.array()).select(kRankCut * space().unit, kRounding * norm);
  }

  Block transposed_m(Index rank) const {
    if (!is_wide()) return space().unit.asDiagonal() * reduced_.rows.leftCols(rank);
    Block rows(size_of(space().columns), rank);
    design_.cross(space().columns, reduced_.left.leftCols(rank), rows);
    return rows;
  }

  // The triangular QR factor of a wide design's M', which is never held whole.
  Block triangle_of_m(Index rank) const {
    const Indices& columns = space().columns;
    Block r = Block::Zero(rank, rank);
    for (Index first = 0; first < size_of(columns); first += kPanelRows) {
      Block panel(std::min(kPanelRows, size_of(columns) - first), rank);
      design_.cross({columns.begin() + first, columns.begin() + first + panel.rows()},
                    reduced_.left.leftCols(rank), panel);
      absorb_rows(r, panel, runtime_);
    }
    return r;
  }

  // The SVD of M. A wide design's Z stays implied.
  Factors plain_factors(Index rank) const {
    const Vector& unit = space().unit;
    if (unit.maxCoeff() <= (1 + 8 * kEpsilon) * unit.minCoeff()) {
      return {unit[0] * space().singular.head(rank), Block::Identity(rank, rank),
              is_wide() ? Block() : Block(space().right.leftCols(rank))};
    }
    const Sides sides = !with_vectors_ ? Sides::kNone : is_wide() ? Sides::kRight : Sides::kBoth;
    Factors svd = dense_svd(is_wide() ? triangle_of_m(rank) : transposed_m(rank), sides, runtime_);
    svd.left.swap(svd.right);
    return svd;
  }

  Decomposition assemble(Factors m, Index rank, double condition) const {
    Decomposition svd{std::move(m.values), {}, {}, kEpsilon * condition};
    if (!with_vectors_) return svd;
    const Vector& singular = space().singular;
    svd.rotated = cross(m.left, space().rotated.head(rank), runtime_);
    svd.cut = rank < singular.size() ? singular[rank] : kRankCut * std::max(singular[0], 1.0);
    svd.lead = lead(svd.rotated);
    if (is_wide()) {
      svd.left = product(reduced_.left.leftCols(rank), m.left, runtime_);
    } else {
      const Block scaled = singular.head(rank).cwiseInverse().asDiagonal() * m.left;
      svd.preimage = for_all_columns(space().unit.cwiseInverse().asDiagonal() *
                                     product(space().right.leftCols(rank), scaled, runtime_));
    }
    if (m.right.rows() == 0) {
      svd.vectors.swap(svd.left);
    } else {
      svd.vectors = for_all_columns(m.right);
    }
    return svd;
  }

  // Puts in a row of zeros for each column of A that is 0.
  Block for_all_columns(const Block& rows) const {
    Block whole = Block::Zero(design_.cols(), rows.cols());
    for (Index k = 0; k < rows.cols(); ++k) {
      for (Index i = 0; i < rows.rows(); ++i) whole(space().columns[i], k) = rows(i, k);
    }
    return whole;
  }

  const Design& design_;
  Runtime& runtime_;
  bool with_vectors_;
  ReducedSpace reduced_;
  double b_squares_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_TRUNCATED_H_
