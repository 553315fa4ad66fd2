// Chooses how far lambda falls before the next pass over the data, and which columns are worth a
// slot until then. Both follow from extending each A_j'r along its derivative. A poor choice costs
// time but never accuracy, since the certificate sees every column.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_SCREENING_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_SCREENING_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/solvers/active_set/pass.h"

namespace interpolasso::lasso::active_set {

// The columns of least score among those offered. Most offers end at one comparison with `bound`.
class Shortlist {
 public:
  using Entry = std::pair<double, Index>;

  Shortlist(Index length, double worst) : bound(worst), length_(length) {
    entries_.reserve(2 * length + 1);
  }

  void offer(double score, Index column) {
    if (!(score < bound)) return;
    entries_.emplace_back(score, column);
    if (size_of(entries_) > 2 * length_) cut();
  }

  // At most `length` of them. If there are that many, the last has the highest score.
  std::vector<Entry>& entries() {
    if (size_of(entries_) >= length_) cut();
    return entries_;
  }

  double bound;

 private:
  void cut() {
    std::nth_element(entries_.begin(), entries_.begin() + length_ - 1, entries_.end());
    entries_.resize(length_);
    bound = entries_.back().first;
  }

  Index length_;
  std::vector<Entry> entries_;
};

class Screening {
 public:
  // Columns flagged in `skipped` are never proposed.
  Screening(const Basis& basis, const Pass& pass, std::vector<char> skipped)
      : b_(basis),
        correlation_(pass.products.col(0).data()),
        slope_(pass.products.col(1).data()),
        rise_(basis.problem.net().rise.data()),
        fall_(basis.problem.net().fall.data()),
        closed_(std::move(skipped)) {
    for (Index s = 0; s < b_.size(); ++s) {
      if (b_.is_active(s) || b_.beta[s] != 0 || b_.anchored[s] != 0)
        closed_[b_.slots.column[s]] = 1;
    }
    open_count_ = std::count(closed_.begin(), closed_.end(), 0);
    // A slot costs a product with the working set, and the pool balances that against one pass.
    const auto active = static_cast<double>(b_.active_count());
    const double per_slot = static_cast<double>(b_.problem.y.size()) + active +
                            (b_.ridge_lambda > 0 ? tuning::kLagRoundCost : 0);
    const double balance = std::sqrt(active * active + 4 * pass.cost() / per_slot) - active;
    pool_ = static_cast<Index>(tuning::kLeastPool + tuning::kPoolPerBalance * balance +
                               tuning::kPoolPerActive * active);
  }

  Index pool() const { return pool_; }
  bool covers_all() const { return open_count_ <= pool_; }

  // The lambda, no lower than `lowest`, by which this share of the pool should have entered.
  double horizon(double lowest, double share) const {
    if (covers_all()) return lowest;
    const Index entrants = share_of_pool(share) + 1;
    Shortlist first(entrants, -lowest);
    for (Index j = 0; j < size_of(closed_); ++j) {
      if (clearance(j, -first.bound) >= 0 || closed_[j] != 0) continue;
      const double at_zero = correlation_[j] - b_.lambda * slope_[j];
      const double entry = at_zero / ((at_zero > 0 ? rise_[j] : fall_[j]) - slope_[j]);
      const bool is_due = clearance(j, b_.lambda) <= 0 || !(entry > lowest);
      first.offer(is_due ? -b_.lambda : -std::min(entry, b_.lambda), j);
    }
    return size_of(first.entries()) < entrants ? lowest : -first.bound;
  }

  struct Choice {
    // Columns to admit, and slots to evict.
    Indices admitted, evicted;
  };

  // The columns nearest to entering by `lambda`. A slot is kept until it is well out of the pool.
  Choice choose(double lambda) const {
    const double* norm = b_.problem.design.norm().data();
    Shortlist nearest(share_of_pool(tuning::kKeptPools), kInfinity);
    for (Index j = 0; j < size_of(closed_); ++j) {
      const double gap = std::min(clearance(j, lambda), clearance(j, b_.lambda));
      if (gap < nearest.bound * norm[j] && closed_[j] == 0) nearest.offer(gap / norm[j], j);
    }
    std::vector<Shortlist::Entry>& kept = nearest.entries();
    const Index wanted = std::min(size_of(kept), pool_);
    std::nth_element(kept.begin(), kept.begin() + wanted, kept.end());
    Choice choice;
    std::vector<char> stays(b_.size());
    for (Index k = 0; k < size_of(kept); ++k) {
      const Index slot = b_.slot_of(kept[k].second);
      if (slot >= 0) stays[slot] = 1;
      if (slot < 0 && k < wanted) choice.admitted.push_back(kept[k].second);
    }
    for (Index s = 0; s < b_.size(); ++s) {
      if (stays[s] == 0 && closed_[b_.slots.column[s]] == 0) choice.evicted.push_back(s);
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
    return std::min(lambda * rise_[j] - predicted, predicted - lambda * fall_[j]);
  }

  const Basis& b_;
  const double *correlation_, *slope_, *rise_, *fall_;
  // Flags all but the columns at 0 that may enter.
  std::vector<char> closed_;
  Index open_count_, pool_;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_SCREENING_H_
