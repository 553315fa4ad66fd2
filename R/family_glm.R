# Family objects, as for glm(). The family holds the `recipe` of a standard one, or a user's `own`.

glm_family <- function(object) {
  needed <- c("linkfun", "linkinv", "mu.eta", "variance", "dev.resids")
  lacking <- needed[!vapply(needed, function(name) is.function(object[[name]]), NA)]
  if (length(lacking) > 0) abort_input("`family` lacks the function ", quote_some(lacking), ".")
  for (name in c("family", "link")) {
    if (!is.character(object[[name]]) || length(object[[name]]) != 1) object[[name]] <- "unnamed"
  }
  recipe <- standard_recipe(object)
  label <- paste0(object$family, " (", object$link, " link)")
  if (is.null(recipe)) {
    return(c(families$glm, list(label = label, own = object)))
  }
  kind <- if (recipe_spec(recipe)$loss == "squared") families$gaussian else families$glm
  c(kind, list(label = label, recipe = recipe))
}

# NULL for a family that was given by its name.
family_object <- function(family) {
  family[["own"]] %||% if (!is.null(family[["recipe"]])) from_recipe(family$recipe)
}

is_binomial_object <- function(family) {
  identical(family[["recipe"]]$variance, "mu(1-mu)") ||
    isTRUE(family[["own"]]$family %in% c("binomial", "quasibinomial"))
}

read_for_object <- function(y, n, weights, family) {
  if (is_binomial_object(family)) {
    return(read_successes(y, n, weights, family))
  }
  if (!is.null(family[["own"]])) {
    return(read_by_initialize(y, n, weights, family))
  }
  read <- read_numbers(y, n, weights, family)
  if (family$recipe$variance %in% c("mu^2", "mu^3")) {
    check_range(read$y, read$y <= 0, "above 0", family)
  } else if (family$recipe$variance != "constant") {
    check_range(read$y, read$y < 0, "at least 0", family)
  }
  read
}

# As in glm(), the first of two columns has the successes, and a factor's first level the failures.
read_successes <- function(y, n, weights, family) {
  classnames <- if (is.logical(y)) c("FALSE", "TRUE") else c("0", "1")
  if (NCOL(y) > 1) {
    y <- as_row_matrix(y, "y", n)
    if (ncol(y) > 2) abort_input("`y` must have one column or two, not ", ncol(y), ".")
    if (is_unambiguous(colnames(y))) classnames <- rev(colnames(y))
    read <- as_shares(y, weights, family)
    y <- read$y[, 1]
    weights <- read$weights
  } else if (!is_numbers(y <- as_labels(y, n))) {
    family$levels <- family[["levels"]] %||% family[["classnames"]] %||% used_classes(y)
    classnames <- c(family$levels[1], paste(family$levels[-1], collapse = " or "))
    y <- class_positions(y, family$levels) > 1
  }
  y <- as_row_values(y, "y", n)
  check_range(y, y < 0 | y > 1, "between 0 and 1", family)
  family$classnames <- family[["classnames"]] %||% classnames
  list(y = y, weights = weights, family = family)
}

# A family's `initialize` checks y, and may recode it and the weights.
read_by_initialize <- function(y, n, weights, family) {
  y <- if (NCOL(y) > 1) as_row_matrix(y, "y", n) else as_labels(y, n)
  if (is.factor(y) || is.character(y)) {
    family$levels <- family[["levels"]] %||% used_classes(y)
    y <- factor(family$levels, family$levels)[class_positions(y, family$levels)]
  }
  # With `etastart`, no family insists on starting values, which the solver finds for itself.
  scope <- list2env(parent = asNamespace("stats"), list(
    y = y, nobs = n, weights = weights %||% rep(1, n), family = family$own, offset = double(n),
    etastart = double(n), start = NULL, mustart = NULL
  ))
  with_input_errors(eval(family$own[["initialize"]], scope), "`y` does not suit `family`")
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

# A family's functions expect plain vectors, and some fail on empty or missing ones.
elementwise <- function(values, f) {
  known <- !is.na(values)
  if (any(known)) values[known] <- f(values[known], known)
  values
}

object_mean <- function(eta, family) {
  linkinv <- (family[["own"]] %||% recipe_link(family$recipe))$linkinv
  elementwise(eta, function(eta, known) linkinv(eta))
}

families$glm <- define_family(
  "glm", read_for_object,
  settle = function(family, rows) {
    if (is_binomial_object(family)) {
      return(check_both_classes(family, rows))
    }
    is_count <- isTRUE(family[["recipe"]]$variance %in% c("mu", "mu+mu^2/theta"))
    if (is_count) check_some_count(family, rows) else family
  },
  spec = function(family, rows) {
    if (is.null(family[["own"]])) recipe_spec(family$recipe) else callback_spec(family$own, rows$y)
  },
  mean = object_mean, title = function(family) family$label,
  unit_deviance = function(y, mu, family) {
    elementwise(mu, function(mu, known) {
      family_object(family)$dev.resids(rep_len(y, length(known))[known], mu, rep(1, length(mu)))
    })
  },
  variance = function(mu, family) {
    elementwise(mu, function(mu, known) family_object(family)$variance(mu))
  },
  classify = function(eta, family) 1L + (object_mean(eta, family) > 0.5)
)
