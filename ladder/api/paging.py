from rest_framework.pagination import CursorPagination


class NewestFirst(CursorPagination):
    """A cursor, so that a page costs the same however long the list has grown."""

    ordering = "-pk"
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500
