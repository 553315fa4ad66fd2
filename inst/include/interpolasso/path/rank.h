// Finds a problem's numerical rank as cheaply as it can: from the exact solver's basis where that
// proves it, and otherwise by a factorisation that is made once.
#ifndef INTERPOLASSO_PATH_RANK_H_
#define INTERPOLASSO_PATH_RANK_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "interpolasso/design/numerical_rank.h"
#include "interpolasso/model/duplicates.h"
#include "interpolasso/solvers/active_set/basis.h"

namespace interpolasso::lasso {

inline Indices used_columns(const Problem& problem) {
  Indices columns;
  for (const Index j : problem.design.all_columns()) {
    if (!problem.net().is_excluded(j)) columns.push_back(j);
  }
  return columns;
}

// Changes `residual` so that its products with the active columns rise by `change`.
inline void shift_products(active_set::Basis& basis, const Vector& change, Vector& residual) {
  const Indices active = basis.slots.where(true);
  const Vector step = pick(basis.tableau->apply(active, change), active);
  basis.tableau->shift_residuals(active, change, step, residual);
}

inline Vector active_products(const active_set::Basis& basis, const Vector& residual) {
  Vector products(basis.active_count());
  basis.problem.design.cross(basis.slots.columns_of(basis.slots.where(true)), residual, products);
  return products;
}

// Whether the tableau inverts the active columns' Gram matrix. A swept one can do so only if they
// are well conditioned.
inline bool inverts_gram(active_set::Basis& basis) {
  const Vector norm =
      pick(basis.problem.design.norm(), basis.slots.columns_of(basis.slots.where(true)));
  const Vector probe = fingerprint_probe(norm.size());
  Vector residual = Vector::Zero(basis.problem.design.rows());
  shift_products(basis, probe.cwiseProduct(norm), residual);
  return (active_products(basis, residual).cwiseQuotient(norm) - probe).norm() <=
         rounding::kProvenInverse * probe.norm() / std::sqrt(static_cast<double>(norm.size()));
}

// Whether every column lies in the span of the active ones. A direction with no pattern is made
// orthogonal to those, and its product with a column then measures that column's distance.
inline bool spans_all_columns(active_set::Basis& basis, const Indices& columns) {
  constexpr int kProjections = 3;
  constexpr double kInSpan = kRankCut / 8;
  const Design& design = basis.problem.design;
  Vector probe = fingerprint_probe(design.rows());
  for (int pass = 0; pass < kProjections; ++pass) {
    if (design.is_centred()) probe -= design.root_weight().dot(probe) * design.root_weight();
    shift_products(basis, -active_products(basis, probe), probe);
  }
  Vector products(size_of(columns));
  design.cross(columns, probe, products);
  const auto spare = static_cast<double>(design.rank_bound() - basis.active_count());
  return (products.array().abs() * std::sqrt(spare) <=
          kInSpan * probe.norm() * pick(design.norm(), columns).array())
      .all();
}

// If well-conditioned active columns span all the others, the design is regular and has their rank.
inline std::optional<Index> rank_from_basis(active_set::Basis& basis) {
  const Design& design = basis.problem.design;
  if (basis.form != active_set::Form::kSwept || basis.active_count() == 0 || !inverts_gram(basis))
    return std::nullopt;
  for (const Index j : basis.slots.columns_of(basis.slots.where(true))) {
    if (design.magnitude(j) > rounding::kLargestProvenMean * design.norm()[j]) return std::nullopt;
  }
  const Indices columns = used_columns(basis.problem);
  const Index count = basis.active_count();
  const bool spans =
      basis.has_full_rank() || count == size_of(columns) || spans_all_columns(basis, columns);
  return spans ? std::optional(count) : std::nullopt;
}

// Whether a few more rows or columns than the shorter side are well conditioned. The others can
// only raise each singular value, so the design then has all the rank that its shape allows.
inline bool sample_has_full_rank(const Design& design, const Indices& columns) {
  constexpr Index kSpareShare = 16, kSpare = 8;
  const bool wide = design.rows() < size_of(columns);
  const Index side = std::min(design.rows(), size_of(columns));
  const Index count =
      std::min(side + side / kSpareShare + kSpare, std::max(design.rows(), size_of(columns)));
  const Indices used(columns.begin(), columns.begin() + (wide ? count : side));
  require_memory(3 * static_cast<double>(side * count), "The numerical rank of `x`");
  Block sample(wide ? side : count, size_of(used));
  design.copy_rows(0, used, sample);
  for (Index k = 0; k < sample.cols(); ++k) sample.col(k) /= rank_unit(design, used[k]);
  Block gram = Block::Zero(side, side);
  // Centring leaves the rows one null direction, which does not count.
  if (wide && design.is_centred()) gram = design.root_weight() * design.root_weight().transpose();
  add_upper_gram(wide ? Block(sample.transpose()) : sample, 1, gram, design.runtime());
  return cholesky::factorise(gram, rounding::kLeastSampleEigenvalue, design.runtime()) &&
         cholesky::least_eigenvalue(gram) > rounding::kLeastSampleEigenvalue;
}

class RankFinder {
 public:
  explicit RankFinder(const Problem& problem)
      : design_(problem.design),
        columns_(used_columns(problem)),
        response_(problem.y),
        may_factorise_(problem.may_factorise) {}
  // For the rank alone.
  RankFinder(const Design& design, Indices columns)
      : design_(design), columns_(std::move(columns)), response_(Vector::Zero(design.rows())) {}

  // Whether the factorisation takes seconds at most, and so may be made just to be sure.
  bool is_affordable() const {
    const double most =
        is_thinly_stored(design_) ? tuning::kAffordableSparse : tuning::kAffordableDense;
    const auto rows = static_cast<double>(design_.rows());
    const auto cols = static_cast<double>(size_of(columns_));
    return may_factorise_ && rows * cols * std::min(rows, cols) <= most;
  }

  // The rank, if the design is regular.
  std::optional<Index> regular_rank() { return factorised().regular_rank(); }
  double regular_condition() { return factorised().regular_condition(); }
  Index rank() {
    if (!factorised_ && !columns_.empty() && sample_has_full_rank(design_, columns_)) {
      return std::min(design_.rank_bound(), size_of(columns_));
    }
    return regular_rank() ? *regular_rank() : row_space().rank();
  }
  RowSpace row_space() { return factorised().row_space(); }

 private:
  const NumericalRank& factorised() {
    if (!may_factorise_) throw ConvergenceError("The design is singular to rounding.");
    if (!factorised_) factorised_.emplace(design_, columns_, response_);
    return *factorised_;
  }

  const Design& design_;
  Indices columns_;
  Vector response_;
  bool may_factorise_ = true;
  std::optional<NumericalRank> factorised_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_RANK_H_
