// Measures of ranking: the weighted share of comparable pairs of rows that a predictor puts in the
// right order, where a tie counts half. Each takes O(n log n).
#ifndef INTERPOLASSO_VALIDATION_CONCORDANCE_H_
#define INTERPOLASSO_VALIDATION_CONCORDANCE_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/validation/measure.h"
#include "interpolasso/validation/row_blocks.h"

namespace interpolasso::validation {

// Each value's rank from 0 up, which equal values share. The values must not be NaN.
inline Indices dense_ranks(const VectorView& values) {
  std::vector<std::pair<double, Index>> sorted(values.size());
  for (Index i = 0; i < values.size(); ++i) sorted[i] = {values[i], i};
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  Indices ranks(values.size());
  for (Index k = 0, rank = 0; k < values.size(); ++k) {
    if (k > 0 && sorted[k].first != sorted[k - 1].first) ++rank;
    ranks[sorted[k].second] = rank;
  }
  return ranks;
}

inline Vector explicit_weights(const WeightMap& weights, const Indices& rows) {
  return weights.size() == 0 ? Vector::Ones(size_of(rows)) : row_values(weights, rows);
}

// The area under the ROC curve. y has shares of successes, and a pair is a success and a failure.
inline Measure area_under_curve(const ResponseMap& y, const WeightMap& weights) {
  const auto on_rows = [=](const Indices& rows) -> Scorer {
    const Vector own = explicit_weights(weights, rows), share = row_values(y.col(0), rows);
    Vector successes = own.cwiseProduct(share), failures = own - successes;
    if (successes.sum() == 0 || failures.sum() == 0)
      return [](const BlockView&) { return Score(); };
    successes /= successes.sum();
    failures /= failures.sum();
    return [successes, failures, total = own.sum()](const BlockView& eta) {
      if (eta.hasNaN()) return Score{total, kMissing, 0};
      const Indices ranks = dense_ranks(eta.col(0));
      Vector successes_at = Vector::Zero(eta.rows()), failures_at = successes_at;
      for (Index i = 0; i < eta.rows(); ++i) {
        successes_at[ranks[i]] += successes[i];
        failures_at[ranks[i]] += failures[i];
      }
      double right = 0, below = 0;
      for (Index rank = 0; rank < eta.rows(); ++rank) {
        right += successes_at[rank] * (below + failures_at[rank] / 2);
        below += failures_at[rank];
      }
      return Score{total, right, 0};
    };
  };
  return {Reach::kScoredRows, on_rows};
}

// Fenwick's tree of the weight at each rank.
class WeightsByRank {
 public:
  explicit WeightsByRank(Index ranks) : sums_(Vector::Zero(ranks + 1)) {}

  void add(Index rank, double weight) {
    for (Index k = rank + 1; k < sums_.size(); k += k & -k) sums_[k] += weight;
  }
  double below(Index rank) const {
    double sum = 0;
    for (Index k = rank; k > 0; k -= k & -k) sum += sums_[k];
    return sum;
  }

 private:
  Vector sums_;
};

// Harrell's C. y has the columns start, stop and status, and a pair is an event and a row that is
// at risk then and outlives it. As in glmnet, pairs may cross strata.
class ConcordanceScorer {
 public:
  ConcordanceScorer(const ResponseMap& y, const WeightMap& weights, const Indices& rows)
      : weights_(explicit_weights(weights, rows)), total_(weights_.sum()) {
    for (Index i = 0; i < size_of(rows); ++i) {
      if (weights_[i] == 0) continue;
      const double start = y(rows[i], 0), stop = y(rows[i], 1);
      const bool event = y(rows[i], 2) != 0;
      if (start > -kInfinity) steps_.push_back({start, Kind::kLeave, i});
      if (event) steps_.push_back({stop, Kind::kCompare, i});
      steps_.push_back({stop, event ? Kind::kJoinAfter : Kind::kJoinBefore, i});
    }
    std::sort(steps_.begin(), steps_.end(), [](const Step& a, const Step& b) {
      return a.time != b.time ? a.time > b.time : a.kind < b.kind;
    });
  }

  Score operator()(const BlockView& eta) const {
    const Indices ranks = dense_ranks(eta.col(0));
    WeightsByRank at_risk(eta.rows());
    double right = 0, pairs = 0;
    // Weights that have left may not cancel exactly, so a count tells when none is at risk.
    Index count = 0;
    for (const Step& step : steps_) {
      const Index rank = ranks[step.row];
      const double weight = weights_[step.row];
      if (step.kind != Kind::kCompare) {
        at_risk.add(rank, step.kind == Kind::kLeave ? -weight : weight);
        count += step.kind == Kind::kLeave ? -1 : 1;
      } else if (count > 0) {
        right += weight * (at_risk.below(rank) + at_risk.below(rank + 1)) / 2;
        pairs += weight * at_risk.below(eta.rows());
      }
    }
    return pairs > 0 ? Score{total_, right / pairs, 0} : Score();
  }

 private:
  // Time runs backward. At one time, the steps come in this order.
  enum class Kind : char { kLeave, kJoinBefore, kCompare, kJoinAfter };
  struct Step {
    double time;
    Kind kind;
    Index row;
  };

  Vector weights_;
  double total_;
  std::vector<Step> steps_;
};

inline Measure concordance(const ResponseMap& y, const WeightMap& weights) {
  return {Reach::kScoredRows,
          [=](const Indices& rows) { return ConcordanceScorer(y, weights, rows); }};
}

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_CONCORDANCE_H_
