# Rare outcomes in folds. Training rows have no fit if they lack a class, an event or a count above
# 0, so no fold may hold out all the rows of such a kind.

# For each kind, the positions of its rows that have weight, named as in a message.
needed_rows <- function(rows, family) {
  y <- rows$y
  is_count <- family$name == "poisson" ||
    isTRUE(family[["recipe"]]$variance %in% c("mu", "mu+mu^2/theta"))
  shares <- if (family$name == "cox") {
    cbind(events = y[, 3])
  } else if (is_count) {
    cbind("counts above 0" = y)
  } else if (family$name %in% c("binomial", "multinomial") || is_binomial_object(family)) {
    classes <- paste0("rows of the class `", family$classnames, "`")
    `colnames<-`(if (family$several) y else cbind(1 - y, y), classes)
  }
  if (is.null(shares)) {
    return(list())
  }
  lapply(matrix_columns(shares > 0 & weights_of(rows) > 0, colnames(shares)), which)
}

in_one_fold <- function(needed, membership) {
  Filter(function(rows) length(rows) > 0 && all(membership[rows] == membership[rows[1]]), needed)
}

# Random folds stay as glmnet draws them, unless one holds all of a kind that has several rows. The
# rows are then dealt to the folds in turn, from the rarest kind on.
spread_over_folds <- function(membership, needed) {
  if (!any(lengths(in_one_fold(needed, membership)) > 1)) {
    return(membership)
  }
  shuffle <- function(rows) rows[sample.int(length(rows))]
  kinds <- c(needed[order(lengths(needed))], list(seq_along(membership)))
  turn <- unique(unlist(lapply(kinds, shuffle), use.names = FALSE))
  replace(membership, turn, rep_len(seq_len(max(membership)), length(turn)))
}

# Gives fold 0, which is never held out, to the rows of a kind that lies in one fold.
keep_for_training <- function(membership, needed) {
  confined <- in_one_fold(needed, membership)
  if (length(confined) == 0) {
    return(membership)
  }
  kept <- unique(unlist(confined))
  if (length(kept) == length(membership)) {
    abort_input("No row can be held out, since each class of `y` lies in one fold of `foldid`.")
  }
  warn_input(
    "One fold has all the ", names(confined)[1],
    if (length(confined) > 1) paste(", and so it is with", length(confined) - 1, "more classes"),
    ". Every fit needs them, so they are never held out or scored (", count_of(length(kept), "row"),
    ")."
  )
  membership[kept] <- 0L
  match(membership, sort(unique(membership))) - 1L
}
