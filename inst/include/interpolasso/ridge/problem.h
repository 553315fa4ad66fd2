// The data of a spectral fit: the design A and the response b of design/design.h.
#ifndef INTERPOLASSO_RIDGE_PROBLEM_H_
#define INTERPOLASSO_RIDGE_PROBLEM_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/design/blocks.h"
#include "interpolasso/design/data_scale.h"
#include "interpolasso/design/interpolation.h"
#include "interpolasso/design/nonempty_design.h"

namespace interpolasso {

class SpectralProblem {
 public:
  SpectralProblem(const Matrix& x, const VectorView& y, Scaling scaling, const Vector& weights,
                  Runtime& runtime)
      : nonempty_(x, scaling, weights, runtime), response_(design().response(y)) {}

  const Design& design() const { return nonempty_.design(); }
  const Vector& b() const { return response_.values; }

  double magnitude(const VectorView& beta) const {
    return uncancelled_size(design(), response_.centre, beta);
  }

  // Whether a fit with this squared residual reproduces y, to rounding error.
  bool interpolates(const VectorView& beta, double squares) const {
    constexpr double kWidestScales = 1e3;
    double size = magnitude(beta);
    // An implied V mixes the errors of all columns, but only of columns that are alike in scale.
    if (is_wide(design()))
      size += std::min(design().norm().norm() * beta.norm(), kWidestScales * size);
    return reproduces_response(squares, size, b().norm(), response_.centre);
  }

  // Sets `beta` to the coefficients of x's columns, and returns the intercepts.
  Vector unscale(const BlockView& scaled, BlockSpan beta) const {
    Vector intercept(scaled.cols()), solution;
    for (Index k = 0; k < scaled.cols(); ++k) {
      design().runtime().poll();
      solution = scaled.col(k);
      intercept[k] = interpolasso::unscale(design(), response_.centre, solution);
      beta.col(k) = nonempty_.spread(solution);
    }
    return intercept;
  }

 private:
  NonemptyDesign nonempty_;
  Response response_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_PROBLEM_H_
