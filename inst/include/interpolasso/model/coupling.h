// A quick test of whether columns are nearly orthogonal, on which the best way to solve depends.
#ifndef INTERPOLASSO_MODEL_COUPLING_H_
#define INTERPOLASSO_MODEL_COUPLING_H_

#include <cmath>

#include "interpolasso/base/tuning.h"
#include "interpolasso/model/duplicates.h"

namespace interpolasso::lasso {

// Whether these columns share directions: two power steps on their matrix of correlations, less its
// diagonal, find an eigenvalue that independent columns do not reach. The ridge term counts toward
// each norm.
inline bool are_coupled(const Problem& problem, const Indices& columns, double lambda) {
  const Design& design = problem.design;
  const Index count = size_of(columns);
  Vector square(count), scale(count), product(count), image(problem.y.size());
  for (Index k = 0; k < count; ++k) {
    const Index j = columns[k];
    square[k] = design.norm()[j] * design.norm()[j];
    scale[k] = 1 / std::sqrt(square[k] + lambda * problem.net().ridge[j]);
  }
  Vector vector = fingerprint_probe(count);
  for (int step = 0; step < 2; ++step) {
    vector = scale.cwiseProduct(vector.normalized());
    image.setZero();
    problem.quadratic->add_product(columns, vector, 1, image);
    problem.quadratic->cross(columns, image, product);
    vector = scale.cwiseProduct(product - square.cwiseProduct(vector));
  }
  return vector.norm() > tuning::kIndependentEigenvalue;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_COUPLING_H_
