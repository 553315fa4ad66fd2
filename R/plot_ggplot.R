# Turns a figure() into a ggplot, which users restyle in the usual way.
ggplot_figure <- function(figure, ...) {
  check_no_dots(...)
  resolved <- resolve_figure(figure, list())
  panels <- resolved$panels
  first <- panels[[1]]
  several <- length(panels) > 1
  one_ylab <- length(unique(lapply(panels, `[[`, "ylab"))) == 1
  heading <- function(panel) {
    paste(c(panel$main, if (!one_ylab) as.character(as.expression(panel$ylab))), collapse = ": ")
  }
  geoms <- lapply(seq_along(panels), function(i) {
    lapply(panels[[i]]$layers, function(layer) {
      layer$panel <- i
      ggplot_layer(layer)
    })
  })
  headings <- vapply(panels, heading, character(1))
  facets <- ggplot2::facet_wrap(
    "panel",
    ncol = resolved$columns, scales = "free",
    labeller = ggplot2::as_labeller(function(i) headings[as.integer(i)])
  )
  fixed <- first$equal_units && !several
  coordinates <- if (fixed) ggplot2::coord_fixed else ggplot2::coord_cartesian
  xlim <- if (!is.null(first$xlim)) axis_range(first, "x")
  ggplot2::ggplot() +
    list(
      unlist(geoms), if (several) facets, coordinates(xlim = xlim, ylim = first$ylim),
      ggplot_axis(first, "x", if (!several) top_ticks(first)), ggplot_axis(first, "y"),
      ggplot_key(resolved), ggplot_theme(),
      ggplot2::labs(x = first$xlab, y = if (one_ylab) first$ylab, title = if (!several) first$main)
    )
}

# Maps each aesthetic to the column of that name, or to the column given for it.
ggplot_mapping <- function(...) {
  columns <- c(...)
  aesthetics <- if (is.null(names(columns))) columns else names(columns)
  names(columns) <- ifelse(nzchar(aesthetics), aesthetics, columns)
  do.call(ggplot2::aes, lapply(columns, as.name))
}

ggplot_layer <- function(layer) {
  add <- function(geom, columns, ..., show = attr(layer, "listed"), rows = TRUE) {
    geom(ggplot_mapping(columns), data.frame(layer)[rows, ], ..., na.rm = TRUE, show.legend = show)
  }
  add_label <- function(columns, ..., rows = TRUE) {
    if (!any(nzchar(layer$label[rows]))) {
      return(NULL)
    }
    add(ggplot2::geom_text, c(columns, "label", "colour"), ..., size = 3, rows = rows)
  }
  interval <- c("x", "ymin", "ymax")
  switch(attr(layer, "kind"),
    lines = add(
      ggplot2::geom_path, c("x", "y", "group", "colour"),
      linetype = 1 + attr(layer, "dashed"), linewidth = 0.65
    ),
    ribbon = add(ggplot2::geom_ribbon, c(interval, "group", fill = "colour"), alpha = 0.2),
    points = add(
      ggplot2::geom_point, c("x", "y", "colour"),
      size = 1.3 * point_size(layer), shape = 16
    ),
    error_bars = add(ggplot2::geom_linerange, c(interval, "colour"), alpha = 0.65, show = FALSE),
    bars = add(ggplot2::geom_rect, c("xmin", "xmax", interval[-1], fill = "colour"), alpha = 0.65),
    bands = add(ggplot2::geom_rect, c("xmin", "xmax", fill = "colour"), ymin = -Inf, ymax = Inf),
    text = add_label(c("x", "y", "hjust")),
    hlines = list(
      add(ggplot2::geom_hline, c(yintercept = "y", "colour"), linetype = 3),
      add_label("y", x = Inf, hjust = 1.05, vjust = 1.4, rows = layer$right),
      add_label("y", x = -Inf, hjust = -0.05, vjust = 1.4, rows = !layer$right)
    ),
    vlines = list(
      add(ggplot2::geom_vline, c(xintercept = "x", "colour"), linetype = 3),
      add_label("x", y = Inf, hjust = 1.05, vjust = 1.4, angle = 90)
    )
  )
}

ggplot_axis <- function(panel, axis, top = NULL) {
  scale <- if (axis == "x") ggplot2::scale_x_continuous else ggplot2::scale_y_continuous
  log <- is_log_axis(panel, axis)
  transform <- if (log) scales::log10_trans() else scales::identity_trans()
  if (axis == "x" && panel$reverse_x) {
    transform <- if (log) {
      scales::trans_new("-log10", function(x) -log10(x), function(x) 10^-x, domain = c(0, Inf))
    } else {
      scales::reverse_trans()
    }
  }
  settings <- if (log) list(breaks = log_ticks, labels = tick_labels) else list()
  # ggplot2 3.5 renamed this argument.
  settings[[intersect(c("transform", "trans"), names(formals(scale)))[1]]] <- transform
  if (!is.null(top)) {
    settings$sec.axis <- ggplot2::dup_axis(
      name = panel$top$title, breaks = top$at, labels = top$labels
    )
  }
  do.call(scale, settings)
}

ggplot_key <- function(resolved) {
  key <- resolved$key
  scale_for <- function(scale, listed, glyphs) {
    if (!any(listed)) {
      return(scale())
    }
    glyphs <- lapply(glyphs, `[`, listed)
    scale(
      name = resolved$panels[[1]]$legend_title, breaks = unname(key[listed]),
      labels = names(key)[listed], guide = ggplot2::guide_legend(override.aes = glyphs)
    )
  }
  lines <- key_has(resolved, "lines")
  points <- key_has(resolved, "points")
  glyphs <- list(
    linetype = lines + key_has(resolved, "lines", dashed = TRUE), shape = ifelse(points, 16, NA)
  )
  blank <- rep(NA, length(key))
  filled <- key_has(resolved, c("bars", "ribbon")) & !lines & !points
  list(
    scale_for(ggplot2::scale_colour_identity, lines | points, c(glyphs, list(fill = blank))),
    scale_for(ggplot2::scale_fill_identity, filled, list(colour = blank))
  )
}

ggplot_theme <- function() {
  ggplot2::theme_bw() +
    ggplot2::theme(
      panel.grid = ggplot2::element_blank(), strip.background = ggplot2::element_blank(),
      legend.position = "bottom"
    )
}
