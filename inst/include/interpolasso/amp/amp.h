// The Lasso at one lambda, on the scale of path/options.h: by AMP, by VAMP where AMP diverges, and
// by the exact solver from wherever they stop. lambda = 0 is approached in epochs of falling
// lambda.
#ifndef INTERPOLASSO_AMP_AMP_H_
#define INTERPOLASSO_AMP_AMP_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "interpolasso/amp/forecast.h"
#include "interpolasso/amp/message_passing.h"
#include "interpolasso/amp/vamp.h"
#include "interpolasso/design/data_scale.h"
#include "interpolasso/path/options.h"

namespace interpolasso {

enum class AmpMethod { kAmp, kVamp };

struct AmpOptions {
  double lambda = 0;
  AmpMethod method = AmpMethod::kAmp;
  // If false, only `method` runs, and its divergence is a ConvergenceError.
  bool finish = true;
  Scaling scaling{true, true};
  double tol = 1e-8;
  // For each method.
  Index maxit = 1000;
  // The positive lambda of each epoch. At lambda = 0, empty means halving from the largest.
  std::vector<double> schedule;
  Index epoch_length = 20;
  // The law of X's coefficients, and the noise. With them, AMP's steps get a forecast.
  std::optional<Prior> prior;
  double sigma = 1;
  bool thresholds_from_theory = true;
  // X's true coefficients, or empty.
  Vector truth;
};

// The risks are NaN without the truth and without a prior.
struct AmpStep {
  AmpMethod method;
  double lambda, threshold;
  Index support;
  double objective, kkt, excess_risk, predicted_risk;
};

struct AmpFit {
  SparseVector beta;
  double intercept = 0, kkt = 0, mean_square = 0;
  bool converged = false, used_exact_solver = false;
  std::vector<AmpStep> trace;
  // As in LassoPath.
  std::optional<Index> rank{};
};

// What the core leaves to its caller, to be compiled once.
struct AmpSolvers {
  LassoSolver lasso;
  std::function<Decomposition(const Design&, const VectorView&)> decompose;
};

namespace amp {

class Run {
 public:
  enum class Outcome { kConverged, kStopped, kDiverged };

  Run(const lasso::Problem& problem, const AmpOptions& options)
      : problem_(problem),
        design_(problem.design),
        options_(options),
        epochs_(options.schedule),
        last_lambda_(options.lambda) {
    if (options.lambda == 0) plan_epochs();
  }

  Outcome by_amp() {
    std::optional<Forecast> forecast;
    MessagePassing::ThresholdRule rule;
    if (options_.prior && design_.norm().maxCoeff() > 0) {
      forecast.emplace(design_, *options_.prior, options_.sigma, options_.thresholds_from_theory);
      rule = [&](double lambda) { return forecast->step(lambda); };
    }
    design_.runtime().log().note("amp");
    MessagePassing iteration(problem_, rule);
    return iterate(iteration, AmpMethod::kAmp, forecast ? &*forecast : nullptr);
  }

  Outcome by_vamp(Decomposition svd) {
    design_.runtime().log().note("vamp");
    Vamp iteration(problem_, std::move(svd));
    return iterate(iteration, AmpMethod::kVamp, nullptr);
  }

  // Sets the kkt of the last iterate from the data, and says whether it is optimal.
  bool certify() {
    lasso::Iterate checked = lasso::evaluate(problem_, last);
    const bool optimal = lasso::judge(problem_, checked).empty();
    last = std::move(checked.solution);
    return optimal;
  }

  lasso::Solution last;
  std::vector<AmpStep> trace;

 private:
  // A lambda of tol times the largest stands for 0.
  void plan_epochs() {
    const double largest = cross(design_, problem_.y).cwiseAbs().maxCoeff();
    last_lambda_ = std::max(options_.tol * largest, std::numeric_limits<double>::min());
    if (!epochs_.empty()) return;
    for (double lambda = largest / 2; lambda > last_lambda_; lambda /= 2) epochs_.push_back(lambda);
  }

  double objective(const lasso::Solution& solution) const {
    double norm = 0;
    for (const double value : solution.beta.value) norm += std::abs(value);
    return solution.mean_square / 2 + solution.lambda * norm;
  }

  double excess_risk() const {
    if (options_.truth.size() == 0) return std::numeric_limits<double>::quiet_NaN();
    Vector error = options_.truth;
    for (Index k = 0; k < size_of(last.beta.index); ++k) {
      error[last.beta.index[k]] -= last.beta.value[k] * design_.factor()[last.beta.index[k]];
    }
    return error.cwiseProduct(column_sizes(design_)).squaredNorm();
  }

  // The error creeps under its bound, so room is left for the rounding of whoever checks it.
  bool looks_optimal() const {
    const double scale = lasso::residual_scale(problem_, last.beta) * design_.norm().maxCoeff();
    const double rounding = lasso::kRoundingLevel * scale / last.lambda;
    return last.kkt <= std::max(problem_.tol - rounding / 4, rounding / 2);
  }

  // On the way to 0, a user's schedule is the whole run. The default one ends early where the
  // support has all but filled the rows, since the iteration can then follow lambda no further.
  bool is_last_epoch(Index epochs_done) const {
    if (options_.lambda > 0) return false;
    if (!options_.schedule.empty()) return epochs_done == size_of(epochs_);
    const AmpStep& step = trace.back();
    // AMP's lambda over its threshold is the share of the rows that the solution leaves free.
    const bool filled = step.method == AmpMethod::kAmp
                            ? 100 * step.lambda <= step.threshold
                            : 100 * step.support >= 99 * design_.rank_bound();
    return filled && design_.cols() > design_.rank_bound();
  }

  Outcome iterate(Iteration& iteration, AmpMethod method, const Forecast* forecast) {
    // Steps in which the error must halve, if the exact solver is there to take over.
    constexpr Index kPatience = 50;
    // A sound iteration may begin by doing worse than 0 does, but not by much and not for long.
    constexpr double kBlownUp = 1e8;
    Index bad_steps_left = method == AmpMethod::kAmp ? 8 : kPatience;
    const double null = problem_.y_norm * problem_.y_norm / 2;
    double best = kInfinity;
    Index steps = 0, deadline = 0;
    while (steps < options_.maxit) {
      const Index epoch = steps++ / options_.epoch_length;
      const bool in_epochs = epoch < size_of(epochs_);
      Step step = iteration.step(in_epochs ? epochs_[epoch] : last_lambda_);
      last = std::move(step.solution);
      const double value = objective(last);
      if (value > 2 * null) --bad_steps_left;
      if (bad_steps_left == 0 || !(value <= kBlownUp * null)) return Outcome::kDiverged;
      trace.push_back(
          {method, last.lambda, step.threshold, size_of(last.beta.index), value, last.kkt,
           excess_risk(),
           forecast ? forecast->excess_risk() : std::numeric_limits<double>::quiet_NaN()});
      design_.runtime().report(fraction_done(steps));
      if (last.lambda <= last_lambda_ && looks_optimal()) {
        if (certify()) return Outcome::kConverged;
        iteration.distrust();
      }
      if (in_epochs) {
        if (steps % options_.epoch_length == 0 && is_last_epoch(epoch + 1)) break;
      } else if (last.kkt < best / 2 || deadline == 0) {
        best = last.kkt;
        deadline = steps + kPatience;
      } else if (options_.finish && steps >= deadline) {
        break;
      }
    }
    return objective(last) <= 100 * null ? Outcome::kStopped : Outcome::kDiverged;
  }

  // The error falls about geometrically, from 1 to tol.
  double fraction_done(Index steps) const {
    const double by_steps = static_cast<double>(steps) / static_cast<double>(options_.maxit);
    if (last.lambda > last_lambda_ || !(last.kkt < 1)) return by_steps;
    return std::clamp(std::log(last.kkt) / std::log(problem_.tol), by_steps, 1.0);
  }

  const lasso::Problem& problem_;
  const Design& design_;
  const AmpOptions& options_;
  std::vector<double> epochs_;
  double last_lambda_;
};

inline void check_options(const AmpOptions& options, const Matrix& x, Index y_size) {
  const auto positive = [](double value) { return value > 0 && value < kInfinity; };
  if (y_size != x.rows() || (options.truth.size() != 0 && options.truth.size() != x.cols())) {
    throw InputError("`y` needs a value for each row of `x`, and `truth` one for each column.");
  }
  if (!((options.lambda == 0 || positive(options.lambda)) && options.tol > 0 && options.tol < 1 &&
        options.maxit > 0 && options.epoch_length > 0 &&
        std::all_of(options.schedule.begin(), options.schedule.end(), positive))) {
    throw InputError("`lambda`, `tol`, `maxit`, `epoch_length` or `schedule` is out of range.");
  }
}

inline AmpFit on_data_scale(const lasso::Problem& problem, const lasso::Solution& solution) {
  Vector beta = to_dense(solution.beta, problem.design.cols());
  const double intercept = unscale(problem.design, problem.quadratic->y_centre, beta);
  return {nonzeros(beta), intercept, solution.kkt, solution.mean_square, false, false, {}};
}

inline AmpFit solve_exactly(const Matrix& x, const VectorView& y, const AmpOptions& options,
                            WarmStart start, const LassoSolver& solve_lasso, Runtime& runtime) {
  LassoOptions exact;
  exact.lambda = Vector::Constant(1, options.lambda);
  exact.standardize = options.scaling.standardize;
  exact.intercept = options.scaling.intercept;
  exact.tol = options.tol;
  exact.start = std::move(start);
  const LassoPath path = solve_lasso(x, y, exact, runtime);
  return {path.beta[0], path.intercept[0], path.kkt[0], path.mean_square[0], true, true,
          {},           path.rank};
}

}  // namespace amp

inline AmpFit lasso_by_amp(const Matrix& x, const VectorView& y, const AmpOptions& options,
                           const AmpSolvers& solvers, Runtime& runtime) {
  using Outcome = amp::Run::Outcome;
  // Past this, VAMP's decomposition takes far longer than the exact solver does.
  constexpr Index kLargestFallback = 1000;
  amp::check_options(options, x, y.size());
  const Design design(x, options.scaling, {}, runtime);
  const lasso::Problem problem(design, design.response(y), options.tol);
  amp::Run run(problem, options);

  const bool starts_with_amp = options.method == AmpMethod::kAmp;
  Outcome outcome = starts_with_amp ? run.by_amp() : Outcome::kDiverged;
  if (!starts_with_amp ||
      (outcome == Outcome::kDiverged && options.finish && short_side(design) <= kLargestFallback)) {
    outcome = run.by_vamp(solvers.decompose(design, problem.y));
  }
  if (outcome == Outcome::kDiverged && !options.finish) {
    throw ConvergenceError(
        starts_with_amp ? "AMP diverged, as it does where columns are correlated or not centred. "
                          "Use `method = \"vamp\"` or `finish = TRUE`."
                        : "VAMP diverged. Use `finish = TRUE`.");
  }

  if (outcome == Outcome::kStopped && !options.finish) run.certify();
  const double reached = run.last.lambda;
  AmpFit fit = amp::on_data_scale(problem, run.last);
  fit.converged = outcome == Outcome::kConverged;
  // Where rounding hides lambda, every interpolator passes the certificate. Only a path from
  // beta = 0, or from a lambda that was not hidden, leads to the smallest.
  const double hidden = lasso::least_visible_lambda(problem);
  if (options.finish && (!fit.converged || options.lambda <= hidden)) {
    WarmStart start;
    if (outcome != Outcome::kDiverged && reached > hidden) start = {std::move(fit.beta), reached};
    fit = amp::solve_exactly(x, y, options, std::move(start), solvers.lasso, runtime);
  }
  fit.trace = std::move(run.trace);
  return fit;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_AMP_AMP_H_
