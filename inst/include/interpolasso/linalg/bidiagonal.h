// The SVD of an upper bidiagonal matrix B, by divide and conquer.
//
// Each piece has one more column than rows. Without its middle row it falls into two such pieces,
// and in the bases of their singular vectors it is an arrow (secular.h) whose z is that row.
#ifndef INTERPOLASSO_LINALG_BIDIAGONAL_H_
#define INTERPOLASSO_LINALG_BIDIAGONAL_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/base/rounding.h"
#include "interpolasso/linalg/products.h"
#include "interpolasso/linalg/secular.h"

namespace interpolasso {

// above[k] is B(k, k + 1), and its last entry is 0.
struct Bidiagonal {
  Vector diagonal, above;
};

// Which singular vectors to find.
enum class Sides { kNone, kRight, kBoth };

namespace bidiagonal {

// Turns two columns, so that the second one's entry of z becomes 0.
inline void rotate(BlockSpan vectors, Index kept, Index cleared, const Vector& z) {
  if (z[cleared] == 0 && z[kept] >= 0) return;
  const double length = std::hypot(z[kept], z[cleared]);
  const double cosine = z[kept] / length, sine = z[cleared] / length;
  for (Index i = 0; i < vectors.rows(); ++i) {
    const double first = vectors(i, kept), second = vectors(i, cleared);
    vectors(i, kept) = cosine * first + sine * second;
    vectors(i, cleared) = cosine * second - sine * first;
  }
}

// vectors[, columns] <- vectors[, columns] mix. Most columns are 0 either in the first `split` rows
// or in the rest, which halves the work.
inline void mix_columns(BlockSpan vectors, Index split, const Indices& columns, const Block& mix,
                        Runtime& runtime) {
  Indices used, source;
  used.reserve(columns.size());
  source.reserve(columns.size());
  const auto mix_rows = [&](BlockSpan rows) {
    used.clear();
    source.clear();
    for (Index k = 0; k < size_of(columns); ++k) {
      if ((rows.col(columns[k]).array() == 0).all()) continue;
      used.push_back(k);
      source.push_back(columns[k]);
    }
    Block shares(size_of(used), mix.cols());
    for (Index k = 0; k < mix.cols(); ++k) {
      runtime.poll();
      for (Index i = 0; i < shares.rows(); ++i) shares(i, k) = mix(used[i], k);
    }
    Block mixed = Block::Zero(rows.rows(), mix.cols());
    add_product({rows.data(), rows.outerStride(), size_of(source), source.data()}, as_is(shares), 1,
                mixed, runtime);
    for (Index k = 0; k < mix.cols(); ++k) rows.col(columns[k]) = mixed.col(k);
  };
  // So few rows are not worth parting.
  if (vectors.rows() <= kSplitUnit) return mix_rows(vectors);
  mix_rows(vectors.topRows(split));
  mix_rows(vectors.bottomRows(vectors.rows() - split));
}

class Divider {
 public:
  Divider(const Bidiagonal& b, Sides sides, Runtime& runtime)
      : b_(b), sides_(sides), runtime_(runtime), values_(Vector::Zero(b.diagonal.size())) {
    const Index size = values_.size();
    left_.setIdentity(sides == Sides::kBoth ? size : 0, size);
    if (sides == Sides::kNone) {
      right_.setOnes(2, size + 1);
    } else {
      right_.setIdentity(size + 1, size + 1);
    }
    solve(0, size);
  }

  // The values fall.
  Factors sorted() const {
    const Index size = values_.size();
    Indices order = index_range(size);
    std::sort(order.begin(), order.end(),
              [&](Index i, Index j) { return values_[i] > values_[j]; });
    Factors svd{pick(values_, order), Block(left_.rows(), size),
                Block(sides_ == Sides::kNone ? 0 : size, size)};
    for (Index k = 0; k < size; ++k) {
      runtime_.poll();
      svd.left.col(k) = left_.col(order[k]);
      svd.right.col(k) = right_.col(order[k]).head(svd.right.rows());
    }
    return svd;
  }

 private:
  // The last right vector of a piece spans its null space.
  void solve(Index first, Index size) {
    if (size == 0) return;
    const Index middle = size / 2, rest = size - middle;
    solve(first, middle);
    solve(first + middle + 1, rest - 1);

    const bool whole = sides_ != Sides::kNone, with_left = sides_ == Sides::kBoth;
    BlockSpan left = left_.block(with_left ? first : 0, first, with_left ? size : 0, size);
    BlockSpan right = right_.block(whole ? first : 0, first, whole ? size + 1 : 2, size + 1);
    auto last_above = right.row(whole ? middle : 1).head(middle + 1);
    auto first_below = right.row(whole ? middle + 1 : 0).tail(rest);
    Vector z(size + 1);
    z.head(middle + 1) = b_.diagonal[first + middle] * last_above;
    z.tail(rest) = b_.above[first + middle] * first_below;
    if (!whole) {
      last_above.setZero();
      first_below.setZero();
    }
    auto d = values_.segment(first, size);
    const double unit = std::max(d.maxCoeff(), z.cwiseAbs().maxCoeff());
    if (unit == 0) return;
    d /= unit;
    z /= unit;

    const Indices poles = deflate(d, z, middle, left, right);
    Vector pole = pick(d, poles);
    if (pole.size() > 1) pole[1] = std::max(pole[1], rounding::kNegligibleInArrow / 2);
    const Factors arrow = arrow_svd(pole, pick(z, poles), with_left, runtime_);
    for (Index k = 0; k < pole.size(); ++k) d[poles[k]] = arrow.values[k];
    d *= unit;
    mix_columns(right, middle + 1, poles, arrow.right, runtime_);
    if (with_left) mix_columns(left, middle + 1, poles, arrow.left, runtime_);
  }

  // Returns the columns that stay in the arrow, by rising d. Any other holds singular vectors
  // already: its z is negligible, or has been turned into that of an equal d.
  static Indices deflate(const VectorView& d, Vector& z, Index middle, BlockSpan left,
                         BlockSpan right) {
    const Index size = d.size();
    rotate(right, middle, size, z);
    z[middle] = std::max(std::hypot(z[middle], z[size]), rounding::kNegligibleInArrow);
    Indices poles = index_range(size);
    std::swap(poles[0], poles[middle]);
    std::sort(poles.begin() + 1, poles.end(), [&](Index i, Index j) { return d[i] < d[j]; });
    Index count = 1;
    for (Index k = 1; k < size; ++k) {
      const Index j = poles[k], previous = poles[count - 1];
      if (std::abs(z[j]) <= rounding::kNegligibleInArrow) continue;
      if (count > 1 && d[j] - d[previous] <= rounding::kNegligibleInArrow) {
        rotate(left, j, previous, z);
        rotate(right, j, previous, z);
        z[j] = std::hypot(z[j], z[previous]);
        --count;
      }
      poles[count++] = j;
    }
    poles.resize(count);
    return poles;
  }

  const Bidiagonal& b_;
  Sides sides_;
  Runtime& runtime_;
  Vector values_;
  // The vectors of the pieces, as blocks on the diagonal. Where none are wanted, `right_` has only
  // the first and last row of each piece, which are all that z needs.
  Block left_, right_;
};

}  // namespace bidiagonal

// The values fall. Vectors that were not asked for have no rows.
inline Factors bidiagonal_svd(const Bidiagonal& b, Sides sides, Runtime& runtime) {
  return bidiagonal::Divider(b, sides, runtime).sorted();
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_BIDIAGONAL_H_
