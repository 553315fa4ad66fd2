// Measures that are the weighted mean of a loss of each row. As in glmnet, errors are summed over
// the responses, or over all classes.
#ifndef INTERPOLASSO_VALIDATION_ROW_MEASURES_H_
#define INTERPOLASSO_VALIDATION_ROW_MEASURES_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/kernels/kernels.h"
#include "interpolasso/validation/measure.h"
#include "interpolasso/validation/row_blocks.h"

namespace interpolasso::validation {

// Sets the loss of each row. NaN stands for a prediction outside the family's domain.
using RowLoss = std::function<void(const Block& y, const BlockView& prediction, Vector& loss)>;
// Sets the response's mean, given its linear predictor.
using InverseLink = std::function<void(const BlockView& eta, Block& mean)>;

inline void squared_error(const Block& y, const BlockView& mean, Vector& loss) {
  loss = (y.col(0) - mean.col(0)).cwiseAbs2();
  for (Index k = 1; k < y.cols(); ++k) loss += (y.col(k) - mean.col(k)).cwiseAbs2();
}

inline void absolute_error(const Block& y, const BlockView& mean, Vector& loss) {
  loss = (y.col(0) - mean.col(0)).cwiseAbs();
  for (Index k = 1; k < y.cols(); ++k) loss += (y.col(k) - mean.col(k)).cwiseAbs();
}

// Twice Huber's loss, which is the squared error up to k.
inline RowLoss huber_deviance(double k) {
  return [k](const Block& y, const BlockView& mean, Vector& loss) {
    const auto size = (y.col(0) - mean.col(0)).array().abs();
    loss = size.min(k) * (2 * size - size.min(k));
  };
}

// The share of a row that is not in its likeliest class. The first class wins a tie.
inline void misclassification(const Block& shares, const BlockView& probability, Vector& loss) {
  for (Index i = 0; i < shares.rows(); ++i) {
    Index likeliest = 0;
    probability.row(i).maxCoeff(&likeliest);
    loss[i] = 1 - shares(i, likeliest);
  }
}

// glmnet's bound on probabilities, which keeps one confident mistake from deciding the measure.
inline constexpr double kLeastProbability = 1e-5;

inline void class_deviance(const Block& shares, const BlockView& probability, Vector& loss) {
  loss.setZero();
  for (Index k = 0; k < shares.cols(); ++k) {
    for (Index i = 0; i < shares.rows(); ++i) {
      if (shares(i, k) == 0) continue;
      const double bounded =
          std::clamp(probability(i, k), kLeastProbability, 1 - kLeastProbability);
      loss[i] += 2 * shares(i, k) * std::log(shares(i, k) / bounded);
    }
  }
}

inline void softmax(const BlockView& eta, Block& probability) {
  probability = eta.colwise() - eta.rowwise().maxCoeff();
  probability = probability.array().exp();
  probability.array().colwise() /= probability.rowwise().sum().array().eval();
}

// A measure of the mean, as one of the linear predictor.
inline Measure at_mean(const InverseLink& inverse_link, const Measure& of_mean) {
  const auto on_rows = [=](const Indices& rows) -> Scorer {
    return [inverse_link, scorer = of_mean.on_rows(rows),
            mean = Block()](const BlockView& eta) mutable {
      inverse_link(eta, mean);
      return scorer(mean);
    };
  };
  return {of_mean.reach, on_rows};
}

// A loss of classes, for the share and the probability of the second of two.
inline RowLoss of_two_classes(RowLoss of_classes) {
  return [of_classes = std::move(of_classes), shares = Block(), both = Block()](
             const Block& y, const BlockView& probability, Vector& loss) mutable {
    shares.resize(y.rows(), 2);
    both.resize(y.rows(), 2);
    shares << 1 - y.array(), y;
    both << 1 - probability.array(), probability;
    of_classes(shares, both, loss);
  };
}

class RowScorer {
 public:
  RowScorer(RowLoss row_loss, const ResponseMap& y, const WeightMap& weights, const Indices& rows)
      : row_loss_(std::move(row_loss)),
        y_(row_block(y, rows)),
        weights_(row_values(weights, rows)),
        loss_(y_.rows()),
        total_(weights_.size() == 0 ? static_cast<double>(y_.rows()) : weights_.sum()) {}

  Score operator()(const BlockView& eta) {
    if (total_ == 0) return {};
    row_loss_(y_, eta, loss_);
    const bool equal = weights_.size() == 0;
    double sum = equal ? loss_.sum() : loss_.dot(weights_);
    if (!equal && !std::isfinite(sum)) {
      loss_ = (weights_.array() > 0).select(loss_, 0);
      sum = loss_.dot(weights_);
    }
    // To leave out the rows that a model cannot predict would reward it.
    if (!std::isfinite(sum)) return {total_, kInfinity, kInfinity};
    const double mean = sum / total_;
    const kernels::Sums sums =
        kernels::active().sums(loss_.size(), loss_.data(), mean, equal ? nullptr : weights_.data());
    return {total_, mean, sums.square / total_};
  }

 private:
  RowLoss row_loss_;
  Block y_;
  Vector weights_, loss_;
  double total_;
};

inline Measure mean_of(const RowLoss& row_loss, const ResponseMap& y, const WeightMap& weights) {
  return {Reach::kAnyRows,
          [=](const Indices& rows) { return RowScorer(row_loss, y, weights, rows); }};
}

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_ROW_MEASURES_H_
