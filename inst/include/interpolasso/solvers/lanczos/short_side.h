// Ridge regression as a linear system on the design's shorter side. With S = diag(ridge)^(-1/2),
//
//   tall:  (S G S + lambda I) z = S A'y,   beta = S z,       where G is the Hessian;
//   wide:  (A S^2 A' + lambda I) z = y,    beta = S^2 A'z.
//
// Products go through the design at first. Once they have cost a good part of what the matrix
// itself would, it is formed.
#ifndef INTERPOLASSO_SOLVERS_LANCZOS_SHORT_SIDE_H_
#define INTERPOLASSO_SOLVERS_LANCZOS_SHORT_SIDE_H_

#include <algorithm>
#include <optional>
#include <utility>

#include "interpolasso/base/tuning.h"
#include "interpolasso/design/blocks.h"
#include "interpolasso/linalg/symmetric.h"
#include "interpolasso/model/free_columns.h"

namespace interpolasso::lasso::lanczos {

inline bool is_wide_least_squares(const Problem& problem) {
  return problem.quadratic->is_least_squares() && is_wide(problem.design);
}

class ShortSide {
 public:
  // Only a wide design may have free columns.
  explicit ShortSide(const FreeColumns& free)
      : free_(free),
        problem_(free.rest),
        design_(problem_.design),
        is_wide_(is_wide_least_squares(problem_)),
        scale_(design_.cols()) {
    const ElasticNet& net = problem_.net();
    for (const Index j : design_.all_columns()) {
      scale_[j] = net.is_excluded(j) ? 0 : 1 / std::sqrt(net.ridge[j]);
    }
  }

  Index size() const { return is_wide_ ? design_.rows() : design_.cols(); }

  // A Krylov space must not dwarf a sparse design.
  Index most_vectors() const {
    const double entries = problem_.quadratic->stored() + tuning::kSpareKrylovEntries;
    return std::min(size(), static_cast<Index>(entries / static_cast<double>(size())));
  }

  Vector right_side() const {
    return is_wide_ ? projected(problem_.y) : Vector(scale_.cwiseProduct(correlations(problem_.y)));
  }

  // A residual of norm 1 violates no column's condition by more than this times its yardstick.
  double violation_per_residual() const {
    const auto ridge = problem_.net().ridge.array();
    const Vector size =
        is_wide_ ? design_.norm() : Vector((scale_.array() > 0).select(ridge.sqrt(), 0));
    return size.cwiseQuotient(problem_.penalty->yardstick).maxCoeff();
  }

  // The matrix, without lambda, times z.
  Vector times(const VectorView& z) {
    if (!matrix_ && ++products_ >= products_before_forming()) form_matrix();
    if (matrix_) return projected(matrix_->times(z, design_.runtime()));
    Vector image = Vector::Zero(problem_.y.size());
    problem_.quadratic->add_product(design_.all_columns(), coefficients(z), 1, image);
    return is_wide_ ? projected(std::move(image))
                    : Vector(scale_.cwiseProduct(correlations(image)));
  }

  // The beta of each column of z.
  Block coefficients(const BlockView& z) const {
    if (!is_wide_) return scale_.asDiagonal() * z;
    Block beta = correlations(z);
    beta.array().colwise() *= scale_.array().square();
    return beta;
  }

 private:
  Vector projected(Vector vector) const {
    free_.project(vector);
    return vector;
  }

  Block correlations(const BlockView& residuals) const {
    Block products(design_.cols(), residuals.cols());
    problem_.quadratic->cross(design_.all_columns(), residuals, products);
    return products;
  }

  double products_before_forming() const {
    if (!problem_.quadratic->is_least_squares() || is_thinly_stored(design_)) return kInfinity;
    return static_cast<double>(size()) / tuning::kSidePerDirectProduct;
  }

  void form_matrix() {
    constexpr Index kDepth = tuning::kQueueLength * 2;
    matrix_.emplace().resize(size(), "The Gram matrix of `x`");
    const Index length = is_wide_ ? design_.cols() : design_.rows();
    Block block(is_wide_ ? size() : kDepth, is_wide_ ? kDepth : size());
    for (Index first = 0; first < length; first += kDepth) {
      const Index count = std::min(kDepth, length - first);
      if (is_wide_) {
        design_.copy_columns(index_span(first, count), block.leftCols(count));
        matrix_->add_outer(transposed(block), scale_.segment(first, count).cwiseAbs2(),
                           design_.runtime());
      } else {
        design_.copy_rows(first, block.topRows(count));
        matrix_->add_outer(as_is(block), Vector::Ones(count), design_.runtime());
      }
      design_.runtime().poll();
    }
    if (!is_wide_) matrix_->scale(scale_);
  }

  const FreeColumns& free_;
  const Problem& problem_;
  const Design& design_;
  bool is_wide_;
  Vector scale_;
  std::optional<SymmetricMatrix> matrix_;
  double products_ = 0;
};

}  // namespace interpolasso::lasso::lanczos

#endif  // INTERPOLASSO_SOLVERS_LANCZOS_SHORT_SIDE_H_
