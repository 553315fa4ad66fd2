// Calls each solver with no R at all, and exits with 1 if a result is wrong.
#include <interpolasso/interpolasso.h>

#include <cmath>
#include <cstdio>
#include <random>

namespace il = interpolasso;

namespace {

int failures = 0;

void expect(bool holds, const char* what) {
  std::printf("%s: %s\n", holds ? "ok" : "FAILED", what);
  failures += holds ? 0 : 1;
}

il::Vector spread_out(const il::SparseVector& beta, il::Index size) {
  il::Vector dense = il::Vector::Zero(size);
  for (std::size_t k = 0; k < beta.index.size(); ++k) dense[beta.index[k]] = beta.value[k];
  return dense;
}

il::Block gaussian(il::Index rows, il::Index cols) {
  static std::mt19937 generator(1);
  std::normal_distribution<double> normal;
  return il::Block::NullaryExpr(rows, cols, [&] { return normal(generator); });
}

// On orthogonal columns the Lasso soft-thresholds the coefficients (3, 2, 0.5).
void check_orthogonal(il::Runtime& runtime) {
  const double x[] = {1, 1, -1, -1, 1, -1, 1, -1, 1, -1, -1, 1};
  const il::Vector y = Eigen::Vector4d(15.5, 10.5, 8.5, 5.5);
  il::LassoOptions options;
  options.lambda = il::Vector::Constant(1, 1);
  const il::LassoPath path = il::lasso_path(il::DenseMatrix(x, 4, 3), y, options, runtime);
  expect(spread_out(path.beta[0], 3).isApprox(Eigen::Vector3d(2, 1, 0)) &&
             std::abs(path.intercept[0] - 10) < 1e-12,
         "the Lasso soft-thresholds");
  const auto knots = il::lasso_knots(il::DenseMatrix(x, 4, 3), y, {}, 0, runtime);
  expect(knots.size() == 3 && std::abs(knots[1].lambda - 2) < 1e-12, "its knots");
}

void check_sparse_interpolator(il::Runtime& runtime) {
  const int start[] = {0, 1, 2, 4}, row[] = {0, 1, 0, 1};
  const double value[] = {1, 1, 1, 1};
  il::LassoOptions options;
  options.lambda = il::Vector::Zero(1);
  options.standardize = options.intercept = false;
  const il::SparseMatrix x({start, row, value, 2, 3});
  const il::LassoPath path = il::lasso_path(x, Eigen::Vector2d(3, 1), options, runtime);
  expect(path.interpolates && spread_out(path.beta[0], 3).isApprox(Eigen::Vector3d(2, 0, 1)),
         "the interpolator of least l1 norm, on a sparse matrix");
}

// On these separable rows the logistic slope is log((1 - lambda) / lambda).
void check_logistic(il::Runtime& runtime) {
  const double values[] = {-1, -1, 1, 1};
  const il::DenseMatrix x(values, 4, 1);
  const il::Family family = il::binomial_family(Eigen::Vector4d(0, 0, 1, 1));
  il::ModelOptions options;
  options.lambda = il::Vector::Constant(1, 0.1);
  const il::ModelPath path = il::model_path(x, family, options, runtime);
  expect(std::abs(spread_out(path.beta[0], 1)[0] - std::log(9)) < 1e-7, "the logistic Lasso");
  expect(std::isnan(il::relaxed_path(x, family, options, path, runtime).intercept[0][0]),
         "separable classes have no refit");
}

void check_amp(const il::Block& x, il::AmpMethod method, const char* what, il::Runtime& runtime) {
  const il::Vector y = x.leftCols(5).rowwise().sum() + 0.1 * gaussian(x.rows(), 1);
  il::AmpOptions options;
  options.lambda = 0.2;
  options.method = method;
  options.finish = false;
  options.scaling = {false, false};
  const il::AmpFit fit =
      il::lasso_by_amp(il::DenseMatrix(x.data(), x.rows(), x.cols()), y, options, runtime);
  const il::Vector beta = spread_out(fit.beta, x.cols());
  const il::Vector pull = x.transpose() * (y - x * beta) / (options.lambda * x.rows());
  const bool optimal =
      pull.cwiseAbs().maxCoeff() < 1 + 1e-7 && pull.dot(beta) > (1 - 1e-7) * beta.lpNorm<1>();
  expect(fit.converged && optimal && beta.norm() > 1, what);
}

void check_theory(il::Runtime& runtime) {
  const il::Prior prior = il::Prior::sparse(0.1, 3);
  expect(std::abs(il::state_evolution(prior, 2, 1, 0, runtime).risk - 2) < 1e-10,
         "state evolution gives the risk of least squares");
  expect(std::abs(il::state_evolution(prior, 0.5, 1, 100, runtime).risk - 2.8) < 1e-10,
         "and that of the zero estimator");
  expect(il::optimal_lambda(prior, 0.5, 1, runtime).risk < 2.8, "the best lambda does better");
}

void check_refusal(il::Runtime& runtime) {
  const double x[] = {1, NAN};
  bool refused = false;
  try {
    il::lasso_path(il::DenseMatrix(x, 2, 1), Eigen::Vector2d(1, 2), {}, runtime);
  } catch (const il::InputError&) {
    refused = true;
  }
  expect(refused, "a missing value is an InputError");
}

}  // namespace

int main() try {
  il::Runtime runtime(2);
  check_orthogonal(runtime);
  check_sparse_interpolator(runtime);
  check_logistic(runtime);
  il::Block x = gaussian(200, 400);
  check_amp(x, il::AmpMethod::kAmp, "AMP meets the optimality conditions", runtime);
  check_amp(x, il::AmpMethod::kVamp, "so does VAMP", runtime);
  x.row(1) = x.row(0) + 1e-7 * x.row(1);
  check_amp(x, il::AmpMethod::kVamp, "also on an ill-conditioned design", runtime);
  il::Block tall = gaussian(200, 10);
  tall.col(9) = tall.col(8);
  tall.col(7) *= 1e-9;
  check_amp(tall, il::AmpMethod::kVamp, "and with dependent columns of unlike sizes", runtime);
  check_theory(runtime);
  check_refusal(runtime);
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  expect(false, error.what());
  return 1;
}
