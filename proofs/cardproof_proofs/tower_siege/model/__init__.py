"""Tower Siege as logic: where the cards lie, how they are dealt and move, and what stays true."""
