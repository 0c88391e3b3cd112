BASED_ON = "tichu"


def phoenix_may_join(play, usual):
    """The Phoenix may be part of a bomb."""
    return play.is_bomb or usual(play)
