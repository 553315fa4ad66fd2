// The certificate of any loss: a block's excess must be within tol lambda yardstick, or the
// rounding level. It must also be within tol of the largest correlation that its columns could
// have, which binds where they differ much in scale. At lambda = 0, a small share of that is all
// that counts.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_TOLERANCE_H_
#define INTERPOLASSO_SOLVERS_NEWTON_TOLERANCE_H_

#include <algorithm>
#include <limits>

#include "interpolasso/solvers/newton/model.h"

namespace interpolasso::lasso::newton {

struct Tolerance {
  double lambda, tol;
  // Model::rounding_level(), or 0 where it is too small to matter.
  double level = 0;

  // What `kkt` measures a block's excess against.
  double unit(const Model& model, Index block) const {
    return lambda > 0 ? lambda * model.penalty->yardstick[block] : largest(model, block);
  }

  double noise(const Model& model, Index block) const {
    return (1 - rounding::kCheckersShare) * level * model.block_norm[block];
  }

  double allowed(const Model& model, Index block) const {
    const double size = lambda > 0 ? std::min(unit(model, block), largest(model, block))
                                   : rounding::kUnpenalisedShare * largest(model, block);
    return std::max({rounding::kNewtonShare * tol * size, noise(model, block),
                     std::numeric_limits<double>::min()});
  }

 private:
  static double largest(const Model& model, Index block) {
    return model.null_size * model.block_norm[block];
  }
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_TOLERANCE_H_
