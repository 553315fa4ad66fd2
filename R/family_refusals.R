# All that does not carry over from the Gaussian Lasso, and why. `loss` is the reason for other
# families, and `group` that for groups, where they are refused too.
gaussian_only <- list(
  "knots()" = c(
    loss = "only then is the path piecewise linear",
    group = "their path is curved, and not piecewise linear"
  ),
  "estimate_risk()" = c(
    loss = "its formula is for squared error. Use cv_lasso()",
    group = "its formula counts each coefficient as a degree of freedom. Use cv_lasso()"
  ),
  "row_stream()" = c(
    loss = "a stream keeps only means and cross products. Use add_rows() on a fit to the rows"
  ),
  "error_curve()" = c(loss = "it measures squared error. Use assess()")
)

# `what` is a name of that list.
require_gaussian <- function(what, family, settings = NULL) {
  reasons <- gaussian_only[[what]]
  if (family$name != "gaussian") {
    abort_input(
      "`", what, "` needs squared loss with one response, but the family is ",
      family[["label"]] %||% family$name, ". The reason is that ", reasons[["loss"]], "."
    )
  }
  if (has_groups(settings) && "group" %in% names(reasons)) {
    abort_input("`", what, "` does not apply to a fit with groups, since ", reasons[["group"]], ".")
  }
}
