"""Who may see a page. The app shows personal data, on a machine that others may share.

The token keeps other users out. The Host check stops a site that points its own name at this
machine, and the Origin check stops any other page, even one on another local port, from acting
with the user's cookie.
"""

import re
import secrets
from urllib.parse import quote, urlencode

from flask import Flask, abort, redirect, request
from werkzeug import Response

# Any port, since an SSH tunnel may end on another.
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::([0-9]{1,5}))?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Gate:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(32)
        self._tickets: set[str] = set()

    def ticket(self) -> str:
        """A token that works once, for a command line, which other users can read."""
        ticket = secrets.token_urlsafe(32)
        self._tickets.add(ticket)
        return ticket

    def guard(self, app: Flask) -> None:
        app.before_request(self._admit)
        app.after_request(_with_headers)

    def _admit(self) -> Response | None:
        host = _LOOPBACK.fullmatch(request.headers.get("Host", ""))
        if not host:
            abort(403, "Stereometer answers only at 127.0.0.1 or localhost.")
        # Browsers share cookies between ports, so two apps would overwrite each other's.
        cookie = f"stereometer-{host[1] or 80}"
        if _is_from_elsewhere(host[0]):
            abort(403, "Another site asked for this page. Open it from Stereometer's own pages.")
        if request.method == "GET" and self._takes(request.args.get("token", "")):
            response = redirect(_without_token(), 303)
            response.set_cookie(cookie, self.token, httponly=True, samesite="Strict")
            return response
        # The stylesheets hold no data, and the page of a refusal needs them.
        if request.endpoint in ("static", "report_style"):
            return None
        if not _same(request.cookies.get(cookie, ""), self.token):
            abort(
                403,
                "Open the whole address that `stereometer serve` printed, with its token. "
                "Each run has a new one.",
            )
        return None

    def _takes(self, token: str) -> bool:
        for ticket in list(self._tickets):
            if _same(token, ticket):
                self._tickets.discard(ticket)
                return True
        return _same(token, self.token)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _is_from_elsewhere(host: str) -> bool:
    """A link from elsewhere may open a page. Nothing from there may fetch, embed or send one."""
    site = request.headers.get("Sec-Fetch-Site")
    origin = request.headers.get("Origin")
    # Under no-referrer, a browser gives "null" as the origin of our own forms.
    if origin not in (None, f"http://{host}") and (origin, site) != ("null", "same-origin"):
        return True
    is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    return site not in (None, "same-origin", "none") and not is_link


def _without_token() -> str:
    query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
    return "/" + quote(request.path.lstrip("/")) + (f"?{query}" if query else "")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
