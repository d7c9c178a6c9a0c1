from django.db import models
from django.utils import timezone


class Receipt(models.Model):
    """That a form was sent, and what the answer was: see `receipts`."""

    id = models.CharField(max_length=64, primary_key=True)
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Encrypted, as it may show a key. Empty until there is one.
    answer = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"receipt {self.pk}"
