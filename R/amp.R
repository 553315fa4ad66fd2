#' The Lasso by approximate message passing
#'
#' Solves the problem of [lasso_path()] at one `lambda` with the iteration that [state_evolution()]
#' describes. On a large design with independent entries it needs only tens of passes over `x`.
#'
#' With columns of norm 1, AMP repeats
#' \deqn{\beta \leftarrow \eta(\beta + X^T z; \zeta), \quad z \leftarrow y - X\beta + (df / n) z,}
#' where \eqn{\eta} is soft thresholding and df counts the nonzeros. It needs no prior, since each
#' step solves \eqn{\zeta (1 - df / n) = \lambda} for its threshold. It diverges where columns are
#' correlated or not centred, and shortens its steps if it stalls. Vector AMP, or VAMP, decomposes
#' `x` once and copes with most such designs.
#'
#' By default the result is the certified Lasso solution on any design. If AMP diverges, VAMP takes
#' over, unless both sides of `x` exceed 1000. If the iteration stalls, and always at `lambda = 0`,
#' the exact solver finishes from where it stopped.
#'
#' @section Epochs:
#' AMP cannot run at `lambda = 0`, and approaches it in epochs of falling lambda. By default lambda
#' halves in each epoch, until the nonzeros fill about 99% of the rows or it is `tol` times the
#' largest useful lambda, which then stands for 0. Your own `schedule` is the whole run at
#' `lambda = 0`. At a positive `lambda` it comes first, and is cut off where it falls to `lambda`.
#'
#' @section Thresholds from a prior:
#' With `prior`, the thresholds are \eqn{\alpha(\lambda) \tau_t} from [state_evolution_steps()], as
#' in Li and Wei (2021), raised only where the nonzeros would outnumber the rows. On finite data
#' these lead to the Lasso at a slightly different lambda, so the rule above takes over once the
#' recursion has settled. It also serves at any lambda whose predicted df is above
#' \eqn{n - 2\sqrt n}, where AMP drifts away from thresholds that are fixed beforehand.
#'
#' @inheritParams max_margin
#' @param y A numeric vector with a value for each row.
#' @param lambda A number of at least 0, on glmnet's scale: see [convert_lambda()].
#' @param method `"amp"` or `"vamp"`: the iteration to start with.
#' @param finish With `FALSE`, only `method` runs. Divergence is then an error, and `converged` may
#'   be `FALSE`, with a warning unless you set `maxit` or `schedule`.
#' @param schedule The positive lambda of each epoch, never rising: a numeric vector, or a function
#'   of the epoch's number.
#' @param prior,sigma One of the [priors], for the coefficients of `x` as given, and the standard
#'   deviation of the noise. With them, the trace has the risk that state evolution predicts.
#' @param truth A numeric vector of the true coefficients, without an intercept. With it, the trace
#'   has each iterate's risk.
#' @param standardize,intercept Whether columns are scaled to variance 1 for the penalty, and
#'   whether to fit an intercept. A formula decides the intercept itself.
#' @param tol The largest violation of the optimality conditions, over `lambda`, as in
#'   [lasso_path()].
#' @param maxit The most iterations of each method. The default is 1000 more than a vector
#'   `schedule` takes.
#' @param epoch_length The number of iterations in an epoch.
#' @param thresholds With a `prior`, `"theory"` takes the thresholds from it, and `"data"` uses it
#'   only to predict the risk.
#' @return A fit of class `amp`, with the [usual methods][predict.interpolasso_fit], a
#'   [plot][plot.amp], and the fields
#'   * `beta`, `a0`, `lambda`, `df`: the coefficients, intercept, penalty and number of nonzeros.
#'   * `converged`, `kkt`: whether the certificate holds, and its error at the last lambda used.
#'   * `mean_square`: the mean squared residual.
#'   * `rank`: at `lambda = 0`, the numerical rank of [min_norm()], once the exact solver has run.
#'   * `work`: the engines that ran, in more detail than `solver`: see [interpolasso-package].
#'   * `solver`: which of `"amp"`, `"vamp"` and `"exact"` ran, in order.
#'   * `trace`: a data frame with a row for each iteration, of `iteration`, `method`, `lambda`,
#'     `threshold`, `df`, `objective` and `kkt`. With `truth` it has `excess_risk`, the sum of the
#'     squared errors, each times its column's mean square (about the mean, with an intercept).
#'     With `prior` it has `predicted_excess`, state evolution's \eqn{\tau^2 - \sigma^2}.
#' @references
#' Li and Wei (2021), arXiv:2110.09502. Rangan, Schniter and Fletcher, arXiv:1610.03082.
#' @seealso `vignette("amp")`, [estimate_risk()].
#' @examples
#' set.seed(1)
#' n <- 500
#' x <- matrix(rnorm(n * 1000, sd = 1 / sqrt(n)), n)
#' theta <- rep(c(5, 0), c(100, 900))
#' y <- drop(x %*% theta) + rnorm(n)
#' fit <- amp(x, y, 1 / n,
#'   prior = prior_sparse(0.1, 5), sigma = 1, truth = theta,
#'   standardize = FALSE, intercept = FALSE
#' )
#' fit
#' plot(fit)
#'
#' # Correlated columns need another method.
#' amp(mpg ~ ., mtcars, lambda = 0.5)$solver
#' @export
amp <- function(x, ...) UseMethod("amp", leading_argument(x, ...))

#' @rdname amp
#' @export
amp.default <- function(x, y, lambda, method = c("amp", "vamp"), finish = TRUE, schedule = NULL,
                        prior = NULL, sigma = 1, truth = NULL, standardize = TRUE, intercept = TRUE,
                        tol = 1e-8, maxit = NULL, epoch_length = 20,
                        thresholds = c("theory", "data"),
                        threads = getOption("interpolasso.threads", 1), ...) {
  check_no_dots(...)
  input <- fit_input(x, y, intercept = intercept)
  if (missing(lambda)) abort_input("`lambda` is missing.")
  options <- list(
    lambda = check_number(lambda, "lambda", lower = 0),
    method = check_choice(method, "method", c("amp", "vamp")),
    finish = check_flag(finish, "finish"), intercept = input$intercept,
    standardize = check_flag(standardize, "standardize"),
    tol = check_number(tol, "tol", lower = 0, upper = 1, open = c(TRUE, TRUE)),
    epoch_length = check_count(epoch_length, "epoch_length"),
    prior = if (!is.null(prior)) check_prior(prior), sigma = check_scale(sigma, "sigma"),
    from_theory = check_choice(thresholds, "thresholds", c("theory", "data")) == "theory",
    truth = if (!is.null(truth)) true_coefficients(truth, input$layout)
  )
  options <- c(options, amp_epochs(schedule, maxit, options$lambda, options$epoch_length))
  progress <- progress_reporter("Message passing")
  found <- call_core(amp_cpp(input$x, input$y, options, check_threads(threads), progress))

  trace <- amp_trace(found$trace, options)
  if (!found$converged && is.null(maxit) && is.null(schedule)) {
    method <- toupper(options$method)
    warn("convergence", method, " has not converged. `finish = TRUE` gives the solution.")
  }
  fields <- c(found[c("a0", "beta", "converged", "kkt", "mean_square", "work")], list(
    lambda = options$lambda, df = sum(found$beta != 0),
    solver = unique(c(options$method, trace$method, if (found$exact) "exact")), trace = trace
  ))
  if (options$lambda == 0 && found$exact) fields$rank <- found$rank
  new_fit(fields, "amp", input, match.call(), options$standardize)
}

#' @rdname amp
#' @export
amp.formula <- function(formula, data = NULL, ...) fit_formula(amp.default, formula, data, ...)

amp_epochs <- function(schedule, maxit, lambda, epoch_length) {
  planned <- if (is.numeric(schedule)) length(schedule) * as.double(epoch_length) else 0
  maxit <- check_count(maxit %||% min(planned + 1000, .Machine$integer.max), "maxit")
  if (is.null(schedule)) {
    return(list(schedule = double(), maxit = maxit))
  }
  if (is.function(schedule)) {
    count <- ceiling(maxit / epoch_length)
    if (count > 1e6) abort("limit", "A `schedule` function can serve 1e6 epochs, not ", count, ".")
    schedule <- vapply(seq_len(count), function(k) check_number(schedule(k), "schedule(k)"), 0)
  }
  schedule <- check_numbers(schedule, "schedule", lower = 0)
  rise <- which(diff(schedule) > 0)[1]
  if (!is.na(rise)) abort_input("`schedule` must not rise, but it does at epoch ", rise + 1, ".")
  if (lambda == 0 && schedule[1] == 0) abort_input("`schedule` must start above 0.")
  list(schedule = schedule[schedule > lambda], maxit = maxit)
}

amp_trace <- function(table, options) {
  columns <- matrix_columns(nan_as_na(table), c(
    "method", "lambda", "threshold", "df", "objective", "kkt", "excess_risk", "predicted_excess"
  ))
  columns$method <- c("amp", "vamp")[columns$method]
  columns$df <- as.integer(columns$df)
  if (is.null(options$truth)) columns$excess_risk <- NULL
  if (is.null(options$prior)) columns$predicted_excess <- NULL
  as_table(c(list(iteration = seq_len(nrow(table))), columns))
}

#' @export
fit_overview.amp <- function(fit) {
  stages <- vapply(fit$solver, function(solver) {
    steps <- count_of(sum(fit$trace$method == solver), "iteration")
    if (solver == "exact") "the exact solver" else paste0(toupper(solver), " (", steps, ")")
  }, "")
  list(
    title = "Lasso by approximate message passing",
    table = list2DF(c(fit[c("lambda", "df", "kkt", "converged")], iterations = nrow(fit$trace))),
    notes = paste0(
      if (fit$converged) "Solved by " else "Not the solution: stopped after ",
      paste(stages, collapse = ", then "), "."
    )
  )
}
