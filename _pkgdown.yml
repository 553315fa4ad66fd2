template:
  bootstrap: 5

reference:
  - title: The Lasso
    contents:
      - lasso_path
      - cv_lasso
      - huber_family
      - assess
      - survfit.lasso_path
      - min_norm
      - knots.lasso_path
      - estimate_risk
      - amp
  - title: Ridge, gradient descent and classifiers
    contents:
      - ridge_path
      - gd_path
      - max_margin
      - design_spectrum
      - error_curve
      - coef_recovery
  - title: Working with fits
    contents:
      - formulas
      - changing_data
      - starts_with("predict.")
      - starts_with("print.")
      - starts_with("tidy.")
      - starts_with("plot.")
      - caret_lasso
      - parsnip_engine
  - title: Updates and streams
    contents:
      - add_rows
      - row_stream
      - stream_fits
  - title: Theory
    contents:
      - priors
      - linear_model
      - state_evolution
      - state_evolution_steps
      - phase_transition
      - risk_curve
      - convert_lambda
      - marchenko_pastur
      - gd_loss
      - margin_theory
  - title: Experiments
    contents:
      - simulate_data
      - simulate_risk
      - empirical_risk_curve
  - title: The package
    contents:
      - starts_with("interpolasso")
