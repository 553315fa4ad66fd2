// The spectral solvers, compiled once. They touch no R object, so any thread may call them. Each is
// the function of that name in ridge/.
#ifndef INTERPOLASSO_SRC_DECOMPOSITION_H_
#define INTERPOLASSO_SRC_DECOMPOSITION_H_

#include <optional>

#include "interpolasso/ridge/path.h"

namespace interpolasso::glue {

Decomposition decompose(const Design& design, const VectorView& b);

// The nonzero singular values of A, falling. Faster than the whole decomposition.
Vector singular_values(const Design& design);

SpectralFits fits_from_stored(const Design& design, const VectorView& b,
                              const std::optional<Decomposition>& svd, const Filter& filter);
SpectralPath spectral_path(const Design& design, const VectorView& b, const FilterPlan& plan);
SpectralFits ridge_fits(const Design& design, const VectorView& b, const Vector& lambda);

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_DECOMPOSITION_H_
