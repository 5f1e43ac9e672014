"""The League, Team and Track record pages: how wrong the forecasts were."""
