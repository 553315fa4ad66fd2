# Terms to which other packages give a meaning, and that here would pass for ordinary columns.

predictor_variables <- function(core) as.list(attr(core, "variables"))[-(1:2)]

# Those that cannot wait until the formula is evaluated. Only coxph() defines tt().
refuse_foreign_terms <- function(core) {
  env <- environment(core) %||% globalenv()
  for (variable in predictor_variables(core)) {
    if (is_call_of(variable, c("|", "||"))) {
      abort_input(
        "`formula` has `", deparse1(variable), "`, but random effects are not fitted. Use a ",
        "factor, or for a logical \"or\" write `I(a | b)`."
      )
    }
    if (is_call_of(variable, "tt") && !exists("tt", env, mode = "function")) {
      refuse_coxph_term(variable)
    }
  }
}

refuse_survival_specials <- function(core) {
  for (variable in predictor_variables(core)) {
    if (is_call_of(variable, "strata")) {
      abort_input("`", deparse1(variable), "` must be a term of its own, in no interaction.")
    }
    if (is_call_of(variable, c("cluster", "tt", "frailty", "pspline", "ridge"))) {
      refuse_coxph_term(variable)
    }
  }
}

refuse_coxph_term <- function(variable) {
  abort_input("`formula` has `", deparse1(variable), "`, which only survival::coxph() fits.")
}
