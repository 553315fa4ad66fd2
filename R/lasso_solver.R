# Calls the solver and handles its paths. A path is a list of `lambda`, `intercept`, `kkt`,
# `mean_square`, `null_mean_square`, and the slots `i`, `p` and `x` of its sparse coefficients. With
# K predictors those have pK rows, and `intercept` is a K by L matrix.

# Solves any family. `grid` holds any of the solver's lambda, nlambda, lambda_min_ratio, dfmax and
# start.
solve_lasso <- function(input, settings, standardize, grid,
                        threads = getOption("interpolasso.threads", 1)) {
  progress <- progress_reporter("Lasso path")
  threads <- check_threads(threads)
  if (is_one_quadratic(input$family %||% families$gaussian, settings)) {
    options <- c(grid, solver_options(input, settings, standardize))
    return(call_core(lasso_path_cpp(input$x, input$target, options, threads, progress)))
  }
  core <- core_problem(input, settings, standardize)
  solved <- withCallingHandlers(
    call_core(model_path_cpp(input$x, core$y, core$spec, c(grid, core$options), threads, progress)),
    interpolasso_input_error = function(error) name_unpenalised(error, settings, input$layout)
  )
  check_certificate(as_path(input$family, solved), input, settings, standardize)
}

# The core does not know the columns' names.
name_unpenalised <- function(error, settings, layout) {
  subject <- "The fit of the unpenalised columns"
  message <- conditionMessage(error)
  names <- column_names(layout)[penalty_factors(settings, layout$p) == 0]
  if (startsWith(message, subject) && length(names) > 0) {
    abort_input(subject, " (", quote_some(names, 10), ")", substring(message, nchar(subject) + 1))
  }
}

# Whether the Gaussian solver serves, on `input$target` and solver_options().
is_one_quadratic <- function(family, settings) {
  family$name == "gaussian" && (settings$alpha == 1 || scales_ridge(family)) &&
    !has_groups(settings)
}

# The `y`, `spec` and `options` that src/family.h and src/model.h describe, for any family. For a
# fit, it is core_problem(stored_input(fit, need), fit$settings, fit$standardize).
core_problem <- function(input, settings, standardize) {
  family <- input$family
  options <- c(solver_options(input, settings, standardize), list(
    offset = input$offset, group = if (has_groups(settings)) settings$group,
    joins_predictors = joins_predictors(family), scales_ridge = scales_ridge(family)
  ))
  list(y = family$core_y(input), spec = family$spec(family, input), options = options)
}

# The path in a result of the core, whose intercepts are always a matrix.
as_path <- function(family, solved) {
  if (!family$several) solved$intercept <- c(solved$intercept)
  for (name in c("mean_square", "null_mean_square")) {
    solved[[name]] <- solved[[name]] * deviance_unit(family)
  }
  if (isTRUE(solved[["ends_at_edge"]])) warn_of_edge(family, solved$lambda)
  if (isTRUE(solved[["lacks_zero"]])) warn_of_separation(solved$lambda)
  solved
}

warn_of_separation <- function(lambda) {
  warn(
    "separation", "The path ends at lambda = ", format(min(lambda), digits = 4), ". There is no ",
    "fit at 0: the likelihood has no maximum, since some rows can be fitted perfectly, as when ",
    "classes are separable."
  )
}

warn_of_edge <- function(family, lambda) {
  warn(
    "edge", "The path ends at lambda = ", format(min(lambda), digits = 4), ", after ",
    count_of(length(lambda), "value"), ". Below that, a fitted mean reaches the edge of what the ",
    family$title(family), " family allows. A link without such an edge gives the whole path."
  )
}

solver_options <- function(input, settings, standardize) {
  list(
    alpha = settings$alpha, weights = input$weights,
    penalty_factor = penalty_factors(settings, input$layout$p),
    lower_limits = settings$lower_limits, upper_limits = settings$upper_limits,
    standardize = standardize, intercept = input$intercept, tol = settings$tol
  )
}

penalty_factors <- function(settings, p, exclude = settings$exclude) {
  if (length(exclude) == 0) {
    return(settings$penalty_factor)
  }
  replace(settings$penalty_factor %||% rep(1, p), exclude, Inf)
}

# The solution at the nearest lambda above, since a path is cheapest to follow downward.
warm_start <- function(fit, lambda) {
  if (!is_path(fit)) {
    index <- unname(which(fit$beta != 0))
    return(list(index = index, value = unname(fit$beta[index]), lambda = 0))
  }
  start_at(stored_path(fit), max(1, sum(fit$lambda >= lambda)))
}

start_at <- function(path, at) {
  solution <- select_solutions(path, at)
  list(
    index = solution$i + 1L, value = solution$x, lambda = solution$lambda,
    intercept = c(solution$intercept)
  )
}

stored_path <- function(fit) {
  intercept <- unname(fit$a0) %||% double(length(fit$lambda))
  c(
    list(lambda = fit$lambda, intercept = intercept, kkt = fit$kkt),
    list(mean_square = fit[["mean_square"]]), stacked_slots(fit$beta, fit$layout$p)
  )
}

# As solve_at() returns them.
path_solutions <- function(path, fit) {
  rows <- fit$layout$p * if (is.matrix(path$intercept)) nrow(path$intercept) else 1L
  list(a0 = path$intercept, beta = sparse_matrix(path$i, path$p, path$x, rows))
}

# NA where `s` is off the grid.
grid_positions <- function(fit, s) match(signif(s, 13), signif(fit$lambda, 13))

per_solution <- c("lambda", "kkt", "mean_square")

select_solutions <- function(path, at) {
  counts <- path$p[at + 1] - path$p[at]
  entries <- sequence(counts, from = path$p[at] + 1L)
  path[per_solution] <- lapply(path[per_solution], `[`, at)
  intercept <- path$intercept
  path$intercept <- if (is.matrix(intercept)) intercept[, at, drop = FALSE] else intercept[at]
  path[c("i", "p", "x")] <- list(path$i[entries], c(0L, cumsum(counts)), path$x[entries])
  path
}

join_paths <- function(first, second) {
  second$p <- second$p[-1] + length(first$i)
  bind <- if (is.matrix(second$intercept)) cbind else c
  second$intercept <- bind(first$intercept, second$intercept)
  fields <- c(per_solution, "i", "p", "x")
  second[fields] <- Map(c, first[fields], second[fields])
  second
}

within_pmax <- function(path, pmax, p) {
  ever_nonzero <- c(0, cumsum(!duplicated(path$i %% p)))[path$p[-1] + 1]
  if (ever_nonzero[1] > pmax) {
    abort_input("`pmax` is ", pmax, ", but the first solution has ", ever_nonzero[1], " nonzeros.")
  }
  select_solutions(path, which(ever_nonzero <= pmax))
}
