"""Reads a list of matches to its end, by the links that each door gives."""

import re
from html import unescape

from django.test import Client

from tests.ladder.web.pages import match_numbers

API, PAGE = "/api/v1/matches/", "/matches/"
# One for all, as each new client lists the static files afresh.
STRANGER = Client()


def api_pages(address, link="next"):
    while address:
        response = STRANGER.get(address)
        assert response.status_code == 200, (address, response.text)
        yield response.json()
        address = response.json()[link]


def ids_of(pages):
    return [row["id"] for page in pages for row in page["results"]]


def on_the_page(query):
    found, query = [], f"?{query}"
    while query:
        response = STRANGER.get(PAGE + query)
        found += match_numbers(response)
        older = re.search(r'rel="next" href="([^"]+)"', response.text)
        query = older and unescape(older[1])
    return found
