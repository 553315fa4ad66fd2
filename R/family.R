# The families of responses. Each is a list of
#   response   function(y, n), which checks y and returns it as the solvers read it
#   measures   for each `type.measure`, the measure that it means
#   titles     for each measure, its name in print and in plots
families <- list(
  gaussian = list(
    # As in lm(), a date or a difference of times counts in its own units.
    response = function(y, n) {
      as_row_values(if (inherits(y, c("difftime", "Date", "POSIXt"))) as.double(y) else y, "y", n)
    },
    measures = c(default = "mse", mse = "mse", deviance = "mse", mae = "mae"),
    titles = c(mse = "Mean-Squared Error", mae = "Mean Absolute Error")
  )
)

# The family that glmnet's argument `family` asks for. Any that is not in `families` is refused.
as_family <- function(family, alpha) {
  if (is.function(family)) family <- family()
  if (!inherits(family, "family")) {
    return(families[[check_choice(family, "family", names(families))]])
  }
  if (family$family != "gaussian" || family$link != "identity") {
    abort_input(
      "`family` must be Gaussian with the identity link, not ", family$family, " with the ",
      family$link, " link."
    )
  }
  if (alpha < 1) {
    abort_input(
      "With `alpha` below 1, glmnet scales the penalty differently for `family = gaussian()`. ",
      "Only `family = \"gaussian\"` is supported."
    )
  }
  families$gaussian
}

# The family's measure for a `type.measure`, and its title, as a string with a name. It must be
# among those `offered`.
as_measure <- function(family, type.measure, offered = family$measures) {
  choices <- names(family$measures)[family$measures %in% offered]
  family$titles[family$measures[[check_choice(type.measure, "type.measure", choices)]]]
}
