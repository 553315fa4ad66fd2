# The measures of each family, which src/measures.h computes.

# The titles of a family's measures, named by `type.measure`. The first is the default.
family_measures <- function(family) {
  errors <- c(mse = "Mean-Squared Error", mae = "Mean Absolute Error")
  class <- c(class = "Misclassification Error")
  ranks <- c(class, auc = "AUC")
  switch(if (is.null(family[["label"]])) family$name else "object",
    binomial = c(deviance = "Binomial Deviance", ranks, errors),
    multinomial = c(deviance = "Multinomial Deviance", class, errors),
    poisson = c(deviance = "Poisson Deviance", errors),
    cox = c(deviance = "Partial Likelihood Deviance", C = "C-index"),
    huber = c(deviance = "Huber Deviance", errors),
    object = c(deviance = "GLM Deviance", if (is_binomial_object(family)) ranks, errors),
    errors
  )
}

# A measure is a list of its `name` and `title`, and of what follows from those. `offered` narrows
# the family's measures.
as_measure <- function(family, type.measure, offered = names(family_measures(family))) {
  name <- check_choice(type.measure, "type.measure", union(c("default", "deviance"), offered))
  if (!name %in% offered) name <- offered[1]
  ranks <- name %in% c("auc", "C")
  list(
    name = name, title = family_measures(family)[name], larger_is_better = ranks,
    rowwise = !ranks && family$name != "cox"
  )
}

# The list that src/measures.h describes.
core_measure <- function(name, family, grouped = FALSE) {
  by_class <- family$name %in% c("binomial", "multinomial")
  own <- if (!is.null(family[["own"]])) measure_callbacks(family$own)
  c(list(name = name, by_class = by_class, grouped = grouped), own)
}

# Held-out rows may lie outside the family's domain. Their NaN is then scored, and needs no warning.
measure_callbacks <- function(object) {
  force(object)
  list(
    mean = function(eta) quiet_values(object$linkinv(eta)),
    deviance = function(y, mean) quiet_values(object$dev.resids(y, mean, rep(1, length(y))))
  )
}

# As in glmnet, folds of under 10 rows are too small for their own AUC or partial likelihood.
rule_for_folds <- function(rule, family, rows_per_fold) {
  if (rows_per_fold >= 10) {
    return(rule)
  }
  if (rule$measure$name == "auc") {
    return(with_deviance(rule, family, "the folds have fewer than 10 rows on average"))
  }
  if (family$name == "cox" && rule$measure$name == "deviance" && !rule$grouped) {
    warn_input("`grouped = TRUE` is used, since the folds have fewer than 10 rows on average.")
    rule$grouped <- TRUE
  }
  rule
}

with_deviance <- function(rule, family, reason) {
  warn_input(
    "The deviance is used in place of `type.measure = \"", rule$measure$name, "\"`, since ", reason,
    ". Use fewer folds."
  )
  cv_rule(as_measure(family, "deviance"), rule$grouped || family$name == "cox", rule$offered)
}
