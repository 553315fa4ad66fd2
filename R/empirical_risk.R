#' Held-out risk against the number of columns, on your own data
#'
#' Splits the rows at random into `n` for training and the rest for testing, fits each estimator to
#' the first `p` columns, and averages the squared test error over `reps` splits. With
#' `lambda = 0` the curve peaks where the fit first interpolates.
#'
#' Each thread holds one dense copy of the columns in use. The standard error is that of the mean
#' over splits of this one data set, and leaves out the sampling of the data themselves.
#'
#' @inheritSection simulate_risk Threads and clusters
#' @inheritParams simulate_risk
#' @param x A numeric matrix, a sparse matrix or a data frame of numeric columns.
#' @param y A numeric vector with a value for each row of `x`.
#' @param p A vector of whole numbers of columns. The default is about 30, evenly spaced on a log
#'   scale, or all columns where `n` varies.
#' @param lambda A numeric vector of penalties, on the scale of [lasso_path()] for `"l1"` and of
#'   [ridge_path()] for `"l2"`. 0 is the minimum-norm fit.
#' @param n A vector of whole numbers of training rows, each below `nrow(x)`. The default is three
#'   quarters of the rows. Several vary the sample size.
#' @param reps A whole number: the splits.
#' @param shuffle `TRUE` to add the columns in a new random order in each split, and `FALSE` to add
#'   them in the order of `x`.
#' @param standardize,intercept `TRUE` or `FALSE`, as in [min_norm()], for `"l1"` and `"l2"`.
#' @return A data frame as for [simulate_risk()], without `design`, in increasing order of `p` and
#'   `n`. `min_eigenvalue` refers to \eqn{X^T X / n} after any centring and scaling.
#' @examples
#' set.seed(1)
#' data <- simulate_data(sparse_model(s_over_n = 0.1, snr = 10), n = 60, p = 300)
#' plot(empirical_risk_curve(data$x, data$y, estimator = c("l1", "l2"), reps = 5))
#' @export
empirical_risk_curve <- function(x, y, p = NULL, estimator = "l1", lambda = 0, n = NULL, reps = 20,
                                 shuffle = FALSE, standardize = FALSE, intercept = TRUE,
                                 eigenvalue = NULL,
                                 threads = getOption("interpolasso.threads", 1)) {
  input <- fit_input(x, y, intercept = intercept)
  if (input$n < 2) abort_input("`x` needs at least 2 rows, so that one can be held out.")
  n <- sort(unique(check_sizes(n %||% floor(0.75 * input$n), "n", input$n - 1)))
  p <- p %||% if (length(n) > 1) input$p else default_widths(input$p, n - input$intercept)
  p <- sort(unique(check_sizes(p, "p", input$p)))
  reps <- check_count(reps, "reps")
  plan <- new_plan(
    estimator, lambda, threads, eigenvalue %||% wants_eigenvalue(estimator, n, p),
    x = input$x, y = input$y, n = n, p = p, shuffle = check_flag(shuffle, "shuffle"),
    standardize = check_flag(standardize, "standardize"), intercept = input$intercept,
    theory_scale = FALSE
  )
  cases <- cross_cases(p = p, n = n)
  copies <- min(plan$threads, reps)
  require_memory(copies * max(p) * (input$n + 2 * plan$computed), "A dense copy of `x`")
  check_job_count(as.double(reps) * length(cases$n), plan)
  jobs <- list(seed = draw_seeds(reps))
  scores <- run_experiment("holdout_risk_cpp", jobs, plan, "Holding out")
  centre <- if (input$intercept) mean(input$y) else 0
  theory_table(
    summarise_scores(scores, cases, plan), "empirical_curve",
    null_risk = mean((input$y - centre)^2)
  )
}

# Even on a log scale, with more points on both sides of the peak.
default_widths <- function(columns, peak) {
  widths <- round(c(columns^seq(0, 1, length.out = 26), peak * c(0.75, 0.9, 1.1, 1.3)))
  widths[widths >= 1 & widths <= columns]
}
