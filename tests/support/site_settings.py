"""The real settings for a site that a test starts, but for the cost of a new password."""

from ladder.settings import *  # noqa: F403

PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    # For the accounts in a release's samples.
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
