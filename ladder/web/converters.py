from django.urls.converters import SlugConverter


class FullName(SlugConverter):
    """Of a bot, a ladder or a tournament, with its competition if it has one."""

    regex = "[-a-zA-Z0-9_@]+"
