# Splits a formula in two. terms() takes quadratic time and overflows its stack on thousands of
# variables, so it gets only the "core": the response, transformations and interactions. A "simple"
# variable is a column of the data that appears only as a main effect, and is coded directly.
# Narrow data take the same route, since model.matrix() doubles the time of a fit on ten columns.

# Returns the `core` terms, the names of the `simple` variables, and the `order` that puts the
# simple variables and then the core's terms where model.matrix() would have them. Any `strata` are
# set apart.
split_formula <- function(formula, data, keep_order = FALSE) {
  operands <- list_operands(formula[[3]])
  strata <- NULL
  if ("strata" %in% all.names(as.expression(operands$call[is.na(operands$name)]))) {
    apart <- vapply(operands$call, is_call_of, NA, "strata")
    kept <- setdiff(operands$call[apart & operands$added], operands$call[!operands$added])
    if (length(kept) > 0) strata <- strata_variables(kept)
    operands <- lapply(operands, `[`, !apart)
  }
  dot <- setdiff(names(data), c(all.vars(formula[[2]]), all.vars(strata)))
  if (any(operands$name %in% ".") || "." %in% variables_of(operands$call)) check_dot(data)
  # A misspelt `- name` would leave the column in.
  removed <- setdiff(operands$name[!operands$added], c(NA, ".", operands$name[operands$added]))
  if (length(removed) > 0 && "." %in% operands$name) match_names(removed, names(data), "data")
  operands <- drop_removed(expand_dot(operands, dot))
  kind <- column_kinds(data, operands$name)
  nested <- c(all.vars(formula[[2]]), variables_of(operands$call))
  simple <- !is.na(kind) & operands$added & !operands$name %in% nested & !"." %in% nested
  # Without an intercept the first factor keeps all its levels, and model.matrix() sees to that.
  simple[match(operands$name[simple & kind == "factor"][1], operands$name, 0)] <- FALSE

  rest <- lapply(which(!simple), function(i) operands$call[[i]] %||% as.name(operands$name[i]))
  formula[[3]] <- join_operands(rest, operands$added[!simple])
  columns <- if ("." %in% all.vars(formula[[3]])) data[dot]
  if (length(rest) > 0) check_term_count(formula[[3]], length(dot))
  core <- with_input_errors(
    stats::terms(formula, data = columns, keep.order = keep_order), "`formula` is not valid"
  )
  order <- term_order(core, rest, operands$added, simple, keep_order)
  c(list(core = core, simple = operands$name[simple], order = order), strata = strata)
}

# The operands of + and - at the top of a formula: each a `name` or else a `call`, and whether it is
# `added`. A long sum nests to the left, so that side is walked in a loop.
list_operands <- function(side) {
  found <- list()
  repeat {
    operator <- if (is.call(side) && is.name(side[[1]])) as.character(side[[1]]) else ""
    if (!operator %in% c("(", "+", "-")) break
    if (operator != "(") found[[length(found) + 1]] <- list(side[[length(side)]], operator == "+")
    side <- if (operator == "(" || length(side) == 3) side[[2]]
  }
  found <- rev(c(found, if (!is.null(side)) list(list(side, TRUE))))
  calls <- lapply(found, `[[`, 1)
  named <- vapply(calls, is.name, NA)
  name <- rep(NA_character_, length(calls))
  name[named] <- vapply(calls[named], as.character, "")
  calls[named] <- list(NULL)
  list(name = name, call = calls, added = vapply(found, `[[`, NA, 2))
}

join_operands <- function(operands, added) {
  side <- 1
  for (i in seq_along(operands)) side <- call(if (added[i]) "+" else "-", side, operands[[i]])
  side
}

variables_of <- function(calls) all.vars(as.expression(calls[lengths(calls) > 0]))

check_dot <- function(data) {
  if (is.null(data)) abort_input("A formula with `.` needs `data`.")
  if (is_unambiguous(names(data))) {
    return(invisible())
  }
  blank <- which(is_blank(names(data) %||% ""))
  if (length(blank) > 0) abort_input("Column ", blank[1], " of `data` has no name.")
  match_names(unique(names(data)), names(data), "data")
}

expand_dot <- function(operands, dot) {
  is_dot <- operands$name %in% "."
  times <- ifelse(is_dot, length(dot), 1)
  operands <- lapply(operands, rep, times)
  operands$name[rep(is_dot, times)] <- dot
  operands
}

# Cancels `- name` against the earlier `+ name`, so that new data need not hold that column.
drop_removed <- function(operands) {
  name <- operands$name
  if (all(operands$added) && !anyDuplicated(name)) {
    return(operands)
  }
  used <- variables_of(operands$call)
  alone <- !is.na(name) & !name %in% used & !"." %in% used
  removals <- rev(which(alone & !operands$added))
  last_removal <- c(0, removals)[match(name, name[removals], 0) + 1]
  operands <- lapply(operands, `[`, !alone | seq_along(name) > last_removal)
  alone <- !is.na(operands$name) & !operands$name %in% used & !"." %in% used
  lapply(operands, `[`, !(alone & duplicated(operands$name)))
}

# "numeric", "factor", or NA for a name that is anything else or no column.
column_kinds <- function(data, names) {
  kinds <- rep(NA_character_, length(names))
  if (is.null(data)) {
    return(kinds)
  }
  columns <- .subset(data, match(names, names(data)))
  plain <- is_plain_column_cpp(columns)
  kinds[plain] <- "numeric"
  kinds[!plain][vapply(columns[!plain], is_categorical, NA)] <- "factor"
  kinds
}

is_categorical <- function(column) {
  is.null(dim(column)) && (is.factor(column) || is.character(column) || is.logical(column))
}

# terms() decides the order too, from a formula in which one name stands for each run of simple
# variables. `rest` are the other operands.
term_order <- function(core, rest, added, simple, keep_order) {
  labels <- attr(core, "term.labels")
  if (!any(simple) || length(labels) == 0) {
    return(seq_len(sum(simple) + length(labels)))
  }
  starts <- simple & !c(FALSE, simple[-length(simple)])
  taken <- all.vars(core)
  runs <- utils::tail(make.unique(c(taken, rep("run", sum(starts)))), sum(starts))
  shown <- starts | !simple
  operands <- vector("list", sum(shown))
  operands[starts[shown]] <- lapply(runs, as.name)
  operands[!starts[shown]] <- rest
  outline <- stats::as.formula(call("~", core[[2]], join_operands(operands, added[shown])))
  ordered <- attr(stats::terms(outline, keep.order = keep_order), "term.labels")
  order(match(c(runs[cumsum(starts)[simple]], labels), ordered))
}

# A terms object may bring the bases of an earlier fit's terms, such as poly().
inherit_bases <- function(core, terms) {
  known <- attr(terms, "predvars")
  if (is.null(known)) {
    return(core)
  }
  variables <- as.list(attr(core, "variables"))
  at <- match(vapply(variables, deparse1, ""), vapply(attr(terms, "variables"), deparse1, ""))
  variables[!is.na(at)] <- as.list(known)[at[!is.na(at)]]
  `attr<-`(core, "predvars", as.call(variables))
}

# terms() cannot be interrupted, and would run for minutes past this.
most_core_terms <- 20000

check_term_count <- function(side, dot) {
  count <- count_terms(side, dot)
  variables <- length(all.vars(side)) + if ("." %in% all.vars(side)) dot else 0
  if (count > most_core_terms || variables > most_core_terms / 10) {
    abort(
      "limit", "`formula` has too many interactions or transformations: the limit is ",
      most_core_terms, " terms in ", most_core_terms / 10, " variables. Give a matrix instead."
    )
  }
}

# An upper bound.
count_terms <- function(side, dot) {
  operands <- list_operands(side)
  count_call <- function(term) {
    operator <- if (length(term) == 3) deparse(term[[1]])[1] else ""
    if (!operator %in% c(":", "*", "/", "^")) {
      return(1)
    }
    left <- count_terms(term[[2]], dot)
    right <- count_terms(term[[3]], dot)
    switch(operator,
      ":" = left * right,
      "*" = left * right + left + right,
      "/" = left + right,
      "^" = if (is.numeric(term[[3]])) sum(choose(left, seq_len(min(term[[3]], left)))) else left
    )
  }
  calls <- operands$call[is.na(operands$name) & operands$added]
  calls <- calls[vapply(calls, is.call, NA)]
  sum(ifelse(stats::na.omit(operands$name) == ".", dot, 1), vapply(calls, function(term) {
    if (identical(term[[1]], quote(`(`))) count_terms(term, dot) else count_call(term)
  }, 0))
}
