// Chooses how far lambda falls before the next pass over the data, and which columns are worth a
// slot until then. Both follow from extending each A_j'r along its derivative. A poor choice costs
// time but never accuracy, since the certificate sees every column.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_SCREENING_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_SCREENING_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/solvers/active_set/basis.h"

namespace interpolasso::lasso::active_set {

class Screening {
 public:
  // `products` holds A'r and A'v. Columns flagged in `skipped` are never proposed.
  Screening(const Basis& basis, const Block& products, const std::vector<char>& skipped)
      : b_(basis), correlation_(products.col(0).data()), slope_(products.col(1).data()) {
    const Problem& problem = b_.problem;
    open_.reserve(problem.design.cols());
    for (Index j = 0; j < problem.design.cols(); ++j) {
      const Index slot = b_.slot_of(j);
      const bool used =
          slot >= 0 && (b_.is_active(slot) || b_.beta[slot] != 0 || b_.anchored[slot] != 0);
      if (!used && skipped[j] == 0 && !problem.net().is_excluded(j)) open_.push_back(j);
    }
    // A slot costs a product with the working set, and the pool balances that against one pass.
    const auto active = static_cast<double>(b_.active_count());
    const double per_slot = static_cast<double>(problem.y.size()) + active;
    const double pass =
        tuning::kPassCost * (problem.quadratic->stored() + tuning::kPassOverhead) / per_slot;
    const double balance = std::sqrt(active * active + 4 * pass) - active;
    pool_ = static_cast<Index>(tuning::kLeastPool + tuning::kPoolPerBalance * balance +
                               tuning::kPoolPerActive * active);
  }

  Index pool() const { return pool_; }
  bool covers_all() const { return size_of(open_) <= pool_; }

  // The lambda, no lower than `lowest`, by which a safe share of the pool should have entered.
  double horizon(double lowest) const {
    if (covers_all()) return lowest;
    std::vector<double> entries;
    for (const Index j : open_) {
      if (clearance(j, lowest) >= 0) continue;
      const double now = clearance(j, b_.lambda);
      const double at_zero = correlation_[j] - b_.lambda * slope_[j];
      const double entry = at_zero > 0 ? at_zero / (b_.problem.net().rise[j] - slope_[j])
                                       : at_zero / (b_.problem.net().fall[j] - slope_[j]);
      entries.push_back(now <= 0 || !(entry > lowest) ? b_.lambda : std::min(entry, b_.lambda));
    }
    const auto entrants = share_of_pool(tuning::kEnteringShare);
    if (size_of(entries) <= entrants) return lowest;
    std::nth_element(entries.begin(), entries.begin() + entrants, entries.end(), std::greater<>());
    return entries[entrants];
  }

  struct Choice {
    // Columns to admit, and slots to evict.
    Indices admitted, evicted;
  };

  // The columns nearest to entering by `lambda`. A slot is kept until it is well out of the pool.
  Choice choose(double lambda) const {
    std::vector<std::pair<double, Index>> ranked;
    ranked.reserve(open_.size());
    for (const Index j : open_) {
      const double nearest = std::min(clearance(j, lambda), clearance(j, b_.lambda));
      ranked.emplace_back(nearest / b_.problem.design.norm()[j], j);
    }
    const auto kept = ranked.begin() + std::min(size_of(ranked), share_of_pool(tuning::kKeptPools));
    const auto wanted = ranked.begin() + std::min(size_of(ranked), pool_);
    std::nth_element(ranked.begin(), kept, ranked.end());
    std::nth_element(ranked.begin(), wanted, kept);
    Choice choice;
    for (auto entry = ranked.begin(); entry != wanted; ++entry) {
      if (b_.slot_of(entry->second) < 0) choice.admitted.push_back(entry->second);
    }
    for (auto entry = kept; entry != ranked.end(); ++entry) {
      if (b_.slot_of(entry->second) >= 0) choice.evicted.push_back(b_.slot_of(entry->second));
    }
    return choice;
  }

 private:
  Index share_of_pool(double share) const {
    return static_cast<Index>(share * static_cast<double>(pool_));
  }

  // How far column j should be from entering at `lambda`.
  double clearance(Index j, double lambda) const {
    const double predicted = correlation_[j] + (lambda - b_.lambda) * slope_[j];
    return std::min(lambda * b_.problem.net().rise[j] - predicted,
                    predicted - lambda * b_.problem.net().fall[j]);
  }

  const Basis& b_;
  const double *correlation_, *slope_;
  // Columns at 0 that may enter.
  Indices open_;
  Index pool_;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_SCREENING_H_
