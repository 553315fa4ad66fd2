// The row-wise losses, against their formulas in long double and against finite differences.
#ifndef INTERPOLASSO_TESTS_TEST_LOSSES_H_
#define INTERPOLASSO_TESTS_TEST_LOSSES_H_

#include <cmath>
#include <vector>

#include "interpolasso/model/losses/cox.h"
#include "interpolasso/model/losses/glm.h"
#include "interpolasso/model/losses/huber.h"
#include "interpolasso/model/losses/multinomial.h"
#include "loss_checks.h"

namespace interpolasso::lasso::tests {

TEST_CASE("exp and log are within two units in the last place") {
  for_each_kernel([] {
    const kernels::LossTable& table = kernels::active().losses;
    for (const double reach : {1e-10, 1.0, 30.0, 649.0}) {
      const Vector x = uniform(20003, -reach, reach, 3), exponential = exponentials(x);
      Vector log(x.size());
      table.log(x.size(), exponential.data(), log.data());
      double worst = 0;
      for (Index i = 0; i < x.size(); ++i) {
        worst = std::max({worst, relative_error(exponential[i], expl(x[i])),
                          relative_error(log[i], logl(exponential[i]))});
      }
      CHECK(worst < 1.25 * kEpsilon);
    }
    Vector x(6);
    x << -kInfinity, -1e4, 709.7, 709.8, kInfinity, std::nan("");
    x = exponentials(x);
    CHECK((x[0] == 0 && x[1] == 0 && x[3] == kInfinity && x[4] == kInfinity && std::isnan(x[5])));
    CHECK(relative_error(x[2], std::exp(709.7)) <= 2 * kEpsilon);
    x << 0, -1, 5e-324, 1.7e308, kInfinity, std::nan("");
    table.log(x.size(), x.data(), x.data());
    CHECK((x[0] == -kInfinity && std::isnan(x[1]) && x[4] == kInfinity && std::isnan(x[5])));
    CHECK(relative_error(x[2], std::log(5e-324)) <= 2 * kEpsilon);
    CHECK(relative_error(x[3], std::log(1.7e308)) <= 2 * kEpsilon);
  });
}

TEST_CASE("the residuals and curvatures of row-wise losses are their derivatives") {
  for_each_kernel([] {
    constexpr Index kRows = 43;
    const Vector shares = uniform(kRows, -0.3, 1.3, 4).cwiseMax(0).cwiseMin(1);
    const Vector binary = shares.array().round();
    const Block eta = gaussian(kRows, 3, 5), y = gaussian(kRows, 3, 6);
    check_derivatives(gaussian_family(y), eta);
    check_derivatives(standardized_gaussian_family(y, eta), eta);
    check_derivatives(huber_family(y.col(0), 0.7), eta.col(0), tuning::kHuberFloor);
    check_derivatives(huber_family(y.col(0), 100), eta.col(0));
    check_derivatives(poisson_family(5 * shares), eta.col(0));
    for (const Vector& first : {shares, binary}) {
      check_derivatives(binomial_family(first), eta.col(0));
      Block classes(kRows, 3);
      classes << first, 0 * first, 1 - first.array();
      check_derivatives(multinomial_family(classes), eta);
      check_derivatives(multinomial_family(classes), eta.array().round());
    }
  });
}

TEST_CASE("equal weights, which share one logarithm, give the sum of the rows' own losses") {
  for_each_kernel([] {
    constexpr Index kRows = 1003;
    const Vector y = uniform(kRows, 0, 1, 21).array().round();
    const Vector kept = gappy_weights(kRows).cwiseSign(), weights = kept / kept.sum();
    Block classes(kRows, 2);
    classes << 1 - y.array(), y;
    for (const double margin : {0.0, 50.0, -900.0}) {
      Block eta = Block::Zero(kRows, 2);
      eta.col(1) = uniform(kRows, -3, 3, 22).array() + margin * (2 * y.array() - 1);
      long double truth = 0;
      for (Index i = 0; i < kRows; ++i)
        truth += weights[i] * log1pl(expl((1 - 2 * y[i]) * eta(i, 1)));
      eta.row(0).setConstant(std::nan(""));
      CHECK(relative_error(Evaluation(*binomial_family(y)(weights), eta.col(1)).value, truth) <
            1e-14);
      CHECK(relative_error(Evaluation(*multinomial_family(classes)(weights), eta).value, truth) <
            1e-14);
      eta(1, 1) = std::nan("");
      CHECK(Evaluation(*binomial_family(y)(weights), eta.col(1)).value == kInfinity);
      CHECK(Evaluation(*multinomial_family(classes)(weights), eta).value == kInfinity);
    }
  });
}

inline long double plain_mean(const Glm& model, long double eta) {
  switch (model.link) {
    case Link::kLogit:
      return 1 / (1 + std::exp(-eta));
    case Link::kProbit:
      return std::erfc(-eta * std::sqrt(0.5L)) / 2;
    case Link::kCauchit:
      return std::atan2(1.0L, -eta) / std::acos(-1.0L);
    case Link::kCloglog:
      return -std::expm1(-std::exp(eta));
    case Link::kLog:
      return std::exp(eta);
    default:
      return std::pow(eta, 1.0L / model.power);
  }
}

inline long double plain_loss(const Glm& model, long double y, long double mu) {
  const auto term = [](long double a, long double b) { return a > 0 ? a * std::log(a / b) : 0; };
  switch (model.variance) {
    case Variance::kConstant:
      return (y - mu) * (y - mu) / 2;
    case Variance::kBinomial:
      return term(y, mu) + term(1 - y, 1 - mu);
    case Variance::kMean:
      return term(y, mu) - (y - mu);
    case Variance::kSquare:
      return (y - mu) / mu - std::log(y / mu);
    case Variance::kCube:
      return (y - mu) * (y - mu) / (2 * y * mu * mu);
    default:
      return term(y, mu) - term(y + model.theta, mu + model.theta);
  }
}

inline void check_glm(const Glm& model) {
  constexpr Index kRows = 43;
  const Vector mu = uniform(kRows, 0.02, 0.95, 7), weights = gappy_weights(kRows);
  const Vector eta = mu.unaryExpr([&](double mean) { return link_of(model, mean); });
  // So close to its mean, a response has a positive observed curvature.
  const Vector close =
      mu + 0.1 * uniform(kRows, -1, 1, 8).cwiseProduct(mu.cwiseMin(Vector::Ones(kRows) - mu));
  check_derivatives(glm_family(close, model), eta);

  const bool takes_zero = model.variance != Variance::kSquare && model.variance != Variance::kCube;
  const Vector shares = uniform(kRows, -0.3, 1.3, 9).cwiseMax(takes_zero ? 0 : 0.01).cwiseMin(1);
  for (const Vector& y : {close, shares, takes_zero ? Vector(shares.array().round()) : shares}) {
    check_derivatives(glm_family(y, model), eta, 1e6);
    long double truth = 0;
    for (Index i = 0; i < kRows; ++i)
      truth += weights[i] * plain_loss(model, y[i], plain_mean(model, eta[i]));
    const auto loss = glm_family(y, model)(weights);
    CHECK(relative_error(Evaluation(*loss, eta).value, truth) < 1e-12);
    const Vector offset = uniform(kRows, 3, 3.99, 10);
    CHECK(
        std::isfinite(Evaluation(*loss, offset.array() + loss->first_intercepts(offset)[0]).value));
  }
}

TEST_CASE("each link with each variance has glm's deviance, its derivatives and a start") {
  for_each_kernel([] {
    for (const Variance variance :
         {Variance::kConstant, Variance::kBinomial, Variance::kMean, Variance::kSquare,
          Variance::kCube, Variance::kNegativeBinomial}) {
      CAPTURE(static_cast<int>(variance));
      for (const Link link :
           {Link::kLogit, Link::kProbit, Link::kCauchit, Link::kCloglog, Link::kLog}) {
        CAPTURE(static_cast<int>(link));
        check_glm({link, variance, 1, 2.5});
      }
      for (const double power : {1.0, 0.5, -1.0, -2.0, 0.3}) {
        CAPTURE(power);
        check_glm({Link::kPower, variance, power, 2.5});
      }
    }
  });
}

TEST_CASE("a loss is infinite outside its domain") {
  for_each_kernel([] {
    const auto value = [](const Glm& model, double y, double eta) {
      return evaluate_row(glm_family(one(y), model), one(eta)).value;
    };
    CHECK(value({Link::kLog, Variance::kBinomial}, 1, 0.1) == kInfinity);
    CHECK(value({Link::kPower, Variance::kBinomial}, 0, -0.1) == kInfinity);
    CHECK(value({Link::kPower, Variance::kMean}, 0, -1) == kInfinity);
    CHECK(value({Link::kPower, Variance::kMean, 0.5}, 1, -1) == kInfinity);
    CHECK(value({Link::kPower, Variance::kSquare, -1}, 1, 0) == kInfinity);
    CHECK(value({Link::kPower, Variance::kConstant, -1}, 1, -1) == 2);
    CHECK(value({Link::kLog, Variance::kMean}, 1, 800) == kInfinity);
    CHECK(value({Link::kCloglog, Variance::kBinomial}, 0, 800) == kInfinity);
    CHECK(value({Link::kCloglog, Variance::kBinomial}, 1, 800) == 0);
    CHECK(value({Link::kCloglog, Variance::kBinomial}, 1, -800) == 800);
  });
}

TEST_CASE("losses keep their digits in the tails and for huge counts") {
  for_each_kernel([] {
    const Evaluation logistic = evaluate_row(binomial_family(one(1)), one(40));
    CHECK(relative_error(logistic.value, std::exp(-40.0)) < 1e-15);
    CHECK(relative_error(logistic.residual(0, 0), std::exp(-40.0)) < 1e-15);
    const Evaluation multinomial = evaluate_row(multinomial_family(Eigen::RowVector3d(0, 1, 0)),
                                                Eigen::RowVector3d(900, 940, 900));
    CHECK(relative_error(multinomial.value, 2 * std::exp(-40.0)) < 1e-15);
    CHECK(relative_error(multinomial.residual(0, 1), 2 * std::exp(-40.0)) < 1e-15);

    const Glm probit = {Link::kProbit, Variance::kBinomial};
    for (double x = 0; x < 35; x += 0.125) {
      const long double tail = plain_mean(probit, -x);
      const long double density = std::exp(-0.5L * x * x) / std::sqrt(2 * std::acos(-1.0L));
      const Evaluation right = evaluate_row(glm_family(one(1), probit), one(x));
      const Evaluation wrong = evaluate_row(glm_family(one(1), probit), one(-x));
      CHECK(relative_error(right.value, -std::log1p(-tail)) < 1e-14);
      CHECK(relative_error(right.residual(0, 0), density / (1 - tail)) < 1e-14);
      CHECK(relative_error(wrong.value, -std::log(tail)) < 1e-14);
      CHECK(relative_error(wrong.residual(0, 0), density / tail) < 1e-14);
    }
    const Glm cloglog = {Link::kCloglog, Variance::kBinomial};
    CHECK(relative_error(evaluate_row(glm_family(one(1), cloglog), one(4)).residual(0, 0),
                         std::exp(4 - std::exp(4.0L))) < 1e-13);
    CHECK(relative_error(evaluate_row(glm_family(one(0), cloglog), one(-50)).residual(0, 0),
                         -std::exp(-50.0)) < 1e-15);

    // Near a perfect fit, each loss is half its curvature times the square of the miss.
    constexpr double kMiss = 1e-6, kHalfSquare = kMiss * kMiss / 2, kCount = 1e12;
    const Vector eta = one(std::log(kCount) + kMiss);
    const auto error = [](const Family& family, const Block& at, double curvature) {
      return relative_error(evaluate_row(family, at).value, curvature * kHalfSquare);
    };
    CHECK(error(poisson_family(one(kCount)), eta, kCount) < kMiss);
    CHECK(error(glm_family(one(kCount), {Link::kLog, Variance::kSquare}), eta, 1) < kMiss);
    CHECK(error(glm_family(one(kCount), {Link::kLog, Variance::kNegativeBinomial, 1, 3}), eta, 3) <
          kMiss);
    CHECK(error(binomial_family(one(0.5)), one(kMiss), 0.25) < kMiss);
    CHECK(error(multinomial_family(Eigen::RowVector2d(0.5, 0.5)), Eigen::RowVector2d(0, kMiss),
                0.25) < kMiss);
  });
}

TEST_CASE("first intercepts are the best ones where those have a formula") {
  constexpr Index kRows = 30;
  const Vector y = uniform(kRows, 0, 1, 11), offset = uniform(kRows, 990, 1000, 12);
  Block classes(kRows, 2);
  classes << y, 1 - y.array();
  const auto slope = [](const Family& family, const Block& shift) {
    const auto loss = family(gappy_weights(kRows));
    const Block eta = shift.rowwise() + loss->first_intercepts(shift).transpose();
    return largest(Evaluation(*loss, eta).residual.colwise().sum());
  };
  CHECK(slope(poisson_family(y), offset) < 1e-12);
  CHECK(slope(gaussian_family(classes), gaussian(kRows, 2, 13)) < 1e-12);
  CHECK(slope(binomial_family(y), Vector::Ones(kRows)) < 1e-12);
  CHECK(slope(multinomial_family(classes), Block::Ones(kRows, 2)) < 1e-12);
  CHECK(slope(glm_family(y, {Link::kProbit, Variance::kBinomial}), Vector::Ones(kRows)) < 1e-12);
}

TEST_CASE("a standardised response has its weighted standard deviation as its unit") {
  Block y(3, 2);
  y << 1, 0.1, 5, 0.1, 1e9, 7;
  const Vector units = standardized_gaussian_family(y)(Eigen::Vector3d(0.5, 0.5, 0))->units();
  CHECK(largest(units - Eigen::Vector2d(2, 1)) < 1e-15);
}

TEST_CASE("a family refuses a response that it cannot have") {
  CHECK_THROWS_AS(gaussian_family(one(kInfinity)), InputError);
  CHECK_THROWS_AS(binomial_family(one(2)), InputError);
  CHECK_THROWS_AS(poisson_family(one(-1)), InputError);
  CHECK_THROWS_AS(poisson_family(one(1))(Vector::Ones(2)), InputError);
  CHECK_THROWS_AS(multinomial_family(Eigen::RowVector2d(1, 1)), InputError);
  CHECK_THROWS_AS(huber_family(one(1), 0), InputError);
  CHECK_THROWS_AS(glm_family(one(0), {Link::kLog, Variance::kSquare}), InputError);
  CHECK_THROWS_AS(cox_family({one(1), one(2)}), InputError);
  CHECK_THROWS_AS(cox_family({one(1), one(1), one(1)}), InputError);
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_TEST_LOSSES_H_
