#ifndef INTERPOLASSO_BASE_TYPES_H_
#define INTERPOLASSO_BASE_TYPES_H_

#include <Eigen/Core>
#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include "interpolasso/base/index.h"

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

inline void sort_uniquely(Indices& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

inline SparseVector nonzeros(const VectorView& values) {
  const Index count = (values.array() != 0).count();
  SparseVector sparse{Indices(count), std::vector<double>(count)};
  for (Index j = 0, k = 0; k < count; ++j) {
    sparse.index[k] = j;
    sparse.value[k] = values[j];
    k += static_cast<Index>(values[j] != 0);
  }
  return sparse;
}

inline Vector to_dense(const SparseVector& sparse, Index size) {
  Vector values = Vector::Zero(size);
  for (Index k = 0; k < size_of(sparse.index); ++k) values[sparse.index[k]] = sparse.value[k];
  return values;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_BASE_TYPES_H_
