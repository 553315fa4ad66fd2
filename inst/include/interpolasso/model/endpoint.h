// The path's endpoint at lambda = 0: the least-squares fit of smallest penalty.
#ifndef INTERPOLASSO_MODEL_ENDPOINT_H_
#define INTERPOLASSO_MODEL_ENDPOINT_H_

#include <cmath>
#include <optional>

#include "interpolasso/design/interpolation.h"
#include "interpolasso/model/certificate.h"

namespace interpolasso::lasso {

struct Endpoint {
  Solution solution;
  Vector dual;
  bool interpolates = false;
  // A lambda below the last knot.
  double last_segment = 0;
  // The numerical rank at which it was solved.
  std::optional<Index> rank{};
  // Whether its dual holds only to the rounding level, which could hide a smaller penalty.
  bool is_blurred = false;
};

// The rounding in a residual that comes from the data as given, before centring.
inline double data_rounding(const Problem& problem, const SparseVector& beta) {
  return rounding::kDataRounding *
         (problem.y_norm + uncancelled_size(problem.design, problem.quadratic->y_centre, beta));
}

// Whether a solution whose mean_square is set reproduces y, to rounding error.
inline bool interpolates(const Problem& problem, const Solution& solution) {
  const double size = uncancelled_size(problem.design, problem.quadratic->y_centre, solution.beta);
  return reproduces_response(solution.mean_square, size, problem.y_norm,
                             problem.quadratic->y_centre);
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_ENDPOINT_H_
