#' Survival curves of a Cox path
#'
#' A method of `survival::survfit()`. It solves the fit at `s`, and estimates the baseline hazard
#' from the fit's own rows, with their weights, offsets, strata and rule for ties. The curves are
#' those of a `survival::coxph()` fit that had these coefficients. They have no standard errors,
#' since those of a penalised fit are not known.
#'
#' @param formula A result of [lasso_path()] or [cv_lasso()] with `family = "cox"`. The name is the
#'   generic's.
#' @param s A numeric vector of values of lambda, by default a path's whole grid. For a result of
#'   [cv_lasso()], also `"lambda.1se"`, the default, or `"lambda.min"`.
#' @param newx,newdata A matrix or data frame of m new rows, as in [predict.interpolasso_fit()].
#'   Without either, the curve is that of the weighted mean of the fit's linear predictor, so every
#'   column is at its mean. `coxph()` holds a column of 0s and 1s, such as a factor's, at 0 instead.
#'   With such columns, the two agree only if both are given new rows.
#' @param newoffset Where the fit had an `offset` argument, a numeric vector of length m.
#' @param newstrata For a fit with strata, a vector of m labels. A formula fit reads them from the
#'   new data if they are there. Without labels, each row has a curve in every stratum.
#' @param gamma For a relaxed fit, one number from 0 to 1. For a result of [cv_lasso()] the default
#'   is as in [predict.cv_lasso()].
#' @param x,y,weights,offset The fit's own data, as glmnet needs them. Only a fit with
#'   `keep.data = FALSE` needs them here. It is an error if they are not the fit's.
#' @param se.fit Must be `FALSE`.
#' @param id For covariates that change over time, a vector of m labels, which may be named among
#'   the columns of `newdata`. The rows with one label are the spells of one subject, and give one
#'   curve. It needs a formula with `Surv(start, stop, status)`, and its variables in `newdata`.
#' @param ... For a path, `stype`, `ctype`, `censor` and `start.time`, as in
#'   `survival::survfit.coxph()`. For a result of [cv_lasso()], the arguments above too.
#' @return An object of class `"survfit"`, or a list of them for several values of `s`.
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' library(survival)
#' fit <- lasso_path(Surv(time, status) ~ karno + age + celltype, veteran, family = "cox")
#' curves <- survfit(fit, s = 0.05, newdata = veteran[c(1, 50), ])
#' summary(curves, times = c(30, 180))
#' plot(curves, col = 1:2)
#' @exportS3Method survival::survfit
survfit.lasso_path <- function(formula, s = NULL, newx = NULL, newdata = NULL, newoffset = NULL,
                               newstrata = NULL, gamma = 1, x = NULL, y = NULL, weights = NULL,
                               offset = NULL, se.fit = FALSE, id = NULL, ...) {
  check_dots_among(c("stype", "ctype", "censor", "start.time"), ...)
  fit <- check_format(formula)
  family <- fit_family(fit)
  if (family$name != "cox") {
    abort_input("`survfit()` needs `family = \"cox\"`, but it is ", family$title(family), ".")
  }
  if (check_flag(se.fit, "se.fit")) {
    abort_input("`se.fit` must be FALSE, since a penalised fit has no standard errors.")
  }
  rows <- baseline_rows(fit, x, y, weights, offset)
  found <- solutions(fit, s, gamma)
  if (anyNA(found$beta@x)) abort_input("Give an `s` at which there is a relaxed fit.")
  eta <- linear_predictors(fit, found, rows$x, rows$offset)
  new <- curve_rows(fit, found, newx, newdata, newoffset, newstrata)
  id <- row_argument(substitute(id), id, newdata %||% newx, parent.frame())
  spells <- if (!is.null(id)) subject_spells(fit, rows, new, newdata %||% newx, id)
  call <- match.call()
  call[[1]] <- quote(survfit)
  curves <- lapply(seq_len(ncol(eta)), function(l) {
    own <- data.frame(eta = new$eta[, l] %||% sum(row_shares(rows) * eta[, l]))
    row.names(own) <- if (!is.null(rownames(new$eta))) make.unique(rownames(new$eta))
    own$stratum <- new$stratum
    model <- fixed_cox_model(eta[, l], rows, family)
    own[names(spells)] <- spells
    curve <- with_input_errors(context = "`survfit()` failed", if (is.null(spells)) {
      survival::survfit(model, newdata = own, se.fit = FALSE, ...)
    } else {
      survival::survfit(model, newdata = own, se.fit = FALSE, id = id, ...)
    })
    curve$call <- call
    curve
  })
  if (length(curves) == 1) curves[[1]] else curves
}

#' @rdname survfit.lasso_path
#' @exportS3Method survival::survfit
survfit.cv_lasso <- function(formula, s = c("lambda.1se", "lambda.min"), ..., gamma = NULL,
                             newdata = NULL, id = NULL) {
  id <- row_argument(substitute(id), id, newdata, parent.frame())
  # By value, since the method would look for a name among the columns of `newdata`.
  method <- function(...) eval(bquote(survfit.lasso_path(..., newdata = newdata, id = .(id))))
  curves <- at_choice(method, formula, s, gamma, ...)
  call <- match.call()
  call[[1]] <- quote(survfit)
  with_call <- function(curve) `[[<-`(curve, "call", call)
  if (inherits(curves, "survfit")) with_call(curves) else lapply(curves, with_call)
}

# The rows that the fit was made from.
baseline_rows <- function(fit, x, y, weights, offset) {
  if (!is.null(fit[["data"]]) || is.null(x %||% y)) {
    check_glmnet_dots(fit, TRUE, x = x, y = y, weights = weights, offset = offset)
    return(fit_data(fit, "`survfit()` without `x` and `y`"))
  }
  if (is.null(x) || is.null(y)) abort_input("Give both `x` and `y`.")
  rows <- more_rows(fit$layout, x, y, weights, offset, family = fit_family(fit))
  last <- length(fit$lambda)
  eta <- linear_predictors(fit, solutions(fit, fit$lambda[last]), rows$x, rows$offset)
  if (!isTRUE(all.equal(loss_at(eta, rows, rows$family)$mean_deviance, fit$mean_square[last]))) {
    abort_input("`x`, `y`, `weights` and `offset` must be the fit's own, but they differ.")
  }
  rows
}

# The linear predictors `eta` of the new rows and any `stratum`, or NULL if there are none.
curve_rows <- function(fit, found, newx, newdata, newoffset, newstrata) {
  if (!is.null(newx) && !is.null(newdata)) abort_input("Give `newx` or `newdata`, not both.")
  given <- newx %||% newdata
  if (is.null(given)) {
    if (!is.null(newoffset %||% newstrata)) abort_input("`newoffset` and `newstrata` need `newx`.")
    return(NULL)
  }
  name <- if (is.null(newx)) "newdata" else "newx"
  new <- new_columns(fit$layout, given, name)
  offset <- new_offset(fit, new, newoffset, name)
  eta <- linear_predictors(fit, found, new$x, offset, new$columns, dimnames(new$x)[[1]])
  if (nrow(eta) == 0) abort_input("`", name, "` has no rows.")
  if (!all(is.finite(eta))) refuse_row(rowSums(eta), name, which(!is.finite(rowSums(eta)))[1])
  list(eta = eta, stratum = new_strata(fit, newstrata, given, nrow(eta), name))
}

# The columns `y` and `id` by which survival joins the `new` rows into subjects.
subject_spells <- function(fit, rows, new, data, id) {
  model <- fit$layout$model
  if (is.null(model) || !is.list(data) || all(rows$y[, 1] == -Inf)) {
    abort_input("`id` needs `newdata`, and a formula fit to `Surv(start, stop, status)`.")
  }
  count <- nrow(new$eta)
  id <- one_per_row(id, "id", count, "newdata")
  if (anyNA(id)) refuse_value(NA, "id", which(is.na(id))[1])
  y <- new_frame(model, data, "newdata", response = TRUE)$core[[1]]
  times <- as_row_matrix(survival_columns(y)[, 1:2, drop = FALSE], "newdata", count)
  list(y = survival::Surv(times[, 1], times[, 2], double(count)), id = id)
}

# A factor of the fit's strata, or NULL if neither the `labels` nor the `data` tell them.
new_strata <- function(fit, labels, data, n, rows_of) {
  model <- fit$layout$model
  if (is.null(labels) && is.list(data) && all(all.vars(model[["strata"]]) %in% names(data))) {
    labels <- formula_strata(model, data, rows_of)
  }
  if (is.null(labels)) {
    return(NULL)
  }
  strata <- fit$family[["strata"]] %||% abort_input("`newstrata` was given, but the fit has none.")
  labels <- label_text(one_per_row(labels, "newstrata", n, rows_of))
  unknown <- setdiff(labels, strata)
  if (length(unknown) > 0) {
    abort_input("`newstrata` or `", rows_of, "` has the unknown stratum ", quote_some(unknown), ".")
  }
  factor(labels, strata)
}

# A coxph() fit whose one covariate is `eta`, with its coefficient held at 1.
fixed_cox_model <- function(eta, rows, family) {
  y <- family$core_y(rows)
  data <- data.frame(eta = unname(eta), weight = weights_of(rows))
  data$y <- if (all(y[, 1] == -Inf)) {
    survival::Surv(y[, 2], y[, 3])
  } else {
    first <- min(y[is.finite(y[, 1]), 1], y[, 2])
    survival::Surv(pmax(y[, 1], first - abs(first) - 1), y[, 2], y[, 3])
  }
  formula <- y ~ eta
  if (family$stratified) {
    data$stratum <- factor(family$strata[y[, 4]], family$strata)
    formula <- y ~ eta + strata(stratum)
  }
  environment(formula) <- asNamespace("survival")
  do.call(survival::coxph, list(
    formula, droplevels(data[data$weight > 0, ]),
    weights = quote(weight), init = 1, ties = cox_ties(family), robust = FALSE, model = TRUE,
    control = survival::coxph.control(iter.max = 0, timefix = FALSE)
  ))
}
