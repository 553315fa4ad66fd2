#ifndef INTERPOLASSO_SUPPORT_TYPES_H_
#define INTERPOLASSO_SUPPORT_TYPES_H_

#include <Eigen/Core>
#include <limits>
#include <numeric>
#include <vector>

#include "interpolasso/support/index.h"

namespace interpolasso {

using Vector = Eigen::VectorXd;
using Block = Eigen::MatrixXd;
// Views of a Vector, a Block, a Map or any rectangle of one.
using VectorView = Eigen::Ref<const Vector>;
using BlockView = Eigen::Ref<const Block>;
using BlockSpan = Eigen::Ref<Block>;
using Indices = std::vector<Index>;

struct SparseVector {
  Indices index;
  std::vector<double> value;
};

inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline Indices index_range(Index count) {
  Indices all(count);
  std::iota(all.begin(), all.end(), Index{0});
  return all;
}

inline Vector pick(const Vector& values, const Indices& positions) {
  Vector picked(size_of(positions));
  for (Index i = 0; i < picked.size(); ++i) picked[i] = values[positions[i]];
  return picked;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SUPPORT_TYPES_H_
