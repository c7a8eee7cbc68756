"""Further arms that need no model. Each module has a `PERTURBATION`, and its arm is `rule/NAME`."""
