from typing import Any

from django import forms

from engines import get_game
from engines.house import usual_rival
from ladder.bots.models import Bot
from ladder.friendlies.opening import Person, bots_to_offer
from ladder.web.forms.base import SiteForm
from ladder.web.forms.terms import OptionsField

BOTS_OFFERED = 200


class FriendlyForm(SiteForm, forms.Form):
    def __init__(
        self, game_id: str, wish: Any, *args: Any, players: int | None = None, **kwargs: Any
    ) -> None:
        """`wish` may name a `bot` and one's own `seat`. `players` is set by a game under way."""
        super().__init__(*args, **kwargs)
        game = get_game(game_id)
        self.seats = [f"seat{number}" for number in range(players or game.player_counts[-1])]
        needed = players or game.player_counts[0]
        named = [wish.get("bot", ""), *(self.data.get(seat, "") for seat in self.seats)]
        visible = Bot.objects.visible_to(self.user).filter(game=game_id)
        bots = [*bots_to_offer(self.user, game_id)[:BOTS_OFFERED], *visible.filter(name__in=named)]
        self._bots = {bot.name: bot for bot in bots}
        choices = [(Person.YOU.value, "You"), (Person.FRIEND.value, "A friend, by a link")]
        choices += [(name, name) for name in self._bots]
        rival = wish["bot"] if wish.get("bot") in self._bots else f"{game_id}-{usual_rival(game)}"
        own = f"seat{wish.get('seat')}" if f"seat{wish.get('seat')}" in self.seats else "seat0"
        for number, name in enumerate(self.seats):
            is_needed = number < needed
            self.fields[name] = forms.ChoiceField(
                label=f"Seat {number}",
                choices=choices if is_needed else [("", "Empty"), *choices],
                required=is_needed,
                initial=Person.YOU.value if name == own else rival * is_needed,
            )
        if not players:
            self.fields["options"] = OptionsField(game_id)

    def clean(self) -> None:
        typed = filter(None, [self.cleaned_data.pop(seat, "") for seat in self.seats])
        self.cleaned_data["seats"] = [self._bots.get(name) or Person(name) for name in typed]
