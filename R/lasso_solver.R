# Calls the solver and handles its paths. A path is a list of `lambda`, `intercept`, `kkt`,
# `mean_square`, `null_mean_square`, and the slots `i`, `p` and `x` of its sparse coefficients.

# `grid` holds any of the solver's lambda, nlambda, lambda_min_ratio, dfmax and start.
solve_lasso <- function(input, settings, standardize, grid,
                        threads = getOption("interpolasso.threads", 1)) {
  options <- c(grid, solver_options(input, settings, standardize))
  progress <- progress_reporter("Lasso path")
  call_core(lasso_path_cpp(input$x, input$target, options, check_threads(threads), progress))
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
  list(index = solution$i + 1L, value = solution$x, lambda = solution$lambda)
}

stored_path <- function(fit) {
  list(
    lambda = fit$lambda, intercept = unname(fit$a0), kkt = fit$kkt,
    i = fit$beta@i, p = fit$beta@p, x = fit$beta@x
  )
}

per_solution <- c("lambda", "intercept", "kkt", "mean_square")

select_solutions <- function(path, at) {
  counts <- path$p[at + 1] - path$p[at]
  entries <- sequence(counts, from = path$p[at] + 1L)
  path[per_solution] <- lapply(path[per_solution], `[`, at)
  path[c("i", "p", "x")] <- list(path$i[entries], c(0L, cumsum(counts)), path$x[entries])
  path
}

join_paths <- function(first, second) {
  second$p <- second$p[-1] + length(first$i)
  fields <- c(per_solution, "i", "p", "x")
  second[fields] <- Map(c, first[fields], second[fields])
  second
}

within_pmax <- function(path, pmax) {
  ever_nonzero <- c(0, cumsum(!duplicated(path$i)))[path$p[-1] + 1]
  if (ever_nonzero[1] > pmax) {
    abort_input("`pmax` is ", pmax, ", but the first solution has ", ever_nonzero[1], " nonzeros.")
  }
  select_solutions(path, which(ever_nonzero <= pmax))
}
