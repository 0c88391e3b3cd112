BASED_ON = "tower-siege"


def removes(cards, head, usual):
    """A Jack removes any head."""
    return [card.rank for card in cards] == [11] or usual(cards, head)
