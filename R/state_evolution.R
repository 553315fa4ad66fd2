#' The Lasso's asymptotic risk, by state evolution
#'
#' Take \eqn{y = X\theta + z}, with the entries of \eqn{X} from \eqn{N(0, 1/n)}, those of
#' \eqn{\theta} from the prior \eqn{\Theta} and those of \eqn{z} from \eqn{N(0, \sigma^2)}. As
#' \eqn{n} and \eqn{p} grow with \eqn{n/p = \delta}, each coordinate of the Lasso behaves as
#' \eqn{\eta(\Theta + \tau Z; \alpha\tau)}, where \eqn{\eta} is soft thresholding, \eqn{Z} is
#' standard normal, and
#' \deqn{\tau^2 = \sigma^2 + E[(\eta(\Theta + \tau Z; \alpha\tau) - \Theta)^2] / \delta,}
#' \deqn{\lambda = \alpha\tau (1 - P(|\Theta + \tau Z| > \alpha\tau) / \delta).}
#' `state_evolution()` solves these equations, and `optimal_lambda()` does so at the
#' \eqn{\lambda} of least risk.
#'
#' `lambda = 0` is the minimum \eqn{\ell_1}{l1}-norm interpolator for \eqn{\delta < 1} and least
#' squares for \eqn{\delta > 1}. With noise its risk at \eqn{\delta = 1} is `Inf`. Without noise and
#' below the [phase_transition()], recovery is exact: `tau` is 0 and `alpha` is `NA`.
#'
#' Results have a relative error below 1e-8, and need no starting values. The exception is a
#' noiseless problem within about 1e-6 of the phase transition, where `tau` is itself that sensitive
#' to the rounding of `delta`. A root that is not found is an error.
#'
#' @param prior One of the [priors].
#' @param delta A numeric vector of ratios \eqn{n/p}, between 1e-100 and 1e100.
#' @param sigma A number: the standard deviation of the noise.
#' @param lambda A numeric vector of penalties for \eqn{RSS/2 + \lambda \|\theta\|_1}. This is not
#'   the scale of [lasso_path()]; see [convert_lambda()].
#' @return A data frame with a row for each combination of `delta` and `lambda`, which has
#'   [plot methods][plot.interpolasso_theory]:
#'   * `delta`, `lambda`, `alpha`, `tau`: as above.
#'   * `risk`: \eqn{\tau^2}, the squared error in predicting a new response, noise included.
#'   * `mse`: the squared error of one coefficient, \eqn{\delta(\tau^2 - \sigma^2)}.
#'   * `support`: the share of the estimates that are nonzero.
#'   * `tpp`, `fdp`: the share of the true nonzeros that are selected, and the share of the
#'     selected that are truly zero.
#' @references Li, Y. and Wei, Y. (2021). Minimum \eqn{\ell_1}{l1}-norm interpolators: precise
#'   asymptotics and multiple descent. arXiv:2110.09502.
#' @seealso [risk_curve()] for the risk against \eqn{p/n} at a fixed signal.
#' @examples
#' prior <- prior_discrete(c(-1, 0, 1), c(0.064, 0.872, 0.064))
#' state_evolution(prior, delta = 0.64, sigma = sqrt(0.2), lambda = c(0, 0.1, 0.5, 1))
#' optimal_lambda(prior, delta = 0.64, sigma = sqrt(0.2))
#' plot(state_evolution(prior, 0.64, sqrt(0.2), lambda = seq(0, 2, by = 0.02)))
#' @export
state_evolution <- function(prior, delta, sigma = 1, lambda = 0) {
  fixed_points(prior, delta, sigma, check_scales(lambda, "lambda"))
}

#' @rdname state_evolution
#' @export
optimal_lambda <- function(prior, delta, sigma = 1) fixed_points(prior, delta, sigma, NA_real_)

fixed_points <- function(prior, delta, sigma, lambda) {
  cases <- cross_cases(delta = check_ratios(delta, "delta"), lambda = lambda)
  table <- call_core(state_evolution_cpp(
    check_prior(prior), cases$delta, check_scale(sigma, "sigma"), cases$lambda,
    progress_reporter("State evolution")
  ))
  columns <- c("lambda", "alpha", "tau", "risk", "mse", "support", "tpp", "fdp")
  theory_table(c(cases["delta"], matrix_columns(table, columns)), "state_evolution")
}

#' The recursion that AMP follows
#'
#' From the risk of the zero estimator, \eqn{\tau^2 = \sigma^2 + E\Theta^2/\delta}, repeats
#' \deqn{\tau^2 \leftarrow \sigma^2 + E[(\eta(\Theta + \tau Z; \alpha\tau) - \Theta)^2] / \delta,}
#' with the \eqn{\alpha} that [state_evolution()] gives for `lambda`. This predicts the risk of each
#' iterate of [amp()] when that is given the prior.
#'
#' @inheritParams state_evolution
#' @param delta A number: the ratio \eqn{n/p}.
#' @param lambda One penalty, or a vector with one for each step, on the scale of
#'   [state_evolution()].
#' @param steps A whole number: how many steps to take.
#' @return A data frame of `step`, `tau` and `risk`, which has
#'   [plot methods][plot.interpolasso_theory]. Its first row, step 0, is the start.
#' @examples
#' prior <- prior_sparse(0.1, 3)
#' plot(state_evolution_steps(prior, delta = 0.5, lambda = 1, steps = 15))
#'
#' # Epochs of falling lambda approach the interpolator.
#' plot(state_evolution_steps(prior, delta = 0.5, lambda = rep(2^-(0:5), each = 20)))
#' @export
state_evolution_steps <- function(prior, delta, sigma = 1, lambda = 0,
                                  steps = if (length(lambda) > 1) length(lambda) else 50) {
  lambda <- check_scales(lambda, "lambda")
  steps <- check_count(steps, "steps", lower = 0)
  if (!length(lambda) %in% c(1, steps)) {
    abort_input("`lambda` has length ", length(lambda), ", but `steps` is ", steps, ".")
  }
  require_memory(4 * steps, "That number of `steps`")
  risk <- call_core(state_evolution_steps_cpp(
    check_prior(prior), check_ratios(check_number(delta, "delta"), "delta"),
    check_scale(sigma, "sigma"), rep_len(lambda, steps), progress_reporter("State evolution")
  ))
  theory_table(list(step = 0:steps, tau = sqrt(risk), risk = risk), "steps")
}

#' The phase transition of noiseless recovery
#'
#' Without noise, the minimum \eqn{\ell_1}{l1}-norm interpolator of a large Gaussian design equals
#' the true coefficients if few enough of them are nonzero, whatever their values. This gives
#' Donoho and Tanner's boundary.
#'
#' @inheritParams state_evolution
#' @return A data frame of `delta`, `eps` (the most nonzeros for each column) and `rho` (the most
#'   for each row, `eps / delta`), which has [plot methods][plot.interpolasso_theory]. For
#'   `delta >= 1`, `eps` is 1.
#' @examples
#' phase_transition(c(0.1, 0.5))
#' plot(phase_transition(seq(0.005, 1, by = 0.005)))
#' @export
phase_transition <- function(delta) {
  delta <- check_ratios(delta, "delta")
  eps <- call_core(phase_transition_cpp(delta))
  theory_table(list(delta = delta, eps = eps, rho = eps / delta), "phase_transition")
}
