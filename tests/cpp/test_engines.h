// What every engine must do, on every quadratic.
#ifndef INTERPOLASSO_TESTS_TEST_ENGINES_H_
#define INTERPOLASSO_TESTS_TEST_ENGINES_H_

#include <memory>
#include <vector>

#include "fixtures.h"

namespace interpolasso::lasso::tests {

inline PathProgress falling_path(const Start& start, Index count, double ratio) {
  PathProgress path{{}, start.iterate.correlation.size(), false, {}};
  for (Index k = 1; k <= count; ++k) {
    path.lambda.push_back(start.iterate.solution.lambda *
                          std::pow(ratio, static_cast<double>(k) / static_cast<double>(count)));
  }
  return path;
}

inline void check_path(const Regression& data, double alpha, const PathProgress& path) {
  REQUIRE(path.solutions.size() == path.lambda.size());
  for (Index k = 0; k < size_of(path.lambda); ++k) {
    const Vector beta = to_dense(path.solutions[k].beta, data.a.cols()), r = data.b - data.a * beta;
    CHECK(path.solutions[k].lambda == path.lambda[k]);
    CHECK(net_error(data.a.transpose() * r, beta, path.lambda[k], alpha,
                    (1 - alpha) / data.b.norm()) <= 1e-8);
    CHECK(path.solutions[k].mean_square == doctest::Approx(r.squaredNorm()).epsilon(1e-10));
  }
}

inline Start start_for(const Problem& problem) {
  Start start = start_from(problem, {});
  start.iterate.solution.lambda = std::max(start.iterate.solution.lambda, problem.y_norm);
  return start;
}

template <typename Chosen>
void check_engine(const std::vector<double>& alphas) {
  const Regression wide(40, 90, 1), tall(200, 30, 2);
  for (const double alpha : alphas) {
    CAPTURE(alpha);
    const auto check = [alpha](const Regression& data, const Problem& problem) {
      Start start = start_for(problem);
      PathProgress path = falling_path(start, 20, 0.02);
      REQUIRE(Chosen().advance(problem, start, path) == Status::kDone);
      check_path(data, alpha, path);
    };
    const Problem on_rows = tall.problem(alpha);
    for_each_kernel([&] {
      check(wide, wide.problem(alpha));
      check(tall, on_rows);
      check(tall, on_rows.with(std::make_shared<GramQuadratic>(*on_rows.quadratic)));
    });
  }
}

TEST_CASE("the active set meets the optimality conditions") {
  check_engine<active_set::ActiveSet>({1, 0.9, 0.1, 0});
}
TEST_CASE("coordinate descent meets the optimality conditions") {
  check_engine<coordinate::CoordinateDescent>({1, 0.5, 0});
}
TEST_CASE("Newton's method on the dual meets the optimality conditions") {
  const Regression data(40, 300, 5);
  for (const double alpha : {0.0, 0.02, 0.3}) {
    for (const Index count : {2, 40}) {
      const Problem problem = data.problem(alpha);
      Start start = start_for(problem);
      PathProgress path = falling_path(start, count, 0.01);
      REQUIRE(dual::DualNewton().advance(problem, start, path) == Status::kDone);
      check_path(data, alpha, path);
    }
  }
}

TEST_CASE("an engine that gives up leaves a start from which another finishes") {
  const Regression data(40, 600, 3);
  const Problem problem = data.problem(0.05);
  Start start = start_for(problem);
  PathProgress path = falling_path(start, 60, 0.01);
  active_set::ActiveSet exact;
  exact.gives_up = [](Index support, double /*lambda*/) { return support > 20; };
  REQUIRE(exact.advance(problem, start, path) == Status::kGaveUp);
  CHECK(!path.solutions.empty());
  CHECK(start.iterate.solution.lambda <= path.solutions.back().lambda);
  REQUIRE(active_set::ActiveSet().advance(problem, start, path) == Status::kDone);
  check_path(data, 0.05, path);
}

TEST_CASE("a path ends after the first support above dfmax") {
  const Regression data(40, 90, 4);
  const Problem problem = data.problem(0.5);
  Start start = start_for(problem);
  PathProgress path = falling_path(start, 50, 0.01);
  path.dfmax = 10;
  REQUIRE(active_set::ActiveSet().advance(problem, start, path) == Status::kDone);
  CHECK(path.solutions.back().beta.index.size() > 10);
  CHECK(path.solutions[path.solutions.size() - 2].beta.index.size() <= 10);
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_TEST_ENGINES_H_
