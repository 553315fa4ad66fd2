#include "decomposition.h"

#include "interpolasso/spectral/cholesky.h"
#include "interpolasso/spectral/decompose.h"
#include "interpolasso/spectral/filter.h"

namespace interpolasso::glue {

Decomposition decompose(const Design& design, const VectorView& b) {
  return interpolasso::decompose(design, b);
}

Vector singular_values(const Design& design) { return glue::decompose(design, Vector()).singular; }

Vector solve_ridge(const Design& design, const VectorView& b, double lambda) {
  require_decomposition_memory(design, 2);
  if (std::optional<Vector> beta = ridge_by_cholesky(design, b, lambda)) return *beta;
  const Decomposition svd = glue::decompose(design, b);
  return filtered_coefficients(design, svd, ridge_gains(svd.singular, Vector::Constant(1, lambda)));
}

}  // namespace interpolasso::glue
