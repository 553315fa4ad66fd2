#include <Rcpp.h>
#include <interpolasso/interpolasso.h>

namespace il = interpolasso;

namespace {

// One thread, and a monitor that lets the user interrupt.
il::Runtime interruptible() {
  return il::Runtime(1, [](double /*fraction*/) { Rcpp::checkUserInterrupt(); });
}

il::DenseMatrix view(const Rcpp::NumericMatrix& x) { return {x.begin(), x.nrow(), x.ncol()}; }

Eigen::Map<const il::Vector> view(const Rcpp::NumericVector& y) { return {y.begin(), y.size()}; }

Rcpp::NumericVector coefficients(double intercept, const il::SparseVector& beta, int columns) {
  Rcpp::NumericVector all(columns + 1);
  all[0] = intercept;
  for (std::size_t k = 0; k < beta.index.size(); ++k) all[beta.index[k] + 1] = beta.value[k];
  return all;
}

}  // namespace

// [[Rcpp::export]]
Rcpp::NumericVector client_lasso(const Rcpp::NumericMatrix& x, const Rcpp::NumericVector& y,
                                 double lambda, double alpha) {
  il::LassoOptions options;
  options.lambda = il::Vector::Constant(1, lambda);
  options.alpha = alpha;
  il::Runtime runtime = interruptible();
  const il::LassoPath path = il::lasso_path(view(x), view(y), options, runtime);
  return coefficients(path.intercept[0], path.beta[0], x.ncol());
}

// [[Rcpp::export]]
Rcpp::NumericVector client_cox(const Rcpp::NumericMatrix& x, const Rcpp::NumericVector& time,
                               const Rcpp::NumericVector& status, const Rcpp::IntegerVector& group,
                               double lambda, bool relax) {
  const il::Family cox = il::cox_family({view(time), view(status)});
  il::ModelOptions options;
  options.lambda = il::Vector::Constant(1, lambda);
  options.group.assign(group.begin(), group.end());
  il::Runtime runtime = interruptible();
  il::ModelPath path = il::model_path(view(x), cox, options, runtime);
  if (relax) path = il::relaxed_path(view(x), cox, options, path, runtime);
  return coefficients(path.intercept[0][0], path.beta[0], x.ncol());
}

// [[Rcpp::export]]
Rcpp::NumericVector client_amp(const Rcpp::NumericMatrix& x, const Rcpp::NumericVector& y,
                               double lambda) {
  il::AmpOptions options;
  options.lambda = lambda;
  il::Runtime runtime = interruptible();
  const il::AmpFit fit = il::lasso_by_amp(view(x), view(y), options, runtime);
  return coefficients(fit.intercept, fit.beta, x.ncol());
}

// [[Rcpp::export]]
double client_risk(double eps, double value, double delta, double lambda) {
  il::Runtime runtime = interruptible();
  return il::state_evolution(il::Prior::sparse(eps, value), delta, 1, lambda, runtime).risk;
}
