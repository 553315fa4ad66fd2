# Family objects, as for glm(). The family holds the `recipe` of a standard one, or a user's `own`.

glm_family <- function(object) {
  if (inherits(object, c("extended.family", "general.family"))) {
    abort_input(
      "`family` is one of mgcv's extended or general families, whose likelihood only mgcv can ",
      "fit. Use a family that glm() takes, such as `MASS::negative.binomial(theta)`."
    )
  }
  needed <- c("linkfun", "linkinv", "mu.eta", "variance", "dev.resids")
  lacking <- needed[!vapply(needed, function(name) is.function(object[[name]]), NA)]
  if (length(lacking) > 0) abort_input("`family` lacks the function ", quote_some(lacking), ".")
  for (name in c("family", "link")) {
    if (!is.character(object[[name]]) || length(object[[name]]) != 1) object[[name]] <- "unnamed"
  }
  recipe <- standard_recipe(object)
  label <- paste0(object$family, " (", object$link, " link)")
  if (is.null(recipe)) {
    return(c(families$glm, list(label = label), own_fields(object)))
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
  # Only quasi() defines a deviance at 0 for this variance, so its own functions must serve.
  if (family$recipe$family == "quasi" && family$recipe$variance == "mu^2" && any(read$y == 0)) {
    check_range(read$y, read$y < 0, "at least 0", family)
    family <- c(family[names(family) != "recipe"], own_fields(from_recipe(family$recipe)))
    return(read_for_object(y, n, weights, family))
  }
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
    y <- in_class_order(y, rev(family[["classnames"]] %||% classnames), "y")
    read <- as_shares(y, weights, family)
    y <- read$y[, 1]
    weights <- read$weights
  } else if (holds_labels(y <- as_labels(y, n), family)) {
    family$levels <- family[["levels"]] %||% family[["classnames"]] %||% used_classes(y)
    classnames <- c(family$levels[1], paste(family$levels[-1], collapse = " or "))
    y <- class_positions(y, family$levels) > 1
  }
  y <- as_row_values(y, "y", n)
  check_range(y, y < 0 | y > 1, "between 0 and 1", family)
  family$classnames <- family[["classnames"]] %||% classnames
  list(y = y, weights = weights, family = family)
}

# Numbers are shares of successes, unless they could be labels of the factor that the fit has seen
# and would then mean something else.
holds_labels <- function(y, family) {
  levels <- family[["levels"]]
  numbers <- suppressWarnings(as.double(sub("^TRUE$", 1, sub("^FALSE$", 0, levels))))
  !is_numbers(y) || (!all(is.na(numbers)) && !identical(numbers, c(0, 1)))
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
    if (is_binomial_object(family)) check_both_classes(family, rows)
    if (!is.null(family[["own"]])) check_own_functions(family$own, weighted_response(rows))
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
