"""Running the source of a kernel on unknown values, and holding it to a claim. No game is named here."""
