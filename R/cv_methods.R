#' Use a cross-validated Lasso
#'
#' These methods apply the fit to all rows, `glmnet.fit`, at the chosen lambda and gamma. The plot
#' shows the held-out score with one standard error either side, and marks `lambda.min` and
#' `lambda.1se`. For a relaxed fit it has a curve for each gamma, and the band of `gamma.min`.
#'
#' @param object,x A result of [cv_lasso()].
#' @param newx New rows, as in [predict.interpolasso_fit()].
#' @param s `"lambda.1se"`, `"lambda.min"`, or a numeric vector of values of lambda. For a relaxed
#'   fit the names refer to its field `relaxed`.
#' @param gamma For a relaxed fit, `"gamma.1se"`, `"gamma.min"` or a number from 0 to 1. The default
#'   is `"gamma.min"` with `s = "lambda.min"`, and otherwise `"gamma.1se"`.
#' @param sign.lambda -1 plots -log(lambda), as glmnet 5 does, and 1 plots log(lambda).
#' @param se.bands Whether to draw the standard errors.
#' @param digits The number of significant digits.
#' @param ... Passed to the method of the same name for the path, or for `plot()`, graphical
#'   parameters.
#' @return As for the path: see [predict.interpolasso_fit()] and [print.interpolasso_fit()].
#'   `tidy()` gives a tibble of `lambda`, `estimate` (the score), `std.error`, `conf.low`,
#'   `conf.high` and `nzero`, or with `s` the [coefficients there][tidy.interpolasso_fit].
#'   `glance()` gives one of `lambda.min`, `lambda.1se` and `nobs`. For a relaxed fit they add
#'   `gamma`, and `gamma.min` and `gamma.1se`.
#' @examples
#' set.seed(1)
#' cv <- cv_lasso(mpg ~ ., mtcars, nfolds = 5)
#' predict(cv, mtcars[1:3, ], s = "lambda.min")
#' summary(cv)
#' @export
predict.cv_lasso <- function(object, newx = NULL, s = c("lambda.1se", "lambda.min"), ...,
                             gamma = NULL) {
  at_choice(stats::predict, object, s, gamma, newx = newx, ...)
}

# The list that has the chosen values and their `index`.
cv_choices <- function(cv) check_format(cv)[["relaxed"]] %||% cv

# The numbers for which `s` and `gamma` stand.
cv_choice <- function(cv, s, gamma = NULL) {
  choices <- cv_choices(cv)
  at_min <- FALSE
  if (!is.numeric(s)) {
    s <- unlist(choices[check_choice(s, "s", c("lambda.1se", "lambda.min"))])
    at_min <- names(s) == "lambda.min"
  }
  if (!is.null(cv[["relaxed"]]) && !is.numeric(gamma)) {
    name <- gamma %||% if (at_min) "gamma.min" else "gamma.1se"
    gamma <- choices[[check_choice(name, "gamma", c("gamma.1se", "gamma.min"))]]
  }
  list(s = s, gamma = gamma %||% 1)
}

# Calls a method of the fit to all rows. The dots keep the user's arguments from matching these.
at_choice <- function(.method, .cv, .s, .gamma, ...) {
  chosen <- cv_choice(.cv, .s, .gamma)
  .method(.cv$glmnet.fit, s = chosen$s, ..., gamma = chosen$gamma)
}

#' @rdname predict.cv_lasso
#' @export
coef.cv_lasso <- function(object, s = c("lambda.1se", "lambda.min"), ..., gamma = NULL) {
  at_choice(stats::coef, object, s, gamma, ...)
}

#' @rdname predict.cv_lasso
#' @export
fitted.cv_lasso <- function(object, s = c("lambda.1se", "lambda.min"), ..., gamma = NULL) {
  at_choice(stats::fitted, object, s, gamma, ...)
}

#' @rdname predict.cv_lasso
#' @export
residuals.cv_lasso <- function(object, s = c("lambda.1se", "lambda.min"), ..., gamma = NULL) {
  at_choice(stats::residuals, object, s, gamma, ...)
}

#' @rdname predict.cv_lasso
#' @export
deviance.cv_lasso <- function(object, s = c("lambda.1se", "lambda.min"), ..., gamma = NULL) {
  at_choice(stats::deviance, object, s, gamma, ...)
}

#' @export
family.cv_lasso <- function(object, ...) stats::family(object$glmnet.fit, ...)

#' @export
nobs.cv_lasso <- function(object, ...) stats::nobs(object$glmnet.fit, ...)

#' @export
knots.cv_lasso <- function(Fn, ...) { # nolint: object_name_linter. The generic's name.
  stats::knots(Fn$glmnet.fit, ...)
}

#' @export
formula.cv_lasso <- function(x, ...) stats::formula(x$glmnet.fit, ...)

#' @rdname predict.cv_lasso
#' @export
print.cv_lasso <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  check_print_dots(...)
  cat(cv_heading(x), "", paste("Measure:", x$name), sep = "\n")
  print(chosen_table(x), digits = digits, ...)
  writeLines(strwrap(unscored_blends_note(x)))
  invisible(x)
}

# Without this, a gamma of 1 that had no rival would seem to have won.
unscored_blends_note <- function(cv) {
  relaxed <- cv[["relaxed"]]
  if (!any(relaxed$gamma < 1)) {
    return(character())
  }
  lacking <- is.na(relaxed$statlist[[which.min(relaxed$gamma)]]$cvm) & !is.na(cv$cvm)
  chosen <- c("lambda.min", "lambda.1se")[lacking[relaxed$index[, "Lambda"]]]
  paste0(
    "At ", sum(lacking), " of ", count_of(length(lacking), "value"), " of lambda, a fold or the ",
    "fit to all rows has no unpenalised refit, so no gamma below 1 was scored.",
    if (length(chosen) > 0) paste0(" That includes ", paste(chosen, collapse = " and "), ".")
  )[any(lacking)]
}

chosen_table <- function(cv) {
  choices <- cv_choices(cv)
  at <- choices$index[, "Lambda"]
  blend <- if (!is.null(cv[["relaxed"]])) choices$index[, "Gamma"]
  scores <- error_table(cv)[at + length(cv$lambda) * ((blend %||% 1) - 1), ]
  columns <- list(
    Gamma = scores[["gamma"]], Lambda = scores$lambda, Index = unname(at),
    Measure = scores$estimate, SE = scores$std.error, Nonzero = scores$nzero
  )
  data.frame(columns[lengths(columns) > 0], row.names = c("min", "1se"))
}

# A row for each lambda, and in a relaxed fit for each gamma in turn.
error_table <- function(cv) {
  relaxed <- check_format(cv)[["relaxed"]]
  fields <- c(
    lambda = "lambda", estimate = "cvm", std.error = "cvsd", conf.low = "cvlo", conf.high = "cvup",
    nzero = "nzero"
  )
  columns <- lapply(fields, function(field) {
    unlist(lapply(relaxed$statlist %||% list(cv), `[[`, field), use.names = FALSE)
  })
  blends <- if (!is.null(relaxed)) list(gamma = rep(relaxed$gamma, each = length(cv$lambda)))
  as_table(c(blends, columns))
}

cv_heading <- function(cv) {
  check_format(cv)
  fit <- cv$glmnet.fit
  fit$call <- cv$call
  fit_heading(fit, paste0(fit_overview(fit)$title, ", cross-validated"))
}

#' @rdname predict.cv_lasso
#' @export
summary.cv_lasso <- function(object, s = c("lambda.1se", "lambda.min"), ..., gamma = NULL) {
  result <- at_choice(summary, object, s, gamma, ...)
  result$heading <- c(cv_heading(object), strwrap(unscored_blends_note(object)))
  result
}

#' @rdname predict.cv_lasso
#' @exportS3Method generics::tidy
tidy.cv_lasso <- function(x, s = NULL, ..., gamma = NULL) {
  if (!is.null(s)) {
    return(at_choice(tidy.interpolasso_fit, x, s, gamma, ...))
  }
  if (!is.null(gamma)) abort_input("`gamma` needs `s`.")
  check_no_dots(...)
  as_tidy(error_table(x))
}

#' @rdname predict.cv_lasso
#' @exportS3Method generics::glance
glance.cv_lasso <- function(x, ...) {
  check_no_dots(...)
  choices <- cv_choices(x)
  chosen <- intersect(c("lambda.min", "lambda.1se", "gamma.min", "gamma.1se"), names(choices))
  as_tidy(c(choices[chosen], list(nobs = stats::nobs(x))))
}
