// One lane's step under the elastic net, by an active-set method. A slot moves on one piece of its
// penalty, or rests. Bold rounds stop all slots that leave their pieces at once. That can cycle,
// so where it does not pay, a round goes only as far as the first, which lowers the objective.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_PIVOTED_STEP_H_
#define INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_PIVOTED_STEP_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/model/elastic_net.h"
#include "interpolasso/solvers/newton/metric.h"
#include "interpolasso/solvers/newton/tableau/exchanges.h"

namespace interpolasso::lasso::newton {

class PivotedStep {
 public:
  // Guesses that a slot moves if it is off its kink and limits.
  void pose(const Step& step) {
    step_ = step;
    net_ = step.penalty->as_elastic_net();
    inverse_scale_ = 1 / step.scale;
    const Index size = step.to->size();
    force_ = *step.correlation - step.lambda * net_->ridge.cwiseProduct(*step.from);
    moves_.resize(size);
    for (Vector* values : {&wanted_, &low_, &high_}) values->resize(size);
    rising_.resize(size);
    for (Index j = 0; j < size; ++j) place(j);
  }

  const std::vector<char>& moves() const { return moves_; }

  // The tableau's inputs, with 0 for those that exchanges will find.
  void set_inputs(const SharedTableau& tableau, double* inputs) {
    changed_.clear();
    for (Index j = 0; j < wanted_.size(); ++j) {
      const bool is_exchanged = differs(tableau, j);
      inputs[j] = is_exchanged ? 0 : wanted_[j];
      if (is_exchanged || exchanges_.holds(j)) changed_.push_back(j);
    }
  }

  // Starts from the end of a like step instead, which is few pivots from its own.
  void follow(const PivotedStep& other) {
    *step_.to = *other.step_.to;
    exchanges_ = other.exchanges_;
    for (Index j = 0; j < wanted_.size(); ++j) {
      const double before = wanted_[j];
      const char moved = moves_[j];
      place(j);
      if (wanted_[j] != before || moves_[j] != moved || exchanges_.holds(j)) changed_.push_back(j);
    }
  }

  // `outputs` is the tableau times `inputs`. Both are overwritten.
  void solve(SharedTableau& tableau, double* inputs, double* outputs) {
    const Index size = wanted_.size();
    Index most_released = tuning::kFirstReleased, released = 0, stopped = 0;
    Index bold_rounds = tuning::kBoldRounds, forced = -1;
    for (Index round = 0; round < tuning::kPivotingRounds * (size + 1); ++round) {
      const bool is_singular = exchange(tableau, forced);
      if (std::exchange(forced, -1) >= 0) {
        released = std::count_if(changed_.begin(), changed_.end(),
                                 [&](Index j) { return moves_[j] != 0; });
      }
      find_unknowns(tableau, inputs, outputs);
      Indices leaving, entering;
      for_each_outside(size, found_.data(), 1, low_.data(), high_.data(),
                       [&](Index j) { (moves_[j] != 0 ? leaving : entering).push_back(j); });
      if (leaving.empty() && entering.empty()) break;
      if (!leaving.empty()) {
        const bool is_bold = bold_rounds > 0 && !is_singular && size_of(leaving) <= most_released;
        if (!is_bold) advance(leaving);
        for (const Index j : leaving) stop(j);
        stopped += size_of(leaving);
        continue;
      }
      advance_by(1);
      if (released > 0) {
        const bool has_paid = stopped < released;
        most_released = std::max<Index>(has_paid ? 2 * most_released : most_released / 2, 1);
        if (!has_paid) --bold_rounds;
      }
      keep_worst(entering, most_released);

      stopped = 0;
      forced = entering[0];
      for (const Index j : entering) release(j, found_[j] < low_[j]);
      changed_ = std::move(entering);
    }
    if (changed_.empty()) advance_by(1);
  }

 private:
  double slope(Index j) const { return step_.lambda * net_->weight[j]; }
  bool differs(const SharedTableau& tableau, Index j) const {
    return tableau.is_swept(j) != (moves_[j] != 0);
  }

  Interval piece(Index j) const {
    const bool has_kink = slope(j) > 0;
    return {has_kink && rising_[j] != 0 ? 0 : net_->lower[j],
            has_kink && rising_[j] == 0 ? 0 : net_->upper[j]};
  }

  void place(Index j) {
    const double at = (*step_.to)[j];
    if ((at != 0 || slope(j) == 0) && at > net_->lower[j] && at < net_->upper[j]) {
      release(j, at > 0);
    } else {
      rest(j);
    }
  }

  // A moving slot's u is given, and its -delta must keep it on its piece.
  void release(Index j, bool rises) {
    const double at = (*step_.to)[j], from = (*step_.from)[j];
    moves_[j] = 1;
    rising_[j] = at > 0 || (at == 0 && rises) ? 1 : 0;
    wanted_[j] = (force_[j] - (2 * rising_[j] - 1) * slope(j)) * inverse_scale_;
    const Interval ends = piece(j);
    low_[j] = from - ends.high;
    high_[j] = from - ends.low;
  }

  // A resting slot's delta is given, and its u must leave a force that the penalty can hold.
  void rest(Index j) {
    const double at = (*step_.to)[j], slack = step_.slack * (*step_.allowed)[j];
    moves_[j] = 0;
    wanted_[j] = at - (*step_.from)[j];
    const double up = at < 0 ? -slope(j) : slope(j), down = at > 0 ? slope(j) : -slope(j);
    low_[j] = at < net_->upper[j] ? (force_[j] - up - slack) * inverse_scale_ : -kInfinity;
    high_[j] = at > net_->lower[j] ? (force_[j] - down + slack) * inverse_scale_ : kInfinity;
  }

  double end_of(Index j) const { return found_[j] < low_[j] ? piece(j).high : piece(j).low; }

  void stop(Index j) {
    (*step_.to)[j] = end_of(j);
    rest(j);
    changed_.push_back(j);
  }

  // Exchanges the slots that differ from the tableau, first those that come to rest. One that
  // depends on others rests too, since its violation is usually theirs, unless it is `forced`.
  // Returns whether such a slot moves.
  bool exchange(SharedTableau& tableau, Index forced) {
    bool is_singular = false;
    const auto settle = [&](Index j) {
      if (differs(tableau, j) == exchanges_.holds(j)) return;
      if (exchanges_.toggle(tableau, j, false)) return;
      if (j != forced) return rest(j);
      is_singular = exchanges_.toggle(tableau, j, true);
    };
    if (forced >= 0) settle(forced);
    for (const bool moving : {false, true}) {
      for (const Index j : changed_) {
        if ((moves_[j] != 0) == moving) settle(j);
      }
    }
    return is_singular;
  }

  // Sets `found_` to a moving slot's -delta, and to a resting one's u.
  void find_unknowns(SharedTableau& tableau, double* inputs, double* outputs) {
    const Index size = wanted_.size();
    for (const Index j : changed_) {
      if (inputs[j] == wanted_[j] || exchanges_.holds(j)) continue;
      kernels::active().axpy(size, wanted_[j] - inputs[j], tableau.column(j), 0, outputs);
      inputs[j] = wanted_[j];
    }
    changed_.clear();
    const Indices& slots = exchanges_.slots();
    const Index count = size_of(slots);
    Vector t(count);
    for (Index i = 0; i < count; ++i) {
      const Index j = slots[i];
      t[i] = (tableau.is_swept(j) ? -wanted_[j] : wanted_[j]) - outputs[j];
    }
    exchanges_.solve(t.data());
    found_ = Vector::Map(outputs, size);
    tableau.add_columns(slots, t.data(), found_.data());
    for (Index i = 0; i < count; ++i) {
      const Index j = slots[i];
      found_[j] = (tableau.is_swept(j) ? 1 : -1) * (inputs[j] + t[i]);
    }
  }

  double target(Index j) const { return (*step_.from)[j] - found_[j]; }

  // Goes as far as the first of the slots that would leave their pieces, and keeps that alone.
  void advance(Indices& leaving) {
    const auto share_of = [&](Index j) {
      const double at = (*step_.to)[j];
      return end_of(j) == at ? 0 : std::min((end_of(j) - at) / (target(j) - at), 1.0);
    };
    double share = 1;
    for (const Index j : leaving) share = std::min(share, share_of(j));
    leaving.erase(std::remove_if(leaving.begin(), leaving.end(),
                                 [&](Index j) { return share_of(j) > share; }),
                  leaving.end());
    if (share > 0) advance_by(share);
  }

  void advance_by(double share) {
    Vector& to = *step_.to;
    for (Index j = 0; j < to.size(); ++j) {
      if (moves_[j] == 0) continue;
      const Interval ends = piece(j);
      to[j] = std::min(std::max(to[j] + share * (target(j) - to[j]), ends.low), ends.high);
    }
  }

  // Keeps the resting slots with the largest violations, in that order.
  void keep_worst(Indices& slots, Index most) const {
    const auto size = [&](Index j) {
      return Interval{low_[j], high_[j]}.distance(found_[j]) / (*step_.allowed)[j];
    };
    const Index count = std::min(most, size_of(slots));
    std::partial_sort(slots.begin(), slots.begin() + count, slots.end(),
                      [&](Index a, Index b) { return size(a) > size(b); });
    slots.resize(count);
  }

  Step step_{};
  const ElasticNet* net_ = nullptr;
  double inverse_scale_ = 1;
  Exchanges exchanges_;
  // The correlations, less the ridge term's gradient.
  Vector force_;
  // Whether each slot moves, and if so whether on the positive side.
  std::vector<char> moves_, rising_;
  // For each slot: what is given, what is found, and the range within which that needs no pivot.
  Vector wanted_, found_, low_, high_;
  // The slots whose exchange or input may be out of date.
  Indices changed_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_PIVOTED_STEP_H_
