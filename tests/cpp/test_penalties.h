// What every penalty must do. Add a new one to all_penalties().
#ifndef INTERPOLASSO_TESTS_TEST_PENALTIES_H_
#define INTERPOLASSO_TESTS_TEST_PENALTIES_H_

#include <memory>
#include <vector>

#include "example_penalty.h"
#include "fixtures.h"

namespace interpolasso::lasso::tests {

constexpr Index kPenalised = 12;

inline std::vector<std::shared_ptr<Penalty>> all_penalties() {
  const ElasticNet lasso(Vector::Ones(kPenalised));
  ElasticNet mixed = lasso;
  mixed.ridge = Vector::LinSpaced(kPenalised, 0, 2);
  mixed.set_column(0, 0, {-kInfinity, kInfinity});
  mixed.set_column(1, 0.3, {0, kInfinity});
  mixed.set_column(2, 0.1, {-0.2, 0.1});
  mixed.exclude(3);
  return {std::make_shared<ElasticNet>(lasso), std::make_shared<ElasticNet>(mixed),
          std::make_shared<GroupPenalty>(kPenalised, 3)};
}

inline double worst(const Violations& violations) {
  double size = 0;
  for (const Violation& violation : violations) size = std::max(size, violation.size);
  return size;
}

TEST_CASE("a penalty's value, proximal map and violations agree") {
  for (const std::shared_ptr<Penalty>& penalty : all_penalties()) {
    for (unsigned seed = 0; seed < 50; ++seed) {
      const double step = 0.05 * (1 + seed);
      const Vector from = 2 * gaussian(kPenalised, 1, seed);
      const auto prox = [&](Vector beta) {
        penalty->prox(step, beta);
        return beta;
      };
      const auto objective = [&](const Vector& z) {
        return (z - from).squaredNorm() / 2 + step * penalty->value(nonzeros(z));
      };
      const Vector best = prox(from), other = prox(from + 0.1 * gaussian(kPenalised, 1, seed + 99));
      // The objective is strongly convex, so any other feasible point is worse by this much.
      CHECK(objective(other) - objective(best) >= (other - best).squaredNorm() / 2 - 1e-12);
      CHECK(worst(penalty->violations(step, nonzeros(best), from - best)) < 1e-14);
      CHECK(worst(penalty->violations(step, nonzeros(other), from - other)) >=
            (other - best).norm() / kPenalised);
    }
  }
}

TEST_CASE("the elastic net has its closed forms") {
  ElasticNet net(Vector::Ones(3));
  net.ridge << 0, 1, 0;
  net.set_column(2, 1, {-1, 0.5});
  Vector beta = Eigen::Vector3d(-3, 5, 4);
  CHECK(net.value(nonzeros(Eigen::Vector3d(-1, 2, 0.5))) == 5.5);
  net.prox(1, beta);
  CHECK(beta == Eigen::Vector3d(-2, 2, 0.5));
  CHECK(worst(net.violations(2, {}, Eigen::Vector3d(-2.5, 2, 0))) == 0.5);
  // A limit holds back any push, but no pull.
  CHECK(worst(net.violations(2, {{2}, {0.5}}, Eigen::Vector3d(0, 0, 99))) == 0);
  CHECK(worst(net.violations(2, {{2}, {0.5}}, Eigen::Vector3d(0, 0, 1))) == 1);
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_TEST_PENALTIES_H_
