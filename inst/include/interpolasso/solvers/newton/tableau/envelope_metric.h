// Exact steps for a loss that is an Envelope. With its shifts as more variables, the problem is a
// quadratic under the elastic net. No Hessian of the loss itself lasts where the coefficients are
// nearly as many as the rows that have curvature.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_ENVELOPE_METRIC_H_
#define INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_ENVELOPE_METRIC_H_

#include <deque>
#include <utility>
#include <vector>

#include "interpolasso/solvers/newton/tableau/tableau_metric.h"

namespace interpolasso::lasso::newton {

class EnvelopeMetric final : public Metric {
 public:
  // Whether some rows are shifted at eta, and few enough are left.
  static bool suits(const WorkingSet& set, const Block& eta) {
    const Envelope& envelope = *set.model.loss.as_envelope();
    const Vector residual = pick(Vector(envelope.y - eta.col(0)), set.model.design.kept_rows());
    const auto rows = static_cast<double>(residual.size()), slots = static_cast<double>(set.size());
    const auto left = static_cast<double>((residual.array().abs() <= envelope.k).count());
    return left < rows && slots > tuning::kCrowdedShare * left &&
           slots > tuning::kLeastSlotsPerShift * rows &&
           (rows + slots) * (rows + slots) <= tuning::kLargestEnvelope;
  }

  EnvelopeMetric(const WorkingSet& set, double lambda)
      : set_(set),
        envelope_(*set.model.loss.as_envelope()),
        weights_(set.model.design.root_weight().cwiseAbs2()),
        tableau_(set, Hessian(set, envelope_.y), lambda, weights_) {}

  bool is_exact() const override { return true; }
  void grow() override { tableau_.grow(); }

  void centre_on(const Step& typical) override {
    std::deque<Extended> storage;
    tableau_.centre_on(extend({typical}, storage)[0]);
  }

  void take(const std::vector<Step>& steps) override {
    std::deque<Extended> storage;
    tableau_.take(extend(steps, storage));
    for (Index k = 0; k < size_of(steps); ++k) *steps[k].to = storage[k].to.tail(set_.size());
  }

 private:
  // What a step points to, with the shifts in front.
  struct Extended {
    ElasticNet net;
    Vector from, to, correlation, allowed;
  };

  static Vector joined(const Vector& top, const Vector& bottom) {
    return (Vector(top.size() + bottom.size()) << top, bottom).finished();
  }

  // A step's own correlations may be a guess, so they are taken anew where it starts.
  std::vector<Step> extend(std::vector<Step> steps, std::deque<Extended>& storage) const {
    const Index count = size_of(steps);
    Block values(set_.size(), count);
    for (Index k = 0; k < count; ++k) values.col(k) = *steps[k].to;
    const LaneMatrices eta(set_.model, count), residuals(set_.model, count);
    set_.predict(values, eta);
    for (Index k = 0; k < count; ++k) set_.model.loss.evaluate(eta.lane(k), residuals.lane(k));
    set_.cross(residuals, values);
    const Indices& rows = set_.model.design.kept_rows();
    for (Index k = 0; k < count; ++k) {
      Step& step = steps[k];
      const Vector gap = pick(Vector(envelope_.y - eta.lane(k).col(0)), rows);
      const Vector held = gap.cwiseMax(-envelope_.k).cwiseMin(envelope_.k),
                   start = joined(gap - held, *step.to);
      const double strictest = step.allowed->cwiseQuotient(set_.norm()).minCoeff();
      storage.push_back({extended_net(step), start, start,
                         joined(weights_.cwiseProduct(held), values.col(k)),
                         joined(strictest * set_.model.design.root_weight(), *step.allowed)});
      Extended& own = storage.back();
      step = {step.lane,  1,
              1,          &own.net,
              &own.from,  &own.correlation,
              &own.to,    &own.allowed,
              step.slack, step.is_guess};
    }
    return steps;
  }

  // It includes lambda, since that does not multiply the shifts' term.
  ElasticNet extended_net(const Step& step) const {
    const Penalty& penalty = *step.penalty;
    const Index shifts = weights_.size();
    ElasticNet net(Vector::Ones(shifts + set_.size()));
    for (Index i = 0; i < shifts; ++i)
      net.set_column(i, envelope_.k * weights_[i], {-kInfinity, kInfinity});
    for (Index j = 0; j < set_.size(); ++j) {
      net.set_column(shifts + j, step.lambda * penalty.weight[j],
                     {penalty.lower[j], penalty.upper[j]});
    }
    net.ridge.tail(set_.size()) = step.lambda * penalty.ridge;
    return net;
  }

  const WorkingSet& set_;
  const Envelope& envelope_;
  Vector weights_;
  TableauMetric tableau_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_ENVELOPE_METRIC_H_
