# Between a path, whose K predictors are stacked in one pK by L sparse matrix, and glmnet's shapes,
# which have a p by L matrix for each.

# The fields a0, beta, df and dim of a fit, and dfmat for several predictors.
coefficient_fields <- function(path, layout, family) {
  p <- layout$p
  labels <- step_labels(length(path$lambda))
  names <- list(column_names(layout), labels)
  fields <- if (family$several) {
    beta <- split_predictors(path, p, family$classnames, names)
    list(
      a0 = `dimnames<-`(path$intercept, list(family$classnames, labels)), beta = beta,
      dfmat = `colnames<-`(do.call(rbind, lapply(beta, function(own) diff(own@p))), labels)
    )
  } else {
    list(
      a0 = if (family$has_intercept) `names<-`(path$intercept, labels),
      beta = sparse_matrix(path$i, path$p, path$x, p, names)
    )
  }
  c(fields, list(df = active_counts(path, p), dim = c(p, length(labels))))
}

# The solution to which each entry of the sparse slots belongs.
entry_solutions <- function(starts) rep.int(seq_len(length(starts) - 1L), diff(starts))

slot_starts <- function(solutions, count) c(0L, cumsum(tabulate(solutions, count)))

# For each solution, the number of columns that have a coefficient in any predictor.
active_counts <- function(path, p) {
  if (!is.matrix(path$intercept)) {
    return(path$p[-1] - path$p[-length(path$p)])
  }
  distinct_counts_cpp(path$i, path$p, seq_len(p))
}

# `slots` has the stacked i, p and x.
split_predictors <- function(slots, p, classnames, dimnames = list(NULL, NULL)) {
  parts <- split_rows_cpp(slots$i, slots$p, slots$x, p, length(classnames))
  names(parts) <- classnames
  lapply(parts, function(part) sparse_matrix(part$i, part$p, part$x, p, dimnames))
}

sparse_slots <- function(beta) list(i = beta@i, p = beta@p, x = beta@x)

# The slots of a fit's `beta`. `p` may exceed its rows, where columns are being added.
stacked_slots <- function(beta, p) {
  if (!is.list(beta)) {
    return(sparse_slots(beta))
  }
  gather <- function(f) unlist(Map(f, beta, seq_along(beta) - 1L), use.names = FALSE)
  solution <- gather(function(own, k) entry_solutions(own@p))
  order <- order(solution)
  list(
    i = gather(function(own, k) own@i + k * p)[order], p = slot_starts(solution, ncol(beta[[1]])),
    x = gather(function(own, k) own@x)[order]
  )
}

# A stacked matrix as p by KL, with the predictors of each solution side by side.
side_by_side <- function(beta, p) {
  count <- nrow(beta) %/% p
  column <- (entry_solutions(beta@p) - 1L) * count + beta@i %/% p + 1L
  sparse_matrix(beta@i %% p, slot_starts(column, count * ncol(beta)), beta@x, p)
}

# For each predictor, its own part of the result of solutions().
each_predictor <- function(found, fit) {
  classnames <- fit_family(fit)$classnames
  beta <- split_predictors(sparse_slots(found$beta), fit$layout$p, classnames)
  Map(
    function(own, k) list(a0 = found$a0[k, ], beta = own, labels = found$labels),
    beta, seq_along(beta)
  )
}
