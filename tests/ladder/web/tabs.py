"""A page's forms, as a browser holds them: read once, and sent later or more than once."""

from html.parser import HTMLParser

from django.test import Client


class Forms(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found, self._inside = [], None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.found.append((given.get("action"), {}))
        elif tag in ("select", "textarea"):
            self._inside = (tag, given["name"])
            self.found[-1][1][given["name"]] = [""]
        elif tag == "option" and self._inside and "selected" in given:
            self.found[-1][1][self._inside[1]] = [given.get("value", "")]
        elif tag == "input" and "name" in given and given.get("type") not in ("file", "submit"):
            is_ticked = given.get("type") not in ("checkbox", "radio") or "checked" in given
            if is_ticked:
                value = given.get("value", "on" if "checked" in given else "")
                self.found[-1][1].setdefault(given["name"], []).append(value)

    def handle_data(self, text):
        if self._inside and self._inside[0] == "textarea":
            self.found[-1][1][self._inside[1]] = [text.strip()]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._inside = None


class Tab:
    def __init__(self, user, page):
        self.client, self.page = Client(enforce_csrf_checks=True), page
        self.client.force_login(user)
        self.shown = self.client.get(page)

    def send(self, address=None, **typed):
        """The page that the form leads to. The tab still holds the old one."""
        fields = next(each for action, each in Forms(self.shown.text).found if action == address)
        headers = {"Referer": f"http://testserver{self.page}"}
        return self.client.post(address or self.page, fields | typed, follow=True, headers=headers)
