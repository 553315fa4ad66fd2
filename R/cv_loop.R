# The loop of cross-validation, for rows and for streams. An automatic grid grows while the best
# held-out score lies at its end.
#
# A candidate is a lambda and a gamma. Candidates run down through lambda, and within it down
# through `rule$gamma`, so the first of several is the most regularised.

# score(folds, lambda, fit) solves the folds at `lambda`, the last values of the fit's grid. It
# gives for each a list of its `scores` (their `weight`, and each candidate's `mean` and any
# `variance`), its number of `rows`, and any `predictions`, `failure` and `work`. Its
# `carried_fields` join the fold for the next call.
# extend(known, lambda) gives the fit with more values of lambda, and is NULL for a fixed grid.
# Returns the `fit` on its final grid, its `errors`, the total `work`, and each fold's `predictions`
# and `failure`.
cross_validate <- function(fit, folds, score, extend, rule) {
  add_scores <- function(fit, lambda, known) {
    scored <- score(known$folds, lambda, fit)
    each <- function(name, of = scored) lapply(of, `[[`, name)
    by_fold <- function(name) cbind(known[[name]], do.call(rbind, each(name, each("scores"))))
    found <- list(
      fit = fit, mean = by_fold("mean"), variance = by_fold("variance"),
      weight = known$weight %||% unlist(each("weight", each("scores"))),
      failure = first_failures(known$failure, unlist(each("failure"))),
      predictions = each("predictions"),
      work = total_work(c(list(known$work), each("work"))),
      folds = if (!is.null(extend)) Map(carry_over, known$folds, scored)
    )
    if (!is.null(known$predictions)) {
      found$predictions <- Map(cbind, known$predictions, found$predictions)
    }
    c(found, list(errors = candidate_errors(found, unlist(each("rows")), rule)))
  }
  found <- add_scores(fit, fit$lambda, list(folds = folds))
  if (is.null(extend)) {
    return(found)
  }
  grow_grid(found, function(known, lambda) add_scores(extend(known, lambda), lambda, known), rule)
}

first_failures <- function(known, new) {
  if (is.null(known)) new else ifelse(nzchar(known), known, new)
}

# How candidates are compared. `offered` has the values of gamma that may be chosen, or is NULL for
# a fit that is not relaxed. The path itself, gamma = 1, is always scored.
cv_rule <- function(measure, grouped = TRUE, offered = NULL) {
  gamma <- sort(union(1, offered), decreasing = TRUE)
  list(measure = measure, grouped = grouped, gamma = gamma, offered = offered)
}

default_gamma <- eval(formals(cv_lasso.default)$gamma)

# `offered` of cv_rule(), from the arguments of cv_lasso(). glmnet's callers pass its default gamma
# with any fit.
offered_gamma <- function(relax, gamma) {
  gamma <- check_numbers(gamma %||% default_gamma, "gamma", lower = 0, upper = 1)
  if (check_flag(relax, "relax")) {
    return(sort(unique(gamma)))
  }
  if (!identical(gamma, default_gamma)) {
    warn_input("`gamma` changes nothing without `relax = TRUE`.")
  }
  NULL
}

# What is costly to make again: a warm start, and the summaries or stand-ins of the rows.
carried_fields <- c("start", "training", "whole")

carry_over <- function(fold, scored) {
  for (name in carried_fields) fold[[name]] <- scored[[name]] %||% fold[[name]]
  fold
}

total_work <- function(logs) {
  all_of <- function(name) unlist(lapply(logs, `[[`, name))
  list(
    engines = unique(all_of("engines")), pivots = sum(all_of("pivots")),
    passes = sum(all_of("passes"))
  )
}

# The `cvm` and `cvsd` of each candidate, from the folds that have a score.
candidate_errors <- function(found, rows, rule) {
  live <- found$weight > 0
  if (!any(live)) {
    abort(
      c("unscored", "input"), "No fold could be fitted and scored. ", max(found$failure, "")
    )
  }
  rows <- sum(rows[live])
  mean <- found$mean[live, , drop = FALSE]
  # As in glmnet, folds of under 3 rows on average have means too rough to be the units.
  errors <- if (!rule$measure$rowwise || (rule$grouped && rows >= 3 * sum(live))) {
    fold_errors(mean, found$weight[live])
  } else {
    fold_errors(mean, found$weight[live], found$variance[live, , drop = FALSE], rows)
  }
  # A blend cannot be used if the fit to all rows lacks it, whatever the folds say.
  lacking <- if (length(rule$gamma) > 1) outer(rule$gamma < 1, is.na(found$fit$relaxed$kkt), "&")
  lapply(errors, function(values) nan_as_na(replace(values, lacking, NA)))
}

# `mean` has a row of mean losses for each fold. The standard error is that of the folds or, given
# the `variance` within them, that of a number of single rows.
fold_errors <- function(mean, weight, variance = 0, units = length(weight)) {
  share <- proportions(weight)
  cvm <- colSums(share * mean)
  spread <- colSums(share * ((mean - rep(cvm, each = nrow(mean)))^2 + variance))
  list(cvm = unname(cvm), cvsd = unname(sqrt(spread / (units - 1))))
}

# The places of the best candidate with one of these values of `gamma`, and of the first within one
# standard error of it.
best_candidates <- function(errors, rule, gamma = rule$offered %||% 1) {
  loss <- if (rule$measure$larger_is_better) -errors$cvm else errors$cvm
  loss[!rule$gamma %in% gamma] <- NA
  best <- which.min(loss)
  if (length(best) == 0) {
    lacking <- if (1 %in% gamma) "solution" else "relaxed refit"
    remedy <- if (1 %in% gamma) "Give a larger `lambda`." else "Add 1 to `gamma`."
    abort_input("No lambda has a ", lacking, " in every fold. ", remedy)
  }
  c(best, min(best, which(loss <= loss[best] + errors$cvsd[best])))
}

# `found` is a list with a `fit` and its `errors`, and extend(found, lambda) returns the same with
# more values of lambda. The user did not ask for those, so their failure must not cost the result.
grow_grid <- function(found, extend, rule) {
  while (wants_longer_grid(found$fit, best_candidates(found$errors, rule)[1], rule)) {
    longer <- tryCatch(
      extend(found, next_lambdas(found$fit$lambda)),
      interpolasso_convergence_error = identity, interpolasso_limit_error = identity,
      interpolasso_input_error = identity
    )
    if (inherits(longer, "error")) {
      warning(warningCondition(class = "interpolasso_convergence_warning", paste0(
        "The best score lies at the end of the grid, lambda = ", format(min(found$fit$lambda)),
        ". The result stops there, since a smaller lambda failed: ", conditionMessage(longer)
      )))
      break
    }
    found <- longer
  }
  found
}

wants_longer_grid <- function(fit, best, rule) {
  last <- length(fit$lambda)
  cut <- fit$df[last] > (fit$settings$dfmax %||% Inf) || !is.null(fit$settings$pmax)
  best > (last - 1) * length(rule$gamma) && fit$lambda[last] > 0 && !cut && has_longer_path(fit)
}

# Only the Gaussian Lasso has a solution at 0 on any data. Other grids also stop, as glmnet's do,
# once the fit is all but perfect, since a likelihood's coefficients then only grow.
has_longer_path <- function(fit) {
  perfect_ratio <- 0.999
  is_one_quadratic(fit_family(fit), fit$settings) ||
    (max(fit$dev.ratio) < perfect_ratio && next_lambdas(fit$lambda)[1] > 0)
}

# The next factor of ten, at the grid's own spacing. 0 comes alone, since it costs most.
next_lambdas <- function(lambda) {
  smallest <- 1e-6 * lambda[1]
  last <- lambda[length(lambda)]
  step <- if (length(lambda) > 1) last / lambda[length(lambda) - 1] else 0.1
  count <- min(ceiling(-1 / log10(step) - 1e-6), 100)
  more <- last * min(step, 0.1^(1 / count))^seq_len(count)
  more <- more[more > 0.99 * smallest]
  if (length(more) > 0) more else 0
}
