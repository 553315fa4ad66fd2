// A loss to second order around a point, from its gradient and curvature. On the design's rows let
// u be the residual, D the curvature and e the direction of the intercept. Minimising over the
// intercept leaves
//
//   L = A,   R = P D A,   y = P u + R beta,   where P = I - De e' / (e'De).
//
// No response is divided by D, so a row may have a gradient and no curvature.
#ifndef INTERPOLASSO_MODEL_LOCAL_QUADRATIC_H_
#define INTERPOLASSO_MODEL_LOCAL_QUADRATIC_H_

#include <utility>

#include "interpolasso/model/quadratic.h"

namespace interpolasso::lasso {

// D and P.
class Curvature {
 public:
  Curvature(const Design& design, Vector diagonal)
      : diagonal_(std::move(diagonal)),
        e_(design.root_weight()),
        spread_(diagonal_.cwiseProduct(e_)),
        total_(design.is_centred() ? spread_.dot(e_) : kInfinity) {}

  // The intercept's Newton step for the residual u.
  double intercept_step(const VectorView& u) const { return e_.dot(u) / total_; }
  void project(Eigen::Ref<Vector> u) const { u -= intercept_step(u) * spread_; }
  const Vector& diagonal() const { return diagonal_; }

  // fits <- P D fits.
  void weigh(BlockSpan fits) const {
    fits.array().colwise() *= diagonal_.array();
    for (Index k = 0; k < fits.cols(); ++k) project(fits.col(k));
  }

 private:
  Vector diagonal_;
  const Vector& e_;
  Vector spread_;
  double total_;
};

class LocalQuadratic final : public Quadratic {
 public:
  // `fit` is A beta at the point, and `size` that of the terms of u. The curvature must outlive the
  // quadratic.
  LocalQuadratic(const Design& matrix, const Curvature& curvature, const Vector& u,
                 const Vector& fit, double size)
      : Quadratic(matrix, null_residual(curvature, u, fit), size, 0), curvature_(curvature) {}

  void copy_columns(const Indices& columns, BlockSpan out) const override {
    design.copy_columns(columns, out);
    curvature_.weigh(out);
  }

  void add_product(const Indices& columns, const BlockView& b, double alpha,
                   BlockSpan out) const override {
    Block fits = Block::Zero(out.rows(), out.cols());
    design.add_product(columns, b, alpha, fits);
    curvature_.weigh(fits);
    out += fits;
  }

  void cross(const Indices& columns, const BlockView& r, BlockSpan out) const override {
    design.cross(columns, r, out);
  }

  // The loss itself has the value that counts.
  double mean_square(const SparseVector& /*beta*/, const VectorView& r) const override {
    return r.squaredNorm();
  }

 private:
  static Vector null_residual(const Curvature& curvature, const Vector& u, const Vector& fit) {
    Vector residual = u + curvature.diagonal().cwiseProduct(fit);
    curvature.project(residual);
    return residual;
  }

  const Curvature& curvature_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOCAL_QUADRATIC_H_
