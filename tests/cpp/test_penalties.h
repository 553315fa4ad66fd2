// Each method of a penalty against its value(), by finite differences and by brute force.
#ifndef INTERPOLASSO_TESTS_PENALTIES_H_
#define INTERPOLASSO_TESTS_PENALTIES_H_

#include <memory>
#include <vector>

#include "fixtures.h"
#include "interpolasso/model/group_penalty.h"

namespace interpolasso::lasso::tests {

inline constexpr Index kPenalised = 9;
inline constexpr double kPenaltyLambda = 0.7;

// With and without limits. The first block has no l1 term, and the second no ridge term.
inline std::vector<std::unique_ptr<Penalty>> all_penalties() {
  std::vector<std::unique_ptr<Penalty>> all;
  for (const Indices& starts : {Indices{0, 2, 5, 6, kPenalised}, index_range(kPenalised + 1)}) {
    for (const bool is_limited : {false, true}) {
      auto groups = std::make_unique<GroupPenalty>(starts);
      groups->weight.setLinSpaced(0, 2);
      groups->ridge.setLinSpaced(0.3, 1);
      groups->ridge[1] = 0;
      if (is_limited) {
        groups->lower << -0.5, 0, -kInfinity, -0.2, 0, -1, -0.3, -kInfinity, 0;
        groups->upper << 0.4, kInfinity, 0, 0.3, 1, 0.2, 0.3, kInfinity, 0.6;
      }
      if (groups->blocks() == kPenalised) {
        all.push_back(std::make_unique<ElasticNet>(ElasticNet::with_terms_of(*groups)));
      }
      all.push_back(std::move(groups));
    }
  }
  return all;
}

inline Vector within_limits(const Penalty& penalty, const Vector& beta) {
  return beta.cwiseMax(penalty.lower).cwiseMin(penalty.upper);
}

inline Vector proximal_point(const Penalty& penalty, double step, Vector z) {
  penalty.prox(0, penalty.blocks(), kPenaltyLambda, Vector::Constant(penalty.blocks(), step), z);
  return z;
}

inline Vector excess_of(const Penalty& penalty, const Vector& beta, const Vector& correlation) {
  Vector excess(beta.size());
  penalty.excess(kPenaltyLambda, beta, correlation, excess);
  return excess;
}

inline Vector numerical_gradient(const Penalty& penalty, const Vector& beta) {
  constexpr double kStep = 1e-5;
  return Vector::NullaryExpr(beta.size(), [&](Index j) {
    const Vector move = kStep * Vector::Unit(beta.size(), j);
    return kPenaltyLambda * (penalty.value(beta + move) - penalty.value(beta - move)) / (2 * kStep);
  });
}

TEST_CASE("no feasible point beats a penalty's proximal point, which has no excess") {
  constexpr double kStep = 0.8;
  for (const auto& penalty : all_penalties()) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      const Vector z = gaussian(kPenalised, 1, seed), best = proximal_point(*penalty, kStep, z);
      const auto objective = [&](const Vector& beta) {
        return (beta - z).squaredNorm() / 2 + kPenaltyLambda * kStep * penalty->value(beta);
      };
      CHECK(best == within_limits(*penalty, best));
      CHECK(largest(excess_of(*penalty, best, (z - best) / kStep)) < 1e-12);
      const Block moves = gaussian(kPenalised, 50, seed + 100);
      double least = kInfinity;
      penalty->for_each_block([&](Index /*b*/, Index first, Index count) {
        for (Index k = 0; k < moves.cols(); ++k) {
          Vector other = best;
          other.segment(first, count) += std::pow(0.8, k) * moves.col(k).segment(first, count);
          least = std::min(least, objective(within_limits(*penalty, other)));
        }
      });
      CHECK(least > objective(best) - 1e-13);
    }
  }
}

TEST_CASE("a penalty's excess is the rate at which short proximal steps move") {
  constexpr double kStep = 1e-7;
  for (const auto& penalty : all_penalties()) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      const Vector beta = proximal_point(*penalty, 1, gaussian(kPenalised, 1, seed));
      const Vector correlation = gaussian(kPenalised, 1, seed + 100);
      const Vector moved = proximal_point(*penalty, kStep, beta + kStep * correlation);
      CHECK(largest((moved - beta) / kStep - excess_of(*penalty, beta, correlation)) < 1e-4);
    }
  }
}

TEST_CASE("a block leaves 0 by as much as its pull exceeds its threshold") {
  for (const auto& penalty : all_penalties()) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      const Vector correlation = gaussian(kPenalised, 1, seed);
      const Vector excess = excess_of(*penalty, Vector::Zero(kPenalised), correlation);
      Vector pull(penalty->blocks());
      penalty->pulls(index_range(pull.size()), correlation.data(), pull.data());
      penalty->for_each_block([&](Index b, Index first, Index count) {
        const double beyond = std::max(pull[b] - kPenaltyLambda * penalty->weight[b], 0.0);
        CHECK(std::abs(excess.segment(first, count).norm() - beyond) < 1e-14);
      });
    }
  }
}

TEST_CASE("a penalty's secants and curvature are those of its value") {
  constexpr double kStep = 1e-3;
  for (const auto& penalty : all_penalties()) {
    const Vector from = gaussian(kPenalised, 1, 1),
                 move = kStep * from.cwiseProduct(gaussian(kPenalised, 1, 2));
    const Vector rise =
        numerical_gradient(*penalty, from + move) - numerical_gradient(*penalty, from - move);
    Block hessian = Block::Zero(kPenalised, kPenalised);
    penalty->for_each_block([&](Index b, Index first, Index count) {
      penalty->add_curvature(b, kPenaltyLambda, from, hessian.block(first, first, count, count));
    });
    CHECK(largest(2 * hessian * move - rise) < 1e-7);
    Vector secant = Vector::Zero(kPenalised);
    penalty->add_secant(kPenaltyLambda, from - move, from + move, secant.data());
    CHECK(largest(secant - rise) < 1e-7);
  }
}

TEST_CASE("a restricted penalty has the terms and the limits of its blocks") {
  for (const auto& penalty : all_penalties()) {
    const Indices blocks{3, 1};
    Indices members;
    for (const Index b : blocks) {
      for (Index j = penalty->start(b); j < penalty->start(b + 1); ++j) members.push_back(j);
    }
    const std::unique_ptr<Penalty> part = penalty->restricted(blocks);
    const Vector z = 3 * gaussian(kPenalised, 1, 3);
    Vector alone = Vector::Zero(kPenalised);
    for (const Index j : members) alone[j] = z[j];
    CHECK(part->value(pick(z, members)) == doctest::Approx(penalty->value(alone)));
    CHECK(largest(proximal_point(*part, 1, pick(z, members)) -
                  pick(proximal_point(*penalty, 1, z), members)) < 1e-14);
  }
}

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_PENALTIES_H_
