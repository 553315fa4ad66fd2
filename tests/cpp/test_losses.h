// The losses, against their formulas in long double and against finite differences.
#ifndef INTERPOLASSO_TESTS_TEST_LOSSES_H_
#define INTERPOLASSO_TESTS_TEST_LOSSES_H_

#include <cmath>
#include <vector>

#include "fixtures.h"
#include "interpolasso/model/losses/cox.h"
#include "interpolasso/model/losses/glm.h"
#include "interpolasso/model/losses/huber.h"
#include "interpolasso/model/losses/multinomial.h"

namespace interpolasso::lasso::tests {

inline Vector uniform(Index rows, double low, double high, unsigned seed) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<double> law(low, high);
  return Vector::NullaryExpr(rows, [&] { return law(generator); });
}

// Unequal, and 0 in every fifth row.
inline Vector gappy_weights(Index rows) {
  Vector weights = uniform(rows, 0.1, 2, 1);
  for (Index i = 0; i < rows; i += 5) weights[i] = 0;
  return weights / weights.sum();
}

inline double relative_error(double value, long double truth) {
  return value == truth ? 0 : static_cast<double>(std::abs(value / truth - 1));
}

struct Evaluation {
  Evaluation(const Loss& loss, const Block& eta) {
    // Spare rows make the strides differ from n and from each other.
    Block padded(eta.rows() + 3, eta.cols()), out(eta.rows() + 5, eta.cols());
    padded.topRows(eta.rows()) = eta;
    value = loss.evaluate(padded.topRows(eta.rows()), out.topRows(eta.rows()));
    residual = out.topRows(eta.rows());
  }

  double value;
  Block residual;
};

// A family of a single row.
inline Evaluation evaluate_row(const Family& family, const Block& eta) {
  return {*family(Vector::Ones(1)), eta};
}
inline Vector one(double value) { return Vector::Constant(1, value); }

inline void check_derivatives(const Family& family, Block eta, double curvature_error = 1e-6) {
  constexpr double kStep = 1e-6;
  const Vector weights = gappy_weights(eta.rows());
  const auto loss = family(weights);
  eta.row(0).setConstant(1e308);
  eta.row(5).setConstant(-kInfinity);
  eta.row(10).setConstant(std::nan(""));
  const Block direction = gaussian(eta.rows(), eta.cols(), 2);
  const Evaluation at(*loss, eta), up(*loss, eta + kStep * direction),
      down(*loss, eta - kStep * direction);
  REQUIRE(std::isfinite(at.value));
  REQUIRE(at.residual.allFinite());
  CHECK(at.residual.row(0).isZero(0));
  CHECK((down.value - up.value) / (2 * kStep) ==
        doctest::Approx(at.residual.cwiseProduct(direction).sum()).epsilon(1e-7));

  const auto curvature = loss->curvature(eta);
  Block change = Block::Zero(eta.rows(), eta.cols());
  for (Index k = 0; k < eta.cols(); ++k) {
    REQUIRE(curvature->diagonal(k, k).allFinite());
    CHECK(curvature->diagonal(k, k).minCoeff() >= 0);
    for (Index l = 0; l < eta.cols(); ++l) {
      Block column = direction.col(l);
      curvature->apply(k, l, column);
      CHECK((curvature->couples(k, l) || column.isZero(0)));
      change.col(k) += column;
    }
  }
  CHECK(largest((down.residual - up.residual) / (2 * kStep) - change) <=
        curvature_error * largest(change));

  eta.row(1).setConstant(std::nan(""));
  CHECK(Evaluation(*loss, eta).value == kInfinity);
}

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

#endif  // INTERPOLASSO_TESTS_TEST_LOSSES_H_
