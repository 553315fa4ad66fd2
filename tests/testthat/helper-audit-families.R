# The audit of every family, groups and relaxed fits. A `problem` is a list of the arguments of
# lasso_path(). Each solution must be optimal, and each claim that there is none must be true.

counted_rows <- function(problem) (problem$weights %||% rep(1, nrow(problem$x))) > 0

is_family <- function(problem, names) {
  family <- problem$family
  any(startsWith(if (is.character(family)) family else family[["family"]] %||% "", names))
}

# A direction of eta in which the loss never rises has eta[high] >= eta[low] for each of these pairs
# of entries. The entry 0 stands for the number 0. NULL for a loss that rises in every direction.
receding_pairs <- function(problem) {
  y <- problem$y
  n <- NROW(y)
  counts <- counted_rows(problem)
  pairs <- function(rise, fall) {
    rbind(which(rise & counts) %o% 1:0, which(fall & counts) %o% 0:1)
  }
  if (is_family(problem, "binomial")) {
    return(pairs(class_matrix(y)[, 2] > 0, class_matrix(y)[, 1] > 0))
  }
  if (is_family(problem, c("poisson", "Negative"))) {
    return(pairs(y > 0, TRUE))
  }
  if (is_family(problem, "multinomial")) {
    shares <- class_matrix(y)
    seen <- which(shares > 0 & counts)
    return(cbind(seen, c(outer(row(shares)[seen], n * (seq_len(ncol(shares)) - 1), "+"))))
  }
  if (is_family(problem, "cox")) {
    strata <- attr(y, "strata") %||% rep(1, n)
    if (ncol(y) == 2) y <- cbind(-Inf, y)
    at_risk <- outer(y[, 2], y[, 1], ">") & outer(y[, 2], y[, 2], "<=")
    are_peers <- outer(strata, strata, "==") & outer(counts, counts)
    which(y[, 3] == 1 & at_risk & are_peers, arr.ind = TRUE)
  }
}

# Whether the loss falls forever in some direction of these columns and the intercepts, by a linear
# program.
has_no_minimum <- function(problem, columns) {
  pairs <- receding_pairs(problem)
  if (is.null(pairs)) {
    return(FALSE)
  }
  n <- nrow(problem$x)
  counts <- as.double(counted_rows(problem))
  intercept <- problem$intercept %||% TRUE
  a <- reference_problem(problem$x, double(n), TRUE, intercept, counts, TRUE)$a
  rises <- columns & (problem$upper.limits %||% Inf) == Inf
  falls <- columns & (problem$lower.limits %||% -Inf) == -Inf
  # An orthonormal basis keeps the program well conditioned.
  both <- qr(cbind(counts * intercept, a[, rises & falls, drop = FALSE]), tol = 1e-11)
  basis <- qr.Q(both)[, seq_len(both$rank), drop = FALSE]
  one_way <- cbind(a[, rises & !falls, drop = FALSE], -a[, falls & !rises, drop = FALSE])
  rest <- one_way - basis %*% crossprod(basis, one_way)
  rest <- rest[, colSums(rest^2) > 1e-22 * colSums(one_way^2), drop = FALSE]
  rays <- cbind(basis, -basis, sweep(rest, 2, sqrt(colSums(rest^2)), "/"), 0)
  eta <- rbind(0, diag(ceiling(max(pairs, 1) / n)) %x% rays)
  gains <- zapsmall(eta[pairs[, 1] + 1, , drop = FALSE] - eta[pairs[, 2] + 1, , drop = FALSE], 13)
  program <- Rglpk::Rglpk_solve_LP(
    colSums(gains), rbind(gains, colSums(gains)), c(rep(">=", nrow(gains)), "<="),
    c(double(nrow(gains)), 1),
    max = TRUE
  )
  program$optimum > 0.5
}

unpenalised_columns <- function(problem, lambda) {
  n <- nrow(problem$x)
  free <- reference_problem(
    problem$x, double(n), problem$standardize, problem$intercept %||% TRUE, problem$weights
  )$free
  lambda == 0 | free | (problem$penalty.factor %||% 1) == 0
}

is_optimal <- function(solution, lambda, problem, ...) {
  arguments <- c(list(solution, lambda, excuses_rounding = TRUE, ...), problem)
  isTRUE(do.call(oracle_violation, arguments) <= if (lambda > 0) 1e-8 else 0)
}

# solve() makes a fit and returns its faults. Of its `lambda`, only whether that is 0 counts.
attempt_faults <- function(solve, lambda, problem) {
  found <- tryCatch(solve(), interpolasso_input_error = identity)
  is_hopeless <- has_no_minimum(problem, unpenalised_columns(problem, lambda))
  if (inherits(found, "error")) {
    message <- conditionMessage(found)
    return(if (!is_hopeless || !grepl("no maximum", message)) paste("false refusal:", message))
  }
  if (is_hopeless) "a solution where none exists" else found
}

family_path_faults <- function(fit, problem, s = fit$lambda) {
  optimal <- unlist(Map(is_optimal, oracle_solutions(fit, s = s), s, list(problem)))
  if (!all(optimal)) paste("optimality conditions at", signif(s[!optimal][1], 3))
}

refit_faults <- function(fit, problem) {
  rows <- sum(counted_rows(problem)) - (problem$intercept %||% TRUE)
  refits <- suppressWarnings(oracle_solutions(fit, gamma = 0), "interpolasso_refit_warning")
  faults <- Map(function(solution, refit, is_lacking) {
    active <- rowSums(solution$beta != 0) > 0
    if (is_lacking != (sum(active) > rows || has_no_minimum(problem, active))) {
      return(if (is_lacking) "a refit is lacking" else "a refit where none exists")
    }
    if (!is_lacking && !is_optimal(refit, 0, problem, exclude = which(!active))) "refit"
  }, oracle_solutions(fit), refits, is.na(fit$relaxed$dev.ratio))
  unique(unlist(faults))
}

family_faults <- function(seed, largest = 12, problem = hard_family_problem(seed, largest)) {
  force(problem)
  withr::local_seed(seed)
  given <- utils::modifyList(problem, list(x = sometimes_sparse(problem$x)))
  relax <- runif(1) < 0.3
  ratio <- sample(c(0.1, 0.01, 1e-4), 1)
  # Only a fine grid has scouts and full batches.
  nlambda <- if (seed %% 3 == 0) 40 else 5
  path <- function() {
    fit <- fit_problem(given, nlambda = nlambda, lambda.min.ratio = ratio, relax = relax)
    c(
      family_path_faults(fit, problem, c(fit$lambda, fit$lambda[1] * ratio^runif(1))),
      if (relax) refit_faults(fit, problem)
    )
  }
  at_zero <- function() family_path_faults(fit_problem(given, lambda = 0), problem)
  c(attempt_faults(path, 1, problem), sprintf("at 0: %s", attempt_faults(at_zero, 0, problem)))
}
