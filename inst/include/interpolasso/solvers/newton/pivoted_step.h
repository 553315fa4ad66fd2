// One lane's step under the elastic net, by an active-set method. A slot moves on one piece of its
// penalty, or rests. The first rounds stop all slots that leave their pieces at once. That can
// cycle, so later rounds go only as far as the first, which lowers the objective each time.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_PIVOTED_STEP_H_
#define INTERPOLASSO_SOLVERS_NEWTON_PIVOTED_STEP_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/model/elastic_net.h"
#include "interpolasso/solvers/newton/exchanges.h"
#include "interpolasso/solvers/newton/metric.h"

namespace interpolasso::lasso::newton {

class PivotedStep {
 public:
  // Guesses that a slot moves if it is off its kink and limits, or has a violation.
  void pose(const Step& step) {
    step_ = step;
    net_ = step.penalty->as_elastic_net();
    const Index size = step.to->size();
    force_ = *step.correlation - step.lambda * net_->ridge.cwiseProduct(*step.from);
    moves_.assign(size, 0);
    piece_.resize(size);
    wanted_.resize(size);
    for (Index j = 0; j < size; ++j) {
      const double at = (*step.to)[j];
      if ((at != 0 || !has_kink(j)) && at > net_->lower[j] && at < net_->upper[j]) {
        release(j, at > 0);
      } else if (const double excess = violation(j, force_[j]); excess != 0) {
        release(j, excess > 0);
      } else {
        rest(j);
      }
    }
  }

  const std::vector<char>& moves() const { return moves_; }

  // The tableau's inputs, with 0 for those that exchanges will find.
  void set_inputs(const SharedTableau& tableau, double* inputs) const {
    for (Index j = 0; j < wanted_.size(); ++j) {
      inputs[j] = tableau.is_swept(j) == (moves_[j] != 0) ? wanted_[j] : 0;
    }
  }

  // `outputs` is the tableau times `inputs`. Both are overwritten.
  void solve(SharedTableau& tableau, Exchanges& exchanges, double* inputs, double* outputs) {
    const Index size = wanted_.size();
    Index forced = -1;
    for (Index round = 0; round < tuning::kBoldRounds + size + size; ++round) {
      exchange(tableau, exchanges, forced);
      find_unknowns(tableau, exchanges, inputs, outputs);
      const bool is_bold = round < tuning::kBoldRounds;
      const bool stopped = advance(is_bold ? 1 : feasible_share(), is_bold);
      const Index worst = is_bold || !stopped ? release_violators() : -1;
      if (!stopped && worst < 0) return;
      for (const Index j : stopped_) rest(j);
      forced = stopped ? -1 : worst;
    }
  }

 private:
  bool has_kink(Index j) const { return step_.lambda * net_->weight[j] > 0; }

  // The part of a force on a resting slot that the penalty does not hold, or 0 if that is small.
  double violation(Index j, double force) const {
    const double at = (*step_.to)[j], slope = step_.lambda * net_->weight[j];
    const double slack = step_.slack * (*step_.allowed)[j];
    const double up = force - (at < 0 ? -slope : slope), down = force - (at > 0 ? slope : -slope);
    if (up > slack && at < net_->upper[j]) return up;
    return down < -slack && at > net_->lower[j] ? down : 0;
  }

  // A moving slot's u is given, and a resting one's delta.
  void release(Index j, bool rising) {
    const double at = (*step_.to)[j], slope = step_.lambda * net_->weight[j];
    const bool positive = at > 0 || (at == 0 && rising);
    moves_[j] = 1;
    piece_[j] = {positive && slope > 0 ? 0 : net_->lower[j],
                 !positive && slope > 0 ? 0 : net_->upper[j]};
    wanted_[j] = (force_[j] - (positive ? slope : -slope)) / step_.scale;
  }
  void rest(Index j) {
    moves_[j] = 0;
    wanted_[j] = (*step_.to)[j] - (*step_.from)[j];
  }

  // Exchanges the slots that differ from the tableau. One that depends on others rests, unless it
  // is `forced`, since its violation is usually theirs.
  void exchange(SharedTableau& tableau, Exchanges& exchanges, Index forced) {
    const auto differs = [&](Index j) { return tableau.is_swept(j) != (moves_[j] != 0); };
    const Indices& slots = exchanges.slots();
    const Index kept = std::find_if_not(slots.begin(), slots.end(), differs) - slots.begin();
    Indices again(slots.begin() + kept, slots.end()), added;
    for (Index j = 0; j < wanted_.size(); ++j) {
      if (differs(j) && !exchanges.holds(j)) (moves_[j] != 0 ? added : again).push_back(j);
    }
    exchanges.truncate(kept);
    for (const bool moving : {false, true}) {
      for (const Index j : again) {
        if (differs(j) && (moves_[j] != 0) == moving) exchanges.add(tableau, j, true);
      }
    }
    if (forced >= 0 && differs(forced) && !exchanges.holds(forced))
      exchanges.add(tableau, forced, true);
    for (const Index j : added) {
      if (j != forced && !exchanges.add(tableau, j, false)) rest(j);
    }
  }

  // Sets `found_` to a moving slot's delta, and to a resting one's u.
  void find_unknowns(SharedTableau& tableau, const Exchanges& exchanges, double* inputs,
                     double* outputs) {
    const Index size = wanted_.size();
    for (Index j = 0; j < size; ++j) {
      if (inputs[j] == wanted_[j] || exchanges.holds(j)) continue;
      kernels::active().axpy(size, wanted_[j] - inputs[j], tableau.column(j), 0, outputs);
      inputs[j] = wanted_[j];
    }
    const Indices& slots = exchanges.slots();
    const Index count = size_of(slots);
    Vector t(count);
    starts_.resize(count);
    for (Index i = 0; i < count; ++i) {
      const Index j = slots[i];
      t[i] = (tableau.is_swept(j) ? -wanted_[j] : wanted_[j]) - outputs[j];
      starts_[i] = tableau.column(j);
    }
    exchanges.solve(t.data());
    found_ = Vector::Map(outputs, size);
    if (size_of(order_) < count) order_ = index_range(2 * count);
    kernels::active().combine(size, {nullptr, 0, count, order_.data(), nullptr, starts_.data()},
                              {t.data(), 1, count, 1}, 1, found_.data(), size);
    for (Index j = 0; j < size; ++j) found_[j] *= moves_[j] != 0 ? -1 : 1;
    for (Index i = 0; i < count; ++i) found_[slots[i]] = inputs[slots[i]] + t[i];
  }

  // The share of the way to its target at which a slot reaches the end of its piece, or 1.
  double share_within(Index j) const {
    const double at = (*step_.to)[j], target = (*step_.from)[j] + found_[j];
    const double end = std::clamp(target, piece_[j].low, piece_[j].high);
    return end == target ? 1 : (end - at) / (target - at);
  }

  double feasible_share() const {
    double share = 1;
    for (Index j = 0; j < wanted_.size(); ++j) {
      if (moves_[j] != 0) share = std::min(share, share_within(j));
    }
    return share;
  }

  // Goes a share of the way, and returns whether a slot was stopped.
  bool advance(double share, bool is_bold) {
    Vector& to = *step_.to;
    stopped_.clear();
    for (Index j = 0; j < wanted_.size(); ++j) {
      if (moves_[j] == 0) continue;
      const double target = (*step_.from)[j] + found_[j];
      const double end = std::clamp(target, piece_[j].low, piece_[j].high);
      if (end != target && (is_bold || share_within(j) <= share)) {
        to[j] = end;
        stopped_.push_back(j);
      } else if (share == 1) {
        to[j] = end;
      } else {
        to[j] = std::clamp(to[j] + share * (target - to[j]), piece_[j].low, piece_[j].high);
      }
    }
    return !stopped_.empty();
  }

  // Returns the worst of them, or -1.
  Index release_violators() {
    Index worst = -1;
    double largest = 0;
    for (Index j = 0; j < wanted_.size(); ++j) {
      if (moves_[j] != 0) continue;
      const double excess = violation(j, force_[j] - step_.scale * found_[j]);
      if (excess == 0) continue;
      release(j, excess > 0);
      if (std::abs(excess) <= largest * (*step_.allowed)[j]) continue;
      largest = std::abs(excess) / (*step_.allowed)[j];
      worst = j;
    }
    return worst;
  }

  Step step_{};
  const ElasticNet* net_ = nullptr;
  // The correlations, less the ridge term's gradient.
  Vector force_;
  std::vector<char> moves_;
  std::vector<Interval> piece_;
  Vector wanted_, found_;
  Indices stopped_, order_;
  std::vector<const double*> starts_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_PIVOTED_STEP_H_
