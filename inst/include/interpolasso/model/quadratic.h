// A convex quadratic in beta, as an engine sees it. Its negative gradient, the correlations, is
//
//   L'r,   with the residual   r = y - R beta,
//
// so its Hessian is L'R. Least squares has L = R = A. Other forms choose their own L and R, and so
// what a residual is: engines only add columns of R to residuals, and multiply them by L'.
#ifndef INTERPOLASSO_MODEL_QUADRATIC_H_
#define INTERPOLASSO_MODEL_QUADRATIC_H_

#include <algorithm>
#include <utility>

#include "interpolasso/base/tuning.h"
#include "interpolasso/design/design.h"

namespace interpolasso::lasso {

class Quadratic {
 public:
  virtual ~Quadratic() = default;

  // out = R[, columns].
  virtual void copy_columns(const Indices& columns, BlockSpan out) const = 0;
  // out += alpha R[, columns] b.
  virtual void add_product(const Indices& columns, const BlockView& b, double alpha,
                           BlockSpan out) const = 0;
  // out = L[, columns]' r.
  virtual void cross(const Indices& columns, const BlockView& r, BlockSpan out) const = 0;

  // Twice the quadratic's value at beta, whose residual is r.
  virtual double mean_square(const SparseVector& beta, const VectorView& r) const = 0;
  // The terms of a correlation with r are about this large, for a column of norm 1.
  virtual double size_of_residual(const VectorView& r) const { return r.norm(); }
  // How many numbers a product with all columns reads.
  virtual double stored() const { return design.stored(); }
  // Whether R is the Hessian itself, whose entries then cost nothing.
  virtual bool holds_hessian() const { return false; }
  // Whether L and R are both the design, so that an engine may work on its rows.
  virtual bool is_least_squares() const { return false; }

  // It gives each column its scale, and the work its threads.
  const Design& design;
  // The residual of beta = 0.
  const Vector y;
  // The norm of the response, and the mean that was taken from it.
  const double y_norm, y_centre;

 protected:
  Quadratic(const Design& columns, Vector null_residual, double norm, double centre)
      : design(columns), y(std::move(null_residual)), y_norm(norm), y_centre(centre) {}
};

// The multiply-adds that the Hessian of this many columns takes, by copy_columns() and cross().
inline double gram_cost(const Quadratic& quadratic, double columns) {
  const Design& design = quadratic.design;
  const auto rows = static_cast<double>(design.rows());
  const double entries = design.stored() / static_cast<double>(design.cols());
  const double product = quadratic.holds_hessian()
                             ? tuning::kReadCost
                             : std::min(rows, tuning::kSparseGramCost * entries) / 2;
  return columns *
         (columns * product + tuning::kCopiedColumnCost * static_cast<double>(quadratic.y.size()));
}

// |y - A beta|^2 / 2, from the rows of the design.
class LeastSquares final : public Quadratic {
 public:
  LeastSquares(const Design& matrix, Response response)
      : LeastSquares(matrix, response.values.norm(), response) {}

  void copy_columns(const Indices& columns, BlockSpan out) const override {
    design.copy_columns(columns, out);
  }
  void add_product(const Indices& columns, const BlockView& b, double alpha,
                   BlockSpan out) const override {
    design.add_product(columns, b, alpha, out);
  }
  void cross(const Indices& columns, const BlockView& r, BlockSpan out) const override {
    design.cross(columns, r, out);
  }
  double mean_square(const SparseVector& /*beta*/, const VectorView& r) const override {
    return r.squaredNorm();
  }
  bool is_least_squares() const override { return true; }

 private:
  LeastSquares(const Design& matrix, double norm, Response& response)
      : Quadratic(matrix, std::move(response.values), norm, response.centre) {}
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_QUADRATIC_H_
