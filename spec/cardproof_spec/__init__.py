"""The rules of each game, as pure functions on frozen values.

A docstring or comment cites the rule that it applies by putting the rule's id in square brackets.
"""
