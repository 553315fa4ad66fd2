# From a formula and data to x and y. A "model" is split_formula()'s result, with the factor levels,
# contrasts and constants that it takes to read new data. A "frame" is a list of the `core` model
# frame, the `simple` columns and the `extra` ones, such as weights.

# What a fitting function dispatches on. A formula may be named, and need not then come first.
leading_argument <- function(x, ...) {
  at <- match("formula", ...names(), 0L)
  if (at > 0) ...elt(at) else if (!missing(x)) x
}

# The body of every formula method. Calls the default method with the expanded data.
fit_formula <- function(.fitter, formula, data, ..., weights = NULL, offset = NULL, foldid = NULL,
                        subset = NULL, na.action = getOption("na.action", "na.omit"),
                        contrasts = NULL, drop.unused.levels = TRUE, intercept = NULL, x = NULL) {
  if (missing(formula)) formula <- x else if (!is.null(x)) check_no_dots(x = x)
  data <- as_model_data(data, "data")
  find <- function(expr, value) row_argument(expr, value, data, environment(formula))
  extra <- list(
    weights = find(substitute(weights), weights), offset = find(substitute(offset), offset),
    foldid = find(substitute(foldid), foldid)
  )
  rows <- formula_rows(
    formula, data, extra, find(substitute(subset), subset), na.action, contrasts,
    check_flag(drop.unused.levels, "drop.unused.levels"),
    # A data.table is too likely to change its columns in place.
    share = !inherits(data, "data.table")
  )
  if (!is.null(intercept) && check_flag(intercept, "intercept") != rows$intercept) {
    abort_input("The formula decides `intercept`. Write `- 1` in it for a fit without one.")
  }
  rows$model$weights <- of_columns(substitute(weights), data)
  rows$call <- match.call(sys.function(-1), sys.call(-1), envir = parent.frame(2))
  rows$x <- structure(rows[c("x", "model", "call", "na.action")], class = "interpolasso_expanded")
  given <- c("x", "y", "intercept", names(extra)[lengths(rows[names(extra)]) > 0])
  arguments <- sapply(given, function(name) call("$", quote(rows), name), simplify = FALSE)
  withCallingHandlers(
    eval(as.call(c(quote(.fitter), arguments, quote(...)))),
    interpolasso_input_error = function(error) refuse_bad_variable(rows$x$x, rows$y, formula[[2]])
  )
}

# The fitter reports a bad value by its place in x and y, which the user has never seen.
refuse_bad_variable <- function(x, y, response) {
  x <- unshared(x)
  refuse <- function(values, name) {
    bad <- which(!is.finite(values))
    if (length(bad) > 0) refuse_value(values[bad[1]], name, rownames(x)[bad[1]])
  }
  if (NROW(y) == nrow(x) && is.numeric(y)) {
    refuse(if (is.matrix(y)) rowSums(unclass(y)) else as.vector(y), deparse1(response))
  }
  column <- which(!is.finite(colSums(x)))
  if (length(column) > 0) refuse(x[, column[1]], gsub("^`|`$", "", names(column)[1]))
}

# As in lm(), an argument such as `weights` may name columns of the data. `value` is its promise.
row_argument <- function(expr, value, data, env) {
  is_member <- is.call(expr) && identical(expr[[1]], quote(`$`))
  if (is_member || !any(all.vars(expr) %in% names(data))) {
    return(value)
  }
  with_input_errors(eval(expr, data, env), paste0("`", deparse1(expr), "` cannot be evaluated"))
}

# The expression, if it reads columns of the data and nothing else.
of_columns <- function(expr, data) {
  variables <- all.vars(expr)
  if (length(variables) > 0 && all(variables %in% names(data))) expr
}

as_model_data <- function(data, name) {
  if (is.matrix(data)) data <- as.data.frame(plain_values(data))
  if (!is.null(data) && !is.list(data)) {
    abort_input("`", name, "` must be a data frame, not ", describe(data), ".")
  }
  plain_columns(data)
}

plain_columns <- function(columns) {
  wide <- is_integer64_column_cpp(columns)
  if (!any(wide)) {
    return(columns)
  }
  plain <- unclass(columns)
  plain[wide] <- lapply(plain[wide], plain_values)
  `oldClass<-`(plain, oldClass(columns))
}

# Returns x, y, the extra columns, `intercept`, `na.action` (the rows left out) and `model`.
formula_rows <- function(formula, data, extra = list(), subset = NULL,
                         na.action = getOption("na.action", "na.omit"), contrasts = NULL,
                         drop_levels = TRUE, share = FALSE) {
  if (length(formula) != 3) abort_input("`formula` needs a response, as in `y ~ x`.")
  terms <- if (inherits(formula, "terms")) formula
  if (!is.null(terms)) formula <- stats::formula(terms)
  model <- split_formula(formula, data, keep_order = is.unsorted(attr(terms, "order")))
  if (length(model$order) == 0) abort_input("`formula` has no predictors.")
  refuse_foreign_terms(model$core)
  frame <- read_frame(model, inherit_bases(model$core, terms), data, "data")
  model$core <- attr(frame$core, "terms")
  if (inherits(frame$core[[1]], "Surv")) {
    refuse_survival_specials(model$core)
    model$status_codes <- first_status_codes(formula, data)
  }
  if (!is.null(model[["strata"]])) {
    values <- strata_values(model$strata, data, environment(formula), "data")
    model$strata_prefixes <- strata_prefixes(model$strata, values)
    extra$strata <- strata_labels(values, model$strata_prefixes)
  }
  model <- c(model, formula_scope(model, formula, data, nrow(frame$core)))
  environment(model$core) <- environment(model$formula)
  model$splines <- spline_coverage(frame$core, data, model_environment(model))
  model$term_units <- time_units(.subset(frame$core, -1))
  model$na.action <- na_action_name(na.action)
  model$offset_argument <- !is.null(extra$offset)
  model$unused <- setdiff(names(data), c(model$required, model$response))

  frame <- complete_rows(frame, extra, na.action, subset)
  if (nrow(frame$core) == 0) abort_input("`data` has no complete rows to fit.")
  predictors <- c(.subset(frame$core, -1), frame$simple)
  model <- c(model, factor_codings(predictors, contrasts, drop_levels))
  rows <- frame_rows(model, frame, share)
  model$column_terms <- rows$column_terms
  c(rows, list(model = model, intercept = attr(model$core, "intercept") == 1))
}

# A fit holds no function, so later rows get the standard action that is nearest.
na_action_name <- function(action) {
  action <- with_input_errors(match.fun(action %||% "na.pass"), "`na.action` is not valid")
  if (identical(action, stats::na.omit)) {
    return("na.omit")
  }
  if (identical(action, stats::na.exclude)) "na.exclude" else "na.fail"
}

# A variable with a value for each row is `required` of new data. Any other object of the user's
# that the formula names is kept among the `constants`, in place of the formula's environment.
formula_scope <- function(model, formula, data, n) {
  env <- environment(formula) %||% globalenv()
  variables <- attr(model$core, "predvars")
  named <- c(all.names(variables), all.names(model[["strata"]]))
  constants <- plain_columns(users_objects(setdiff(named, names(data)), env))
  per_row <- vapply(constants, function(value) !is.function(value) && NROW(value) == n, NA)
  columns <- function(expr) intersect(all.vars(expr), c(names(data), names(constants)[per_row]))
  environment(formula) <- topenv(env)
  read <- c(.subset(data, names(data) %in% all.vars(variables[-2])), constants[per_row])
  list(
    formula = formula, constants = deep_copy_cpp(constants[!per_row]),
    time_units = time_units(read),
    required = c(model$simple, columns(variables[-2])),
    response = c(columns(variables[[2]]), columns(model[["strata"]]))
  )
}

# Where the variables of a model's formula are looked up, after the data.
model_environment <- function(model) list2env(model$constants, parent = environment(model$core))

# Dates and times enter as plain numbers, which mean something only in the same units.
time_units <- function(columns) {
  unlist(lapply(columns, function(column) {
    if (!is.object(column)) {
      return(NULL)
    }
    if (inherits(column, "difftime")) {
      return(paste("a difftime in", units(column)))
    }
    if (inherits(column, "Date")) "a Date" else if (inherits(column, "POSIXt")) "a date-time"
  }))
}

users_objects <- function(names, env) {
  found <- list()
  while (!isNamespace(env) && environmentName(env) %in% c("", "R_GlobalEnv")) {
    here <- setdiff(names[vapply(names, exists, NA, envir = env, inherits = FALSE)], names(found))
    found <- c(found, mget(here, env))
    env <- parent.env(env)
  }
  found
}

read_frame <- function(model, terms, data, name) {
  used <- data
  if (is.data.frame(data)) {
    # `[` is slow beside a small fit.
    used <- .subset(data, names(data) %in% all.vars(terms))
    attributes(used)[c("row.names", "class")] <- list(.row_names_info(data, 0), "data.frame")
  }
  core <- withCallingHandlers(
    plain_columns(evaluate_terms(terms, used, name)),
    # A term such as ns() fails on a column that has no values.
    interpolasso_input_error = function(error) {
      empty <- Filter(is_empty_column, as.list(used)[intersect(all.vars(terms), names(used))])
      if (length(empty) > 0) refuse_incomplete(empty, NROW(empty[[1]]), name)
    }
  )
  simple <- as.list(.subset(data, match_names(model$simple, names(data), name)))
  if (length(core) == 0 && !is.data.frame(data)) core <- list2DF(nrow = length(simple[[1]]))
  uneven <- which(lengths(simple) != nrow(core))
  if (length(uneven) > 0) one_per_row(simple[[uneven[1]]], names(uneven)[1], nrow(core), name)
  list(core = core, simple = simple)
}

evaluate_terms <- function(terms, data, name) {
  env <- environment(terms) %||% globalenv()
  outside <- all.vars(terms)
  outside <- outside[!outside %in% names(data)]
  if (length(outside) > 0) {
    environment(terms) <- list2env(plain_columns(users_objects(outside, env)), parent = env)
  }
  with_input_errors(
    stats::model.frame(terms, data, na.action = stats::na.pass),
    paste0("The formula cannot be evaluated in `", name, "`")
  )
}

# Takes the subset and applies `na.action`, to the extra columns too.
complete_rows <- function(frame, extra, na.action, subset = NULL) {
  n <- nrow(frame$core)
  extra <- extra[!vapply(extra, is.null, NA)]
  frame$extra <- Map(extra_column, extra, names(extra), n)
  columns <- c(frame$core, frame$simple, frame$extra)
  if (is.null(subset) && !anyNA(columns[!is_complete_column_cpp(columns)], recursive = TRUE)) {
    return(frame)
  }
  whole <- structure(columns, class = "data.frame", row.names = .row_names_info(frame$core, 0))
  if (!is.null(subset)) whole <- whole[subset_rows(subset, whole), , drop = FALSE]
  if (anyNA(whole, recursive = TRUE)) {
    context <- paste0("`", names(whole)[vapply(whole, anyNA, NA)][1], "` has missing values")
    complete <- with_input_errors(match.fun(na.action %||% "na.pass")(whole), context)
    if (nrow(complete) == 0) refuse_incomplete(whole, nrow(whole))
    whole <- complete
  }
  part <- rep(c("core", "simple", "extra"), lengths(frame[c("core", "simple", "extra")]))
  list(
    core = structure(whole[part == "core"], terms = attr(frame$core, "terms")),
    simple = as.list(whole)[part == "simple"], extra = as.list(whole)[part == "extra"],
    na.action = attr(whole, "na.action")
  )
}

# An offset has a column for each predictor.
extra_column <- function(value, name, n) {
  if (name == "offset" && NCOL(value) > 1) {
    return(as_row_matrix(value, name, n, "data", finite = FALSE))
  }
  one_per_row(value, name, n, "data")
}

subset_rows <- function(subset, frame) {
  if (is.logical(subset)) {
    # As in lm(), NA selects a row of missing values, so that it is counted among those dropped.
    return(seq_len(nrow(frame))[one_per_row(subset, "subset", nrow(frame), "data")])
  }
  positions <- stats::setNames(seq_len(nrow(frame)), row.names(frame))
  rows <- with_input_errors(positions[subset], "`subset` is not valid")
  if (anyNA(rows)) abort_input("`subset` asks for rows that `data` does not have.")
  rows
}

frame_rows <- function(model, frame, share = FALSE) {
  y <- with_bound_names(frame$core[[1]], model$core[[2]])
  if (!is.null(frame$extra$strata)) {
    if (!is.null(attr(y, "strata"))) abort_input("Give `strata()` or `stratifySurv()`, not both.")
    attr(y, "strata") <- frame$extra$strata
  }
  c(expand_frame(model, frame, share), list(
    y = y, weights = frame$extra$weights,
    offset = add_offsets(stats::model.offset(frame$core), frame$extra$offset),
    foldid = frame$extra$foldid, na.action = frame$na.action
  ))
}

# cbind() names only the columns that are plain variables.
with_bound_names <- function(y, response) {
  if (is_call_of(response, "cbind") && is.matrix(y) && ncol(y) == length(response) - 1) {
    names <- colnames(y) %||% character(ncol(y))
    colnames(y) <- ifelse(is_blank(names), vapply(as.list(response)[-1], deparse1, ""), names)
  }
  y
}
