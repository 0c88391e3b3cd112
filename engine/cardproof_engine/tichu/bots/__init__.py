"""What bots need beyond the rules. It is compiled only when it is imported."""
