// Minimises a sum of Terms, one for each variable, subject to M z = c.
//
// A variable is basic, moving or held. The constraints fix the basic ones, the moving ones take
// Newton steps, and a held one starts to move where the dual w shows that it should: at an optimum
// M_j'w lies in slopes(z_j). With no ridge terms this is the simplex method.
//
// The ridge terms may differ by any factor. The flattest variables are kept basic, and the Newton
// system is then well conditioned once each variable is scaled by its own curvature.
#ifndef INTERPOLASSO_SOLVERS_ROW_SPACE_PROGRAM_H_
#define INTERPOLASSO_SOLVERS_ROW_SPACE_PROGRAM_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/linalg/cholesky.h"
#include "interpolasso/solvers/row_space/moving_set.h"
#include "interpolasso/solvers/row_space/term.h"

namespace interpolasso::lasso::row_space {

class Program {
 public:
  // The last columns of `matrix` are the identity. Their variables start at c, and the others at 0.
  // `unit` is a size of z below whose rounding error nothing matters.
  Program(Block matrix, Vector c, double unit, double tol, Runtime& runtime)
      : matrix_(std::move(matrix)),
        c_(std::move(c)),
        unit_(unit),
        tol_(tol),
        runtime_(runtime),
        basis_(matrix_, runtime),
        z_(Vector::Zero(matrix_.cols())),
        state_(matrix_.cols()),
        moving_(matrix_, basis_) {
    z_.tail(rows()) = c_;
    for (const Index j : basis_.columns()) state_[j].held = false;
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const Vector& values() const { return z_; }
  // As of the last call of minimise(): w, and M'w.
  const Vector& dual() const { return dual_; }
  const Vector& prices() const { return prices_; }

  // Takes the identity's variables out of c, and sets them to 0.
  void drop_slack() {
    const Vector slack = z_.tail(rows());
    z_.tail(rows()).setZero();
    // Where they hold most of c, subtracting them would leave only its rounding error.
    c_ = (slack.array().abs() > term_sizes().array())
             .select(product(matrix_, z_, runtime_), c_ - slack);
  }

  // Replaces as much of the identity in the basis as it safely can with `candidates`.
  void seed_basis(const Indices& candidates) {
    const kernels::Columns columns{matrix_.data(), rows(), size_of(candidates), candidates.data()};
    for (Index i = 0; i < rows() && !candidates.empty(); ++i) {
      runtime_.poll();
      Vector row = Vector::Zero(columns.count);
      add_cross(columns, basis_.inverse_row(i), 1, row, runtime_);
      Index best = 0;
      if (!(row.cwiseAbs().maxCoeff(&best) > rounding::kSafeSeedPivot * basis_.row_norm()[i]))
        continue;
      const Index j = candidates[best];
      state_[basis_.columns()[i]].held = true;
      state_[j].held = false;
      basis_.exchange(i, j, basis_.solve(matrix_.col(j)));
    }
  }

  // Goes on from the present values, which must lie within the terms' limits. Returns the largest
  // violation of the optimality conditions, over the larger of the variable's yardstick and
  // 1 / tol times its rounding level. The values are certified if that is at most tol.
  //
  // `blur` is the error in M's columns where each row is scaled by the root of its slack's ridge.
  double minimise(std::vector<Term> terms, double blur = 0) {
    terms_ = std::move(terms);
    blur_ = blur;
    while (!moving_.empty()) hold(moving_.size() - 1);
    steps_left_ = rounding::kProgramSteps + rounding::kProgramStepsPerRow * rows() +
                  rounding::kProgramStepsPerColumn * matrix_.cols();
    for (int renewals = 0; renewals < rounding::kMostRenewals && steps_left_ > 0; ++renewals) {
      renew();
      take_steps();
      if (basis_.exchanges_since_renewal() > 0) {
        if (renewals < rounding::kPatientRenewals) continue;
        renew();
        price();
      }
      const double violation = largest_violation();
      if (violation <= tol_) return violation;
    }
    return kInfinity;
  }

  // The rounding error of M_j'w.
  double price_rounding(Index j) const {
    double size = 0;
    for (Index i = 0; i < rows(); ++i) {
      const Index basic = basis_.columns()[i];
      size += terms_[basic].gradient_size(z_[basic]) * basis_.row_norm()[i];
    }
    const double cancellation = basis_.cancellation(j, basis_.solve(matrix_.col(j)));
    return kRoundingLevel * (size * cancellation + terms_[j].gradient_size(z_[j])) +
           price_blur() * cancellation;
  }

 private:
  struct State {
    bool held = true;
    // Which side of its kink a variable that is not held is on.
    bool positive = true;
    // Whether it was released since the last step that moved. It then waits, so ties cannot cycle.
    bool tried = false;
  };

  Index rows() const { return matrix_.rows(); }
  double gradient(Index j) const { return terms_[j].gradient(z_[j], state_[j].positive); }
  double slack(Index j) const {
    return rounding::kProgramSlack * std::min(tol_, rounding::kLoosestProgramTolerance) *
           terms_[j].weight;
  }

  double price_blur() const {
    double squares = 0;
    for (Index j = z_.size() - rows(); j < z_.size(); ++j) {
      squares += terms_[j].ridge * std::pow(std::abs(z_[j]) + kEpsilon * unit_, 2);
    }
    return blur_ * std::sqrt(squares);
  }

  Vector of_basis(const std::function<double(Index)>& value_of) const {
    Vector values(rows());
    for (Index i = 0; i < rows(); ++i) values[i] = value_of(basis_.columns()[i]);
    return values;
  }

  // Only the variable last released can move without a ridge term, and it then moves alone.
  bool is_last_flat() const {
    return !moving_.empty() && terms_[moving_.variables().back()].ridge == 0;
  }

  void take_steps() {
    for (full_steps_ = 0; --steps_left_ > 0;) {
      runtime_.poll();
      if (basis_.is_worn()) renew();
      balance();
      if (full_steps_ < rounding::kMostProgramNewtonSteps && step()) continue;
      price();
      if (!release_violators()) return;
      // A flat variable moves first. It becomes basic through a share that may be only noise if
      // that share stops it, and not merely because it has one.
      if (is_last_flat()) step();
    }
  }

  // The size of the terms in each row of M z.
  Vector term_sizes() const {
    Vector sizes = Vector::Constant(rows(), unit_);
    for (Index j = 0; j < z_.size(); ++j) {
      if (z_[j] != 0) sizes += (matrix_.col(j) * z_[j]).cwiseAbs();
    }
    return sizes;
  }

  // c - M z, with 0 where that is within `share` of its rounding level.
  Vector infeasibility(double share) const {
    const Vector rest = c_ - product(matrix_, z_, runtime_);
    const Eigen::ArrayXd level = share * kRoundingLevel * (c_.cwiseAbs() + term_sizes());
    return (rest.array().abs() <= level).select(0, rest);
  }

  // Removes the drift of the inverse, the shares and the basic values.
  void renew() {
    basis_.renew();
    for (int pass = 0; pass < rounding::kBasicCorrections; ++pass) {
      const Vector correction = basis_.solve(infeasibility(rounding::kNoiseShare));
      for (Index i = 0; i < rows(); ++i) move(basis_.columns()[i], correction[i]);
    }
    moving_.renew();
    for (State& state : state_) state.tried = false;
  }

  void move(Index j, double change) {
    const double moved = z_[j] + change;
    const bool cancels = std::abs(moved) <= rounding::kCancelledShare * std::abs(change);
    z_[j] = std::clamp(cancels ? 0 : moved, terms_[j].lower, terms_[j].upper);
    if (z_[j] != 0 || terms_[j].lower == 0 || terms_[j].upper == 0) {
      state_[j].positive = z_[j] > 0 || (z_[j] == 0 && terms_[j].lower == 0);
    }
  }

  void hold(Index place) {
    state_[moving_[place]].held = true;
    moving_.remove(place);
  }

  // Exchanges until no moving variable feels much more curvature through a basic one than its own.
  void balance() {
    while (steps_left_ > 0) {
      const Vector root = of_basis([this](Index j) { return std::sqrt(terms_[j].ridge); });
      double largest = rounding::kLargestCurvatureRatio;
      Index position = -1, place = -1;
      const auto shares = moving_.shares();
      for (Index k = 0; k < moving_.size(); ++k) {
        moving_.clean(k);
        const auto felt = shares.col(k).cwiseAbs().cwiseProduct(root);
        const double ratio = felt.maxCoeff() / std::sqrt(terms_[moving_[k]].ridge);
        if (!(ratio > largest)) continue;
        largest = ratio;
        place = k;
        felt.maxCoeff(&position);
      }
      if (place < 0) return;
      runtime_.poll();
      moving_.exchange(position, place);
      --steps_left_;
    }
  }

  // The objective's derivative in each moving variable, or 0 where it is negligible.
  Vector moving_gradient() const {
    const Vector basic = of_basis([this](Index j) { return gradient(j); });
    const Vector size = of_basis([this](Index j) { return terms_[j].gradient_size(z_[j]); });
    Vector result(moving_.size());
    for (Index k = 0; k < result.size(); ++k) {
      const Index j = moving_[k];
      const double slope = gradient(j) - moving_.shares().col(k).dot(basic);
      const double parts =
          terms_[j].gradient_size(z_[j]) + moving_.shares().col(k).cwiseAbs().dot(size);
      result[k] =
          std::abs(slope) > slack(j) + rounding::kNoiseShare * kRoundingLevel * parts ? slope : 0;
    }
    return result;
  }

  Vector newton_direction(const Vector& slope) const {
    Indices curved;
    for (Index i = 0; i < rows(); ++i) {
      if (terms_[basis_.columns()[i]].ridge > 0) curved.push_back(i);
    }
    const Vector root =
        pick(of_basis([this](Index j) { return std::sqrt(terms_[j].ridge); }), curved);
    Vector scale(slope.size());
    Block scaled(size_of(curved), slope.size());
    for (Index k = 0; k < slope.size(); ++k) {
      scale[k] = 1 / std::sqrt(terms_[moving_[k]].ridge);
      for (Index i = 0; i < scaled.rows(); ++i) {
        scaled(i, k) = root[i] * moving_.shares()(curved[i], k) * scale[k];
      }
    }
    return -scale.cwiseProduct(solve_shifted_gram(scaled, scale.cwiseProduct(slope), runtime_));
  }

  // Holds the moving variables that stand at a corner and would have to turn it.
  bool hold_cornered(const Vector& direction) {
    const Index before = moving_.size();
    for (Index k = before - 1; k >= 0; --k) {
      const Index j = moving_[k];
      std::vector<Corner> corners;
      add_corners(terms_[j], j, z_[j], state_[j].positive, direction[k], corners);
      if (std::any_of(corners.begin(), corners.end(), [](auto c) { return c.step == 0; })) hold(k);
    }
    return moving_.size() < before;
  }

  // Minimises along one direction. Returns false if the moving variables are optimal already.
  bool step() {
    const Index count = moving_.size();
    if (count == 0) return false;
    const Vector slope = moving_gradient();
    const bool flat = is_last_flat();
    if (flat ? slope[count - 1] == 0 : slope.isZero(0)) {
      if (flat) hold(count - 1);
      return false;
    }
    const Vector direction = flat ? Vector::Unit(count, count - 1) * (slope[count - 1] < 0 ? 1 : -1)
                                  : newton_direction(slope);
    if (hold_cornered(direction)) return true;

    Indices variables = basis_.columns();
    variables.insert(variables.end(), moving_.variables().begin(), moving_.variables().end());
    Vector change(size_of(variables));
    change << -product(moving_.shares(), direction, runtime_), direction;
    std::vector<Corner> corners;
    for (Index k = 0; k < change.size(); ++k) {
      const Index j = variables[k];
      add_corners(terms_[j], k, z_[j], state_[j].positive, change[k], corners);
    }
    const double rate = slope.dot(direction);
    const Vector ridge = of_basis([this](Index j) { return terms_[j].ridge; });
    const double curvature = flat ? ridge.dot(change.head(rows()).cwiseAbs2()) : -rate;
    const LineMinimum found = minimise_along(rate, curvature, corners);
    if (!(rate < 0 && std::isfinite(found.step))) {
      if (flat) hold(count - 1);
      return false;
    }
    for (Index k = 0; k < found.passed; ++k) {
      state_[variables[corners[k].variable]].positive = change[corners[k].variable] > 0;
    }
    for (Index k = 0; k < change.size(); ++k) move(variables[k], found.step * change[k]);
    if (found.step > 0) {
      for (State& state : state_) state.tried = false;
    }
    full_steps_ = found.blocked || found.passed > 0 ? 0 : full_steps_ + 1;
    if (found.blocked) stop_at(corners[found.passed], flat);
    return true;
  }

  // The corner's variable counts the basic ones first, and then the moving ones.
  void stop_at(const Corner& corner, bool flat) {
    Index place = corner.variable - rows();
    if (place < 0) {
      place = moving_.size() - 1;
      const auto merit = [&](Index k) {
        return std::abs(moving_.shares()(corner.variable, k)) / std::sqrt(terms_[moving_[k]].ridge);
      };
      for (Index k = 0; !flat && k < moving_.size(); ++k) {
        if (merit(k) > merit(place)) place = k;
      }
      moving_.exchange(corner.variable, place);
    }
    z_[moving_[place]] = corner.value;
    hold(place);
    batch_ /= 2;
  }

  void price() {
    dual_ = basis_.solve_transposed(of_basis([this](Index j) { return gradient(j); }));
    prices_ = cross(matrix_, dual_, runtime_);
  }

  // Lets the worst violator move. If it has curvature, so do more, while few of them come back.
  bool release_violators() {
    const double noise = rounding::kNoiseShare * kRoundingLevel * dual_.norm();
    std::vector<std::pair<double, Index>> violators;
    for (Index j = 0; j < z_.size(); ++j) {
      if (!state_[j].held || state_[j].tried) continue;
      const double size = terms_[j].slopes(z_[j]).distance(prices_[j]);
      const double norm = basis_.norm()[j];
      if (size > slack(j) + noise * norm) violators.emplace_back(-size / norm, j);
    }
    if (violators.empty()) return false;
    batch_ = std::min(2 * batch_ + 1, size_of(violators));
    std::partial_sort(violators.begin(), violators.begin() + batch_, violators.end());
    Indices released{violators[0].second};
    for (Index k = 1; k < batch_ && terms_[released[0]].ridge > 0; ++k) {
      if (terms_[violators[k].second].ridge > 0) released.push_back(violators[k].second);
    }
    const Index before = moving_.size(), count = size_of(released);
    moving_.add(released);
    // A column that the basic ones span but for its errors would get a huge coefficient.
    const Index first = released[0];
    if (blur_ > 0 && count == 1 &&
        -violators[0].first * basis_.norm()[first] <=
            price_blur() * basis_.cancellation(first, moving_.shares().col(before))) {
      moving_.remove(before);
      return state_[first].tried = true;
    }
    moving_.clean(before);
    for (const Index j : released) {
      const bool rising = prices_[j] > terms_[j].slopes(z_[j]).high;
      state_[j] = {false, z_[j] > 0 || (z_[j] == 0 && rising), true};
    }
    full_steps_ = 0;
    return true;
  }

  double largest_violation() const {
    if (!z_.allFinite() || !prices_.allFinite() || !infeasibility(1).isZero(0)) return kInfinity;
    double largest = 0;
    for (Index j = 0; j < z_.size(); ++j) {
      runtime_.poll();
      const double size = terms_[j].slopes(z_[j]).distance(prices_[j]);
      if (size == 0) continue;
      double unit = terms_[j].yardstick;
      if (size > tol_ * unit) unit = std::max(unit, price_rounding(j) / tol_);
      largest = std::max(largest, size / unit);
    }
    return largest;
  }

  const Block matrix_;
  Vector c_;
  double unit_, tol_, blur_ = 0;
  Runtime& runtime_;
  SquareBasis basis_;
  std::vector<Term> terms_;
  Vector z_, dual_, prices_;
  std::vector<State> state_;
  MovingSet moving_;
  Index steps_left_ = 0, batch_ = 0;
  // Newton steps in a row that met no corner.
  int full_steps_ = 0;
};

}  // namespace interpolasso::lasso::row_space

#endif  // INTERPOLASSO_SOLVERS_ROW_SPACE_PROGRAM_H_
