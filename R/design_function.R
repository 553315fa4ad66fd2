# A user's `design` function. Its risk is measured on the rows of a second call, which must be new
# rows of the same columns. Trial calls tell whether they are.

checked_design <- function(design) {
  if (!is.function(design)) {
    return(design)
  }
  function(n, p) {
    x <- design(n, p)
    if (is.data.frame(x)) x <- plain_columns(x)
    x <- if (is.data.frame(x) || isS4(x)) as.matrix(x) else plain_values(x)
    if (!is_numbers(x) || !identical(dim(x), as.integer(c(n, p)))) {
      given <- if (is_numbers(x) && is.matrix(x)) paste(dim(x), collapse = " x ") else describe(x)
      abort_input("`design` must return a numeric matrix of ", n, " x ", p, ", not ", given, ".")
    }
    if (!all(is.finite(x))) abort_input("`design` returned a missing or infinite value.")
    x
  }
}

# For C++: the name of a law, or functions that `draw` training rows and give `held_out` ones.
random_design <- function(design, from_pool = FALSE) {
  if (!is.function(design)) {
    return(design)
  }
  draw <- checked_design(design)
  any_rows <- function(training) draw(nrow(training), ncol(training))
  list(draw = draw, held_out = if (from_pool) function(x) unseen_rows(draw, x) else any_rows)
}

unseen_rows <- function(draw, training, attempts = 100) {
  seen <- row_keys(training)
  for (attempt in seq_len(attempts)) {
    rows <- draw(nrow(training), ncol(training))
    unseen <- !row_keys(rows) %in% seen
    if (any(unseen)) {
      return(rows[unseen, , drop = FALSE])
    }
  }
  abort_input(
    "`design` returns the same rows each time, so none are left to measure the risk on. ",
    "Let it sample from more than ", nrow(training), " rows, or use empirical_risk_curve()."
  )
}

# Equal rows get equal numbers, and others almost surely do not.
row_keys <- function(x) rowSums(x * rep(sin(seq_len(ncol(x))), each = nrow(x)))

trial_pairs <- 20

# Whether the function samples its rows from a pool. One that samples columns is refused.
examine_design <- function(design, n, p) {
  draw <- checked_design(design)
  trials <- lapply(seq_len(trial_pairs), function(k) {
    first <- draw(n, p)
    second <- draw(n, p)
    list(
      repeats = repeated_rows(first, second), agreement = halves_agreement(first, second),
      columns = cbind(column_keys(first), column_keys(second))
    )
  })
  gathered <- function(name) do.call(cbind, lapply(trials, `[[`, name))
  if (has_moved_column(gathered("columns")) || always_agrees(gathered("agreement"))) {
    abort_input(
      "`design` returns other columns at each call, as it does if it samples them, so a fit would ",
      "be scored on columns that it never saw. Choose the columns outside the function."
    )
  }
  repeats <- rowSums(gathered("repeats"))
  excess <- repeats[["between"]] - repeats[["within"]]
  excess > if (repeats[["within"]] == 0) 0 else standard_errors * sqrt(sum(repeats))
}

standard_errors <- 5

# The pairs of equal rows between two draws, and within them. Independent rows give as many of each.
repeated_rows <- function(first, second) {
  keys <- list(row_keys(first), row_keys(second))
  distinct <- unique(unlist(keys))
  counts <- lapply(keys, function(own) as.double(tabulate(match(own, distinct), length(distinct))))
  c(between = sum(counts[[1]] * counts[[2]]), within = sum(choose(unlist(counts), 2)))
}

# NA for a column with so few values that it could recur by chance, or that is twice in its draw.
column_keys <- function(x, fewest_values = 12) {
  keys <- row_keys(t(x))
  values <- apply(x, 2, function(column) length(unique(column)))
  replace(keys, values < fewest_values | duplicated(keys), NA)
}

# `keys` has a row for each column of the design.
has_moved_column <- function(keys) {
  first_place <- row(keys)[match(keys, keys, incomparables = NA)]
  any(first_place != row(keys), na.rm = TRUE)
}

# Under one law each pair agrees with probability a half, so all do once in a million. Rows that
# depend on their neighbours, as in a time series, agree a little.
always_agrees <- function(cosines, least_mean = 0.25) {
  any(rowSums(cosines > 0) == ncol(cosines) & rowMeans(cosines) > least_mean)
}

# For the columns' means, sizes and correlations with their neighbours: the cosine between the ways
# in which two draws differ in their upper halves and in their lower ones.
halves_agreement <- function(first, second) {
  upper <- seq_len(nrow(first)) <= nrow(first) / 2
  difference <- function(rows) {
    column_profile(first[rows, , drop = FALSE]) - column_profile(second[rows, , drop = FALSE])
  }
  a <- difference(upper)
  b <- difference(!upper)
  cosines <- colSums(a * b) / sqrt(colSums(a^2) * colSums(b^2))
  replace(cosines, !is.finite(cosines), 0)
}

column_profile <- function(x) {
  size <- sqrt(colMeans(x^2))
  unit <- x / rep(size, each = nrow(x))
  neighbours <- unit[, c(seq_len(ncol(x))[-1], 1), drop = FALSE]
  profile <- cbind(colMeans(unit), log(size), colMeans(unit * neighbours))
  replace(profile, !is.finite(profile), 0)
}
