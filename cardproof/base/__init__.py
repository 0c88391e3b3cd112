"""What any program needs: files, escaping, intervals and figures. It knows nothing of games."""
