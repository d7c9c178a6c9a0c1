"""Markdown as HTML: a game's page of rules, the manual, and a competition's front page."""

import re
from collections.abc import Callable
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.token import Token


class Document(NamedTuple):
    html: SafeString
    # The anchor and the title of each section.
    contents: list[tuple[str, str]]


def render(text: str, address_of: Callable[[str], str | None] = lambda link: None) -> Document:
    """`address_of` says where the site has a file that the text links to, if anywhere."""
    markdown = _parser()
    tokens = markdown.parse(text)
    if tokens and tokens[0].tag == "h1":
        # The site's page has the title already.
        del tokens[:3]
    contents = []
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            title = tokens[index + 1].content.replace("`", "")
            token.attrSet("id", slugify(title))
            if token.tag == "h2":
                contents.append((slugify(title), title))
        for child in token.children or []:
            _link_files(child, address_of)
    return Document(_by_keyboard(markdown.renderer.render(tokens, markdown.options, {})), contents)


def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def _by_keyboard(html: str) -> SafeString:
    """Code and tables may scroll sideways."""
    return mark_safe(re.sub("<(pre|table)>", r'<\1 tabindex="0">', html))


def _link_files(token: Token, address_of: Callable[[str], str | None]) -> None:
    """Of a file that the site does not serve, only the name is kept."""
    if token.type == "image":
        if address := address_of(str(token.attrs["src"])):
            token.attrs["src"] = address
        else:
            token.type = "text"
    elif not str(token.attrs.get("href", "#")).startswith(("#", "http://", "https://")):
        address = address_of(str(token.attrs.pop("href")))
        if address:
            token.attrs["href"] = address


def written(text: str) -> SafeString:
    """A user's Markdown. Its HTML stays text, and its links run no script."""
    return _by_keyboard(_parser().disable("image").render(text))
