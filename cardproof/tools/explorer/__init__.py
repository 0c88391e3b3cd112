"""The rules explorer: rulebooks, answers and plots in one page."""
