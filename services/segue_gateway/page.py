"""The listener's page and its files. They hold nobody's data, and so need no token."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from segue.report import document
from segue_gateway.refusals import NotFound

router = APIRouter(include_in_schema=False)

# The rest of the policy is in the page itself, since a saved copy has no headers.
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
}


@router.get("/")
async def page() -> Response:
    return HTMLResponse(document.served_page(), headers=_HEADERS)


@router.get("/assets/{edition}/{name:path}")
async def asset(edition: str, name: str) -> Response:
    if edition != document.edition() or not (found := document.assets().get(name)):
        raise NotFound("There is no such file in this version of the page. Load the page again.")
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(found.content, media_type=found.media_type, headers=headers)
