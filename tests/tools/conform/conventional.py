"""The example engine, made right for any conventions. It fails if it is sent what they rule out."""

from tests.tools.conform.planting import planted, with_wish_step

VALUES = {
    "phoenix": ("omitted", "highest", "stated"),
    **dict.fromkeys(
        ("merges_suits", "spares_phoenix", "out_of_turn", "takes_tricks", "wish_step"), (False, True)
    ),
    **dict.fromkeys(
        ("skips_opening", "loads", "grand_any_order", "gives_dragon", "lists_all"), (False, True)
    ),
    **dict.fromkeys(("deals_at_once", "deals_singly", "passes_to_take"), (False, True)),
}

LISTED = "[combo._asdict() for combo in game.plays(seat)]"
PLAYS = "return [combo for combo in covers_in(self.hands[seat], self.table) if"
ENDS_THE_TRICK = 'if self.turn == self.owner and self.table.cards != ["DRG"]:'
GIVES = (
    "to not in ((seat + 1) % 4, (seat + 3) % 4):\n            return False\n        self.collect(to, seat)"
)
DECIDED = '        if "undecided" not in self.calls:\n'
DEALS = "self.hands = [hand + rest for hand, rest in zip(self.hands, self.undealt, strict=True)]"


def source_changes(ways):
    """Each has a text of the engine or the adapter, and what replaces it."""
    listed = "c.cards" if ways["phoenix"] == "omitted" else "c._asdict()"
    key = "sorted(name[:-1] for name in c.cards)" if ways["merges_suits"] else "sorted(c.cards)"
    yield LISTED, f"[*{{(c.kind, c.phoenix, *{key}): {listed} for c in game.plays(seat)}}.values()]"
    if ways["phoenix"] == "highest":
        yield "    return found\n", "    return found[-1:]\n"
    if ways["spares_phoenix"]:
        spare = "[RANKS[card] for card in self.hands[seat] if card not in combo.cards]"
        yield PLAYS, f"{PLAYS} combo.phoenix not in {spare} and"
    if ways["passes_to_take"]:
        yield ENDS_THE_TRICK, f"{ENDS_THE_TRICK[:-1]} and not self.hands[self.owner]:"
    elif not ways["takes_tricks"]:
        yield ENDS_THE_TRICK, "if False:"
        right = '((seat + 1) % 4, (seat + 3) % 4) if self.table.cards == ["DRG"] else (None,)'
        yield (
            GIVES,
            f"to not in ({right}):\n            return False\n"
            "        self.collect(seat if to is None else to, seat)",
        )
    if not ways["grand_any_order"]:
        yield 'self.calls[seat] != "undecided" or', '[*self.calls, "undecided"].index("undecided") != seat or'
    if ways["deals_at_once"] or ways["deals_singly"]:
        seats = "range(4)" if ways["deals_at_once"] else "[seat]"
        yield DECIDED, f"        for each in {seats}:\n"
        yield DEALS, "self.hands[each], self.undealt[each] = self.hands[each] + self.undealt[each], []"
        yield 'if "undecided" in self.calls or self.calls', "if self.undealt[seat] or self.calls"
        yield 'if "undecided" in self.calls or seat in', "if self.undealt[seat] or seat in"


def conventional(declares=True, **given):
    """With the example's own conventions, but for those given. It may keep those to itself."""
    own = planted().hello({"switches": {}})
    ways = {name: own.get(name, values[0]) for name, values in VALUES.items()} | given
    adapter = planted(*(text for change in source_changes(ways) for text in change))
    hello, load, start, move, listing, judge = (
        getattr(adapter, name) for name in ("hello", "load", "start", "move", "list", "judge")
    )

    def takes_by_itself(hand):
        return not hand if ways["passes_to_take"] else ways["takes_tricks"]

    def loading(position):
        is_won = position["phase"] == "play" and position["turn"] == position["played_by"]
        is_skipped = is_won and takes_by_itself(position["hands"][position["turn"]])
        assert not (declares and is_skipped), "it is never in this position"
        return load(position)

    def on_turn(ask):
        def asked(request):
            assert ways["out_of_turn"] or request["seat"] == request["position"]["turn"] or not declares
            return ask(request)

        return asked

    def listing_all(request):
        position, seat = request["position"], request["seat"]
        if position["phase"] in ("grand", "exchange"):
            assert ways["lists_all"]
            assert not ways["skips_opening"]
            raise NotImplementedError
        moves, game = on_turn(listing)(request)["moves"], adapter.load(position)
        if ways["lists_all"]:
            gifts = [f"give {(seat + step) % 4}" for step in (1, 3)]
            if seat == game.turn == game.owner:
                moves += gifts if game.table.cards == ["DRG"] else ["take"]
            moves += ["tichu"] * game.call_tichu(seat)
        return {"moves": moves}

    def starting(request):
        assert request["deal"] or ways["loads"]
        assert request["position"]["phase"] == "play" or not ways["skips_opening"]
        adapter.has_passed = False
        return start(request)

    def give_away():
        """To the opponent with more cards, so that both ways are met."""
        game = adapter.game
        opponent = max((game.owner + 1) % 4, (game.owner + 3) % 4, key=lambda seat: len(game.hands[seat]))
        return game.give(game.owner, opponent)

    def is_due_a_gift():
        game = adapter.game
        return getattr(game, "table", None) and game.turn == game.owner and game.table.cards == ["DRG"]

    def moving(request):
        made, game = request["move"], adapter.game
        waits = getattr(game, "table", None) and game.turn == game.owner and game.hands[game.turn]
        if ways["passes_to_take"] and waits and not adapter.has_passed:
            if made["type"] == "take":
                return {"legal": False}
            if (made["type"], made["seat"]) == ("pass", game.turn):
                if not is_due_a_gift():
                    game.collect(game.owner, game.owner)
                elif ways["gives_dragon"]:
                    give_away()
                adapter.has_passed = bool(is_due_a_gift())
                return {"legal": True, "state": adapter.state()}
        if not ways["gives_dragon"]:
            reply = move(request)
            adapter.has_passed &= not reply["legal"]
            return reply
        if made["type"] == "take" and is_due_a_gift():
            assert made["give_to"] is None
            return {"legal": made["seat"] == adapter.game.owner and give_away(), "state": adapter.state()}
        reply = move(request)
        if is_due_a_gift() and (takes_by_itself(game.hands[game.owner]) or game.is_over()):
            give_away()
        return reply | {"state": adapter.state()}

    adapter.load, adapter.start, adapter.move = loading, starting, moving
    adapter.list, adapter.judge = listing_all, on_turn(judge)
    if ways["wish_step"]:
        with_wish_step(adapter)
    adapter.hello = lambda request: hello(request) | (ways if declares else {})
    return adapter
