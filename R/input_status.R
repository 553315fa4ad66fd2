# The status in a formula's `Surv()`. That function guesses from the values at hand whether they are
# coded 0/1 or 1/2, so a few new rows could be read the other way. A model's `status_codes` are
# those of a censored row and of an event in its first data, or NULL if it has no such call.

# The response with change(status) in place of its status, or NULL if it shows none.
change_status <- function(response, change) {
  if (is_call_of(response, "stratifySurv")) {
    response <- match.call(function(y, strata) NULL, response)
    response$y <- change_status(response$y, change)
    return(if (!is.null(response$y)) response)
  }
  if (!is_call_of(response, "Surv")) {
    return(NULL)
  }
  response <- match.call(function(time, time2, event, type, origin) NULL, response)
  slot <- intersect(c("event", "time2"), names(response))[1]
  if (!is.na(slot)) `[[<-`(response, slot, change(response[[slot]]))
}

status_values <- function(status, data, env) {
  plain_values(with_input_errors(eval(status, data, env), "The status cannot be evaluated"))
}

first_status_codes <- function(formula, data) {
  codes <- NULL
  change_status(formula[[2]], function(status) {
    values <- status_values(status, data, environment(formula) %||% globalenv())
    codes <<- if (is.numeric(values) && max(values, 0, na.rm = TRUE) == 2) 1:2 else 0:1
    status
  })
  codes
}

# `terms` that read the status of `data` by these codes.
with_status_codes <- function(terms, codes, data, name) {
  as_event <- function(status) {
    values <- status_values(status, data, environment(terms))
    if (!is.numeric(values)) {
      return(status)
    }
    foreign <- setdiff(values[!is.na(values)], codes)
    if (length(foreign) > 0) {
      abort_input(
        "`", deparse1(status), "` has the value ", foreign[1], " in `", name, "`, but the fit ",
        "read ", codes[1], " as censored and ", codes[2], " as an event. Recode it, or fit again ",
        "with a condition such as `", deparse1(status), " == 2` in `Surv()`."
      )
    }
    values == codes[2]
  }
  attr(terms, "predvars")[[2]] <- change_status(attr(terms, "predvars")[[2]], as_event)
  terms
}
