// Finds columns that repeat an earlier one, up to sign and under the same penalty. Leaving them
// out gives the earliest all the weight, and spares the solver their exact ties.
#ifndef INTERPOLASSO_MODEL_DUPLICATES_H_
#define INTERPOLASSO_MODEL_DUPLICATES_H_

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "interpolasso/model/problem.h"

namespace interpolasso::lasso {

// The splitmix64 finaliser.
inline std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

// A fixed vector with no pattern, of norm at most 1. Only equal columns have equal products
// with it.
inline Vector fingerprint_probe(Index rows) {
  Vector probe(rows);
  const double scale = std::ldexp(1 / std::sqrt(static_cast<double>(rows)),
                                  -std::numeric_limits<std::int64_t>::digits);
  for (Index i = 0; i < rows; ++i) {
    probe[i] = scale * static_cast<double>(static_cast<std::int64_t>(scramble(i + 1)));
  }
  return probe;
}

inline bool is_duplicate(const Problem& problem, Index first, Index second, bool flipped) {
  const auto is_cone = [&](Index j) {
    return (problem.net().lower[j] == 0 || std::isinf(problem.net().lower[j])) &&
           (problem.net().upper[j] == 0 || std::isinf(problem.net().upper[j]));
  };
  const double rise = flipped ? -problem.net().fall[second] : problem.net().rise[second];
  const double fall = flipped ? -problem.net().rise[second] : problem.net().fall[second];
  if (!is_cone(first) || problem.net().rise[first] != rise || problem.net().fall[first] != fall) {
    return false;
  }
  Block pair(problem.design.rows(), 2);
  problem.design.copy_columns({first, second}, pair);
  const double distance = (pair.col(0) - (flipped ? -1.0 : 1.0) * pair.col(1)).norm();
  return distance <= rounding::kDuplicateDistance * problem.design.norm()[first];
}

// A residual with no pattern, whose correlations are those of a vector of norm at most 1.
inline Vector fingerprint_residual(const Problem& problem) {
  if (problem.quadratic->is_least_squares()) return fingerprint_probe(problem.design.rows());
  const auto norm = problem.design.norm().array();
  const Index cols = norm.size();
  const Vector beta = (norm > 0).select(fingerprint_probe(cols).array() / norm, 0);
  Vector residual = Vector::Zero(problem.y.size());
  problem.quadratic->add_product(problem.design.all_columns(), beta,
                                 1 / std::sqrt(static_cast<double>(cols)), residual);
  return residual;
}

// `fingerprint` holds the correlations of fingerprint_residual().
inline std::vector<char> find_duplicates(const Problem& problem, const VectorView& fingerprint) {
  // Keys fall into cells, and rounding may put a twin just across an edge.
  constexpr double kCellsPerDoubling = 1e9, kEdge = 0.01;
  constexpr int kExponentBias = 2048;
  const Index cols = problem.design.cols();
  const Vector& norm = problem.design.norm();
  constexpr std::size_t kBucketsPerColumn = 4;
  std::size_t buckets = 1;
  while (buckets < kBucketsPerColumn * static_cast<std::size_t>(cols)) buckets *= 2;
  std::vector<char> duplicate(cols, 0);
  Indices table(buckets, -1);
  const auto bucket_of = [&](double cell) {
    return scramble(static_cast<std::int64_t>(cell)) & (buckets - 1);
  };
  const auto has_twin = [&](Index j, std::size_t& bucket) {
    for (; table[bucket] >= 0; bucket = (bucket + 1) & (buckets - 1)) {
      const Index k = table[bucket];
      const double gap = std::abs(std::abs(fingerprint[j]) - std::abs(fingerprint[k]));
      if (gap <= rounding::kFingerprintGap * norm[j] &&
          is_duplicate(problem, k, j, fingerprint[j] * fingerprint[k] < 0)) {
        return true;
      }
    }
    return false;
  };
  for (Index j = 0; j < cols; ++j) {
    if (problem.net().is_excluded(j)) continue;
    // Multiples of a column are no twins, so the norm joins the key.
    const double size = norm[j] + std::abs(fingerprint[j]);
    int exponent = 0;
    const double cell =
        kCellsPerDoubling * (std::frexp(size, &exponent) + exponent + kExponentBias);
    std::size_t bucket = bucket_of(cell), neighbour = 0;
    bool found = has_twin(j, bucket);
    for (const double nudge : {-kEdge, kEdge}) {
      if (found || std::floor(cell + nudge) == std::floor(cell)) continue;
      found = has_twin(j, neighbour = bucket_of(cell + nudge));
    }
    if (found) {
      duplicate[j] = 1;
    } else {
      table[bucket] = j;
    }
  }
  return duplicate;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_DUPLICATES_H_
