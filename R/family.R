# The families of responses, each of which a file family_*.R adds to `families`. A family object is
# one of these lists, followed by plain data: its settings, and what it has learnt from its first
# response, such as the `classnames`. A fit stores only the name and those data.
families <- list()

#   read       function(y, n, weights, family). Checks some rows, and returns their `y` as the core
#              reads it, their `weights` times any numbers of trials, and the `family`.
#   settle     function(family, rows). Checks a fit's rows together, and returns the family.
#   spec       function(family, rows): the list that src/family.h describes
#   core_y     function(rows): their `y` for the core, where that depends on all of them together
#   mean       function(eta, family): the inverse link, on the result of linear_predictors()
#   title      function(family): its name in print
#   unit_deviance, variance   function(y, mu, family) and function(mu, family), where rows have them
#   classify   function(eta, family): the position of the likeliest class, where there are classes
#   several    whether eta has a column for each of the `classnames`, which may name responses
#   has_intercept
define_family <- function(name, read, spec, settle = function(family, rows) family,
                          mean = function(eta, family) eta, title = function(family) family$name,
                          unit_deviance = NULL, variance = NULL, classify = NULL, several = FALSE,
                          has_intercept = TRUE, core_y = function(rows) rows$y) {
  mget(names(formals()))
}

named_families <- c("gaussian", "binomial", "poisson", "multinomial", "mgaussian", "cox")

# The family that the arguments of lasso_path() ask for. It has not yet seen a response.
as_family <- function(family, type.multinomial = "ungrouped", standardize.response = FALSE,
                      cox.ties = "efron") {
  family <- chosen_family(family)
  if (!identical(type.multinomial, "ungrouped")) {
    type <- check_choice(type.multinomial, "type.multinomial", c("ungrouped", "grouped"))
    if (type == "grouped" && family$name != "mgaussian") {
      family <- with_setting(family, "multinomial", "type.multinomial", list(grouped = TRUE))
    }
  }
  if (!isFALSE(standardize.response) && check_flag(standardize.response, "standardize.response")) {
    family <- with_setting(family, "mgaussian", "standardize.response", list(standardize = TRUE))
  }
  if (!identical(cox.ties, "efron")) {
    ties <- check_choice(cox.ties, "cox.ties", c("efron", "breslow"))
    family <- with_setting(family, "cox", "cox.ties", list(ties = ties))
  }
  family
}

with_setting <- function(family, owner, argument, setting) {
  if (family$name == owner) {
    return(c(family, setting))
  }
  warn_input("`", argument, "` changes nothing, since it applies to `family = \"", owner, "\"`.")
  family
}

chosen_family <- function(family) {
  if (identical(family, "gaussian")) {
    return(families$gaussian)
  }
  if (is.character(family)) {
    maker <- if (length(family) == 1 && !family %in% named_families) family_maker(family)
    if (is.null(maker)) {
      return(families[[check_choice(family, "family", named_families)]])
    }
    family <- maker
  }
  if (is.function(family)) family <- with_input_errors(family(), "`family` cannot be called")
  if (inherits(family, "huber_family")) {
    return(c(families$huber, list(given_k = family$k)))
  }
  if (!inherits(family, "family")) {
    abort_input(
      "`family` must be a name such as \"binomial\", a family object or `huber_family()`, not ",
      describe(family), "."
    )
  }
  glm_family(family)
}

# As in glm(), a name may be that of a function that makes a family.
family_maker <- function(name) {
  if (name %in% c("huber", "huber_family")) {
    return(huber_family)
  }
  if (name %in% standard_families) getExportedValue("stats", name)
}

is_family_argument <- function(value) {
  is.character(value) || is.function(value) || inherits(value, c("family", "huber_family"))
}

stored_family <- function(family) {
  family[c(1L, seq_along(family)[-seq_along(families$gaussian)])]
}

# The family object of any fit. Only a Lasso path has one of its own, since format 3.
fit_family <- function(fit) {
  stored <- .subset2(fit, "family")
  if (length(stored) == 0) families$gaussian else c(families[[stored$name]], stored[-1])
}

# Reads the response of a fit's first rows, or of further ones: see `read` above. `weights` are
# NULL or checked.
read_response <- function(family, y, n, weights = NULL) {
  if (family$name != "cox") refuse_survival(y)
  family$read(y, n, weights, family)
}

# K, the number of columns of eta.
predictor_count <- function(family) if (family$several) length(family$classnames) else 1L

# A vector, or for several predictors an n by K matrix.
read_offset <- function(family, offset, n, name = "offset", rows_of = "x", finite = TRUE) {
  if (is.null(offset)) {
    return(NULL)
  }
  if (!family$several) {
    return(as_row_values(offset, name, n, rows_of, finite))
  }
  offset <- as_row_matrix(offset, name, n, rows_of, finite)
  unname(in_class_order(offset, family$classnames, name))
}

# Columns are matched by name if they have the fit's names, and are otherwise taken in order.
in_class_order <- function(values, names, name) {
  if (ncol(values) != length(names)) {
    abort_input(
      "`", name, "` must have a column for each of ", quote_some(names), ", but it has ",
      count_of(ncol(values), "column"), "."
    )
  }
  at <- match(names, colnames(values))
  if (anyNA(at) || anyDuplicated(at)) values else values[, at, drop = FALSE]
}

# Those rows of a vector or a matrix.
take_rows <- function(values, rows) {
  if (is.matrix(values)) values[rows, , drop = FALSE] else values[rows]
}

# The response of the rows that count.
weighted_response <- function(rows) {
  if (is.null(rows$weights)) rows$y else take_rows(rows$y, rows$weights > 0)
}

check_range <- function(y, fails, requirement, family) {
  if (any(fails)) {
    at <- which(fails)[1]
    abort_input(
      "`y` must be ", requirement, " for the ", family$title(family), " family, but row ",
      (at - 1) %% NROW(y) + 1, " has ", y[at], "."
    )
  }
}

#' @rdname predict.interpolasso_fit
#' @importFrom stats family
#' @export
family.lasso_path <- function(object, ...) {
  check_no_dots(...)
  family <- fit_family(check_format(object))
  if (family$name == "huber") huber_object(family) else family_object(family) %||% family$name
}
