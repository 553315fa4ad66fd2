# The loop of cross-validation, for rows and for streams. An automatic grid grows while the least
# held-out error lies at its end.

# score(folds, lambda, fit) solves the folds at `lambda`, the last values of the fit's grid. It
# gives for each a list of the `mean` loss, the `weight` and number of its `rows`, and any
# `variance`, `predictions` and `work`. Its `carried_fields` join the fold for the next call.
# extend(known, lambda) gives the fit with more values of lambda, and is NULL for a fixed grid.
# Returns the `fit` on its final grid, its `errors`, the total `work` and each fold's `predictions`.
cross_validate <- function(fit, folds, score, extend, grouped = TRUE) {
  assess <- function(fit, lambda, known) {
    scored <- score(known$folds, lambda, fit)
    each <- function(name) lapply(scored, `[[`, name)
    mean <- cbind(known$mean, do.call(rbind, each("mean")))
    variance <- cbind(known$variance, do.call(rbind, each("variance")))
    weight <- unlist(each("weight"))
    rows <- sum(unlist(each("rows")))
    # As in glmnet, folds of under 3 rows on average have means too rough to be the units.
    by_fold <- grouped && rows >= 3 * sum(weight > 0)
    errors <- if (by_fold) fold_errors(mean, weight) else fold_errors(mean, weight, variance, rows)
    predictions <- each("predictions")
    if (!is.null(known$predictions)) predictions <- Map(cbind, known$predictions, predictions)
    list(
      fit = fit, errors = errors, mean = mean, variance = variance, predictions = predictions,
      work = total_work(c(list(known$work), each("work"))),
      folds = if (!is.null(extend)) Map(carry_over, known$folds, scored)
    )
  }
  found <- assess(fit, fit$lambda, list(folds = folds))
  if (is.null(extend)) {
    return(found)
  }
  grow_grid(found, function(known, lambda) assess(extend(known, lambda), lambda, known))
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

# `mean` has a row of mean losses for each fold. The standard error is that of the folds that have
# weight or, given the `variance` within them, that of a number of single rows.
fold_errors <- function(mean, weight, variance = 0, units = sum(weight > 0)) {
  share <- proportions(weight)
  cvm <- colSums(share * mean)
  spread <- colSums(share * ((mean - rep(cvm, each = nrow(mean)))^2 + variance))
  list(cvm = unname(cvm), cvsd = unname(sqrt(spread / (units - 1))))
}

# `found` is a list with a `fit` and its `errors`, and extend(found, lambda) returns the same with
# more values of lambda. The user did not ask for those, so their failure must not cost the result.
grow_grid <- function(found, extend) {
  while (wants_longer_grid(found$fit, found$errors$cvm)) {
    longer <- tryCatch(
      extend(found, next_lambdas(found$fit$lambda)),
      interpolasso_convergence_error = identity, interpolasso_limit_error = identity
    )
    if (inherits(longer, "error")) {
      warning(warningCondition(class = "interpolasso_convergence_warning", paste0(
        "The least error lies at the end of the grid, lambda = ", format(min(found$fit$lambda)),
        ". The result stops there, since a smaller lambda failed: ", conditionMessage(longer)
      )))
      break
    }
    found <- longer
  }
  found
}

wants_longer_grid <- function(fit, cvm) {
  last <- length(cvm)
  cut <- fit$df[last] > (fit$settings$dfmax %||% Inf) || !is.null(fit$settings$pmax)
  which.min(cvm) == last && fit$lambda[last] > 0 && !cut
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
