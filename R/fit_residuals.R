#' @rdname predict.interpolasso_fit
#' @export
residuals.interpolasso_fit <- function(object, s = NULL, ..., type = "response", gamma = 1) {
  check_no_dots(...)
  family <- fit_family(check_format(object))
  type <- check_choice(type, "type", residual_types(family))
  eta <- training_scores(object, s, "`residuals()`", gamma)
  find <- if (family$name == "cox") cox_residuals else row_residuals
  stats::naresid(object$na.action, find(eta, object$data, family, type))
}

residual_types <- function(family) {
  if (family$name == "cox") {
    return(c("response", "martingale", "deviance"))
  }
  c("response", "pearson", if (!is.null(family$unit_deviance)) "deviance")
}

row_residuals <- function(eta, rows, family, type) {
  y <- c(rows$y)
  mu <- family$mean(eta, family)
  switch(type,
    response = y - mu,
    pearson = (y - mu) * sqrt(weights_of(rows) / family$variance(mu, family)),
    deviance = sign(y - mu) * sqrt(weights_of(rows) * pmax(family$unit_deviance(y, mu, family), 0))
  )
}

# A row's events less those expected are the gradient of the loss over the row's weight.
cox_residuals <- function(eta, rows, family, type) {
  eta[] <- nan_as_na(loss_at(eta, rows, family, gradients = TRUE)$gradient / row_shares(rows))
  if (type != "deviance") {
    return(eta)
  }
  status <- rows$y[, 3]
  sign(eta) * sqrt(pmax(2 * (y_log_ratio(status, pmax(status - eta, 0)) - eta), 0))
}

row_shares <- function(rows) proportions(relative_weights(weights_of(rows)))

loss_at <- function(eta, rows, family, gradients = FALSE) {
  spec <- family$spec(family, rows)
  call_core(loss_at_cpp(family$core_y(rows), spec, row_shares(rows), eta, gradients))
}

#' @rdname predict.interpolasso_fit
#' @importFrom stats deviance
#' @export
deviance.interpolasso_fit <- function(object, s = NULL, ..., gamma = 1) {
  check_no_dots(...)
  if (inherits(check_format(object), "max_margin")) abort_input("A classifier has no deviance.")
  gamma <- check_gamma(object, gamma)
  # Huge weights can make the null deviance overflow where a fit's own does not.
  is_stored <- is_path(object) && is.null(s) && gamma == 1 &&
    (is.finite(object$nulldev) || is.null(object[["data"]]))
  if (is_stored) {
    return(path_deviance(object))
  }
  solution_deviance(object, solutions(object, s, gamma), s, gamma)
}

path_deviance <- function(fit) ifelse(fit$dev.ratio < 1, (1 - fit$dev.ratio) * fit$nulldev, 0)

# `found` is solutions(fit, s, gamma).
solution_deviance <- function(fit, found, s, gamma) {
  stream <- fit[["stream"]]
  if (is_path(fit) && !is.null(stream)) {
    return(stream$summary$weight * mean_squared_error(found, stream_rows(stream, fit$layout)))
  }
  if (is_path(fit) && is.null(fit[["data"]]) && gamma %in% 0:1) {
    # solutions() has refused any `s` off the grid.
    grid <- fit_overview(fit)$table[[1]]
    at <- vapply(unname(s %||% grid), function(at) which.min(abs(grid - at)), 0L)
    return(path_deviance(if (gamma == 1) fit else fit$relaxed)[at])
  }
  rows <- fit_data(fit, "`deviance()`")
  eta <- linear_predictors(fit, found, rows$x, rows$offset)
  family <- fit_family(fit)
  if (family$name == "gaussian") {
    return(unname(colSums(weights_of(rows) * (rows$y - as.matrix(eta))^2)))
  }
  loss_at(eta, rows, family)$mean_deviance * deviance_unit(family) * sum(weights_of(rows))
}
