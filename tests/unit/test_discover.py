import io
import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from lightgbm import Booster
from scipy.sparse import csr_array

from segue.contracts.requests import Recommend
from segue.discovery import pool
from segue.discovery.entry import learn_appeal
from segue.discovery.factors import low_rank_ease
from segue.discovery.forest import Forest
from segue.discovery.ledger import Ledger
from segue.discovery.sequences import Sequences
from segue.evaluation.discovery.product import snapshot_of
from segue.history.calendar import WEEK
from segue.history.feedback import Feedback
from segue.history.listens import listener_id
from segue.ranking.listener import Listener
from segue.ranking.pipeline import answer
from segue.simulation.listeners import SCENES, scene_of
from segue.store.archives import write_archive
from segue.taste.profile import MappedPlays, Profile
from segue.training.fitting import Lists, softmax_regression
from segue.training.learn import Lessons, learn
from tests.builders import MONDAY, arrivals, corpus_of, map_of, scrobble


@pytest.fixture(scope="module")
def ask(everybody, corpus, model):
    snapshot, listens = snapshot_of(model, corpus), everybody.listens

    def ask(user, more=(), **options):
        own = listens[listens.listener == listener_id(user)]
        own = own.concatenate([own, arrivals(more).listens]).distinct()
        listener = Listener.of(own, Feedback.empty(), corpus.meanings, 0)
        return answer(snapshot, Recommend(user=user, **options), listener, 0)

    return ask


def ledger_of(histories, artists):
    """From each listener's (artist, track) plays, three minutes apart."""
    rows = [
        (listener, MONDAY + 180 * place, track, artist)
        for listener, plays in enumerate(histories)
        for place, (artist, track) in enumerate(plays)
    ]
    return Ledger.of(MappedPlays(*np.array(rows).T), artists, MONDAY)


def test_it_is_the_default_and_a_longer_list_begins_with_the_shorter(ask, model, simulation):
    short, long = ask("simulated_007", count=5), ask("simulated_007", count=60)
    assert (short.strategy, model.card.ranker) == ("discover", "learned")
    assert [item.artist for item in short.items] == [item.artist for item in long.items[:5]]
    played = set(simulation.listens.filter(user="simulated_007")["artist"])
    assert len({item.artist for item in long.items} - played) == 60


def test_adventure_leads_those_who_stayed_to_the_next_scene(ask, simulation):
    stayers = {user: it.scene for user, it in simulation.planted.items() if it.moves_in is None}
    onward = {}
    for adventure in (0, 1):
        replies = {user: ask(user, count=5, adventure=adventure) for user in stayers}
        clear = {user: it for user, it in replies.items() if "moved toward" in it.heading.summary}
        assert {it.heading.followed for it in clear.values()} == {bool(adventure)}
        steps = [scene_of(i.artist) - stayers[user] for user in clear for i in clear[user].items]
        onward[adventure] = np.mean(np.mod(steps, len(SCENES)) == 1)
    assert onward[1] > max(0.9, onward[0])


def test_the_last_few_plays_count_at_once(ask, simulation):
    end = simulation.listens["listened_at"].max()
    songs = simulation.listens.filter(pl.col("artist").str.ends_with("Horns"))
    songs = songs.unique("artist", maintain_order=True).head(4).rows(named=True)

    def horns(user, count):
        more = [it | {"user": user, "listened_at": end + 200 * n} for n, it in enumerate(songs)]
        items = ask(user, more[:count], count=30).items
        return sum(item.artist.endswith("Horns") for item in items)

    fiddlers = [user for user, it in simulation.planted.items() if it.scene == 0][:8]
    assert sum(horns(user, 4) for user in fiddlers) > sum(horns(user, 0) for user in fiddlers) + 8


def test_every_reason_is_borne_out_by_the_listens(ask, simulation, corpus):
    listens, kinds = simulation.listens, set()
    firsts = listens.group_by("user", "artist").agg(pl.col("listened_at").min())
    for user in list(simulation.planted)[:10]:
        turns = listens.filter(user=user)["artist"].rle().struct.field("value")
        own = set(turns)
        for item in ask(user, count=30).items:
            named = set(re.findall(rf"\w+ (?:{'|'.join(SCENES)})", item.reason))
            takers = firsts.filter(artist=item.artist)
            assert named <= own
            for artist in named if "moved on" in item.reason else ():
                both = takers.join(firsts.filter(artist=artist), on="user", suffix="_from")
                assert (both["listened_at_from"] < both["listened_at"]).sum() >= 2
                kinds.add("moved on")
            for artist in named:
                assert len(takers.join(firsts.filter(artist=artist), on="user")) >= 2
            if "last plays" in item.reason:
                assert named <= set(turns[-3:])
                kinds.add("live")
            if count := re.match(r"(\d+) listeners first", item.reason):
                assert (takers["listened_at"] > corpus.now - 13 * WEEK).sum() == int(count[1])
                kinds.add("trend")
    assert kinds == {"moved on", "live", "trend"}


def test_liked_music_is_never_called_played(ask):
    items = ask("simulated_000", like=["Amber Choir", "Kelp Horns"], count=60).items
    assert not [item for item in items if "last plays" in item.reason]


def test_the_song_offered_is_the_one_that_listeners_start_with_and_stay_for():
    music_map = map_of({"Hit": (0, 0), "Way in": (1, 1), "Deep cut": (2, 2)})
    hit, way_in, deep = ((0, music_map.titles.index(t)) for t in ("Hit", "Way in", "Deep cut"))
    ledger = ledger_of([[hit]] * 9 + [[hit, hit, hit]] + [[way_in, deep, deep, deep]] * 2, 1)
    order = np.argsort(-learn_appeal(ledger, music_map))
    assert [music_map.titles[track] for track in order] == ["Way in", "Hit", "Deep cut"]


def test_a_link_that_one_listener_alone_made_is_not_kept():
    a, b, c = ((artist, artist) for artist in range(3))
    links = Sequences.learn(ledger_of([[a, b], [a, b], [a, c] * 50], 3), 3)
    assert np.transpose(links.beside.nonzero()).tolist() == [[0, 1], [1, 0]]
    assert np.transpose(links.after_track.nonzero()).tolist() == [[0, 1]]


def test_at_full_rank_the_factors_give_the_ridge_regression():
    plays = np.random.default_rng(0).poisson(0.5, (12, 40)).astype(np.float32)
    factors, gram = low_rank_ease(csr_array(plays), 12, ridge=7), plays.T @ plays
    assert factors @ factors.T == pytest.approx(
        np.linalg.solve(gram + 7 * np.eye(40), gram), abs=1e-4
    )


def test_the_regression_finds_planted_weights_and_those_that_hold_only_while_listening():
    rng = np.random.default_rng(0)
    rows, live = rng.standard_normal((4000, 10, 2), np.float32), np.arange(4000) % 2 == 1
    chosen = (rows[..., 0] + live[:, None] * rows[..., 1] + rng.gumbel(size=(4000, 10))).argmax(1)
    gains, sizes = np.eye(10)[chosen].ravel(), np.full(4000, 10)
    weights = softmax_regression(rows.reshape(-1, 2), live.repeat(10), Lists(gains, sizes))
    assert weights == pytest.approx(np.eye(2), abs=0.1)


def test_the_forest_scores_as_lightgbm_does(model):
    trees = model.discovery.ranker.trees
    forest, booster = Forest.of(trees), Booster(model_str=trees)
    rng, splits = np.random.default_rng(0), forest.masks > 0
    rows = rng.standard_normal((500, booster.num_feature()), np.float32)
    for feature in np.unique(forest.features[splits]):
        edges = rng.choice(forest.thresholds[splits & (forest.features == feature)], len(rows))
        rows[:, feature] = np.where(rng.random(len(rows)) < 0.5, edges, np.nextafter(edges, 1e9))
    rows[np.abs(rows) < 1e-30] = 0  # as LightGBM reads them
    assert forest.score(rows) == pytest.approx(booster.predict(rows), abs=1e-9)


def test_in_a_large_catalogue_the_tail_is_reached_by_links_and_by_filters(
    monkeypatch, everybody, corpus, model, simulation
):
    monkeypatch.setattr(pool, "HEAD", 20)
    monkeypatch.setattr(pool, "FROM_THE_TAIL", 30)
    discovery = replace(model.discovery, evidence=replace(model.discovery.evidence))
    plays, names = corpus.mapped(model.map), model.map.artist_names
    head, scenes = discovery.evidence.pools.head.artists, np.array(list(map(scene_of, names)))
    user, planted = next((u, it) for u, it in simulation.planted.items() if it.moves_in is None)
    profile = Profile.of(plays[plays.listener == listener_id(user)], model.map)

    def artists(allowed):
        return [it.artist for it in discovery.picks(profile, np.zeros(10), allowed, 10, 0, names)]

    near = np.setdiff1d(artists(~profile.known), head)
    assert len(near) >= 5
    assert set((scenes[near] - planted.scene + 1) % len(SCENES)) <= {0, 1, 2}
    far = artists(scenes == (planted.scene + 3) % len(SCENES))
    assert (len(far), len(set(scenes[far]))) == (10, 1)


def test_a_short_record_gets_the_fixed_blend(simulation):
    week = simulation.listens.filter(pl.col("listened_at") < pl.col("listened_at").min() + WEEK)
    model = learn(corpus_of(week), 10)
    model.check()
    assert (model.card.ranker, model.card.audit) == ("fixed_blend", None)


def test_a_model_grows_no_faster_than_its_catalogue():
    def size(artists):
        rng = np.random.default_rng(0)
        plays = rng.integers(artists, size=(8, 30 * artists))
        rows = [
            scrobble(MONDAY + 200 * place, user=f"u{user}", artist=f"a{artist}")
            for user, own in enumerate(np.tile(plays, (2, 1)).tolist())
            for place, artist in enumerate(own)
        ]
        file = io.BytesIO()
        write_archive(file, model=learn(corpus_of(pl.DataFrame(rows)), 4, None, Lessons([], None)))
        return file.tell()

    assert size(800) < 2.1 * size(400)


def test_a_model_with_numbers_that_are_not_finite_fails_its_check(model):
    ranker = replace(model.discovery.ranker, weights=model.discovery.ranker.weights * np.nan)
    with pytest.raises(ValueError, match="not finite"):
        replace(model, discovery=replace(model.discovery, ranker=ranker)).check()
