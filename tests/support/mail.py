"""A real SMTP server on loopback, which can be made to refuse or to hang."""

import asyncio
import re
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.site import free_port


class Mailbox:
    """`trouble` is a manner and a step, such as "refuses RCPT" or "hangs DATA"."""

    def __init__(self):
        self.port, self.trouble, self.messages = free_port(), "", []

    def to(self, address):
        return [message.get_content() for message in self.messages if message["To"] == address]

    def link(self, address):
        """In the last message to the address, if that has a link to confirm or to reset."""
        found = re.search(r"http\S+/(confirm-email|key)/\S+", "".join(self.to(address)[-1:]))
        return found and found[0]

    async def _refusal(self, step):
        if self.trouble == f"hangs {step}":
            await asyncio.Event().wait()
        return "550 No." if self.trouble == f"refuses {step}" else None

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        await self._refusal("EHLO")
        return responses

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return await self._refusal("MAIL") or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return await self._refusal("RCPT") or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if refusal := await self._refusal("DATA"):
            return refusal
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@contextmanager
def mail_server():
    mailbox = Mailbox()
    server = Controller(mailbox, "127.0.0.1", mailbox.port, ready_timeout=60)
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()
