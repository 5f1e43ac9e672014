"""The one reader of what people save and type: tables, numbers, clocks, dates and names."""
