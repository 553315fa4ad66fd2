// T = rho inverse(A'A + rho I) in single precision, where A has some columns of Z, centred and
// weighted by a curvature. If they far outnumber the rows, it is applied as
//
//   T = I - A' inverse(AA' + rho I) A.
//
// The Gram matrix is kept, so that more columns or another rho cost only a factorisation.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_INNER_RESOLVENT_H_
#define INTERPOLASSO_SOLVERS_NEWTON_INNER_RESOLVENT_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/design/blocks.h"
#include "interpolasso/linalg/slab_matrix.h"

namespace interpolasso::lasso::newton {

class Resolvent {
 public:
  // The weights have an entry for each row of X, and sum to 1.
  Resolvent(const Design& design, Vector weights, bool takes_row_forces)
      : design_(design),
        weights_(std::move(weights)),
        root_(weights_.cwiseSqrt()),
        takes_row_forces_(takes_row_forces) {}

  static bool works_on_rows(double rows, double columns) {
    return columns > tuning::kResolventColumnsPerRow * rows;
  }

  Index cols() const { return size_of(columns_); }
  // The weighted means of the scaled columns.
  const Vector& mean() const { return mean_; }
  const Vector& factor() const { return factor_; }
  // A'A, or the upper triangle of AA'.
  const Block& gram() const { return gram_; }

  // The root mean square of the eigenvalues of A'A.
  double rms_eigenvalue() const { return rms_eigenvalue_; }

  // Appends these columns, each times its factor. A factorisation must follow.
  void append(const Indices& columns, const Vector& factors) {
    Index first = cols();
    columns_.insert(columns_.end(), columns.begin(), columns.end());
    factor_.conservativeResize(cols());
    factor_.tail(factors.size()) = factors;
    mean_.conservativeResize(cols());
    const Index rows = weights_.size();
    if (!is_on_rows_ && works_on_rows(static_cast<double>(rows), static_cast<double>(cols()))) {
      is_on_rows_ = true;
      gram_.resize(0, 0);
      packed_ = {};
      first = 0;
    }
    const Index side = is_on_rows_ ? rows : cols();
    require_memory(2 * std::pow(static_cast<double>(side), 2), "The Hessian");
    gram_.conservativeResizeLike(Block::Zero(side, side));
    const Index width =
        std::clamp(tuning::kAdmittedEntries / rows, tuning::kFewestAdmitted, tuning::kMostAdmitted);
    const AlignedBlock storage(rows, std::min(width, cols() - first), "A block of `x`");
    for (; first < cols(); first += width) {
      AlignedBlock::View panel = storage.view(rows, std::min(width, cols() - first));
      copy_columns(first, panel);
      if (is_on_rows_ || takes_row_forces_) packed_.append(panel);
      if (is_on_rows_) {
        add_upper_gram(Block(panel.transpose()), 1, gram_, design_.runtime());
      } else {
        add_inner(first, panel);
      }
      design_.runtime().poll();
    }
    double square = gram_.diagonal().squaredNorm();
    for (Index j = 0; j < side; ++j) square += 2 * gram_.col(j).head(j).squaredNorm();
    rms_eigenvalue_ = std::sqrt(square / static_cast<double>(cols()));
  }

  // Returns the trace of I - T, or 0 if rho is too small for rounding.
  double factorise(double rho) {
    rho_ = rho;
    inverse_ = {};
    inverse_ = inverse_factor(gram_, rho, design_.runtime());
    return inverse_.trace > 0 ? static_cast<double>(gram_.cols()) - rho * inverse_.trace : 0;
  }

  // x <- T x. It has room for whole slabs.
  void solve(Line* x) { solve(x, nullptr, nullptr); }

  // x <- T (x - A'q / rho) for a force q on the rows, and fit = Ax.
  void solve(Line* x, const Line* q, Line* fit) {
    const Index rows = round_up(weights_.size(), kGroup);
    if (is_on_rows_) {
      q == nullptr ? image_.assign(rows, {}) : image_.assign(q, q + rows);
      packed_.add_product(x, image_.data());
      solved_.assign(rows, {});
      inverse_.factor.add_outer_product(image_.data(), solved_.data());
      mix(rows, -1, solved_.data(), 0, image_.data());
      packed_.add_cross(image_.data(), x);
      if (q == nullptr) return;
      std::copy_n(q, rows, fit);
      return mix(rows, rho_, solved_.data(), -1, fit);
    }
    solved_.assign(round_up(cols(), kGroup), {});
    if (q != nullptr) packed_.add_cross(q, solved_.data());
    mix(cols(), rho_, x, -1, solved_.data());
    std::fill_n(x, cols(), Line{});
    inverse_.factor.add_outer_product(solved_.data(), x);
    if (q == nullptr) return;
    std::fill_n(fit, rows, Line{});
    packed_.add_product(x, fit);
  }

 private:
  void copy_columns(Index first, BlockSpan panel) {
    for (Index k = 0; k < panel.cols(); ++k) {
      double* column = panel.col(k).data();
      design_.copy_unweighted(columns_[first + k], column);
      const double mean = design_.is_centred()
                              ? kernels::active().dot(panel.rows(), column, 0, weights_.data())
                              : 0;
      mean_[first + k] = factor_[first + k] * mean;
      panel.col(k).array() = (panel.col(k).array() - mean) * factor_[first + k] * root_.array();
    }
  }

  // One side is centred, which is enough.
  void add_inner(Index first, BlockSpan panel) {
    panel.array().colwise() *= root_.array();
    const Index end = first + panel.cols();
    const Vector sums =
        design_.is_centred() ? Vector::Zero(panel.cols()) : Vector(panel.colwise().sum());
    auto products = gram_.block(0, first, end, panel.cols());
    design_.cross_unweighted({columns_.begin(), columns_.begin() + end}, panel, sums, products);
    products.array().colwise() *= factor_.head(end).array();
    if (first > 0) gram_.block(first, 0, panel.cols(), first) = products.topRows(first).transpose();
  }

  const Design& design_;
  const Vector weights_, root_;
  const bool takes_row_forces_;
  Indices columns_;
  Vector factor_, mean_;
  bool is_on_rows_ = false;
  Block gram_;
  double rho_ = 1, rms_eigenvalue_ = 0;
  InverseFactor inverse_;
  // A itself, where it is needed.
  SlabMatrix packed_;
  Lines image_, solved_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_INNER_RESOLVENT_H_
