// A loss or a penalty from one new file goes through the driver, and is solved to tol.
#ifndef INTERPOLASSO_TESTS_TEST_MODELS_H_
#define INTERPOLASSO_TESTS_TEST_MODELS_H_

#include <memory>

#include "example_loss.h"
#include "example_penalty.h"
#include "fixtures.h"

namespace interpolasso::lasso::tests {

inline LassoOptions raw_options() {
  LassoOptions options;
  options.standardize = false;
  options.lambda = Eigen::Vector3d(0.2, 0.05, 0.01);
  return options;
}

inline Vector predictor(const Regression& data, const LassoPath& path, Index k) {
  return (data.x * to_dense(path.beta[k], data.x.cols())).array() + path.intercept[k];
}

TEST_CASE("a loss's residual and curvature are its derivatives") {
  const Vector y = (gaussian(6, 1, 1).array() > 0).cast<double>(), eta = gaussian(6, 1, 2);
  const Vector weights = Vector::LinSpaced(6, 0, 1) / 3;
  const SquaredLoss squared(y);
  const LogisticLoss logistic(y);
  for (const Loss* loss : std::vector<const Loss*>{&squared, &logistic}) {
    for (Index i = 0; i < 6; ++i) {
      const Vector up = eta + 1e-5 * Vector::Unit(6, i), down = 2 * eta - up;
      CHECK((loss->value(down, weights) - loss->value(up, weights)) / 2e-5 ==
            doctest::Approx(loss->residual(eta, weights)[i]).epsilon(1e-8));
      CHECK((loss->residual(down, weights) - loss->residual(up, weights))[i] / 2e-5 ==
            doctest::Approx(loss->curvature(eta, weights)[i]).epsilon(1e-8));
    }
  }
}

TEST_CASE("logistic loss is solved with the elastic net, weights and either intercept") {
  for (const Index cols : {8, 150}) {
    for (const bool intercept : {true, false}) {
      Regression data(60, cols, 5);
      const Vector y = (data.y.array() > 1).cast<double>();
      LassoOptions options = raw_options();
      options.alpha = intercept ? 1 : 0.5;
      options.intercept = intercept;
      options.weights = Vector::LinSpaced(60, 0, 2);
      const LassoPath path =
          model_path(data.matrix, LogisticLoss(y), nullptr, options, data.runtime);
      REQUIRE(path.beta.size() == 3);
      for (Index k = 0; k < 3; ++k) {
        const Vector mean = 1 / (1 + (-predictor(data, path, k).array()).exp());
        const Vector r = options.weights.cwiseProduct(y - mean) / 60;
        CHECK(net_error(data.x.transpose() * r, to_dense(path.beta[k], cols), path.lambda[k],
                        options.alpha, 1 - options.alpha) <= 2e-8);
        CHECK(std::abs(intercept ? r.sum() : path.intercept[k]) <= 1e-8 * path.lambda[k]);
      }
    }
  }
}

TEST_CASE("a group penalty is solved with either loss") {
  Regression data(80, 30, 6);
  const Vector labels = (data.y.array() > 0).cast<double>();
  for (const bool logistic : {false, true}) {
    const auto penalty = std::make_shared<GroupPenalty>(30, 3);
    const LassoPath path =
        logistic
            ? model_path(data.matrix, LogisticLoss(labels), penalty, raw_options(), data.runtime)
            : model_path(data.matrix, SquaredLoss(data.y), penalty, raw_options(), data.runtime);
    CHECK(path.beta[0].index.size() < 30);
    for (Index k = 0; k < 3; ++k) {
      const Vector eta = predictor(data, path, k), beta = to_dense(path.beta[k], 30);
      const Vector r =
          logistic ? Vector(labels.array() - 1 / (1 + (-eta.array()).exp())) : Vector(data.y - eta);
      const Vector pull = data.x.transpose() * r / (80 * path.lambda[k]);
      for (Index first = 0; first < 30; first += 3) {
        const Vector own = beta.segment(first, 3), its_pull = pull.segment(first, 3);
        CHECK((own.isZero(0) ? its_pull.norm() - 1 : (its_pull - own.normalized()).norm()) <= 2e-8);
      }
    }
  }
}

TEST_CASE("another model needs a positive grid") {
  Regression data(20, 6, 7);
  CHECK_THROWS_AS(
      model_path(data.matrix, LogisticLoss(Vector::Ones(20)), nullptr, {}, data.runtime),
      InputError);
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_TEST_MODELS_H_
