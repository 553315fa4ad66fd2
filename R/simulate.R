#' Simulate data from a model
#'
#' Draws \eqn{y = X\theta + z} on the theory's scale, where the entries of \eqn{X} have variance
#' \eqn{1/n}. The result follows [set.seed()].
#'
#' @param model A model from [linear_model()] or [sparse_model()].
#' @param n,p Whole numbers: the rows and the columns.
#' @param design The law of the entries of \eqn{\sqrt{n} X}: `"gaussian"`, `"rademacher"` (1 or -1)
#'   or `"t3"` (Student's t on 3 degrees of freedom, over \eqn{\sqrt{3}}). Or a `function(n, p)`
#'   that returns \eqn{X} itself, which is used as it is: give its entries variance \eqn{1/n} for
#'   the model's signal-to-noise ratio to hold.
#' @return A list of the `n` by `p` matrix `x`, the response `y` and the true coefficients `theta`.
#' @examples
#' set.seed(1)
#' data <- simulate_data(sparse_model(eps = 0.05, snr = 4), n = 100, p = 250)
#' fit <- min_norm(data$x, data$y)
#' 1 + sum((coef(fit) - data$theta)^2) / 100
#' @export
simulate_data <- function(model, n, p, design = "gaussian") {
  n <- check_count(n, "n")
  p <- check_count(p, "p")
  design <- random_design(check_design(design))
  check_sample(check_model(model), n, p, copies = if (is.list(design)) 2 else 1)
  call_core(simulate_data_cpp(model, n, p, design, draw_seeds(1)))
}

#' Risk against p/n, by simulation
#'
#' For each size, draws `reps` data sets as [simulate_data()] does, fits each estimator exactly, and
#' averages the risk \eqn{\sigma^2 + \|\hat\theta - \theta\|^2/n}. All estimators see the same data.
#' The plot of the result shows the theory of [risk_curve()] as well.
#'
#' At `lambda = 0` and within a few columns of `p = n`, the risk has no finite mean or variance, so
#' those averages and their standard errors do not settle as `reps` grows.
#'
#' With a `design` function, the error in the signal is measured on a second matrix from it, so the
#' risk is right for rows of any covariance. Forty trial calls at the largest size come first. If
#' they show that it samples rows from a pool without replacement, only rows outside the training
#' set are scored. It is an error if it has no such rows, or if its columns differ from call to
#' call, as when it samples them or makes random walks. Rows are recognised by their exact values,
#' so scale a pool once, outside the function.
#'
#' @section Threads and clusters:
#' The replicates run on `threads` threads, and on the workers of the [future::plan()] if one is
#' set; `threads` then counts for each worker. A user's function runs on one thread. The result
#' follows [set.seed()] and does not depend on the threads or the workers. A worker that fails gives
#' an error of class `interpolasso_worker_error`. There is no progress bar while workers run.
#'
#' @inheritParams simulate_data
#' @param n A vector of whole numbers: the rows.
#' @param p_over_n,p Give one: a numeric vector of ratios, for `round(n * p_over_n)` columns and at
#'   least 1, or a vector of whole numbers of columns. One `p` and several `n` vary the sample
#'   size.
#' @param estimator `"l1"`, `"l2"`, or a `function(x, y)` that returns the `p` coefficients, with or
#'   without an intercept before them. A vector or a named list compares several.
#' @param lambda A numeric vector of penalties for `"l1"` and `"l2"`, on the theory's scale (see
#'   [convert_lambda()]). 0 is the minimum-norm fit.
#' @param reps A whole number: the replicates of each size.
#' @param eigenvalue `TRUE` to measure the smallest nonzero eigenvalue of the design as well. The
#'   default does so for `"l2"` and where `n` varies.
#' @param threads A whole number.
#' @return A data frame with a row for each combination of size, estimator and `lambda`, which has
#'   [plot methods][plot.interpolasso_theory]:
#'   * `p_over_n`, `n`, `p`: the size, with the ratio of the actual `p` and `n`.
#'   * `estimator`, `lambda`, `design`: the setting. `lambda` is `NA` for a function.
#'   * `risk`, `se`: the mean risk and its standard error.
#'   * `train`: the mean squared residual.
#'   * `min_eigenvalue`: if asked for, the mean of the smallest nonzero eigenvalue of \eqn{X^T X}.
#' @examples
#' set.seed(1)
#' model <- sparse_model(eps = 0.05, snr = 4)
#' plot(simulate_risk(model, n = 50, p_over_n = 10^seq(-1, 1.5, length.out = 12), reps = 10))
#'
#' # More rows can hurt, unless there is a penalty.
#' plot(simulate_risk(model, n = seq(10, 100, 6), p = 43, estimator = "l2", lambda = c(0, 0.3)))
#'
#' # Your own estimator, on your own design.
#' marginal <- function(x, y) crossprod(x, y) / 4
#' uniform <- function(n, p) matrix(runif(n * p, -1, 1), n) * sqrt(3 / n)
#' simulate_risk(model, 50, 2, estimator = list("l1", marginal = marginal), design = uniform)
#' @export
simulate_risk <- function(model, n, p_over_n = NULL, estimator = "l1", lambda = 0, reps = 30,
                          design = "gaussian", p = NULL, eigenvalue = NULL,
                          threads = getOption("interpolasso.threads", 1)) {
  cases <- simulated_sizes(check_sizes(n, "n"), p_over_n, p)
  reps <- check_count(reps, "reps")
  plan <- new_plan(
    estimator, lambda, threads, eigenvalue %||% wants_eigenvalue(estimator, n, p),
    model = check_model(model), design = check_design(design),
    standardize = FALSE, intercept = FALSE, theory_scale = TRUE
  )
  count <- as.double(reps) * length(cases$n)
  copies <- min(plan$threads, count) * if (is.function(design)) 3 else 1
  check_sample(model, cases$n, cases$p, copies, fits = plan$computed)
  check_job_count(count, plan)
  jobs <- c(lapply(cases, rep, reps), list(seed = draw_seeds(count)))
  if (is.function(design)) {
    # The largest size shows the most.
    at <- which.max(cases$n * cases$p)
    columns <- max(cases$p[at], round(cases$n[at] * model$s_over_n))
    plan$from_pool <- keeping_seed(examine_design(design, cases$n[at], columns))
  }
  scores <- run_experiment("simulate_risk_cpp", jobs, plan, "Simulating")
  columns <- summarise_scores(scores, cases, plan)
  columns$design <- rep(if (is.function(design)) "custom" else plan$design, length(columns$n))
  theory_table(columns, "simulation", models = list(model))
}

check_design <- function(design) {
  laws <- c("gaussian", "rademacher", "t3")
  if (is.function(design)) design else check_choice(design, "design", laws)
}

check_sample <- function(model, n, p, copies, fits = 0) {
  s <- round(n * model$s_over_n)
  if (model$s_over_n > 0 && any(s == 0)) {
    abort_input("`s_over_n` is too small to give any nonzero coefficient at `n` = ", min(n), ".")
  }
  require_memory(copies * max(c(p, s) * (n + 1 + 2 * fits)), "The simulated design")
}

simulated_sizes <- function(n, p_over_n, p) {
  if (is.null(p_over_n) == is.null(p)) abort_input("Give exactly one of `p_over_n` and `p`.")
  if (!is.null(p)) {
    return(cross_cases(p = check_sizes(p, "p"), n = n))
  }
  cases <- cross_cases(p = check_ratios(p_over_n, "p_over_n"), n = n)
  cases$p <- pmax(round(cases$p * cases$n), 1)
  if (max(cases$p) > .Machine$integer.max) {
    abort("limit", "`p_over_n` asks for ", max(cases$p), " columns, over the limit of 2^31 - 1.")
  }
  cases
}
