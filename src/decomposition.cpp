#include "decomposition.h"

namespace interpolasso::glue {

Decomposition decompose(const Design& design, const VectorView& b) {
  return interpolasso::decompose(design, b);
}

Vector singular_values(const Design& design) { return glue::decompose(design, Vector()).singular; }

SpectralFits fits_from_stored(const Design& design, const VectorView& b,
                              const std::optional<Decomposition>& svd, const Filter& filter) {
  return interpolasso::fits_from_stored(design, b, svd, filter);
}

SpectralPath spectral_path(const Design& design, const VectorView& b, const FilterPlan& plan) {
  return interpolasso::spectral_path(design, b, plan);
}

SpectralFits ridge_fits(const Design& design, const VectorView& b, const Vector& lambda) {
  return interpolasso::ridge_fits(design, b, lambda);
}

}  // namespace interpolasso::glue
