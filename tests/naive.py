"""The thesis's equations and algorithms as plain loops, to check the array code against."""

import math
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

import numpy as np


def monday_of(time):
    day = datetime.fromtimestamp(time, UTC).replace(hour=0, minute=0, second=0)
    return day - timedelta(days=day.weekday())


def weekly_charts(listens):
    """From one listener's (time, track) pairs: each Monday's play counts."""
    charts, last = defaultdict(Counter), {}
    for time, track in sorted(set(listens)):
        if time - last.get(track, -math.inf) >= 60:
            charts[monday_of(time)][track] += 1
        last[track] = time
    return dict(charts)


def centroid(points, plays):
    """Equation 2.1."""
    return sum(
        count * np.array(point, float) for point, count in zip(points, plays, strict=True)
    ) / sum(plays)


def deviation(points, plays):
    """Equations 2.2 and 2.3."""
    centre, total = centroid(points, plays), 0
    for axis in range(len(centre)):
        squares = sum(
            n**2 * (p[axis] - centre[axis]) ** 2 for p, n in zip(points, plays, strict=True)
        )
        total += math.sqrt(squares / sum(n**2 for n in plays))
    return total / math.sqrt(len(centre))


def transition(centroids):
    """Algorithm 1: (t, start, end, ratio), or None."""
    centroids = np.array(centroids[-156:], float)
    n, best = len(centroids), None
    if n < 52:
        return None
    z = n // 5
    for t in range(z, n - 2 * z + 1):
        phases = centroids[:t], centroids[t + z :]
        start, end = (phase.mean(axis=0) for phase in phases)
        spread = max(phase.std(axis=0).sum() / math.sqrt(len(start)) for phase in phases)
        ratio = math.dist(start, end) / spread
        if best is None or ratio > best[3]:
            best = t, start, end, ratio
    return best


def angle(a, b):
    return math.acos(max(-1, min(1, np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b))))


def refine(transitions):
    """Algorithm 2 on {listener: (start, end)}: the listeners who stay."""
    by_length = sorted(transitions, key=lambda each: -math.dist(*transitions[each]))
    kept = set(by_length[: math.ceil(len(transitions) * 3 / 10)])
    vector = {
        each: np.subtract(end, start, dtype=float) for each, (start, end) in transitions.items()
    }

    def mean_angle(one):
        distance = {
            other: math.dist(transitions[one][0], transitions[other][0]) for other in kept - {one}
        }
        near = [other for other in sorted(distance, key=distance.get)[:5] if distance[other] <= 60]
        return np.mean([angle(vector[one], vector[other]) for other in near]) if near else 0

    while kept and mean_angle(worst := max(sorted(kept), key=mean_angle)) > math.pi / 2:
        kept.remove(worst)
    return kept


def expert_songs(plays, coordinates, artist_of, songs, asker):
    """Algorithm 3 on a dense (listeners, tracks) array: {track: summed share}, best first."""

    def top(counts, limit):
        return [i for i in sorted(range(len(counts)), key=lambda i: -counts[i]) if counts[i]][
            :limit
        ]

    def distance(listener):
        tracks = top(plays[listener], 50)
        own = centroid(coordinates[tracks], plays[listener][tracks])
        return math.dist(own, coordinates[songs].mean(axis=0))

    experts = set()
    for song in songs:
        listeners = [each for each in top(plays[:, song], 11) if each != asker][:10]
        experts.update(sorted(listeners, key=distance)[:3])
    votes = defaultdict(list)
    for expert in experts:
        for track in top(plays[expert], 50):
            votes[track].append(plays[expert][track] / plays[expert].sum())
    artists, chosen = {artist_of[song] for song in songs}, {}
    for track in sorted(votes, key=lambda track: -sum(votes[track])):
        if len(votes[track]) >= 2 and artist_of[track] not in artists:
            artists.add(artist_of[track])
            chosen[track] = sum(votes[track])
    return chosen
