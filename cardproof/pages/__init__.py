"""Drawing: positions, plots and tables as self-contained HTML, for any game."""
