# Groups of columns. A fit's settings hold the `group` of each column, from 1 in order of first
# appearance, and the `group_labels` of those numbers. A column without a label is alone.

# Groups of one column are the Lasso.
has_groups <- function(settings) anyDuplicated(settings[["group"]]) > 0

# A label for each column, as text.
column_groups <- function(group, layout) {
  if (identical(group, "terms")) {
    return(layout$model$column_terms %||% abort_input("`group = \"terms\"` needs a formula."))
  }
  group <- plain_values(group)
  if (!is.atomic(group) || length(group) == 0) {
    abort_input("`group` must be a vector of labels or \"terms\", not ", describe(group), ".")
  }
  refuse_single_word(group, layout$p)
  if (anyNA(group)) {
    abort_input("`group` must not be missing, but element ", which(is.na(group))[1], " is.")
  }
  column_values(as.character(group), value_names(group), "group", layout, NA)
}

refuse_single_word <- function(group, p) {
  if (is.character(group) && length(group) == 1 && is.null(names(group)) && p > 1) {
    abort_input(
      "`group` must be \"terms\" or have a label for each of the ", p, " columns, but it is ",
      describe(group), "."
    )
  }
}

group_settings <- function(labels) {
  first <- ifelse(is.na(labels), seq_along(labels), match(labels, labels))
  list(group = match(first, unique(first)), group_labels = labels[unique(first)])
}

# The settings with `count` more columns after the first `p`. `labels` are theirs, or NULL.
widen_groups <- function(settings, labels, p, count) {
  if (is.null(settings[["group"]] %||% labels)) {
    return(settings)
  }
  old <- settings[["group_labels"]][settings[["group"]]] %||% rep(NA, p)
  settings[c("group", "group_labels")] <- group_settings(c(old, labels %||% rep(NA, count)))
  check_group_factors(settings, p + count)
  settings
}

# `penalty.factor` with a value for each column, if it was given with one for each group.
spread_over_groups <- function(factors, group, labels, layout) {
  factors <- plain_vector(factors)
  if (!is_numbers(factors)) {
    return(factors)
  }
  names <- value_names(factors)
  if (is.null(names)) {
    return(spread_in_order(factors, group, labels))
  }
  if (!all(names %in% labels) || anyDuplicated(names) || all(names %in% column_names(layout))) {
    return(factors)
  }
  at <- match(labels, names)
  replace(as.vector(factors)[at], is.na(at), 1)
}

spread_in_order <- function(factors, group, labels) {
  distinct <- unique(labels)
  if (length(factors) != length(distinct) || length(factors) == length(labels)) {
    return(factors)
  }
  if (anyNA(labels) || (!identical(group, "terms") && is.unsorted(unique(group)))) {
    abort_input(
      "`penalty.factor` has a value for each group, but their order is unclear, since the labels ",
      "do not first appear in sorted order. Name the values by their groups."
    )
  }
  as.vector(factors)[match(labels, distinct)]
}

check_group_factors <- function(settings, p) {
  factors <- penalty_factors(settings, p)
  if (is.null(factors) || !has_groups(settings)) {
    return(invisible())
  }
  group <- settings$group[is.finite(factors)]
  factors <- factors[is.finite(factors)]
  uneven <- unique(group[factors != factors[match(group, group)]])
  if (length(uneven) > 0) {
    abort_input(
      "`penalty.factor` must be the same for all the columns of a group, but it differs within ",
      quote_some(settings$group_labels[uneven]), "."
    )
  }
}

# For each solution, the number of groups that have a coefficient.
active_groups <- function(fit) {
  slots <- stacked_slots(fit$beta, fit$layout$p)
  distinct_counts_cpp(slots$i, slots$p, fit$settings$group)
}
