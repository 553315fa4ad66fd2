// What Newton's method minimises, on the design's scale: at each lambda,
//
//   loss(offset + Z beta) + lambda penalty(beta),
//
// where Z is the centred and scaled X beside a column of ones. A coordinate is the coefficient of
// one such column in one linear predictor. They are in the order of the penalty's blocks.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_MODEL_H_
#define INTERPOLASSO_SOLVERS_NEWTON_MODEL_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/design/design.h"
#include "interpolasso/model/loss.h"
#include "interpolasso/model/penalty.h"

namespace interpolasso::lasso::newton {

inline constexpr Index kOnes = -1;

struct Coordinate {
  // A column of X, or kOnes.
  Index column;
  Index predictor;
};

class Model {
 public:
  // The intercepts come first among the coordinates. `shift` is empty or n x K.
  Model(const Design& matrix, const Loss& smooth, const Block& shift, std::vector<Coordinate> list,
        std::unique_ptr<Penalty> rough)
      : design(matrix),
        loss(smooth),
        offset(shift),
        coordinates(std::move(list)),
        penalty(std::move(rough)),
        block_norm(Vector::Zero(penalty->blocks())),
        inverse_weight_(Vector::Zero(loss.rows())) {
    penalty->for_each_block([&](Index b, Index first, Index count) {
      for (Index c = first; c < first + count; ++c) block_norm[b] += norm(c) * norm(c);
    });
    block_norm = block_norm.cwiseSqrt();
    for (Index i = 0; i < design.rows(); ++i) {
      const double weight = std::pow(design.root_weight()[i], 2);
      inverse_weight_[design.kept_rows()[i]] = 1 / std::max(weight, rounding::kLeastRowWeight);
    }
  }

  Index size() const { return size_of(coordinates); }
  Index rows() const { return loss.rows(); }
  Index predictors() const { return loss.predictors(); }
  Runtime& runtime() const { return design.runtime(); }

  // That of a coordinate's column, under the rows' weights.
  double norm(Index c) const {
    return coordinates[c].column == kOnes ? 1 : design.norm()[coordinates[c].column];
  }

  // No column of norm 1 has a larger correlation with this residual.
  double size_of_residual(const BlockView& r) const {
    double square = 0;
    for (Index k = 0; k < r.cols(); ++k) {
      square += kernels::active().sums(rows(), r.col(k).data(), 0, inverse_weight_.data()).square;
    }
    return std::sqrt(square);
  }

  // The curvature that a row has on average, for a weight of 1.
  double mean_curvature(const Curvature& curvature) const {
    double sum = 0;
    for (Index k = 0; k < predictors(); ++k) sum += curvature.diagonal(k, k).sum();
    return sum / static_cast<double>(predictors());
  }

  // The rounding error of a correlation, for a column of norm 1. The predictor is a sum of `terms`
  // of this size, and the curvature magnifies its error. Toward an edge, a stand-in for the
  // curvature can grow without bound, so there the error is measured.
  double rounding_level(const BlockView& eta, const BlockView& residual, double terms) const {
    const Block error = rounding::kRoundingLevel * (eta.array().abs() + terms);
    Block magnified(rows(), predictors());
    if (loss.has_edge()) {
      const bool is_valid = std::isfinite(loss.evaluate(eta + error, magnified));
      magnified = is_valid ? Block(magnified - residual) : Block::Zero(rows(), predictors());
    } else {
      const std::unique_ptr<Curvature> curvature = loss.curvature(eta);
      for (Index k = 0; k < predictors(); ++k) {
        magnified.col(k) = curvature->diagonal(k, k).cwiseProduct(error.col(k));
      }
    }
    return rounding::kRoundingLevel * size_of_residual(residual) + size_of_residual(magnified);
  }

  // Whether a tiny change in such a predictor would take it out of the loss's domain.
  bool touches_edge(const Block& eta, double terms) const {
    Block residual(rows(), predictors());
    const auto leaves = [&](double change) {
      return !std::isfinite(loss.evaluate(Block(eta.array() + change), residual));
    };
    return leaves(rounding::kEdgeShare * terms) || leaves(-rounding::kEdgeShare * terms);
  }

  const Design& design;
  const Loss& loss;
  const Block& offset;
  const std::vector<Coordinate> coordinates;
  const std::unique_ptr<const Penalty> penalty;
  Vector block_norm;
  // size_of_residual() without any coefficient, which is the unit of correlations at lambda = 0.
  double null_size = 1;
  // mean_curvature() there.
  double null_curvature = 1;

 private:
  Vector inverse_weight_;
};

// Coefficients of all the coordinates, with their loss and their correlations. Those of blocks that
// are far from entering may be rough.
struct Point {
  double lambda = 0, loss = 0;
  Vector beta, correlation;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_MODEL_H_
