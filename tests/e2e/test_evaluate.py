import polars as pl

from segue.evaluation.discovery.baselines import BASELINES
from segue.evaluation.listens import Evaluation
from segue.simulation.listeners import simulate
from segue_cli.evaluation_tables import evaluation
from segue_cli.terminal import show
from tests.instance import Instance
from tests.unit.playlists.world import rotations


def test_evaluate_needs_no_server_and_reports_every_part(tmp_path, capsys):
    path = tmp_path / "listens.csv"
    simulate(listeners=84, weeks=66).listens.write_csv(path)
    options = "--cut", "2023-09-11", "--ablation", "--household", "4", "--plots", tmp_path / "plots"

    report = Evaluation(**Instance(tmp_path / "home").json("evaluate", path, *options))

    found = report.discovery
    scores = {method.name: method.ndcg.get("discovery") for method in found.methods}
    assert list(scores) == [*BASELINES, "Segue: transition", "Segue: discover"]
    assert found.adventure[0].character.distance < found.adventure[-1].character.distance
    best = scores[found.leads["discovery"].best_baseline].mean
    assert abs(found.leads["discovery"].ratio.mean * best - scores["Segue: discover"].mean) < 1e-9
    assert (len(found.ablation), found.household.listeners) == (10, 4)
    assert (tmp_path / "plots" / "discovery.png").read_bytes().startswith(b"\x89PNG")
    show(report, evaluation)
    assert "history as candidates" in capsys.readouterr().out


def test_a_cut_with_nothing_to_measure_says_so(tmp_path, simulated_file):
    error = Instance(tmp_path / "home").error("evaluate", simulated_file, "--cut", "2001-01-01")
    assert "100 plays before the cut" in error


def test_a_file_of_playlists_gets_the_playlist_measures(tmp_path, simulated_file):
    path, instance = tmp_path / "radio.parquet", Instance(tmp_path / "home")
    rows = [(it.title, each.artist, each.track) for it in rotations() for each in it.entries]
    pl.DataFrame(rows, ["playlist", "artist", "track"], orient="row").write_parquet(path)
    ours, popularity, *_ = instance.json("evaluate", path)["next_track"]
    assert ours["hit_rate"]["mean"] > 0.9 > 0.2 > popularity["hit_rate"]["mean"]
    assert "apart from histories" in instance.error("evaluate", path, simulated_file)
