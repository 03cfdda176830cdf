from tests.instance import Instance


def test_the_demo_tells_one_simulated_listeners_story_and_leaves_the_users_home_alone(tmp_path):
    output = Instance(tmp_path / "home").run("demo")

    assert "simulated" in output.splitlines()[0]
    assert "their taste moved from" in output
    assert "listeners who started near" in output
    assert "\n10 " in output
    assert not (tmp_path / "home").exists()
