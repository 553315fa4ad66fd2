// The sums of risks at one eta, and from them the value and residual of cox.h. Number is double, or
// LogNumber where the risks span more than a double does.
#ifndef INTERPOLASSO_MODEL_LOSSES_COX_SUMS_H_
#define INTERPOLASSO_MODEL_LOSSES_COX_SUMS_H_

#include <algorithm>
#include <type_traits>
#include <vector>

#include "interpolasso/model/losses/log_number.h"
#include "interpolasso/model/losses/risk_sets.h"

namespace interpolasso::lasso {

template <typename Number>
class CoxSums {
 public:
  // False if Number cannot hold the risks.
  bool sum_risks(const RiskSets& sets, const double* eta) {
    shift_ = sets.events() > 0 ? eta[sets.event_row[sets.events() / 2]] : 0;
    if (!find_risks(sets, eta)) return false;
    surviving_.resize(sets.intervals.nodes());
    for (Number& sum : surviving_) sum = Number{};
    for (Index i = 0; i < sets.rows(); ++i) surviving_[sets.survived[i]] += risk_[i];
    sets.intervals.spread(surviving_);
    failing_.resize(sets.times());
    for (Index t = 0; t < sets.times(); ++t)
      failing_[t] = risk_[sets.event_row[sets.first_event[t]]];
    for (const Index t : sets.tied_times) {
      Number sum = failing_[t];
      for (Index e = sets.first_event[t] + 1; e < sets.first_event[t + 1]; ++e)
        sum += risk_[sets.event_row[e]];
      failing_[t] = sum;
    }
    return true;
  }

  Number risk(Index row) const { return risk_[row]; }
  // The risk of the rows whose survived interval holds this node. For a time, it is O_t.
  Number surviving(Index node) const { return surviving_[node]; }
  // D_t.
  Number failing(Index t) const { return failing_[t]; }

  // sum_risks() must have succeeded at this eta.
  double evaluate(const RiskSets& sets, const double* eta, double* residual) {
    hazard_.resize(sets.intervals.nodes());
    // Without ties, each time is one event.
    double value = sets.tied_times.empty() ? find_hazards(sets, surviving_, failing_, hazard_)
                                           : find_tied_hazards(sets);
    sets.intervals.collect(hazard_);
    for (Index i = 0; i < sets.rows(); ++i) {
      residual[i] = -static_cast<double>(risk_[i] * hazard_[sets.survived[i]]);
    }
    // Those who fail gain what the survivors lose. In this form nothing cancels near a perfect fit.
    for (Index t = 0; t < sets.times(); ++t) {
      const auto gain = static_cast<double>(surviving_[t] * hazard_[t]);
      if (sets.tied(t) == 1) {
        residual[sets.event_row[sets.first_event[t]]] += gain;
      } else {
        value += share_gain(sets, t, gain, eta, residual);
      }
    }
    return value;
  }

 private:
  using Numbers = std::vector<Number>;
  static constexpr bool kIsPlain = std::is_same_v<Number, double>;

  bool find_risks(const RiskSets& sets, const double* eta) {
    risk_.resize(sets.rows());
    if constexpr (kIsPlain) {
      return kernels::active().losses.risks(sets.rows(), sets.weight.data(), eta, shift_,
                                            risk_.data());
    } else {
      for (Index i = 0; i < sets.rows(); ++i) {
        if (sets.weight[i] == 0) continue;
        if (!std::isfinite(eta[i] - shift_)) return false;
        risk_[i] = Number(sets.weight[i]) * Number::exp(eta[i] - shift_);
      }
      return true;
    }
  }

  // Each vector starts with an entry for each event. Returns the loss's first term.
  static double find_hazards(const RiskSets& sets, const Numbers& surviving, const Numbers& failing,
                             Numbers& hazard) {
    if constexpr (kIsPlain) {
      return kernels::active().losses.hazards(sets.events(), sets.event_weight.data(),
                                              surviving.data(), failing.data(), hazard.data());
    } else {
      double value = 0;
      for (Index e = 0; e < sets.events(); ++e) {
        hazard[e] = Number(sets.event_weight[e]) / (surviving[e] + failing[e]);
        value += sets.event_weight[e] * logarithm(Number(1) + surviving[e] / failing[e]);
      }
      return value;
    }
  }

  // The same by way of the events, whose hazards are then summed at each time.
  double find_tied_hazards(const RiskSets& sets) {
    for (Numbers* each : {&event_surviving_, &event_failing_, &event_hazard_})
      each->resize(sets.events());
    for (Index t = 0; t < sets.times(); ++t) {
      const Number others = surviving_[t], own = failing_[t];
      for (Index e = sets.first_event[t]; e < sets.first_event[t + 1]; ++e) {
        event_surviving_[e] = others;
        event_failing_[e] = Number(sets.remaining[e]) * own;
      }
    }
    const double value = find_hazards(sets, event_surviving_, event_failing_, event_hazard_);
    for (Index t = 0; t < sets.times(); ++t) {
      Number sum = event_hazard_[sets.first_event[t]];
      for (Index e = sets.first_event[t] + 1; e < sets.first_event[t + 1]; ++e)
        sum += event_hazard_[e];
      hazard_[t] = sum;
    }
    return value;
  }

  // Returns the loss's second term at this time.
  double share_gain(const RiskSets& sets, Index t, double gain, const double* eta,
                    double* residual) const {
    const double weight =
        sets.event_weight[sets.first_event[t]] * static_cast<double>(sets.tied(t));
    const Number mean_risk = failing_[t] / Number(weight), inverse = Number(1) / failing_[t];
    const double level = logarithm(mean_risk);
    double value = 0;
    for (Index e = sets.first_event[t]; e < sets.first_event[t + 1]; ++e) {
      const Index row = sets.event_row[e];
      const auto share = static_cast<double>(risk_[row] * inverse);
      residual[row] += (sets.weight[row] - weight * share) + gain * share;
      value += sets.weight[row] * (level - (eta[row] - shift_));
    }
    return std::max(value, 0.0);
  }

  double shift_ = 0;
  Numbers risk_, surviving_, failing_, hazard_;
  // For each event: O_t, c_e D_t, and its weight over their sum.
  Numbers event_surviving_, event_failing_, event_hazard_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_COX_SUMS_H_
