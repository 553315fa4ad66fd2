// Finds a design's Decomposition: from its Gram matrix where that keeps about ten digits, and
// otherwise at its numerical rank, by ever more careful engines until the caller accepts one.
#ifndef INTERPOLASSO_RIDGE_DECOMPOSE_H_
#define INTERPOLASSO_RIDGE_DECOMPOSE_H_

#include <cmath>
#include <optional>
#include <utility>

#include "interpolasso/base/memory.h"
#include "interpolasso/design/regular.h"
#include "interpolasso/linalg/tridiagonal.h"
#include "interpolasso/ridge/damped.h"
#include "interpolasso/ridge/truncated.h"

namespace interpolasso {

inline void require_decomposition_memory(const Design& design, double squares) {
  const auto side = static_cast<double>(short_side(design));
  require_memory(squares * side * side, "The decomposition of `x`");
}

inline std::optional<Decomposition> decompose_gram(const Design& design, const VectorView& b) {
  constexpr double kLargestCondition = 1e6, kNeedsRefining = 1e-13;
  Runtime& runtime = design.runtime();
  const Index rank = generic_rank(design);
  const Tridiagonal gram(upper_gram(design), runtime);
  const double least = gram.largest_eigenvalue() / kLargestCondition;
  const bool regular = gram.count_above(least) == rank &&
                       clears_rank_cut(design, std::sqrt(least) / rank_units(design).maxCoeff());
  if (!runtime.log().chooses("gram_eigen", regular)) return std::nullopt;
  const Factors eigen = gram.eigen(b.size() > 0);
  if (!(eigen.values[rank - 1] > 0)) return std::nullopt;
  const double error = kEpsilon * eigen.values[0] / eigen.values[rank - 1];
  Decomposition svd{eigen.values.head(rank).cwiseSqrt(), {}, {}, error};
  if (b.size() == 0) return svd;
  svd.vectors = eigen.right.leftCols(rank);
  if (is_wide(design)) {
    remove_mean_direction(design, svd.vectors);
    svd.rotated = cross(svd.vectors, b, runtime);
    return svd;
  }
  const auto rotate = [&](const VectorView& values) -> Vector {
    return cross(svd.vectors, cross(design, values), runtime).cwiseQuotient(svd.singular);
  };
  svd.rotated = rotate(b);
  // The implied U is only nearly orthonormal, which would show in the residual of least squares.
  if (error > kNeedsRefining) svd.rotated += rotate(b - left_product(design, svd, svd.rotated));
  return svd;
}

// The first decomposition that passes the check. With an empty b it has only singular values.
inline std::optional<Decomposition> find_decomposition(const Design& design, const VectorView& b,
                                                       const DecompositionCheck& passes) {
  const auto checked = [&](std::optional<Decomposition> svd) {
    if (svd && !passes(*svd)) svd.reset();
    return svd;
  };
  const Decomposition null{{}, Block(short_side(design), 0), {}, 0};
  if (generic_rank(design) == 0) return checked(null);
  require_decomposition_memory(design, b.size() > 0 ? 8 : 4);
  if (auto svd = checked(decompose_gram(design, b))) return svd;

  WorkLog& log = design.runtime().log();
  const TruncatedDesign truncated(design, b);
  if (truncated.rank() == 0) return checked(null);
  for (Index rank = truncated.rank(); rank > 0; rank = truncated.rank_below(rank)) {
    if (rank < truncated.rank() && !log.chooses("lower_rank")) break;
    if (auto svd = checked(truncated.plain(rank))) return svd;
    if (!log.chooses("graded_svd")) continue;
    if (auto svd = checked(truncated.graded(rank))) return svd;
  }
  if (!log.chooses("damped_svd")) return std::nullopt;
  for (const double share : kDampingShares) {
    if (auto svd = with_highest_floor(truncated.damped(share), b, passes)) return svd;
  }
  return std::nullopt;
}

// For a caller that has a certificate of its own, or wants only the singular values.
inline Decomposition decompose(const Design& design, const VectorView& b) {
  std::optional<Decomposition> svd =
      find_decomposition(design, b, [](const Decomposition&) { return true; });
  if (!svd) throw ConvergenceError("No engine could decompose `x`.");
  return std::move(*svd);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_DECOMPOSE_H_
