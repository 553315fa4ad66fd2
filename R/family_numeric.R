# The families whose responses are plain numbers.

read_numbers <- function(y, n, weights, family) {
  if (is.object(y) || is.character(y)) y <- plain_response(y)
  if (is.matrix(y) && ncol(y) > 1) {
    abort_input(
      "`y` must have one column, not ", ncol(y), ". For several responses, give lasso_path() ",
      "`family = \"mgaussian\"`."
    )
  }
  list(y = as_row_values(y, "y", n), weights = weights, family = family)
}

plain_response <- function(y) {
  if (is.factor(y) || is.character(y)) {
    count <- length(unique(y[!is.na(y)]))
    abort_input(
      "`y` must be numeric, not ", describe(y), ". If it holds classes, give lasso_path() ",
      "`family = \"", if (count > 2) "multinomial" else "binomial", "\"`."
    )
  }
  # As in lm(), a date or a difference of times counts in its own units.
  if (inherits(y, c("difftime", "Date", "POSIXt"))) as.double(y) else y
}

# With a `recipe` it stands for gaussian(), whose ridge term glmnet does not scale.
families$gaussian <- define_family(
  "gaussian", read_numbers,
  spec = function(family, rows) list(loss = "squared"),
  title = function(family) family[["label"]] %||% "gaussian",
  unit_deviance = function(y, mu, family) (y - mu)^2, variance = function(mu, family) 1
)

scales_ridge <- function(family) family$name == "gaussian" && is.null(family[["recipe"]])

families$mgaussian <- define_family(
  "mgaussian",
  read = function(y, n, weights, family) {
    y <- as_row_matrix(y, "y", n)
    family$classnames <- family[["classnames"]] %||% filled_names(y, "y")
    y <- unname(in_class_order(y, family$classnames, "y"))
    list(y = y, weights = weights, family = family)
  },
  settle = function(family, rows) {
    if (isTRUE(family[["standardize"]])) {
      responses <- list(x = rows$y - (rows$offset %||% 0), weights = rows$weights)
      family$mean_variance <- mean(column_spreads(responses, seq_len(ncol(rows$y)))^2)
    }
    family
  },
  spec = function(family, rows) {
    list(loss = "squared", standardize = isTRUE(family[["standardize"]]), offset = rows$offset)
  },
  title = function(family) {
    paste0(
      "mgaussian, with ", count_of(length(family$classnames), "response"),
      if (isTRUE(family[["standardize"]])) ", standardised"
    )
  },
  unit_deviance = families$gaussian$unit_deviance, variance = families$gaussian$variance,
  several = TRUE
)

# The core's deviances times this are a fit's. Standardised responses count equally, and their null
# deviance is in the units of y, as in glmnet.
deviance_unit <- function(family) family[["mean_variance"]] %||% 1

# Distinct names for the columns of a response. One that has none is called by its position.
filled_names <- function(y, prefix = "") {
  names <- colnames(y) %||% character(ncol(y))
  make.unique(ifelse(is_blank(names), paste0(prefix, seq_along(names)), names))
}

families$poisson <- define_family(
  "poisson",
  read = function(y, n, weights, family) {
    read <- read_numbers(y, n, weights, family)
    check_range(read$y, read$y < 0, "at least 0", family)
    read
  },
  settle = function(family, rows) check_some_count(family, rows),
  spec = function(family, rows) list(loss = "poisson"), mean = function(eta, family) exp(eta),
  unit_deviance = function(y, mu, family) 2 * (y_log_ratio(y, mu) - (y - mu)),
  variance = function(mu, family) mu
)

check_some_count <- function(family, rows) {
  if (rows$intercept && all(weighted_response(rows) == 0)) {
    abort_input("`y` is 0 in every row that has weight, so the intercept has no best value.")
  }
  family
}

# y log(y / mu), which is 0 at y = 0. `y` is recycled along `mu`.
y_log_ratio <- function(y, mu) replace(y * log(y / mu), y == 0, 0)
