#' Asymptotics of max-margin classifiers
#'
#' The model has rows \eqn{x} from \eqn{N(0, I_p)} and labels with
#' \eqn{P(y = 1 \mid x) = 1 / (1 + e^{-\rho x^T \theta})}, where \eqn{\|\theta\|_2 = 1} and
#' \eqn{\rho} is `signal`. The classifier has no intercept, and n and p grow in proportion.
#'
#' * `separability_threshold()` gives the p/n above which the classes can be separated (Candès and
#'   Sur). Below it, the maximum likelihood estimate of logistic regression exists.
#' * `margin_theory()` gives the asymptotes of the margin, of the cosine between the classifier and
#'   \eqn{\theta}, and of the test error (Montanari, Ruan, Sohn and Yan for l2; Liang and Sur for
#'   l1).
#' * `simulate_margin()` measures them with [max_margin()]. It follows [set.seed()], runs on the
#'   user's future plan if there is one, and does not depend on the number of threads or workers.
#'
#' The l1 margin shrinks like \eqn{1 / \sqrt p}, so both functions report it times \eqn{\sqrt p}.
#'
#' @param signal \eqn{\rho}, from 0 for labels that are pure noise to 1e6, or `Inf` for labels
#'   without noise. One number, or a numeric vector for `separability_threshold()`.
#' @param p_over_n A numeric vector of ratios, from 1e-4 to 1e9.
#' @param norm `"l2"` or `"l1"`.
#' @param prior The shape of the entries of \eqn{\theta}, as one of the [priors]. Its scale does not
#'   matter, and only the l1 classifier depends on it. `NULL` is a normal distribution.
#' @param n The number of rows. There are `round(n * p_over_n)` columns.
#' @param reps The number of data sets at each ratio.
#' @param threads The number of threads.
#' @return `separability_threshold()` gives a numeric vector. The others give a data frame of
#'   `p_over_n`, `margin`, `cosine` and `error`, which has a [plot][plot.interpolasso_margins].
#'   Where the classes cannot be separated, the margin is 0 and the rest is `NA`.
#'
#'   A simulation adds the standard errors `margin_se`, `cosine_se` and `error_se`, and `separable`,
#'   the share of data sets that could be separated. Its cosine and error are means over those.
#' @references
#' Montanari, Ruan, Sohn and Yan, arXiv:1911.01544. Liang and Sur, Annals of Statistics, 2022.
#' @examples
#' separability_threshold(c(0, 1, 5))
#' margin_theory(c(0.25, 1, 2), signal = 1)
#'
#' set.seed(1)
#' plot(simulate_margin(60, c(0.25, 0.5, 1, 2, 4), signal = 3, reps = 10))
#' @export
margin_theory <- function(p_over_n, signal = 1, norm = c("l2", "l1"), prior = NULL) {
  p_over_n <- check_margin_ratios(p_over_n)
  setting <- margin_setting(signal, norm, prior)
  progress <- progress_reporter("Solving for the margin")
  asymptotes <- call_core(margin_theory_cpp(p_over_n, setting, progress))
  margin_table(c(list(p_over_n = p_over_n), asymptotes), setting)
}

#' @rdname margin_theory
#' @export
separability_threshold <- function(signal) {
  call_core(separability_threshold_cpp(check_signal(signal, check_numbers)))
}

#' @rdname margin_theory
#' @export
simulate_margin <- function(n, p_over_n, signal = 1, norm = c("l2", "l1"), reps = 30, prior = NULL,
                            threads = getOption("interpolasso.threads", 1)) {
  n <- check_count(n, "n")
  p <- pmax(round(n * check_margin_ratios(p_over_n)), 1)
  setting <- margin_setting(signal, norm, prior)
  reps <- check_count(reps, "reps")
  threads <- check_threads(threads)
  require_memory(4 * threads * n * (n + max(p)) + 8 * reps * length(p), "The simulation")
  jobs <- list(p = rep(p, each = reps), seed = draw_seeds(reps * as.double(length(p))))
  scores <- deal_jobs(jobs, run_margin_jobs, n, setting, threads, label = "Simulating")
  draws <- apply(scores, 1, matrix, nrow = reps, simplify = FALSE)
  means <- lapply(draws, function(draw) nan_as_na(colMeans(draw, na.rm = TRUE)))
  errors <- lapply(draws, function(draw) {
    apply(draw, 2, stats::sd, na.rm = TRUE) / sqrt(colSums(!is.na(draw)))
  })
  names(errors) <- paste0(names(errors), "_se")
  separable <- colMeans(draws$margin > 0)
  margin_table(c(list(p_over_n = p / n), means, errors, list(separable = separable)), setting)
}

run_margin_jobs <- function(jobs, n, setting, threads, progress = NULL) {
  do.call(rbind, call_core(simulate_margin_cpp(n, jobs$p, jobs$seed, setting, threads, progress)))
}

check_margin_ratios <- function(p_over_n) {
  check_numbers(p_over_n, "p_over_n", lower = 1e-4, upper = 1e9)
}

check_signal <- function(signal, check) {
  signal <- check(signal, "signal", lower = 0, finite = FALSE)
  if (any(signal > 1e6 & signal < Inf)) abort_input("`signal` must be at most 1e6, or Inf.")
  signal
}

margin_setting <- function(signal, norm, prior) {
  prior <- check_prior(prior %||% prior_bernoulli_gaussian(1))
  if (prior_mean_square(prior) == 0) abort_input("`prior` must not be 0 everywhere.")
  list(
    signal = check_signal(signal, check_number), norm = check_choice(norm, "norm", c("l2", "l1")),
    prior = prior
  )
}

margin_table <- function(columns, setting) {
  result_table(columns, "interpolasso_margins", setting = setting)
}
