// The Hessian of cox.h: the sum over events of m_t (diag(p) - pp'), where p has each row's share of
// O_t + c_e D_t. A product with it needs the risk-weighted means of a column among those who
// survive each time, and among those who fail. Only shares of sums are stored, so none overflows.
#ifndef INTERPOLASSO_MODEL_LOSSES_COX_CURVATURE_H_
#define INTERPOLASSO_MODEL_LOSSES_COX_CURVATURE_H_

#include <vector>

#include "interpolasso/model/losses/cox_sums.h"

namespace interpolasso::lasso {

class CoxCurvature : public Curvature {
 public:
  template <typename Number>
  CoxCurvature(const RiskSets& sets, const CoxSums<Number>& sums)
      : first_union_(sets.intervals.first_union()), times_(sets.times()) {
    const auto share = [](Number part, Number whole) {
      const auto ratio = static_cast<double>(part / whole);
      return ratio > 0 ? ratio : 0;
    };
    rows_.reserve(sets.rows());
    unions_.reserve(sets.intervals.nodes() - first_union_);
    for (Index i = 0; i < sets.rows(); ++i) {
      const Index node = sets.survived[i];
      const double of_node =
          node == sets.intervals.empty() ? 0 : share(sums.risk(i), sums.surviving(node));
      rows_.push_back({node, sets.times(), of_node, 0, 0});
    }
    for (Index node = first_union_; node < sets.intervals.nodes(); ++node) {
      const auto [older, newer] = sets.intervals.parts(node);
      unions_.push_back({older, newer, share(sums.surviving(node), sums.surviving(older)),
                         share(sums.surviving(node), sums.surviving(newer))});
    }
    for (Index t = 0; t < sets.times(); ++t) {
      Time& time = times_[t];
      for (Index e = sets.first_event[t]; e < sets.first_event[t + 1]; ++e) {
        const Number own = Number(sets.remaining[e]) * sums.failing(t),
                     all = sums.surviving(t) + own;
        const double survives = share(sums.surviving(t), all), fails = share(own, all);
        time.surviving += sets.event_weight[e] * survives * survives;
        time.mixed += sets.event_weight[e] * survives * fails;
        // For a lone event this term would only cancel.
        if (sets.tied(t) > 1) time.failing += sets.event_weight[e] * fails * fails;
        Row& row = rows_[sets.event_row[e]];
        row.time = t;
        row.of_time = share(sums.risk(sets.event_row[e]), sums.failing(t));
      }
    }
    find_diagonal();
  }

  Vector diagonal(Index /*k*/, Index /*l*/) const override { return diagonal_; }
  bool is_rowwise() const override { return false; }

  void apply(Index /*k*/, Index /*l*/, BlockSpan columns) const override {
    const Index wide = columns.cols() - columns.cols() % kWide;
    const Index even = columns.cols() - columns.cols() % 2;
    apply_by<kWide>(columns.leftCols(wide));
    apply_by<2>(columns.middleCols(wide, even - wide));
    apply_by<1>(columns.rightCols(columns.cols() - even));
  }

 private:
  // The columns that fill a cache line, since nodes are visited in no order.
  static constexpr int kWide = 8;

  struct Row {
    // A row with no event has a time past the last.
    Index node, time;
    // Its shares of their risks, and its entry in the sum of m_t diag(p).
    double of_node, of_time, expected;
  };
  struct Union {
    Index older, newer;
    double of_older, of_newer;
  };
  // The sums over its events of m_t times s^2, s (1 - s) and (1 - s)^2, for the survivors' share s.
  struct Time {
    double surviving = 0, mixed = 0, failing = 0;
  };

  Index nodes() const { return first_union_ + size_of(unions_); }

  // Hands an amount at each time to the unions, by their shares of its risk.
  template <typename Values>
  void hand_to_unions(Values&& at) const {
    Index node = first_union_;
    for (const Union& u : unions_) at(node++) = u.of_older * at(u.older) + u.of_newer * at(u.newer);
  }

  void find_diagonal() {
    Vector lost = Vector::Zero(nodes());
    for (Index t = 0; t < size_of(times_); ++t) lost[t] = times_[t].surviving + times_[t].mixed;
    hand_to_unions(lost);
    diagonal_.resize(size_of(rows_));
    for (Index i = 0; i < diagonal_.size(); ++i) {
      Row& row = rows_[i];
      const Time time = row.time < size_of(times_) ? times_[row.time] : Time{};
      const double common = row.of_node * lost[row.node] + row.of_time * time.mixed;
      row.expected = common + row.of_time * time.failing;
      diagonal_[i] = common + row.of_time * time.failing * (1 - row.of_time);
    }
  }

  template <int kWidth>
  void apply_by(BlockSpan columns) const {
    if (columns.cols() == 0) return;
    using Entries = Eigen::Matrix<double, kWidth, 1>;
    Eigen::Matrix<double, kWidth, Eigen::Dynamic> surviving(kWidth, nodes()),
        failing(kWidth, size_of(times_) + 1);
    for (Index first = 0; first < columns.cols(); first += kWidth) {
      auto panel = columns.middleCols<kWidth>(first);
      surviving.setZero();
      failing.setZero();
      for (Index i = 0; i < size_of(rows_); ++i) {
        const Row row = rows_[i];
        const Entries x = panel.row(i).transpose();
        surviving.col(row.node) += row.of_node * x;
        failing.col(row.time) += row.of_time * x;
      }
      for (Index node = nodes() - 1; node >= first_union_; --node) {
        const Union u = unions_[node - first_union_];
        const Entries mean = surviving.col(node);
        surviving.col(u.older) += u.of_older * mean;
        surviving.col(u.newer) += u.of_newer * mean;
      }
      for (Index t = 0; t < size_of(times_); ++t) {
        const Time time = times_[t];
        const Entries survivors = surviving.col(t), failures = failing.col(t);
        surviving.col(t) = time.surviving * survivors + time.mixed * failures;
        failing.col(t) = time.mixed * survivors + time.failing * failures;
      }
      hand_to_unions([&](Index node) { return surviving.col(node); });
      for (Index i = 0; i < size_of(rows_); ++i) {
        const Row row = rows_[i];
        const Entries means =
            row.of_node * surviving.col(row.node) + row.of_time * failing.col(row.time);
        panel.row(i) = row.expected * panel.row(i) - means.transpose();
      }
    }
  }

  Index first_union_;
  std::vector<Row> rows_;
  std::vector<Union> unions_;
  std::vector<Time> times_;
  Vector diagonal_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_COX_CURVATURE_H_
