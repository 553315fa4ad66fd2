# A user's own family object, whose functions the core calls in R.

# What a family holds of such an object.
own_fields <- function(object) {
  # As a function's body, `initialize` has its variables frozen with the others.
  initialize <- function(y, nobs, weights, family, offset, etastart, start, mustart) NULL
  if (!is.null(object[["initialize"]])) {
    body(initialize) <- as.call(c(quote(`{`), as.expression(object[["initialize"]])))
  }
  environment(initialize) <- new.env(parent = asNamespace("stats"))
  frozen(list(own = object, initialize = initialize))
}

# The result of a call to one of its functions, on values that may lie outside its domain.
quiet_values <- function(call) {
  with_input_errors(suppressWarnings(as.double(call)), "`family` failed")
}

# The core passes any number of rows in any order, and R would recycle a result of another length.
check_own_functions <- function(object, y) {
  check <- function(name, values, call = object[[name]]) {
    together <- quiet_values(call(values))
    alone <- lapply(values, function(value) quiet_values(call(value)))
    if (any(lengths(alone) != 1) || !isTRUE(all.equal(together, unlist(alone)))) {
      abort_input(
        "The function `", name, "` of `family` must return one number for each value that it is ",
        "given, from that value alone. ",
        if (any(lengths(alone) > 1)) {
          "It cannot hold data for each row, such as an exposure: use `offset` or `weights`."
        } else {
          "Look for max() or min() in place of pmax() or pmin(), or for a constant without rep()."
        }
      )
    }
    together
  }
  mu <- mean(y) + c(0, 0.25, 0.5) * (max(y) - mean(y))
  eta <- check("linkfun", mu)
  check("linkinv", eta)
  check("mu.eta", eta)
  check("variance", mu)
  check("dev.resids", mu, function(mu) {
    object$dev.resids(rep(max(y), length(mu)), mu, rep(1, length(mu)))
  })
}

# A family's `initialize` checks y, and may recode it and the weights.
read_by_initialize <- function(y, n, weights, family) {
  y <- if (NCOL(y) > 1) as_row_matrix(y, "y", n) else as_labels(y, n)
  if (!is.matrix(y) && holds_labels(y, family)) {
    if (isTRUE(family[["has_numbers"]])) abort_input("`y` must be numeric, as it is in the fit.")
    family$levels <- family[["levels"]] %||% used_classes(y)
    y <- factor(family$levels, family$levels)[class_positions(y, family$levels)]
  }
  family$has_numbers <- is.null(family[["levels"]])
  # With `etastart`, no family insists on starting values, which the solver finds for itself.
  scope <- list2env(parent = environment(family$initialize), list(
    y = y, nobs = n, weights = weights %||% rep(1, n), family = family$own, offset = double(n),
    etastart = double(n), start = NULL, mustart = NULL
  ))
  with_input_errors(eval(body(family$initialize), scope), "`y` does not suit `family`")
  if (!is.null(weights) || any(scope$weights != 1)) {
    weights <- as_weights(scope$weights, n, all_zero = TRUE)
  }
  read_numbers(scope$y, n, weights, family)
}

callback_spec <- function(object, y) {
  force(object)
  force(y)
  list(
    loss = "callback",
    evaluate = function(eta, weights, curvature) {
      with_input_errors(evaluate_object(object, y, eta, weights, curvature), "`family` failed")
    },
    start = function(weights) {
      with_input_errors(object$linkfun(sum(weights * y)), "`family` failed")
    }
  )
}

# Rows without weight may lie outside the domain, so the object never sees them.
evaluate_object <- function(object, y, eta, weights, curvature) {
  counts <- weights > 0
  eta <- eta[counts]
  y <- y[counts]
  weights <- weights[counts]
  is_valid <- function(test, values) is.null(test) || isTRUE(all(test(values)))
  if (!is_valid(object[["valideta"]], eta)) {
    return(NULL)
  }
  mu <- object$linkinv(eta)
  if (!all(is.finite(mu)) || !is_valid(object[["validmu"]], mu)) {
    return(NULL)
  }
  slope <- object$mu.eta(eta)
  factor <- weights * slope / object$variance(mu)
  by_row <- function(values) replace(double(length(counts)), counts, values)
  if (curvature) {
    return(by_row(factor * slope))
  }
  value <- sum(object$dev.resids(y, mu, weights)) / 2
  if (is.finite(value) && all(is.finite(factor))) {
    list(value = value, residual = by_row(factor * (y - mu)))
  }
}
