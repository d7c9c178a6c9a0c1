"""A game's page of rules, with its pictures where the site serves them."""

from functools import cache

from django.templatetags.static import static

from engines.assets import rules_page, web_files
from ladder.web.markdown import Document, render
from ladder.web.standalone import folder_of


@cache
def rules_of(game_id: str) -> Document | None:
    page = rules_page(game_id)
    pictures = {
        f"web/{name}": static(f"{folder_of(game_id)}/{name}") for name in web_files(game_id)
    }
    return None if page is None else render(page, pictures.get)
