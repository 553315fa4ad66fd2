// Cox's loss, against the partial likelihood taken one event at a time.
#ifndef INTERPOLASSO_TESTS_TEST_COX_H_
#define INTERPOLASSO_TESTS_TEST_COX_H_

#include <cmath>
#include <vector>

#include "interpolasso/model/losses/cox.h"
#include "loss_checks.h"

namespace interpolasso::lasso::tests {

// The partial likelihood, one event at a time.
struct PlainCox {
  PlainCox(const Survival& y, const Vector& w, Ties ties, const Vector& eta)
      : residual(w.cwiseProduct(y.status)), hessian(Block::Zero(w.size(), w.size())) {
    for (Index e = 0; e < w.size(); ++e) {
      if (y.status[e] == 0 || w[e] == 0) continue;
      const auto peers = (y.stratum.array() == y.stratum[e] && w.array() > 0).eval();
      const auto at_risk =
          (peers && y.start.array() < y.stop[e] && y.stop.array() >= y.stop[e]).eval();
      const auto tied = (peers && y.stop.array() == y.stop[e] && y.status.array() == 1).eval();
      const auto count = static_cast<double>(tied.count());
      const double weight = tied.select(w, 0).sum(),
                   top = at_risk.select(eta, -kInfinity).maxCoeff();
      const double left =
          ties == Ties::kEfron ? static_cast<double>(tied.head(e + 1).count()) / count : 1;
      Vector p = at_risk.select(w.array() * (eta.array() - top).exp(), 0);
      p = tied.select(left * p, p);
      value += weight / count * std::log(p.sum() / (left * weight)) + w[e] * (top - eta[e]);
      p /= p.sum();
      residual -= weight / count * p;
      hessian += weight / count * (Block(p.asDiagonal()) - p * p.transpose());
    }
  }

  double value = 0;
  Vector residual;
  Block hessian;
};

inline void check_cox(const Survival& y, Ties ties, const Vector& eta) {
  const Vector weights = gappy_weights(eta.size());
  const PlainCox truth(y, weights, ties, eta);
  const auto loss = cox_family(y, ties)(weights);
  const Evaluation at(*loss, eta);
  CHECK(relative_error(at.value, truth.value) < 1e-12);
  CHECK(largest(at.residual - truth.residual) < 1e-12);
  const auto curvature = loss->curvature(eta);
  Block hessian = Block::Identity(eta.size(), eta.size());
  curvature->apply(0, 0, hessian);
  CHECK(largest(hessian - truth.hessian) < 1e-12);
  CHECK((curvature->diagonal(0, 0) - truth.hessian.diagonal()).minCoeff() > -1e-12);
}

TEST_CASE("Cox's loss is the partial likelihood, with ties, starts, strata and any span of eta") {
  for_each_kernel([] {
    constexpr Index kRows = 75;
    for (const double moments : {4.0, 40.0, 1e6}) {
      for (const double strata : {1.0, 3.0}) {
        Survival y;
        y.stop = uniform(kRows, 0, moments, 14).array().floor();
        y.status = uniform(kRows, 0.3, 1, 15).array().round();
        y.stratum = uniform(kRows, 0, strata, 16).array().floor();
        const Vector late = y.stop.array() - uniform(kRows, 0, moments / 2, 17).array().ceil();
        for (const Vector& start : {late, Vector(Vector::Constant(kRows, -kInfinity))}) {
          y.start = start;
          for (const Ties ties : {Ties::kEfron, Ties::kBreslow}) {
            for (const double span : {1, 40, 140, 3000})
              check_cox(y, ties, uniform(kRows, -span, span, 18));
          }
        }
      }
    }
    check_derivatives(cox_family({uniform(kRows, 0, 9, 19).array().floor(), Vector::Ones(kRows)}),
                      gaussian(kRows, 1, 20));
  });
}

TEST_CASE("Cox's loss keeps its digits near a perfect fit, and is 0 with no events") {
  for (const Index rows : {3, 200}) {
    const Vector time = Vector::LinSpaced(rows, 1, static_cast<double>(rows));
    const Vector weights = Vector::Constant(rows, 1 / time[rows - 1]);
    const Evaluation at(*cox_family({time, Vector::Ones(rows)})(weights), -50 * time);
    CHECK(relative_error(at.value, (1 - weights[0]) * std::exp(-50.0)) < 1e-10);
    CHECK(relative_error(at.residual(0, 0), weights[0] * std::exp(-50.0)) < 1e-10);

    const auto censored = cox_family({time, Vector::Zero(rows)})(weights);
    CHECK(Evaluation(*censored, time).value == 0);
    CHECK(censored->curvature(time)->diagonal(0, 0).isZero(0));
  }
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_TEST_COX_H_
