"""A server on loopback that gives the documented answers of Last.fm and ListenBrainz."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

from tests.unit.reading import brainz, encoded, lastfm


class Service:
    def __init__(self, listens):
        self.listens = list(listens)  # time and title
        self.page_size = None  # where it is less than was asked for
        self.includes_to = False  # Last.fm's documents leave that open
        self.replies = {}  # by the request's number: a status, a body and headers
        self.headers = {}
        self.requests = []
        self.url = None

    def answer(self, path, query, headers):
        self.requests.append((path, query, headers))
        if len(self.requests) in self.replies:
            return self.replies[len(self.requests)]
        newest_first = sorted(self.listens, reverse=True)
        if path == "/2.0/" and query["method"] == "user.getRecentTracks":
            return 200, self._recent_tracks(newest_first, query), self.headers
        if path.startswith("/1/user/") and path.endswith("/listens"):
            some = [each for each in newest_first if each[0] < int(query.get("max_ts", 2**40))]
            size = self.page_size or min(int(query["count"]), 1000)
            listens = [brainz(time, track=title) for time, title in some[:size]]
            return 200, {"payload": {"count": len(listens), "listens": listens}}, self.headers
        return 404, "<html>", {}

    def _recent_tracks(self, listens, query):
        start, end = int(query.get("from", 0)), int(query.get("to", 2**40)) + self.includes_to
        some = [each for each in listens if start < each[0] < end]
        size, page = self.page_size or min(int(query["limit"]), 200), int(query["page"])
        tracks = [lastfm(None), *(lastfm(*each) for each in some[(page - 1) * size : page * size])]
        about = {"user": query["user"], "page": str(page), "totalPages": str(-(-len(some) // size))}
        return {"recenttracks": {"track": tracks if some else tracks[0], "@attr": about}}


@contextmanager
def serving(listens=()):
    service = Service(listens)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            query = dict(parse_qsl(url.query))
            status, body, headers = service.answer(url.path, query, dict(self.headers))
            if status is None:
                return  # the connection just closes
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(encoded(body))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        service.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield service
        finally:
            server.shutdown()
