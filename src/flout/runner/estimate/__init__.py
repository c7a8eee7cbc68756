"""What a study will cost, found by running its stages with no model behind them."""
