# `strata()` in a formula, which marks the strata of Cox's model and adds no column. A model's
# `strata` is a call of list() on the variables, or NULL.

is_call_of <- function(expr, names) {
  if (!is.call(expr)) {
    return(FALSE)
  }
  head <- expr[[1]]
  if (is.call(head) && identical(head[[1]], quote(`::`))) head <- head[[3]]
  is.name(head) && as.character(head) %in% names
}

strata_variables <- function(calls) {
  variables <- unlist(lapply(calls, function(call) as.list(call)[-1]), recursive = FALSE)
  if (length(variables) == 0 || any(nzchar(names(variables)))) {
    abort_input("`strata()` in `formula` takes one variable or more, and no named argument.")
  }
  as.call(c(quote(list), variables))
}

# The label of each row's stratum, worded as by survival::strata(), or NULL.
formula_strata <- function(model, data, name = "data") {
  if (is.null(model[["strata"]])) {
    return(NULL)
  }
  values <- strata_values(model$strata, data, model_environment(model), name)
  strata_labels(values, model$strata_prefixes)
}

strata_values <- function(variables, data, env, name) {
  context <- paste0("`strata()` cannot be evaluated in `", name, "`")
  values <- lapply(with_input_errors(eval(variables, data, env), context), plain_values)
  if (length(unique(lengths(values))) > 1) abort_input(context, ": its lengths differ.")
  values
}

# A model keeps these, so that a stratum has one label whether it comes as a number or as text.
strata_prefixes <- function(variables, values) {
  is_text <- vapply(values, function(value) is.factor(value) || is.character(value), NA)
  if (all(is_text)) "" else paste0(vapply(as.list(variables)[-1], deparse1, ""), "=")
}

strata_labels <- function(values, prefixes) {
  labels <- do.call(paste, c(unname(Map(paste0, prefixes, lapply(values, label_text))), sep = ", "))
  labels[Reduce(`|`, lapply(values, is.na))] <- NA
  factor(labels, unique(labels[do.call(order, values)]))
}
