// Least squares from its cross products: R = A'A and L = I, so that a residual is its own
// correlations. A certificate then costs p^2 and not np, but the condition number is squared.
#ifndef INTERPOLASSO_MODEL_GRAM_QUADRATIC_H_
#define INTERPOLASSO_MODEL_GRAM_QUADRATIC_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/design/gram.h"
#include "interpolasso/model/quadratic.h"

namespace interpolasso::lasso {

class GramQuadratic final : public Quadratic {
 public:
  explicit GramQuadratic(const Quadratic& rows)
      : GramQuadratic(rows, cross_products(rows.design, rows.y)) {}

  void copy_columns(const Indices& columns, BlockSpan out) const override {
    for (Index k = 0; k < size_of(columns); ++k) out.col(k) = gram_.col(columns[k]).head(y.size());
  }

  void add_product(const Indices& columns, const BlockView& b, double alpha,
                   BlockSpan out) const override {
    interpolasso::add_product({gram_.data(), gram_.rows(), size_of(columns), columns.data()},
                              as_is(b), alpha, out, design.runtime());
  }

  void cross(const Indices& columns, const BlockView& r, BlockSpan out) const override {
    for (Index k = 0; k < r.cols(); ++k) {
      for (Index i = 0; i < size_of(columns); ++i) out(i, k) = r(columns[i], k);
    }
  }

  double mean_square(const SparseVector& beta, const VectorView& r) const override {
    double explained = 0;
    for (Index k = 0; k < size_of(beta.index); ++k) {
      explained += beta.value[k] * (y[beta.index[k]] + r[beta.index[k]]);
    }
    return gram_(y.size(), y.size()) - explained;
  }

  double size_of_residual(const VectorView& r) const override {
    const auto norm = design.norm().array();
    return (norm > 0).select(r.array().abs() / norm, 0).maxCoeff();
  }

  bool holds_hessian() const override { return true; }
  double stored() const override { return static_cast<double>(gram_.size()); }

 private:
  GramQuadratic(const Quadratic& rows, Block products)
      : Quadratic(rows.design, products.rightCols(1).topRows(rows.design.cols()), rows.y_norm,
                  rows.y_centre),
        gram_(std::move(products)) {}

  Block gram_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_GRAM_QUADRATIC_H_
