// Carries a swept tableau from one fit to the next. Rows that come or go, and the means that move
// with them, change the Gram matrix by terms sign u u'. Each changes the tableau by
//
//   t t' / (sign + u_A' t_A),   where t_A = -T_AA u_A and t_N = u_N - T_NA u_A.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_SNAPSHOT_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_SNAPSHOT_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "interpolasso/linalg/updated_inverse.h"
#include "interpolasso/solvers/active_set/basis.h"
#include "interpolasso/solvers/warm_start.h"

namespace interpolasso::lasso::active_set {

inline Vector weighted_scale(const Design& design, const Indices& columns) {
  return pick(design.factor(), columns) / std::sqrt(design.total_weight());
}

inline Snapshot take_snapshot(Basis& basis) {
  if (basis.size() == 0 || basis.size() > tuning::kMostSnapshotSlots) return {};
  const SymmetricMatrix* table = basis.tableau->matrix();
  if (table == nullptr) return {};
  const auto saved = std::make_shared<Scratch>(SymmetricMatrix::entries(basis.size()));
  table->save(saved->data());
  const Design& design = basis.problem.design;
  const Indices& columns = basis.slots.column;
  return {columns,
          basis.slots.active,
          {saved, saved->data()},
          pick(design.centre(), columns),
          weighted_scale(design, columns)};
}

inline bool snapshot_applies(const Problem& problem, const WarmStart& start) {
  const Snapshot& old = start.snapshot;
  const Index size = size_of(old.column), changes = start.changed_weights.size();
  const Index cols = problem.design.cols();
  Indices sorted = old.column;
  std::sort(sorted.begin(), sorted.end());
  const auto is_usable = [&](Index j) {
    return j >= 0 && j < cols && !problem.net().is_excluded(j);
  };
  return !problem.has_ridge() && size > 0 && size_of(old.active) == size && old.table != nullptr &&
         old.centre.size() == size && old.scale.size() == size &&
         std::all_of(sorted.begin(), sorted.end(), is_usable) &&
         std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end() &&
         changes <= std::min(tuning::kMostChangedRows, tuning::kFewChangedRows + size / 4) &&
         (changes == 0 ||
          (start.changed_rows->rows() == changes && start.changed_rows->cols() == cols));
}

// The u of each changed row and then of the means, on the new design's scale.
inline Block changed_terms(const Design& design, const WarmStart& start) {
  const Snapshot& old = start.snapshot;
  const Index changes = start.changed_weights.size();
  const Vector scale = weighted_scale(design, old.column);
  Block terms(size_of(old.column), changes + 1);
  for (Index s = 0; s < terms.rows(); ++s) {
    const Index j = old.column[s];
    for (Index k = 0; k < changes; ++k) {
      terms(s, k) = std::sqrt(std::abs(start.changed_weights[k])) *
                    (start.changed_rows->entry(k, j) - old.centre[s]) * scale[s];
    }
    terms(s, changes) = (design.centre()[j] - old.centre[s]) * design.factor()[j];
  }
  return terms;
}

// Returns false if the active columns would lose their rank.
inline bool update_table(const Basis& basis, const WarmStart& start, SymmetricMatrix& table) {
  const Indices active = basis.slots.where(true);
  Block swept = changed_terms(basis.problem.design, start);
  const Index count = swept.cols();
  Block on_active(size_of(active), count), products = Block::Zero(count, count);
  for (Index i = 0; i < size_of(active); ++i) {
    on_active.row(i) = swept.row(active[i]);
    swept.row(active[i]).setZero();
  }
  Block scattered = Block::Zero(swept.rows(), count);
  for (Index i = 0; i < size_of(active); ++i) scattered.row(active[i]) = on_active.row(i);
  Runtime& runtime = basis.problem.runtime();
  table.add_product(active, on_active, -1, swept, runtime);
  add_cross(columns_of(swept), scattered, 1, products, runtime);
  Vector signs = -Vector::Ones(count);
  signs.head(count - 1) = (start.changed_weights.array() >= 0).select(1, signs.head(count - 1));
  products.diagonal() += signs;
  const Vector pivots = diagonalise(swept, std::move(products));
  if (!(signs.array() * pivots.array() > rounding::kLeastUpdatePivot).all()) return false;
  table.add_outer(transposed(swept), pivots.cwiseInverse(), runtime);
  return true;
}

// The basis at `solution`, or none if the snapshot is missing or does not fit.
inline std::unique_ptr<Basis> resume(const Problem& problem, const WarmStart& start,
                                     const Solution& solution) {
  if (!snapshot_applies(problem, start)) return {};
  const Design& design = problem.design;
  const Snapshot& old = start.snapshot;
  auto basis = std::make_unique<Basis>(problem, Form::kSwept, solution.lambda);
  basis->add_slots(old.column);
  for (Index k = 0; k < size_of(solution.beta.index); ++k) {
    const Index slot = basis->slot_of(solution.beta.index[k]);
    if (slot < 0) return {};
    basis->hold(slot, solution.beta.value[k]);
  }
  Vector rescale = weighted_scale(design, old.column).cwiseQuotient(old.scale);
  for (Index s = 0; s < basis->size(); ++s) {
    if (old.active[s] == 0) continue;
    if (!basis->is_interior(s) || basis->has_full_rank()) return {};
    basis->mark_active(s, true);
    rescale[s] = 1 / rescale[s];
  }
  SymmetricMatrix table;
  table.resize(basis->size(), "The snapshot");
  table.load(old.table.get());
  table.scale(rescale);
  if (start.changed_weights.size() > 0 && !update_table(*basis, start, table)) return {};
  basis->set_swept(std::make_unique<SweptTableau>(problem, basis->slots, std::move(table)));
  problem.runtime().log().note("snapshot");
  return basis;
}

// Only the correlations in the working set are computed, which saves a pass.
inline Iterate evaluate_on(const Basis& basis, const Solution& solution) {
  const Problem& problem = basis.problem;
  Iterate iterate{solution, Vector(problem.y.size()), Vector::Zero(problem.design.cols())};
  compute_residuals(problem, {solution}, iterate.residual);
  Vector products(basis.size());
  problem.quadratic->cross(basis.slots.column, iterate.residual, products);
  for (Index s = 0; s < basis.size(); ++s) iterate.correlation[basis.slots.column[s]] = products[s];
  return iterate;
}

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_SNAPSHOT_H_
