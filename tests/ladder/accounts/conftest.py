import pytest

from tests.support.oidc import CLIENT_ID, SECRET, oidc_provider


@pytest.fixture
def provider(db, settings):
    with oidc_provider() as provider:
        settings.OIDC_URL, settings.OIDC_NAME = provider.url, "Campus"
        settings.OIDC_CLIENT_ID, settings.OIDC_SECRET = CLIENT_ID, SECRET
        provider.claims = {
            "sub": "7",
            "preferred_username": "hopper",
            "email": "Grace@Example.org",
            "email_verified": True,
        }
        yield provider
