# The result of cross-validation, in glmnet's shapes.

# `found` is from cross_validate(), and `extras` is a list of further fields.
new_cv_lasso <- function(found, rule, call, extras = NULL) {
  fit <- found$fit
  chosen <- candidate_positions(best_candidates(found$errors, rule, gamma = 1), rule)$lambda
  structure(c(
    error_fields(1, found, rule), list(call = call, name = rule$measure$title, glmnet.fit = fit),
    extras, stats::setNames(as.list(fit$lambda[chosen]), c("lambda.min", "lambda.1se")),
    list(index = matrix(chosen, dimnames = list(c("min", "1se"), "Lambda"))),
    if (!is.null(rule$offered)) list(relaxed = relaxed_fields(found, rule)),
    list(format_version = format_version)
  ), class = c("cv_lasso", glmnet_like))
}

candidate_positions <- function(places, rule) {
  at <- arrayInd(places, c(length(rule$gamma), max(places)))
  list(gamma = rule$gamma[at[, 1]], lambda = at[, 2])
}

error_fields <- function(gamma, found, rule) {
  fit <- found$fit
  cvm <- found$errors$cvm[rule$gamma == gamma]
  cvsd <- found$errors$cvsd[rule$gamma == gamma]
  list(
    lambda = fit$lambda, cvm = cvm, cvsd = cvsd, cvup = cvm + cvsd, cvlo = cvm - cvsd,
    nzero = stats::setNames(fit$df, step_labels(length(cvm)))
  )
}

by_gamma <- function(gamma, result, ...) {
  stats::setNames(lapply(gamma, result, ...), paste0("g:", gamma))
}

relaxed_fields <- function(found, rule) {
  chosen <- candidate_positions(best_candidates(found$errors, rule), rule)
  pair <- function(name, values) {
    stats::setNames(list(values[1], values[2]), paste0(name, c(".min", ".1se")))
  }
  index <- cbind(Lambda = chosen$lambda, Gamma = match(chosen$gamma, rule$offered))
  c(
    list(statlist = by_gamma(rule$offered, error_fields, found, rule), gamma = rule$offered),
    pair("lambda", found$fit$lambda[chosen$lambda]), pair("gamma", chosen$gamma),
    pair("nzero", error_fields(1, found, rule)$nzero[chosen$lambda]),
    list(index = `rownames<-`(index, c("min", "1se")))
  )
}

# The field `fit.preval`, from a matrix that has K columns for each candidate.
prevalidated <- function(predictions, fit, rule) {
  family <- fit_family(fit)
  count <- predictor_count(family)
  labels <- step_labels(length(fit$lambda))
  at_gamma <- function(gamma) {
    own <- predictions
    if (length(rule$gamma) > 1) own <- own[, rep(rule$gamma == gamma, each = count), drop = FALSE]
    if (family$several) dim(own) <- c(nrow(own), count, length(labels))
    classes <- if (family$several) list(family$classnames)
    dimnames(own) <- c(list(rownames(predictions)), classes, list(labels))
    # glmnet::confusion.glmnet() labels its predictions by this.
    attr(own, "classnames") <- fit[["classnames"]]
    own
  }
  if (is.null(rule$offered)) at_gamma(1) else by_gamma(rev(rule$gamma), at_gamma)
}
