"""General utilities: files, escaping, confidence intervals and figures. Nothing here is about games."""
