# Draws a figure() with base graphics. `col` replaces the palette, and the marks of each group take
# the next of `lty`, `lwd`, `pch`, `cex` and `bg`. `...` are for draw_panel() and par().
draw_figure <- function(figure, ..., main = NULL, xlab = NULL, ylab = NULL, xlim = NULL,
                        ylim = NULL, log = NULL, col = NULL, lty = 1, lwd = 1.6, pch = 16, cex = 1,
                        bg = NA, type = "l") {
  check_dots_among(c(frame_settings, style_parameters), ...)
  overrides <- list(main = main, xlab = xlab, ylab = ylab, xlim = xlim, ylim = ylim, log = log)
  resolved <- resolve_figure(figure, overrides)
  recolour <- function(colours) {
    place <- match(colours, union(resolved$key, figure_colours()))
    own <- !is.na(place) & length(col) > 0
    replace(colours, own, as.character(col[(place[own] - 1) %% length(col) + 1]))
  }
  marks <- list(lty = lty, lwd = lwd, pch = pch, cex = cex, bg = bg, type = type)
  draw_marks <- function(layer) {
    layer$colour <- recolour(layer$colour)
    groups <- if (attr(layer, "listed")) names(resolved$key) else unique(layer$group)
    draw_layer(layer, marks_at(marks, match(layer$group, groups)))
  }
  count <- length(resolved$panels)
  if (count > 1) {
    grid <- c(ceiling(count / resolved$columns), resolved$columns)
    top <- if (is.null(resolved$panels[[1]]$top)) 2.6 else 4.4
    old <- graphics::par(mfrow = grid, mar = c(4.1, 4.1, top, 1.1))
    on.exit(graphics::par(old))
  }
  old_style <- graphics::par(figure_style(...))
  on.exit(graphics::par(old_style), add = TRUE)
  for (i in seq_len(count)) {
    draw_panel(resolved$panels[[i]], draw_marks, ...)
    if (i == 1 && length(resolved$key) > 0) {
      draw_legend(resolved, recolour(resolved$key), marks_at(marks, seq_along(resolved$key)))
    }
  }
  invisible()
}

frame_settings <- c("sub", "axes", "frame.plot", "asp", "panel.first", "panel.last")

# Those settings of par() that change the look of a figure and not its place on the page.
style_parameters <- c(
  "adj", "ann", "bty", "cex.axis", "cex.lab", "cex.main", "cex.sub", "col.axis", "col.lab",
  "col.main", "col.sub", "family", "fg", "font", "font.axis", "font.lab", "font.main", "font.sub",
  "lab", "las", "lend", "ljoin", "lmitre", "mgp", "tck", "tcl", "xaxs", "xaxt", "xpd", "yaxs",
  "yaxt"
)

# The other arguments are left unevaluated, since `panel.first` draws.
figure_style <- function(...) {
  style <- list(las = 1, cex.axis = 0.85, font.main = 1)
  for (k in which(...names() %in% style_parameters)) style[[...names()[k]]] <- ...elt(k)
  style
}

marks_at <- function(marks, places) {
  lapply(marks, function(values) values[(places - 1) %% length(values) + 1])
}

draw_panel <- function(panel, draw_marks, ..., sub = NULL, axes = TRUE, frame.plot = TRUE,
                       asp = if (panel$equal_units) 1 else NA, panel.first = NULL,
                       panel.last = NULL) {
  graphics::plot.default(
    NA,
    type = "n", xlim = axis_range(panel, "x"), ylim = axis_range(panel, "y"), log = panel$log,
    xlab = as.expression(panel$xlab), ylab = as.expression(panel$ylab), sub = sub, axes = FALSE,
    asp = asp, panel.first = panel.first
  )
  draw_axes(panel, axes)
  for (layer in panel$layers) draw_marks(layer)
  force(panel.last)
  if (frame.plot) graphics::box(col = if ("fg" %in% ...names()) graphics::par("fg") else "grey30")
}

draw_axes <- function(panel, axes) {
  for (side in if (axes) 1:2) {
    log <- is_log_axis(panel, names(axis_columns)[side])
    at <- if (log) log_ticks(frame_edges()[[side]]) else graphics::axTicks(side)
    graphics::axis(side, at, if (log) tick_labels(at) else TRUE)
  }
  top <- if (axes) top_ticks(panel)
  if (!is.null(top)) {
    graphics::axis(3, top$at, top$labels, mgp = c(3, 0.6, 0))
    graphics::mtext(panel$top$title, line = 1.6, cex = 0.85 * graphics::par("cex"))
  }
  graphics::title(panel$main, line = if (is.null(top)) NA else 2.8)
}

frame_edges <- function() {
  list(x = graphics::grconvertX(0:1, "npc"), y = graphics::grconvertY(0:1, "npc"))
}

# `marks` has the graphical parameters of each row.
draw_layer <- function(layer, marks) {
  edges <- frame_edges()
  col <- layer$colour
  faint <- grDevices::adjustcolor(col, 0.65)
  groups <- function() split(seq_len(nrow(layer)), factor(layer$group, unique(layer$group)))
  switch(attr(layer, "kind"),
    lines = for (rows in groups()) {
      own <- marks_at(marks, rows[1])
      if (attr(layer, "dashed")) own[c("lty", "type")] <- list(2, "l")
      do.call(graphics::lines, c(list(layer$x[rows], layer$y[rows], col = col[rows[1]]), own))
    },
    ribbon = for (rows in groups()) {
      graphics::polygon(
        layer$x[c(rows, rev(rows))], c(layer$ymin[rows], rev(layer$ymax[rows])),
        col = grDevices::adjustcolor(col[rows[1]], 0.2), border = NA
      )
    },
    points = graphics::points(
      layer$x, layer$y,
      col = col, pch = marks$pch, bg = marks$bg, cex = 0.7 * point_size(layer) * marks$cex
    ),
    error_bars = {
      inches <- graphics::grconvertX(layer$x, to = "inches")
      side <- function(shift) graphics::grconvertX(inches + shift * point_size(layer), "inches")
      graphics::segments(layer$x, layer$ymin, y1 = layer$ymax, col = faint)
      graphics::segments(side(-0.03), c(layer$ymin, layer$ymax), side(0.03), col = faint)
    },
    bars = graphics::rect(layer$xmin, layer$ymin, layer$xmax, layer$ymax, col = faint, border = NA),
    bands = graphics::rect(layer$xmin, edges$y[1], layer$xmax, edges$y[2], col = col, border = NA),
    text = graphics::text(
      layer$x, layer$y, layer$label,
      col = col, adj = c(layer$hjust[1], 0.5), cex = 0.75
    ),
    hlines = {
      graphics::abline(h = layer$y, col = col, lty = 3)
      for (i in seq_along(col)) {
        graphics::text(
          edges$x[1 + layer$right[i]], layer$y[i], paste("", layer$label[i], ""),
          col = col[i], adj = c(layer$right[i], 1.4), cex = 0.75
        )
      }
    },
    vlines = {
      graphics::abline(v = layer$x, col = col, lty = 3)
      label <- paste0(layer$label, " ")
      graphics::text(layer$x, edges$y[2], label, col = col, adj = c(1, 1.4), srt = 90, cex = 0.75)
    }
  )
}

# The place for a legend of this relative size that covers the least.
emptiest_place <- function(layers, width, height) {
  marks <- lapply(layers, function(layer) {
    along <- function(axis, convert) {
      column <- utils::tail(intersect(axis_columns[[axis]], names(layer)), 1)
      if (length(column) > 0) convert(layer[[column]], to = "npc")
    }
    x <- along("x", graphics::grconvertX)
    y <- along("y", graphics::grconvertY)
    # A reference line counts most where its label is.
    switch(attr(layer, "kind"),
      bands = NULL,
      hlines = cbind(c(rep(0:2 / 2, each = length(y)), rep(layer$right, 20)), y),
      vlines = cbind(x, rep(c(0, 0.5, rep(1, 20)), each = length(x))),
      cbind(x, y)
    )
  })
  marks <- do.call(rbind, c(list(matrix(0, 0, 2)), marks))
  x <- c(topright = 1, topleft = 0, bottomright = 1, bottomleft = 0, right = 1, left = 0, top = 0.5)
  y <- c(1, 1, 0, 0, 0.5, 0.5, 1)
  covers <- function(values, at, size) abs(values - (at * (1 - size) + size / 2)) < size / 2 + 0.03
  crowd <- mapply(x, y, FUN = function(x, y) {
    sum(covers(marks[, 1], x, width) & covers(marks[, 2], y, height), na.rm = TRUE)
  })
  names(which.min(crowd))
}

draw_legend <- function(resolved, colours, marks) {
  panel <- resolved$panels[[1]]
  filled <- key_has(resolved, c("bars", "ribbon"))
  # Line types and symbols may be numbers or strings.
  lty <- marks$lty
  lty[key_has(resolved, "lines", dashed = TRUE)] <- if (is.character(lty)) "dashed" else 2
  lty[!key_has(resolved, "lines")] <- if (is.character(lty)) "blank" else 0
  square <- if (is.character(marks$pch)) NA else 15
  legend <- function(place, plot) {
    graphics::legend(
      place,
      legend = names(resolved$key), col = colours, title = panel$legend_title, lwd = marks$lwd,
      lty = lty, pt.bg = marks$bg,
      pch = ifelse(key_has(resolved, "points"), marks$pch, ifelse(filled, square, NA)),
      bty = "n", cex = 0.85, inset = 0.01, plot = plot
    )
  }
  box <- legend("center", plot = FALSE)$rect
  size <- abs(c(box$w, box$h) / diff(graphics::par("usr"))[c(1, 3)])
  legend(emptiest_place(panel$layers, size[1], size[2]), plot = TRUE)
}
