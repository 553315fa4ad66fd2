#' The exact Lasso and elastic-net path
#'
#' Solves glmnet's problem at each lambda, for any of its families and any shape and rank of `x`.
#' Every solution is checked against the optimality conditions over all columns. The Gaussian path
#' is exact down to lambda = 0.
#'
#' The Gaussian objective is
#' \deqn{\frac{\sum_i w_i (y_i - a_0 - x_i^T \beta)^2}{2 \sum_i w_i} + \lambda \sum_j v_j
#'   \left(\alpha |s_j \beta_j| + \frac{1 - \alpha}{2 s_y} (s_j \beta_j)^2\right),}{
#'   sum(w (y - a0 - x beta)^2) / (2 sum(w)) +
#'   lambda sum(v (alpha |s beta| + (1 - alpha) (s beta)^2 / (2 s_y))),}
#' where \eqn{v_j} is the penalty factor, \eqn{s_j} is the standard deviation of column j (1 with
#' `standardize = FALSE`), and \eqn{s_y} is that of `y - offset` (its root mean square without an
#' intercept). As in glmnet, variances are weighted and divide by n, columns are divided by their
#' centred standard deviation even without an intercept, and the intercept is never penalised.
#'
#' At lambda = 0 the fit is the endpoint of the path: the least-squares solution of least penalty,
#' at the numerical rank that [min_norm()] defines. With `alpha = 1` the earliest of duplicate
#' columns takes the weight.
#'
#' A column that is constant, to within four rounding errors of its mean, gets 0 where there is an
#' intercept. Without one, standardising leaves it unpenalised, since its standard deviation is 0.
#' So a column of ones then acts as the intercept.
#'
#' @section Families:
#' For another family, half the mean deviance replaces the first term, and \eqn{s_y} is 1.
#'
#' | `family` | `y` |
#' |---|---|
#' | `"gaussian"`, [huber_family()] | A numeric vector |
#' | `"binomial"` | A vector of two classes, or two columns of counts or proportions |
#' | `"poisson"` | A numeric vector, each at least 0 |
#' | `"multinomial"` | A vector of K classes, or K columns of counts or proportions |
#' | `"mgaussian"` | A numeric matrix with a column for each of K responses |
#' | `"cox"` | `Surv(time, status)`, `Surv(start, stop, status)`, or columns with those names |
#' | A [stats::family] object | As in [stats::glm()] |
#'
#' Classes may be a factor, text, numbers or logical values, and levels that no row has are dropped.
#' A row's total count multiplies its weight. `"binomial"` models the second class or column, as
#' glmnet does, while `binomial()` models the first column, as `glm()` does. A multinomial fit's
#' intercepts sum to 0.
#'
#' Cox's model has no intercept. Strata come from `strata()` in a [formula][formulas], or from
#' `glmnet::stratifySurv()`. Times that differ only by rounding are tied, as in `survival::coxph()`:
#' two neighbours count as one if their gap is at most 1e-10 of their size. Unlike `coxph()`'s, this
#' rule keeps apart times that are very short, or that span many orders of magnitude.
#'
#' R's own family objects and links, [stats::power()] and `MASS::negative.binomial()` run in
#' compiled code, and the fit stores only their names and parameters. Any other object, or one whose
#' functions have been changed, is called in R. It is stored whole, with the values that the
#' variables named in its code have at the time of the fit. Its functions must treat each value on
#' its own, so a link cannot hold an exposure for each row. mgcv's extended and general families are
#' refused. As in glmnet, `gaussian()` differs from `"gaussian"` in that \eqn{s_y} is 1.
#'
#' Some links, such as that of `poisson("identity")`, let a mean reach the edge of its valid range.
#' The default grid ends there, with a warning of class `interpolasso_edge_warning`. A given lambda
#' past the edge is an error. Likewise, where the likelihood has no maximum, `lambda.min.ratio = 0`
#' gives the path without its 0, and a warning of class `interpolasso_separation_warning`.
#'
#' At lambda = 0 the fit is the unpenalised one. Where that does not exist, as when the classes can
#' be separated, it is an error: see [max_margin()]. [knots()][knots.lasso_path], [row_stream()],
#' [estimate_risk()] and [error_curve()] need the Gaussian family.
#'
#' @section Groups:
#' With `group`, the columns of a group g enter and leave together. The penalty is
#' \deqn{\lambda \sum_g v_g \left(\alpha \sqrt{|g|} \|s \beta_g\|_2 +
#'   \frac{1 - \alpha}{2 s_y} \|s \beta_g\|_2^2\right),}{
#'   lambda sum(v (alpha sqrt(|g|) ||s beta_g|| + (1 - alpha) ||s beta_g||^2 / (2 s_y))),}
#' where |g| is the number of its columns that are not excluded. In an `"mgaussian"` or grouped
#' multinomial fit, the norm runs over all responses or classes. An ungrouped multinomial has one
#' norm for each class.
#'
#' `penalty.factor` must be the same for all the columns of a group that are not excluded. It may
#' have one value for each group, named by its label. Those names can be left out where the labels
#' first appear in sorted order, and with `"terms"`.
#'
#' @section Relaxed fits:
#' With `relax = TRUE`, each solution also has a refit: the unpenalised fit, within the limits, on
#' the columns that are nonzero in any class. The methods' argument `gamma` blends the two. There is
#' no refit where those columns separate the data or outnumber the rows, and `print()` counts such
#' solutions.
#'
#' @section Names on factors and limits:
#' Names on `penalty.factor`, `lower.limits`, `upper.limits` and a logical `exclude` are matched to
#' the columns, or with a [formula][formulas] to its terms too. Columns that are not named keep the
#' default, so `upper.limits = c(wt = 0)` limits only `wt`. An unknown name is an error, but a
#' vector of length p none of whose names is known is taken in order. A variable of `data` that the
#' formula leaves out counts as known, and so in [add_columns()] does a column that the fit has.
#'
#' @section Sparse and large data:
#' The Lasso is solved exactly, by pivoting, which needs memory for half the square of the support.
#' The elastic net, ridge and large sparse designs take iterative steps under the same certificate,
#' so there a larger `tol` saves time.
#'
#' A path on data with many more rows than columns, sparse or dense, is usually solved and certified
#' on the data's cross products. Four solutions, the last among them, are then confirmed on the rows
#' themselves. From the last one that holds, the rest of the path is solved on the rows.
#'
#' A sparse `x` is not made dense. A `big.matrix` of any type, or its descriptor, is read in place
#' unless it was made with `shared = FALSE`, in which case it is copied. The fit refers to its
#' backing file by name, also after [readRDS()], so a change to the file is an error: see
#' [changing_data].
#'
#' @section Other arguments of glmnet:
#' `pmax` ends the path before more than that many columns have ever been nonzero. With
#' `relax = TRUE`, a solution with more than `maxp` nonzero columns gets no refit. Unlike in glmnet,
#' the default is no limit. `thresh`, `maxit`, `type.gaussian`, `type.logistic`, `trace.it` and the
#' relaxed fit's `path` steer only glmnet's solver, so they are accepted and change nothing. The
#' same goes for the entries of `control`, except `dfmax` and `pmax`. See
#' `vignette("glmnet", "interpolasso")`.
#'
#' @param x A numeric matrix with n rows and p columns, a data frame of numbers, a sparse matrix of
#'   the Matrix package, or a `bigmemory::big.matrix`.
#' @param y A numeric vector of length n, or for [lasso_path()] and [cv_lasso()] any response of the
#'   `family` with n rows.
#' @param lambda A numeric vector of penalties, each at least 0. It is sorted to decrease. The
#'   default is glmnet's grid, from the smallest lambda at which every penalised coefficient is 0,
#'   given the limits.
#' @param nlambda The length of the default grid.
#' @param lambda.min.ratio The ratio of the default grid's last value to its first: 0.01 if n < p,
#'   and otherwise 1e-4. 0 gives a grid down to 1e-4 whose last value is 0.
#' @param alpha A number from 0 (ridge) to 1 (Lasso).
#' @param weights A numeric vector of length n, each at least 0.
#' @param offset A numeric vector of length n, which is added to the linear predictor. With K
#'   classes of a multinomial or K responses, an n by K matrix.
#' @param penalty.factor A numeric vector of length p, or a named one (see below). 0 leaves a column
#'   unpenalised, and `Inf` excludes it. The factors are rescaled to sum to p, each excluded column
#'   counting as 1.
#' @param exclude The positions or names of columns to leave out, a logical vector, or a
#'   `function(x, y, weights, ...)` that returns them.
#' @param lower.limits,upper.limits Bounds on the coefficients, on their original scale: one number,
#'   a vector of length p or a named one, with `lower.limits <= 0 <= upper.limits`.
#' @param dfmax A count. The path ends after the first lambda with more nonzero coefficients.
#' @param standardize Whether the penalty applies to columns of unit variance. Coefficients are
#'   always on the original scale.
#' @param intercept Whether to fit an intercept. A formula decides this itself.
#' @param tol The largest violation of the optimality conditions that is allowed, as a share of
#'   each column's own penalty. Only rounding error can exceed it: see [interpolasso-limits].
#' @param threads The number of threads.
#' @param keep.data Whether the fit refers to its data, which takes no copy. Without them it serves
#'   only its own grid, and cannot be updated.
#' @param family The name of a family in the table below, a [stats::family] object, a function that
#'   makes one or the name of one of R's, or [huber_family()]. As in glmnet, it may be the third
#'   argument without a name.
#' @param relax Whether to refit each solution without its penalty.
#' @param group A vector of p labels of any type, in any order, or `"terms"` to group the columns of
#'   each term of a formula. With names, it labels those columns or terms and leaves the rest alone.
#' @param type.multinomial `"ungrouped"`, or `"grouped"` for a column to enter all classes together.
#' @param standardize.response For `"mgaussian"`, whether each response counts in units of its
#'   standard deviation. Coefficients are always on the original scale, and deviances are multiplied
#'   by the responses' mean variance.
#' @param cox.ties For `"cox"`, the rule for tied times: `"efron"`, as in `survival::coxph()`, or
#'   `"breslow"`, which is glmnet's default.
#' @param formula,data A model formula and a data frame. See [formulas].
#' @param ... Other arguments of glmnet, as below. With a formula, the arguments of the default
#'   method and those in [formulas]. An unknown argument is an error.
#' @return A list of class `"lasso_path"`, with glmnet's fields and a certificate:
#'
#'   * `lambda`, `a0`, `df` and `dev.ratio`: for each solution, its penalty, intercept, number of
#'     nonzero coefficients and share of the null deviance explained.
#'   * `beta`: a sparse p by `length(lambda)` matrix of coefficients.
#'   * `nulldev` and `nobs`: the null deviance and n.
#'   * `mean_square`: for each solution, the deviance over the sum of the weights. For squared loss
#'     that is the weighted mean of the squared residuals.
#'   * `kkt`: for each solution, the largest violation of the optimality conditions of the centred,
#'     scaled problem. Each column's is divided by its own penalty, lambda times its factor, or if
#'     it has none by the smallest positive one. At lambda = 0 it comes from the dual certificate.
#'   * `rank`: where `lambda` has 0, the numerical rank, without the intercept.
#'   * `work`: the engines that ran: see [interpolasso-package].
#'   * `classnames`: the classes of a binomial or multinomial fit.
#'   * `relaxed`: with `relax = TRUE`, the refits as a path without data. It has every lambda, with
#'     `NA` where there is no refit.
#'
#'   With K classes of a multinomial or K responses, `a0` is a K by `length(lambda)` matrix and
#'   `beta` a list of K matrices. `dfmat` counts the nonzeros of each, and `df` the columns that are
#'   nonzero in any. In Cox's model `a0` is `NULL`.
#' @seealso [predict.interpolasso_fit()], [knots.lasso_path()], [plot.lasso_path()], [cv_lasso()],
#'   [add_rows()]
#' @examples
#' x <- as.matrix(mtcars[-1])
#' fit <- lasso_path(x, mtcars$mpg)
#' fit
#' coef(fit, s = c(1, 0.1, 0))
#' plot(fit, label = TRUE)
#'
#' lasso_path(mpg ~ wt * hp + factor(cyl), mtcars, alpha = 0.5, lambda = c(1, 0.1))
#'
#' lasso_path(x[, -8], mtcars$am, "binomial", relax = TRUE)
#' lasso_path(breaks ~ wool * tension, warpbreaks, family = "poisson", group = "terms")
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' library(survival)
#' lasso_path(Surv(time, status) ~ karno + age + strata(celltype), veteran, family = "cox")
#' @export
lasso_path <- function(x, ...) UseMethod("lasso_path", leading_argument(x, ...))

#' @rdname lasso_path
#' @export
lasso_path.default <- function(x, y, lambda = NULL, nlambda = 100, lambda.min.ratio = NULL,
                               alpha = 1, weights = NULL, offset = NULL, penalty.factor = NULL,
                               exclude = NULL, lower.limits = -Inf, upper.limits = Inf,
                               dfmax = NULL, standardize = TRUE, intercept = TRUE, tol = 1e-8,
                               threads = getOption("interpolasso.threads", 1), keep.data = TRUE,
                               ..., family = "gaussian", relax = FALSE, group = NULL,
                               type.multinomial = "ungrouped", standardize.response = FALSE,
                               cox.ties = "efron") {
  slot <- if (nargs() > 2) misplaced_family(sys.call(), parent.frame(), environment())
  if (!is.null(slot)) {
    family <- get(slot)
    assign(slot, eval(formals(lasso_path.default)[[slot]]))
  }
  # The calls that earlier releases stored have this.
  if (identical(lambda, "gaussian")) lambda <- NULL
  glmnet <- if (...length() > 0) glmnet_arguments(...)
  family <- as_family(family, type.multinomial, standardize.response, cox.ties)
  input <- fit_input(x, y, weights, offset, intercept, family = family)
  if (!missing(intercept)) check_intercept_applies(intercept, input)
  settings <- lasso_settings(
    input, alpha, penalty.factor, exclude, lower.limits, upper.limits, tol, group, y
  )
  settings <- c(settings, relax_settings(relax, glmnet$maxp, glmnet$path))
  grid <- lasso_grid(lambda, nlambda, lambda.min.ratio, dfmax %||% glmnet$dfmax, glmnet$pmax)
  standardize <- check_flag(standardize, "standardize")
  keep_data <- check_flag(keep.data, "keep.data")
  settings$dfmax <- grid$dfmax
  settings$pmax <- grid$pmax

  solved <- solve_lasso(input, settings, standardize, grid, threads)
  if (!is.null(grid$pmax)) solved <- within_pmax(solved, grid$pmax, input$p)
  fit <- new_lasso_path(solved, input, settings, standardize, match.call(), keep_data)
  if (!is.null(slot)) fit$call <- with_named_family(fit$call, slot)
  with_refits(fit, solved, input, threads)
}

# The settings' defaults are stated once, in that signature, where the manual shows them.
lasso_defaults <- lapply(
  formals(lasso_path.default)[c("nlambda", "alpha", "lower.limits", "upper.limits", "tol")], eval
)

# What each column has where a setting is NULL.
column_defaults <- c(
  penalty_factor = 1, lower_limits = lasso_defaults$lower.limits,
  upper_limits = lasso_defaults$upper.limits
)

#' @rdname lasso_path
#' @export
lasso_path.formula <- function(formula, data = NULL, ...) {
  fit_formula(lasso_path.default, formula, data, ...)
}

# A relaxed fit then goes through with_refits().
new_lasso_path <- function(solved, input, settings, standardize, call, keep_data = TRUE) {
  family <- input$family %||% families$gaussian
  fields <- c(
    coefficient_fields(solved, input$layout, family), list(lambda = solved$lambda),
    deviance_fields(solved$mean_square, solved$null_mean_square, input),
    solved[c("mean_square", "kkt", "work")],
    list(settings = settings, family = stored_family(family))
  )
  if (!is.null(family$classify)) fields$classnames <- family[["classnames"]]
  if (family$name == "multinomial") fields$grouped <- joins_predictors(family)
  if (any(solved$lambda == 0)) fields$rank <- solved$rank
  class <- c("lasso_path", "interpolasso_path", glmnet_like)
  new_fit(fields, class, input, call, standardize, keep_data)
}

# A class with no methods. glmnet's assess.glmnet(), confusion.glmnet() and roc.glmnet() take any
# object that has "glmnet" in the name of a class, and then need only predict() and family().
glmnet_like <- "glmnet_like"

#' @export
fit_overview.lasso_path <- function(fit) {
  settings <- fit$settings
  alpha <- settings$alpha
  title <- paste0(
    if (is_relaxed(fit)) "relaxed ", if (isTRUE(settings[["refits"]])) "refits of a ",
    if (has_groups(settings)) "group ",
    if (alpha == 1) "Lasso path" else paste("elastic-net path with alpha =", format(alpha))
  )
  substr(title, 1, 1) <- toupper(substr(title, 1, 1))
  table <- c(
    fit[c("lambda", "df")], if (has_groups(settings)) list(groups = active_groups(fit)),
    fit["dev.ratio"], if (is_relaxed(fit)) list(dev.relaxed = fit$relaxed$dev.ratio), fit["kkt"]
  )
  list(title = title, table = list2DF(table), notes = refit_note(fit))
}

#' @export
solve_at.lasso_path <- function(fit, s) path_solutions(path_at(fit, s), fit)

# The path of the solutions at `s`, in that order.
path_at <- function(fit, s) {
  path <- stored_path(fit)
  at <- grid_positions(fit, s)
  if (anyNA(at)) {
    lambda <- sort(unique(s[is.na(at)]), decreasing = TRUE)
    input <- stored_input(fit, "A value of `s` off the grid")
    grid <- list(lambda = lambda, start = warm_start(fit, lambda[1]))
    path <- join_paths(path, solve_lasso(input, fit$settings, fit$standardize, grid))
    at[is.na(at)] <- length(fit$lambda) + match(s[is.na(at)], lambda)
  }
  select_solutions(path, at)
}
