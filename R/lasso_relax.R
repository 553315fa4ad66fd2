# Relaxed fits. The refit of a solution is the unpenalised fit on its active columns, and `gamma`
# blends the two. A solution that has no refit has NA for its intercept, coefficients and `kkt`.

is_relaxed <- function(fit) isTRUE(fit[["settings"]][["relax"]])

relax_settings <- function(relax, maxp, path) {
  if (!isFALSE(relax) && check_flag(relax, "relax")) {
    if (!is.null(path)) check_flag(path, "path")
    if (!is.null(maxp)) maxp <- check_number(maxp, "maxp", lower = 0, finite = FALSE)
    return(c(list(relax = TRUE), maxp = maxp))
  }
  if (!is.null(maxp %||% path)) {
    abort_input("`", if (is.null(maxp)) "path" else "maxp", "` needs `relax = TRUE`.")
  }
}

# The refits of a path, as a path with the same lambda.
relax_path <- function(path, input, settings, standardize,
                       threads = getOption("interpolasso.threads", 1)) {
  wanted <- active_counts(path, input$layout$p) <= (settings[["maxp"]] %||% Inf)
  blank <- path
  blank$mean_square <- blank$kkt <- rep(NA_real_, length(path$lambda))
  blank$intercept[] <- NA_real_
  blank$x[] <- NA_real_
  if (!any(wanted)) {
    return(blank)
  }
  core <- core_problem(input, settings, standardize)
  progress <- progress_reporter("Relaxed fits")
  refits <- as_path(input$family, call_core(relaxed_path_cpp(
    input$x, core$y, core$spec, core$options, select_solutions(path, which(wanted)),
    check_threads(threads), progress
  )))
  exists <- !is.na(refits$kkt)
  at <- seq_along(wanted)
  at[which(wanted)[exists]] <- length(wanted) + which(exists)
  select_solutions(join_paths(blank, refits), at)
}

# The fit with its field `relaxed`, which as in glmnet is a path of its own. It lacks the data,
# which saveRDS() would write twice.
with_refits <- function(fit, solved, input, threads = getOption("interpolasso.threads", 1)) {
  if (!is_relaxed(fit)) {
    return(fit)
  }
  refits <- relax_path(solved, input, fit$settings, fit$standardize, threads)
  settings <- utils::modifyList(fit$settings, list(relax = NULL, refits = TRUE))
  fit$relaxed <- new_lasso_path(refits, input, settings, fit$standardize, fit$call, FALSE)
  fit$relaxed$call <- fit$call
  fit
}

check_gamma <- function(fit, gamma, several = FALSE) {
  check_format(fit)
  if (identical(gamma, 1)) {
    return(1)
  }
  gamma <- (if (several) check_numbers else check_number)(gamma, "gamma", lower = 0, upper = 1)
  if (any(gamma < 1) && !is_relaxed(fit)) {
    abort_input("A `gamma` below 1 needs a Lasso path that was fitted with `relax = TRUE`.")
  }
  gamma
}

# As in glmnet, several values of gamma give a list of results.
for_each_gamma <- function(fit, gamma, result) {
  gamma <- check_gamma(fit, gamma, several = TRUE)
  if (length(gamma) == 1) {
    return(result(gamma))
  }
  stats::setNames(lapply(gamma, result), format(round(gamma, 2)))
}

# Blends the solutions `found` at `s` with their refits. NULL is the whole grid.
relaxed_solutions <- function(fit, s, found, gamma) {
  refits <- refits_at(fit, s %||% fit$lambda, found)
  lacking <- is.na(refits$kkt)
  if (any(lacking)) report_no_refit(fit, refits$lambda[lacking], explicit = !is.null(s))
  refits <- path_solutions(refits, fit)
  if (!is.null(fit[["stream"]])) refits$a0 <- stream_a0(fit$stream, fit$intercept, refits$beta)
  for (name in c("a0", "beta")) {
    own <- refits[[name]]
    found[[name]] <- if (gamma == 0) own else gamma * found[[name]] + (1 - gamma) * own
  }
  found
}

refits_at <- function(fit, s, found) {
  refits <- stored_path(fit$relaxed)
  at <- grid_positions(fit, s)
  off <- which(is.na(at))
  if (length(off) > 0) {
    off <- off[order(-s[off])]
    path <- c(list(lambda = s, intercept = found$a0), sparse_slots(found$beta))
    source <- if (inherits(fit, "stream_fit")) with_stand_in(fit) else fit
    input <- stored_input(source, "A value of `s` off the grid")
    more <- relax_path(select_solutions(path, off), input, fit$settings, fit$standardize)
    at[off] <- length(refits$lambda) + seq_along(off)
    refits <- join_paths(refits, more)
  }
  select_solutions(refits, at)
}

report_no_refit <- function(fit, lambda, explicit) {
  cause <- paste0(
    "the unpenalised fit on the active columns does not exist. They separate the data, or ",
    "outnumber the rows", if (!is.null(fit$settings[["maxp"]])) " or `maxp`", ". Rarely, it ",
    "lies outside the family's valid range, or exists but cannot be certified."
  )
  if (explicit) {
    abort_input(
      "There is no relaxed fit at `s` = ", format(lambda[1]), ", since ", cause,
      " Use a larger `s`, or `gamma = 1`."
    )
  }
  count <- count_of(length(lambda), "value")
  warn("refit", "The relaxed fit is NA at ", count, " of lambda, where ", cause)
}

refit_note <- function(fit) {
  refits <- if (is_relaxed(fit)) fit$relaxed else fit
  count <- sum(is.na(refits$kkt))
  if (count > 0) {
    paste(
      count, "of", count_of(length(refits$kkt), "solution"), if (count == 1) "has" else "have",
      "no unpenalised refit."
    )
  }
}
