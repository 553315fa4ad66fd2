# Makes users' functions independent of the session, so that they give the same results later, on a
# worker, and after readRDS().

# `value`, in which each function keeps the present values of the variables that its code names.
# `met` lists the environments so far as `originals`, with the `children` that hold those values.
frozen <- function(value, met = new.env(parent = emptyenv())) {
  if (is.list(value) && !is.data.frame(value)) {
    return(`attributes<-`(lapply(unclass(value), frozen, met), attributes(value)))
  }
  if (is.environment(value) && !is.object(value) && !identical(value, topenv(value))) {
    return(frozen_scope(names(value), value, met))
  }
  if (typeof(value) == "closure" && !isNamespace(environment(value))) {
    environment(value) <- frozen_scope(outside_names(value), environment(value), met)
  }
  value
}

frozen_scope <- function(names, env, met) {
  at <- Position(function(other) identical(other, env), met$originals)
  if (is.na(at)) {
    met$originals <- c(met$originals, env)
    met$children <- c(met$children, new.env(parent = env))
    at <- length(met$children)
  }
  child <- met$children[[at]]
  for (name in names) {
    if (exists(name, child, inherits = FALSE)) next
    # The name may be that of a missing argument, which the code never reaches.
    found <- tryCatch(get(name, env), error = function(error) NULL)
    if (is.null(found) || identical(found, get0(name, baseenv()))) next
    # The first assignment ends the search at a function that calls itself.
    child[[name]] <- found
    child[[name]] <- frozen(found, met)
  }
  child
}

# All that a function may look up outside itself, and its local variables too.
outside_names <- function(closure) {
  code <- as.call(c(quote(list), formals(closure), body(closure)))
  setdiff(all.names(code), c(names(formals(closure)), "", "..."))
}
