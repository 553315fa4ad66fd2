// The data of a spectral fit: the design A and the response b of design/design.h.
#ifndef INTERPOLASSO_SPECTRAL_PROBLEM_H_
#define INTERPOLASSO_SPECTRAL_PROBLEM_H_

#include "interpolasso/design/nonempty_design.h"

namespace interpolasso {

class SpectralProblem {
 public:
  SpectralProblem(const Matrix& x, const VectorView& y, Scaling scaling, const Vector& weights,
                  Runtime& runtime)
      : nonempty_(x, scaling, weights, runtime), response_(design().response(y)) {}

  const Design& design() const { return nonempty_.design(); }
  const Vector& b() const { return response_.values; }
  double y_centre() const { return response_.centre; }

  // Sets `beta` to the coefficients of x's columns, and returns the intercepts.
  Vector unscale(const BlockView& scaled, BlockSpan beta) const {
    Vector intercept(scaled.cols()), solution;
    for (Index k = 0; k < scaled.cols(); ++k) {
      design().runtime().poll();
      solution = scaled.col(k);
      intercept[k] = design().unscale(solution, response_.centre);
      beta.col(k) = nonempty_.spread(solution);
    }
    return intercept;
  }

 private:
  NonemptyDesign nonempty_;
  Response response_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_PROBLEM_H_
