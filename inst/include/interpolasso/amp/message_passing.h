// Approximate message passing, from beta = 0 and z = y, with d_j = |A_j|^2:
//
//   beta_j <- shrink(d_j beta_j + A_j'z, zeta) / d_j,     z <- y - A beta + onsager z.
//
// The Onsager factor is the support's size over n. By default each step solves
// zeta (1 - onsager) = lambda for its threshold, so that fixed points solve the Lasso. Taking
// the last step's support instead would oscillate once p exceeds a few times n.
#ifndef INTERPOLASSO_AMP_MESSAGE_PASSING_H_
#define INTERPOLASSO_AMP_MESSAGE_PASSING_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/amp/iteration.h"

namespace interpolasso::amp {

class MessagePassing final : public Iteration {
 public:
  // Gives a step's threshold for a lambda, or nothing to leave it to the default rule.
  using ThresholdRule = std::function<std::optional<double>(double)>;

  explicit MessagePassing(const lasso::Problem& problem, ThresholdRule rule = nullptr)
      : problem_(problem),
        design_(problem.design),
        rule_(std::move(rule)),
        columns_(design_.cols()),
        beta_(Vector::Zero(design_.cols())),
        z_(problem.y) {
    begin_scan(0);
  }

  Step step(double lambda) override {
    const std::optional<double> given = rule_ ? rule_(lambda) : std::nullopt;
    // A given threshold is raised where the support would outgrow n, which AMP does not survive.
    const auto choose = [&] {
      return given ? std::max(*given, calibrated_threshold(0)) : steady_threshold(lambda);
    };
    double threshold = choose();
    if (threshold < threshold_ && scan(threshold, lambda)) threshold = choose();
    const Vector residual = problem_.y - apply_threshold(threshold);
    SparseVector beta = nonzeros(beta_);
    // The two agree unless the threshold falls on a column, which then counts in part.
    onsager_ =
        given ? static_cast<double>(size_of(beta.index)) / dimension() : 1 - lambda / threshold;
    const Vector next = residual + onsager_ * z_;
    travelled_ += (next - z_).norm() * kDeviations / std::sqrt(dimension());
    z_ = next;
    if (!given) damp_if_stalled(lambda);
    begin_scan(lambda);
    return {{lambda, std::move(beta), violation_ / lambda, residual.squaredNorm()}, threshold};
  }

  void distrust() override {
    for (Column& column : columns_) column.bound = kInfinity;
  }

 private:
  struct Column {
    // A_j'z when last read, and the step that read it.
    double correlation = 0;
    Index step = -2;
    // |A_j'z| is below bound + |A_j| travelled_, but for a chance that the certificate covers.
    double bound = kInfinity;
  };

  // The last time that the violation halved.
  struct Record {
    double lambda = 0, violation = 0;
    Index step = 0;
  };

  // A move of z changes a correlation by a normal amount. This many deviations are allowed for.
  static constexpr double kDeviations = 5;
  // The entries of a block of columns that stays in the second cache between its two products.
  static constexpr double kBlockEntries = 49152;

  double dimension() const { return static_cast<double>(std::max<Index>(design_.rank_bound(), 1)); }
  double curvature(Index j) const { return damping_ * design_.norm()[j] * design_.norm()[j]; }
  double signal(Index j) const { return curvature(j) * beta_[j] + columns_[j].correlation; }

  // On a fixed support the error falls by sqrt(onsager) in each step. But at a finite size the
  // support's columns may be too correlated for a full step, and the iterates then circle the
  // solution. Larger d_j shorten the step, and leave the fixed points where they are.
  void damp_if_stalled(double lambda) {
    constexpr double kMostDamping = 2, kShortestWait = 15, kLongestWait = 200;
    if (lambda != record_.lambda) record_ = {lambda, kInfinity, step_ + 1};
    if (step_ <= record_.step) return;
    const double wait = std::clamp(6 / (1 - onsager_), kShortestWait, kLongestWait);
    const bool stalled = static_cast<double>(step_ - record_.step) > wait;
    if (stalled) damping_ = std::min(1.25 * damping_, kMostDamping);
    if (stalled || violation_ < record_.violation / 2) record_ = {lambda, violation_, step_};
  }

  Index block_width() const {
    if (design_.runtime().threads() > 1) return design_.cols();
    const double entries = std::max(kBlockEntries, 16.0 * static_cast<double>(design_.rows()));
    const double per_column = design_.stored() / static_cast<double>(design_.cols()) + 1;
    return round_up(static_cast<Index>(entries / per_column) + 1, 4);
  }

  void begin_scan(double lambda) {
    ++step_;
    read_.clear();
    fit_ = Block::Zero(design_.rows(), 2);
    violation_ = 0;
    scan(threshold_, lambda);
  }

  // Reads each column that may reach `level` and has not been read in this step, and says whether
  // there was one. Memory bounds the work, so a column joins the next fit while it is in the cache.
  // The next threshold is not known yet: fit_ holds the fit at the last one, and its slope.
  bool scan(double level, double lambda) {
    Indices due;
    for (Index j = 0; j < design_.cols(); ++j) {
      const double norm = design_.norm()[j];
      if (norm == 0 || columns_[j].step == step_) continue;
      if (beta_[j] != 0 || columns_[j].bound + norm * travelled_ >= level) due.push_back(j);
    }
    const Index width = std::min(block_width(), size_of(due));
    Block correlations(width, 1), weights(width, 2);
    Indices block, passing;
    for (Index first = 0; first < size_of(due); first += width) {
      block.assign(due.begin() + first, due.begin() + std::min(first + width, size_of(due)));
      design_.cross(block, z_, correlations.topRows(size_of(block)));
      passing.clear();
      for (Index i = 0; i < size_of(block); ++i) {
        const Index j = block[i];
        note_correlation(j, correlations(i, 0), lambda);
        if (!(std::abs(signal(j)) > threshold_)) continue;
        weights(size_of(passing), 0) = shrink(signal(j), threshold_) / curvature(j);
        weights(size_of(passing), 1) = std::copysign(1 / curvature(j), signal(j));
        passing.push_back(j);
      }
      if (!passing.empty()) {
        design_.add_product(passing, weights.topRows(size_of(passing)), 1, fit_);
      }
      design_.runtime().poll();
    }
    read_.insert(read_.end(), due.begin(), due.end());
    return !due.empty();
  }

  void note_correlation(Index j, double correlation, double lambda) {
    Column& column = columns_[j];
    if (column.step == step_ - 1) {
      // The residual is z less onsager times the last z, so it needs no product of its own.
      const double with_residual = correlation - onsager_ * column.correlation;
      violation_ = std::max(
          violation_, lambda * problem_.net().slopes(j, beta_[j]).distance(with_residual / lambda));
    }
    column = {correlation, step_, std::abs(correlation) - design_.norm()[j] * travelled_};
  }

  double calibrated_threshold(double lambda) const {
    std::vector<double> sizes;
    for (const Index j : read_) {
      if (std::abs(signal(j)) > lambda) sizes.push_back(std::abs(signal(j)));
    }
    std::sort(sizes.begin(), sizes.end(), std::greater<>());
    const auto free_share = [&](Index count) {
      return 1 - static_cast<double>(count) / dimension();
    };
    Index count = 0;
    while (count < size_of(sizes) && sizes[count] * free_share(count) > lambda) ++count;
    if (count == 0) return lambda;
    if (free_share(count) <= 0) return sizes[count - 1];
    return std::min(sizes[count - 1], lambda / free_share(count));
  }

  // The support's size jitters, and where it is near n, a threshold that followed it would keep the
  // iterates from settling. So a fall that is within its sampling error is ignored.
  double steady_threshold(double lambda) const {
    const double wanted = calibrated_threshold(lambda);
    const double share = lambda / threshold_,
                 jitter = std::min(0.5 / std::sqrt(dimension()), share);
    const bool keeps = lambda == record_.lambda && lambda / wanted < share + jitter;
    return keeps ? std::max(wanted, threshold_) : wanted;
  }

  // Moves to the next beta, and returns A beta. Only the columns that lie between the last
  // threshold and this one are read again.
  Vector apply_threshold(double threshold) {
    const double last = threshold_;
    Vector fit = fit_.col(0);
    if (std::isfinite(last)) fit += (last - threshold) * fit_.col(1);
    Indices between;
    Vector corrections(size_of(read_));
    for (const Index j : read_) {
      const double value = signal(j);
      const double excess = (value - std::copysign(threshold, value)) / curvature(j);
      const bool passes = std::abs(value) > threshold;
      if (passes != (std::abs(value) > last)) {
        corrections[size_of(between)] = passes ? excess : -excess;
        between.push_back(j);
      }
      beta_[j] = passes ? excess : 0;
    }
    design_.add_product(between, corrections.head(size_of(between)), 1, fit);
    threshold_ = threshold;
    return fit;
  }

  const lasso::Problem& problem_;
  const Design& design_;
  ThresholdRule rule_;
  std::vector<Column> columns_;
  Vector beta_, z_;
  Block fit_;
  Indices read_;
  Record record_;
  Index step_ = -1;
  double threshold_ = kInfinity, onsager_ = 0, travelled_ = 0, violation_ = 0, damping_ = 1;
};

}  // namespace interpolasso::amp

#endif  // INTERPOLASSO_AMP_MESSAGE_PASSING_H_
